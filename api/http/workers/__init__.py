"""Costly requests, answered by a pool of worker processes so that play never waits for them."""

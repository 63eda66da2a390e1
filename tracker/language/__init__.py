"""Phrases, and the catalogues that translate them. It uses the standard library alone, so a browser can run it."""

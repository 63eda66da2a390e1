"""Sends each member their own notices, by Web Push."""

"""The read models, one in each module."""

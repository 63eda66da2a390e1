"""The ways in: HTTP, the pages and the command line."""

"""The strategies, in a module for each kind. Every module here is found by itself."""

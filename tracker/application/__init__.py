"""The campaign aggregate, and the services that load it, give it commands and write its files."""

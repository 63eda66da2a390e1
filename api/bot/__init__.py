"""`reckon bot`: a Discord bot that is a client of the public API, like any other program."""

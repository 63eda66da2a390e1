"""What a projection is, how it catches up with the log, and where it is stored."""

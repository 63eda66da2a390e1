"""Messages that the server sends out by itself."""

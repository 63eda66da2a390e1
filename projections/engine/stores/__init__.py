"""The places where documents can be kept. Each is imported only if it is used."""

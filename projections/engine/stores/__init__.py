"""The stores for documents. Each is imported only if it is used."""

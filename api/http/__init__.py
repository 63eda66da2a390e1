"""The HTTP layer: the server, a request's context, errors, limits, schemas and OpenAPI."""

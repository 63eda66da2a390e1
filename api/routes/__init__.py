"""One module a resource. Each has a `routes`, which `api.app` lists."""

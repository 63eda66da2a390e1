from tests.watch.conftest import site  # noqa: F401

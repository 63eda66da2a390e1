"""Finds the running parts of a Flask application, for a host who starts and stops them."""

from typing import cast

from flask import Flask

from api.http.runtime import Runtime

__all__ = ["Runtime", "runtime_of"]


def runtime_of(app: Flask) -> Runtime:
    return cast(Runtime, app.extensions["reckon"])

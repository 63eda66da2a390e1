"""Finds phrases for `pybabel extract`. Babel's own extractor loses a phrase that has another among its values."""

import ast
from collections.abc import Iterator
from typing import BinaryIO

_CALLS = {"say": ("gettext", 1), "count": ("ngettext", 2)}


def phrases(
    source: BinaryIO, *_: object, options: object = None
) -> Iterator[tuple[int, str, tuple[str, ...], list[str]]]:
    calls = (node for node in ast.walk(ast.parse(source.read())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if isinstance(call.func, ast.Name) and call.func.id in _CALLS:
            keyword, forms = _CALLS[call.func.id]
            english = tuple(ast.literal_eval(form) for form in call.args[:forms])
            yield call.lineno, keyword, english + ("",) * (forms - 1), []

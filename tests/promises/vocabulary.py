"""Prints all that a version of the rules can log or take, one field a line. A release records it in rules/:

python -m tests.promises.vocabulary 2 > tests/promises/rules/2.txt
"""

import sys

from tracker.rules import registry
from tracker.rules.shapes import fields_of

GAMES = ("horde", "d20")
_BOUNDS = ("low", "high", "pattern")


def vocabulary(version):
    for book in (registry.rulebook(game, version) for game in GAMES):
        rules = book.rules
        records = {name: getattr(rules, name) for name in ("sheet", "settings", "board", "library")}
        for sort, classes in (("command", book.commands), ("logged", book.logged), ("event", book.events)):
            for name, cls in sorted(classes.items()):
                if sort != "logged" or cls is not book.commands[name]:
                    given = "" if sort == "event" else f" by {cls.giver}, choice {cls.choice}"
                    yield f"{rules.name} {sort} {name}{given}"
                    yield from _fields(f"{rules.name} {sort} {name}", cls, book, version)
        for name, cls in records.items():
            yield from _fields(f"{rules.name} {name}", cls, book, version)


def _fields(path, cls, book, version):
    for field in sorted(fields_of(cls), key=lambda field: field.name):
        # Release 1.0.0 ran this too, and its shapes know of no versions.
        if getattr(field.shape, "since", 1) <= version:
            default = f"default {field.default}" if type(field.default) in (int, bool, str) else ""
            yield from _shape(f"{path}.{field.name}", field.shape, book, version, "required" * field.required, default)


def _shape(path, shape, book, version, *notes):
    choices = [one for one in shape.choices if not hasattr(shape, "since") or shape.choice_since(one) <= version]
    bounds = [str(getattr(limit, name)) for limit in shape.limits for name in _BOUNDS if hasattr(limit, name)]
    bound = shape.cls in book.codec.bindings
    said = (shape.form, shape.cls.__name__ * bound, "optional" * shape.optional, *notes, "|".join(choices), *bounds)
    yield f"{path}: {' '.join(filter(None, said))}"
    for name, inner in (("key", shape.key), ("item", shape.item)):
        if inner:
            yield from _shape(f"{path}[{name}]", inner, book, version)
    if shape.form in ("object", "some") and not bound:
        yield from _fields(path, shape.cls, book, version)


if __name__ == "__main__":
    print(*vocabulary(int(sys.argv[1])), sep="\n")

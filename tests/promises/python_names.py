"""The Python names that the manual calls public, as data, and what between two of them would break a caller."""

import dataclasses
import inspect
import re
from importlib import import_module
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def promised():
    """(module, name) for the table in architecture.md, and for what the game in new-game.md imports."""
    section = (DOCS / "architecture.md").read_text(encoding="utf-8").partition("## What every release promises")[2]
    table = "\n".join(line.split("|")[1] for line in section.splitlines() if line.startswith("| `"))
    listed = re.findall(r"`([\w.]+)`: ((?:`\w+`(?:, )?)+)", table)
    imported = re.findall(r"^from (tracker\S+) import (.+)", (DOCS / "new-game.md").read_text(encoding="utf-8"), re.M)
    return sorted({(module, name) for module, names in listed + imported for name in re.findall(r"\w+", names)})


def describe(named=None):
    named = named or {f"{module}.{name}": getattr(import_module(module), name) for module, name in promised()}
    described = {}
    for name, thing in named.items():
        described[name] = _described(thing)
        if inspect.isclass(thing):
            described |= {f"{name}.{member}": found for member, found in _members(thing)}
    return described


def _members(cls):
    """Its own and its project's; what it inherits from Python differs between Python's versions."""
    ours = [base for base in cls.__mro__ if base.__module__.split(".")[0] == cls.__module__.split(".")[0]]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    for name in sorted(name for name in names if not name.startswith("_")):
        member = getattr(cls, name, None)
        abstract = {"abstract": True} if name in getattr(cls, "__abstractmethods__", ()) else {}
        yield name, {**(_described(member) if inspect.isroutine(member) else {}), **abstract}


def _described(thing):
    made_by_call = dataclasses.is_dataclass(thing) or hasattr(thing, "_fields")
    if inspect.isclass(thing) and not (made_by_call or inspect.isfunction(thing.__init__)):
        return {}
    return {"takes": [_spelt(one) for one in inspect.signature(thing).parameters.values()]}


def _spelt(parameter):
    """Such as `live keyword_only optional`."""
    optional = parameter.default is not parameter.empty or parameter.kind.name.startswith("VAR_")
    return f"{parameter.name} {parameter.kind.name.lower()}{' optional' if optional else ''}"


def breaks(then, now):
    for name, described in then.items():
        if name not in now:
            yield f"{name} is gone"
        elif "takes" in described:
            yield from (f"{name}: {one}" for one in _arguments(described["takes"], now[name].get("takes", [])))
    for name, described in now.items():
        if described.get("abstract") and name.rpartition(".")[0] in then and not then.get(name, {}).get("abstract"):
            yield f"{name} must newly be written by every subclass"


def _arguments(then, now):
    then, now = ({one.split()[0]: one for one in spelt} for spelt in (then, now))
    for place, (name, spelt) in enumerate(then.items()):
        if name not in now:
            yield f"{name} is gone"
        elif any(way in spelt.split()[1] and way not in now[name].split()[1] for way in ("positional", "keyword")):
            yield f"{name} can no longer be passed as it was"
        elif "positional" in spelt.split()[1] and list(now).index(name) != place:
            yield f"{name} has moved"
    for name, spelt in now.items():
        if not spelt.endswith(" optional") and then.get(name, " optional").endswith(" optional"):
            yield f"{name} is newly required"

"""The command line as data and as help, and what between two of them would break a script."""

import click

from api.cli import reckon


def _contexts(command=reckon, name="reckon", parent=None):
    context = click.Context(command, parent, name, **{**command.context_settings, "terminal_width": 100})
    yield context
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            yield from _contexts(command.get_command(context, inner), inner, context)


def help_text():
    return "\n\n".join(f"$ {one.command_path} --help\n{one.get_help()}" for one in _contexts()) + "\n"


def describe(command=reckon):
    """For each command, its flags by each of their spellings, and its arguments by their places."""
    described = {}
    for context in _contexts(command):
        parameters = context.command.get_params(context)
        arguments = [one for one in parameters if isinstance(one, click.Argument)]
        flags = [one for one in parameters if isinstance(one, click.Option)]
        described[context.command_path] = {
            **{f"argument {place}": _parameter(one) for place, one in enumerate(arguments, 1)},
            **{spelling: _parameter(one) for one in flags for spelling in (*one.opts, *one.secondary_opts)},
        }
    return described


def _parameter(parameter):
    kind, is_flag = parameter.type, getattr(parameter, "is_flag", False)
    # click's own word for "no default" differs between its versions.
    has_default = not is_flag and parameter.default is not None and type(parameter.default).__name__ != "Sentinel"
    described = {
        "takes": "nothing" if is_flag else {"int": "integer"}.get(word := kind.name.removesuffix(" range"), word),
        "required": parameter.required,
        "repeats": parameter.multiple or parameter.nargs == -1,
        "default": str(parameter.default) if has_default else None,
        "choices": sorted(map(str, kind.choices)) if isinstance(kind, click.Choice) else None,
        "min": getattr(kind, "min", None),
        "max": getattr(kind, "max", None),
    }
    return {name: value for name, value in described.items() if value is not None and value is not False}


def breaks(then, now):
    for command, parameters in then.items():
        if command not in now:
            yield f"{command} is gone"
            continue
        for name, parameter in now[command].items():
            if parameter.get("required") and not parameters.get(name, {}).get("required"):
                yield f"{command} {name} is newly required"
        for name, parameter in parameters.items():
            found = _changes(parameter, now[command][name]) if name in now[command] else ["is gone"]
            yield from (f"{command} {name} {one}" for one in found)


def _changes(then, now):
    if then["takes"] != now["takes"] and not (then["takes"] != "nothing" and now["takes"] == "text"):
        yield f"takes {now['takes']}, not {then['takes']}"
    if then.get("repeats") and not now.get("repeats"):
        yield "can no longer be repeated"
    if "default" in then and then["default"] != now.get("default"):
        yield "has another default"
    if "choices" in now and not {*then.get("choices", ())} <= {*now["choices"]}:
        yield "has lost a choice"
    for limit, sign in (("min", 1), ("max", -1)):
        if limit in now and (limit not in then or sign * now[limit] > sign * then[limit]):
            yield f"has a narrower {limit}"

"""What, between two OpenAPI documents, would break a program that was written against the first."""

FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
LENGTHS_OF_PATTERNS = {"^(?:[a-z][a-z0-9_]{0,31})$": {"minLength": 1, "maxLength": 32}}
"""So that a pattern can give way to lengths that take all that it took."""


def breaks(then, now):
    for path, methods in then["paths"].items():
        for method, operation in methods.items():
            where = f"{method.upper()} {path}"
            if found := now["paths"].get(path, {}).get(method):
                yield from (f"{where}: {one}" for one in _operation(_inlined(operation, then), _inlined(found, now)))
            else:
                yield f"{where} is gone"


def _inlined(part, document):
    if isinstance(part, list):
        return [_inlined(item, document) for item in part]
    if not isinstance(part, dict):
        return part
    target = {}
    if "$ref" in part:
        _, _, kind, name = part["$ref"].split("/")
        target = _inlined(document["components"][kind][name], document)
    return {**target, **{name: _inlined(value, document) for name, value in part.items() if name != "$ref"}}


def _operation(then, now):
    if then["operationId"] != now["operationId"]:
        yield "its operationId, which names it in a generated client, has changed"
    if _is_public(then) and not _is_public(now):
        yield "it newly needs a token"
    yield from _taken(_parameters(then), _parameters(now), "parameters")
    body, later = then.get("requestBody", {}), now.get("requestBody", {})
    if later.get("required") and not body.get("required"):
        yield "a body is newly required"
    yield from _content(body, later, _taken, "body")
    for status, reply in then["responses"].items():
        if status in now["responses"]:
            yield from _content(reply, now["responses"][status], _given, f"reply {status}")
        else:
            yield f"reply {status} is gone"


def _is_public(operation):
    return not operation["security"] or {} in operation["security"]


def _parameters(operation):
    """As the schema of one object. Their names in the path are fixed by the path itself."""
    named = {f"{one['in']}.{one['name']}": one for one in operation.get("parameters", ())}
    required = [name for name, one in named.items() if one.get("required")]
    return {"properties": {name: one["schema"] for name, one in named.items()}, "required": required}


def _content(then, now, compare, where):
    for media, described in then.get("content", {}).items():
        if media in now.get("content", {}):
            yield from compare(described.get("schema", {}), now["content"][media].get("schema", {}), where)
        else:
            yield f"{where} as {media} is gone"


def _taken(then, now, where):
    """Whatever could be sent can still be sent, and means the same."""
    if "anyOf" in then or "anyOf" in now:
        yield from _each_form(then, now, _taken, where)
        return
    if lost := _types(then) - _types(now) - ({"integer"} if "number" in _types(now) else set()):
        yield f"{where} can no longer be {', '.join(sorted(lost))}"
    if "enum" in now and ("enum" not in then or any(value not in now["enum"] for value in then["enum"])):
        yield f"{where} has lost an enum value"
    then = LENGTHS_OF_PATTERNS.get(then.get("pattern"), {}) | then
    for limit in (*FLOORS, *CEILINGS):
        sign = 1 if limit in FLOORS else -1
        if limit in now and (limit not in then or sign * now[limit] > sign * then[limit]):
            yield f"{where} has a narrower {limit}"
    if now.get("pattern") not in (None, then.get("pattern")):
        yield f"{where} has another pattern"
    if "default" in then and then["default"] != now.get("default"):
        yield f"{where} has another default"
    for name in sorted({*now.get("required", ())} - {*then.get("required", ())}):
        yield f"{where}.{name} is newly required"
    yield from _parts(then, now, _taken, where)


def _given(then, now, where):
    """Whatever could be relied on is still there. A reply may gain fields, forms and enum values."""
    if "anyOf" in then or "anyOf" in now:
        yield from _each_form(then, now, _given, where)
        return
    if gained := _types(now) - _types(then) - ({"integer"} if "number" in _types(then) else set()):
        yield f"{where} may now be {', '.join(sorted(gained))}"
    if "enum" in now and any(value not in now["enum"] for value in then.get("enum", ())):
        yield f"{where} has lost an enum value"
    for name in sorted({*then.get("required", ())} - {*now.get("required", ())}):
        if name in now.get("properties", {}):
            yield f"{where}.{name} may now be missing"
    yield from _parts(then, now, _given, where)


def _types(schema):
    named = schema.get("type", ["array", "boolean", "integer", "null", "number", "object", "string"])
    return {named} if isinstance(named, str) else set(named)


def _parts(then, now, compare, where):
    for name, field in then.get("properties", {}).items():
        if name in now.get("properties", {}):
            yield from compare(field, now["properties"][name], f"{where}.{name}")
        else:
            yield f"{where}.{name} is gone"
    for inner in ("items", "additionalProperties"):
        if isinstance(then.get(inner), dict) and isinstance(now.get(inner, {}), dict):
            yield from compare(then[inner], now.get(inner, {}), f"{where}.*")


def _each_form(then, now, compare, where):
    """A rule set's form is held to that rule set's, since a campaign takes no other. Games alike share one form."""
    later = _forms(now)
    for form in _forms(then):
        namesakes = [one for one in later if one.get("title") == form.get("title")]
        yield from min((list(compare(form, one, where)) for one in namesakes or later), key=len)


def _forms(schema):
    """Each alternative, together with what all of them share."""
    shared = {name: value for name, value in schema.items() if name != "anyOf"}
    return [
        {
            **shared,
            **form,
            "properties": {**shared.get("properties", {}), **form.get("properties", {})},
            "required": [*shared.get("required", ()), *form.get("required", ())],
        }
        for form in schema.get("anyOf", [{}])
    ]

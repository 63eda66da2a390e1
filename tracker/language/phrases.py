"""Sentences that have no language yet. A `Catalogue` puts them into words.

The first argument of `say` and `said`, and the first two of `count`, must be literals: they are what translators get.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

Value: TypeAlias = "int | str | Phrase | Series | Term | Capitalised"
"""A plain `str` is never translated, and never read as a template: it is how users' text gets into a sentence."""

# What could drive a terminal, start a line of its own, or turn the rest of a sentence around.
_UNRULY = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


class Phrase(NamedTuple):
    english: str
    """A template. `{n:,}` groups a number's thousands."""
    values: Mapping[str, Value]
    plural: str | None = None
    """Then the value `n` picks the form."""

    def given(self, **values: Value) -> "Phrase":
        return self._replace(values={**self.values, **values})


class Series(NamedTuple):
    parts: tuple[Value, ...]
    between: Value
    before_last: Value


class Term(NamedTuple):
    """Something that a program knows by its key and a person by its name, such as `c1` or `max_life`."""

    kind: Literal["who", "weapon", "item", "field", "word"]
    key: str

    def plain(self) -> str:
        return self.key.replace("_", " ") if self.kind == "word" else self.key


class Capitalised(NamedTuple):
    """With a capital first letter, to begin a sentence."""

    value: Value


class English(str):
    """Text in English that can still be translated. To programs, and in JSON, it is the plain text."""

    phrase: Value

    def __str__(self) -> str:
        """So that an exception's text stays translatable."""
        return self


def say(english: str, /, **values: Value) -> Phrase:
    return Phrase(english, values)


def count(one: str, many: str, n: int, /, **values: Value) -> Phrase:
    return Phrase(one, {"n": n, **values}, many)


def said(english: str, /, **values: Value) -> English:
    """`say`, for a place that takes a `str`."""
    return in_english(Phrase(english, values))


def in_english(value: Value) -> English:
    text = English(_ENGLISH.words(value))
    text.phrase = value
    return text


def decimal(number: float) -> Phrase:
    """To one place."""
    whole, places = f"{number:.1f}".split(".")
    return say("{whole:,}.{places}", whole=int(whole), places=places)


def joined(between: Value, parts: Iterable["Value | None"]) -> Series:
    return Series(tuple(part for part in parts if part is not None), between, between)


def then(*sentences: "Value | None") -> Series:
    return joined(" ", sentences)


def listed(parts: Iterable[Value]) -> Series:
    return Series(tuple(parts), ", ", say(" and "))


def named(who: str) -> Term:
    """A character, enemy or member, by their id."""
    return Term("who", who)


def fields(*names: str) -> Series:
    return joined(", ", (Term("field", name) for name in names))


def one_line(text: str) -> str:
    return text if text.isprintable() else _REORDERING.sub("", _UNRULY.sub(" ", text))


class Catalogue:
    """One language. `forms` has each English template's translations, and `form_of` picks one for a number."""

    def __init__(
        self,
        forms: Mapping[str, list[str]],
        form_of: Callable[[int], int],
        names: Callable[[Term], Value] = Term.plain,
    ) -> None:
        self.forms, self.form_of, self._names = forms, form_of, names

    def naming(self, names: Callable[[Term], Value]) -> "Catalogue":
        """The same language, for a reader who knows terms by these names."""
        return Catalogue(self.forms, self.form_of, names)

    def words(self, value: Value) -> str:
        if isinstance(value, Phrase):
            filling = {
                name: _Number(one, self) if isinstance(one, int) else self.words(one)
                for name, one in value.values.items()
            }
            return self._template(value).format_map(filling)
        if isinstance(value, Series):
            parts = [self.words(part) for part in value.parts]
            if len(parts) < 2:
                return "".join(parts)
            return self.words(value.between).join(parts[:-1]) + self.words(value.before_last) + parts[-1]
        if isinstance(value, Term):
            return self.words(self._names(value))
        if isinstance(value, Capitalised):
            text = self.words(value.value)
            return text[:1].upper() + text[1:]
        if isinstance(value, English):
            return self.words(value.phrase)
        return one_line(value) if isinstance(value, str) else str(value).replace("-", "−")

    def within(self, json: Any) -> Any:
        """The same JSON, with each `English` text translated."""
        if isinstance(json, dict):
            return {name: self.within(one) for name, one in json.items()}
        if isinstance(json, list | tuple):
            return [self.within(one) for one in json]
        return self.words(json) if isinstance(json, English) else json

    def _template(self, phrase: Phrase) -> str:
        forms = self.forms.get(phrase.english)
        if phrase.plural is None:
            return forms[0] if forms else phrase.english
        n = phrase.values["n"]
        assert isinstance(n, int)
        if forms:
            return forms[self.form_of(abs(n))]
        return phrase.english if abs(n) == 1 else phrase.plural


class _Number(NamedTuple):
    value: int
    catalogue: Catalogue

    def __format__(self, spec: str) -> str:
        if not spec:
            return self.catalogue.words(self.value)
        between = self.catalogue.words(say("{thousands},{units}", thousands="", units=""))
        return format(self.value, spec).replace(",", between)


_ENGLISH = Catalogue({}, int)

"""`python -m api.translations` brings every gettext catalogue into line with the code, and lists what is untranslated.

Entries are sorted, and have no line numbers or dates, so that changes by several people merge.
"""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

from tracker.language.catalogue import LANGUAGES, Domain

ROOT = Path(__file__).parent.parent
LOCALES = ROOT / "tracker" / "language" / "locales"

Source: TypeAlias = tuple[str, ...]
"""An English sentence, or its singular and plural."""

_FORMS = {"say": 1, "said": 1, "count": 2}
_MARKED = re.compile(r"\bdata-say\b[^>]*>([^<]+)<")


def sentences(domain: Domain) -> set[Source]:
    if domain == "python":
        modules = (path for package in ("api", "projections", "tracker") for path in (ROOT / package).rglob("*.py"))
        return {found for path in modules for found in _phrases(path)}
    marked = (_MARKED.findall(path.read_text(encoding="utf-8")) for path in (ROOT / "api").rglob("*.html"))
    scripts = {found for path in (ROOT / "api").rglob("*.js") for found in _calls(path)}
    return scripts | {(text,) for texts in marked for text in texts}


def _phrases(module: Path) -> Iterator[Source]:
    """Babel's own extractor loses a phrase that has another among its values."""
    text = module.read_text(encoding="utf-8")
    if "phrases import" not in text and module.name != "phrases.py":
        return
    for call in ast.walk(ast.parse(text)):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id in _FORMS:
            forms = call.args[: _FORMS[call.func.id]]
            if not all(isinstance(form, ast.Constant) for form in forms):
                raise ValueError(f"{module}, line {call.lineno}: `{call.func.id}` needs its English as a literal.")
            yield tuple(map(ast.literal_eval, forms))


def _calls(script: Path) -> Iterator[Source]:
    options = {"jsx": False, "parse_template_string": True}
    for _, found, *_ in extract_from_file("javascript", script, {"t": None, "tn": (1, 2)}, options=options):
        yield _forms(found)[:2]


def _forms(text: str | tuple[str, ...] | list[str] | None) -> Source:
    return (text,) if isinstance(text, str) else tuple(text or ())


def _read(language: str, domain: Domain) -> Catalog:
    """A new catalogue starts with the plural rule that Babel knows for its language."""
    path = LOCALES / language / f"{domain}.po"
    if not path.exists():
        return Catalog(language)
    with path.open("rb") as file:
        return read_po(file, locale=language, abort_invalid=True)


def translations(language: str, domain: Domain) -> dict[Source, Source]:
    entries = _read(language, domain)
    return {_forms(one.id): _forms(one.string) for one in entries if one.id and not one.fuzzy}


def written(language: str, domain: Domain, wanted: set[Source], known: dict[Source, Source]) -> str:
    """The text of a catalogue. Babel's writer would add dates."""
    plural = _read(language, domain)
    header = f"Language: {language}\nContent-Type: text/plain; charset=utf-8\nPlural-Forms: {plural.plural_forms}\n"
    entries = [_entry({"msgid": "", "msgstr": header})]
    for source in sorted(wanted):
        told = [*known.get(source, ()), *[""] * plural.num_plurals]
        if len(source) == 1:
            entries.append(_entry({"msgid": source[0], "msgstr": told[0]}))
        else:
            forms = {f"msgstr[{form}]": told[form] for form in range(plural.num_plurals)}
            entries.append(_entry({"msgid": source[0], "msgid_plural": source[1], **forms}))
    return "\n".join(entries)


def _entry(lines: dict[str, str]) -> str:
    return "".join(f"{keyword} {json.dumps(text, ensure_ascii=False)}\n" for keyword, text in lines.items())


def update() -> None:
    for domain in ("python", "pages"):
        wanted = sentences(domain)
        for language in LANGUAGES[1:]:
            path, known = LOCALES / language / f"{domain}.po", translations(language, domain)
            path.parent.mkdir(exist_ok=True)
            path.write_text(written(language, domain, wanted, known), encoding="utf-8", newline="\n")
            for source in sorted(wanted):
                if not all(known.get(source) or [""]):
                    print(f"{language}/{path.name} lacks: {source[0]}")


if __name__ == "__main__":
    update()

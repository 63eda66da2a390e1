"""No code outside a game's own folders knows it by its name, or by the names of its fields, commands and events."""

import ast
import re
from pathlib import Path

import pytest

from tracker.rules.campaign.versions import COMMANDS, EVENTS
from tracker.rules.registry import games, rulebook
from tracker.rules.shapes import fields_of

ROOT = Path(__file__).parents[1]
FREE = ("api/demo/", "api/cli/demo.py", "tracker/rules/registry.py")
"""They are there to name games."""
ORDINARY = {"detail", "die", "first", "item", "items", "points", "reload", "saved", "target", "targets", "test", "then"}
"""Words that other code uses in another sense."""
PROTOCOL = {
    "ration",
    "escaped",
    "enemies",
    "opponents",
    "rest",
    "effort",
    "enemy_ruling",
    "pass",
    "place",
    "repair",
    "withdraw",
}
"""An outcome, the sides, kinds of discretion, and a cause of gear moving. The API fixes them for every game."""
ALLOWED = {
    # A step's `zombies` is a field of the API. `RuleSet.crowd` fills it.
    "projections/telling/steps.py": {"zombies"},
    "api/pages/static/replay/chart.js": {"zombies"},
    # A kind of term, which any game's library may have.
    "tracker/language/phrases.py": {"weapon"},
    # Shared events that a game lists as its own if its fights can run by themselves.
    "tracker/rules/campaign/running.py": {"ran_on", "run_held", "run_stopped"},
    # What the flags count, and what Discord is told of, whichever game has it.
    "tracker/rules/campaign/flags/slights.py": {"ammunition_chosen"},
    "api/notices/discord/messages.py": {"ammunition_chosen", "lure_fired"},
    # Words that more than one game, or the audit's report, has. A name that is missing here is told plainly.
    "projections/telling/campaign.py": {"infection_base_hours"},
    "api/verifier/page/flags.js": {"defence_recovery", "difficulty", "reaction", "rescue"},
    "tracker/audit/wording.py": {
        *("advance", "decline", "enemy", "narrate", "rescue", "defence_recovery", "difficulty", "reaction"),
        *("define_enemy", "define_item", "define_weapon", "use_item", "bite_hours", "judge_rescue"),
        *("flight", "judge_flight", "lure"),
    },
}


def names_in(commands, events, *more):
    fields = {field.name for cls in (*commands, *more) for field in fields_of(cls)}
    return fields | {one.command for one in commands} | {one.kind for one in events}


def own_names(game):
    rules = rulebook(game).rules
    commands, events = ([one for listed in table.values() for one in listed] for table in (COMMANDS, EVENTS))
    bases = {base for one in (*rules.commands, rules.sheet, rules.settings) for base in one.__mro__}
    seam = [base for base in bases if hasattr(base, "__dataclass_fields__") and f".{game}" not in base.__module__]
    shared = names_in(commands, events, *events, *seam) | {getattr(base, "command", "") for base in seam}
    return {game} | (names_in(rules.commands, rules.events, rules.sheet, rules.settings) - shared)


def used_in(path):
    """Python's whole strings and imported modules; JavaScript's whole strings, imported folders and properties."""
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".js":
        code = re.sub(r"/\*.*?\*/|(?<!:)//[^\n]*", "", source, flags=re.DOTALL)
        strings = re.findall(r'"((?:[^"\\\n]|\\.)*)"', code)
        bare = re.sub(r'"(?:[^"\\\n]|\\.)*"', '""', code)
        folders = [part for one in strings if one.endswith(".js") for part in one.split("/")]
        return {*strings, *folders, *re.findall(r"(?<!\.)\.(\w+)", bare)}
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            found.add(node.value)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for module in (getattr(node, "module", None) or "", *(one.name for one in node.names)):
                found.update(set(module.split(".")) & set(games()))
    return found


def outside():
    for package in ("api", "projections", "tracker"):
        for path in sorted((ROOT / package).rglob("*")):
            place = path.relative_to(ROOT).as_posix()
            inside = set(games()) & {*path.relative_to(ROOT).parts, path.stem}
            if path.suffix in (".py", ".js") and not inside and not place.startswith(FREE):
                yield place, path


def test_no_other_code_knows_a_game():
    own = {name for game in games() for name in own_names(game)} - ORDINARY - PROTOCOL
    found = {place: sorted(used_in(path) & own - ALLOWED.get(place, set())) for place, path in outside()}
    assert {place: names for place, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", 'shown.get("zombies")'),
        ("b.py", "from tracker.rules.horde import board"),
        ("c.js", "const left = sheet.stamina;"),
        ("d.js", 'import { title } from "../games/horde/index.js";'),
    ],
)
def test_it_would_be_noticed(tmp_path, name, code):
    (tmp_path / name).write_text(code, encoding="utf-8")
    assert used_in(tmp_path / name) & own_names("horde")

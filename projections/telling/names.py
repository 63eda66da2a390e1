"""What people call the things that programs know by a key: characters, gear, fields and the rules' words."""

from functools import cache, partial

from projections.telling.games import narration_of
from projections.telling.narration import Scene
from tracker.language.catalogue import catalogue
from tracker.language.phrases import Catalogue, Phrase, Term, Value, joined, say, then
from tracker.rules.registry import games

_FIELDS = {
    "character": say("character"),
    "characters": say("characters"),
    "count": say("number"),
    "cure": say("cure"),
    "date": say("date"),
    "delegate": say("delegate"),
    "dispute": say("dispute"),
    "event": say("event"),
    "faces": say("faces"),
    "fate": say("fate"),
    "fight": say("fight"),
    "hours": say("hours"),
    "infection_hours": say("hours until the infection kills"),
    "member": say("member"),
    "minutes": say("minutes"),
    "moderator": say("moderator"),
    "name": say("name"),
    "party": say("party"),
    "player": say("player"),
    "reason": say("reason"),
    "role": say("role"),
    "round": say("round"),
    "seconds": say("seconds"),
    "settings": say("settings"),
    "signature": say("signature"),
    "text": say("text"),
    "throw": say("throw"),
    "to": say("to"),
    "upheld": say("upheld"),
    "who": say("who"),
    "set": say("changes"),
    "upgrade": say("upgrade"),
    "drop_witness": say("witness dropped"),
    "secret_ruling": say("secret ruling"),
    "enemy_move": say("enemy move"),
    "place": say("place"),
    "continued": say("continued on another server"),
    "restored": say("restored from a backup"),
    "access_restored": say("access restored"),
    "chosen_target": say("chosen target"),
    "set_up": say("set up"),
    "reinforce": say("reinforce"),
    "withdraw": say("withdraw"),
    "end": say("end"),
    "rewind": say("rewind"),
    "ruling": say("ruling"),
    "move_for_player": say("move for player"),
    "delegated_move": say("delegated move"),
    "turn_skipped": say("turn skipped"),
    "enemy_ruling": say("enemy ruling"),
    "repair": say("repair"),
    "effort": say("effort"),
    "deadline": say("deadline"),
    "library": say("library"),
    "pass": say("pass"),
}


def for_people(language: str, scene: Scene | None = None) -> Catalogue:
    """With no scene, fields and words still have their names, but ids stay ids."""
    return catalogue(language).naming(partial(_name, scene))


@cache
def labels(*of_games: str) -> dict[str, Phrase]:
    found = dict(_FIELDS)
    for narration in map(narration_of, of_games):
        found |= narration.terms | narration.labels
    return found


def _name(scene: Scene | None, term: Term) -> Value:
    if term.kind in ("field", "word"):
        known = labels(scene.book.rules.name) if scene else labels(*games())
        return _path(term.key, known) if term.kind == "field" else known.get(term.key, term.plain())
    if scene is None:
        return term.key
    if term.kind == "who":
        return scene.name(term.key)
    gear = scene.narration.gear.get(term.kind)
    return gear(term.key, scene) if gear else term.key


def _path(path: str, known: dict[str, Phrase]) -> Value:
    """`enemies.0.life` is "enemies 1, life"."""
    parts: list[Value] = []
    for part in path.split("."):
        if parts and part.isascii() and part.isdigit():
            parts[-1] = then(parts[-1], int(part) + 1)
        else:
            parts.append(known.get(part, part.replace("_", " ")))
    return joined(", ", parts)

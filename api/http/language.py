"""Puts a reply's sentences into the language that its request asks for.

The header Reckon-Language is like the query's `lang`, but it changes only sentences. The pages always send it.
"""

from flask import g, request

from projections.telling.games import narration_of
from projections.telling.names import for_people
from projections.telling.narration import Scene
from tracker.language.catalogue import LANGUAGES
from tracker.rules.codec import Json


def language_asked() -> str | None:
    """Accept-Language is never read: browsers send it for programs that expect English."""
    environ = request.environ
    asked = (environ.get("QUERY_STRING") and request.args.get("lang")) or environ.get("HTTP_RECKON_LANGUAGE")
    return asked if asked in LANGUAGES else None


def translated(body: Json, fight: int | None = None) -> Json:
    """With a language, even English, characters, gear and fields have the names that people know."""
    language = language_asked()
    if language is None:
        return body
    scene = None
    if campaign := g.get("campaign"):
        state = campaign.state
        scene = Scene(campaign.book, narration_of(state.rules), state, state.fights.get(fight or g.get("fight")))
    told: Json = for_people(language, scene).within(body)
    return told

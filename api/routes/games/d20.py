"""Where the d20 game's commands between fights are posted, and the fields that it adds to replies."""

from marshmallow import Schema, fields

from api.http.game_schemas import Part, Shown, by_name, like
from api.http.reply_fields import flag, one, several, text, whole
from api.routes.addresses import Address
from tracker.rules.d20.bestiary import Kind
from tracker.rules.d20.board import Judgement, Place
from tracker.rules.d20.gear import Item, Weapon
from tracker.rules.d20.intents import Intent
from tracker.rules.d20.sheets import Enemy

ADDRESSES = {
    "rest": Address("rest"),
    "effort": Address("characters/{character}/effort", "sheet"),
    "use_item": Address("characters/{character}/use", "sheet"),
    "reload": Address("characters/{character}/reload", "sheet"),
    "unload": Address("characters/{character}/unload", "sheet"),
    "lure": Address("characters/{character}/lure", "sheet"),
    "define_weapon": Address("library/weapons", "library", creates=True, dice="damage"),
    "define_item": Address("library/items", "library", creates=True),
    "define_enemy": Address("library/enemies", "library", creates=True),
}


def _entries(cls: type) -> type[Schema]:
    usual = one(like(cls), "Of one of the rules' own that the campaign has changed: as it was.", required=False)
    return like(cls, custom=flag("The rules have none of this name."), usual=usual)


class Kept(Part):
    weapons = several(_entries(Weapon))
    items = several(_entries(Item))


class Library(Kept):
    enemies = several(_entries(Kind))


class Ahead(Part):
    move = one(like(Intent), allow_none=True)
    fallback = one(like(Intent), allow_none=True)


class Fight(Part):
    turn = text("`party` or `enemies`.", required=False)
    place = one(like(Place), required=False)
    smoke = by_name("By side, the smoke that covers it.", fields.Integer)
    lure = text("The character who draws the enemies.", required=False, allow_none=True)
    ahead = by_name("By character, the move that is given ahead. Left out if there is none.", Ahead)
    library = one(Kept, "The campaign's own weapons and items, as this fight keeps them.", required=False)


_COMBATANT = like(
    Enemy,
    stunned=flag(),
    protected=flag(),
    crippled=flag(),
    dodge=whole("The highest face that dodges. Null if they cannot react.", allow_none=True),
    judged=one(like(Judgement), "What the moderator has decided about their flight.", required=False),
)


class Waiting(Part):
    attacker = text("For `reaction`.", required=False)
    weapon = text("The attacker's.", required=False)
    face = whole("That the attack hit with.", required=False)


class Move(Part):
    number = whole("What the d20 is rolled against.", required=False)
    targets = several(fields.String, "All that `body` could name as its `target`.", required=False)
    also = several(fields.String, "In a crowd: identical enemies who have the same move.", required=False)
    damage = text("An attack's dice.", required=False)
    stuns = whole("It stuns on a face from 1 to this.", required=False)
    may_lure = flag(required=False)
    becomes = text("`dodge`, for a counter-attack that is not possible.", required=False)
    count = whole("How many of the item they have.", required=False)
    way = text("How a flight is decided: `free`, `climb`, `all_stunned`, `lured` or `test`.", required=False)
    cost = whole("A flight's, in endurance.", required=False)
    clause = text("The one that decides or refuses a flight.", required=False)
    cause = text("Why a flight is refused, such as `sealed` or `exhausted`.", required=False)
    may_hide = flag(required=False)
    parting_attack = flag("Somebody can strike at them as they leave.", required=False)
    judged = flag("The moderator has decided about this flight.", required=False)


SHOWN = Shown(fight=Fight, combatant=_COMBATANT, waiting=Waiting, move=Move, library=Library)

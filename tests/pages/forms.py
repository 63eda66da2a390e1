"""Every form of the pages: how it is reached, and what it is meant to change."""

import json
from dataclasses import dataclass, field
from hashlib import sha256

from tests.support.http import HOST_TOKEN
from tracker.fairness.checkpoint import Checkpoint

REASON = {"Reason": "So it is."}
FIGHT = r"^fight\.|^characters\.c[12]\.fight|^campaign\.(fights|open_fights)"
TIME = r"^campaign\.(clock|date)|^infections\.0\.minutes_left"
NEW_FIELDS = (
    r"^campaign\.settings\.(rescue_by|bite_hours_by|hold_kills|stamina_counts|tie_die|standoff_chances|rescue_wear"
    r"|night_hours|rest_heals|runs_by_itself)$|^characters\.c\d\.(rescue_bitten|rescue_per_round|saves_ammunition)$"
)
CSV = {"name": "party.csv", "mimeType": "text/csv", "buffer": b"Name,Speed,Attack,Defence,Stamina\nEva,5,5,5,20\n"}
HOUSE_RULES = {
    "name": "house-rules.json",
    "mimeType": "application/json",
    "buffer": '{"format": "reckon-house-rules/1", "rules": "horde",\r\n"settings": {"die": 12}}'.encode("utf-16"),
}
HOST = {"Host's token": HOST_TOKEN}
ELSEWHERE = f"http://127.0.0.1/c/{'5a' * 16}"
ANA, PATS, FIGHTERS, ALL = ("c1",), ("c1", "c3"), ("c1", "c2"), ("c1", "c2", "c3")
ANA_FAILS = ("fights/1/faces", {"faces": [1, 10]})
PATS_KEY = "Pat's key"
BOSS = {"name": "Boss", "npc": {"speed": 5, "attack": 6, "defence": 4, "max_stamina": 20}}
AMBUSH = {"name": "Ambush", "fight": {"party": ["c1", "c2"], "zombies": [{"count": 3}]}, "any_party": True}


@dataclass(frozen=True)
class Form:
    module: str
    """The one that makes it."""
    button: str
    """Opens its dialog; for a form in the page itself, sends it."""
    at: str = "#table"
    rules: str = "horde"
    fight: bool = False
    within: str = "main"
    behind: str | None = None
    """The fold that hides the button."""
    needs: dict = field(default_factory=dict)
    """What must be typed before it can be sent at all. A function is given the moderator."""
    does: str | None = None
    """A pattern for the parts of the state that it is there to change, even untouched."""
    edit: tuple | None = None
    """For a form that edits something: a label, a value for it, and the one part of the state that this changes."""
    flags: dict = field(default_factory=dict)
    """Each kind of flag that it raises, and for whom. Any other would put an honest moderator under suspicion."""
    dice: str = "sealed"
    version: int | str = "latest"
    before: tuple = ()
    """Paths and bodies that are posted first, for a form that a plain campaign does not offer."""
    then: tuple = ()
    """The same, once the fight has begun."""
    by: str = "moderator"
    """Or a `player` with no character, or a `visitor` to a campaign that has moved here."""
    leaves: bool = False
    """Once it is sent, the browser loads another page."""
    twin: bool = False
    """It is made by the same call as another in this list."""

    def __str__(self):
        return f"{self.rules} {self.button} {self.at}"


def in_fight(module, button, **more):
    return Form(module, button, fight=True, **more)


def of_ana(module, button, **more):
    return Form(module, button, at="#c1", **more)


def of_pat(button, **more):
    return Form("campaign/members.js", button, at="#members", within=".entry[data-key=m2]", **more)


def in_library(button, **more):
    return Form("games/d20/library.js", button, at="#library", rules="d20", **more)


def in_groups(button, **more):
    split = ("groups", {"name": "Scouts", "characters": ["c3"]})
    return Form("play/groups.js", button, within=".clock [data-key=g2]", before=(split,), **more)


def in_preparation(module, button, *drafts, **more):
    before = tuple(("prepared", draft) for draft in drafts)
    return Form(f"play/{module}.js", button, at="#prepared", before=before, **more)


def export(moderator):
    return {"name": "export.jsonl", "mimeType": "text/plain", "buffer": moderator.download("export")}


def private_file(moderator):
    file = {**moderator.get("private"), "drafts": [{"id": "p1", **BOSS}]}
    return {"name": "private.json", "mimeType": "application/json", "buffer": json.dumps(file).encode()}


def lost_receipt(moderator):
    signer = moderator.site.service.campaigns.get(moderator.id).signer
    return Checkpoint.signed(moderator.id, 10**6, bytes(32), signer.sign).receipt()


FORMS = [
    Form("home.js", "Create the campaign", at="/", needs={"Campaign's name": "Other", **HOST}, leaves=True),
    Form("arriving.js", "Prepare a move", at="/", needs={"The campaign's link on the old server": ELSEWHERE, **HOST}),
    Form("arriving.js", "Continue from a file", at="/", needs={"[type=file]": export, **HOST}),
    Form("home.js", "Forget", at="/"),
    Form(
        "campaign/settings.js",
        "Save",
        at="#settings",
        edit=("Bite die", 7, "campaign.settings.bite_die"),
        flags={"ruling": ALL},
    ),
    Form(
        "campaign/upgrade.js",
        "See what is new",
        at="#settings",
        version=1,
        does=r"^campaign\.(version|groups\.0\.id$)|^characters\.c\d\.group$|" + NEW_FIELDS,
        # It raises `steered`. The others are from earlier commands, and version 1 shows them on no sheet.
        flags={"steered": ALL, "ruling": ALL, "played_by_another": ANA},
    ),
    Form("campaign/settings.js", "Connect", at="#settings", behind="Connect a channel"),
    Form(
        "campaign/moving.js",
        "Move to another server",
        at="#settings",
        needs={"The campaign's new link": ELSEWHERE},
        does=r"^campaign\.successor\.",
    ),
    Form(
        "campaign/moving.js",
        "Take my seat after a move",
        by="visitor",
        leaves=True,
        needs={
            "Your personal link from the old server": f"{ELSEWHERE}#token=x&key={sha256(PATS_KEY.encode()).hexdigest()}"
        },
        does=r"^members\.m2\.(has_token|awaited)$",
    ),
    Form(
        "campaign/restores.js",
        "Declare a restore",
        at="#settings",
        needs=REASON,
        does=r"^campaign\.restores\.0\.",
        flags={"restored": ALL},
    ),
    Form(
        "campaign/restores.js",
        "More was lost",
        at="#settings",
        before=(("restores", {"reason": "The disk failed."}),),
        needs={"The highest lost receipt": lost_receipt},
        does=r"^campaign\.restores\.0\.lost$",
        flags={"restored": ALL},
    ),
    Form("campaign/own-link.js", "Get new words", at="#proof", by="player", does=r"^members\.m4\.(key|fingerprint)$"),
    Form("campaign/notices.js", "Notices", at="#members"),
    Form("campaign/members.js", "Invite someone", at="#members", needs={"Name": "New"}, does=r"^members\.m4"),
    of_pat("Change", edit=("Role", "Moderator", "members.m2.role")),
    of_pat("New link", flags={"seat_changed": PATS}),
    of_pat("Hand over", behind="More", does=r"^members\.m[12]\.role$", twin=True),
    Form(
        "campaign/removing.js",
        "Remove",
        behind="More",
        at="#members",
        within=".entry[data-key=m2]",
        does=r"^members\.(m2\.|m3\.delegated)|^characters\.c[13]\.(rescue|player|delegate)$",
        flags={"seat_changed": PATS, "played_by_another": PATS},
    ),
    of_pat("Revoke the link", behind="More", does=r"^members\.m2\.has_token", flags={"seat_changed": PATS}),
    in_fight(
        "campaign/disputes.js",
        "Dispute this fight",
        at="/fights/1",
        needs={"What is wrong, as you see it?": "All."},
        does="disputes",
    ),
    in_fight("campaign/disputes.js", "Decide", at="#disputes", needs=REASON, does="disputes"),
    in_fight("campaign/disputes.js", "Add to the discussion", at="#disputes", needs={"Your comment": "Hm."}),
    in_fight(
        "replay/verdict.js",
        "Check receipts",
        at="/fights/1",
        needs={"Receipts, or a whole thread that holds some": "?"},
    ),
    Form(
        "play/entering.js",
        "Add a character",
        rules="d20",
        needs={"Name": "Eva"},
        does=r"^characters\.c4|^campaign\.characters",
    ),
    Form(
        "play/entering.js",
        "Import a spreadsheet",
        needs={"[type=file]": CSV},
        does=r"^characters\.c4|^campaign\.characters",
    ),
    of_ana("play/gear.js", "Gear", rules="d20", needs={"Item": "Rope"}, does=r"^characters\.c1\.items\.Rope$"),
    Form("play/gear.js", "Hand out loot", at="#settings", needs={"Item": "Rope"}, does=r"\.0\.stash\.Rope$"),
    Form("play/groups.js", "Form a group", at="#settings", needs={"Name": "Scouts"}, does=r"^campaign\.groups\.1"),
    in_groups("Rename"),
    in_groups("Bring someone over", needs={"Ben": True}, does=r"^characters\.c2\.group$"),
    in_groups("Meet", does=r"^campaign\.groups|^characters\.c3\.group$"),
    Form("campaign/fields.js", "Add a field to the sheets", at="#settings", needs={"Name": "Age"}, does=r"fields\.2"),
    Form("campaign/fields.js", "Change", at="#settings", edit=("Name", "Sneak", "campaign.fields.0.name")),
    of_ana(
        "play/own-fields.js", "Fill in", edit=("Stealth", 9, "characters.c1.fields.f1.number"), flags={"ruling": ANA}
    ),
    Form(
        "play/submissions.js",
        "Submit a character",
        rules="d20",
        by="player",
        needs={"Name": "Eva"},
        does=r"^campaign\.open_submissions|^members\.m4\.(key|fingerprint)",
    ),
    Form("play/submissions.js", "Turn down", does=r"^campaign\.open_submissions"),
    Form("play/clock.js", "Let time pass", does=TIME),
    Form("play/clock.js", "Rest", does=TIME + r"|\.(stamina|pool\.value|defence|guard)$", twin=True),
    Form("play/clock.js", "Rest", rules="d20", does=TIME + r"|\.(life|pool\.value|endurance)$", twin=True),
    Form("play/rolls.js", "Roll"),
    Form("play/rolls.js", "Skill roll", at="#settings"),
    Form("play/set-up.js", "Set up a fight", does=FIGHT + r"|^characters\.c3\.fight"),
    in_preparation(
        "drafting",
        "Draft an NPC",
        needs={"Name": "Boss", "Speed": 5, "Attack": 6, "Defence": 4, "Full stamina": 20},
        does=r"^drafts\.p1\.",
    ),
    in_preparation("drafting", "Draft a kind of enemy", rules="d20", needs={"Name": "Rat"}, does=r"^drafts\.p1\."),
    in_preparation(
        "drafting", "Draft an encounter", needs={"Name of the draft": "Ambush"}, does=r"^drafts\.p1\.", twin=True
    ),
    in_preparation("preparation", "Start the fight", AMBUSH, does=FIGHT + r"|^drafts\.p1\.played$"),
    in_preparation("preparation", "Delete", BOSS, AMBUSH, within=".tile[data-key=p1]", does=r"^drafts\.p1\."),
    in_preparation(
        "preparation",
        "Load drafts and notes",
        behind="Move drafts and notes to another server",
        needs={"[type=file]": private_file},
        does=r"^drafts\.p1\.",
    ),
    Form(
        "campaign/house-rules.js",
        "Load house rules",
        at="#house-rules",
        needs={"[type=file]": HOUSE_RULES},
        does=r"^campaign\.settings\.die$",
        flags={"steered": ALL, "ruling": ALL},
    ),
    of_ana(
        "games/d20/orders.js",
        "Give a move ahead",
        rules="d20",
        fight=True,
        does=r"^fight\.ahead\.c1\.",
        flags={"played_by_another": ANA},
    ),
    of_ana("play/notes.js", "Notes", edit=("Notes", "Afraid of dogs.", "notes.c1.player")),
    of_ana("play/rulings.js", "Ruling", needs=REASON, edit=("Speed", 9, "characters.c1.speed"), flags={"ruling": ANA}),
    of_ana(
        "play/rulings.js",
        "Ruling",
        rules="d20",
        needs=REASON,
        edit=("Combat", 9, "characters.c1.combat"),
        twin=True,
        flags={"ruling": ANA},
    ),
    of_ana("play/rulings.js", "Secret ruling", needs=REASON),
    of_ana(
        "play/character.js",
        "Save the orders",
        edit=("When an ally needs rescuing", "Never ask me", "characters.c1.rescue"),
        flags={"played_by_another": ANA},
    ),
    of_ana("play/character.js", "Delegate"),
    of_ana("play/character.js", "Reveal secrets"),
    of_ana("games/horde/index.js", "Repair armour", does=r"^characters\.c1\.(armour|guard)$", flags={"ruling": ANA}),
    of_ana(
        "games/d20/index.js",
        "Use an item",
        rules="d20",
        does=r"^characters\.c1\.(life|pool\.value|items\.medkit)$",
        flags={"played_by_another": ANA},
    ),
    of_ana(
        "games/d20/index.js",
        "Effort",
        rules="d20",
        needs=REASON,
        does=r"^characters\.c1\.endurance$",
        twin=True,
        flags={"ruling": ANA},
    ),
    in_library("Spear", edit=("To hit", 1, "library.spear.to_hit"), flags={"steered": ALL}),
    in_library(
        "Add a weapon",
        needs={"Name": "Rake", "Damage": "1d6"},
        does=r"^library\.rake\.",
        twin=True,
        flags={"steered": ALL},
    ),
    in_library("Add an item", needs={"Name": "Rope"}, does=r"^library\.rope\.", twin=True, flags={"steered": ALL}),
    in_library("Add an enemy", needs={"Name": "Rat"}, does=r"^library\.rat\.", twin=True, flags={"steered": ALL}),
    in_fight("replay/naming.js", "Fight 1", at="/fights/1", edit=("Name", "The mill", "fight.name")),
    in_fight("play/moderating.js", "Time limit"),
    in_fight("play/moderating.js", "Reinforce", needs=REASON, twin=True),
    in_fight("play/moderating.js", "Reinforce", rules="d20", needs=REASON, twin=True),
    in_fight(
        "play/moderating.js",
        "End the fight",
        needs=REASON,
        does=FIGHT + r"|\.(defence|guard)$",
        twin=True,
        flags={"abandoned": FIGHTERS},
    ),
    Form(
        "campaign/witnesses.js", "Compare the words", dice="witnessed", needs={"The eight words that they posted": "?"}
    ),
    in_fight(
        "play/rewinding.js", "Rewind", needs=REASON, does=r"^fight\.|^characters\.c1\.", flags={"steered": FIGHTERS}
    ),
    in_fight("play/waiting.js", "Enter", dice="table"),
    in_fight(
        "games/horde/fight.js",
        "Withdraw someone",
        needs=REASON,
        does=FIGHT + r"|c1\.(defence|guard)$",
        flags={"steered": FIGHTERS},
    ),
    in_fight(
        "games/horde/judging.js",
        "Describe a rescue",
        dice="table",
        then=(ANA_FAILS,),
        needs={"What happens": "A shove."},
        does=FIGHT,
    ),
    in_fight(
        "games/horde/judging.js",
        "Set the hours",
        dice="table",
        before=(("settings", {"settings": {"bite_hours_by": "moderator"}}),),
        then=(ANA_FAILS, ("fights/1/decline", {"who": "c2"})),
        does=FIGHT + r"|^infections|^characters\.c1\.(bitten|deadline)",
    ),
    Form(
        "games/horde/library.js",
        "Add an item",
        at="#library",
        needs={"Name": "Axe"},
        within=".library",
        does=r"^library\.Axe",
        flags={"steered": ALL},
    ),
    of_ana(
        "games/horde/library.js",
        "Use an item",
        before=(("library/items", {"name": "Serum", "cures": True}), ("transfers", {"to": "c1", "item": "Serum"})),
        does=r"^characters\.c1\.items",
        flags={"played_by_another": ANA},
    ),
    in_fight("games/horde/fight.js", "Release enemies", behind="Tell the story"),
    in_fight("games/horde/fight.js", "Narrate", behind="Tell the story", needs={"What happens": "Rain."}),
    in_fight(
        "games/d20/fight.js",
        "Improvise",
        rules="d20",
        needs={"What happens": "Shouts."},
        does=r"\.acted|^fight\.waiting",
        flags={"played_by_another": ANA},
    ),
    in_fight(
        "games/d20/fight.js",
        "Change the place",
        rules="d20",
        needs=REASON,
        edit=("No way out", True, "fight.place.sealed"),
        flags={"steered": FIGHTERS},
    ),
    in_fight("games/d20/fight.js", "Ruling on an enemy", rules="d20", needs=REASON),
    in_fight(
        "games/d20/judging.js",
        "Judge a flight",
        rules="d20",
        needs=REASON,
        does=r"\.judged\.",
        flags={"steered": FIGHTERS},
    ),
    in_fight(
        "games/d20/judging.js", "Withdraw someone", rules="d20", needs=REASON, does=FIGHT, flags={"steered": FIGHTERS}
    ),
    of_ana(
        "games/d20/index.js",
        "Fire a lure",
        rules="d20",
        does=r"^characters\.c1\.weapons\.0\.ammo$",
        twin=True,
        flags={"played_by_another": ANA},
    ),
    Form("play/warnings.js", "+1 h", does=TIME + r"|^characters\.c2\.|^infections"),
]

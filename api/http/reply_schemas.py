"""The replies that several routes give, as OpenAPI describes them. A game adds fields of its own to some."""

from marshmallow import fields

from api.http.reply_fields import Reply, anything, flag, one, several, text, whole


class Fault(Reply):
    code = text("Such as `malformed`, `not_now`, `stale`, `not_yours`, `no_token` or `not_found`.")
    message = text()
    faults = anything("For each field at fault, as a dotted path, its causes.", required=False, data_key="fields")


class Error(Reply):
    error = one(Fault)


class Member(Reply):
    id = text("m1, m2, …")
    name = text()
    label = text("The name to show. It ends in their number, as in `Ben #4`, if another member's looks the same.")
    role = text("`moderator`, `player` or `witness`.")
    characters = several(fields.String)
    delegated = several(fields.String, "Other players' characters that they may play.")
    has_token = flag()
    awaited = flag("They have had no token since the campaign moved.", required=False)
    key = text("The Ed25519 public key that they have enrolled, in hex.", required=False)
    fingerprint = text("That key in eight words.", required=False)
    last_seen = whole(
        "Of a witness, in the list of members: when it last called, in UTC seconds. Up to 30 seconds behind.",
        required=False,
        allow_none=True,
    )
    token = text("Only in the reply that issues it.", required=False)
    link = text("Opens the campaign's page with that token.", required=False)


class OwnField(Reply):
    id = text("f1, f2, …")
    name = text()
    kind = text("`number`, `counter` or `text`.")
    maximum = whole("A counter's, for those who have none of their own.", allow_none=True)
    player_may = flag("Players may change it for their own characters.")
    removed = flag()


_VALUES = "By the id of a campaign's own field: its `number` or `text`, and a counter's `maximum` if it is their own."


class Pool(Reply):
    name = text("`stamina` or `life`.")
    value = whole()
    full = whole()


class Submission(Reply):
    """Also holds the rule set's fields."""

    id = text()
    member = text("The player who submitted it.")
    name = text()
    pool = one(Pool)
    infection_hours = whole(allow_none=True)
    values = anything(_VALUES, data_key="fields")


class EarlierServer(Reply):
    predecessor = text("The id that the campaign had there.")
    key = text("Its public key there, in hex.")
    size = whole("The number of events that came from there.")
    consent = flag("Whether that server closed the campaign and named this successor.")
    withheld = several(fields.String, "The characters whose secret events stayed behind.")


class Successor(Reply):
    id = text()
    site = text("The address that the moderator gave for its server.", allow_none=True)


class Restore(Reply):
    n = whole("The event that declares it.")
    reason = text()
    lost = whole("The size of the highest lost receipt that is known, or 0.")


class Group(Reply):
    id = text("g1, g2, …")
    name = text("The first group has none until it is given one.", allow_none=True)
    clock = whole("Game minutes from 0.")
    date = text(allow_none=True)
    characters = several(fields.String, "Those in play.")
    stash = anything("Counts, by name.")
    loaded = anything("By name, the rounds in each of the stash's weapons that is loaded.")


class AskedRoll(Reply):
    id = text()
    character = text()
    dice = text()
    reason = text(allow_none=True)
    against = text(allow_none=True)
    target = whole(allow_none=True)
    needs = text(allow_none=True)


class Campaign(Reply):
    id = text()
    name = text()
    rules = text()
    version = whole("Of the rules.")
    latest_version = whole("The version that an upgrade would lead to.")
    dice = text("`sealed`, `witnessed`, `table`, `cut` or `beacon`.")
    settings = anything()
    members_only = flag()
    clock = whole("Game minutes from 0.")
    date = text("The game's date and time, if it has a calendar.", allow_none=True)
    groups = several(Group, "Since version 2 of the rules. `clock` and `date` are the first one's.", required=False)
    size = whole("The number of events.")
    fights = whole("How many have been started.")
    open_fights = several(fields.Integer)
    disputes = whole("How many have been opened.")
    open_disputes = several(fields.Integer)
    first_id = text("The id that it began with, if it has moved.", required=False)
    moves = several(EarlierServer, "Oldest first.", required=False)
    successor = one(Successor, "Once it is closed on this server.", required=False)
    seals = several(fields.Integer, "The events whose seals on prepared encounters stand.", required=False)
    restores = several(Restore, "The declared ones, oldest first.", required=False)
    unresumed = several(fields.Integer, "The fights that wait for `resume` after a restore.", required=False)
    own_fields = several(OwnField, "Its own fields, if it has any.", required=False, data_key="fields")
    open_submissions = several(fields.String, "The submitted characters that wait, if any do.", required=False)
    asked_rolls = several(AskedRoll, "The rolls that a moderator has asked for, if any wait.", required=False)
    secret_rolls = whole("How many are not revealed, if any.", required=False)
    you = one(Member, "Whose token made the request.", allow_none=True)
    receipt = text()


class NewCampaign(Campaign):
    token = text("The moderator's. Nothing can show it again.")
    link = text("Opens the campaign's page with that token.")


class StandingFlag(Reply):
    kind = text("As in a verdict's flags.")
    count = whole()
    n = whole("The command that raised the latest.")
    fights_ago = whole("How many fights they have joined since.")


class Sheet(Reply):
    """Also holds the rule set's fields, at their current values."""

    id = text("c1, c2, …")
    name = text()
    status = text("`able`, `down`, `dead` or `retired`; during a d20 fight also `hidden` or `fled`.")
    npc = flag()
    pool = one(Pool)
    bitten = flag("As far as the reader may know.")
    deadline = whole("When the infection kills, in game minutes on their group's clock.", allow_none=True)
    group = text("Since version 2 of the rules.", required=False)
    fight = whole("The open fight that they are in.", allow_none=True)
    delegate = text("The member who may play them as well.", allow_none=True)
    values = anything(_VALUES, required=False, data_key="fields")
    flags = several(
        StandingFlag, "Since version 2 of the rules: those that their player has yet to see.", required=False
    )


class Waiting(Reply):
    what = text("`advance`, `rescue`, `action`, `reaction`, `faces`, `witness`, `cut` or `beacon`.", data_key="for")
    who = several(fields.String, "Combatants; for `witness`, the members whose anchor or link is missing.")
    due = whole("When the default happens, in UTC seconds.", allow_none=True)
    sides = whole("Of the die whose face is wanted.", required=False)
    purpose = text("What that die is for.", required=False)
    label = text("That die's place in the fight.", required=False)
    candidates = several(fields.String, "If that die picks a combatant: whom each face means.", required=False)
    throw = whole("The throw that waits. Left out while a witness's anchor is missing.", required=False)
    round = whole("The beacon's round.", required=False)
    round_time = whole("When that round is due, in UTC seconds.", required=False)
    trouble = text(
        "The beacon's relay is `late`, `down`, `slow` or `lying`, or has a bad `certificate`.",
        required=False,
        allow_none=True,
    )


class Combatant(Reply):
    """Also holds the fields of their sheet."""

    id = text()
    name = text()
    side = text()
    status = text()
    pool = one(Pool)


class Move(Reply):
    action = text("Post `body` to this action of the fight.")
    who = text(allow_none=True)
    body = anything()
    odds = anything("For each outcome, how many `faces` `of` all give it.")
    refused = text("Why it cannot be done, if it can't.", allow_none=True)


class Span(Reply):
    after = whole()
    through = whole()


class Witness(Reply):
    member = text()
    key = text("Their Ed25519 public key in this fight, in hex.")
    fingerprint = text("That key in eight words.")
    dropped = flag("The fight went on without them.")


class Run(Reply):
    in_a_row = whole("The rounds or turns since the moderator last moved it on.")
    stop = text("The first reason to wait for the moderator, such as `death`.", allow_none=True)
    stopped = flag()


class Fight(Reply):
    number = whole()
    name = text("Left out if it has none.", required=False)
    version = whole("Of the rules. A fight stays under the version that it began with.")
    status = text("`open`, `won`, `lost`, `escaped` or `ended`.")
    round = whole()
    first = whole("The `n` of the command that started it.")
    size = whole("The `n` of its last event.")
    dice = text()
    settings = anything("As they were when it started.")
    wait_seconds = whole()
    waiting = one(Waiting, allow_none=True)
    combatants = several(Combatant)
    moves = several(Move)
    undone = several(Span, "The events that rewinds have taken back.")
    run = one(Run, "If it runs by itself.", required=False)
    witnesses = several(Witness, "With witnessed dice.", required=False)
    abandoned_throws = whole("Throws asked of witnesses and never opened. With any, it is not `blind`.", required=False)
    zombies = whole("How many are left, in a fight against a horde.", required=False)
    turn = text("In d20: `party` or `enemies`.", required=False)
    library = anything("In d20: the campaign's own weapons and items, as this fight keeps them.", required=False)
    public_checks = several(
        fields.String,
        "In a read of an open fight with secret bites: those whose checks in it are public, since their secrets were "
        "revealed after they first joined. That holds too if they left and are brought back. Left out if nobody.",
        required=False,
    )
    receipt = text(required=False)


class Event(Reply):
    """Either `kind` and `data`, or `withheld`."""

    n = whole()
    kind = text(required=False)
    fight = whole(required=False)
    data = anything(required=False)
    withheld = text("The leaf hash of an event that the reader may not see.", required=False)


class Upgraded(Campaign):
    logged = one(Event, "The `command_given` event, unless there was nothing to upgrade to.", required=False)


class RollResult(Reply):
    """A plain roll has only `faces` and `total`."""

    faces = several(fields.Integer)
    total = whole()
    character = text(required=False, allow_none=True)
    dice = text(required=False)
    reason = text(required=False, allow_none=True)
    dropped = several(fields.Integer, "The places in `faces`, from 0, of the dice that do not count.", required=False)
    against = text("The number of the sheet, or the field's id.", required=False, allow_none=True)
    name = text("That field's name.", required=False, allow_none=True)
    target = whole(required=False, allow_none=True)
    needs = text("`at_least` or `at_most`.", required=False, allow_none=True)
    success = flag("Null if there was no target.", required=False, allow_none=True)


class Roll(RollResult):
    n = whole("The event that records it.")
    results = several(RollResult, "One for each character. The other fields are those of the first.", required=False)
    secret = flag(required=False)


class DisputeStanding(Reply):
    number = whole()
    status = text("`open` or `decided`.")


class Library(Reply):
    """The rule set's weapons, items and enemies, the campaign's own included."""

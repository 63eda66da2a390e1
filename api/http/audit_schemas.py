"""OpenAPI schemas for the replies of the audit, checkpoint and consistency routes."""

from marshmallow import fields

from api.http.reply_fields import Reply, flag, one, several, text, whole
from api.http.reply_schemas import Witness

_ANSWER = "`proved`, `failed` or `unproved`."
_STANDING = (
    "`failed` if a check failed. `blind` if every throw has the link of a witness in `trust`. Otherwise `lawful`: "
    "whoever runs the server could still have chosen the dice."
)


class Checks(Reply):
    log = text(f"Is the file whole, and signed by this campaign? {_ANSWER}")
    rules = text(f"Does every outcome follow from the sheets, the commands and the faces? {_ANSWER}")
    dice = text(f"Does every face come from what was committed? {_ANSWER}")
    history = text(f"Is this the past that the receipts were signed for? {_ANSWER}")


class Problem(Reply):
    n = whole("The first event that is wrong.")
    check = text()
    message = text()
    recorded = text("The event as it was recorded.", required=False)
    expected = text("The event as the rules give it.", required=False)


class Change(Reply):
    field = text(
        "Such as `defence`, `infection_hours`, `cure`, `fate`, `player`, or a setting's name. "
        "`token`, `passed_over` and `target` only name a `who`."
    )
    before = fields.Raw(required=True, allow_none=True, metadata={"description": "Null if none, or not known."})
    after = fields.Raw(required=True, allow_none=True)
    who = text("The character, enemy or member whose value it is. Null for a setting.", allow_none=True)


class Flag(Reply):
    counted = text("With `lang`: `kind` and `count` in words.", required=False)
    changed = several(fields.String, "With `lang`: `changes` in words.", required=False)
    kind = text(
        "`rewind`, `abandoned`, `ruling`, `steered`, `timed_out`, `played_by_another`, `seat_changed`, "
        "`witness_dropped`, "
        "`restored` or `unchecked_secret`. Later releases may add kinds."
    )
    character = text("A character's id.")
    count = whole()
    n = whole("The latest such event.")
    name = text("The character's name, told apart from others of that name.")
    player = text("The id of the member who plays them. Null if nobody does, or the file cannot tell.", allow_none=True)
    earlier = whole("How many of `count` are from before the fight.")
    fights_ago = whole("How many fights the character has joined since the latest, this one included.")
    time = whole("When the latest was logged, in UTC seconds.")
    command = text("The command that made the latest.")
    by = text("Who gave that command: a member's id, `host` or `timeout`.")
    reason = text("Empty if none was given.")
    changes = several(Change, "The values before and after the latest.")


class Signer(Reply):
    character = text()
    member = text("Their player, or a delegate.")
    key = text("The Ed25519 public key that this member had, in hex.", allow_none=True)
    fingerprint = text("That key in eight words, to compare with those that they posted.", allow_none=True)
    signed = whole("How many moves it signed.")
    unsigned = whole("How many had only a token, so that the host could have made them.")


class Delegation(Reply):
    sentence = text("With `lang`.", required=False)
    character = text()
    member = text("A delegate who moved for them, at their player's own wish.")


class FightWitness(Witness):
    trusted = flag()
    cosigned = whole("The size of their latest cosignature in this fight, or 0.")
    cosigned_end = flag()
    cosignature = text("That cosignature, as a C2SP signed note.", allow_none=True)


class FightVerdict(Reply):
    fight = whole()
    first = whole()
    last = whole("The last event that bears on its outcome.")
    open = flag("It is judged so far.")
    dice = text("Its dice mode.")
    standing = text(_STANDING)
    witnesses = several(FightWitness)
    not_blind = text(
        "Why a witnessed fight is not `blind`: `throw_abandoned`, `no_trusted_witness`, `witness_dropped` or "
        "`no_anchor`.",
        allow_none=True,
    )
    flags = several(Flag)
    delegates = several(Delegation)


class Choice(Reply):
    changed = several(fields.String, "With `lang`: `changes` in words.", required=False)
    n = whole()
    kind = text("Such as `set_up`, `ruling`, `rewind`, `reinforce`, `pass`, `end` or `move_for_player`.")
    by = text("A member's id, or `host`.")
    name = text("That member's name, in the audit of an export.", allow_none=True)
    reason = text("Empty if none was given.")
    time = whole("UTC seconds.")
    fight = whole(allow_none=True)
    what = text("The command and its arguments.")
    over_waiting_throw = flag()
    sentence = text("The choice in English, with names.")
    role = text("The role of `by`.", allow_none=True)
    actor = text("The character or enemy that it was given for.", allow_none=True)
    command = text("The command's name.")
    args = fields.Dict(required=True, metadata={"description": "Its arguments, but for the reason."})
    changes = several(Change, "The values that it changed by hand.")


class OpenedSeal(Reply):
    fight = whole()
    before = whole("The event that logged the commitment.")
    others = whole("The other seals that stood when it was played.")
    withdrawn = whole("Other seals that were withdrawn while it stood.")
    played = whole("Other seals that were played while it stood.")
    any_party = flag("The seal left the party out.")
    sentence = text()


class ReceiptReading(Reply):
    receipt = text()
    size = whole(allow_none=True)
    status = text("`matches`, `disagrees`, `outside` or `unusable`; in `reckon verify`, `lost` once that is accepted.")
    message = text()


class OutsideThrow(Reply):
    n = whole()
    fight = whole()
    throw = whole()
    asked_n = whole("The command that waited for it.")
    asked_at = whole("When that command was logged, in UTC seconds.")
    cut_by = text(required=False)
    cut = text(required=False)
    round = whole("The beacon's round.", required=False)
    round_time = whole("When that round was due.", required=False)


class EarlierId(Reply):
    campaign = text("The id that it had.")
    size = whole("Its last event under that id.")
    consent = flag("Whether that server closed the campaign and named its successor.")


class DeclaredLoss(Reply):
    n = whole("The event that declares a restore.")
    lost = whole("The size of the highest lost receipt that is known, or 0.")


class Audit(Reply):
    headline = several(fields.String, "With `lang`: the standing in sentences.", required=False)
    caveats = several(fields.String, "With `lang`: what this file could not show.", required=False)
    explained = fields.Dict(metadata={"description": "With `lang`: what each check's answer means."})
    ok = flag("False exactly when a check failed.")
    standing = text(f"{_STANDING} An export has the lowest of its fights.")
    flags = several(Flag, "Choices that can stand in for loaded dice, by character. An export counts all of them.")
    sees_earlier = flag("False for a lone proof of version 1, which cannot see flags from before its fight.")
    delegates = several(Delegation)
    fights = several(FightVerdict, "Each fight of the file.")
    modes = several(fields.String, "The dice modes of those fights.")
    names = fields.Dict(
        fields.String(),
        fields.String(),
        required=True,
        metadata={"description": "The names that the file has for members' and characters' ids. No two are alike."},
    )
    players = fields.Dict(
        fields.String(), fields.String(), required=True, metadata={"description": "Who plays whom, by character."}
    )
    signers = several(Signer, "Who moved for each character, under which key. Empty unless `rules` is proved.")
    unplaced_moves = whole("In a lone proof, the moderator's moves for characters who may or may not have a player.")
    moves = several(EarlierId, "The servers that the campaign has left, oldest first.")
    restores = several(DeclaredLoss)
    prepared = several(OpenedSeal, "The fights that were sealed beforehand.")
    checks = one(Checks)
    problems = several(Problem)
    discretion = several(Choice, "What was chosen, which no audit can judge.")
    limits = several(fields.String, "What this audit cannot show.")
    witnessed = whole("The last event that a matching receipt, or a trusted cosignature, reaches.")
    unrevealed_rolls = whole("The secret rolls that were never revealed. The proof of a fight counts none.")
    pending = whole("How many events are withheld.")
    campaign = text()
    fight = whole(allow_none=True)
    first = whole()
    last = whole()
    receipt = text("For the last event of the audited file.", allow_none=True)
    receipts = several(ReceiptReading)
    throws = several(OutsideThrow, "Each throw that took a cut or a beacon's round.")


class Checkpoint(Reply):
    lineage = fields.Dict(metadata={"description": "As in a file's header, after a move or a declared restore."})
    campaign = text()
    key = text("The Ed25519 public key, in hex. The campaign's id is a hash of it.")
    size = whole()
    root = text()
    checkpoint = text("A C2SP signed note.")
    receipt = text()


class Consistency(Checkpoint):
    old = whole()
    proof = several(fields.String, "Hashes, in hex.")

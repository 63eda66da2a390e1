"""The replies of the audit and of a witness's routes, as OpenAPI describes them."""

from marshmallow import fields

from api.replies import Reply, flag, one, several, text, whole

_ANSWER = "`proved`, `failed` or `unproved`."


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


class Choice(Reply):
    n = whole()
    kind = text("Such as `set_up`, `ruling`, `rewind`, `reinforce`, `pass`, `end` or `move_for_player`.")
    by = text("A member's id, or `host`.")
    name = text("That member's name, in the audit of an export.", allow_none=True)
    reason = text("Empty if none was given.")
    time = whole("UTC seconds.")
    fight = whole(allow_none=True)
    what = text("The command and its arguments.")
    over_waiting_throw = flag()


class ReceiptReading(Reply):
    receipt = text()
    size = whole(allow_none=True)
    status = text("`matches`, `disagrees`, `outside` or `unusable`.")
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


class Audit(Reply):
    ok = flag("False exactly when a check failed.")
    checks = one(Checks)
    problems = several(Problem)
    discretion = several(Choice, "What was chosen, which no audit can judge.")
    limits = several(fields.String, "What this audit cannot show.")
    witnessed = whole("The last event that a matching receipt reaches.")
    pending = whole("How many events are withheld.")
    campaign = text()
    fight = whole(allow_none=True)
    first = whole()
    last = whole()
    receipt = text("For the last event of the audited file.", allow_none=True)
    receipts = several(ReceiptReading)
    throws = several(OutsideThrow, "Each throw that took a cut or a beacon's round.")


class Checkpoint(Reply):
    campaign = text()
    key = text("The Ed25519 public key, in hex. The campaign's id is a hash of it.")
    size = whole()
    root = text()
    checkpoint = text("A C2SP signed note.")
    receipt = text()


class Consistency(Checkpoint):
    old = whole()
    proof = several(fields.String, "Hashes, in hex.")

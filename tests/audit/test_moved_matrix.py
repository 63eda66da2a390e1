"""The tamper matrix over the events of a move and of a restore, with the new host as the forger."""

from collections import Counter
from types import SimpleNamespace

from tests.api.test_moving import WHY, campaign, moved, sites  # noqa: F401
from tests.audit.forger import Forger
from tests.audit.matrix import field_of, forgeries, sort_of
from tests.audit.stories import audited
from tests.support.party import SET_UP
from tests.support.signing import PlayerKey
from tracker.audit import Unreadable
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.lineage import claim_message

NEW = {
    *("close_campaign", "continue_campaign", "claim_seat", "declare_restore", "raise_loss", "resume"),
    *("campaign_closed", "campaign_continued", "token_renewed", "restore_declared", "loss_raised", "fight_resumed"),
}
STATED_LIMITS = ("data.at", "data.nonce", "data.digest")


def test_every_forgery_of_a_new_event_is_caught_or_is_a_stated_limit(sites):  # noqa: F811
    a, b, _ = sites
    old = campaign(a)
    key = PlayerKey(old.id, "m2")
    old.invite("Ana", "c1").post("members/m2/key", key.enrolment())
    new = moved(old, b)
    new.post("claims", {"key": key.key, "signature": key.sign(claim_message(new.id, key.key))})
    new.post("fights", SET_UP)
    new.post("restores", WHY)
    signer = b.service.campaigns.get(new.id).signer
    receipt = new.post("restores/loss", {"receipt": Checkpoint.signed(new.id, 999, bytes(32), signer.sign).receipt()})
    export = new.download("export")
    forger, tried = Forger(SimpleNamespace(signer=signer, file=lambda _: export)), Counter()
    assert audited(forger.signed(forger.events)).ok
    for forgery in forgeries(forger, None, 1):
        if (sort := sort_of(forger.events[forgery.index])) not in NEW or (forged := forgery.make()) == export:
            continue
        tried[sort] += 1
        try:
            passes = audited(forged).ok
        except Unreadable:
            continue
        if passes:
            is_limit = field_of(forgery.path) in STATED_LIMITS or forgery.how.startswith("command")
            assert is_limit, (sort, forgery.how, forgery.path)
            assert audited(forged, receipt["receipt"]).checks["history"] != "proved"
    assert set(tried) == NEW

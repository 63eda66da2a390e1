"""Receipts that a file cannot settle: why not, and which file would."""

import pytest

from tests.audit.stories import audited
from tests.audit.tables import fought, table
from tracker.audit import history
from tracker.fairness.checkpoint import Checkpoint

GAME = fought(rounds=0)
FIRST, LAST, PROOF = GAME.fight().first, GAME.state.size, GAME.file(1)


def receipt(size, signer=GAME.signer):
    return Checkpoint.signed(signer.campaign, size, GAME.checkpoint(min(size, LAST)).root, signer.sign).receipt()


def to_fetch(file, *sizes):
    (advice,) = [one for one in audited(file, *map(receipt, sizes)).limits if "fetch this" in one]
    return advice.partition(f"/api/v1/campaigns/{GAME.signer.campaign}/")[2]


def test_a_receipt_lies_before_the_file_within_it_or_beyond_it():
    verdict = audited(PROOF, *map(receipt, (LAST + 1, LAST, FIRST - 1, FIRST - 2)))
    assert [one.status for one in verdict.receipts] == ["outside", "matches", "matches", "outside"]
    assert ("lies before" in verdict.receipts[0].message, "lies beyond" in verdict.receipts[3].message) == (True, True)
    assert (verdict.witnessed, verdict.checks["history"]) == (LAST, "unproved")
    assert {verdict.receipts[0].message, verdict.receipts[3].message} <= set(verdict.limits)


def test_the_file_to_fetch_asks_for_just_the_sizes_outside_it(monkeypatch):
    monkeypatch.setattr(history, "MAX_SIZES", 2)
    assert to_fetch(PROOF, LAST + 1, LAST, FIRST - 1, FIRST - 2) == f"fights/1/proof?size={FIRST - 2}&size={LAST + 1}"
    assert to_fetch(GAME.file(), LAST + 1) == f"export?size={LAST + 1}"
    assert to_fetch(PROOF, 1, 2, 3) == "export"


def test_an_altered_file_settles_no_receipt_and_names_no_file_to_fetch():
    verdict = audited(PROOF.replace(b"Dawn", b"Dusk"), receipt(LAST))
    assert [one.status for one in verdict.receipts] == ["outside"]
    assert not any("fetch this" in limit for limit in verdict.limits)


def test_a_receipt_of_another_campaign_names_both():
    other = table(seed=1).signer
    (reading,) = audited(PROOF, receipt(LAST, other)).receipts
    assert f"campaign {other.campaign[:8]}, and this file is from {GAME.signer.campaign[:8]}." in reading.message


@pytest.mark.parametrize(("many", "counted"), [(3, []), (4, ["The same goes for 1 more of the receipts."])])
def test_receipts_are_counted_only_beyond_the_third(many, counted):
    verdict = audited(PROOF, *(receipt(LAST + more) for more in range(1, many + 1)))
    assert [limit for limit in verdict.limits if limit.startswith("The same goes")] == counted


def test_blank_text_is_no_receipt_and_other_text_is_quoted_short():
    assert [one.receipt for one in audited(PROOF, " \n", "x" * 99).receipts] == ["x" * 28]


def test_a_thread_shows_twenty_damaged_receipts_at_most():
    assert len(audited(PROOF, " ".join(f"RECKON1.{number:020}" for number in range(30))).receipts) == 20


def spoilt(text):
    return f"{text[:100]}{'B' if text[100] == 'A' else 'A'}{text[101:]}"


def with_a_picture(text):
    return f'{text[:60]}<img alt="LOL">{text[60:]}'


def test_a_picture_excuses_only_the_wrong_reading_of_a_receipt_that_holds():
    def statuses(*texts):
        return [(one.size, one.status) for one in audited(PROOF, *texts).receipts]

    good = with_a_picture(receipt(LAST))
    assert statuses(good) == [(LAST, "matches")]
    assert statuses(good, spoilt(receipt(LAST))) == [(LAST, "matches"), (LAST, "unusable")]
    assert statuses(good, with_a_picture(spoilt(receipt(FIRST)))) == [*[(FIRST, "unusable")] * 2, (LAST, "matches")]

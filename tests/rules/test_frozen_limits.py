"""These limits decide what the rules emit or refuse. If one moved, two releases would judge one file differently."""

from tracker.fairness import beacon
from tracker.rules import carrying, own_fields, play, roll_terms, slates
from tracker.rules.campaign import (
    characters,
    disputes,
    fight_play,
    groups,
    importing,
    members,
    rewinding,
    rolls,
    running,
    sealing,
    signatures,
    witness_events,
)


def test_how_many_a_campaign_can_have():
    assert (characters.MAX_CHARACTERS, members.MAX_MEMBERS, members.MAX_PLAYED) == (10_000, 1_000, 200)
    assert (groups.MAX_GROUPS, own_fields.MAX_FIELDS, disputes.MAX_OPEN_DISPUTES) == (50, 100, 100)
    assert (rolls.MAX_ASKED, sealing.MAX_SEALS, slates.MOST_PREPARERS) == (200, 200, 8)


def test_how_far_a_fight_can_go():
    assert (play.MAX_EVENTS_A_COMMAND, fight_play.MAX_EVENTS_A_FIGHT, running.MAX_IN_A_ROW) == (25_000, 200_000, 20)
    assert (rewinding.MAX_REWINDS, rewinding.MAX_REFOLDED, witness_events.MAX_WITNESSES) == (100, 1_000_000, 16)


def test_how_much_a_command_can_hold():
    assert (characters.MAX_IMPORT, importing.MAX_VALUES, roll_terms.MAX_ROLLERS) == (1_000, 10_000, 200)
    assert (own_fields.MAX_AMOUNT, own_fields.MAX_TEXT, carrying.MAX_COUNT) == (10**9, 2_000, 100_000)
    assert (signatures.RECENT, beacon.SIGNATURE_SIZE) == (1_000, 48)

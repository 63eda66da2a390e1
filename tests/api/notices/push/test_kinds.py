"""Who is told what, and when."""

from api.notices.push.sender import OVERDUE, QUIET
from tests.api.notices.push.table import WHY, Table
from tests.support.party import SET_UP


def test_those_who_are_waited_for_are_told_once_and_the_moderator_when_all_have_answered(site, service):
    table = Table(site, service)
    table.dia_in_trouble()
    assert table.told(QUIET - 1) == {}
    notices = table.notices(1)
    assert set(notices) == {"ana", "ben"}
    assert notices["ana"]["body"].startswith("Your move · Fight 1\n") and "rescue Dia" in notices["ana"]["body"]
    assert (notices["ana"]["title"], notices["ana"]["path"]) == ("Test", f"/c/{table.ana.id}/fights/1")
    table.ana.post("fights/1/decline", {"who": "c1"})
    table.ben.post("fights/1/narrate", {"who": "c2", "text": "Hesitates."})
    assert table.told() == {}
    table.moderator.post("fights/1/decline", {"who": "c3"})
    table.ben.post("fights/1/decline", {"who": "c2"})
    told = table.told()
    assert told["moderator"].startswith("Everyone has answered · Fight 1\nDia is bitten")
    assert told["ana"].startswith("Dia is bitten") and told["ana"] == told["ben"] == told["dia"]
    table.ana.post("fights/1/narrate", {"who": "c1", "text": "Weeps."})
    assert table.told() == {}


def test_a_deadline_is_recalled_once_to_those_who_have_not_answered(site, service):
    table = Table(site, service, settings={"wait_seconds": 3_600})
    table.dia_in_trouble()
    table.ana.post("fights/1/decline", {"who": "c1"})
    assert set(table.told()) == {"ben"}
    assert table.told(2_700 - QUIET - 1) == {}
    told = table.told(1)
    assert set(told) == {"ben"} and told["ben"].startswith("Time is running out") and "due by" in told["ben"]
    assert table.told(600) == {}


def test_each_member_chooses_their_kinds_and_each_device_has_its_language(site, service):
    table = Table(site, service)
    table.ana.post("members/m2/contact", {"notices": ["death"]})
    table.ben.post("members/m3/contact", {"notices": ["dispute", "bite"]})
    table.devices["dia"] = table.subscribe(table.dia, lang="de")
    assert table.told() == {"dia": "Ab jetzt kommen deine Benachrichtigungen auf dieses Gerät."}
    table.dia_in_trouble()
    assert table.told() == {}
    table.moderator.post("fights/1/pass")
    table.moderator.post("fights/1/end", WHY)
    table.moderator.post("clock/advance", {"hours": 30})
    told = table.told()
    assert told["ana"] == "Dia dies of the infection." and "moderator" not in told
    assert "Dia is bitten" in told["ben"] and "dies" not in told["ben"]
    assert "gebissen" in told["dia"] and "Dia stirbt an der Infektion." in told["dia"]
    table.dia.post("disputes", {"fight": 1, "text": "Why?"})
    table.moderator.post("disputes/1/decision", {"upheld": False, "text": "The dice."})
    notices = table.notices()
    assert set(notices) == {"ben", "dia"}
    assert notices["ben"]["body"].endswith("rejects dispute 1.") and notices["ben"]["path"].endswith("#disputes")


def test_a_secret_infection_is_told_to_its_own_player_alone(site, service):
    table = Table(site, service)
    table.dia.post("characters/c4/delegate", {"to": "m2"})
    other = table.moderator.invite("Another moderator", role="moderator")
    other.post("rulings/secret", {"character": "c4", "infection_hours": 5, "reason": "A scratch."})
    assert table.told() == {"dia": "Secret ruling: Dia is infected, and has 5 hours to live."}


def test_secret_bites_change_nothing_in_anybody_elses_notices(site, service):
    table = Table(site, service, dice="sealed", settings={"secret_bites": True, "bite_die": 2})
    for who in SET_UP["party"]:
        table.moderator.post(f"characters/{who}/orders", {"rescue": "never"})
        table.moderator.post("rulings", {"character": who, "set": {"max_stamina": 900, "stamina": 900}, **WHY})
    table.moderator.post("fights", {**SET_UP, "zombies": [{"count": 60}]})
    table.moderator.post("fights/1/advance")
    bitten = {one["name"].lower() for one in table.moderator.items("infections") if one["secret"]}
    told = table.told()
    assert set(told) == bitten - {"cem"} != set()
    for name, body in told.items():
        assert {other for other in ("ana", "ben", "cem", "dia") if other.title() in body} == {name}


def test_what_was_answered_or_taken_back_before_the_notice_left_is_not_told(site, service):
    table = Table(site, service)
    table.dia_in_trouble()
    asked = table.moderator.get()["size"]
    table.moderator.post("fights/1/pass")
    table.moderator.post("fights/1/rewind", {"to": asked, **WHY})
    service.answers += [(503, {})] * 2
    assert table.told() == {}
    table.ana.post("fights/1/decline", {"who": "c1"})
    told = table.told(60)
    assert set(told) == {"ben"} and "bitten" not in told["ben"]


def test_a_busy_campaign_does_not_hold_a_notice_back_for_good(site, service):
    table = Table(site, service)
    table.dia_in_trouble()
    for _ in range(OVERDUE // 5 - 1):
        assert table.told(5) == {}
        table.moderator.post("rolls", {"dice": "d6"})
    assert set(table.told(5)) == {"ana", "ben"}


def test_the_longest_notice_fits_one_message(site, service):
    table = Table(site, service, name="🧟" * 100)
    table.moderator.post("rulings", {"character": "c1", "name": "🧟" * 100, **WHY})
    for hours in range(1, 9):
        table.moderator.post("rulings", {"character": "c1", "infection_hours": hours, **WHY})
    assert table.told()["ana"].endswith("8 hours to live.\nThere are 3 more pieces of news.")

from tests.support.http import Site
from tests.support.party import SET_UP, seated
from tests.support.witness import RemoteWitness, settle


def test_a_members_only_campaign_with_secret_bites_reaches_blind(tmp_path):
    with Site(tmp_path) as site:
        secret = {"secret_bites": True, "bite_die": 2}
        moderator = seated(site.campaign(version="latest", dice="witnessed", members_only=True, settings=secret))
        witness = RemoteWitness(moderator)
        moderator.post("fights", SET_UP)
        settle(witness)
        assert moderator.post("fights/1/advance")["waiting"] == {
            "for": "witness",
            "who": ["m2"],
            "throw": 1,
            "due": None,
        }
        ((path, body),) = witness.look().send
        assert "link" in witness.caller.refuses(path, {**body, "link": "5a" * 32}, 422)["fields"]
        moderator.post("rolls", {"dice": "d6"})
        site.restart()
        witness.send(path, body)
        while waiting := moderator.get("fights/1")["waiting"]:
            if waiting["for"] != "witness":
                moderator.post("fights/1/pass" if waiting["for"] == "rescue" else "fights/1/advance")
            settle(witness)

        assert "bite_checked" not in {event.get("kind") for event in witness.caller.items("events")}
        audit = moderator.get("fights/1/audit", trust=witness.key)
        assert (audit["standing"], audit["checks"]["history"]) == ("blind", "proved")
        assert audit["fights"][0]["witnesses"][0]["cosigned_end"]
        assert moderator.post("fights/1/audit", {"trust": [witness.key]})["standing"] == "blind"
        assert moderator.get("fights/1/audit")["standing"] == "lawful"
        assert moderator.send("GET", "fights/1/audit?trust=acorn").status_code == 422
        for path in ("story", "fights/1/replay", "fights/1/post", "fights/1/luck", "fights/1/odds", "fights/1/reach"):
            assert moderator.get(path)


def test_members_says_when_a_witness_was_last_seen(tmp_path):
    with Site(tmp_path) as site:
        moderator = site.campaign(version="latest")
        witness = RemoteWitness(moderator)
        assert "witness's commands" in str(witness.caller.post("dry-run", {"path": "rolls", "body": {"dice": "d6"}}))
        moderator.invite("Never", role="witness")
        size, site.now = moderator.get()["size"], site.now + 3_600
        witness.look()
        seen, site.now = site.now, site.now + 3_600
        site.restart()
        members = moderator.items("members")
        assert [one.get("last_seen", "none") for one in members] == ["none", seen, None]
        assert members[1]["key"] == witness.key and len(members[1]["fingerprint"].split()) == 8
        assert moderator.get()["size"] == size

from tests.support.party import seated
from tests.support.witness import RemoteWitness, settle


def test_a_wait_for_a_witness_is_posted_only_if_it_is_away(site, discord):
    def posted():
        site.runtime.discord.deliver(moderator.id)
        text = "\n".join(discord.posts)
        discord.posts.clear()
        return text

    moderator = seated(site.campaign(dice="witnessed", version="latest"))
    witness = RemoteWitness(moderator)
    moderator.post("webhook", {"url": discord.url})
    moderator.post("fights", {"party": ["c1", "c2", "c3", "c4"], "zombies": [{"count": 30}]})
    settle(witness)
    moderator.post("fights/1/advance")
    assert moderator.get("fights/1")["waiting"]["for"] == "witness"
    assert "waiting for the witness" not in posted()
    settle(witness)
    posted()

    site.now += 3_600
    for _ in range(10):
        if (waiting := moderator.get("fights/1")["waiting"]["for"]) != "witness":
            moderator.post("fights/1/advance" if waiting == "advance" else "fights/1/pass")
    assert posted().count("The dice are waiting for the witness Wanda.") == 1

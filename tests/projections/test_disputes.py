from tests.support.party import SET_UP, seated


def test_a_dispute_holds_its_verdict_its_discussion_and_its_decision(site):
    moderator = seated(site.campaign())
    player, stranger = moderator.invite("Zoé", "c1"), moderator.with_token(None)
    size = moderator.post("fights", SET_UP)["size"]
    player.post("disputes", {"fight": 1, "event": size, "text": "Fifteen | really?"})
    player.post("disputes", {"fight": 1, "text": "And another thing."})
    opened = stranger.get("disputes/1")
    assert (opened["status"], opened["fight"], opened["event"], opened["decision"]) == ("open", 1, size, None)
    assert (opened["name"], opened["text"], opened["at"]) == ("Zoé", "Fifteen | really?", site.now)
    assert opened["verdict"]["rules"] == "proved"

    moderator.post("disputes/1/comments", {"text": "You made the noise."})
    player.post("disputes/1/comments", {"text": "Fair."})
    moderator.post("disputes/1/decision", {"upheld": False, "text": "It stands."})
    decided, other = stranger.items("disputes", limit=1)
    assert [(one["by"], one["text"]) for one in decided["comments"]] == [("m1", "You made the noise."), ("m2", "Fair.")]
    assert (decided["status"], decided["decision"]["upheld"], decided["decision"]["by"]) == ("decided", False, "m1")
    assert (other["number"], other["event"], other["comments"]) == (2, None, [])
    assert stranger.items("disputes", status="open") == [other]
    assert [stranger.send("GET", f"disputes/{number}").status_code for number in (0, 3, "x")] == [404] * 3

    site.runtime.projections.rebuild(site.service.campaigns.get(moderator.id))
    assert stranger.items("disputes", order="newest") == [other, decided]

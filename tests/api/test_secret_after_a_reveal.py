"""Someone who joins a fight after a reveal has a new pepper, so their bites in it are secret again."""

import pytest

from tests.support.skirmish import SeededSite, logged, push_on

WHY = {"reason": "For the story."}
SHEET = {"speed": 1, "attack": 1, "defence": 1, "max_stamina": 900}


@pytest.mark.parametrize("joining", ["late", "again"])
def test_their_history_shows_those_bites_only_to_those_who_may_know(tmp_path, joining):
    with SeededSite(tmp_path) as site:
        moderator = site.campaign(version="latest", settings={"secret_bites": True, "bite_die": 2})
        for name in ("Ana", "Ben"):
            moderator.post("characters", {"name": name, **SHEET, "rescue": "never"})
        owner, other = moderator.invite("Olga", "c2"), moderator.invite("Quentin", "c1")
        moderator.post("fights", {"party": ["c1", "c2"] if joining == "again" else ["c1"], "zombies": [{"count": 30}]})
        if joining == "again":
            moderator.post("fights/1/withdraw", {"who": "c2", **WHY})
        owner.post("characters/c2/reveal")
        moderator.post("fights/1/reinforce", {"party": ["c2"], **WHY})
        while not (bites := logged(moderator, "bite_checked", who="c2", bitten=True)):
            push_on(moderator)

        def told(reader):
            return [one for one in reader.items("characters/c2/history") if one["what"] == "bite"]

        assert told(other) == told(moderator.with_token(None)) == []
        assert [one["secret"] for one in told(owner)] == [True] * len(bites)
        assert "pepper_at" not in told(owner)[0]

        owner.post("characters/c2/reveal")
        assert [one["secret"] for one in told(other)] == [False] * len(bites)

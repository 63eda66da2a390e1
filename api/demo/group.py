"""A group at play: each command goes through the service, from whoever would give it."""

from collections.abc import Callable
from typing import Any

from tracker.application.preparing import Preparation
from tracker.application.service import Done, Service
from tracker.rules.campaign.configuring import CreateCampaign
from tracker.rules.commands import Action, Command
from tracker.rules.registry import rulebook
from tracker.rules.roster import in_order


class Group:
    def __init__(self, service: Service, **campaign: Any) -> None:
        self.service = service
        self.tokens: dict[str, str] = {}
        self.follow(service.create(rulebook(campaign["rules"]).codec.load(CreateCampaign, campaign), version=None))

    def give(self, command: str, /, **fields: Any) -> Done:
        book = self.campaign.book
        return self.take(book.codec.load(book.commands[command], fields))

    def take(self, command: Command, by: str | None = None) -> Done:
        """A character's own player gives it, if they have one and may. An action goes to the latest fight."""
        fight = self.campaign.state.fights_started if isinstance(command, Action) else None
        by = by or (self.player_of(command.actor) if command.giver == "actor" else "m1")
        return self.follow(self.service.give(self.campaign, command, by, fight=fight))

    def seat(self, sheet: dict[str, Any]) -> str:
        self.give("add_character", **sheet)
        who = f"c{len(self.campaign.state.characters)}"
        if not sheet.get("npc"):
            self.give("add_member", name=f"{sheet['name']}'s player", characters=[who])
        return who

    def preparation(self) -> Preparation:
        return Preparation(self.service, self.campaign, "m1")

    def player_of(self, who: str | None) -> str:
        return next((one.id for one in self.campaign.state.members.values() if who in one.characters), "m1")

    def able(self) -> list[str]:
        state = self.campaign.state
        return in_order(one.id for one in state.characters.in_play() if state.status(one.id) == "able")

    def play_out(self, between: Callable[[], object] = lambda: None) -> None:
        """Plays the latest fight to its end, by the forecast's tactics. `between` runs before and after each move."""
        between()
        while fight := self.campaign.state.fights.get(self.campaign.state.fights_started):
            if fight.board.round > 20:
                self.give("end", reason="Both sides have had enough.")
            else:
                # The tactics give the first version's class of a move, and the campaign may take a later one.
                move = self.campaign.book.rules.tactic(fight.board)
                self.give(move.command, **self.campaign.book.codec.dump(move))
            between()

    def follow(self, done: Done) -> Done:
        self.campaign = done.campaign
        if token := self.service.token_issued(done):
            self.tokens[f"m{len(self.campaign.state.members)}"] = token
        return done

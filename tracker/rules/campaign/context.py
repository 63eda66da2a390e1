"""What a command works with: its batch of events, its fight, and the characters and members that it names."""

from typing import Any

from tracker.language.phrases import say
from tracker.rules.campaign.batch import Batch
from tracker.rules.campaign.fight_play import FightPlay
from tracker.rules.lazy import lazy
from tracker.rules.refusal import Malformed, NoSuch, NotNow, has_status
from tracker.rules.state import FIRST_GROUP, Character, Group, Member


class Context(Batch):
    @lazy
    def play(self) -> FightPlay[Any]:
        return FightPlay(self)

    def close(self) -> None:
        """It and its `play` refer to each other, which would leave every command's objects to the garbage collector."""
        vars(self).pop("play", None)

    @property
    def giver(self) -> Member:
        return self.campaign.members[self.order.by]

    def character(self, who: str, field: str | None = None) -> Character:
        """`field` is the part of the command that names them; with none, it is the path that does."""
        if who not in self.campaign.characters:
            raise (Malformed if field else NoSuch)(say("There is no character {id}.", id=who), field)
        return self.campaign.characters[who]

    def living(self, who: str, field: str | None = None) -> Character:
        character = self.character(who, field)
        if (status := self.campaign.status(who)) in ("dead", "retired"):
            raise NotNow(has_status(character.name, status), field)
        return character

    def at_rest(self, who: str, field: str | None = None) -> Character:
        """Someone alive, and in no open fight."""
        character = self.living(who, field)
        if character.fight is not None:
            raise NotNow(
                say("{who} is in fight {fight}, which is still open.", who=character.name, fight=character.fight), field
            )
        return character

    def group(self, group: str, field: str | None = None) -> Group:
        if group != FIRST_GROUP and group not in self.campaign.groups:
            raise (Malformed if field else NoSuch)(say("There is no group {id}.", id=group), field)
        return self.campaign.group(group)

    def insist_on_group(self, who: str, group: str, field: str) -> None:
        if self.campaign.group_of(who) != group:
            raise NotNow(say("{who} is in another group.", who=self.campaign.characters[who].name), field)

    def member(self, member: str, field: str | None = None) -> Member:
        if member not in self.campaign.members:
            raise (Malformed if field else NoSuch)(say("There is no member {id}.", id=member), field)
        return self.campaign.members[member]

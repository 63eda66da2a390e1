"""The flags for who made a move, whom it favoured, and whose answer was not waited for."""

from collections.abc import Sequence

from tracker.rules.campaign.flags.given import Given
from tracker.rules.campaign.flags.keeping import Cause, Keeper
from tracker.rules.slates import MOST_PREPARERS


class MoveFlags(Keeper):
    def _skips_a_player(self, given: Given) -> bool:
        """The rules log no discretion when the sheet says NPC, even if that character has a player."""
        skipped = given.conduct.skipped
        return bool(skipped and self._others_players(given, skipped))

    def _passed_over(self, given: Given) -> None:
        conduct = given.conduct
        passed, targets, timed_out = (
            (*conduct.skipped, *conduct.unanswered),
            conduct.exposed,
            given.command.by == "timeout",
        )
        players = [who for who in passed if self._has_a_player(given, who) or (timed_out and not given.is_npc(who))]
        if players or (timed_out and targets):
            cause = Cause(given, passed=players, exposed=targets)
            self._raise("timed_out" if timed_out else "steered", [*players, *targets], cause, given.fight)
        elif conduct.helped:
            self._favours(given, conduct.helped, [who for who in targets if who not in conduct.helped])
        else:
            self._favours(given, (), targets)

    def _has_a_player(self, given: Given, who: str) -> bool:
        return self.slate(who).player is not None

    def _move(self, given: Given, who: str, *, is_action: bool) -> None:
        slate, by = self.slate(who), given.command.by
        if given.command.unsigned and by in (slate.player, slate.delegate):
            self._raise("played_by_another", [who], Cause(given), given.fight)
        elif by == slate.player:
            if given.fight and is_action and who not in (moved := self._fight(given.fight).moved):
                self._note_fight(given.fight, moved=(*moved, who))
            if given.command.role == "moderator":
                self._moderators_own(given, who, is_action=is_action)
        elif by == slate.delegate:
            self._moved_by_delegate(given, who)
            if not is_action:  # It outlasts the delegation, so later verdicts must name them too.
                others = sorted((fights, one) for one, fights in slate.prepared_by.items() if one != by)
                latest = {one: fights for fights, one in others[1 - MOST_PREPARERS :]}
                self._put(who, prepared_by={**latest, by: slate.fights})
        elif slate.player:
            self._raise("played_by_another", [who], Cause(given), given.fight)
        else:
            self._moderators_own(given, who, is_action=is_action)

    def _moderators_own(self, given: Given, who: str, *, is_action: bool) -> None:
        """A move for a character who has no player, or whose player is a moderator. Most are no flag."""
        campaign, conduct = given.campaign, given.conduct
        helped = conduct.helped
        slighted: list[str] = []
        if given.of.benefit == "aid":
            if (target := given.command.args.get("target") or who) != who:
                slighted = self._in_need_too(given, target)
        elif not given.fight:
            return
        elif given.of.benefit == "escape":
            fight = campaign.fights.get(given.fight)
            slighted = [one for one in fight.board.sheets if fight.board.status(one) == "able"] if fight else []
        elif not is_action or conduct.partial or (helped and not campaign.sheet(who).helps_when_asked):
            # New orders, or a rescue against them, would get round `_favours`.
            slighted = [one for one in self.at_hand(given) if one not in helped]
        else:
            self._favours(given, helped, conduct.refused)
        if slighted:
            self._raise("steered", self._others_players(given, slighted), Cause(given), given.fight)

    def _in_need_too(self, given: Given, target: str) -> list[str]:
        """The others who could have used the aid that `target` was given."""
        others = {one: given.campaign.sheet(one) for one in self.at_hand(given) if one != target}
        if "infection_treated" in given.kinds:
            return list(others)  # Anyone may have a secret bite.
        refreshed = target in given.conduct.refreshed
        return [one for one, its in others.items() if its.pool.value < its.pool.full or (refreshed and its.tired)]

    def _favours(self, given: Given, helped: Sequence[str], refused: Sequence[str]) -> None:
        """Staying back for everybody is no flag, since a standing order does the same. Helping only some is one."""
        refused = refused and self._others_players(given, refused)
        if not (helped or refused):
            return
        fight = self._fight(given.fight)
        if not (refused or fight.refused) and all(who in fight.helped for who in helped):
            return  # Nothing new, as after most rescues.
        slighted = [who for who in refused if set(fight.helped) - {who}]
        slighted += [who for who in fight.refused if set(helped) - {who}]
        self._note_fight(
            given.fight,
            helped=tuple(dict.fromkeys((*fight.helped, *helped))),
            refused=tuple(who for who in dict.fromkeys((*fight.refused, *refused)) if who not in slighted),
        )
        self._raise("steered", slighted, Cause(given), given.fight)

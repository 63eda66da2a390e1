"""Writes a post: a round or a fight, the current state, and who must answer by when."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import pairwise

from projections.models.stories import Story
from projections.models.views import show_infections
from projections.posts.media import Line, Style
from projections.telling.conditions import Enemies, condition, is_enemy
from projections.telling.fights import answer_by, fight_title, paused
from projections.telling.gear import amounts, group_name
from projections.telling.narration import Scene
from projections.telling.phrases import Value, count, duration, game_time, joined, say, then
from projections.telling.steps import Step
from tracker.application.campaign import Campaign
from tracker.application.exports import checkpoint_at
from tracker.application.service import Service
from tracker.application.visibility import Viewer
from tracker.language.phrases import listed, said
from tracker.rules.board import Combatant, Sheet
from tracker.rules.carrying import Carrier
from tracker.rules.refusal import Malformed
from tracker.rules.roster import in_order
from tracker.rules.state import CampaignState, Fight, Group

MAX_ENEMIES_SHOWN = 20


class Writer:
    """It takes no reader, so that no post can hold a secret, whoever asks for it."""

    def __init__(
        self, service: Service, campaign: Campaign, language: str, site: str, enemies: Enemies = "numbers"
    ) -> None:
        self.story = Story(service, campaign, Viewer(campaign.state), language, enemies)
        self._fight_now = self.story.fight_now = cache(partial(service.campaigns.fight, campaign))
        self._service, self._campaign, self._site, self._words = service, campaign, site, self.story.words

    def fight(self, fight: Fight, round: int | None = None) -> Iterator[Line]:
        """The whole fight as far as it stands, or one round. The first round has the set-up before it."""
        if round is not None and round > fight.board.round:
            raise Malformed(
                said("Fight {fight} has reached round {round}.", fight=fight.number, round=fight.board.round), "round"
            )
        steps = [step for step in self.story.of_fight(fight.number) if not step.undone]
        for earlier, later in pairwise(steps):
            if earlier.round is None or earlier.command == "rewind":
                earlier.round = later.round
        steps = [step for step in steps if round in (None, step.round, step.round or 1)]
        yield self.title(fight.number)
        yield from self.steps(steps)
        if round in (None, fight.board.round):
            yield from self.standing(fight)
            yield from self.waiting(fight)
            yield from self.infections(self._campaign.state, among=fight.came)
        elif steps:
            yield from self.standing(self._service.campaigns.fight(self._campaign, fight.number, steps[-1].n))

    def party(self, only: str | None = None, *, gear: bool = False) -> Iterator[Line]:
        """Each group in turn, or `only` one."""
        now = self._campaign.state
        groups = now.standing_groups()
        if only and all(one.id != only for one in now.all_groups()):
            raise Malformed(say("There is no group {id}.", id=only), "group")
        for group in [now.group(only)] if only else groups:
            yield from self._group(group, several=len(groups) > 1, gear=gear)

    def _group(self, group: Group, *, several: bool, gear: bool) -> Iterator[Line]:
        now, scene = self._campaign.state, self.story.scene()
        name = group_name(group.name) if several else None
        yield self._line("heading", joined(" · ", (now.name, name, game_time(group.clock, now.calendar))))
        everyone = [who for who in in_order(now.characters) if not several or now.group_of(who) == group.id]
        living = [who for who in everyone if now.status(who) not in ("dead", "retired")]
        for who in living:
            line = self._sheet(scene.name(who), now.status(who), sheet := now.sheet(who), scene)
            carried = amounts(sheet.holding(), scene) if gear and isinstance(sheet, Carrier) else ""
            yield Line(line.style, line.text, self._words(carried))
        if gear and group.stash.items:
            yield self._line("item", say("Stash: {things}", things=amounts(group.stash.items, scene)))
        if not living:
            yield self._line("item", say("There are no living characters."))
        if dead := [who for who in everyone if now.status(who) == "dead"]:
            yield self._line("item", say("Dead: {names}.", names=scene.names(dead)))
        yield from self.infections(now, among=everyone)
        for number in sorted({number for who in everyone if (number := now.characters[who].fight)}):
            yield from self.waiting(now.fights[number], fight_title(now.fights[number]))

    def title(self, fight: int | None) -> Line:
        called = fight_title(self._service.campaigns.fight(self._campaign, fight)) if fight else None
        return self._line("heading", joined(" · ", (self._campaign.state.name, called)))

    def steps(self, steps: Iterable[Step]) -> Iterator[Line]:
        for step in steps:
            if step.bookkeeping:
                continue
            if step.tone == "heading" and step.kind != "fight_started":
                yield Line("heading", step.text, step.sum or "")
            else:
                note = " ".join(filter(None, (step.sum, step.source and f"({step.source})")))
                yield Line("strong" if step.tone == "grave" else "item", step.text, note)
            if step.quote:
                yield Line("quote", step.quote)

    def standing(self, fight: Fight) -> Iterator[Line]:
        rules, scene = self._campaign.book.rules, self.story.scene(fight)
        yield self._line("heading", say("How things stand"))
        combatants = rules.combatants(fight.board)
        enemies = [one for one in combatants if one.id not in fight.names and one.status == "able"]
        for one in (one for one in combatants if one.id in fight.names):
            yield self._combatant(one, scene)
        for one in enemies[:MAX_ENEMIES_SHOWN]:
            yield self._combatant(one, scene, gauged=False)
        if more := len(enemies[MAX_ENEMIES_SHOWN:]):
            yield self._line("item", count("{n} more enemy is standing.", "{n} more enemies are standing.", more))
        held = scene.narration.held(scene, partial(self._fight_now, fight.number)) if scene.narration.held else 0
        if zombies := (rules.crowd(fight.board) or 0) + held:
            yield self._line("item", count("{n} zombie is left.", "{n} zombies are left.", zombies))

    def waiting(self, fight: Fight, heading: "Value | None" = None) -> Iterator[Line]:
        if fight.outcome:
            return
        scene = self.story.scene(fight)
        if fight.pause and fight.panel:
            names = [scene.member(seat.member) for seat in fight.panel.awaited(fight.pause.throw)]
            what: Value = count(
                "The dice are waiting for the witness {names}.",
                "The dice are waiting for the witnesses {names}.",
                len(names),
                names=listed(names),
            )
        elif fight.pause:
            what = paused(fight.pause, scene)
        elif sentence := scene.narration.waits.get((waiting := scene.book.rules.waiting(fight.board)).what):
            what = sentence(waiting, scene)
        else:
            what = say("The fight is waiting: {what}.", what=then(scene.term(waiting.what), scene.names(waiting.who)))
        yield self._line("heading", heading or say("What comes next"))
        yield self._line("item", then(what, answer_by(fight.due) if fight.due else None))

    def infections(self, campaign: CampaignState, among: Iterable[str] | None = None) -> Iterator[Line]:
        """The timers that the whole group knew of in this state of the campaign."""
        shown = set(campaign.characters if among is None else among)
        timers = [one for one in show_infections(campaign, Viewer(campaign)) if one["character"] in shown]
        if timers:
            yield self._line("heading", say("Infections"))
        for timer in timers:
            text = say("{who} has {time} to live.", who=timer["name"], time=duration(timer["minutes_left"]))
            until = say("until {time}", time=game_time(timer["deadline"], campaign.calendar))
            yield Line("item", self._words(text), self._words(until))

    def foot(self, fight: int | None, size: int) -> list[Line]:
        """A link, and the receipt for the first `size` events: wherever the post is kept, it is a witness."""
        link = f"{self._site}/c/{self._campaign.id}" + (f"/fights/{fight}" if fight else "")
        receipt = checkpoint_at(self._service, self._campaign, size).receipt()
        return [Line("link", link), self._line("plain", say("Receipt: {receipt}", receipt=receipt))]

    def _combatant(self, one: Combatant, scene: Scene, *, gauged: bool = True) -> Line:
        if self.story.enemies == "words" and is_enemy(one):
            return self._line("item", condition(one, scene))
        return self._sheet(scene.combatant(one), one.status, one.sheet, scene, gauged=gauged)

    def _sheet(self, name: Value, status: str, sheet: Sheet, scene: Scene, *, gauged: bool = True) -> Line:
        gauges = [sheet.pool, *((now, vars(sheet)[now], vars(sheet)[full]) for now, full in scene.narration.gauges)]
        shown = [then(scene.term(what), joined("/", (now, full))) for what, now, full in gauges if full]
        value = joined(", ", (*(shown if gauged else shown[:1]), None if status == "able" else scene.term(status)))
        return self._line("item", say("{what}: {value}", what=name, value=value))

    def _line(self, style: Style, text: Value) -> Line:
        return Line(style, self._words(text))

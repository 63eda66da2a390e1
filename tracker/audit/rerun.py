"""The `rules` and `dice` checks: every command is given again, and every event compared byte for byte."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tracker.audit.archive import Archive
from tracker.audit.batches import Batch, kind_of, withheld_leaf
from tracker.audit.fault import Fault, UnknownRules, differing, out_of_place, shown, uncalled_for
from tracker.audit.inputs import RecordedInputs
from tracker.fairness.beacon import BeaconCheck
from tracker.language.phrases import said
from tracker.rules import registry
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.infection_events import Withheld
from tracker.rules.campaign.moving import ContinueCampaign
from tracker.rules.campaign.roll_events import RollWithheld
from tracker.rules.campaign.upgrading import Upgrade
from tracker.rules.campaign.witnessing import WrongLink
from tracker.rules.events import Record
from tracker.rules.refusal import Refusal
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState


class Step(NamedTuple):
    """Events that are exactly what the rules give, and the campaign after them, which the next step will change."""

    book: Rulebook
    campaign: CampaignState
    records: list[Record]


class Rerun:
    """Raises `Fault` at the first event that is wrong, and is of no use afterwards."""

    def __init__(
        self, book: Rulebook, campaign: CampaignState, archive: Archive, check_beacon: BeaconCheck | None
    ) -> None:
        self.book, self.campaign, self.archive, self._check_beacon = book, campaign, archive, check_beacon

    def whole(self, batch: Batch) -> Step:
        """A batch that must hold one command's events, and nothing else."""
        step = self.run(batch, self.read(batch)[1])
        if len(step.records) < len(batch.lines):
            raise uncalled_for(batch.first + len(step.records), batch.lines[len(step.records)])
        return step

    def read(self, batch: Batch) -> tuple[CommandGiven, Order]:
        n, event = batch.first, batch.event(batch.first)
        if event.get("kind") != CommandGiven.kind:
            raise uncalled_for(n, batch.lines[0])
        fight = event["fight"] if type(event.get("fight")) is int else None
        if (version := _version_of(event, fight, self.campaign)) != self.book.version:
            self.book = known_rules(self.campaign.rules, version, n)
        try:
            given = self.book.codec.load(CommandGiven, event.get("data"))
            return given, self.book.order(given, fight)
        except Refusal as refusal:
            raise _refused(batch, str(refusal)) from None

    def run(self, batch: Batch, order: Order) -> Step:
        """Checks the events that the order gives. The batch may have more."""
        book, inputs = self.book, RecordedInputs(self.book, batch, self.archive, self._check_beacon)
        try:
            campaign, records, fight = book.execute_in_place(self.campaign, order, inputs)
            expected = list(map(book.line, records))
        except WrongLink:
            why = said("Event {n} records a link that does not hash to its witness's anchor.", n=batch.first)
            raise Fault(batch.first, "dice", why, batch.lines[0]) from None
        except Refusal as refusal:
            raise inputs.fault or _refused(batch, str(refusal)) from None
        except Exception as error:
            # The server runs the same function, so it could never have recorded this command.
            raise inputs.fault or _refused(
                batch, said("It cannot be carried out ({error}).", error=type(error).__name__)
            ) from error
        if expected != batch.lines or inputs.fault:
            _compare(batch, records, expected, inputs.fault)
        if fight:
            self.archive.keep(fight, batch.lines[: len(records)])
            if self.archive.is_untidy:
                self.archive.tidy(campaign.rewindable())
        return Step(book, campaign, records)


def _version_of(command: dict[str, Any], fight: int | None, campaign: CampaignState) -> int:
    """The version of the rules that carried out a logged command. For an upgrade, it is the one that it leads to."""
    match command:
        case {"data": {"command": Upgrade.command, "args": {"version": int(version)}}}:
            # No version allows it during a fight, so naming an unknown one there excuses nothing.
            if version > campaign.version and fight is None and not campaign.fights:
                return version
        case {"data": {"command": ContinueCampaign.command, "args": {"version": int(version)}}}:
            if version > campaign.version and fight is None:
                return version
    return campaign.version_of(fight)


def _compare(batch: Batch, records: list[Record], expected: list[bytes], dealt: Fault | None) -> None:
    for (n, _, event), line in zip(records, expected, strict=True):
        if dealt and dealt.problem.n <= n:
            raise dealt
        recorded = batch.line(n)
        if recorded != line and not (isinstance(event, Withheld | RollWithheld) and withheld_leaf(n, recorded)):
            raise differing(n, recorded, line)
    if dealt:
        raise dealt


def _refused(batch: Batch, refusal: str) -> Fault:
    data = batch.event(batch.first).get("data")
    command = shown(data.get("command") if isinstance(data, dict) else None)
    why = said(
        "Event {n} records the command {command}, which the rules refuse. {refusal}",
        n=batch.first,
        command=command,
        refusal=str(refusal),
    )
    return Fault(batch.first, "rules", why, batch.lines[0])


def named_rules(batch: Batch, kind: str) -> Rulebook:
    """The rule set named by the event after a campaign's or a fight's first command."""
    n = batch.first + 1
    if kind_of(batch.lines[0]) != CommandGiven.kind.encode():
        raise out_of_place(batch.first, batch.lines[0], CommandGiven.kind)
    event = batch.event(n)
    data = event.get("data")
    if event.get("kind") != kind or not isinstance(data, dict):
        raise out_of_place(n, batch.line(n), kind)
    name, version = data.get("rules"), data.get("version")
    if type(name) is not str or type(version) is not int or version < 1:
        why = said(
            "Event {n} names the rules {name}, version {version}, and there are no such rules.",
            n=n,
            name=shown(name),
            version=shown(version),
        )
        raise Fault(n, "rules", why, batch.line(n))
    return known_rules(name, version, n)


def known_rules(name: str, version: int, n: int) -> Rulebook:
    if version not in registry.versions(name):
        game = name if name in registry.games() else shown(name)
        raise UnknownRules(
            said(
                "From event {n} on, this file follows version {version} of the {game} rules, which this verifier "
                "does not have. It needs a newer release. That accuses nobody.",
                n=n,
                version=shown(version),
                game=game,
            )
        )
    return registry.rulebook(name, version)


def export_steps(batches: Iterable[Batch], check_beacon: BeaconCheck | None) -> Iterator[Step]:
    """A whole campaign, from nothing."""
    rerun = None
    for batch in batches:
        if rerun is None:
            book = named_rules(batch, "campaign_created")
            rerun = Rerun(book, book.blank(), Archive(), check_beacon)
        yield rerun.whole(batch)
    if rerun is None:
        raise Fault(1, "log", said("The file holds no events, and a campaign begins with its creation."))

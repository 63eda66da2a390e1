"""The aggregate: the rules' state of a campaign, with its key and its Merkle tree."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.lines import MAX_LINE
from tracker.fairness.merkle import Frontier, Node, leaf_hash
from tracker.keys import Signer, token_digest
from tracker.language.phrases import said
from tracker.quick_json import decode
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.events import Record, evolve
from tracker.rules.lazy import lazy
from tracker.rules.refusal import NotNow
from tracker.rules.registry import rulebook
from tracker.rules.rulebook import Result, Rulebook
from tracker.rules.state import CampaignState, Member
from tracker.store import NODE_HEIGHT, Entry, Row


@dataclass(frozen=True)
class Campaign:
    """A campaign after one event. It never changes, so any thread may read it; a command makes the next one."""

    signer: Signer
    book: Rulebook
    state: CampaignState
    frontier: Frontier
    entries: Sequence[Entry] = field(default=(), compare=False)
    """The events of the command that made it, for saving. A loaded campaign has none."""
    nodes: Sequence[Node] = field(default=(), compare=False)
    """The subtrees that those events completed."""
    arrival: bytes = field(default=b"", compare=False)
    """Tells it from itself purged and moved in again, which has the same id and may have the same size."""

    @property
    def id(self) -> str:
        return self.signer.campaign

    @property
    def size(self) -> int:
        """How many events it has."""
        return self.state.size

    @property
    def version(self) -> int:
        """What eventsourcing calls `size`. The version of the rules is `state.version`."""
        return self.size

    def collect_events(self) -> Sequence[Entry]:
        return self.entries

    @lazy
    def checkpoint(self) -> Checkpoint:
        return Checkpoint.signed(self.id, self.size, self.frontier.root(), self.signer.sign)

    @lazy
    def receipt(self) -> str:
        return self.checkpoint.receipt()

    def holder_of(self, token: str) -> Member | None:
        # Comparing hashes leaks nothing about a token through timing.
        digest = token_digest(token)
        return next((member for member in self.state.members.values() if member.digest == digest), None)

    def after(self, result: Result) -> "Campaign":
        entries = [Entry(self.id, one.n, one.event.kind, self.book.line(one)) for one in result.records]
        if any(len(entry.line) >= MAX_LINE for entry in entries):
            # No verifier would read the campaign's files ever again. A line may also be saved with a CR.
            raise NotNow(
                said(
                    "That would make an event of more than {most} MB, which is too long to audit.",
                    most=MAX_LINE // 2**20,
                )
            )
        frontier = self.frontier.copy()
        nodes = frontier.extend([leaf_hash(entry.line) for entry in entries], NODE_HEIGHT)
        state = result.campaign
        book = self.book if state.version == self.book.version else rulebook(state.rules, state.version)
        return Campaign(self.signer, book, state, frontier, entries, nodes, self.arrival)


def parsed(book: Rulebook, lines: Iterable[bytes]) -> Iterator[Record]:
    """Fifty at a call is quicker than one, and than thousands, which keep the garbage collector busy."""
    lines = iter(lines)
    while some := list(islice(lines, 50)):
        yield from book.records(decode(b"[%b]" % b",".join(some)))


def records(book: Rulebook, rows: Iterable[Row]) -> Iterator[Record]:
    return parsed(book, (line for _, _, line in rows))


def fold(book: Rulebook, campaign: CampaignState, rows: Iterable[Row]) -> None:
    """Applies stored events in place. The rows begin with a command, since flags are counted by whole commands."""
    inert, rows, command, last = book.inert, iter(rows), list[Record](), 0
    while page := list(islice(rows, 1_000)):
        last = page[-1][0]
        for record in parsed(book, [line for _, kind, line in page if kind not in inert]):
            if type(record.event) is CommandGiven:
                _end_command(book, campaign, command, record.n - 1)
                command = []
            evolve(campaign, record)
            command.append(record)
    _end_command(book, campaign, command, last)


def _end_command(book: Rulebook, campaign: CampaignState, command: list[Record], last: int) -> None:
    """An inert event only moves the sizes, so the command's `last` event stands for all that were left out."""
    if command:
        campaign.size = last
        if fight := campaign.fights.get(command[0].fight or 0):
            fight.size = last
        book.settle(campaign, command)

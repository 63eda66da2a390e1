"""Play that goes on while things break, and the reckoning afterwards."""

import json
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from io import BytesIO
from itertools import count, cycle

from benchmarks.faults.client import Broken, Campaign, Client
from tests.support.servers import Reckon, wait_for
from tracker.audit import audit
from tracker.fairness.merkle import Frontier, leaf_hash
from tracker.fairness.receipts import find_receipts
from tracker.keys import check_ed25519

ROUNDS_A_FIGHT = 1000


def set_table(client: Client) -> Campaign:
    """Ana, who can neither kill nor be hurt, holds off a horde for ever. Ben stays at home, to be ruled upon."""
    campaign = client.found(Reckon.host_token, name="The siege", rules="horde", dice="sealed")
    sheet = {"speed": 1, "attack": 1, "defence": 1, "max_stamina": 100}
    client.give(campaign, "/characters", name="Ana", armour=11, **sheet)
    client.give(campaign, "/characters", name="Ben", **sheet)
    start_fight(client, campaign)
    return campaign


def start_fight(client: Client, campaign: Campaign) -> None:
    client.give(campaign, "/fights", party=["c1"], zombies=[{"count": 6}], zombie_defence=1)


class Load:
    """One client a campaign, each giving commands as fast as it can, and checking that it reads what it wrote.

    An onlooker goes on reading while they are held up.
    """

    def __init__(self, ports: Sequence[int]) -> None:
        self.clients = [Client(port) for port in ports]
        self.campaigns = [set_table(client) for client in self.clients]
        self._onlooker = Client(ports[-1])
        self._played: dict[str, tuple[int, int]] = {}
        self._over = threading.Event()
        self._players: list[Future[None]] = []

    @property
    def acknowledged(self) -> int:
        return sum(len(campaign.receipts) for campaign in self.campaigns)

    @property
    def refused(self) -> int:
        return sum(client.refused for client in (*self.clients, self._onlooker))

    @property
    def slowest(self) -> float:
        return max(client.slowest for client in (*self.clients, self._onlooker))

    @contextmanager
    def running(self) -> Iterator[None]:
        with ThreadPoolExecutor(len(self.clients) + 1) as pool:
            self._players = [pool.submit(self._play, *seat) for seat in zip(self.clients, self.campaigns, strict=True)]
            self._players.append(pool.submit(self._look_on))
            try:
                yield
            finally:
                self._over.set()
        self._raise_failures()

    def see_play(self, commands: int = 2) -> None:
        """Wait until every campaign has moved on."""
        marks = [(campaign, len(campaign.receipts) + commands) for campaign in self.campaigns]

        def moved_on() -> bool:
            self._raise_failures()
            return all(len(campaign.receipts) >= mark for campaign, mark in marks)

        wait_for(moved_on, "play to go on")

    def _raise_failures(self) -> None:
        for player in self._players:
            if player.done():
                player.result()

    def _play(self, client: Client, campaign: Campaign) -> None:
        with closing(client):
            for turn in count():
                if self._over.is_set():
                    return
                fight = turn // ROUNDS_A_FIGHT + 1
                if turn and turn % ROUNDS_A_FIGHT == 0:
                    client.give(campaign, f"/fights/{fight - 1}/end", reason="Dawn")
                    start_fight(client, campaign)
                played = client.give(campaign, f"/fights/{fight}/advance")
                if played["round"] != turn % ROUNDS_A_FIGHT + 1:
                    raise Broken(f"Command {turn + 1} played round {played['round']}.")
                self._played[campaign.id] = (fight, played["round"])
                if turn % 2:
                    self._check_reads(client, campaign, fight, played["round"], stamina=turn % 100)

    def _look_on(self) -> None:
        with closing(self._onlooker) as client:
            for campaign in cycle(self.campaigns):
                if self._over.wait(0.02):
                    return
                fight, round = self._played.get(campaign.id, (1, 0))
                shown = json.loads(client.read(campaign, f"/fights/{fight}"))
                if shown["round"] < round:
                    raise Broken(f"An onlooker saw round {shown['round']} after round {round} was acknowledged.")

    def _check_reads(self, client: Client, campaign: Campaign, fight: int, round: int, stamina: int) -> None:
        client.give(campaign, "/rulings", character="c2", set={"stamina": stamina}, reason="A drill")
        sheet = json.loads(client.read(campaign, "/characters/c2"))
        shown = json.loads(client.read(campaign, f"/fights/{fight}"))
        if (sheet["stamina"], shown["round"]) != (stamina, round):
            raise Broken(f"Read stamina {sheet['stamina']} and round {shown['round']}, after {stamina} and {round}.")


def settle(client: Client, campaign: Campaign) -> None:
    """The export verifies, and its batches are exactly the acknowledged commands: none lost, doubled or cut short."""
    export = client.read(campaign, "/export")
    tree, batches = Frontier(), []
    for line in export.splitlines()[1:-1]:
        if tree.size and json.loads(line)["kind"] == "command_given":
            batches.append((tree.size, tree.root()))
        tree.append(leaf_hash(line))
    batches.append((tree.size, tree.root()))
    receipts = [find_receipts(text).receipts[0] for text in campaign.receipts]
    if sorted((receipt.size, receipt.root) for receipt in receipts) != batches:
        raise Broken(f"{len(receipts)} commands were acknowledged, and they are not the {len(batches)} in the log.")
    verdict = audit(BytesIO(export), [str(max(receipts, key=lambda each: each.size))], check_signature=check_ed25519)
    if set(verdict.as_json()["checks"].values()) != {"proved"}:
        raise Broken(f"The export does not verify: {verdict.as_json()}")

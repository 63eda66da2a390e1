"""D12 to D16: whether someone may run, and what comes of it."""

from dataclasses import dataclass

from tracker.language.phrases import Phrase, say
from tracker.rules.d20.blow_events import AttackDeclared
from tracker.rules.d20.blows import declare
from tracker.rules.d20.board import Field, Flight, Judgement, Side, other, side_of
from tracker.rules.d20.flight_events import ClimbRolled, Escaped, FlightCutShort, FlightRolled, Way
from tracker.rules.d20.leaving import depart
from tracker.rules.d20.odds import SIDES, climbs, escapes
from tracker.rules.d20.sheet_events import endurance_to
from tracker.rules.play import Play
from tracker.rules.refusal import NotNow

WOUNDED_COST = 2
WOUNDED_BONUS = 3
SMOKE_BONUS = 2
_UNJUDGED = Judgement()


class NoWayOut(NotNow):
    """D12, or D22. `cause` says which line refuses the flight."""

    def __init__(self, cause: str, why: Phrase) -> None:
        super().__init__(why)
        self.cause, self.clause = cause, "D22" if cause == "forbidden" else "D12"


@dataclass(frozen=True, kw_only=True)
class Pursuit:
    """What a flight needs to know of the able opponents. It is the same for the runner's whole side."""

    firearm: bool
    helpless: bool
    stunned: bool
    intelligent: bool
    wounded: bool
    cost: int


@dataclass(frozen=True)
class WayOut:
    way: Way
    cost: int
    clause: str


def pursuit_of(board: Field, side: Side) -> Pursuit:
    opponents = board.able(other(side))
    loaded = [weapon for who in opponents for weapon in board.loaded(who)]
    wounded = all(sheet.life * 2 <= sheet.max_life for sheet in map(board.sheet, opponents))
    return Pursuit(
        firearm=any(weapon.firearm for weapon in loaded),
        helpless=not loaded and all(map(board.is_crippled, opponents)),
        stunned=all(map(board.is_stunned, opponents)),
        intelligent=any(map(board.is_intelligent, opponents)),
        wounded=wounded,
        cost=WOUNDED_COST if wounded else max(map(board.flee_cost, opponents)),
    )


def is_low(board: Field, side: Side) -> bool:
    """D12: every able member is below a quarter (easy) or half (normal) of their life, or else of their endurance."""
    parts = 4 if board.settings.difficulty == "easy" else 2
    sheets = (board.sheet(who) for who in board.roster(side) if board.is_able(who))
    return all(one.life * parts < one.max_life or one.endurance * parts < one.max_endurance for one in sheets)


def way_out(board: Field, who: str, pursuit: Pursuit) -> WayOut:
    """D12 to D16: the first line that applies decides. D22: a judgement goes before D12, and before any cost."""
    judged = board.stances[who].judged or _UNJUDGED
    if judged.flight == "forbidden":
        raise NoWayOut("forbidden", say("The moderator has ruled out this flight (D22)."))
    if judged.flight != "allowed":
        _insist_on_a_way(board, who, pursuit)
    way = _way(board, who, pursuit)
    return way if judged.cost is None else WayOut(way.way, judged.cost, way.clause)


def _insist_on_a_way(board: Field, who: str, pursuit: Pursuit) -> None:
    if board.place.sealed:
        raise NoWayOut("sealed", say("The place is sealed: there is no way out (D12)."))
    if board.place.no_cover and pursuit.firearm:
        raise NoWayOut("no_cover", say("There is no cover, and an opponent has a loaded firearm (D12)."))
    if pursuit.helpless:
        return
    if board.low:
        raise NoWayOut("low", say("Everyone on this side was low on life or endurance when the turn began (D12)."))
    if board.is_crippled(who):
        raise NoWayOut("crippled", say("Someone who is crippled cannot run (D12)."))
    least = board.settings.endurance_to_run
    if least and board.sheet(who).endurance == 0:
        raise NoWayOut("exhausted", say("Someone with no endurance left cannot run (D12)."))
    if board.sheet(who).endurance < least:
        raise NoWayOut("winded", say("It takes {n} endurance to run (D12).", n=least))


def _way(board: Field, who: str, pursuit: Pursuit) -> WayOut:
    if pursuit.helpless:
        return WayOut("free", 0, "D13")
    if board.place.climb:
        return WayOut("climb", board.settings.climb_cost, "D14")
    if pursuit.stunned:
        return WayOut("all_stunned", pursuit.cost, "D15")
    if board.lure_holder() not in (None, who) and not pursuit.intelligent:
        return WayOut("lured", pursuit.cost, "D15")
    return WayOut("test", pursuit.cost, "D16")


def flight_terms(board: Field, who: str, pursuit: Pursuit) -> dict[str, int]:
    """D16: what adds up to the number."""
    return {
        "endurance": board.sheet(who).endurance,
        "wounded": WOUNDED_BONUS if pursuit.wounded else 0,
        "smoke": SMOKE_BONUS * board.smoke[side_of(who)],
        "modifier": board.place.flee_modifier,
    }


def can_strike(board: Field, opponent: str, runner: str) -> bool:
    """D16: the parting attack comes from someone not stunned, who is armed at range or at distance 0."""
    if not board.is_able(opponent) or board.is_stunned(opponent):
        return False
    return board.distance(runner, opponent) == 0 or bool(board.loaded(opponent))


def pursuers(board: Field, runner: str) -> list[str]:
    return [who for who in board.roster(other(side_of(runner))) if can_strike(board, who, runner)]


def pay(play: Play[Field], who: str, way: WayOut) -> None:
    sheet = play.board.sheet(who)
    cost = endurance_to(who, sheet, sheet.endurance - way.cost, "climb" if way.way == "climb" else "flight", way.clause)
    for event in cost:
        play.emit(event)


def carry_on(play: Play[Field], flight: Flight) -> None:
    if flight.stage == "test":
        _test(play, flight.who)
    elif flight.stage == "parting":
        _parting_attack(play, flight)
    elif play.board.is_able(flight.who):
        _leave(play, flight)
    else:
        play.emit(FlightCutShort(who=flight.who))


def _test(play: Play[Field], who: str) -> None:
    """D14, D16: roll, then pay the cost whatever the result."""
    board = play.board
    pursuit = pursuit_of(board, side_of(who))
    way = way_out(board, who, pursuit)
    if way.way == "climb":
        number = board.sheet(who).climbing
        face = play.roll(f"{board.label(who)}/climb", SIDES, "climb", who)
        play.emit(ClimbRolled(who=who, number=number, face=face, result=climbs(face, number)))
    else:
        terms = flight_terms(board, who, pursuit)
        number = sum(terms.values())
        face = play.roll(f"{board.label(who)}/flight", SIDES, "flight", who)
        play.emit(FlightRolled(who=who, number=number, face=face, result=escapes(face, number), clause="D16", **terms))
    pay(play, who, way)


def _parting_attack(play: Play[Field], flight: Flight) -> None:
    board, runner = play.board, flight.who
    candidates = pursuers(board, runner)
    if not candidates:
        _leave(play, flight, unpursued=True)
        return
    who = play.pick(f"{board.label(runner)}/parting/attacker", candidates, "attacker")
    weapon = board.weapon_of_habit(who).name
    declare(play, AttackDeclared(who=who, target=runner, weapon=weapon, occasion="parting", clause="D16"))


def _leave(play: Play[Field], flight: Flight, *, unpursued: bool = False) -> None:
    play.emit(
        Escaped(
            who=flight.who,
            status="hidden" if flight.then == "hide" else "fled",
            cause="unpursued" if unpursued else "flight",
            clause=flight.clause,
        )
    )
    # D23. The last to go ends the fight, which frees everyone.
    if play.version > 1 and flight.then == "leave" and side_of(flight.who) == "party" and play.board.able("party"):
        depart(play, flight.who, "flight")

"""H1 to H9: a round's sums."""

from projections.telling.games.horde.terms import tells
from projections.telling.narration import Scene, Told, aside
from projections.telling.phrases import Phrase, Value, count, die, quotient, say, then, working
from tracker.rules.horde import round_events as events
from tracker.rules.horde.board import STANDARD_ZOMBIE
from tracker.rules.horde.rounds import divided_up

_FIRST = {
    "party": say("The party goes first."),
    "opponents": say("The opponents go first."),
    "zombies": say("The zombies go first."),
}


def _divided(number: int, by: int, *, up: bool) -> Phrase:
    if number % by == 0:
        return quotient(number, by)
    return (say("{sum}, rounded up") if up else say("{sum}, rounded down")).given(sum=quotient(number, by))


def _compared(left: int, right: int) -> str:
    return ">" if left > right else "<" if left < right else "="


@tells(events.RoundStarted)
def round_started(event: events.RoundStarted, scene: Scene) -> Told:
    return Told(say("Round {n}", n=event.round), tone="heading")


@tells(events.OrderDecided)
def order_decided(event: events.OrderDecided, scene: Scene) -> Told:
    against = count("{n} zombie", "{n} zombies", event.against) if event.clause == "H1" else event.against
    tie: Value | None = None
    if event.face:
        tie = say("{die}, and a 1 is the party", die=die(scene.board.settings.tie_die, event.face))
    elif event.tie:
        tie = say("a tie goes to the side with a player character")
    elif event.speed == event.against:
        tie = say("a tie goes to the zombies")
    speeds = then(scene.term("speed"), event.speed, _compared(event.speed, event.against), against)
    return Told(_FIRST[event.first], working(speeds, tie), mark="house" if event.tie else None)


@tells(events.ZombiesKilled)
def zombies_killed(event: events.ZombiesKilled, scene: Scene) -> Told:
    strike = say("strike {strike}", strike=event.strike)
    if event.zombie_defence:
        strike = say("attack {attack} − zombie defence {defence} = strike {strike}", strike=event.strike)
        strike = strike.given(attack=event.attack, defence=event.zombie_defence)
    if event.clause == "H2":
        text = count("The party overruns the last zombie.", "The party overruns all {n} zombies.", event.killed)
        above = say("{sum}, above the horde's stamina of {stamina}", sum=strike, stamina=event.stamina)
        return Told(text, above, tone="good")
    if not event.killed and (event.clause == "H3" or event.strike <= 0):
        return Told(say("The party kills no zombie."), strike)
    within = say("{sum}, not above the horde's stamina of {stamina}", sum=strike, stamina=event.stamina)
    killed = count("The party kills {n} zombie.", "The party kills {n} zombies.", event.killed)
    left = count("{n} is left.", "{n} are left.", event.left) if event.left else None
    fours = _divided(event.strike, STANDARD_ZOMBIE, up=True)
    if event.clause == "H3":
        return Told(then(killed, left), working(within, fours), tone="good")
    blows = divided_up(event.strike, STANDARD_ZOMBIE)
    dealt = say("{fours} × 4 = {damage} stamina, one zombie after another", fours=blows, damage=blows * STANDARD_ZOMBIE)
    wounded = None
    if event.wound:
        full = scene.board.groups[0].stamina
        wounded = say("The next one has {left} of {full} stamina.", left=full - event.wound, full=full)
    outcome = then(killed if event.killed else say("The party kills no zombie."), left, wounded)
    return Told(outcome, working(within, fours, dealt), tone="good")


@tells(events.PressureCounted)
def pressure_counted(event: events.PressureCounted, scene: Scene) -> Told:
    pressure = say("attack {attack} − guard {guard} = pressure {n}", attack=event.attack, guard=event.guard)
    divided = _divided(event.pressure, STANDARD_ZOMBIE, up=False) if event.pressure > 0 else None
    text = count("The zombies get {n} chance.", "The zombies get {n} chances.", event.chances)
    if not event.chances:
        text = say("The party holds: the zombies get no chance.")
    return Told(text, working(pressure.given(n=event.pressure), divided))


@tells(events.MarginCounted)
def margin_counted(event: events.MarginCounted, scene: Scene) -> Told:
    party = event.side == "party"
    margin = say("attack {attack} − guard {guard} = margin {n}", attack=event.attack, guard=event.guard, n=event.margin)
    if event.clause == "H6":
        text = say("The party overwhelms its opponents.") if party else say("The opponents overwhelm the party.")
        above = say("{sum}, above the defenders' stamina of {stamina}", sum=margin, stamina=event.stamina)
        return Told(text, above, tone="good" if party else "bad")
    text = _chances_between_humans(event.chances, party=party)
    if event.margin <= 0:
        return Told(text, margin)
    within = say("{sum}, not above the defenders' stamina of {stamina}", sum=margin, stamina=event.stamina)
    product = event.margin * event.able
    shared = count("{margin} × {n} attacker = {product}", "{margin} × {n} attackers = {product}", event.able)
    divided = _divided(product, event.blows or event.attack, up=event.rounding == "up")
    rounding = "(H8)" if product % (event.blows or event.attack) else None
    sum = working(within, shared.given(margin=event.margin, product=product), then(divided, rounding))
    # The text rounds for the players, and is silent where there are none.
    house = rounding and not any(map(scene.board.has_player, ("party", "opponents")))
    return Told(text, sum, mark="house" if house else None)


def _chances_between_humans(chances: int, *, party: bool) -> Phrase:
    if not chances:
        return say("The party gets no chance.") if party else say("The opponents get no chance.")
    if party:
        return count("The party gets {n} chance.", "The party gets {n} chances.", chances)
    return count("The opponents get {n} chance.", "The opponents get {n} chances.", chances)


@tells(events.StandoffBroken)
def standoff_broken(event: events.StandoffBroken, scene: Scene) -> Told:
    if event.chances > 1:
        more = say("The standoff is broken.")
        zombies = count("The zombies get {n} chance.", "The zombies get {n} chances.", event.chances)
        humans = _chances_between_humans(event.chances, party=event.side == "party")
        return Told(then(more, zombies if event.side == "zombies" else humans))
    texts = {
        "party": say("After the standoff, the party gets one chance all the same."),
        "opponents": say("After the standoff, the opponents get one chance all the same."),
        "zombies": say("After the standoff, the zombies get one chance all the same."),
    }
    return Told(texts[event.side])


@tells(events.RoundEnded)
def round_ended(event: events.RoundEnded, scene: Scene) -> Told:
    if event.standoff:
        return Told(say("Round {n} ends in a standoff, with no kill and no chance.", n=event.round))
    return aside(say("Round {n} is over.", n=event.round))


@tells(events.RoundHalted)
def round_halted(event: events.RoundHalted, scene: Scene) -> Told:
    left = event.chances_left
    return Told(
        count("The round pauses, with {n} chance to come.", "The round pauses, with {n} chances to come.", left)
    )


@tells(events.RoundResumed)
def round_resumed(event: events.RoundResumed, scene: Scene) -> Told:
    return Told(say("Round {n} goes on.", n=event.round))

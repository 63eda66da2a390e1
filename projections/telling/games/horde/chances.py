"""H10 to H13: one chance. H17: what comes back afterwards."""

from projections.telling.games.horde.terms import tells
from projections.telling.narration import Scene, Told, aside
from projections.telling.phrases import Value, count, die, moved, say, then, working
from projections.telling.steps import Mark, Tone
from tracker.rules.horde import chance_events as events
from tracker.rules.horde import sheet_events as sheets
from tracker.rules.horde.judging import RescueJudged


def _tone(who: str, scene: Scene, *, lucky: bool) -> Tone:
    """As the party sees it."""
    return "good" if lucky == (scene.board.tellers[who] == "party") else "bad"


@tells(events.ChanceOpened)
def chance_opened(event: events.ChanceOpened, scene: Scene) -> Told:
    if event.attacker:
        text = say("Chance {n} of {of}: {attacker} attacks {target}.", attacker=scene.name(event.attacker))
    elif event.group:
        text = say("Chance {n} of {of}: a zombie ({group}) goes for {target}.", group=event.group)
    else:
        text = say("Chance {n} of {of}: a zombie goes for {target}.")
    attacker = None
    if event.attacker_face:
        among = len(scene.board.able(event.side)) if event.attacker else scene.board.zombies
        attacker = say("attacker: {die}", die=die(among, event.attacker_face))
    target = say("target: {die}", die=die(event.candidates, event.face)) if event.face else say("the only target")
    text = text.given(n=event.number, of=event.of, target=scene.name(event.target))
    # The text rolls for a target alone, and does not say that the fallen are among them.
    house = attacker or scene.board.sheets[event.target].status != "able"
    return Told(text, working(attacker, target), who=event.target, mark="house" if house else None)


def _guard_test(event: events.GuardTested, scene: Scene) -> Value:
    if event.face < event.guard:
        test = say("{die}, below guard {guard}")
    elif event.held:
        test = say("{die}, which always holds, even at guard {guard}")
    else:
        test = say("{die}, not below guard {guard}")
    return working(test.given(die=die(event.sides, event.face), guard=event.guard), wear_told(event, scene))


def wear_told(event: events.GuardTested | RescueJudged, scene: Scene) -> "Value | None":
    left = event.defence if event.wear == "defence" else event.armour
    return moved(scene.term(event.wear), left + event.worn, left) if event.wear else None


@tells(events.DefenceRolled)
def defence_rolled(event: events.DefenceRolled, scene: Scene) -> Told:
    text = say("{who} fends it off.") if event.fended else say("{who} fails to fend it off.")
    tone = _tone(event.who, scene, lucky=event.fended)
    mark: Mark | None = None if scene.board.sheets[event.who].status == "able" else "house"
    return Told(text.given(who=scene.name(event.who)), _guard_test(event, scene), tone=tone, mark=mark)


@tells(events.RescueAsked)
def rescue_asked(event: events.RescueAsked, scene: Scene) -> Told:
    text = count("{names} can try to rescue {target}.", "{names} can each try to rescue {target}.", len(event.asked))
    return Told(text.given(names=scene.names(event.asked), target=scene.name(event.target)), who=event.target)


@tells(events.RescueDeclared)
def rescue_declared(event: events.RescueDeclared, scene: Scene) -> Told:
    text = say("{who} steps in for {target}, by standing order.") if event.auto else say("{who} steps in for {target}.")
    text = text.given(who=scene.name(event.who), target=scene.name(event.target))
    return Told(text, quote=event.text, mark="house" if event.auto else None)


@tells(events.RescueDeclined)
def rescue_declined(event: events.RescueDeclined, scene: Scene) -> Told:
    return Told(say("{who} does not step in.", who=scene.name(event.who)))


@tells(events.RescuePassed)
def rescue_passed(event: events.RescuePassed, scene: Scene) -> Told:
    names = scene.names(event.asked)
    if scene.command and scene.command.role:
        return Told(say("{by} declines for {who}.", by=scene.by, who=names), who=event.target, mark="house")
    text = count(
        "{names} has not answered, and stays back.", "{names} have not answered, and stay back.", len(event.asked)
    )
    return Told(text.given(names=names), who=event.target, mark="house")


@tells(events.RescueAttempted)
def rescue_attempted(event: events.RescueAttempted, scene: Scene) -> Told:
    # The text leaves it to the moderator whether a rescue succeeds.
    return rescue_told(event, _guard_test(event, scene), scene)._replace(mark="house")


def rescue_told(event: events.RescueAttempted | RescueJudged, sum: Value, scene: Scene) -> Told:
    text = say("{who} rescues {target}, and nobody is hit.")
    if not event.saved:
        text = say("The rescue fails: {target} is safe, but now {who} is the target.")
    text = text.given(who=scene.name(event.who), target=scene.name(event.target))
    return Told(text, sum, tone=_tone(event.who, scene, lucky=event.saved))


@tells(events.HitLanded)
def hit_landed(event: events.HitLanded, scene: Scene) -> Told:
    return aside(say("The blow lands on {who}.", who=scene.name(event.who)), then(scene.term("attack"), event.attack))


@tells(events.ChanceClosed)
def chance_closed(event: events.ChanceClosed, scene: Scene) -> Told:
    return aside(say("This chance is over."))


@tells(events.ChanceDropped)
def chance_dropped(event: events.ChanceDropped, scene: Scene) -> Told:
    text = say("The attack comes to nothing: {who} has died.", who=scene.name(event.target))
    return Told(text, who=event.target, mark="house")


@tells(sheets.StaminaChanged)
def stamina_changed(event: sheets.StaminaChanged, scene: Scene) -> Told:
    who, by = scene.name(event.who), abs(event.after - event.before)
    sum = then(scene.term("stamina"), event.before, "+" if event.after > event.before else "−", by, "=", event.after)
    if event.after > event.before:
        up = say("{who} can stand again.", who=who) if event.before <= 0 < event.after else None
        return Told(then(say("{who} regains {n} stamina.", who=who, n=by), up), sum, tone="good")
    text = say("{who} is hit, and loses {n} stamina.") if event.cause == "hit" else say("{who} loses {n} stamina.")
    down = say("{who} goes down.", who=who) if event.after <= 0 < event.before else None
    tone = _tone(event.who, scene, lucky=False) if scene.fight else "bad"
    return Told(then(text.given(who=who, n=by), down), sum, tone="grave" if down and tone == "bad" else tone)


@tells(sheets.DefenceRestored)
def defence_restored(event: sheets.DefenceRestored, scene: Scene) -> Told:
    text = say("{who} regains full defence.", who=scene.name(event.who))
    return Told(text, moved(scene.term("defence"), event.before, event.after), bookkeeping=event.cause == "fight_over")


@tells(sheets.ArmourRepaired)
def armour_repaired(event: sheets.ArmourRepaired, scene: Scene) -> Told:
    text = say("{who} has their armour mended.", who=scene.name(event.who))
    return Told(text, moved(scene.term("armour"), event.before, event.after), tone="good")

"""The sentences for a fight's frame and its dice, whatever the game."""

from projections.telling.narration import Narration, Scene, Told, aside
from projections.telling.phrases import Value, count, die, duration, joined, listed, real_time, say, then
from projections.telling.steps import Tone
from tracker.fairness.beacon import round_time
from tracker.rules.campaign import dice_events as dice
from tracker.rules.campaign import fight_events as frame
from tracker.rules.state import Fight, Pause

NARRATION = Narration()
tells = NARRATION.tells

_OUTCOMES = {
    "won": say("The party has won."),
    "lost": say("The party has lost."),
    "escaped": say("The party has got away."),
    "ended": say("The fight is over, undecided."),
}
_TONES: dict[str, Tone] = {"won": "good", "lost": "grave"}
_MOST_CANDIDATES = 20


@tells(frame.FightStarted)
def fight_started(event: frame.FightStarted, scene: Scene) -> Told:
    return Told(say("Fight {n} begins.", n=event.number), scene.fields({"dice": event.dice}), tone="heading")


@tells(frame.FightNamed)
def fight_named(event: frame.FightNamed, scene: Scene) -> Told:
    assert scene.fight
    if event.name is None:
        return Told(say("Fight {n} has no name any more.", n=scene.fight.number))
    return Told(say("Fight {n} is called “{name}”.", n=scene.fight.number, name=event.name))


def fight_title(fight: Fight) -> Value:
    if fight.name:
        return say("Fight {n}: {name}", n=fight.number, name=fight.name)
    return say("Fight {n}", n=fight.number)


@tells(frame.FightersJoined)
def fighters_joined(event: frame.FightersJoined, scene: Scene) -> Told:
    return aside(say("Sheets are recorded for {names}.", names=listed(one.name for one in event.sheets)))


@tells(frame.FighterLeft)
def fighter_left(event: frame.FighterLeft, scene: Scene) -> Told:
    return aside(say("{who} leaves the board.", who=scene.name(event.who)))


@tells(frame.FightEnded)
def fight_ended(event: frame.FightEnded, scene: Scene) -> Told:
    why = scene.narration.endings.get((event.outcome, event.cause))
    combatants = scene.book.rules.combatants(scene.board)
    party = [one for one in combatants if one.side == "party"]
    if event.outcome == "escaped" and (behind := [one.id for one in party if one.status == "down"]):
        away = [one.id for one in party if one.status not in ("down", "dead")]
        escaped = count("{names} has got away.", "{names} have got away.", len(away), names=scene.names(away))
        left = count("{names} is left behind.", "{names} are left behind.", len(behind), names=scene.names(behind))
        return Told(then(why, escaped, left), tone="bad")
    if why and event.outcome == "won" and any(one.status == "fled" and one.side != "party" for one in combatants):
        why = say("No enemy is left in the fight.")
    return Told(then(why, _OUTCOMES[event.outcome]), tone=_TONES.get(event.outcome, "plain"))


@tells(frame.FightRewound)
def fight_rewound(event: frame.FightRewound, scene: Scene) -> Told:
    text = say("The fight stands again as it did after event {n}.", n=event.to)
    same = say("A die that is called for again will show the same face.") if event.restored.chain else None
    return Told(then(text, same))


@tells(frame.WaitLimited)
def wait_limited(event: frame.WaitLimited, scene: Scene) -> Told:
    if not event.seconds:
        return Told(say("There is no time limit for answers any more."))
    return Told(say("Players now have {time} for each decision.", time=duration(*divmod(event.seconds, 60))))


@tells(frame.DeadlineSet)
def deadline_set(event: frame.DeadlineSet, scene: Scene) -> Told:
    return aside(answer_by(event.due) if event.due else say("No deadline is running."))


def answer_by(due: int) -> Value:
    return say("Answers are due by {time}.", time=real_time(due))


@tells(dice.ChainCommitted)
def chain_committed(event: dice.ChainCommitted, scene: Scene) -> Told:
    return aside(say("Dice for free rolls are sealed in advance."), event.anchor)


@tells(dice.PepperCommitted)
def pepper_committed(event: dice.PepperCommitted, scene: Scene) -> Told:
    return aside(say("Secret bite dice are sealed for {who}.", who=scene.name(event.who)), event.commitment)


@tells(dice.ThrowOpened)
def throw_opened(event: dice.ThrowOpened, scene: Scene) -> Told:
    return aside(say("Throw {n} is opened.", n=event.throw), event.link)


@tells(dice.DieRolled)
def die_rolled(event: dice.DieRolled, scene: Scene) -> Told:
    return aside(say("A die falls: {die}.", die=die(event.sides, event.face)), event.label)


@tells(dice.SecretDieRolled)
def secret_die_rolled(event: dice.SecretDieRolled, scene: Scene) -> Told:
    return aside(
        say("A d{sides} falls in secret for {who}.", sides=event.sides, who=scene.name(event.who)), event.label
    )


@tells(dice.DiceAwaited)
def dice_awaited(event: dice.DiceAwaited, scene: Scene) -> Told:
    return Told(paused(event.pause, scene), event.pause.label, who=event.pause.who, bookkeeping=True)


def paused(pause: Pause, scene: Scene) -> Value:
    if pause.source == "witness":
        return say("The dice are waiting for the witnesses.")
    if pause.source == "cut":
        return say("The dice are waiting for a player to cut them.")
    if pause.round:
        due = real_time(round_time(pause.round))
        return say("The dice are waiting for round {n} of the beacon, due {time}.", n=pause.round, time=due)
    purpose = joined(", ", (scene.term(pause.purpose), scene.name(pause.who) if pause.who else None))
    text = say("The fight is waiting for the face of a d{sides} ({purpose}).", sides=pause.sides, purpose=purpose)
    among = scene.book.rules.candidates(scene.board, pause.purpose)
    faces = joined(", ", (then(face, "=", scene.name(who)) for face, who in enumerate(among, 1)))
    return then(text, joined("", (faces, "."))) if 0 < len(among) <= _MOST_CANDIDATES else text


@tells(dice.FacesTyped)
def faces_typed(event: dice.FacesTyped, scene: Scene) -> Told:
    return aside(say("The faces have come, and the fight goes on."))


@tells(dice.DiceRemembered)
def dice_remembered(event: dice.DiceRemembered, scene: Scene) -> Told:
    one = count(
        "{n} die of throw {throw} keeps its face.", "{n} dice of throw {throw} keep their faces.", len(event.dice)
    )
    return aside(one.given(throw=event.throw))


@tells(dice.RollMade)
def roll_made(event: dice.RollMade, scene: Scene) -> Told:
    text = say("{by} rolls {dice} and gets {total}.", by=scene.by, dice=event.dice, total=event.total)
    faces = say("faces: {faces}", faces=joined(", ", event.faces))
    return Told(text, faces, quote=scene.command.args.get("reason") if scene.command else None)

"""The state as the API shows it. A command's reply and a projection are made by the same functions."""

from collections.abc import Iterable

from projections.models.field_views import show_own, show_values
from projections.models.roll_views import show_waiting_rolls
from projections.telling.dates import iso_after
from tracker.application.visibility import Viewer
from tracker.audit.namesakes import member_label
from tracker.fairness.beacon import round_time
from tracker.fairness.public_keys import fingerprint
from tracker.rules.board import Combatant, Sheet
from tracker.rules.campaign.fight_play import used_up
from tracker.rules.codec import Json
from tracker.rules.commands import Move
from tracker.rules.own_fields import Submission
from tracker.rules.panel import Panel
from tracker.rules.registry import turned, versions
from tracker.rules.roster import in_order
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight, Group, Member


def game_date(campaign: CampaignState, clock: int) -> str | None:
    if campaign.calendar is None:
        return None
    return iso_after(campaign.calendar, clock)


def show_group(campaign: CampaignState, group: Group) -> Json:
    return {
        "id": group.id,
        "name": group.name,
        "clock": group.clock,
        "date": game_date(campaign, group.clock),
        "characters": campaign.members_of(group.id),
        "stash": dict(group.stash.items),
        "loaded": {name: list(loads) for name, loads in group.stash.loads.items()},
    }


def show_campaign(book: Rulebook, campaign: CampaignState) -> Json:
    groups = campaign.standing_groups()
    return {
        "name": campaign.name,
        "rules": campaign.rules,
        "version": campaign.version,
        "latest_version": versions(campaign.rules)[-1],
        "dice": campaign.dice,
        "settings": book.codec.show(campaign.settings),
        "members_only": campaign.members_only,
        "clock": groups[0].clock,
        "date": game_date(campaign, groups[0].clock),
        **({"groups": [show_group(campaign, group) for group in groups]} if campaign.version > 1 else {}),
        "size": campaign.size,
        "fights": campaign.fights_started,
        "open_fights": sorted(campaign.fights),
        "disputes": campaign.disputes_opened,
        "open_disputes": list(campaign.open_disputes),
        **show_own(campaign),
        **show_waiting_rolls(campaign),
        **_lineage(campaign),
    }


def _lineage(campaign: CampaignState) -> Json:
    """Each field is left out while there is nothing to say."""
    shown = ("predecessor", "key", "size", "consent", "withheld")
    fields = {
        "first_id": campaign.moves[0].predecessor if campaign.moves else None,
        "moves": [{name: getattr(move, name) for name in shown} for move in campaign.moves],
        "successor": campaign.closed and {"id": campaign.closed.successor, "site": campaign.closed.site},
        "restores": [dict(vars(restore)) for restore in campaign.restores],
        "unresumed": list(campaign.unresumed),
    }
    return {name: value for name, value in fields.items() if value}


def show_member(campaign: CampaignState, member: Member) -> Json:
    return {
        "id": member.id,
        "name": member.name,
        "label": member_label(campaign, member.id),
        "role": member.role,
        "characters": list(member.characters),
        "delegated": in_order(one.id for one in campaign.characters.in_play() if one.delegate == member.id),
        "has_token": member.digest is not None,
        **({"awaited": True} if member.awaited else {}),
        **(_key(member.key) if member.key else {}),
    }


def _key(key: str) -> Json:
    return {"key": key, "fingerprint": fingerprint(bytes.fromhex(key))}


def _fields(book: Rulebook, sheet: Sheet) -> Json:
    fields = {**book.codec.show(sheet), "pool": sheet.pool._asdict()}
    del fields["dead"]  # `status` says it.
    return fields


def _status(campaign: CampaignState, who: str) -> str:
    """An open fight knows more than the sheet: its owner may have fled, or be hidden."""
    number = campaign.characters[who].fight
    if number is not None and who in (board := campaign.fights[number].board).sheets:
        return board.status(who)
    return campaign.status(who)


def show_sheet(book: Rulebook, campaign: CampaignState, who: str, *, secrets: bool) -> Json:
    character = campaign.characters[who]
    mark = character.infection(secrets=secrets)
    return {
        **_fields(book, campaign.sheet(who)),
        "id": who,
        "name": character.name,
        "status": _status(campaign, who),
        "bitten": mark is not None,
        "deadline": mark.deadline if mark else None,
        "fight": character.fight,
        "delegate": character.delegate,
        **({"group": character.group} if campaign.version > 1 else {}),
        **({"fields": show_values(character.fields)} if character.fields else {}),
        **({"flags": [book.codec.dump(flag) for flag in character.slate.standing()]} if campaign.version > 1 else {}),
    }


def show_submission(book: Rulebook, one: Submission) -> Json:
    named = {"id": one.id, "member": one.member, "name": one.name, "infection_hours": one.infection_hours}
    return {**_fields(book, one.sheet), **named, "fields": show_values(one.fields)}


def show_infection(campaign: CampaignState, who: str, *, secrets: bool) -> Json | None:
    """Their timer, if they are alive and one is running."""
    character = campaign.characters[who]
    mark = character.infection(secrets=secrets)
    if not (mark and mark.deadline) or campaign.status(who) in ("dead", "retired"):
        return None
    return {
        "character": who,
        "name": character.name,
        "minutes_left": mark.deadline - campaign.clock_of(who),
        "deadline": mark.deadline,
        "date": game_date(campaign, mark.deadline),
        "fight": mark.fight,
        "event": mark.n,
        "secret": mark.secret,
    }


def soonest_first(timers: Iterable[Json | None]) -> list[Json]:
    return sorted(filter(None, timers), key=lambda timer: timer["minutes_left"])


def show_infections(campaign: CampaignState, viewer: Viewer) -> list[Json]:
    """The living bitten that this viewer knows of."""
    return soonest_first(
        show_infection(campaign, who, secrets=viewer.knows_secrets_of(who)) for who in marked(campaign)
    )


def marked(campaign: CampaignState) -> list[str]:
    """The characters in play who have been bitten or ruled infected, in public or in secret."""
    return in_order(one.id for one in campaign.characters.in_play() if one.marks)


def show_fight(book: Rulebook, fight: Fight, *, midway: bool = False, brief: bool = False) -> Json:
    """The same for every viewer. `midway`: it is shown from inside a command, where it waits for nobody.

    `brief` leaves out what grows with the fight: its combatants, its moves and its game's own fields.
    """
    book = turned(book, fight.version)
    rules, board = book.rules, fight.board
    playable = not (brief or midway or fight.outcome or fight.pause or used_up(fight))
    return {
        **({} if brief else rules.describe(board)),
        "number": fight.number,
        **({"name": fight.name} if fight.name else {}),
        "version": fight.version,
        "status": fight.outcome or "open",
        "round": board.round,
        "first": fight.first,
        "size": fight.size,
        "dice": fight.dice,
        "settings": book.codec.show(fight.settings),
        "wait_seconds": fight.wait_seconds,
        "waiting": None if midway or fight.outcome else show_waiting(book, fight),
        "combatants": [] if brief else [_combatant(book, fight, one) for one in rules.combatants(board)],
        "moves": [_move(book, move) for move in rules.moves(board)] if playable else [],
        "undone": [{"after": span.after, "through": span.through} for span in fight.undone],
        **(_witnesses(fight.panel) if fight.panel else {}),
    }


def _witnesses(panel: Panel) -> Json:
    seats = [{"member": seat.member, **_key(seat.key), "dropped": seat.dropped} for seat in panel.seats]
    return {"witnesses": seats, "abandoned_throws": panel.abandoned}


def show_waiting(book: Rulebook, fight: Fight) -> Json:
    pause = fight.pause
    if pause is None:
        waiting = book.rules.waiting(fight.board)
        return {**waiting.details, "for": waiting.what, "who": list(waiting.who), "due": fight.due}
    if pause.source == "faces":
        die = {"sides": pause.sides, "purpose": pause.purpose, "label": pause.label}
        among = list(book.rules.candidates(fight.board, pause.purpose))
        return {"for": "faces", "who": [pause.who] if pause.who else [], **die, "candidates": among, "due": None}
    if fight.panel:
        awaited = [seat.member for seat in fight.panel.awaited(pause.throw)]
        return {"for": "witness", "who": awaited, **({"throw": pause.throw} if pause.throw else {}), "due": None}
    beacon = {"round": pause.round, "round_time": round_time(pause.round)} if pause.round else {}
    return {"for": pause.source, "who": [], "throw": pause.throw, **beacon, "due": None}


def _combatant(book: Rulebook, fight: Fight, combatant: Combatant) -> Json:
    return {
        **_fields(book, combatant.sheet),
        **combatant.details,
        "id": combatant.id,
        "name": combatant.name or fight.names[combatant.id],
        "side": combatant.side,
        "status": combatant.status,
    }


def _move(book: Rulebook, move: Move) -> Json:
    return {
        **move.details,
        "action": move.action.command,
        "who": move.action.actor,
        "body": book.codec.dump(move.action),
        "odds": {outcome: {"faces": faces, "of": of} for outcome, (faces, of) in move.odds.items()},
        "refused": move.refused,
    }

"""The commands and events that every game has, by the version of the rules that brings them.

A later command takes the place of an earlier one of the same name. A later field is marked `Since` where it stands.
"""

from tracker.rules.campaign import (
    acknowledging,
    campaign_events,
    characters,
    clock,
    configuring,
    dice_events,
    disputes,
    fields,
    fight_events,
    fights,
    gear,
    group_events,
    groups,
    house_rules,
    importing,
    infection_events,
    keys,
    members,
    moving,
    remedies,
    restoring,
    rewinding,
    roll_events,
    rolls,
    rulings,
    sealing,
    sheet_events,
    submissions,
    unveiling,
    upgrading,
    witness_events,
    witnessing,
)
from tracker.rules.commands import Command
from tracker.rules.events import Event

COMMANDS: dict[int, tuple[type[Command], ...]] = {
    1: (
        *configuring.COMMANDS,
        *members.COMMANDS,
        *characters.COMMANDS,
        *rulings.COMMANDS,
        *clock.COMMANDS,
        *rolls.COMMANDS,
        *disputes.COMMANDS,
        *fights.COMMANDS,
        rewinding.Rewind,
    ),
    2: (
        upgrading.Upgrade,
        acknowledging.Acknowledge,
        *witnessing.COMMANDS,
        *moving.COMMANDS,
        *restoring.COMMANDS,
        keys.ChangeKey,
        fights.NameFight,
        *gear.COMMANDS,
        *groups.COMMANDS,
        *rolls.LATER_COMMANDS,
        *fields.COMMANDS,
        *submissions.COMMANDS,
        *sealing.COMMANDS,
        unveiling.Unveil,
        house_rules.AdoptHouseRules,
        importing.ImportCharacters,
    ),
}
EVENTS: dict[int, tuple[type[Event], ...]] = {
    1: (
        *campaign_events.EVENTS,
        *sheet_events.EVENTS,
        *infection_events.EVENTS,
        *fight_events.EVENTS,
        *dice_events.EVENTS,
    ),
    2: (
        upgrading.CampaignUpgraded,
        acknowledging.FlagsAcknowledged,
        *witness_events.EVENTS,
        campaign_events.TokenRenewed,
        *moving.EVENTS,
        *restoring.EVENTS,
        keys.KeyRemoved,
        fight_events.FightNamed,
        *gear.EVENTS,
        *remedies.EVENTS,
        *group_events.EVENTS,
        *roll_events.EVENTS,
        *fields.EVENTS,
        *submissions.EVENTS,
        *sealing.EVENTS,
    ),
}
SECRET_KINDS = frozenset(event.kind for events in EVENTS.values() for event in events if event.secret)


def commands_of(version: int) -> list[type[Command]]:
    return [command for since, commands in COMMANDS.items() if since <= version for command in commands]


def events_of(version: int) -> list[type[Event]]:
    return [event for since, events in EVENTS.items() if since <= version for event in events]

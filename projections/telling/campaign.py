"""The sentences for what happens to the campaign, its members and its characters, in a fight or out of one."""

from projections.telling.gear import group_called
from projections.telling.narration import Narration, Scene, Told, aside
from projections.telling.phrases import Value, die, duration, game_time, joined, say, then, working
from projections.telling.steps import Mark
from tracker.rules.campaign import campaign_events as campaign
from tracker.rules.campaign import infection_events as infection
from tracker.rules.campaign import sheet_events as sheets
from tracker.rules.campaign.acknowledging import FlagsAcknowledged
from tracker.rules.campaign.remedies import InfectionTreated
from tracker.rules.campaign.upgrading import CampaignUpgraded
from tracker.rules.events import SheetChanged

NARRATION = Narration(
    terms={
        "able": say("able"),
        "down": say("down"),
        "dead": say("dead"),
        "retired": say("retired"),
        "party": say("the party"),
        "npc": say("non-player character"),
        "bite_die": say("bite die"),
        "secret_bites": say("secret bites"),
        "wait_seconds": say("seconds to answer"),
        "infection_base_hours": say("base hours of infection"),
        "cures": say("cures an infection"),
        "buys_hours": say("hours more to live"),
        "members_only": say("members only"),
        "dice": say("dice"),
        "sealed": say("sealed"),
        "witnessed": say("witnessed"),
        "table": say("real, typed in"),
        "cut": say("cut by a player"),
        "beacon": say("drawn from a public beacon"),
        "log": say("log"),
        "rules": say("rules"),
        "history": say("history"),
        "proved": say("proved"),
        "failed": say("failed"),
        "unproved": say("unproved"),
    }
)
tells = NARRATION.tells


@tells(campaign.CampaignCreated)
def campaign_created(event: campaign.CampaignCreated, scene: Scene) -> Told:
    return Told(say("The campaign begins, under the {rules} rules, version {v}.", rules=event.rules, v=event.version))


@tells(CampaignUpgraded)
def campaign_upgraded(event: CampaignUpgraded, scene: Scene) -> Told:
    return Told(say("From here on, version {v} of the rules applies. Earlier fights keep theirs.", v=event.version))


@tells(FlagsAcknowledged)
def flags_acknowledged(event: FlagsAcknowledged, scene: Scene) -> Told:
    return Told(
        say("{name}'s player has seen their flags up to event {n}.", name=scene.name(event.who), n=event.through)
    )


@tells(campaign.CampaignConfigured)
def campaign_configured(event: campaign.CampaignConfigured, scene: Scene) -> Told:
    # Later versions have many settings, and those that stand at their default are left out.
    settings = {"dice": event.dice, **scene.book.codec.dump(event.settings), "members_only": event.members_only}
    return Told(say("These are now the settings of “{name}”.", name=event.name), scene.fields(settings))


@tells(campaign.MemberSeated)
def member_seated(event: campaign.MemberSeated, scene: Scene) -> Told:
    name = scene.member(event.member)
    if event.role == "moderator":
        return Told(say("{name} takes a moderator's seat.", name=name), bookkeeping=name == "Moderator")
    if event.role == "witness":
        return Told(say("{name} takes a witness's seat.", name=name))
    if event.characters:
        return Told(say("{name} plays {characters}.", name=name, characters=scene.names(event.characters)))
    return Told(say("{name} has a seat at the table, with no character.", name=name))


@tells(campaign.TokenIssued)
def token_issued(event: campaign.TokenIssued, scene: Scene) -> Told:
    # A token issued in a player's name is the one way to act as them, so they must come across it.
    replaced = scene.command is not None and scene.command.discretion is not None
    return Told(say("A new link is made for {name}.", name=scene.member(event.member)), bookkeeping=not replaced)


@tells(campaign.TokenRevoked)
def token_revoked(event: campaign.TokenRevoked, scene: Scene) -> Told:
    return Told(say("{name} no longer has a valid link.", name=scene.member(event.member)))


@tells(campaign.CharacterDelegated)
def character_delegated(event: campaign.CharacterDelegated, scene: Scene) -> Told:
    if event.to:
        return Told(say("{name} may now play {who} as well.", name=scene.member(event.to), who=scene.name(event.who)))
    return Told(say("{who} no longer has a stand-in.", who=scene.name(event.who)))


@tells(campaign.DisputeOpened)
def dispute_opened(event: campaign.DisputeOpened, scene: Scene) -> Told:
    text = say("{by} disputes fight {fight} (dispute {n}).", by=scene.by, fight=event.fight, n=event.dispute)
    checks = {check: getattr(event.verdict, check) for check in ("log", "rules", "dice", "history")}
    about = say("about event {n}", n=event.event) if event.event else None
    return Told(text, working(about, say("the server's own audit: {checks}", checks=answers(checks))), event.text)


def answers(checks: dict[str, str]) -> Value:
    terms = NARRATION.terms
    return joined(", ", (say("{what} – {answer}", what=terms[one], answer=terms[checks[one]]) for one in checks))


@tells(campaign.DisputeDiscussed)
def dispute_discussed(event: campaign.DisputeDiscussed, scene: Scene) -> Told:
    return Told(say("{by} writes in dispute {n}.", by=scene.by, n=event.dispute), quote=event.text)


@tells(campaign.DisputeDecided)
def dispute_decided(event: campaign.DisputeDecided, scene: Scene) -> Told:
    text = say("{by} upholds dispute {n}.") if event.upheld else say("{by} rejects dispute {n}.")
    return Told(text.given(by=scene.by, n=event.dispute), quote=event.text)


@tells(sheets.CharacterAdded)
def character_added(event: sheets.CharacterAdded, scene: Scene) -> Told:
    sheet = scene.book.codec.show(event.sheet)
    # A full value says nothing new while the present one equals it.
    shown = {name: one for name, one in sheet.items() if one and one != sheet.get(name.partition("max_")[2])}
    return Told(say("{who} joins the campaign.", who=event.name), scene.fields(shown))


@tells(sheets.CharacterRenamed)
def character_renamed(event: sheets.CharacterRenamed, scene: Scene) -> Told:
    return Told(say("Character {id} is now called {name}.", id=event.who, name=event.name))


@tells(SheetChanged)
def sheet_changed(event: SheetChanged, scene: Scene) -> Told:
    return Told(say("The sheet changes for {who}.", who=scene.name(event.who)), scene.changes(event))


@tells(sheets.OrdersGiven)
def orders_given(event: sheets.OrdersGiven, scene: Scene) -> Told:
    return Told(say("{who} has new standing orders.", who=scene.name(event.who)), scene.fields(event.orders))


@tells(sheets.CharacterDied)
def character_died(event: sheets.CharacterDied, scene: Scene) -> Told:
    deaths = {
        "infection": say("{who} dies of the infection."),
        "wounds": say("{who} dies of their wounds."),
        "ruling": say("{who} dies, by the moderator's ruling."),
    }
    sum: Value | None = None
    if event.clock is not None:
        sum = say("time ran out: {time}", time=game_time(event.clock, scene.campaign.calendar))
    elif event.cause == "wounds" and scene.fight:
        pool = scene.fight.sheet(event.who).pool
        sum = then(scene.term(pool.name), pool.value, "≤", -pool.full)
    return Told(deaths.get(event.cause, say("{who} dies.")).given(who=scene.name(event.who)), sum, tone="grave")


@tells(sheets.CharacterRetired)
def character_retired(event: sheets.CharacterRetired, scene: Scene) -> Told:
    return Told(say("{who} leaves the story.", who=scene.name(event.who)))


@tells(sheets.CharacterReturned)
def character_returned(event: sheets.CharacterReturned, scene: Scene) -> Told:
    return Told(say("{who} is back among the living, free of any infection.", who=scene.name(event.who)), tone="good")


@tells(sheets.SecretsRevealed)
def secrets_revealed(event: sheets.SecretsRevealed, scene: Scene) -> Told:
    return Told(say("Everyone can now see the secret checks and rulings on {who}.", who=scene.name(event.who)))


def _bitten(who: str, hours: int, left: int, roll: "Value | None", scene: Scene) -> Told:
    text = say("{who} is bitten, and has at most {time} to live.", who=scene.name(who), time=duration(hours * 60))
    formula = scene.narration.bite_sum
    mark: Mark | None = "house" if formula else None  # Neither game gives the formula.
    return Told(text, working(roll, formula(hours, left, scene) if formula else None), tone="grave", mark=mark)


def _bite_roll(sides: int, face: int) -> Value:
    return say("{die}, and a 1 bites", die=die(sides, face))


@tells(infection.Bitten)
def bitten(event: infection.Bitten, scene: Scene) -> Told:
    sides = scene.fight.settings.bite_die if scene.fight else 1
    return _bitten(event.who, event.hours, event.left, _bite_roll(sides, 1) if sides > 1 else None, scene)


@tells(infection.BiteEscaped)
def bite_escaped(event: infection.BiteEscaped | infection.BiteChecked, scene: Scene) -> Told:
    text = say("{who} escapes a bite.", who=scene.name(event.who))
    return Told(text, _bite_roll(event.sides, event.face), tone="good", mark="house")


@tells(infection.BiteChecked)
def bite_checked(event: infection.BiteChecked, scene: Scene) -> Told:
    roll = _bite_roll(event.sides, event.face)
    told = _bitten(event.who, event.hours, event.left, roll, scene) if event.bitten else bite_escaped(event, scene)
    return told._replace(text=say("Secret check: {result}", result=told.text))


@tells(infection.Withheld)
def withheld(event: infection.Withheld, scene: Scene) -> Told:
    if event.bite:
        return Told(say("{who} faces a bite check. Its result is secret.", who=scene.name(event.who)))
    return Told(say("What was ruled on {who} is secret.", who=scene.name(event.who)))


@tells(infection.InfectionRuled)
def infection_ruled(event: infection.InfectionRuled | infection.InfectionRuledInSecret, scene: Scene) -> Told:
    who = scene.name(event.who)
    if event.hours is None:
        return Told(say("{who} is free of infection.", who=who), tone="good")
    return Told(
        say("{who} is infected, and has {time} to live.", who=who, time=duration(event.hours * 60)), tone="grave"
    )


@tells(infection.InfectionRuledInSecret)
def infection_ruled_in_secret(event: infection.InfectionRuledInSecret, scene: Scene) -> Told:
    told = infection_ruled(event, scene)
    return told._replace(text=say("Secret ruling: {result}", result=told.text), quote=event.reason)


@tells(InfectionTreated)
def infection_treated(event: InfectionTreated, scene: Scene) -> Told:
    """It never looks at the infection, which may be secret."""
    text = say("If {who} was infected, it is cured.")
    if event.hours:
        text = say("If {who} is infected, it kills {time} later.", time=duration(event.hours * 60))
    return Told(text.given(who=scene.name(event.who)), tone="good", mark="house")


@tells(infection.SecretRulingMade)
def secret_ruling_made(event: infection.SecretRulingMade, scene: Scene) -> Told:
    return aside(say("A secret ruling on {who} is recorded.", who=scene.name(event.who)))


@tells(infection.ClockAdvanced)
def clock_advanced(event: infection.ClockAdvanced, scene: Scene) -> Told:
    times = (game_time(clock, scene.campaign.calendar) for clock in (event.before, event.after))
    text = say("The clock of “{name}” moves on by {time}.") if event.group else say("The clock moves on by {time}.")
    name = group_called(event.group, scene) if event.group else ""
    return Told(text.given(name=name, time=duration(event.after - event.before)), joined(" → ", times))

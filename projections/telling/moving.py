"""The sentences for a move to another server, and for a declared restore."""

from projections.telling.narration import Narration, Scene, Told, aside
from tracker.language.phrases import listed, say, then
from tracker.rules.campaign.campaign_events import TokenRenewed
from tracker.rules.campaign.moving import CampaignClosed, CampaignContinued
from tracker.rules.campaign.restoring import FightResumed, LossRaised, RestoreDeclared

NARRATION = Narration()
tells = NARRATION.tells


@tells(CampaignClosed)
def campaign_closed(event: CampaignClosed, scene: Scene) -> Told:
    return Told(say("The campaign leaves this server. It goes on as {id}.", id=event.successor))


@tells(CampaignContinued)
def campaign_continued(event: CampaignContinued, scene: Scene) -> Told:
    move = event.move
    if move.consent:
        text = say("The campaign goes on here. Its id was {id}.", id=move.predecessor)
    else:
        text = say("The campaign goes on here, without the old host's consent. Its id was {id}.", id=move.predecessor)
    if not move.withheld:
        return Told(text)
    names = listed(scene.name(who) for who in move.withheld)
    return Told(then(text, say("The secret checks and rulings of {names} stayed behind.", names=names)))


@tells(TokenRenewed)
def token_renewed(event: TokenRenewed, scene: Scene) -> Told:
    return aside(say("{name} gets a link for this server.", name=scene.member(event.member)))


@tells(RestoreDeclared)
def restore_declared(event: RestoreDeclared, scene: Scene) -> Told:
    text = say("The campaign was restored from an older backup.")
    return Told(then(text, say("Events up to {n} were lost.", n=event.lost)) if event.lost else text)


@tells(LossRaised)
def loss_raised(event: LossRaised, scene: Scene) -> Told:
    return Told(say("Events up to {n} were lost.", n=event.lost))


@tells(FightResumed)
def fight_resumed(event: FightResumed, scene: Scene) -> Told:
    return Told(say("The fight goes on after a restore. Its next dice may have been seen before."))

"""The sentences for sealed encounters."""

from projections.telling.narration import Narration, Scene, Told
from projections.telling.phrases import say
from tracker.audit.seal_wording import prepared_sentence
from tracker.rules.campaign import sealing

NARRATION = Narration(
    commands={
        "seal_draft": say("{by} seals a draft."),
        "withdraw_seal": say("{by} withdraws a seal."),
        "unveil": say("{by} brings in what they had prepared."),
    }
)
tells = NARRATION.tells


@tells(sealing.DraftSealed)
def draft_sealed(event: sealing.DraftSealed, scene: Scene) -> Told:
    return Told(say("An encounter is prepared and sealed. It can no longer be changed unseen."))


@tells(sealing.SealWithdrawn)
def seal_withdrawn(event: sealing.SealWithdrawn, scene: Scene) -> Told:
    return Told(say("The seal from event {n} is withdrawn.", n=str(event.seal)))


@tells(sealing.SealOpened)
def seal_opened(event: sealing.SealOpened, scene: Scene) -> Told:
    seal = event.seal
    return Told(prepared_sentence(seal.n, seal.others, seal.withdrawn, seal.played, any_party=event.any_party))

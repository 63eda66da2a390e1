"""What an opened seal shows, in words."""

from tracker.language.phrases import Value, count, said, say, then

LIMIT = said(
    "A seal shows that the set-up, its NPCs and its kinds of enemy were fixed by then. It does not show why this "
    "encounter was played, and not another or none. It covers no setting, no player's sheet and no reinforcement."
)
AS_RECORDED = said("This proof takes the seal's place in the log and its counts as recorded. The export checks them.")


def prepared_sentence(before: int, others: int, withdrawn: int, played: int, *, any_party: bool) -> Value:
    rivals = count("{n} other was sealed when it was played.", "{n} others were sealed when it was played.", others)
    gone = say("Other seals that went while it stood: {withdrawn} withdrawn, {played} played.")
    return then(
        say("This encounter was prepared before event {n}.", n=str(before)),
        rivals if others else say("No other was sealed when it was played."),
        gone.given(withdrawn=withdrawn, played=played) if withdrawn or played else None,
        say("The party was chosen later.") if any_party else None,
    )

"""The sentences for commands. Most are bookkeeping, since the events that follow say the same and more."""

from projections.telling.narration import Scene, Told
from projections.telling.phrases import Value, joined, real_time, say, then, working
from tracker.rules.campaign.campaign_events import CommandGiven

COMMANDS = {
    "create_campaign": say("{by} creates the campaign."),
    "configure": say("{by} changes the settings."),
    "adopt_house_rules": say("{by} loads house rules."),
    "upgrade": say("{by} upgrades the campaign."),
    "close_campaign": say("{by} closes the campaign on this server."),
    "continue_campaign": say("The server's owner continues the campaign."),
    "claim_seat": say("A member takes their seat again."),
    "declare_restore": say("{by} declares a restore."),
    "raise_loss": say("{by} declares that the restore lost more."),
    "resume": say("{by} resumes the fight."),
    "add_member": say("{by} invites a member."),
    "change_member": say("{by} changes a member's seat."),
    "reissue_token": say("{by} asks for a new link."),
    "change_key": say("{by} changes a member's words."),
    "revoke_token": say("{by} revokes a link."),
    "hand_over": say("{by} hands the campaign over."),
    "restore_access": say("The server's owner restores a moderator's access."),
    "delegate": say("{by} changes who may play {who}."),
    "acknowledge": say("{by} acknowledges the flags of {who}."),
    "add_character": say("{by} enters a character."),
    "import_characters": say("{by} imports characters."),
    "give_orders": say("{by} gives standing orders for {who}."),
    "ruling": say("{by} makes a ruling on {who}."),
    "secret_ruling": say("{by} makes a secret ruling on {who}."),
    "reveal": say("{by} reveals what was secret about {who}."),
    "advance_clock": say("{by} moves the clock on."),
    "roll": say("{by} calls for a roll."),
    "open_dispute": say("{by} opens a dispute."),
    "discuss_dispute": say("{by} writes in a dispute."),
    "decide_dispute": say("{by} decides a dispute."),
    "start_fight": say("{by} sets up a fight."),
    "name_fight": say("{by} names the fight."),
    "reinforce": say("{by} brings in reinforcements."),
    "end": say("{by} ends the fight."),
    "rewind": say("{by} rewinds the fight."),
    "faces": say("{by} types in the dice."),
    "cut": say("{by} cuts the dice."),
    "beacon": say("The beacon's round has come."),
    "enrol": say("{by} enrols as a witness."),
    "anchor": say("{by} answers as a witness."),
    "link": say("{by} answers as a witness."),
    "cosign": say("{by} answers as a witness."),
    "drop_witness": say("{by} drops a witness."),
    "deadline": say("{by} changes the time limit."),
    "timeout": say("The time to answer has run out."),
}
ANNOUNCED = frozenset({"secret_ruling", "hand_over", "timeout"})


def command_given(event: CommandGiven, scene: Scene) -> Told:
    reason = event.args.get("reason")
    sentence = scene.narration.commands.get(event.command)
    text: Value
    if sentence:
        text = sentence.given(by=scene.by, who=scene.name(event.actor) if event.actor else say("nobody"))
    else:
        text = say("{by} gives the command “{command}”.", by=scene.by, command=scene.term(event.command))
        if rest := {name: value for name, value in event.args.items() if name != "reason"}:
            text = then(text, scene.value(rest))
    typed = say("typed faces: {faces}", faces=joined(", ", event.faces)) if event.faces else None
    told = (
        not sentence
        or event.command in scene.narration.announced
        or (reason and event.command not in ("roll", "ask_roll"))
    )
    return Told(
        text,
        None if told and not typed else working(real_time(event.at), typed),
        quote=reason if isinstance(reason, str) else None,
        who=event.actor,
        bookkeeping=not told,
    )

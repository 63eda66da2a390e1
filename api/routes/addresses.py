"""Where each command is posted, and what it answers with. A game's own commands are listed in `games/`."""

from functools import cache
from typing import NamedTuple

from api.per_game import of_game
from tracker.rules.commands import Command, Reply


class Address(NamedTuple):
    path: str | None
    """Under the campaign. A `{field}` in it fills that field. With none, the command has no route."""
    reply: Reply = "campaign"
    creates: bool = False
    dice: str | None = None
    """The field that holds dice as people type them."""


# By command. Adding a character, starting a fight and a fight's actions have their addresses from their base classes.
SHARED = {
    "configure": Address("settings"),
    "adopt_house_rules": Address("house-rules"),
    "upgrade": Address("upgrade"),
    "close_campaign": Address("close"),
    "enrol": Address("witnesses", "member"),
    "add_member": Address("members", "member", creates=True),
    "change_member": Address("members/{member}", "member"),
    "reissue_token": Address("members/{member}/reissue", "member"),
    "change_key": Address("members/{member}/key", "member"),
    "revoke_token": Address("members/{member}/revoke", "member"),
    "hand_over": Address("members/{member}/handover", "member"),
    "delegate": Address("characters/{character}/delegate", "sheet"),
    "give_orders": Address("characters/{character}/orders", "sheet"),
    "acknowledge": Address("characters/{character}/acknowledge", "sheet"),
    "reveal": Address("characters/{character}/reveal", "sheet"),
    "define_field": Address("fields", "field", creates=True),
    "change_field": Address("fields/{field}", "field"),
    "set_fields": Address("characters/{character}/fields", "sheet"),
    "submit_character": Address("submissions", "submission", creates=True),
    "accept_character": Address("submissions/{submission}/accept", "sheet", creates=True),
    "decline_character": Address("submissions/{submission}/decline"),
    "ruling": Address("rulings", "sheet", creates=True),
    "secret_ruling": Address("rulings/secret", "sheet", creates=True),
    "advance_clock": Address("clock/advance"),
    "transfer": Address("transfers", creates=True),
    "loot": Address("loot", creates=True),
    "form_group": Address("groups", "group", creates=True),
    "rename_group": Address("groups/{group}", "group"),
    "join_group": Address("groups/{group}/join", "group"),
    "meet": Address("groups/{group}/meet", "group"),
    "withdraw_seal": Address("seals/withdraw"),
    "roll": Address("rolls", "roll", creates=True, dice="dice"),
    "reveal_roll": Address("rolls/{roll}/reveal", "roll"),
    "ask_roll": Address("asks", creates=True, dice="dice"),
    "answer_ask": Address("asks/{ask}/roll", "roll", creates=True),
    "withdraw_ask": Address("asks/{ask}/withdraw"),
    "open_dispute": Address("disputes", "dispute", creates=True),
    "discuss_dispute": Address("disputes/{dispute}/comments", "dispute", creates=True),
    "decide_dispute": Address("disputes/{dispute}/decision", "dispute"),
}


@cache
def address_of(game: str, command: type[Command]) -> Address:
    """A command that is listed nowhere has the address that its class gives."""
    shared = {} if command.path else SHARED  # An older game's own command may have a shared one's name.
    listed = shared | of_game("api.routes.games", game, "ADDRESSES", dict[str, Address]())
    return listed.get(command.command) or Address(command.path, command.reply, command.creates)

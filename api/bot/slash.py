"""Declares the slash commands to Discord, in every language, with their suggestions."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from api.bot import orders, playing, tying
from api.bot.answering import Bot, Interaction, answer, asker_of, language_of
from api.bot.asking import Asker, folded
from api.bot.cards import MOST_CHOICES, Words, clipped
from api.bot.client import Refused, Unreachable
from api.bot.seat import CannotDo
from tracker.language.catalogue import LANGUAGES, Language
from tracker.language.phrases import Phrase, Value, say

# A slash or a colon keeps these names apart from the same words in other sentences.
_OPTIONS = {
    "dice": (say("dice:"), say("Such as 2d6+1")),
    "reason": (say("reason:"), say("What the roll is for")),
    "character": (say("character:"), say("Which character")),
    "item": (say("item:"), say("What to give")),
    "to": (say("to:"), say("A character, or the stash")),
    "count": (say("count:"), say("How many")),
    "code": (say("code:"), say("The code from your page")),
    "campaign": (say("campaign:"), say("Only if you moderate several")),
    "group": (say("group:"), say("Only this group's fights")),
    "language": (say("language:"), say("Of what everyone reads")),
    "story": (say("story:"), say("Post the rounds too, beside the buttons")),
}
Names = Callable[[Asker, Any], Awaitable[Mapping[str, Value]]]
"""What can be suggested, given the options that are filled in already."""


class Translator(app_commands.Translator):
    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        if "phrase" in string.extras and locale.value in LANGUAGES:
            return Words(locale.value).plain(string.extras["phrase"]).strip("/:")
        return None


def _marked(phrase: Phrase) -> app_commands.locale_str:
    return app_commands.locale_str(phrase.english.strip("/:"), phrase=phrase)


def _suggesting(names: Names) -> Any:
    async def suggest(interaction: Interaction, typed: str) -> list[Choice[str]]:
        asker, found = asker_of(interaction), list[Choice[str]]()
        with suppress(CannotDo, Refused, Unreachable):
            for key, name in (await names(asker, interaction.namespace)).items():
                if folded(typed) in folded(label := asker.words.plain(name)) and len(key) <= 100:
                    found.append(Choice(name=clipped(label, 100), value=key))
        return found[:MOST_CHOICES]

    return suggest


async def _own(asker: Asker, filled: Any) -> Mapping[str, Value]:
    return (await playing.scene_of(asker)).names(own=True)


async def _dead_first(asker: Asker, filled: Any) -> Mapping[str, Value]:
    scene = await playing.scene_of(asker)
    living = scene.names()
    return dict(sorted(scene.names(living=False).items(), key=lambda one: one[0] in living))


async def _things(asker: Asker, filled: Any) -> Mapping[str, Value]:
    scene = await playing.scene_of(asker)
    return await scene.things(scene.own(asker.words, filled.character))


async def _takers(asker: Asker, filled: Any) -> Mapping[str, Value]:
    scene = await playing.scene_of(asker)
    return scene.takers(scene.own(asker.words, filled.character))


async def _campaigns(asker: Asker, filled: Any) -> Mapping[str, Value]:
    return {seat.id: visit.campaign["name"] for seat, visit in await tying.moderated(asker)}


async def _groups(asker: Asker, filled: Any) -> Mapping[str, Value]:
    visits = [visit for seat, visit in await tying.moderated(asker) if filled.campaign in (None, seat.id)]
    return tying.groups_of(visits[0].campaign) if len(visits) == 1 else {}


async def _roll(interaction: Interaction, dice: Range[str, 1, 200], reason: Range[str, 1, 500] | None = None) -> None:
    await answer(interaction, lambda asker: playing.roll(asker, dice, reason))


async def _sheet(interaction: Interaction, character: str | None = None) -> None:
    await answer(interaction, lambda asker: playing.sheet(asker, character))


async def _give(
    interaction: Interaction, item: str, to: str, count: Range[int, 1, 100_000] = 1, character: str | None = None
) -> None:
    await answer(interaction, lambda asker: playing.give(asker, item, to, count, character))


async def _orders(interaction: Interaction, character: str | None = None) -> None:
    await answer(interaction, lambda asker: orders.show(asker, character))


async def _timers(interaction: Interaction) -> None:
    await answer(interaction, playing.timers)


async def _why(interaction: Interaction, character: str) -> None:
    await answer(interaction, lambda asker: playing.why(asker, character))


async def _link(interaction: Interaction, code: Range[str, 1, 40]) -> None:
    await answer(interaction, lambda asker: tying.link(asker, code))


async def _unlink(interaction: Interaction) -> None:
    await answer(interaction, tying.unlink)


async def _channel(
    interaction: Interaction,
    group: str | None = None,
    language: Language | None = None,
    story: bool = True,
    campaign: str | None = None,
) -> None:
    spoken = language or language_of(interaction.locale)
    await answer(interaction, lambda asker: tying.tie_channel(asker, campaign, group, spoken, story))


async def _leave(interaction: Interaction) -> None:
    await answer(interaction, tying.untie_channel)


_COMMANDS: list[tuple[Any, Phrase, Phrase, dict[str, Names]]] = [
    (_roll, say("/roll"), say("Roll dice, in the campaign's log"), {}),
    (_sheet, say("/sheet"), say("Show your sheet, to you alone"), {"character": _own}),
    (_give, say("/give"), say("Give gear to somebody"), {"character": _own, "item": _things, "to": _takers}),
    (_orders, say("/orders"), say("See and change your standing orders"), {"character": _own}),
    (_timers, say("/timers"), say("Show the infections, to you alone"), {}),
    (_why, say("/why"), say("Tell why a character died, fell or is infected"), {"character": _dead_first}),
    (_link, say("/link"), say("Tie your account to your seat"), {}),
    (_unlink, say("/unlink"), say("Untie your account, and have it forgotten"), {}),
    (_channel, say("/channel"), say("Moderator: play the fights here"), {"group": _groups, "campaign": _campaigns}),
    (_leave, say("/leave"), say("Moderator: untie this channel"), {}),
]
_FOR_CHANNEL_MANAGERS = (_channel, _leave)


def tree_for(bot: Bot) -> app_commands.CommandTree[Bot]:
    tree = app_commands.CommandTree(bot, allowed_contexts=app_commands.AppCommandContext(guild=True))
    for callback, name, about, suggestions in _COMMANDS:
        command = app_commands.Command[Any, ..., None](
            name=_marked(name), description=_marked(about), callback=callback
        )
        options = {one.name: _OPTIONS[one.name] for one in command.parameters}
        app_commands.rename(**{key: _marked(one[0]) for key, one in options.items()})(command)
        app_commands.describe(**{key: _marked(one[1]) for key, one in options.items()})(command)
        app_commands.autocomplete(**{key: _suggesting(names) for key, names in suggestions.items()})(command)
        if callback in _FOR_CHANNEL_MANAGERS:
            # Or a moderator could make the bot post in any channel that they can write in.
            command.default_permissions = discord.Permissions(manage_channels=True)
        tree.add_command(command)
    return tree

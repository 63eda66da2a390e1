"""Cards as discord.py's objects, within Discord's limits."""

from typing import Any

import discord
from discord import ui

from api.bot.cards import MOST_CHOICES, Card, Words, clipped
from tracker.language.phrases import say

TEXT_FIELD = "text"


def view_of(card: Card) -> ui.View:
    view = ui.View(timeout=None)
    for button in card.buttons:
        style = discord.ButtonStyle.primary if button.strong else discord.ButtonStyle.secondary
        view.add_item(ui.Button(label=clipped(button.label, 80), custom_id=button.id, style=style))
    for menu in card.menus:
        options = [
            discord.SelectOption(label=clipped(label, 100), value=key, default=key in menu.chosen)
            for key, label in menu.options.items()
        ][:MOST_CHOICES]
        least, most = (0, len(options)) if menu.several else (1, 1)
        view.add_item(
            ui.Select(custom_id=menu.id, placeholder=menu.prompt, options=options, min_values=least, max_values=most)
        )
    view.stop()  # The library keeps no stopped view. A press is known by its id alone.
    return view


def text_form(custom_id: str, words: Words) -> ui.Modal:
    title = words.plain(say("What happens"))
    form = ui.Modal(title=title, custom_id=custom_id)
    field = ui.TextInput[Any](custom_id=TEXT_FIELD, style=discord.TextStyle.paragraph, max_length=1_000)
    form.add_item(ui.Label(text=title, component=field))
    form.stop()
    return form

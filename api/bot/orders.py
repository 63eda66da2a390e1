"""Standing orders: read back as a sentence, with a menu for each part. A pick is saved at once."""

from api.bot.asking import Asker
from api.bot.cards import Card, Menu, Words
from api.bot.client import Json
from api.bot.game import OrderMenu
from api.bot.playing import Scene, scene_of
from api.bot.presses import STALE
from api.bot.seat import CannotDo

PREFIX = "orders:"


async def show(asker: Asker, character: str | None) -> Card:
    scene = await scene_of(asker)
    return await _card(scene, scene.own(asker.words, character), asker.words)


async def choose(asker: Asker, menu_id: str, values: list[str]) -> Card:
    _, campaign, who, name = menu_id.split(":")
    scene, words = await scene_of(asker), asker.words
    if campaign != scene.seat.id or who not in scene.names(own=True):
        raise CannotDo(STALE)
    async with scene.seat.turn:  # Two quick picks must not undo one another.
        sheet = await scene.seat.api.get(f"characters/{scene.played(words, who)['id']}")
        menu = (await _menus(scene, sheet)).get(name)
        if not (menu and {*values} <= {*menu.options} and (menu.several or len(values) == 1)):
            raise CannotDo(STALE)
        path, body = "characters/{character}/orders", scene.game.order_request(sheet, name, values)
        sheet = await scene.seat.give(scene.visit.campaign, path, "give_orders", body, words.language, character=who)
    return await _card(scene, sheet, words)


async def _menus(scene: Scene, sheet: Json) -> dict[str, OrderMenu]:
    others = {who: name for who, name in scene.names().items() if who != sheet["id"]}
    return scene.game.order_menus(sheet, scene.visit.campaign["version"], others, await scene.things(sheet))


async def _card(scene: Scene, sheet: Json, words: Words) -> Card:
    read = await scene.seat.api.get(f"characters/{sheet['id']}/orders", words.language)
    lines = [words.line(sheet["name"], "heading"), words.line(read["text"])]
    lines += [words.line(read["ahead"]["text"])] if read["ahead"] else []
    menus = tuple(
        Menu(
            f"{PREFIX}{scene.seat.id}:{sheet['id']}:{name}",
            words.plain(menu.prompt),
            {value: words.plain(label) for value, label in menu.options.items()},
            menu.chosen,
            menu.several,
        )
        for name, menu in (await _menus(scene, sheet)).items()
    )
    return Card(words.text(*lines), menus=menus)

"""Where the d20 game's commands between fights are posted."""

from api.routes.addresses import Address

ADDRESSES = {
    "rest": Address("rest"),
    "effort": Address("characters/{character}/effort", "sheet"),
    "use_item": Address("characters/{character}/use", "sheet"),
    "reload": Address("characters/{character}/reload", "sheet"),
    "unload": Address("characters/{character}/unload", "sheet"),
    "lure": Address("characters/{character}/lure", "sheet"),
    "define_weapon": Address("library/weapons", "library", creates=True, dice="damage"),
    "define_item": Address("library/items", "library", creates=True),
    "define_enemy": Address("library/enemies", "library", creates=True),
}

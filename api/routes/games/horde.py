"""Where the horde game's commands between fights are posted."""

from api.routes.addresses import Address

ADDRESSES = {
    "rest": Address("rest"),
    "repair": Address("characters/{character}/repair", "sheet"),
    "use_item": Address("characters/{character}/use", "sheet"),
    "define_item": Address("library/items", "library", creates=True),
}

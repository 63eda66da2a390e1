"""Where the horde game's commands between fights are posted."""

from api.routes.addresses import Address

ADDRESSES = {
    "rest": Address("rest"),
    "repair": Address("characters/{character}/repair", "sheet"),
}

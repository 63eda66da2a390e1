"""Members' Ed25519 keys: the words that people compare, and the points that no key or signature may use."""

from tracker.fairness.hashing import tagged

FINGERPRINT_WORDS = 8
"""Each stands for one byte."""

# People have posted fingerprints made of these, so neither the words nor their order can change.
_WORDS = """
acorn album amber anchor angel ant apple apron arrow atlas autumn axe bacon badge bamboo banana
banjo barrel basket beach bell bench berry bicycle bird bishop blanket boat bone book bottle bread
brick bridge broom bucket butter cabin cactus camel candle canoe canyon carpet carrot castle cat chain
chalk cheese cherry circus clock cloud coat cobra coffee comet copper coral cotton cow crab crown
daisy dance desert diamond doctor dog dolphin donkey door dragon drum duck eagle earth echo egg
elbow elephant engine falcon farm feather fence ferry finger fire fish flag flute forest fork fox
frog garden garlic gate ghost giant ginger glass glove goat gold gorilla grape guitar hammer harbour
harp hat helmet hill honey hook horse hotel house ice igloo ink insect iron island ivory
jacket jaguar jam jelly jewel judge juice jungle kayak kettle key king kitchen kite koala ladder
lake lamp lantern leaf lemon letter lion lizard lobster magnet mango map marble mask meadow melon
milk mirror monkey moon mountain mouse music nail napkin needle nest night noodle nurse nut oak
ocean olive onion opera orange otter oven owl paint panda paper parrot peach pencil pepper piano
pillow pirate planet plum pocket potato puzzle queen quilt rabbit radio rain raven ribbon rice river
robot rocket rope rose ruby saddle salad sand school shadow sheep shovel silver snow soap spider
spoon star stone sugar summer swan table tent thunder tiger tomato tower train tree trumpet tulip
tunnel turtle umbrella uncle valley velvet village violin volcano wagon walnut water window wolf yellow zebra
"""
WORDS = tuple(_WORDS.split())

_FIELD = 2**255 - 19
_ORDER_EIGHT = 2707385501144840649318225287225658788936804267575313519463743609750303402022
_SMALL_ORDER = frozenset({0, 1, _FIELD - 1, _ORDER_EIGHT, _FIELD - _ORDER_EIGHT})
"""The y of each of the eight points."""


def fingerprint(key: bytes) -> str:
    return " ".join(WORDS[byte] for byte in tagged("fingerprint", key)[:FINGERPRINT_WORDS])


def is_weak(point: bytes) -> bool:
    """Of small order, or not in its shortest spelling. Libraries disagree on whether such signatures hold."""
    y = int.from_bytes(point, "little") % 2**255
    return y >= _FIELD or y in _SMALL_ORDER

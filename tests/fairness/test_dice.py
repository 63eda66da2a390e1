from collections import Counter
from math import sqrt
from operator import mul

import pytest

from tracker.fairness import dice
from tracker.fairness.hashing import tagged, u32

CHAIN = dice.chain(bytes(range(32)))


def test_a_whole_chain_leads_from_its_seed_to_its_anchor():
    links = list(CHAIN)
    assert (len(links), links[dice.THROWS]) == (dice.THROWS + 1, bytes(range(32)))
    assert links[:-1] == [tagged("link", link) for link in links[1:]]


def test_a_number_from_the_unfair_tail_is_drawn_again():
    # No real die is large enough to meet the tail, so the formula is followed by hand for one that is.
    sides, key, label = 2**32 - 65535, CHAIN[1], "a"

    class Tail:
        def __init__(self):
            self.first = dice._first_eight
            self.draws = 0

        def __call__(self, digest):
            self.draws += 1
            return (2**64 - 2**64 % sides,) if self.draws == 1 else self.first(digest)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dice, "_first_eight", Tail())
        face = dice.face(key, label, sides)
    assert face == int.from_bytes(tagged("die", key, b"a", u32(sides), u32(1))[:8], "big") % sides + 1


def chi_square_z(faces, sides):
    """Pearson's statistic as a standard normal score, by Wilson and Hilferty's cube root."""
    counts, expected, freedom = Counter(faces), len(faces) / sides, sides - 1
    statistic = sum((counts[face] - expected) ** 2 / expected for face in range(1, sides + 1))
    spread = 2 / (9 * freedom)
    return ((statistic / freedom) ** (1 / 3) - (1 - spread)) / sqrt(spread)


def serial_z(faces, sides, lag):
    centred = [face - (sides + 1) / 2 for face in faces]
    return sum(map(mul, centred, centred[lag:])) / ((sides**2 - 1) / 12) / sqrt(len(faces) - lag)


DICE_A_THROW = 250
SUSPICIOUS = 3.29  # one in a thousand, both tails together


@pytest.mark.parametrize("sides", [2, 6, 10, 20, 100])
def test_a_million_faces_are_even_and_unrelated(sides):
    labels = [f"r1/zombies/{chance}/defence/c1" for chance in range(DICE_A_THROW)]
    keys = [dice.throw_key(CHAIN[0], i, CHAIN[i], b"") for i in range(1, 4001)]
    faces = [dice.face(key, label, sides) for key in keys for label in labels]
    assert len(faces) == 1_000_000
    assert set(faces) == set(range(1, sides + 1))
    assert abs(chi_square_z(faces, sides)) < SUSPICIOUS
    assert abs(serial_z(faces, sides, 1)) < SUSPICIOUS  # one die and the next
    assert abs(serial_z(faces, sides, DICE_A_THROW)) < SUSPICIOUS  # one die in one throw and the next


def test_those_tests_notice_loaded_dice():
    fair = [dice.face(CHAIN[1], str(i), 6) for i in range(50_000)]
    assert chi_square_z([6 if i % 50 == 0 else face for i, face in enumerate(fair)], 6) > SUSPICIOUS
    assert serial_z([fair[i - 1] if i % 20 == 0 else face for i, face in enumerate(fair)], 6, 1) > SUSPICIOUS

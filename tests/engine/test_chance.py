import hashlib
import hmac
from collections import Counter

from engine.chance import Chance, Seed, _below, roll_at, shuffle_at

SEED = Seed("ab" * 32, mix="7")


def test_dice_follow_the_documented_recipe():
    digest = hmac.new(b"\xab" * 32, b"7/ash/2/0", hashlib.sha256).digest()
    expected = tuple(int.from_bytes(digest[at : at + 4], "big") % 6 + 1 for at in (0, 4, 8))
    assert roll_at(SEED, "ash", 2, 3, 6) == expected


def test_words_that_would_bias_a_die_are_passed_over():
    assert _below(iter([2**32 - 1, 2**32 - 4, 2**32 - 5]), 6) == 5


def test_every_order_of_a_shuffle_is_about_as_likely():
    orders = Counter(shuffle_at(SEED, "ash", counter, 3) for counter in range(6000))
    assert len(orders) == 6
    assert all(900 < times < 1100 for times in orders.values())


def test_one_stream_does_not_disturb_another():
    busy, quiet = Chance(SEED), Chance(SEED)
    busy.roll("wren", 3, 6, by=2)
    assert busy.roll("ash", 20, 6, by=1) == quiet.roll("ash", 20, 6, by=1)
    assert SEED.counters == {}


def test_the_first_draw_fixes_the_mix():
    first, other = Chance(Seed("ab" * 32), 111), Chance(Seed("ab" * 32), 222)
    assert first.roll("ash", 20, 6, by=1) != other.roll("ash", 20, 6, by=1)
    later = Chance(first.seed, 333)
    later.roll("ash", 1, 6, by=1)
    assert later.seed.mix == "111"

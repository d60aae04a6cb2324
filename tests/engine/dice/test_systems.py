from collections import Counter
from fractions import Fraction

import pytest

from engine.dice.notation import parse
from engine.dice.odds import odds, outcome_odds
from engine.dice.roller import roll
from tests.support.dice_odds import every_roll


@pytest.mark.parametrize(
    ("typed", "faces", "total", "outcome"),
    [
        ("pbta+1", [4, 5], 10, "Strong hit"),
        ("pbta", [4, 5], 9, "Weak hit"),
        ("pbta-1", [4, 3], 6, "Miss"),
        ("fitd3", [6, 2, 6], 6, "Critical success"),
        ("fitd3", [6, 2, 5], 6, "Full success"),
        ("fitd2", [4, 1], 4, "Partial success"),
        ("fitd1", [3], 3, "Bad outcome"),
        ("fitd0", [6, 6], 6, "Full success"),
        ("fitd0", [6, 3], 3, "Bad outcome"),
        ("sw8", [3, 2], 3, "Failure"),
        ("sw8", [2, 4], 4, "Success"),
        ("sw8+1", [7, 2], 8, "Success with 1 raise"),
        ("sw4", [1, 6, 6, 1], 13, "Success with 2 raises"),
        ("sw8 vs 6", [5, 2], 5, "Failure"),
        ("sw8+5", [1, 1], 6, "Critical failure"),
        ("fate+2", [3, 3, 2, 1], 3, "Good"),
        ("fate", [1, 1, 2, 2], -2, "Terrible"),
        ("fate+5", [3, 3, 3, 3], 9, "Legendary"),
        ("fate+2 vs 2", [2, 2, 2, 2], 2, "Tie"),
        ("fate+4>=1", [2, 2, 2, 2], 4, "Success with style"),
        ("2cod", [10, 7, 8], 2, "Success"),
        ("2cod9", [9, 1, 2], 1, "Success"),
        ("3cod8", [8, 8, 8, 9, 9, 1, 1, 1], 5, "Exceptional success"),
        ("2codr", [1, 8, 10, 3], 2, "Success"),
        ("1cod", [1], 0, "Failure"),
        ("0cod", [1], 0, "Dramatic failure"),
        ("0cod", [9], 0, "Failure"),
        ("0cod", [10], 1, "Success"),
        ("0cod9", [9], 0, "Failure"),
        ("0codr", [1], 0, "Dramatic failure"),
        ("0codr", [10], 1, "Success"),
        ("0codr", [9, 10], 1, "Success"),
        ("0codr", [2, 5], 0, "Failure"),
        ("0codr", [2, 1], 0, "Dramatic failure"),
        ("3yz", [6, 5, 6], 2, "Success"),
        ("1yz", [5], 0, "Failure"),
        ("ironsworn+2", [4, 5, 3], 6, "Strong hit"),
        ("iron+2", [4, 6, 3], 6, "Weak hit"),
        ("iron+9", [6, 10, 10], 10, "Miss with a match"),
        ("iron", [3, 2, 2], 3, "Strong hit with a match"),
        ("iron", [3, 3, 9], 3, "Miss"),
        ("dheart+1", [9, 4], 14, "With Hope"),
        ("dheart dc 14", [4, 9], 13, "Failure with Fear"),
        ("dheart+1d6>=14", [9, 4, 1], 14, "Success with Hope"),
        ("dheart>=20", [1, 1], 2, "Critical success"),
        ("dheart+1 adv", [9, 4, 4], 18, "With Hope"),
        ("dheart dis +1 vs 14", [4, 9, 1], 13, "Failure with Fear"),
        ("dheart agility +2 vs 14 with advantage", [3, 3, 1], 9, "Critical success"),
        ("dheartgm+2 adv", [3, 20], 22, "Critical success"),
        ("coc60", [1], 1, "Critical success"),
        ("coc60", [12], 12, "Extreme success"),
        ("coc60", [30], 30, "Hard success"),
        ("coc60", [60], 60, "Regular success"),
        ("coc50", [96], 96, "Failure"),
        ("coc49", [96], 96, "Fumble"),
        ("coc60b", [8, 3, 4], 24, "Hard success"),
        ("coc60p2", [1, 10, 3, 10], 100, "Fumble"),
        ("sr4", [5, 6, 1, 1], 2, "2 hits"),
        ("sr4", [5, 1, 1, 1], 1, "Glitch"),
        ("sr4", [4, 1, 1, 1], 0, "Critical glitch"),
        ("sr3>=1", [5, 1, 1], 1, "Success with a glitch"),
        ("sr2>=2", [5, 4], 1, "Failure"),
    ],
)
def test_each_system_names_its_outcome(dice, typed, faces, total, outcome):
    dice.load(*faces)
    (result,) = roll(parse(typed))
    assert (result.total, str(result.outcome)) == (total, outcome)
    assert sum(len(pool.faces) for pool in result.pools) == len(faces)


@pytest.mark.parametrize(
    "typed",
    [
        *("pbta+1", "fitd3", "fitd0", "fate+1>=2", "0cod", "0codr", "iron+5", "dheart>=13"),
        *("dheart dis vs 9", "sr3", "coc45"),
    ],
)
def test_the_odds_of_outcomes_are_those_of_the_roller(typed):
    request, chances = parse(typed), Counter()
    for result, chance in every_roll(request):
        chances[str(result.outcome)] += chance
    assert outcome_odds(request.expressions[0].check) == chances


def test_a_bonus_die_has_the_chances_of_the_rulebooks_dice():
    """There the units die shows 0 to 9, and 00 with 0 is 100."""
    tens = range(0, 100, 10)
    book = Counter(min(a + u or 100, b + u or 100) for a in tens for b in tens for u in range(10))
    found = odds(parse("coc50b").expressions[0].term)
    assert {n: Fraction(ways * 1000, found.out_of) for n, ways in found.ways.items()} == book


def test_too_many_dice_for_outcomes_is_said():
    assert outcome_odds(parse("sr40").expressions[0].check) is None

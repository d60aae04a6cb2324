from collections import Counter
from fractions import Fraction

import pytest

from engine.dice.notation import parse
from engine.dice.odds import odds
from engine.refusal import Refusal
from tests.support.dice_odds import every_roll


def odds_of(text):
    return odds(parse(text).expressions[0].term)


def by_the_roller(text, least=0):
    chances = Counter()
    for result, chance in every_roll(parse(text), least):
        chances[result.total] += chance
    return chances


@pytest.mark.parametrize(
    "text",
    [
        *("3d6", "4dF", "3d1", "4d6dl1", "4d4dh1", "2d20kh1", "3d8kl2", "3d4kh3", "4d4>=3"),
        *("4d4kh2>2", "2d6ro<3", "3d4ro1kh2", "(1d4+1)*2", "2d6/d3-d4", "-d4*d4", "3dFkl2"),
        *("3d4mi2ma3", "3d4mi2kh2", "4d4km2", "4d4kh3dl1", "3d4p<3", "3d4>=3f1", "3d4 t2ds4"),
        *("2d4xo", "2d4ra1", "2d4xo>2kh2", "3d4sf1", "3d4odd", "2d4ms>(d4)", "d66", "2d[0,0,7]"),
        *("{2d4,d6,3}kh1", "{2d4,d6,3}dl1", "{2d4+d6+1}kh2", "{2d4+1}>=4", "{2d4,d6}>=5f2"),
        *("(d3)d4", "d(d4)", "(d2)d(d3)kh1", "ceil(2d4/3)", "max(d4,d6)*1.5", "d4^d2", "d8%d3"),
        *("avrae: 3d4k3", "avrae: 4d3kh1kl1", "avrae: 3d4rol1", "avrae: 2d4/3+d2>1", "3dcc0"),
        *("maiden: 2d4 e3 r1", "maiden: 2d4 i1 e4", "maiden: 2d3 adv1 e3", "foundry: 3d4kh2r1"),
        *("roll20: d6/4", "foundry: 2d3kh5", "avrae: 0d6+()", "avrae: 3d3ph1mi2kl1"),
    ],
)
def test_the_odds_are_those_of_the_roller(text):
    found = odds_of(text)
    chances = {total: Fraction(ways, found.out_of) for total, ways in found.ways.items()}
    assert chances == by_the_roller(text)


@pytest.mark.parametrize(
    "text",
    [
        "2d4!p",
        "2d4!!kh1",
        "{d4!,d6!}kh1",
        "{2d4!!}>=6",
        "maiden: d4 adv1 ie4",
        "maiden: 2d4 ie4 r1 t3",
    ],
)
def test_the_odds_of_endless_dice_are_those_of_the_roller(text):
    found, seen = odds_of(text), by_the_roller(text, Fraction(1, 20_000))
    unseen = 1 - sum(seen.values())
    assert unseen < 0.002
    for total, ways in found.ways.items():
        assert -1e-9 < Fraction(ways, found.out_of) - seen[total] <= unseen + 1e-9


def test_endless_rerolls_leave_the_other_faces_even():
    assert odds_of("d6rr<3").ways == {3: 1, 4: 1, 5: 1, 6: 1}


def test_explosions_are_followed_until_they_no_longer_matter():
    found = odds_of("1d6!")
    assert found.endless
    assert found.chance(lambda total: total == 6) == 0
    assert found.chance(lambda total: total == 14) == Fraction(1, 216)
    assert float(found.mean) == pytest.approx(4.2, abs=1e-9)
    assert float(odds_of("5d10!>=8").mean) == pytest.approx(5 / 3, abs=1e-9)


def test_quantiles():
    found = odds_of("d4")
    assert [found.quantile(Fraction(n, 8)) for n in (1, 2, 3, 8)] == [1, 1, 2, 4]


@pytest.mark.parametrize(("text", "highest"), [("100d20", 2000), ("20d20kh10", 200)])
def test_what_the_refusal_offers_can_be_worked_out(text, highest):
    assert max(odds_of(text).ways) == highest


@pytest.mark.parametrize("text", ["9d9!kh1", "d6/(d2-1)", "9d9x2=9"])
def test_what_cannot_be_worked_out_is_refused(text):
    with pytest.raises(Refusal):
        odds_of(text)

from collections import Counter
from fractions import Fraction

import pytest

from engine.dice.notation import parse
from engine.dice.odds import odds
from engine.dice.roller import roll
from engine.refusal import Refusal


def odds_of(text):
    return odds(parse(text).expressions[0].term)


def every_roll(text, monkeypatch):
    """The chance of each total, by leading the roller through every run of faces."""
    chances, runs = Counter(), [((), Fraction(1))]
    while runs:
        run, chance = runs.pop()
        faces = iter(run)

        def throw(sides, faces=faces):
            if (face := next(faces, None)) is None:
                raise LookupError(sides)
            return face

        monkeypatch.setattr("engine.dice.roller.randbelow", throw)
        try:
            chances[roll(parse(text))[0].total] += chance
        except LookupError as needed:
            (sides,) = needed.args
            runs += [((*run, face), chance / sides) for face in range(sides)]
    return chances


@pytest.mark.parametrize(
    "text",
    [
        *("3d6", "4dF", "3d1", "4d6dl1", "4d4dh1", "2d20kh1", "3d8kl2", "3d4kh3", "4d4>=3"),
        *("4d4kh2>2", "2d6ro<3", "3d4ro1kh2", "(1d4+1)*2", "2d6/d3-d4", "-d4*d4", "3dFkl2"),
    ],
)
def test_the_odds_are_those_of_the_roller(text, monkeypatch):
    found = odds_of(text)
    chances = {total: Fraction(ways, found.out_of) for total, ways in found.ways.items()}
    assert chances == every_roll(text, monkeypatch)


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


@pytest.mark.parametrize(
    "text", ["1000d10000", "d10000*d10000", "1000d100kh500", "d10000!2", "9d9!kh1", "d6/(d2-1)"]
)
def test_what_cannot_be_worked_out_is_refused(text):
    with pytest.raises(Refusal):
        odds_of(text)

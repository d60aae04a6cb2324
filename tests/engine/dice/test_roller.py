import pytest

from engine.dice.notation import parse
from engine.dice.roller import roll
from engine.refusal import Refusal


@pytest.mark.parametrize(
    ("text", "faces", "total", "shown"),
    [
        ("3d6", [5, 4, 2], 11, [5, 4, 2]),
        ("2d10−2", [3, 9], 10, [3, 9]),
        ("4dF", [1, 2, 3, 3], 1, [-1, 0, 1, 1]),
        ("2d20kh1", [4, 17], 17, [None, 17]),
        ("2d20kl1", [4, 17], 4, [4, None]),
        ("4d6dl1", [3, 3, 6, 5], 14, [None, 3, 6, 5]),
        ("4d6dh1", [3, 3, 6, 5], 11, [3, 3, None, 5]),
        ("2d6!", [6, 6, 1, 2], 15, [6, 6, 1, 2]),
        ("2d6!dl1", [6, 3, 2], 9, [6, 3, None]),
        ("1d6ro1", [1, 1], 1, [None, 1]),
        ("1d6rr<3", [1, 2, 5], 5, [None, None, 5]),
        ("4d10>=8+1", [8, 7, 10, 1], 3, [8, 7, 10, 1]),
        ("3d6s", [5, 1, 3], 9, [1, 3, 5]),
        ("3d6sd", [3, 1, 5], 9, [5, 3, 1]),
        ("(1d4+1)*2", [3], 8, [3]),
        ("1d4+1*2", [3], 5, [3]),
        ("10-1d4-2", [3], 5, [3]),
        ("-1d4/2", [3], -2, [3]),
    ],
)
def test_the_total_follows_from_the_faces(dice, text, faces, total, shown):
    dice.load(*faces)
    (result,) = roll(parse(text))
    assert result.total == total
    assert [die.face if die.kept else None for die in result.pools[0].thrown] == shown


def test_several_rolls_are_made_apart(dice):
    dice.load(9, 10, 4)
    results = roll(parse("2x d20+5>=15; d6"))
    assert [(each.total, each.passed) for each in results] == [(14, False), (15, True), (4, None)]


def test_explosions_count_towards_the_limit(dice):
    dice.load(*[6] * 999, 1)
    assert roll(parse("1d6!"))[0].total == 5995
    dice.load(*[6] * 1000)
    with pytest.raises(Refusal, match="1,000 dice"):
        roll(parse("1d6!"))


def test_dividing_by_zero_is_refused():
    with pytest.raises(Refusal, match="zero"):
        roll(parse("d6/(d1-1)"))


def test_real_dice_show_every_face_and_no_other():
    (result,) = roll(parse("1000d6"))
    assert {die.face for die in result.pools[0].thrown} == {1, 2, 3, 4, 5, 6}

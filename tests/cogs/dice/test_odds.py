from fractions import Fraction
from itertools import product

import pytest

from cogs.dice.spread import percent


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


def rows(shown):
    return [row.split() for row in shown.content.split("```")[1].strip().split("\n")[1:]]


async def test_an_expression_has_a_table_and_a_chart(ann):
    shown = (await ann.run("odds dice", dice="3d6")).response
    assert shown.ephemeral and shown.attachments and shown.content.startswith("**10.5** on average")
    assert rows(shown)[8] == ["11", "12.5%", "50.0%"] and len(rows(shown)) == 16


async def test_a_target_comes_first(ann):
    shown = (await ann.run("odds dice", dice="2d20kh1+5>=15", public=True)).response
    assert not shown.ephemeral and shown.content.startswith("**79.8%** that `2d20kh1+5` gives 15")


async def test_any_spread_fits_one_message_and_adds_up(ann):
    for typed in [
        "d1",
        "d100",
        "100d20",
        "3d6!",
        "-d6!",
        "d20*d20",
        "8d10!>=8",
        "4dF",
        "d4*999999",
        "d20*1.5",
        "sw8",
        "d6*9^29*9^29*9^29",
    ]:
        shown = (await ann.run("odds dice", dice=typed)).response
        shares = [float(row[-2].strip("<>%")) for row in rows(shown)]
        assert len(shares) <= 21 and sum(shares) == pytest.approx(100, abs=1), typed
        assert [each.filename for each in shown.attachments] == ["picture.png"]


async def test_what_is_too_much_is_refused(ann):
    for typed, words in [("1000d10000", "too many outcomes"), ("d6;d8", "one roll"), ("d", "➜")]:
        shown = (await ann.run("odds dice", dice=typed, public=True)).response
        assert shown.ephemeral and words in shown.content


async def test_it_reads_dice_as_roll_does_and_says_how(ann):
    shown = (await ann.run("odds dice", dice="d20+5>=15 adv")).response.content
    assert shown.startswith("**79.8%**") and "keeping the highest" in shown
    shown = (await ann.run("odds dice", dice="6d10>7", dialect="roll20")).response.content
    assert shown.startswith("**2.4** successes") and "counting 7 or more" in shown
    assert "**6** on average" in (await ann.run("odds dice", dice="d6 fire + d4")).response.content
    await ann.run("odds dice", dice="d6r1", public=True)
    await ann.press("1. Roll20")
    assert ann.stage.messages()[-1].content.startswith("**4** on average")


async def test_a_named_system_has_the_odds_of_its_outcomes(ann):
    shown = (await ann.run("odds dice", dice="pbta+1")).response.content
    assert "- Miss: 27.8%\n- Weak hit: 44.4%\n- Strong hit: 27.8%" in shown
    assert "not each named outcome" in (await ann.run("odds dice", dice="sr30")).response.content


async def test_no_counting_is_done_in_the_bots_own_process(ann, monkeypatch):
    monkeypatch.setattr("engine.dice.odds.summary.odds", None)
    assert "Full success" in (await ann.run("odds dice", dice="fitd2")).response.content


async def test_a_target_in_words(ann):
    shown = (await ann.run("odds dice", dice="d20 stealth +5 vs 15")).response.content
    assert shown.startswith("**55.0%** that `1d20[stealth]+5` gives 15 or more")


async def test_a_dream_skate_test(ann):
    shown = (await ann.run("odds skate", skill=4, wakefulness=4, scry=1)).response
    wins = [
        roll.count(6) > 1 or (roll.count(1) < 2 and sum(roll) + 4 > 4 + card + 1)
        for card in range(1, 11)
        for roll in product(range(1, 7), repeat=3)
    ]
    assert shown.content.startswith(f"**{sum(wins) / len(wins):.1%}** to succeed")
    assert rows(shown)[0] == ["A", "6", "92.6%"] and rows(shown)[9] == ["10", "15", "37.5%"]


async def test_a_dreamchaser_check(ann):
    text = (await ann.run("odds chaser", ann.dm, soul=6, strategy=4)).response.content
    assert text.startswith("**65%**")
    assert "Double Success: **15%** (3% Critical Success)" in text
    assert "No Success: **35%** (5% Critical Failure)" in text
    text = (await ann.run("odds chaser", soul=6, equal_succeeds=True)).response.content
    assert "Double Success: **18%**" in text


def test_only_the_impossible_and_the_certain_show_as_such():
    shares = [0, Fraction(1, 10**6), Fraction(1, 16), 1 - Fraction(1, 10**6), 1]
    assert list(map(percent, shares)) == ["0%", "<0.1%", "6.3%", ">99.9%", "100%"]

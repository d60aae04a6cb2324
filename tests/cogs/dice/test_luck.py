import pytest

from cogs.dice.ledger import DELAY, LUCK
from engine.dice.luck import Luck, Tally
from engine.store import Unsaved, erasures


@pytest.fixture
def settings():
    return {"extensions": ("tests.pig.cog",)}


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


async def test_luck_is_private_and_survives_a_restart(stage, ann, dice):
    assert "No dice yet" in (await ann.run("luck")).response.content
    dice.load(6, 6, 1, 3)
    await ann.run("roll", dice="4d6dl1+4dF+d7")
    await stage.restart()
    dice.load(*[20] * 18)
    await ann.run("roll", dice="18d20")
    shown = (await ann.run("luck")).response
    assert shown.ephemeral and shown.content.startswith("**Running high.** Your 22 dice")
    assert "**d6** × 4: average 4.00 (expected 3.5). 1 one and 2 top faces" in shown.content


async def test_game_dice_count_for_their_roller_alone(stage, ann, dice):
    bo = stage.person("Bo")
    await ann.run("pig", opponent=bo)
    await ann.fill(stakes="luck")
    dice.load(5)
    await ann.press("Roll")
    assert "**d6** × 1: average 5.00" in (await ann.run("luck")).response.content
    assert "No dice yet" in (await bo.run("luck")).response.content


async def test_tallies_are_saved_soon_and_wait_out_an_outage(stage, ann, dice, monkeypatch):
    async def down(*args):
        raise Unsaved

    shelf = stage.bot.store.shelf
    dice.load(4)
    await ann.run("roll", dice="d4")
    with monkeypatch.context() as outage:
        outage.setattr(shelf, "change", down)
        await stage.wait(DELAY + 1)
    assert await shelf.get(LUCK, ann.id) is None
    await stage.wait(DELAY + 1)
    assert await shelf.get(LUCK, ann.id) == Luck({4: Tally(1, 4, 0, 1)})


def test_the_percentile_follows_the_normal_curve():
    assert Luck({6: Tally(100, 350)}).percentile == 0.5
    # One standard deviation of 420 d6 is 35.
    assert Luck({6: Tally(420, 1470 - 35)}).percentile == pytest.approx(0.1587, abs=1e-4)


async def test_dice_are_dropped_if_another_process_erased_their_roller(stage, ann, monkeypatch):
    monkeypatch.setattr(stage.bot.store, "shared", True)
    await ann.run("roll", dice="3d6")
    await erasures.record(stage.bot.store, ann.id)
    assert "No dice yet" in (await ann.run("luck")).response.content
    await stage.wait(1)
    await ann.run("roll", dice="2d6")
    assert "**d6** × 2" in (await ann.run("luck")).response.content

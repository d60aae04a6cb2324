"""Two friends who take turns as GM, from Quick start on."""

import pytest

from ops.playground.stage import labels
from tests.support.chaser_play import private
from tests.support.places import files_of, said_in


@pytest.fixture
async def pair(stage):
    """The GM is being asked whether to skip the set-up."""
    gm, ann = stage.person("gm"), stage.person("ann")
    await gm.run("chaser start")
    await ann.press("Quick start")
    await gm.press("Quick start")
    return gm, ann


async def test_quick_start_takes_a_ready_made_dream(stage, pair):
    gm, _ = pair
    await gm.choose("Take another Dream", "Get the band home")
    await gm.press("Begin play")
    assert "**The Dream:** Get the band home" in said_in(stage, stage.channel)


async def test_quick_start_takes_a_typed_dream(stage, pair):
    gm, _ = pair
    await gm.press("Type our own Dream")
    await gm.fill(dream="Free the harbour press")
    assert "**The Dream:** Free the harbour press" in said_in(stage, stage.channel)
    assert "Roll a check" in labels(gm.find("Dream Map"))


async def test_quick_start_offers_a_pitch_first(stage, pair):
    gm, ann = pair
    await ann.press("Pitch a Dream")
    await ann.fill(dream="Tame the sea")
    assert "**The Dream:** Tame the sea" in private(await gm.press("Quick start"))


async def test_the_seat_passes_in_one_tap_and_both_write_epilogues(stage, pair):
    gm, ann = pair
    await gm.press("Begin play")
    await gm.press("Notes")
    await gm.fill(notes="The mayor did it")
    await gm.run("chaser gm")
    await gm.press("A character for me too")
    await gm.press("Fill in the rest")
    await gm.press("Desk")
    assert "You now play **Osric**" in private(await gm.press("Pass the seat"))
    assert "is now the GM" in said_in(stage, stage.channel)
    assert "mayor" not in private(await ann.run("chaser gm"))
    exported = await ann.run("chaser export")
    assert "mayor" not in str(await files_of(exported))
    assert "only your own desk" in private(exported)
    assert all(b"mayor" in one for one in (await files_of(await gm.run("chaser export"))).values())
    assert "mayor" not in str(await files_of(await gm.press("A copy for the players")))
    await ann.run("chaser gm")
    await ann.press("Pass the seat")
    assert "mayor" in private(await gm.run("chaser gm"))
    await gm.run("chaser milestone")
    await gm.press("The Dream is achieved")
    await gm.press("Yes, it is achieved")
    for whose in ("Osric", "The world"):
        await gm.press("Write an epilogue")
        await gm.press(whose)
        await gm.fill(epilogue=f"{whose} slept.")
    told = said_in(stage, stage.channel)
    assert "Osric's epilogue\n> Osric slept." in told and "GM's epilogue\n> The world" in told


async def test_the_desk_and_help_have_the_same_tips(pair):
    gm, ann = pair
    await gm.press("Begin play")
    assert "When you are stuck" in private(await gm.press("Tips"))
    assert "When you are stuck" in private(await ann.run("help", topic="GM tips"))

import re

import pytest

from engine.chaser.campaign.dream_map import PitchDream
from engine.chaser.model.terms import MAX_PITCHES
from engine.chaser.rules import RULES
from engine.words import LINE
from ops.playground.chaser import seat_table
from ops.playground.stage import boxes, labels
from tests.support.chaser_play import private
from tests.support.languages import set_locales
from tests.support.places import files_of


async def test_quick_start_seats_everyone_with_a_character(stage):
    gm, ann, bo = map(stage.person, ("gm", "ann", "bo"))
    await seat_table(gm, ann, bo)
    board = stage.messages()[0].content
    assert "Juniper" in board
    assert "Osric" in board


async def test_the_gm_is_asked_the_pace_and_the_board_shows_it(stage):
    gm = stage.person("gm")
    await gm.run("chaser start")
    assert labels(next(gm.sees())) == ["Live", "Relaxed", "By post"]
    await gm.press("By post")
    (board,) = stage.messages()
    assert "Pace: by post" in board.content and "Pace: by post" in labels(next(gm.sees()))


async def test_the_board_has_a_short_fingerprint_and_the_whole_one_behind_a_button(stage):
    gm = stage.person("gm")
    board = (await gm.run("chaser start")).response
    (short,) = re.findall(r"`(\w+)`", board.content)
    assert len(short) == 12 and re.search(f"`{short}\\w{{52}}`", private(await gm.press("More…")))


async def test_a_pitch_joins_and_is_changed_or_withdrawn_in_the_same_form(stage):
    gm, ann = map(stage.person, ("gm", "ann"))
    board = (await gm.run("chaser start")).response
    for dream in ("Steal the mon", "Get home"):
        await ann.press("Pitch a Dream")
        await ann.fill(dream=dream)
    await ann.press("Pitch a Dream")
    first, second, _ = (box["custom_id"] for box in boxes(ann.form))
    await ann.fill(**{first: "Steal the moon", second: ""})
    assert "1. Steal the moon" in board.content and "Get home" not in board.content


@pytest.mark.parametrize("how", ["Quick start", "Write the Dream", "vote"])
async def test_a_pitch_that_is_not_chosen_is_kept(stage, how):
    gm, ann, bo = map(stage.person, ("gm", "ann", "bo"))
    board = (await gm.run("chaser start")).response
    for player, dream in ((ann, "Get home"), (bo, "Tame the sea")):
        await player.press("Pitch a Dream", board)
        await player.fill(dream=dream)
    if how == "Quick start":
        await gm.press("Quick start", board)
        await gm.choose("Take another", "Tame the sea")
        await gm.press("Begin play")
    elif how == "vote":
        await gm.press("Next step", board)
        for player in (ann, bo):
            await player.choose("Vote for a Dream", "2. Tame the sea")
    else:
        await gm.run("chaser gm")
        await gm.press("Write the Dream")
        await gm.fill(dream="Tame the sea")
    assert "Get home" not in gm.find("More…").content
    await gm.run("chaser gm")
    await gm.choose("Open…", "Dream Map")
    assert private(await gm.press("Edit the map")).endswith("Also pitched: Get home")
    files = await files_of(await ann.run("chaser export"))
    assert [kind for kind, data in files.items() if b"Get home" in data] == ["html", "md", "json"]
    assert b"backers" not in files["json"]


async def test_a_channel_holds_one_campaign(stage):
    await stage.person("gm").run("chaser start")
    refusal = (await stage.person("ann").run("chaser start")).response
    assert refusal.ephemeral
    assert "already has" in refusal.content


async def test_a_pace_button_keeps_the_capital_of_a_german_noun(stage, monkeypatch):
    set_locales(monkeypatch, {"": "de"})
    gm = stage.person("gm")
    await gm.run("chaser start")
    assert labels(next(gm.sees())) == ["Live", "Entspannt", "Per Post"]


async def test_the_maps_editor_opens_with_as_many_long_pitches_as_a_table_can_have(stage):
    gm, ann = map(stage.person, ("gm", "ann"))
    await gm.run("chaser start")
    await ann.press("Join")
    game_id = (await stage.bot.store.games_of(gm.id))[0].id
    for n in range(MAX_PITCHES):
        await stage.bot.play(RULES, game_id, PitchDream(f"{n} ".ljust(LINE, "x")), actor=ann.id)
    await gm.press("Quick start")
    await gm.press("Begin play")
    await gm.choose("Open…", "Dream Map")
    assert "Write the Dream" in labels((await gm.press("Edit the map")).response)

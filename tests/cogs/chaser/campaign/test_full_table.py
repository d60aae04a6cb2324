"""Tables with many players, or with allies."""

import pytest

from ops.playground.chaser import seat_table
from ops.playground.stage import boxes, controls
from tests.support.chaser_play import set_condition, storm


async def test_a_vision_roll_for_ten_fits_in_its_message_and_calls_every_writer(stage, dice):
    gm, *players = (stage.person(f"p{n}") for n in range(11))
    await seat_table(gm, *players)
    dice.load(*(1, 10) * 10)
    roll = (await gm.run("chaser vision")).response
    assert not roll.attachments
    assert "**10. Noor: 1 success**" in roll.content
    assert all(f"<@{player.id}>" in roll.content for player in players)


async def test_a_defeated_player_fights_on_with_their_ally(party, dice):
    gm, ann, *_ = party
    await ann.run("chaser table")
    await ann.press("Add an ally")
    await ann.fill(name="Bertram", tags="Gruff, Strong, Seasick")
    await set_condition(gm, ann, belief="0", body="1")
    tracker = await storm(gm, mind=0)
    dice.load(9, 10)
    await ann.run("check", strategy="Climbing", soul="reason", track="body")
    assert "defeated, and sitting out" in tracker.content
    await ann.press("Act", tracker)
    assert ann.form["title"] == "Bertram against Storm"
    dice.load(1, 2)
    await ann.fill()
    assert "**Double Success** so far for Bertram" in ann.find("Why?").content


def labels(holder):
    return [option["label"] for option in holder["options"]]


def box(person, key):
    return next(one for one in boxes(person.form) if one["custom_id"] == key)


async def test_menus_tell_unnamed_characters_apart_by_their_players(stage):
    gm, ann, bo = map(stage.person, ("gm", "ann", "bo"))
    await gm.run("chaser start")
    for player in (ann, bo):
        await player.press("Join")
    both = ["ann · A new character", "bo · A new character"]
    (menu,) = (c for c in controls((await gm.run("chaser table")).response) if "options" in c)
    assert labels(menu) == both
    assert both[1] in str(list(controls((await gm.run("sheet")).response)))


@pytest.mark.parametrize("against", [False, True])
async def test_the_check_form_offers_each_of_ten_allies(party, dice, against):
    ann = party.ann
    for n in range(10):
        await ann.run("chaser table")
        await ann.press("Add an ally")
        await ann.fill(name=f"Mule {n}", tags="Slow, Strong, Grey", health="2 9 3")
    if against:
        await ann.press("Act", await storm(party.gm, spirit=5))
    else:
        await ann.run("check")
    assert labels(box(ann, "strategy"))[-10:] == [f"Mule {n}" for n in range(10)]
    dice.load(8, 2)  # under Body alone
    await ann.fill(strategy="Mule 9", approach="Body")
    said = ann.find("Why?").content
    assert "Double Success" in said and "Mule 9" in said


async def test_a_call_offers_each_challenge_only_with_its_own_tracks(party):
    gm = party.gm
    await storm(gm)
    await storm(gm, name="Ghost", mind=0, body=0, spirit=3)
    await gm.run("check")
    assert labels(box(gm, "challenge")) == ["Storm", "Storm · Mind", "Storm · Body", "Ghost"]
    await gm.fill(who="Juniper", challenge="Storm · Body")
    assert "Against **Storm**.\nUse Body." in party.ann.find("Roll").content


async def test_every_wait_and_every_open_post_can_be_reached(party, dice):
    dice.load(1, 9)
    for n in range(25):
        await storm(party.gm, name=f"Wave {n}")
    await party.gm.run("chaser gm")
    seen = (await party.gm.press("All that is waited for")).response.content
    for _ in range(2):
        seen += (await party.gm.press("Next")).response.content
    assert all(f"Wave {n} " in seen for n in range(25))
    await party.bo.run("check", strategy="Untrained", challenge="Wave 0", track="body")
    await party.gm.run("games")
    await party.gm.press("Open")
    last = (await party.gm.press("Next")).response
    assert "Show Wave 24" in str(list(controls(last)))


async def test_a_player_with_many_pitches_can_reword_the_first(stage):
    gm, ann = stage.person("gm"), stage.person("ann")
    board = (await gm.run("chaser start")).response
    await ann.press("Join")
    for n in range(5):
        await ann.press("Pitch a Dream", board)
        await ann.fill(dream=f"Dream {n}")
    await ann.press("Pitch a Dream", board)
    await ann.press("Edit these, or add one")
    await ann.fill(**{boxes(ann.form)[0]["custom_id"]: "The moon"})
    assert "The moon" in board.content and "Dream 0" not in board.content

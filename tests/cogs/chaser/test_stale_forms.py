"""A form that stays open while play goes on changes only what its person changed."""

import pytest

from cogs.kit.ui.routes import split_stamp
from engine.chaser.challenges.editing import EditChallenge
from engine.chaser.rules import RULES
from engine.store import Origin
from ops.playground.simulator import interaction_of
from ops.playground.stage import Person, boxes
from tests.support.chaser_play import climb, private, storm


def other_device(person):
    return Person(person.stage, person.member)


def shown(person):
    return {box["custom_id"]: box.get("value", "") for box in boxes(person.form)}


async def open_sheet(who, player, part):
    await who.run("sheet", player=player)
    await who.choose("Edit", part)


async def set_damage(gm, **left):
    await gm.choose("GM", "Damage")
    return await gm.fill(**left)


@pytest.mark.parametrize("restart", [False, True])
async def test_a_tag_that_was_voted_in_meanwhile_stays(stage, party, restart):
    gm, ann, bo, cy = party
    await open_sheet(gm, bo, "Tags")
    await cy.react((await ann.run("tagvote", player=bo, tag="Brave")).response, "✅")
    if restart:
        await stage.restart()
    sheet = private(await gm.fill(own="Tall\nQuiet\nKind"))
    assert "Tall" in sheet
    assert "Brave" in sheet


@pytest.mark.parametrize("restart", [False, True])
async def test_damage_from_a_check_made_meanwhile_stays(stage, party, dice, restart):
    gm, ann, *_ = party
    tracker = await storm(gm, mind=3)
    await gm.choose("GM", "Damage")
    dice.load(3, 8)
    await climb(ann, track="mind")
    await other_device(gm).choose("GM", "Let it stand")
    await ann.press("Accept")
    assert "**Mind** 2 of 3" in tracker.content
    if restart:
        await stage.restart()
    await gm.fill(body="4")
    assert "**Mind** 2 of 3" in tracker.content
    assert "**Body** 4 of 5" in tracker.content


async def test_a_clash_saves_nothing_and_reopens_with_the_newer_value(party):
    gm = party.gm
    tracker = await storm(gm)
    await gm.choose("GM", "Damage")
    await set_damage(other_device(gm), mind="2")
    refusal = private(await gm.fill(mind="4", body="1"))
    assert "“Mind left” changed while you had this form open" in refusal
    assert "It now says “2”" in refusal
    assert "> 4" in refusal
    assert "**Body** 5 of 5" in tracker.content
    await gm.choose("GM", "Damage")
    assert shown(gm) == {"mind": "2", "body": "1"}


async def test_a_move_between_the_merge_and_the_save_is_not_overwritten(stage, party, monkeypatch):
    gm, store = party.gm, stage.bot.store
    tracker, play = await storm(gm), store.play

    async def overtake(rules, game_id, move, origin):
        monkeypatch.undo()
        first = EditChallenge(move.challenge, left=(2, 5, 0))
        await play(RULES, game_id, first, Origin(origin.now, gm.id))
        return await play(rules, game_id, move, origin)

    monkeypatch.setattr(store, "play", overtake)
    await set_damage(gm, body="1")
    assert "**Mind** 2 of 5" in tracker.content
    assert "**Body** 1 of 5" in tracker.content


@pytest.mark.parametrize("restart", [False, True])
async def test_two_changes_to_one_list_are_merged_or_else_handed_back(stage, party, restart):
    gm, other = party.gm, other_device(party.gm)
    tracker = await storm(gm)
    await gm.choose("GM", "Edit")
    await other.choose("GM", "Edit")
    await other.fill(tags="Loud\nCold\nVast\nWet")
    if restart:  # which forgets the lines that the form began with
        await stage.restart()
    answer = await gm.fill(tags="Quiet\nCold\nVast")
    assert "Wet" in tracker.content
    assert "Quiet" in (private(answer) if restart else tracker.content)


async def open_notes(party, who):
    await who.run("chaser gm")
    await who.press("Notes")


async def open_prep(party, who):
    await who.run("chaser gm")
    await who.choose("Open", "Prepare")
    await who.press("Write them")


async def open_prepared(party, who):
    await who.run("challenge prepare", name="The butler")
    await who.press("Edit")


async def open_dream(party, who):
    await who.run("chaser map")
    await who.press("Edit the map")
    await who.press("Write the Dream")


async def open_milestones(party, who):
    await who.run("chaser map")
    await who.press("Edit the map")
    await who.choose("Write Milestones", "Juniper")


async def open_step(party, who):
    await who.run("sheet")
    await who.press("Step by step")
    await who.choose("Go to a part", "name")


@pytest.mark.parametrize(
    ("opening", "box"),
    [
        (open_notes, "notes"),
        (open_prep, "milestone"),
        (open_prepared, "tags"),
        (open_dream, "dream"),
        (open_milestones, "milestone1"),
        (open_step, "name"),
    ],
)
async def test_a_box_that_was_left_alone_keeps_its_newer_value(party, opening, box):
    await party.gm.run("challenge prepare", name="The butler", mind=3)
    who = party.ann if opening is open_step else party.gm
    other = other_device(who)
    await opening(party, other)
    await other.fill(**{box: "Older"} | ({"role": "Pilot"} if opening is open_step else {}))
    await opening(party, who)
    await opening(party, other)
    await other.fill(**{box: "Newer"})
    await who.fill()
    await opening(party, who)
    assert shown(who)[box] == "Newer"


async def test_two_edits_of_a_prepared_challenge_are_both_kept(party):
    gm, other = party.gm, other_device(party.gm)
    await gm.run("challenge prepare", name="The butler", mind=3)
    for who in (gm, other):
        await open_prepared(party, who)
    await other.fill(tags="Sly")
    card = private(await gm.fill(mind="6"))
    assert "Mind 6" in card
    assert "Sly" in card


async def test_a_phone_never_shows_what_was_sent_before_over_the_prefill(party):
    gm, other = party.gm, other_device(party.gm)
    tracker = await storm(gm)
    await set_damage(gm, mind="1")
    await set_damage(other, mind="5")  # so the next prefill is the same as the first
    await set_damage(gm, body="2")
    assert "**Mind** 5 of 5" in tracker.content


async def test_a_form_keeps_its_id_until_its_prefill_differs(party):
    gm, ids = party.gm, []
    await storm(gm)
    for tags in ("Oak", "Oak", "Iron"):
        await gm.run("challenge add", name="The door", tags=tags)
        ids.append(gm.form["custom_id"])
    assert ids[0] == ids[1] != ids[2]


async def test_a_form_of_release_1_0_0_is_handed_back_and_overwrites_nothing(party):
    gm = party.gm
    tracker = await storm(gm)
    form = interaction_of(await gm.choose("GM", "Damage")).modal
    form["custom_id"] = split_stamp(form["custom_id"])[0]
    await set_damage(other_device(gm), mind="2")
    assert "out of date" in private(await gm.fill(body="1"))
    assert "**Mind** 2 of 5" in tracker.content

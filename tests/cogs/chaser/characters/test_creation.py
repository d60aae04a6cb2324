import textwrap

from engine.chaser.campaign.dream_map import NameRole, NextStage, WriteDream, WriteMilestones
from engine.chaser.campaign.seats import Join
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.rules import RULES
from engine.store import Origin
from ops.playground.stage import boxes, controls, labels
from tests.support.chaser_play import count_taps, private


def last(person):
    return next(person.sees()).content


def fits_a_phone(message):
    text = message.content.replace("*", "")
    height = sum(len(textwrap.wrap(line, 38)) for line in text.splitlines())
    highlighted = [control for control in controls(message) if control.get("style") == 1]
    return height <= 20 and len(labels(message)) <= 6 and len(highlighted) <= 1


async def go_to(person, part):
    await person.choose("Go to a part", part)


async def reach_the_last_step(stage, *players):
    gm = stage.people[0]
    (game,) = await stage.bot.store.games_of(gm.id)

    async def play(person, move):
        origin = Origin(stage.env.now().timestamp(), person.id, game.place)
        return (await stage.bot.store.play(RULES, game.id, move, origin)).game.state

    for player in players[1:]:
        await play(player, Join())
    await play(gm, WriteDream("Steal back the moon"))
    for player, role in zip(players, ("Shy ranger", "Lost astronomer"), strict=False):
        state = await play(player, NameRole(role))
    for seat in state.seats:
        state = await play(gm, WriteMilestones(seat.id, (f"A ladder for the {seat.role}",)))
    if state.map.stage is SetupStage.ORDER:
        await play(gm, NextStage(SetupStage.ORDER))


async def test_one_message_asks_for_each_part_in_turn_and_fits_a_phone(stage, ann):
    message, taps = next(ann.sees()), count_taps(stage)
    assert "Step 1 of 7: Tags" in message.content
    for first, then in (
        ("Tags", {"tag1": "Tall, dark", "tag2": "Night owl", "tag3": "Kind"}),
        ("Health", "Tough"),
        ("Soul Skills", "Imagine 6"),
        ("Strategies", {"strategy1": "Stargazing", "strategy2": "Haggling", "strategy3": "Rowing"}),
        ("Relationships", {"relationship1": "Maud: Knows everyone", "relationship2": "Jo: Kin"}),
        ("Belongings", {"belonging1": "A brass telescope"}),
        ("Name", {"name": "Ash", "pronouns": "they/them", "about": "Has ink on both cuffs."}),
    ):
        if isinstance(then, str):
            await ann.choose(first, then)
        else:
            await ann.press(first)
            await ann.fill(**then)
        assert next(ann.sees()).id == message.id
        assert fits_a_phone(message)
    assert len(taps) == 7 + 5
    assert "Ready!" in message.content
    sheet = (await ann.run("sheet")).response
    for text in ("they/them", "> Has ink on both cuffs.", "Tall, dark · Night", "5 · Owns a fine"):
        assert text in sheet.content
    assert fits_a_phone(sheet)


async def test_a_sum_that_is_off_says_by_how_much_and_keeps_what_was_typed(stage, ann):
    await go_to(ann, "health")
    await ann.press("Type my own")
    assert "makes 18, which is 3 too many" in private(
        await ann.fill(mind="8", body="７", spirit="3")
    )
    await ann.press("Type my own")
    assert [box.get("value") for box in boxes(ann.form)] == ["8", "７", "3"]
    await ann.fill(mind="5")
    await stage.restart()
    await ann.run("sheet")
    await ann.press("Step by step")
    assert "Mind 5, Body 7, Spirit 3" in last(ann)
    assert "Step 2 of 7: Tags" in last(ann)


async def test_picking_the_spread_that_one_has_goes_back(ann):
    await ann.press("Fill in the rest")
    await go_to(ann, "soul")
    await ann.choose("Soul Skills", "Imagine 5")
    assert "Ready!" in last(ann)


async def test_ratings_follow_their_boxes_and_an_empty_box_is_scratched(ann):
    await go_to(ann, "strategies")
    await ann.fill(strategy1="Rowing", strategy3="Lying")
    assert "Rowing 7 · Lying 5" in last(ann)
    assert "Leaving 1 box empty earned 2 more Wealth" in last(ann)
    await go_to(ann, "strategies")
    await ann.fill(ratings="3, 4")
    assert "Rowing 3 · Lying 4" in last(ann)
    await go_to(ann, "strategies")
    assert "2, not 1" in private(await ann.fill(ratings="7"))


async def test_relationships_are_read_as_people_write_them(ann):
    await go_to(ann, "relationships")
    await ann.fill(relationship1="The guild - Rich", relationship2="Jo：Kind", organization="0")
    assert "The guild (Organization): Rich\n- Jo: Kind" in last(ann)
    await go_to(ann, "relationships")
    assert "needs a Tag after a colon" in private(await ann.fill(relationship2="Jo"))


async def test_the_milestones_are_a_tap_away(stage, ann):
    assert not ann.find("See the Milestones"), "there are none yet"
    await reach_the_last_step(stage, ann)
    await ann.run("sheet")
    await ann.press("Step by step")
    await ann.press("See the Milestones")
    assert "1. A ladder for the Shy ranger" in last(ann)
    assert "Steal back the moon" in last(ann)
    await ann.press("Back")
    assert "Step 1 of 7" in last(ann)


async def test_the_table_meets_its_characters_and_may_adjust_them(stage, ann):
    gm, bo = stage.people[0], stage.person("bo")
    await reach_the_last_step(stage, ann, bo)
    await ann.press("Fill in the rest")
    assert not bo.find("Adjust my character"), "not before everyone has one"
    await bo.run("sheet")
    await bo.press("Quick start")
    meeting = bo.find("Adjust my character")
    for text in (f"<@{ann.id}>", "Climbing 7", "Lost astronomer 7", "A ferryman", "A keepsake"):
        assert text in meeting.content
    assert "For the GM" not in meeting.content

    await bo.press("Adjust my character")
    await go_to(bo, "strategies")
    await bo.fill(strategy2="Rock climber")
    assert "- Climbing (Juniper) and Rock climber (Osric)" in meeting.content
    await bo.press("See the others")
    assert "Tall tales 5" in last(bo)
    await gm.run("sheet")
    await gm.press("Compare everyone")
    assert "may do the same job" in last(gm)

    await bo.run("pause")
    assert not gm.find("Vision Roll")
    await gm.press("Resume")
    await gm.run("chaser vision")
    assert len(meeting.content.splitlines()) == 1
    assert not controls(meeting)


async def test_bringing_a_character_asks_before_it_replaces_what_was_written(stage, party):
    gm, ann, *_ = party
    await ann.run("sheet")
    await ann.press("Keep a copy")
    other = stage.guild.create_text_channel("other")
    await gm.run("chaser start", other)
    await ann.press("Join", stage.messages(other)[0])
    await ann.run("sheet", other)
    await ann.press("Step by step")
    await ann.press("Tags")
    await ann.fill(tag1="Wry", tag2="Tall", tag3="Late")
    await ann.choose("Or bring a character", "Juniper")
    assert "replaces" in str(ann.form)
    assert "Wry" in (await gm.run("sheet", other)).response.content
    await ann.fill()
    assert "Juniper" in (await gm.run("sheet", other)).response.content

from itertools import groupby

import pytest

from cogs.kit.delivery.tokens import LIFE
from ops.playground.chaser import play_challenge
from ops.playground.stage import Person, boxes, labels
from tests.support.chaser_play import climb, count_taps, pinged, private, set_condition, storm
from tests.support.play import limited_calls


def privates(stage):
    return sum(not m.visible_to(None) for m in stage.env.messages_in(stage.channel.id))


def preset(person):
    options = (option for box in boxes(person.form) for option in box.get("options", ()))
    return [option["label"] for option in options if option["default"]]


async def test_a_check_is_one_message_edited_for_free(stage, party, dice):
    ann = party.ann
    calls = len(limited_calls(stage))
    dice.load(3, 8)
    check = await climb(ann)
    assert "**Success with a Catch** so far for Juniper" in check.content
    assert "Reason 5: rolled **3**" in check.content
    assert "Climbing 7: rolled **8**" in check.content
    assert "rolled 3" in check.attachments[0].description
    await ann.choose("Boon", "Faith")
    assert "**Double Success** for Juniper" in check.content
    assert labels(check) == ["What happened?", "Why?"]
    assert len(limited_calls(stage)) == calls
    assert "**Belief** 2" in private(await ann.run("sheet"))


async def test_acting_is_one_form_and_a_tag_another_with_no_private_message(stage, party, dice):
    gm, ann, *_ = party
    tracker, taps, before = await storm(gm), count_taps(stage), privates(stage)
    dice.load(8, 9, 2)
    await ann.press("Act")
    await stage.restart()
    check = (await ann.fill(strategy="Tracking", approach="Body · Imagine")).response
    assert "**No Success**" in check.content
    assert "Storm: Body stays at 5 · Juniper: Body 6 → 4" in check.content
    assert len(taps) == 2

    await ann.press("Use a Tag (1 left)")
    await stage.restart()
    await ann.fill(tag="⚔️ Cold", how="Tracks freeze")
    assert "Juniper used “Cold”: Tracking 9 → 2\n> Tracks freeze" in check.content
    assert len(taps) == 4
    await ann.press("Accept")
    assert "**Body** 5 of 5" in tracker.content
    await stage.restart(down_for=30)
    assert "**Body** 4 of 5" in tracker.content
    assert "Body 5 of 6" in tracker.content
    assert privates(stage) == before

    await ann.press("Act")
    assert [label.split(" (")[0] for label in preset(ann)] == ["Tracking 6", "Body · Imagine 5"]


async def test_a_settled_check_is_two_lines_and_says_what_was_left(party, dice):
    gm, ann, *_ = party
    await storm(gm, body=1)
    dice.load(8, 9)
    check = await climb(ann, track="body")
    await ann.press("Accept")
    assert check.content.splitlines() == [
        "❌❌ **No Success** for Juniper (8, 9)",
        "Storm: Body stays at 1 · Juniper: Body 6 → 4",
    ]
    assert "two successes 24%, one 52%, none 24%" in private(await ann.press("Why?"))
    dice.load(2, 2)
    blow = (await climb(ann, track="body")).content
    assert "A triumph: better" in blow
    assert "Storm: Body 1 → 0, **defeated**" in blow
    assert "Take a turn" not in labels(check)


async def test_opening_hinder_holds_the_clock_for_a_minute(stage, party, dice):
    gm, ann, *_ = party
    await storm(gm)
    for picks_at in (11, 65):
        dice.load(1, 2)
        check = await climb(ann, track="body")
        await ann.press("Accept")
        await stage.wait(4)
        await gm.press("Hinder")
        await stage.wait(picks_at - 4)
        assert ("so far" in check.content) == (picks_at == 11)
        if picks_at == 11:
            dice.load(8, 9)
            await gm.fill(tag="⚔️ Loud")
            assert "hindered with “Loud”" in check.content
            await ann.press("Accept")


async def test_an_ally_can_act_from_its_players_form(party, dice):
    gm, ann, *_ = party
    await ann.run("chaser table")
    await ann.press("Add an ally")
    await ann.fill(name="Bertram", tags="Gruff\nStrong\nSeasick")
    await storm(gm)
    dice.load(1, 2)
    await ann.press("Act")
    check = (await ann.fill(strategy="Bertram · Body")).response
    assert "for Bertram" in check.content
    assert "Storm: Body 5 → 3" in check.content


async def test_a_tags_owner_is_in_its_menu(party, dice):
    gm, ann, *_ = party
    await storm(gm)
    dice.load(3, 8)
    await climb(ann, track="body")
    await ann.press("Use a Tag")
    options = boxes(ann.form)[0]["options"]
    owners = [key for key, _ in groupby(option["description"] for option in options)]
    assert owners == ["Juniper's Tag", "Juniper's Relationship", "A Tag of the Challenge, Storm"]
    assert all((": " in o["label"]) == (o["description"] == owners[1]) for o in options)


async def test_one_call_reaches_everyone_once_and_carries_what_the_gm_said(stage, party, dice):
    gm, ann, bo, cy = party
    for _ in range(2):
        await gm.run("check", action="The floor gives way")
        answer = await gm.fill(who="Everyone", soul="Imagine")
    assert "already called" in private(answer)
    (call,) = [message for message in stage.messages() if "Roll" in labels(message)]
    assert all(f"<@{one.id}>" in call.content for one in (ann, bo, cy))
    for player in (ann, bo, cy):
        dice.load(1, 2)
        await player.press("Roll", call)
        check = (await player.fill(action="")).response
        assert "> The floor gives way" in check.content
        assert "Imagine" in check.content
        assert f"<@{player.id}>" not in call.content
    assert not labels(call)


@pytest.mark.parametrize("deed", ["switch", "wait", "named"])
async def test_a_critical_waits_only_if_its_soul_skill_is_in_doubt(stage, party, dice, deed):
    gm, _, bo, _ = party  # Osric has Reason 6 and Imagine 4
    if deed == "named":
        await gm.run("check", character="Osric", soul="reason")
    dice.load(5, 5)
    check = (await bo.run("check", strategy="Brawling", soul="reason")).response
    assert "Critical Success" in check.content
    assert ("so far" in check.content) == (deed != "named")
    if deed == "switch":
        await stage.wait(30)
        await gm.choose("GM", "Switch to Imagine")
        assert "Critical Both" in check.content
    elif deed == "wait":
        await stage.wait(61)
        assert "so far" not in check.content


async def test_the_gm_can_hinder_during_the_grace(stage, party, dice):
    gm, ann, *_ = party
    await storm(gm)
    dice.load(1, 2, 9, 3)
    check = await climb(ann, track="body")
    await ann.press("Accept")
    await stage.wait(9)
    await gm.press("Hinder")
    await gm.fill(tag="⚔️ Vast")
    await stage.wait(60)
    assert "The GM hindered with “Vast”: Reason 1 → 9, Climbing 2 → 3" in check.content
    assert "Accept" in labels(check)
    assert "Hinder (GM)" not in labels(check)


@pytest.mark.parametrize("pace", ["live", "by post"])
async def test_only_a_distant_gm_is_pinged_to_hinder(stage, party, dice, pace):
    gm, ann, *_ = party
    await gm.run("chaser settings")
    await gm.choose("Pace", f"Pace: {pace}")
    await storm(gm)
    dice.load(1, 2)
    check = await climb(ann, track="body")
    assert pinged(stage) == [gm.id] * (pace != "live")
    assert (f"<@{gm.id}>" in check.content) == (pace != "live")


async def test_a_deleted_check_does_not_leave_its_player_stuck(stage, party, dice):
    gm, ann, *_ = party
    await storm(gm)
    dice.load(8, 9)
    check = await climb(ann, track="body")
    stage.env.delete_message(check)
    assert "still open" in private(await ann.press("Act"))
    await ann.press("Show Juniper's check")
    await ann.press("Accept")
    assert "Body 4 of 6" in ann.find("Act").content


async def test_other_peoples_buttons_are_refused_privately(stage, party, dice):
    gm, ann, bo, _ = party
    dice.load(3, 8)
    check = await climb(ann)
    before = check.content
    for label in set(labels(check)) - {"Why?"}:
        assert "Only" in private(await bo.press(label, check))
    assert "Only the GM" in private(await ann.press("Hinder"))
    assert "Only Juniper" in private(await gm.choose("Boon", "Hope"))
    assert "Only the GM" in private(await ann.choose("GM", "Switch"))
    assert "no character" in private(await stage.person("eve").run("check"))
    assert check.content == before


async def test_a_form_left_open_goes_stale_and_shows_the_present(stage, party, dice):
    ann = party.ann
    await ann.run("check", strategy="tracking")
    dice.load(3, 8)
    check = await climb(Person(stage, ann.member))
    old = (await ann.fill()).response
    assert "already rolled" in old.content
    await party.ann.press("Show Juniper's check", old)
    assert [m.content for m in stage.messages()].count(check.content) == 1


async def test_the_gm_calls_for_a_check_and_switches_its_soul_skill(stage, party, dice):
    gm, ann, bo, _ = party
    call = (await gm.run("check", character="osric", soul="reason", action="Hold on!")).response
    assert f"<@{bo.id}>, the GM calls" in call.content
    for other in (ann, gm):
        assert "Only Osric" in private(await other.press("Roll", call))
    dice.load(5, 1)
    await bo.press("Roll", call)
    await bo.fill(strategy="Brawling")
    check = stage.messages()[-1]
    assert "**Double Success**" in check.content
    await gm.choose("GM", "Switch to Imagine")
    assert "**Success with a Catch**" in check.content
    assert "Imagine 4: rolled **5**" in check.content
    assert "> Hold on!" in check.content


async def test_strategies_are_suggested_and_read_in_any_case(stage, party):
    ann = party.ann
    offered = await ann.member.autocomplete(stage.channel, "check", "strategy", "t")
    assert [choice["value"] for choice in offered] == [
        "Tracking",
        "Tall tales",
        "Untrained",
        "Wealth",
    ]
    untrained = (await ann.run("check", strategy="UNTRAINED")).response.content
    assert "Imagine 5" in untrained
    assert "Untrained 3" in untrained
    assert "Wealth 3" in (await ann.run("check", strategy="wealth", soul="reason")).response.content
    assert "Choose Climbing, Tracking" in private(await ann.run("check", strategy="Flying"))


async def test_a_description_survives_the_questions_and_stays_text(stage, party, dice):
    gm, ann, *_ = party
    await storm(gm)
    await ann.run("check", action="@everyone ||jump||")
    dice.load(3, 8)
    check = (
        await ann.fill(challenge="Storm", strategy="Tracking", approach="Mind · Reason")
    ).response
    assert r"> \@everyone \|\|jump\|\|" in check.content
    assert "Storm: Mind 5 → 4" in check.content


async def test_real_dice_and_house_rules_are_named_on_the_check(stage, party):
    gm, ann, *_ = party
    assert "bot's dice" in (await climb(ann, dice="5 0")).content
    await gm.run("chaser settings")
    await gm.press("Real dice")
    await gm.press("Equal succeeds")
    check = await climb(ann, dice="5 0")
    assert "An equal roll succeeds, by a house rule" in check.content
    assert "rolled **10**" in check.content
    assert "real dice" in check.content
    await ann.press("Use a Tag")
    await ann.fill(tag="Curious", how="I look for a handhold", dice="2")
    assert "“Curious”: Climbing 10 → 2\n> I look for a handhold" in check.content
    assert "a house rule" in private(await party.cy.press("Why?"))


async def test_one_shot_is_named_when_it_decides(stage, party, dice):
    gm, ann, *_ = party
    await gm.run("chaser settings")
    await gm.press("One Shot")
    tracker = await storm(gm, body=9)
    dice.load(2, 2)
    check = await climb(ann, track="body")
    assert "One Shot house rule" in check.content
    assert "Storm: defeated" in tracker.content
    await stage.restart()
    assert "A critical doubles both" in private(await ann.press("Why?"))


async def test_the_zone_acts_without_dice_until_the_next_scene(stage, party):
    gm, ann, *_ = party
    await set_condition(gm, ann, belief="8")
    await ann.run("sheet")
    await ann.press("The Zone")
    tracker = await storm(gm)
    await ann.press("Act")
    await ann.fill(approach="Mind")
    assert "The Zone" in stage.messages()[-1].content
    assert "**Mind** 3 of 5" in tracker.content
    assert "The Zone ends for Juniper" in (await gm.run("chaser scene")).response.content


async def test_every_one_of_fifty_tags_can_be_reached(stage, party, dice):
    gm, ann, *_ = party
    await gm.run("sheet", player=ann)
    await gm.choose("Edit", "Tags")
    await gm.fill(own="\n".join(f"{n:02} {'*' * 57}" for n in range(47)))
    dice.load(3, 8, 1)
    check = await climb(ann)
    await ann.press("Use a Tag")
    await ann.press("25 ")
    await ann.fill(tag="46 ")
    assert "**Double Success**" in check.content


async def test_with_several_challenges_it_asks_which(stage, party, dice):
    gm, ann, *_ = party
    for number in range(2):
        await storm(gm, name=f"Wave {number}", mind=0)
    await climb(ann)
    dice.load(3, 8)
    assert "Wave 1: Body 5 → 4" in (await ann.fill(challenge="Wave 1")).response.content


async def test_a_whole_challenge_can_be_played_by_its_buttons(party):
    tracker = await play_challenge(*party)
    assert not labels(tracker)
    assert any("The flooded bridge: Body" in m.content for m in party.gm.sees())


@pytest.mark.parametrize("idle", [0, LIFE])
async def test_spent_buttons_come_off_only_while_that_is_free(stage, party, dice, idle):
    gm, ann, *_ = party
    await storm(gm)
    dice.load(1, 2)
    await ann.press("Act")
    check = (await ann.fill()).response
    await ann.press("Accept")
    await gm.press("Let it stand")
    await stage.wait(idle)
    await gm.run("challenge end")
    assert ("Change its Tags" in labels(check)) == bool(idle)
    if idle:
        assert "has lapsed" in private(await ann.press("Change its Tags", check))


async def test_an_old_check_is_still_edited_to_show_that_it_settled(stage, party, dice):
    dice.load(3, 8)
    check = await climb(party.ann)
    await stage.wait(LIFE)
    await party.gm.run("chaser scene", title="Dawn")
    assert "so far" not in check.content


async def test_a_track_that_the_chosen_challenge_lacks_rolls_nothing(stage, party):
    await party.gm.run("challenge add", name="Riddle", mind=3)
    await party.gm.run("challenge add", name="Wall", body=3)
    posted = len(stage.messages())
    await party.ann.run("check")
    refused = await party.ann.fill(challenge="Riddle", approach="Body · Reason")
    assert "Riddle has no Body" in private(refused) and len(stage.messages()) == posted


async def test_every_reroll_of_an_open_check_can_be_read(party, dice):
    gm, ann, *_ = party
    await set_condition(gm, ann, belief="10")
    dice.load(9, 8, *[10] * 4)
    check = await climb(ann)
    for n in range(4):
        assert "All rerolls" not in labels(check)
        await ann.press("Use a Tag", check)
        tag = boxes(ann.form)[0]["options"][0]["value"]
        await ann.fill(tag=tag, how=f"Try {n}")
    assert "After 1 earlier reroll" in check.content and "Try 0" not in check.content
    assert "Try 0" in private(await gm.press("All rerolls", check))

import discord

from ops.playground.simulator import stored
from ops.playground.stage import controls, labels
from tests.support.chaser_play import climb, count_taps, private, storm


def pinned(stage, message):
    return stored(message).pinned


async def test_a_challenge_with_no_ratings_opens_a_form_that_keeps_a_mistake(stage, party):
    gm, taps = party.gm, count_taps(stage)
    await gm.run("challenge add", name="The door", tags="Oak; Barred")
    assert "“four” isn't one" in private(await gm.fill(body="four", spirit="2"))
    await gm.run("challenge add", name="The door")
    tracker = (await gm.fill(body=" ４ ")).response
    assert "**Body** 4 of 4" in tracker.content
    assert "**Spirit** 2 of 2" in tracker.content
    assert "Oak · Barred" in tracker.content
    assert len(taps) == 2


async def test_the_tracker_is_pinned_edited_and_unpinned(stage, party):
    gm = party.gm
    tracker = await storm(gm)
    assert pinned(stage, tracker)
    await gm.choose("GM", "Damage")
    await gm.fill(body="2")
    await gm.run("challenge edit")
    notice = (await gm.fill(spirit="3", tags="Loud\nTiring")).response
    assert "Spirit none → 3" in notice.content
    assert "gains the Tag “Tiring”" in notice.content
    assert "**Body** 2 of 5" in tracker.content
    await gm.choose("GM", "End it: they overcame it")
    assert "Storm: defeated" in tracker.content
    assert not pinned(stage, tracker)
    assert "No Challenge is open" in private(await gm.run("challenge show"))


async def test_players_cannot_use_the_gms_controls(party):
    gm, ann, *_ = party
    tracker = await storm(gm)
    for option in controls(tracker)[-1]["options"]:
        assert "Only the GM" in private(await ann.choose("GM", option["label"], on=tracker))
    for command in ("challenge edit", "challenge end", "chaser scene", "undo"):
        assert "Only the GM" in private(await ann.run(command))
    assert "Only the GM" in (await storm(ann, name="Mine")).content


async def test_a_deleted_tracker_comes_back_with_its_state(stage, party, dice):
    gm, ann, *_ = party
    tracker = await storm(gm)
    stage.env.delete_message(tracker)
    dice.load(2, 2)
    await climb(ann, track="body")
    assert "**Body** 1 of 5" in ann.find("Act").content
    again = (await ann.run("challenge show", name="STORM")).response
    assert [m.id for m in stage.messages() if "Act" in labels(m)] == [again.id]


async def test_both_offers_then_a_scene_and_an_undo(stage, party, dice):
    gm, ann, bo, _ = party
    tracker = await storm(gm)
    dice.load(3, 8)
    check = await climb(ann, track="body")
    await gm.choose("GM", "Let it stand")
    await ann.press("Accept")
    assert "for Juniper's player" in private(await bo.press("Change its Tags"))
    await ann.press("Change its Tags")
    await ann.fill(remove="Loud")
    await gm.press("Add a Tag")
    assert "gains the Doubt Tag “Shaken”" in (await gm.fill(tag="Shaken")).response.content
    assert "Tags: Cold · Vast" in tracker.content
    assert labels(check) == ["What happened?", "Why?"]

    await gm.run("chaser scene", title="Dawn")
    assert "Body 5 of 6" not in tracker.content
    await gm.run("undo")
    await gm.press("Take it back")
    undone = gm.stage.messages()[-1]
    assert not undone.ephemeral
    assert "took back a new scene" in undone.content
    assert "Body left 6 → 5" in undone.content
    assert "Body 5 of 6" in tracker.content


async def test_a_defeated_character_sits_out_until_brought_back(stage, party, dice):
    gm, ann, *_ = party
    tracker = await storm(gm, spirit=5)
    dice.load(9, 9)
    check = await climb(ann, track="spirit")
    await ann.press("Accept")
    assert "Juniper: Spirit 4 → 0, **defeated**" in check.content
    assert "sits out" in private(await ann.press("Act"))
    await gm.choose("GM", "Bring back Juniper", on=tracker)
    assert "Spirit 1 of 4" in tracker.content


async def test_the_largest_tracker_keeps_its_numbers_in_view(party):
    tags = ", ".join(f"{n:02}{'_' * 58}" for n in range(25))
    tracker = await storm(party.gm, name="@everyone ```", tags=tags)
    assert tracker.content.startswith("### ⚔️ \\@everyone \\`\\`\\`\n**Mind** 5 of 5")


async def test_a_thread_uses_its_parents_campaign(stage, party, dice):
    parent = stage.bot.get_channel(stage.channel.id)
    await parent.create_thread(name="aside", type=discord.ChannelType.public_thread)
    (thread,) = stage.channel.threads
    dice.load(3, 8)
    check = (await party.ann.run("check", thread, strategy="untrained")).response
    await party.ann.press("Accept", check)
    assert labels(check) == ["What happened?", "Why?"]
    elsewhere = stage.guild.create_text_channel("other")
    assert "no campaign" in private(await party.ann.run("check", elsewhere))


async def test_a_settled_check_lets_the_next_player_act_without_scrolling(party, dice):
    await storm(party.gm)
    dice.load(2, 2)
    check = await climb(party.ann, track="body")
    await party.bo.press("Take a turn", check)
    assert party.bo.form["title"] == "Osric against Storm"
    dice.load(2, 2)
    assert "Take a turn" not in labels(await climb(party.ann, track="body"))  # the final blow


async def test_the_gms_offer_outlasts_checks_and_scenes_until_it_is_dismissed(party, dice):
    gm, ann, *_ = party
    await storm(gm)
    checks = []
    for _ in range(3):
        dice.load(8, 9)
        checks.append(await climb(ann, track="body"))
        await ann.press("Accept")
        await gm.run("chaser scene")
    assert all("Add a Tag (GM)" in labels(check) for check in checks)
    assert "a Tag for Juniper's miss" in private(await gm.run("chaser gm"))
    await gm.press("Add a Tag", checks[0])
    await gm.fill(tag="")
    assert "Add a Tag (GM)" not in labels(checks[0])
    await gm.run("games")
    await gm.press("Open")
    await gm.press("Dismiss all")
    assert not any("Add a Tag (GM)" in labels(check) for check in checks)
    assert "Juniper's miss" not in private(await gm.run("chaser gm"))


async def test_a_tracker_that_has_scrolled_away_comes_back_down(stage, party, dice):
    await storm(party.gm)
    for _ in range(8):
        await party.bo.run("roll", dice="d6")
    dice.load(2, 2)
    check = await climb(party.ann, track="body")
    (tracker,) = [message for message in stage.messages() if "Act" in labels(message)]
    assert tracker.id > check.id


async def test_discarding_a_prepared_challenge_asks_first(party):
    gm = party.gm
    await gm.run("challenge prepare", name="The door", body=3)
    await gm.press("Discard")
    assert "1 Challenge prepared" in (await gm.press("Keep it")).response.content
    await gm.choose("Prepared", "The door")
    await gm.press("Discard")
    assert "prepared." not in (await gm.press("Yes, discard it")).response.content


async def test_ratings_with_no_name_open_the_form_with_them_filled_in(party):
    await party.gm.run("challenge prepare", body=6)
    reply = await party.gm.fill(name="Wolf")
    assert "Wolf" in private(reply) and "Body 6" in private(reply)
    assert "from 0 to 10" in private(await party.gm.run("challenge prepare", body=99999))

import pytest
from simcord import ResponseMessage

from ops.playground.stage import controls, labels
from tests.cogs.test_phone_screens import fits
from tests.support.chaser_play import private
from tests.support.databases import found_in


@pytest.fixture
def gil(stage):
    return stage.person("Gil")


@pytest.fixture
def eve(stage):
    return stage.person("Eve", admin=True)


async def test_a_clock_fills_by_its_buttons_and_says_who_did(stage, gil, eve):
    alarm = (await gil.run("track clock", name="Alarm, 6")).response
    assert "Alarm: 0 of 6" in alarm.content and "−1" not in labels(alarm)
    await gil.press("+1", alarm)
    await stage.restart()
    await eve.press("+1", alarm)
    assert "Alarm: 2 of 6**\n▰▰▱▱▱▱\n-# Eve: 1 → 2\n-# Gil: 0 → 1" in alarm.content
    assert fits(alarm) and len(stage.messages()) == 1


@pytest.mark.parametrize(
    ("typed", "value"), [("-7", 52), ("− 2d6+3", 46), ("=20", 20), ("-100", 0), ("-58", 1)]
)
async def test_a_counter_starts_full_and_takes_a_typed_amount(gil, dice, typed, value):
    ogre = (await gil.run("track clock", name="Ogre", size=59)).response
    dice.load(4, 6)
    await gil.press("Amount", ogre)
    await gil.fill(amount=typed)
    assert f"Ogre: {value} of 59" in ogre.content
    assert ("▰" in ogre.content) == (value > 0) and "▱" in ogre.content


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"name": "Ogre", "change": "7"}, "Begin with +"),
        ({"name": "Ogre", "change": "-1.5"}, "whole numbers"),
        ({"name": "Ogre", "change": "-d1-5"}, "stays at 59"),
        ({"name": "Ogre", "change": "-" + "9" * 150}, "go up to"),
        ({"name": "ogre, 8"}, "already has"),
        ({"name": "Ogre", "secret": True}, "already has"),
        ({"name": "Troll"}, "give a size"),
        ({"name": "Troll, 0"}, "size is from 1"),
        ({"size": 4}, "name too"),
    ],
)
async def test_bad_input_changes_nothing(stage, gil, options, reason):
    await gil.run("track clock", name="Ogre, 59")
    assert reason in private(await gil.run("track clock", **options))
    (ogre,) = stage.messages()
    assert "59 of 59" in ogre.content


async def test_a_locked_clock_is_its_makers(stage, gil):
    alarm = (await gil.run("track clock", name="Alarm, 6")).response
    await gil.press("More…", alarm)
    await gil.press("Lock")
    assert "Only the maker" in private(await stage.person("Bo").press("+1", alarm))
    await gil.press("Remove…")
    await gil.press("Remove it")
    assert "Removed" in alarm.content and not labels(alarm)


async def test_not_even_an_admin_reads_a_secret_clock_before_it_is_revealed(stage, gil, eve):
    await eve.run("track clock", name="Alarm, 6")
    panel = (await gil.run("track clock", name="Doom, 4", secret=True)).response
    assert panel.ephemeral
    assert "Doom: 2 of 4" in private(await gil.run("track clock", name="doom", change="+2"))
    assert await gil.member.autocomplete(stage.channel, "track clock", "name", "Do")
    assert not await eve.member.autocomplete(stage.channel, "track clock", "name", "Do")
    assert "no clock called" in private(await eve.run("track clock", name="Doom"))
    # As if Eve had learnt the ids of Gil's buttons.
    stage.env.post_as_bot(stage.channel, "Ids", [{"type": 1, "components": controls(panel)[1:]}])
    forged = ResponseMessage(stage.env, stage.env.messages_in(stage.channel.id)[-1])
    seen = [private(await eve.press(label, forged)) for label in labels(forged)]
    seen += [private(await eve.run(command)) for command in ("track clock", "games", "mydata")]
    download = (await eve.press("Download")).response
    seen += [(await file.read()).decode() for file in download.attachments]
    seen += [message.content for message in stage.messages()]
    assert "Alarm" in seen[-3] and not [text for text in seen if "Doom" in text or "Gil" in text]
    await gil.press("Reveal", panel)
    assert "Doom: 2 of 4" in stage.messages()[-1].content


async def test_erasing_takes_a_secret_clock_too(gil, database_url):
    await gil.run("track clock", name="Doom, 4", secret=True)
    await gil.run("mydata")
    (file,) = (await gil.press("Download")).response.attachments
    assert b"Doom" in await file.read()
    await gil.press("Delete…")
    await gil.press("Delete everything")
    assert not await found_in(database_url, gil.id, "Doom", "erased")


@pytest.mark.parametrize(
    ("typed", "example"), [("Ogre 59", "Ogre, 59"), ("Ogre: 59", "Ogre, 59"), ("Doom", "Doom, 6")]
)
async def test_a_clock_with_no_size_is_shown_how_to_give_one(stage, typed, example):
    refusal = (await stage.person("Dee").run("track clock", name=typed)).response
    assert refusal.ephemeral and f"“{example}”" in refusal.content

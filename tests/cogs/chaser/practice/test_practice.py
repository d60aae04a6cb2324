import pytest

from cogs.chaser.practice import SAVED
from cogs.greeting import greet
from ops.playground.stage import controls, labels
from tests.commands import commands, options_of
from tests.support.play import limited_calls


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


def screen(person):
    return next(person.sees())


def heading(person):
    return screen(person).content.splitlines()[0].removeprefix("### 🎓 ")


async def begin(person, seat="Be a player", where=None):
    await person.run("chaser practice", where)
    await person.press(seat)


async def follow_the_lessons(person):
    """Do what each screen puts first, to the end. It gives all the screens' texts."""
    seen = [screen(person).content]
    while "You are ready" not in seen[-1]:
        assert len(seen) < 60
        for control in controls(screen(person)):
            assert control["custom_id"].startswith(("chaser.practice", "chaser.why"))
        if heading(person) == "A Boon" and "Go on" not in labels(screen(person)):
            await person.choose("Boon", "Hope")
        else:
            await person.press(labels(screen(person))[0])
        if person.form:
            title = person.form["title"]
            typed = {"Use a Tag": "Light-footed", "Hinder": "⚔️", "What the miss costs": "Soaked"}
            await person.fill(**{"tag": typed[title]} if title in typed else {})
        seen.append(screen(person).content)
    return seen


async def test_the_greeting_opens_it_privately(stage, ann):
    await greet(stage.bot, stage.bot.get_guild(stage.guild.id))
    await ann.press("Try a Dreamchaser scene")
    assert screen(ann).ephemeral and labels(screen(ann)) == ["Be a player", "Be the GM"]


@pytest.mark.parametrize("in_dm", [False, True])
async def test_a_players_scene_teaches_each_rule_in_one_private_message(stage, ann, in_dm):
    calls = len(limited_calls(stage))
    await begin(ann, where=ann.dm if in_dm else None)
    story = "\n".join(await follow_the_lessons(ann))
    for shown in (
        "The Washed-Out Crossing",
        "Juniper used “Light-footed”",
        "🎓 Damage",
        "The GM hindered with “One frayed rope”",
        "✨ Hope",
        "🎓 The last blow",
        "**Osric** gains “Too proud to ask”",
    ):
        assert shown in story
    assert "<@" not in story and "<t:" not in story
    (only,) = ann.sees()
    assert only.ephemeral and len(limited_calls(stage)) == calls


async def test_the_gms_scene_teaches_each_rule(stage, ann):
    await begin(ann, "Be the GM")
    story = "\n".join(await follow_the_lessons(ann))
    for shown in (
        "The GM hindered with “Rising water”",
        "Juniper used “Light-footed”",
        "🎓 Damage",
        "✨ Hope",
        "gains the Doubt Tag “Soaked”",
        "Tag Vote passed",
    ):
        assert shown in story
    assert "<@" not in story and "<t:" not in story
    assert not stage.messages()
    await ann.press("Be a player")
    assert heading(ann) == "You are Juniper, and I am the GM"


async def test_it_carries_on_after_a_restart_and_a_week(stage, ann):
    await begin(ann)
    await ann.press("Act")
    await stage.restart()
    await ann.fill(action="I leap from post to post")
    left_at = screen(ann).content
    assert "I leap from post to post" in left_at
    await stage.restart(down_for=7 * 86400)
    await begin(ann, "Carry on", ann.dm)
    assert screen(ann).content == left_at
    await ann.press("Accept")
    assert heading(ann) == "Damage"


async def test_a_second_press_shows_the_present_step_and_moves_nothing(stage, ann):
    await begin(ann, "Be the GM")
    await ann.press("Go on")
    await ann.press("Let it stand")
    older = screen(ann)
    await begin(ann, "Carry on")
    await ann.press("Let it stand")
    present = screen(ann).content
    await ann.press("Let it stand", on=older)
    assert [message.content for message in ann.sees()] == [present] * 2


async def test_of_two_presses_that_read_the_same_turn_only_one_is_saved(stage, ann, monkeypatch):
    await begin(ann, "Be the GM")
    shelf, twin = stage.bot.store.shelf, screen(ann)
    read_too_soon = [await shelf.get(SAVED, ann.id)]
    await begin(ann, "Carry on")
    await ann.press("Go on")
    await ann.press("Let it stand")
    saved, get = await shelf.get(SAVED, ann.id), shelf.get

    async def slow_get(kind, *key):
        return read_too_soon.pop() if kind is SAVED and read_too_soon else await get(kind, *key)

    monkeypatch.setattr(shelf, "get", slow_get)
    await ann.press("Go on", on=twin)
    assert not read_too_soon and await get(SAVED, ann.id) == saved


async def test_free_play_can_be_skipped_and_the_vote_vetoed(stage, ann, dice):
    await begin(ann, "Be the GM")
    while heading(ann) != "What a miss costs":
        await ann.press("Go on" if ann.find("Go on") else "Let it stand")
    dice.load(*[9, 10] * 5)  # Misses, so that the Challenge stands.
    while not ann.find("Skip to the end"):
        await ann.press("Go on" if ann.find("Go on") else "Let it stand")
    await ann.press("Skip to the end")
    await ann.press("Veto")
    assert "vetoed by the GM" in screen(ann).content


async def test_a_form_from_an_earlier_practice_hands_its_words_back(stage, ann):
    await begin(ann)
    await ann.press("Act")
    form = ann._form
    await begin(ann)
    ann._form = form
    await ann.fill(action="I leap from post to post")
    assert "is over" in screen(ann).content and "I leap from post to post" in screen(ann).content
    (saved,) = (await stage.bot.store.shelf.all(SAVED, ann.id)).values()
    assert saved.check is None


async def test_a_campaign_in_the_same_channel_is_neither_blocked_nor_touched(stage, ann):
    await begin(ann)
    await ann.run("chaser start")
    board = [message.content for message in stage.messages()]
    await begin(ann, "Be the GM")
    await follow_the_lessons(ann)
    assert board and [message.content for message in stage.messages()] == board


async def test_mydata_gives_it_and_erases_it(stage, ann):
    await begin(ann)
    await ann.press("Act")
    await ann.fill(action="I leap from post to post")
    lesson = screen(ann)
    await ann.run("mydata")
    await ann.press("Download")
    assert b"I leap from post to post" in await screen(ann).attachments[0].read()
    await ann.press("Delete…")
    await ann.press("Delete everything")
    assert await stage.bot.store.shelf.get(SAVED, ann.id) is None
    await ann.press("Accept", on=lesson)
    assert ann.find("Be a player") and not ann.find("Carry on")


async def test_the_campaigns_own_commands_are_refused_in_a_dm(stage, ann):
    required = {"chaser import": {"file": ("campaign.json", b"{}")}}
    for name, command in commands().items():
        if name.startswith("chaser ") and name != "chaser practice":
            options = {key: "1" for key, needed in options_of(command).items() if needed}
            await ann.run(name, ann.dm, **required.get(name, options))
            said = screen(ann).content
            assert "in a server's channel" in said or "where yours is played" in said, name

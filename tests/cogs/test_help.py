import re

import pytest
from discord import app_commands

from cogs.help.manual import commands, guides, terms, topics_like
from ops.playground.stage import labels
from tests.cogs.test_phone_screens import fits


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


async def test_each_guide_can_be_read_through_privately_and_has_an_example(ann):
    screen = (await ann.run("help")).response
    assert screen.ephemeral
    for title in (guide.title for guide in guides().values()):
        await ann.press(title, screen)
        read = [screen.content]
        while "Next" in labels(screen):
            await ann.press("Next", screen)
            read.append(screen.content)
            assert fits(screen), screen.content
        assert 2 <= len(read) <= 9
        teaches_no_rule = title == "Plural or solo"
        assert teaches_no_rule or any("Example" in page for page in read)
        await ann.press("All help", screen)


async def test_the_duels_guide_ends_in_a_practice_duel(ann):
    screen = (await ann.run("help", topic="dream skate")).response
    while "Next" in labels(screen):
        await ann.press("Next", screen)
    await ann.press("Try a practice duel")
    assert "Dream Skate" in (await ann.run("games")).response.content


async def test_terms_are_suggested_and_explained(stage, ann):
    for term in list(terms())[::7]:
        offered = await ann.member.autocomplete(stage.channel, "help", "topic", term.name)
        assert term.name in [choice["value"] for choice in offered]
        assert term.meaning in (await ann.run("help", topic=term.name)).response.content


async def test_every_term_and_command_is_found_by_its_name(stage):
    known = [*terms(), *commands(stage.bot.tree)]
    assert {f"/{c.qualified_name}" for c in stage.bot.tree.walk_commands()} < {
        t.name for t in known
    }
    for topic in known:
        assert topics_like(topic.name, known)[0] == topic


async def test_the_dice_guide_ends_in_a_roll(ann):
    screen = (await ann.run("help", topic="dice")).response
    while "Next" in labels(screen):
        await ann.press("Next", screen)
    roll = (await ann.press("Try a private roll")).response
    assert roll.ephemeral and "2d20kh1" in roll.content


async def test_dreamchasers_guide_offers_a_practice_scene_even_in_a_dm(ann):
    screen = (await ann.run("help", ann.dm, topic="dreamchaser")).response
    await ann.press("Try a practice scene")
    assert labels(screen) == ["Be a player", "Be the GM"]


async def test_dreamchasers_guide_ends_in_a_campaign(stage, ann):
    screen = (await ann.run("help", topic="dreamchaser")).response
    while "Next" in labels(screen):
        await ann.press("Next", screen)
    await ann.press("Start a campaign")
    (board,) = stage.messages()
    assert "Dreamchaser" in board.content and "You are the GM" in screen.content


@pytest.mark.parametrize(
    ("typed", "heading"),
    [
        ("SCRY ", "Scry"),
        ("cr", "Challenge Rating (CR)"),
        ("boons", "Boon"),
        ("dream", "Dream\n"),
        ("cards", "Dice and cards"),
        ("roll", "/roll"),
        ("deck", "/deck"),
        ("/odds", "/odds"),
        ("saved", "/saved"),
        ("safety", "Safety"),
        ("initiative", "Turn order"),
        ("HP", "Counter"),
        ("progress", "Clock"),
        ("dream chaser", "Dreamchaser"),
        ("plural", "Plural or solo"),
        ("solo", "Plural or solo"),
    ],
)
async def test_a_topic_is_found_as_people_type_it_even_in_a_dm(ann, typed, heading):
    reply = (await ann.run("help", ann.dm, topic=typed)).response
    assert reply.content.startswith(f"### {heading}")


async def test_an_unknown_topic_says_what_to_do(ann):
    reply = (await ann.run("help", topic="@everyone")).response
    assert reply.ephemeral
    assert r"no term like “\@everyone”" in reply.content


async def test_help_names_only_commands_that_exist(stage):
    tree = stage.bot.tree.walk_commands()
    names = {
        c.qualified_name for c in tree if isinstance(c, app_commands.Command | app_commands.Group)
    }
    texts = [page for guide in guides().values() for page in guide.pages]
    texts += [term.meaning for term in terms()]
    named = set(re.findall(r"`/(\w+(?: \w+\b(?!:))?)", "\n".join(texts)))
    assert len(named) > 15
    assert named - names == set()


async def test_a_new_server_is_greeted_once(stage):
    guild = stage.env.create_guild("Newcomers")
    channel = guild.create_text_channel("general")

    async def join():  # simcord sends a new server as one that is back from an outage
        await stage.env.settle()
        for listener in stage.bot.extra_events["on_guild_join"]:
            await listener(stage.bot.get_guild(guild.id))

    await join()
    (hello,) = stage.messages(channel)
    practice = ["Try a practice duel", "Try a Dreamchaser scene"]
    assert labels(hello) == [*practice, "Learn Dreamchaser", "Dice and cards"]

    await stage.restart()
    await stage.wait(3600)  # past the time for which Discord would catch a repeat itself
    await join()
    assert len(stage.messages(channel)) == 1

    newcomer = guild.add_member(stage.env.create_user("Dee"))
    lesson = (await newcomer.click(hello, label="Learn Dreamchaser")).response
    assert lesson.ephemeral
    assert lesson.content.startswith("### Dreamchaser") and labels(lesson)[0].startswith("1 of")

import pytest

from cogs.dice.saved import MOST_SAVED, SAVED
from cogs.dice.suggestions import EXAMPLES
from engine.dice.notation import parse


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


async def offered(person, typed, command="roll", option="dice"):
    choices = await person.member.autocomplete(person.stage.channel, command, option, typed)
    return [choice["name"] for choice in choices]


async def test_a_saved_roll_is_its_owners_everywhere_until_it_is_removed(stage, ann):
    await ann.run("saved add", name="Fire*ball", dice="8d6 # boom")
    await stage.restart()
    shown = (await ann.run("roll", ann.dm, dice="fire*BALL")).response.content
    assert "`8d6`" in shown and r"> Fire\*ball: boom" in shown
    assert "**28** on average" in (await ann.run("odds dice", dice="Fire*ball")).response.content
    assert (await stage.person("Bo").run("roll", dice="Fire*ball")).response.ephemeral
    assert r"**Fire\*ball**: 8d6" in (await ann.run("saved list")).response.content
    assert await offered(ann, "ball", "saved remove", "name") == ["Fire*ball"]
    await ann.run("saved remove", name="FIRE*ball")
    assert await stage.bot.store.shelf.get(SAVED, ann.id) is None


async def test_similar_names(ann):
    await ann.run("saved add", name="Daniel", dice="d4")
    await ann.run("saved add", name="Dan", dice="d6")
    assert "duplicate" in (await ann.run("saved add", name="dan", dice="d8")).response.content
    assert "`1d6`" in (await ann.run("roll", dice="Dan")).response.content
    assert "It was d6" in (await ann.run("saved add", name="Dan", dice="d12")).response.content
    assert "`1d12`" in (await ann.run("roll", dice="dan")).response.content


async def test_what_cannot_be_saved(stage, ann):
    for name, dice, words in [
        ("d20 attack", "d20+5", "as dice"),
        ("Axe", "d8+", "➜"),
        ("x" * 61, "d8", "60"),
    ]:
        assert words in (await ann.run("saved add", name=name, dice=dice)).response.content
    assert "no saved roll" in (await ann.run("saved remove", name="Axe")).response.content
    assert await stage.bot.store.shelf.get(SAVED, ann.id) is None


async def test_the_limit_is_named_and_a_full_list_is_whole(ann):
    for number in range(MOST_SAVED):
        await ann.run("saved add", name=f"Roll {number:055}", dice="d6" + "+1" * 99)
    assert "at most 50" in (await ann.run("saved add", name="More", dice="d6")).response.content
    listing = (await ann.run("saved list")).response
    assert (await listing.attachments[0].read()).count(b"**Roll ") == MOST_SAVED
    assert len(await offered(ann, "")) == 25
    assert (await offered(ann, "Ro"))[-1].startswith("⚠")


async def test_autocomplete_offers_and_checks_as_you_type(ann):
    await ann.run("saved add", name="Fireball", dice="8d6")
    assert (await offered(ann, ""))[:3] == ["3d6", "2d10", "Fireball"]
    assert (await offered(ann, "fire"))[0] == "Fireball"
    assert await offered(ann, "D20 − 1 sneak") == ["1d20-1 # sneak"]
    assert (await offered(ann, "3d6+"))[0].startswith("⚠ A number or dice")
    assert "1,000" in (await offered(ann, "5000d6"))[0]
    assert not any(parse(example).doubtful for example in EXAMPLES)

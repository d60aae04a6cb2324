import pytest

from cogs.dice.saved import MOST_SAVED
from cogs.dice.suggestions import EXAMPLES
from cogs.dice.typed import SAVED, SavedRoll
from engine.dice.notation import parse
from engine.words import Words
from ops.playground.stage import labels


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
    assert "`1d6`" in (await ann.run("roll", dice="Dan")).response.content
    assert "It was d6" in (await ann.run("saved add", name="dan", dice="d12")).response.content
    assert "2 saved rolls" in (await ann.run("saved list")).response.content
    assert "`1d12`" in (await ann.run("roll", dice="DAN")).response.content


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
    shown = listing.content
    while "Next" in labels(listing):
        await ann.press("Next", listing)
        shown += listing.content
    assert all(f"**Roll {number:055}**" in shown for number in range(MOST_SAVED))
    assert len(await offered(ann, "")) == 25
    assert (await offered(ann, "Ro"))[-1].startswith("⚠")


async def test_autocomplete_offers_and_checks_as_you_type(ann):
    await ann.run("saved add", name="Fireball", dice="8d6")
    assert (await offered(ann, ""))[:3] == ["3d6", "2d10", "Fireball"]
    assert (await offered(ann, "fire"))[0] == "Fireball"
    assert await offered(ann, "D20 − 1 sneak") == ["1d20-1 # sneak"]
    assert (await offered(ann, "3d6+"))[0].startswith("⚠ A number or dice")
    assert "1,000" in (await offered(ann, "5000d6"))[0]
    assert not any(parse(example).comment for example in EXAMPLES)


async def test_autocomplete_says_the_reading_and_offers_each_where_tools_disagree(ann):
    assert (await offered(ann, "6d10>7"))[0] == "6d10>7 # counting 8 or more"
    assert (await offered(ann, "2d6 fire + d4"))[0] == "2d6[fire]+1d4"
    assert await offered(ann, "3d6e5") == [
        "avrae: 3d6e5 # exploding on 5",
        "maiden: 3d6e5 # exploding once on 5 or more",
    ]
    await ann.run("dice")
    await ann.choose("Your notation", "Avrae")
    assert (await offered(ann, "4d6k3"))[0] == "4d6k3 # keeping only those that show 3"
    assert "dreamtable: 6d10>=8 # counting 8 or more" in await offered(ann, "6d10")


async def test_saved_rolls_combine_take_comments_and_suggest_names(ann, dice):
    await ann.run("saved add", name="Sword", dice="1d8+3")
    dice.load(5, 2, 1, 1)
    shown = (await ann.run("roll", dice="sword+1d4 at the goblin")).response.content
    assert "**10**" in shown and shown.endswith("> Sword · at the goblin")
    await ann.run("saved add", name="Smite", dice="Sword+2d8")
    assert "Did you mean “Sword”" in (await ann.run("saved remove", name="Swrd")).response.content
    assert "“Sword”?" in (await ann.run("roll", dice="Swrod+1")).response.content
    await ann.run("saved remove", name="Sword")
    assert "**5**" in (await ann.press("Roll again", ann.stage.messages()[0])).response.content
    assert "`1d8+3+2d8`" in (await ann.run("roll", dice="Smite")).response.content


async def test_a_saved_roll_keeps_the_dialect_that_it_was_made_in(ann):
    await ann.run("saved add", name="Pool", dice="6d10>7", dialect="roll20")
    await ann.run("saved add", name="*Axe*", dice="2d6r1 # chop")
    await ann.press("2. Foundry")
    shown = (await ann.run("roll", dice="Pool; *Axe*", dialect="avrae")).response.content
    assert "counting 7 or more, rerolling 1 once" in shown and "chop" in shown
    assert "6d10>7 (roll20)" in (await ann.run("saved list")).response.content


async def test_rolls_saved_by_release_1_0_0_keep_their_meaning(stage, ann):
    old = [("Bane", "-d20"), ("Pool", "6d10>7"), ("Room", "d20 f1")]
    rolls = tuple(SavedRoll(Words(name, ann.id), Words(dice, ann.id)) for name, dice in old)
    await stage.bot.store.shelf.put(SAVED, ann.id, rolls)
    assert "`-1d20`" in (await ann.run("roll", dice="Bane", dialect="maiden")).response.content
    assert "8 or more" in (await ann.run("roll", dice="Pool", dialect="roll20")).response.content
    assert "Save it again" in (await ann.run("roll", dice="Room+1")).response.content


async def test_a_server_shares_rolls_that_only_admins_change(stage, ann):
    gil = stage.person("Gil", admin=True)
    await gil.run("saved add", name="Fall", dice="3d6", server=True)
    for command, more in [("saved add", {"dice": "d4"}), ("saved remove", {})]:
        shown = (await ann.run(command, name="Fall", server=True, **more)).response
        assert "may manage" in shown.content
    assert "`3d6+1`" in (await ann.run("roll", dice="fall+1")).response.content
    assert "shares 1 roll" in (await ann.run("saved list")).response.content
    assert "Fall" in await offered(ann, "fa")
    assert "➜" in (await ann.run("roll", ann.dm, dice="Fall")).response.content
    await ann.run("saved add", name="FALL", dice="d4")
    assert "`1d4`" in (await ann.run("roll", dice="Fall")).response.content

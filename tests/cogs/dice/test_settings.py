import discord
import pytest

from cogs.dice.for_gm import NAMED_GM, SEALED, NamedGm, Sealed
from cogs.dice.settings import DIALECT
from engine.store import Place
from engine.words import Words
from ops.playground.simulator import stored
from ops.playground.stage import labels
from tests.support.play import close_dms


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


async def rolled(person, typed, **options):
    return (await person.run("roll", dice=typed, **options)).response.content


async def test_a_disputed_form_is_asked_about_and_the_answer_can_be_remembered(stage, ann, dice):
    asked = (await ann.run("roll", dice="1d6r1 chop", comment="*hard*")).response
    assert asked.ephemeral and not stage.messages()
    assert labels(asked) == ["1. Roll20", "2. Foundry and Dice Maiden"]
    await stage.restart()
    dice.load(1, 1)
    await ann.press("2. Foundry")
    (shown,) = stage.messages()
    assert "**1**" in shown.content and shown.content.endswith("> chop · \\*hard\\*")
    assert labels(asked) == ["Always as Foundry", "Always as Dice Maiden"]
    await ann.press("Always as Dice Maiden")
    assert "rerolling 2 or less once" in await rolled(ann, "2d6r2")


async def test_an_answer_keeps_a_private_roll_private(stage, ann):
    await ann.run("roll", dice="+d20", private=True)
    await ann.press("2. Dice Maiden")
    await ann.run("roll", dice="/gmroll 3d6e5")
    await ann.press("1. Avrae")
    assert (await ann.run("roll", dice="p 3d6")).response.ephemeral and not stage.messages()


async def test_the_option_beats_the_persons_dialect_which_beats_the_servers(stage, ann):
    gil = stage.person("Gil", admin=True)
    await gil.run("dice")
    await gil.choose("This server's notation", "Roll20")
    assert "counting 7 or more" in await rolled(ann, "6d10>7")
    await ann.run("dice")
    await ann.choose("Your notation", "Dreamtable")
    assert "counting 8 or more" in await rolled(ann, "6d10>7")
    assert "comparison holds" in await rolled(ann, "6d10>7", dialect="avrae")
    await ann.choose("Your notation", "As this server: Roll20")
    assert "counting 7 or more" in await rolled(ann, "6d10>7")


async def test_roll_again_keeps_the_dialect_whoever_presses(stage, ann):
    bo = stage.person("Bo")
    await bo.run("dice")
    await bo.choose("Your notation", "Avrae")
    first = (await ann.run("roll", dice="6d10>7", dialect="roll20")).response
    assert "counting 7 or more" in (await bo.press("Roll again", first)).response.content


def forge(monkeypatch, route, *args):
    monkeypatch.setattr("cogs.kit.interactions.serving.resolve", lambda _: (route._handler, args))


async def test_only_an_admin_sets_the_servers_dialect(ann, monkeypatch):
    assert "This server's" not in (await ann.run("dice")).response.content
    forge(monkeypatch, DIALECT, True)
    assert "may manage" in (await ann.choose("Your notation", "Roll20")).response.content


async def test_a_channel_names_its_gm_in_public(stage, ann, dice):
    gia = stage.person("Gia")
    await gia.run("luck")
    await ann.run("dice")
    await ann.press("Name the GM")
    await ann.fill(who=gia)
    assert f"Ann named <@{gia.id}> the GM" in stage.messages()[-1].content
    await gia.press("Send me the rolls")
    dice.load(13)
    assert "Only you and the GM, Gia," in await rolled(ann, "d20", gm=True)
    assert "**13**" in next(gia.sees(gia.dm)).content and len(stage.messages()) == 1
    await gia.run("dice")
    await gia.press("No GM")
    assert "named no GM" in await rolled(ann, "d20", gm=True)


async def test_nobody_takes_the_seat_from_a_named_gm_but_an_admin(stage, ann):
    gia, gil = stage.person("Gia"), stage.person("Gil", admin=True)
    left_open = (await ann.run("dice")).response
    await gia.run("dice")
    await gia.press("Name the GM")
    await gia.fill(who=gia)
    await ann.press("Name the GM", left_open)
    assert "Only the GM" in (await ann.fill(who=ann)).response.content
    await gil.run("dice")
    await gil.press("Name the GM")
    await gil.fill(who=ann)
    assert "Ann is the GM" in (await gia.run("dice")).response.content


async def test_a_sealed_roll_is_kept_as_dice_and_old_ones_as_they_were(stage, ann, dice):
    gia, shelf = stage.person("Gia"), stage.bot.store.shelf
    await gia.run("dice")
    await gia.press("Name the GM")
    await gia.fill(who=gia)
    close_dms(gia)
    dice.load(6, 2, 3)
    await ann.run("roll", dice="2d6! sneak", gm=True)
    assert (
        "[6!, 2, 3]\n-# exploding on 6\n> sneak"
        in (await gia.press("See the roll")).response.content
    )
    (sealed,) = await shelf.get(SEALED, ann.id)
    assert sealed.text is None
    await shelf.put(SEALED, ann.id, (Sealed(sealed.request, gia.id, Words("As it was", ann.id)),))
    assert (await gia.press("See the roll")).response.content == "As it was"


async def test_a_named_gm_who_deletes_their_data_is_gm_no_more(stage, ann):
    gia = stage.person("Gia")
    await gia.run("dice")
    await gia.choose("Your notation", "Avrae")
    await gia.press("Name the GM")
    await gia.fill(who=gia)
    await gia.run("mydata")
    await gia.press("Delete…")
    await gia.press("Delete everything")
    assert "named no GM" in await rolled(ann, "d20", gm=True)


async def test_a_thread_has_its_channels_gm(stage, ann):
    await ann.run("dice")
    await ann.press("Name the GM")
    await ann.fill(who=ann)
    await stage.bot.get_channel(stage.channel.id).create_thread(
        name="Side scene", type=discord.ChannelType.public_thread
    )
    (thread,) = stage.channel.threads
    assert "Ann is the GM" in (await ann.run("dice", thread)).response.content


async def name_gm(person, gm):
    await person.run("dice")
    await person.press("Name the GM")
    await person.fill(who=gm)


def pings(person):
    return [m for m in person.stage.messages() if person.id in stored(m).ping_user_ids]


@pytest.mark.parametrize("by_old_release", [False, True])
async def test_a_gm_named_against_their_will_gets_one_mention_and_can_decline(
    stage, ann, by_old_release
):
    gia = stage.person("Gia")
    if by_old_release:
        shelf = stage.bot.store.shelf
        await shelf.put(NAMED_GM, stage.guild.id, NamedGm(gia.id), str(stage.channel.id))
    else:
        await name_gm(ann, gia)
    for _ in range(3):
        await rolled(ann, "d20", gm=True)
    assert len(pings(gia)) == 1 and not stage.messages(gia.dm)
    assert "named as this channel's GM" in (await ann.press("Send me the rolls")).response.content
    await gia.press("I'm not the GM")
    assert "named no GM" in await rolled(ann, "d20", gm=True)


async def test_naming_an_unwilling_gm_again_and_again_stops_pinging(stage, ann):
    gia = stage.person("Gia")
    for _ in range(4):
        await name_gm(ann, gia)
        await gia.press("I'm not the GM")
    assert len(pings(gia)) == 2


async def test_a_gm_can_stop_the_dms_and_gets_none_once_shut_out(stage, ann):
    gia = stage.person("Gia")
    await name_gm(gia, gia)
    await rolled(ann, "d20", gm=True)
    await gia.press("Stop these DMs")
    await rolled(ann, "d20", gm=True)
    assert len(stage.messages(gia.dm)) == len(pings(gia)) == 1
    stage.env.shut_out(gia.id, stage.channel)
    await stage.env.settle()
    assert "can't see this channel" in await rolled(ann, "d20", gm=True)


async def test_a_linked_campaign_never_takes_the_rolls_of_a_named_gm(stage, ann):
    gia, mal = stage.person("Gia"), stage.person("Mal")
    await name_gm(gia, gia)
    await mal.run("chaser start", den := stage.guild.create_text_channel("den"))
    await mal.run("chaser link", den, channel=stage.channel)
    assert await stage.bot.store.find("chaser", Place(stage.guild.id, stage.channel.id))
    assert "Only you and the GM, Gia," in await rolled(ann, "d20", gm=True)
    assert not stage.messages(mal.dm)

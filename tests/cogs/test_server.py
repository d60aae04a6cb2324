import discord
import pytest

from ops.playground.chaser import seat_table


@pytest.fixture
def admin(stage):
    return stage.person("Ada", admin=True)


async def has_picture(person):
    return bool((await person.run("roll", dice="3d6")).response.attachments)


async def test_only_an_admin_may_use_it(stage):
    reply = (await stage.person("Ann").run("server")).response
    assert reply.ephemeral
    assert "may manage this server" in reply.content


async def test_a_server_or_a_person_can_turn_pictures_off(stage, admin):
    ann = stage.person("Ann")
    await ann.run("pictures", on=False)
    assert (await has_picture(ann), await has_picture(admin)) == (False, True)
    await ann.run("pictures", on=True)
    await admin.run("server")
    await admin.press("Turn pictures off")
    await stage.restart()
    assert (await has_picture(ann), await has_picture(admin)) == (False, False)
    await admin.press("Turn pictures on")
    assert await has_picture(ann)


async def test_the_pace_reaches_new_games_of_both_kinds(stage, admin):
    await admin.run("server")
    await admin.choose("Pace", "Pace: by post")
    board = (await admin.run("skate start", opponent=stage.person("Bo"))).response
    assert "by post" in board.content
    await admin.run("chaser start")
    assert "by post" in (await admin.run("chaser settings")).response.content.splitlines()[1]


async def test_it_names_what_the_bot_lacks_here(stage, admin):
    assert "all that I need" in (await admin.run("server")).response.content
    denied = discord.PermissionOverwrite(attach_files=False, add_reactions=False)
    strict = stage.guild.create_text_channel(
        "strict", overwrites={stage.guild.default_role: denied}
    )
    lacking = (await admin.run("server", strict)).response.content.partition("I lack")[2]
    assert [name in lacking for name in ("Attach Files", "Add Reactions", "Pin")] == [1, 1, 0]
    roll = (await admin.run("roll", strict, dice="3d6")).response
    assert (roll.attachments, roll.ephemeral) == ([], False)


async def test_an_admin_can_rescue_a_campaign(stage, admin):
    gm, ann = stage.person("Gil"), stage.person("Ann")
    await seat_table(gm, ann, stage.person("Bo"))
    await admin.run("server")
    await admin.press("Rescue")
    await admin.choose("Hand the GM's seat", ann)
    await admin.press("Yes, hand it over")
    added = await ann.run("challenge add", name="A storm", body=3)
    assert not added.response.ephemeral

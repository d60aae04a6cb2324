import discord
import pytest

from cogs.channel_check import WAIT
from ops.playground.chaser import seat_table
from tests.support.play import close_dms


@pytest.fixture
def admin(stage):
    return stage.person("Ada", admin=True)


async def has_picture(person):
    return bool((await person.run("roll", dice="3d6")).response.attachments)


async def test_an_ordinary_member_may_not_use_it(stage):
    reply = (await stage.person("Ann").run("server")).response
    assert reply.ephemeral
    assert "may manage messages or this server" in reply.content


async def test_a_server_or_a_person_can_turn_pictures_off(stage, admin):
    ann = stage.person("Ann")
    await ann.run("settings")
    await ann.press("Turn pictures off")
    assert (await has_picture(ann), await has_picture(admin)) == (False, True)
    await ann.press("Turn pictures on")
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
    await admin.press("Hand the GM's seat to…")
    await admin.fill(who=ann)
    await admin.press("Yes, hand it over")
    added = await ann.run("challenge add", name="A storm", body=3)
    assert not added.response.ephemeral


async def begin_test(admin, where=None):
    await admin.run("server", where)
    return (await admin.press("Test this channel")).response


def marks(report):
    return "".join(line[0] for line in report.content.splitlines() if line[0] in "✅❌")


async def test_the_channel_test_waits_for_its_own_admin_and_leaves_nothing(stage, admin):
    report = await begin_test(admin)
    message = stage.messages()[0]
    assert [pin.id for pin in stage.channel.pinned_messages()] == [message.id]
    assert "A test picture" in stage.messages()[-1].content
    assert len(stage.messages()[-1].attachments) == len(list(admin.sees(admin.dm))) == 1
    await stage.person("Ann").react(message, "✅")
    assert "One step is yours" in report.content
    assert "is running" in (await begin_test(stage.person("Al", admin=True))).content

    await admin.react(message, "✅")
    assert "ready for games" in report.content and marks(report) == "✅" * 11
    assert not stage.channel.history() or all(m.flags.ephemeral for m in stage.channel.history())
    assert not list(admin.sees(admin.dm))


async def test_each_failed_step_comes_with_its_remedy(stage, admin):
    denied = discord.PermissionOverwrite(attach_files=False, pin_messages=False)
    strict = stage.guild.create_text_channel("s", overwrites={stage.guild.default_role: denied})
    stage.env.inject_error("PUT", "/channels/*/pins/*", status=403, code=50013)
    stage.env.inject_error("PUT", "/channels/*/reactions/*", status=403, code=50013)
    close_dms(admin)
    report = await begin_test(admin, strict)
    await stage.wait(WAIT)
    assert "needs mending" in report.content and not stage.messages(strict)
    for remedy in ("Add Reactions", "Pin Messages", "Privacy Settings", "None came"):
        assert remedy in report.content


async def test_a_stop_clears_a_channel_test_up(stage, admin):
    report = await begin_test(admin)
    await stage.restart()
    assert not stage.messages() and "restart" in report.content and "❌" not in report.content


async def test_it_notices_permissions_that_are_worked_out_wrongly(stage, admin, monkeypatch):
    async def fetch_member(guild, user):
        return guild.me

    monkeypatch.setattr(discord.Guild, "fetch_member", fetch_member)
    report = await begin_test(admin)
    await admin.react(stage.messages()[0], "✅")
    assert "❌ **Look up your permissions**" in report.content

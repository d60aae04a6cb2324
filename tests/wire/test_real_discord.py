"""Where Discord is stricter than a simulator: layouts, names, closed rooms, AutoMod, installs."""

import asyncio

import pytest
from discord import app_commands

from benchmarks.wire import BotProcess, Person, until
from benchmarks.wire.audit import audit
from benchmarks.wire.components import walk
from benchmarks.wire.players import ACT, Campaign, Duel
from benchmarks.wire.rest import Refused, edit, send
from benchmarks.wire.world import ALL, BOT_ID, LAYOUT, Permission, Response
from cogs.kit import File, Screen, tapped

pytestmark = pytest.mark.wire


async def settled(bot):
    await until(lambda: not bot._work)


def refused(discord):
    return [(call.method, call.path, call.code) for call in discord.calls if call.status >= 400]


def shut_channel(guild, kind):
    if kind == "voice":
        return guild.add_channel(voice=True)
    return guild.add_channel(guild.add_channel(), private=True)


async def test_the_real_process_plays_a_duel_and_a_challenge_with_tag_votes(discord, database_url):
    """In an ordinary channel, and again in two that the bot is shut out of."""
    guild = discord.add_guild()
    tables = [
        game(guild, seed, channel=shut_channel(guild, kind) if kind else None)
        for game in (Duel, Campaign)
        for seed, kind in enumerate((None, "thread", "voice"))
    ]
    async with BotProcess(discord, database_url) as bot, asyncio.timeout(90):
        await asyncio.gather(*(table.play() for table in tables))
        while (found := await audit(discord, tables, database_url)).undelivered:
            assert all(line.endswith("owed") for line in found.undelivered), found.faults
            await asyncio.sleep(0.2)
    assert not found.faults and found.acknowledged > 60
    assert not bot.errors and not discord.unresolved
    # 50035 is how the bot learns that a message has become a layout.
    assert not [call for call in refused(discord) if call[2] not in (10015, 50035)]
    for table in tables[3:]:
        passed = [m for m in table.channel.public if "passed" in m.content and "Brave" in m.content]
        assert len(passed) == Campaign.ROUNDS
        assert all(bool(vote.reactions) != table.channel.shut for vote in passed)


async def seated(bot, guild, channel=None):
    table = Campaign(guild, channel=channel)
    await asyncio.wait_for(table.open(), 20)
    await settled(bot)
    return table


@pytest.mark.parametrize(("kind", "remedy"), [("thread", "mentions me"), ("voice", "Connect")])
async def test_the_remedy_is_given_and_works(discord, bot, guild, kind, remedy):
    channel, ada = shut_channel(guild, kind), Person(discord, "Ada", admin=True)
    table = await seated(bot, guild, channel)
    gm, ann, bo, _ = table.people
    assert sum(remedy in message.content for message in gm.sees(channel)) == 1
    report = (await ada.run(channel, "server")).original
    await ada.press(report, "Test")
    await until(lambda: "mending" in report.content)
    assert remedy in report.content

    channel.let_in()
    vote = (await ann.run(channel, "tagvote", player=bo, tag="Brave")).original
    await until(lambda: len(vote.reactions) == 2)


async def test_the_channel_test_takes_its_pin_notice_away_and_names_attach_files(
    discord, bot, guild
):
    channel, ada = guild.add_channel(), Person(discord, "Ada", admin=True)
    channel.deny(Permission.ATTACH_FILES)
    report = (await ada.run(channel, "server")).original
    await ada.press(report, "Test")
    await until(lambda: "One step is yours" in report.content)
    assert any(message.pin_of for message in channel.messages.values())
    ada.react(channel.public[0], "✅")
    await until(lambda: "mending" in report.content)
    assert report.content.count("❌") == 1 and "Attach Files" in report.content
    assert list(channel.messages.values()) == [report]


async def test_a_blocked_roll_is_handed_back(discord, bot, guild):
    guild.blocked_words.append("turnip")
    comment = "For the turnip that I have carried all the way from the old farm by the sea"
    rolled = await Person(discord, "Ann").run(
        guild.add_channel(), "roll", dice="d6", comment=comment
    )
    assert rolled.original.viewer and "AutoMod" in rolled.text and comment in rolled.text


async def test_a_blocked_post_keeps_its_controls_and_its_author_is_told(discord, bot, guild):
    guild.blocked_words.append("turnip")
    table = await seated(bot, guild)
    gm, ann, *_ = table.people
    await gm.run(table.channel, "challenge add", name="Turnip", mind=8)
    await settled(bot)
    tracker = table.newest(ACT)
    assert "AutoMod" in tracker.content
    assert sum("AutoMod" in m.content for m in gm.sees(table.channel) if m.viewer) == 1
    assert (await ann.press(tracker, ACT)).response is Response.FORM
    assert not [m for m in table.channel.public if "turnip" in m.content.lower()]


async def test_commands_without_the_bot_lead_to_the_link_that_adds_it(discord, bot):
    guild = discord.add_guild(with_bot=False)
    channel, ada = guild.add_channel(), Person(discord, "Ada", admin=True)
    for command in ("chaser start", "server"):
        shown = (await ada.run(channel, command)).original
        (link,) = [node["url"] for node in walk(shown.components) if "url" in node]
        assert "not the bot" in shown.content and "scope=bot+applications.commands" in link
        assert all(f"={part}" in link for part in (BOT_ID, int(ALL), guild.id))
    assert "rolled" in (await ada.run(channel, "roll", dice="d6")).text
    assert (await ada.press((await ada.run(channel, "mydata")).original, "Download")).original.files


async def test_mydata_is_offered_wherever_roll_is(discord, bot):
    offered = {c["name"]: (c["contexts"], c["integration_types"]) for c in discord.commands}
    assert offered["mydata"] == offered["roll"]


@pytest.mark.parametrize("how", ["reply", "announce", "show"])
async def test_a_large_upload_comes_after_the_acknowledgement(discord, bot, guild, how):
    @app_commands.command()
    @tapped
    async def heavy(tap):
        await getattr(tap, how)(Screen("Here", files=[File("big.bin", bytes(300_000))]))

    bot.tree.add_command(heavy)
    await bot.tree.sync()
    sent = await Person(discord, "Ann").run(guild.add_channel(), "heavy")
    await until(lambda: "Here" in sent.text)
    assert sent.response is Response.THINKING
    (message,) = [m for m in sent.channel.messages.values() if m.files]
    assert bool(message.viewer) == (how != "announce")


async def test_so_does_one_that_replaces_a_private_message(discord, bot, guild, monkeypatch):
    async def heavy(tap):
        await tap.show(Screen("Here", files=[File("big.bin", bytes(300_000))]))

    ada = Person(discord, "Ada", admin=True)
    shown = (await ada.run(guild.add_channel(), "server")).original
    monkeypatch.setattr("cogs.channel_check.begin", heavy)
    assert (await ada.press(shown, "Test")).response is Response.NOTHING
    await until(lambda: shown.files)


def text(content):
    return {"type": 10, "content": content}


@pytest.mark.parametrize(
    "body",
    [
        {"components": [text("No flag")]},
        {"flags": LAYOUT, "content": "Both", "components": [text("a")]},
        {"flags": LAYOUT, "components": [{"type": 17, "components": [text("a")] * 40}]},
        {"flags": LAYOUT, "components": [text("a" * 2000), text("b" * 2001)]},
        {"flags": LAYOUT, "components": [{"type": 13, "file": {"url": "attachment://gone.txt"}}]},
    ],
)
async def test_the_stand_in_refuses_what_discord_would(discord, guild, body):
    with pytest.raises(Refused):
        send(discord, body, guild.add_channel().id)


async def test_in_the_stand_in_a_layout_never_becomes_classic_again(discord, guild):
    at = guild.add_channel().id
    at = at, send(discord, {"content": "Classic"}, at)["id"]
    layout = {"flags": LAYOUT, "components": [text("a" * 100)] * 40}
    with pytest.raises(Refused):
        edit(discord, layout, *at)  # its content is still there
    with pytest.raises(Refused):
        edit(discord, layout | {"content": None}, *at)  # and its embeds must be emptied too
    assert edit(discord, layout | {"content": None, "embeds": []}, *at)["content"] == ""
    with pytest.raises(Refused):
        edit(discord, {"flags": 0, "content": "Classic", "components": []}, *at)

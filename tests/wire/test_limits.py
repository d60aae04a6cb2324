"""Each limit, at it and past it, in one real process with a cap on its memory."""

import asyncio
import resource
from pathlib import Path

import psutil
import pytest

from benchmarks.wire import BotProcess, Person, until
from benchmarks.wire.people import Upload
from benchmarks.wire.players import Duel
from benchmarks.wire.world import Response

pytestmark = pytest.mark.wire

FIXTURES = Path(__file__).parents[1] / "fixtures" / "1.0.0"
SPARE_MEMORY = 400 << 20  # bytes, on top of what it has once started
PATIENCE = 60  # seconds; the first response has Discord's 3


async def answer(deed):
    await deed
    assert deed.response is not None, f"no response to {deed.data.get('name')}"
    await until(lambda: deed.said or deed.response is not Response.THINKING, PATIENCE)
    return deed


async def allowed(deed, shows):
    await answer(deed)
    await until(lambda: shows in deed.text or "at most" in deed.text or "limit" in deed.text)
    assert shows in deed.text and "at most" not in deed.text, deed.text[:300]
    return deed


async def refused(deed, limit):
    await answer(deed)
    assert deed.original.viewer and limit in deed.text, deed.text[:300]
    return deed


async def dice(discord, guild):
    ann, table = Person(discord, "Ann"), guild.add_channel()
    for at, past, limit in [
        ("1+" * 99 + "d6", "1+" * 99 + "d20", "200"),
        ("1000d10000", "1001d6", "1,000"),
        ("d10000", "d10001", "10,000"),
        ("(" * 10 + "d6" + ")" * 10, "(" * 11 + "d6" + ")" * 11, "10 deep"),
        ("100d6!", "1000d2!", "1,000"),
    ]:
        await allowed(ann.run(table, "roll", dice=at), "rolled")
        await refused(ann.run(table, "roll", dice=past), limit)
    await answer(ann.run(table, "odds dice", dice="1000d10000"))


async def writing(discord, guild):
    duel = Duel(guild)
    ann, bo = duel.people
    board = (await allowed(ann.run(duel.channel, "skate start", opponent=bo), "invites")).original
    form = await answer(ann.press(board, "Accept"))
    assert "A" * 61 in (await refused(ann.fill(form, name="A" * 61), "60")).text
    await answer(ann.fill(form, name="*" * 60))
    await answer(bo.fill(await answer(bo.press(board, "Accept"))))
    await until(lambda: ann.dm.public and bo.dm.public)
    forms = {}
    for who in duel.people:
        for label in ("Take my turn", "Wake Up", "Write"):
            await until(lambda: who.dm.public[0].control(label))  # noqa: B023
            forms[who] = await answer(who.press(who.dm.public[0], label))
    await refused(ann.fill(forms[ann], entry="*" * 12_001), "12,000")
    await refused(ann.fill(forms[ann], entry="Hm", response="*" * 301), "300")
    for who, form in forms.items():
        await answer(who.fill(form, entry="*" * 4000, response="*" * 300))
        await until(lambda: who.dm.public[0].control("Seal"))  # noqa: B023
        await answer(who.press(who.dm.public[0], "Seal"))  # A full box is only saved.
    await until(lambda: "Turn 2" in bo.dm.public[-1].content)


async def campaign(discord, guild):
    gm, *players = (Person(discord, f"P{number}") for number in range(12))
    table = guild.add_channel()
    board = (await allowed(gm.run(table, "chaser start"), "Dreamchaser")).original
    for player in players[:10]:
        await answer(player.press(board, "Quick start"))
    await refused(players[10].press(board, "Quick start"), "10 players")
    await until(lambda: f"<@{players[9].id}>" in board.content)
    for number in range(25):
        name = f"{number:02}" + "x" * 58
        await allowed(gm.run(table, "challenge add", name=name, mind=10), name)
    await refused(gm.run(table, "challenge add", name="One more", mind=1), "25 Challenges")
    assert (await answer(players[0].run(table, "check"))).response is Response.FORM
    sheet = (await answer(gm.run(table, "sheet", player=players[0]))).original
    form = await answer(gm.choose(sheet, "Edit", "tags"))
    tags = [f"{number:02}" + "t" * 58 for number in range(51)]
    await refused(gm.fill(form, own="\n".join(tags)), "50")
    await allowed(gm.fill(form, own="\n".join(tags[:50])), tags[0])


async def counts(discord, guild):
    ann, bo, table = Person(discord, "Ann"), Person(discord, "Bo"), guild.add_channel()
    for _ in range(50):
        host = Person(discord, "Host")
        board = (await allowed(host.run(table, "skate start", opponent=ann), "invites")).original
        await answer(ann.fill(await answer(ann.press(board, "Accept"))))
    await refused(ann.run(table, "skate start", opponent=bo), "50 unfinished")


async def uploads(discord, guild):
    admin, table = Person(discord, "Ad", admin=True), guild.add_channel()
    pack = b"Section,Card,Text\nDreamscape,AS,What waits behind the door?\n".ljust(1 << 20)
    await allowed(admin.run(table, "pack load", file=Upload("a.csv", pack)), "Loaded")
    await refused(admin.run(table, "pack load", file=Upload("a.csv", pack + b" ")), "1 MB")
    game = (FIXTURES / "campaign.json").read_bytes().ljust(20_000_000)
    await refused(admin.run(table, "chaser import", file=Upload("a.json", game + b" ")), "20 MB")
    await allowed(admin.run(table, "chaser import", file=Upload("a.json", game)), "Imported")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can cap another process")
async def test_each_limit_holds_under_a_cap_on_memory(discord, guild, database_url):
    async with BotProcess(discord, database_url) as bot:
        cap = psutil.Process(bot.pid).memory_info().data + SPARE_MEMORY
        resource.prlimit(bot.pid, resource.RLIMIT_DATA, (cap, cap))
        for limits in (dice, writing, campaign, counts, uploads):
            await limits(discord, guild)
    assert not bot.errors


async def test_commands_and_presses_share_one_limit(discord, guild, database_url):
    bo, table = Person(discord, "Bo"), guild.add_channel()
    async with BotProcess(discord, database_url, command_limit=30):
        first = (await bo.run(table, "roll", dice="d7")).original
        deeds = [bo.run(table, "roll", dice="d7") for _ in range(15)]
        deeds += [bo.press(first, "Roll again") for _ in range(15)]
        assert sum("30 commands" in deed.text for deed in await asyncio.gather(*deeds)) == 1

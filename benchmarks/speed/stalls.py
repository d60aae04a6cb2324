"""For how long the largest jobs hold the event loop, and so every other game."""

import asyncio
import re
from collections.abc import Callable
from functools import partial

from benchmarks.speed import stock
from benchmarks.speed.plan import Figures, Plan
from benchmarks.speed.rig import Rig, running
from benchmarks.wire import Does, Interaction, Person, until
from benchmarks.wire.people import Upload
from benchmarks.wire.players import Campaign
from cogs.pages.exporting import past
from engine.chaser.rules import RULES
from engine.chaser.transfer.export import export
from engine.export import LARGEST, write
from engine.spreadsheets.sources import LARGEST as LARGEST_PACK
from engine.store import Place, Store
from engine.store.play.whole_log import whole_log

CHECKS = 35_000
PATIENCE = 180  # seconds for a job
# The costliest that were found, of each way of counting.
QUESTIONS = "d600*d600", "600d2>=2", "2d%!*10", "10d10km4", "fitd10", "roll20: d60/d60", "d10000"


async def measure(plan: Plan) -> Figures:
    held: dict[str, float] = {}
    extensions = "benchmarks.wire.stall_meter"
    async with running(plan.database("long"), extensions=extensions) as rig:

        async def job(name: str, deed: Callable[[], Interaction], is_done: str) -> None:
            held[name] = max(held.get(name, 0), await _held(rig, deed, is_done))

        guild = rig.guilds[0]
        await (table := Campaign(guild)).play()
        gm, ann, *_ = table.people
        here, there = table.channel, guild.add_channel()
        checks = await asyncio.to_thread(
            stock.lengthen, plan.folder / "long.db", plan.size(CHECKS, CHECKS // 10)
        )
        file = Upload("campaign.json", await _exported(rig.url, Place(guild.id, here.id)))
        await job("export", partial(gm.run, here, "chaser export"), "chronicle")
        await job("import", partial(gm.run, there, "chaser import", file=file), "Imported")
        # An imported history is a few long rows of the log, where a played one is many short ones.
        await job("export", partial(gm.run, there, "chaser export"), "chronicle")
        await job("chronicle", partial(gm.run, here, "chaser chronicle"), "")
        home = (await ann.run(here, "mydata")).original
        assert home is not None
        await job("mydata", partial(ann.press, home, Does("mydata.export")), "everything")
        await job("erasure", partial(ann.send_id, home, "mydata.delete:"), "is deleted")
        admin = Person(rig.discord, "Ad", admin=True)
        await job("pack", partial(admin.run, here, "pack load", file=_largest_pack()), "Loaded")
        for typed in QUESTIONS:
            await job("odds", partial(admin.run, here, "odds dice", dice=typed), "")
    return {
        "longest_stall_ms": max(held.values()) * 1e3,
        **{f"{name}_stall_ms": seconds * 1e3 for name, seconds in held.items()},
        "stall_checks": checks,
        "stall_import_mb": len(file.data) / 1e6,
    }


async def _held(rig: Rig, deed: Callable[[], Interaction], is_done: str) -> float:
    """Seconds, until the answer has those words and what it leaves behind is freed."""
    (bot,) = rig.bots
    since, asked = len(bot.output), deed()
    try:
        await until(lambda: asked.said and is_done in asked.text, PATIENCE)
    except TimeoutError:
        raise RuntimeError(f"No “{is_done}” in: {asked.text}\n{bot.errors[:1]}") from None
    await asyncio.sleep(0.5)
    return max(map(float, re.findall(r"<held ([\d.]+)>", bot.output[since:])), default=0)


async def _exported(url: str, place: Place) -> bytes:
    """With as much of the history as an import takes."""
    store = Store(url)
    try:
        listing = await store.find(RULES.kind, place, finished=True)
        assert listing is not None
        game = await store.load(RULES, listing.id)
        history, _ = past(RULES, await whole_log(store.database, game.id, game.moves))
    finally:
        await store.close()
    while True:
        data = write(export(game.state, game.state.gm, history, game.seed, ()))
        if len(data) <= LARGEST:
            return data
        del history[len(history) * LARGEST // len(data) - 1 :]


def _largest_pack() -> Upload:
    rows = b"Section,Card,Text\nDreamscape,AS,What waits behind the door?\n"
    return Upload("pack.csv", rows.ljust(LARGEST_PACK, b"\n"))

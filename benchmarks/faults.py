"""Kill the bot again and again while many games are in play, and count what was harmed."""

import argparse
import asyncio
import json
import random
import sys
import tempfile
import time
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from sqlalchemy import text
from tqdm import tqdm

from benchmarks.wire import Discord, until
from benchmarks.wire.crowd import Crowd, bad_day
from benchmarks.wire.warm import WarmBot
from engine.store.database.connections import Database
from engine.store.database.urls import parse_url

KILLS, QUICK_KILLS = 200, 10
# A life is counted in answers, not seconds, so that a slow machine is killed in mid-play too.
MOST_ANSWERS = 70
THEN = 0.15  # seconds, at most, from that answer to the kill
STARTING = 0.5  # or from the start
HELD = 0.3  # seconds from holding a commit to the kill: time enough for a reply to arrive
DOWN = 0.5  # seconds, at most, until the next start
EARLY = 0.1  # the share of kills that strike while the bot is starting
PATIENCE = 180  # seconds after the last kill for all games to end
HASTY_PATIENCE = 20  # games that lost a move may never end
LAG = 0.06  # seconds for a call's round trip, in which a kill leaves it half done
TROUBLE = 0.004  # the share of calls that each of nine kinds of trouble strikes


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks faults", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--quick", action="store_true", help=f"{QUICK_KILLS} kills, not {KILLS}")
    parser.add_argument("--kills", type=_positive, help="another number of kills")
    parser.add_argument("--games", type=_positive, default=16, help="at once (default: 16)")
    parser.add_argument("--postgres", metavar="URL", help="use a new database on this server")
    parser.add_argument("--processes", type=_positive, default=1, help="a shard each; PostgreSQL")
    parser.add_argument("--hasty", action="store_true", help="acknowledge before the commit")
    parser.add_argument("--unaimed", action="store_true", help="hold no commit for a kill")
    parser.add_argument("--seed", type=int, default=0, help="for the kills and the players")
    args = parser.parse_args(arguments)
    if args.processes > 1 and not args.postgres:
        parser.error("--processes needs --postgres")
    args.kills = args.kills or (QUICK_KILLS if args.quick else KILLS)
    figures, faults = asyncio.run(measure(args))
    print(*faults[:40], sep="\n", end="\n" * bool(faults), file=sys.stderr)
    table = "\n".join(f"{name:13} {value}" for name, value in figures.items())
    print(json.dumps(figures) if args.json else table)
    return 1 if faults else 0


async def measure(args: argparse.Namespace) -> tuple[dict[str, object], list[str]]:
    began, dice = time.monotonic(), random.Random(args.seed)
    async with AsyncExitStack() as held:
        url = await held.enter_async_context(new_database(args.postgres))
        discord = await held.enter_async_context(Discord(rate_limits=True, lag=LAG, seed=args.seed))
        crowd = Crowd(discord, args.games, think=0.3, slow=0.15, seed=args.seed, by_dm=True)
        extensions = "benchmarks.wire.held_commit,benchmarks.wire.fast_clock"
        extensions += ",benchmarks.wire.hasty" * args.hasty
        bots = [
            await held.enter_async_context(
                WarmBot(
                    discord, url, shard_count=args.processes, shard_ids=shard, extensions=extensions
                )
            )
            for shard in range(args.processes)
        ]
        troubles = bad_day(discord, TROUBLE)
        await held.enter_async_context(crowd)
        progress = held.enter_context(tqdm(total=args.kills, unit="kill", mininterval=1))
        bot, early, aimed = bots[0], False, 0
        for left in reversed(range(args.kills)):
            if not early:
                await _answers(discord, dice.randint(1, MOST_ANSWERS))
            if left % 2 and not (early or args.unaimed):
                aimed += await bot.hold_a_commit()
                await asyncio.sleep(HELD)
            else:
                await asyncio.sleep(dice.uniform(0, STARTING if early else THEN))
            if not bot.running:
                raise RuntimeError(f"The bot ended by itself:\n{bot.output[-3000:]}")
            await bot.kill()
            progress.set_postfix(acknowledged=crowd.acknowledged, refresh=False)
            progress.update()
            await asyncio.sleep(dice.uniform(0, DOWN))
            if early := left > 0 and dice.random() < EARLY:
                await bot.launch()
            else:
                await bot.start()
                bot = dice.choice(bots)
        progress.set_description("Finishing the games")
        found = await crowd.go_home(url, patience=HASTY_PATIENCE if args.hasty else PATIENCE)
    figures = {
        "database": "postgresql" if args.postgres else "sqlite",
        "processes": args.processes,
        "kills": args.kills,
        "aimed": aimed,
        "games": len(crowd.tables),
        "acknowledged": found.acknowledged,
        "cut_off": found.cut_off,
        "messages": found.messages,
        "deadlines": found.deadlines,
        "notices": found.notices,
        "written_dms": found.written_dms,
        "token_edits": _token_edits(discord),
        "troubles": sum(trouble.struck for trouble in troubles),
        "lost": len(found.lost),
        "doubled": len(found.doubled),
        "undelivered": len(found.undelivered),
        "stuck": len(found.stuck),
        "misreported": len(found.misreported),
        "errors": len(errors := [line for bot in bots for line in bot.errors]),
        "seconds": round(time.monotonic() - began),
    }
    if not (aimed or args.unaimed):
        errors.append("No kill struck a held commit, so the run proves little. Ask for more kills.")
    return figures, found.faults + errors


def _token_edits(discord: Discord) -> int:
    """Of messages that are not private."""
    edits = (c for c in discord.calls if (c.method, c.status) == ("PATCH", 200) and not c.limited)
    presses = (discord.interactions[call.path.split("/")[3]] for call in edits)
    return sum(bool((m := one.original or one.message) and not m.viewer) for one in presses)


async def _answers(discord: Discord, count: int) -> None:
    since = len(discord.calls)
    with suppress(TimeoutError):  # the audit will tell why
        await until(lambda: sum("/callback" in c.path for c in discord.calls[since:]) >= count, 15)


@asynccontextmanager
async def new_database(server: str | None) -> AsyncIterator[str]:
    if server is None:
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/faults.db"
        return
    name, database = f"faults_{uuid.uuid4().hex}", Database(server)
    async with database.reading.connect() as connection:
        await connection.execute(text(f"CREATE DATABASE {name}"))
        try:
            yield parse_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            await connection.execute(text(f"DROP DATABASE {name} WITH (FORCE)"))
    await database.close()


def _positive(typed: str) -> int:
    if not typed.isdecimal() or int(typed) < 1:
        raise argparse.ArgumentTypeError("it must be a whole number, 1 or more")
    return int(typed)

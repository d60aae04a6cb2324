"""Both games at the pace of people, for long enough that tokens expire and notices fall due.

The bot's clock for both runs `SPEED` times as fast, and so do the players.
"""

import asyncio
from collections import Counter
from collections.abc import Callable

from sqlalchemy import select

from benchmarks.speed.calls import per_turn
from benchmarks.speed.plan import SECONDS_A_MOVE, Figures, Plan
from benchmarks.speed.rig import running
from benchmarks.wire import Does, Interaction, Message, Person
from benchmarks.wire.fast_clock import SPEED
from benchmarks.wire.players import WRITE, Campaign, Duel, Table
from engine import notices
from engine.store.database.connections import Database
from engine.store.database.tables import games, log, posts
from ops.config import Config
from ops.network import WINDOW

PACED_CALLS = Config().requests_per_second / WINDOW  # a second, as the bot spaces them
TABLES = 8  # of each game
# Seconds that a person takes, at least and at most. They are guesses.
DEED, ENTRY, TALK, DISTRACTED = (2, 30), (60, 300), (120, 900), (180, 600)
DISTRACTIONS = 0.03  # the share of deeds


class Live(Table):
    async def do(
        self, deed: Callable[[], Interaction], *, move: bool = False, twice: bool = False
    ) -> Interaction | None:
        await self.take(DISTRACTED if self.dice.random() < DISTRACTIONS else DEED)
        return await super().do(deed, move=move)

    async def take(self, seconds: tuple[int, int]) -> None:
        await asyncio.sleep(self.dice.uniform(*seconds) / SPEED)


class LiveDuel(Live, Duel):
    async def _form(
        self, who: Person, message: Message, button: Does, **typed: str
    ) -> Interaction | None:
        if button is WRITE:
            await self.take(ENTRY)
        return await super()._form(who, message, button, **typed)


class LiveCampaign(Live, Campaign):
    async def _story(self, gm: Person, players: list[Person]) -> None:
        for name in ("Storm", "Flood", "Fire"):
            await self.take(TALK)
            await self._begin_challenge(gm, name)
            for _ in range(self.ROUNDS):
                await asyncio.gather(*(self._check(player, gm) for player in players))
            await self._end_challenge(gm)
            await self._vote(f"{name}proof", *self.dice.sample(players, 3))


async def measure(plan: Plan) -> Figures:
    extensions = "benchmarks.wire.fast_clock"
    async with running(plan.database("live"), extensions=extensions) as rig:
        rig.discord.token_life /= SPEED
        before = len(rig.discord.limited_calls)
        tables = [
            kind(rig.guilds[seed % len(rig.guilds)], seed)
            for kind in (LiveDuel, LiveCampaign)
            for seed in range(plan.size(TABLES, 2))
        ]
        async with asyncio.timeout(600):
            lengths = await asyncio.gather(*map(_minutes, tables))
        await asyncio.sleep(1)  # for the last posts
        database = Database(rig.url)
        made = await database.read(select(games.c.kind).join(log).where(log.c.move != "Notify"))
        sent = await database.read(select(posts.c.address).where(posts.c.message_id.is_not(None)))
        await database.close()
    calls, moves = rig.discord.limited_calls[before:], Counter(row.kind for row in made)
    duels = [table for table in tables if isinstance(table, Duel)]
    places = {str(c.id) for t in duels for c in (t.channel, *(who.dm for who in t.people))}
    places |= {str(who.id) for t in duels for who in t.people}  # For the look-ups of members.
    opened_dms = 2 * len(duels)
    in_duels = opened_dms + sum(not places.isdisjoint(call.path.split("/")) for call in calls)
    return {
        "limited_calls_per_move": len(calls) / len(made),
        "tables_per_limit": PACED_CALLS / (len(calls) / len(made)) * SECONDS_A_MOVE,
        "live_moves": len(made),
        "limited_calls_per_duel_move": in_duels / moves["skate"],
        "limited_calls_per_campaign_move": (len(calls) - in_duels) / moves["chaser"],
        "limited_calls_per_live_duel_turn": per_turn(rig.discord, duels),
        "live_notices": sum(f"/{notices.KEY}" in row.address for row in sent),
        "live_minutes_a_game": sum(lengths) / len(lengths),
        "live_seconds_a_move": sum(lengths) * 60 / len(made),
    }


async def _minutes(table: Table) -> float:
    loop = asyncio.get_running_loop()
    began = loop.time()
    await table.play()
    return (loop.time() - began) * SPEED / 60

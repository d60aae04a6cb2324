"""500 interactions at once, arriving just before 10 Tag Votes close, with rate limits on."""

import asyncio
import time

from sqlalchemy import select

from benchmarks.speed.hall import Hall, PacedCampaign
from benchmarks.speed.plan import Figures, Plan
from benchmarks.speed.rig import CROWD, running
from benchmarks.wire import Interaction, Person, until
from benchmarks.wire.players import RUN_AGAIN
from benchmarks.wire.world import Response
from engine.store.database.tables import games
from engine.store.play.snapshots import standing_from

BURST, VOTES = 500, 10
LEADS = 0, 0.05, 0.25, 0.5  # seconds from each round's burst to its first deadline


class Voters(PacedCampaign):
    """They propose one Tag after another, and let each vote run out."""

    ROUNDS = 1000

    async def _check(self, who: Person, gm: Person) -> None:
        self.slow = 1


async def measure(plan: Plan) -> Figures:
    late: list[float] = []
    unloaded: list[float] = []
    sent: list[Interaction] = []
    async with (
        running(await plan.large(), rate_limits=True) as rig,
        Hall.of(rig, CROWD) as hall,
        Hall(rig, [Voters] * VOTES) as voters,
    ):
        for _ in range(5):  # to seat the players and open a Challenge
            await voters.round()
        for number in plan.rounds("Bursts", len(LEADS), 2):
            for _ in range(2 if number else 5):
                await hall.round()
            await hall.presses()
            await voters.round()
            due = await _deadlines(voters)
            votes = {table.channel.id: table.channel.public[-1] for table in voters.tables.values()}
            await asyncio.sleep(min(due.values()) - LEADS[number] - time.perf_counter())
            if number:  # the first round has no burst
                sent += await _burst(hall)
            await until(lambda: all(m.control(RUN_AGAIN) for m in votes.values()))  # noqa: B023
            lateness = [votes[channel].changed_at - at for channel, at in due.items()]
            (late if number else unloaded).extend(lateness)
            await voters.settle()
    rolled = (one.original for one in sent if one.data.get("name") == "roll")
    rolls = [bool(message and message.files) for message in rolled]
    return {
        "late_acks": sum(one.latency is None for one in sent),
        "vote_lateness_ms": max(late) * 1000,
        "vote_lateness_ms_unloaded": max(unloaded) * 1000,
        "slowest_ack_ms": max(one.latency or 0 for one in sent) * 1000,
        "deferred_acks": sum(one.response is Response.THINKING for one in sent),
        "burst_rolls_with_pictures": sum(rolls) / len(rolls),
        "burst_interactions": len(sent),
    }


async def _burst(hall: Hall) -> list[Interaction]:
    """A move at each table, and rolls with pictures from everyone else."""
    interactions = hall.rig.discord.interactions
    before = len(interactions)
    hall.let_through(move=True)
    for _ in range(3):  # turns of the loop, for the tables to press
        await asyncio.sleep(0)
    hall.rig.send(BURST - (len(interactions) - before), "roll", dice="3d6")
    await hall.settle()
    return await asyncio.gather(*list(interactions.values())[before:])


async def _deadlines(voters: Hall) -> dict[int, float]:
    """By channel, on the stand-in's clock."""
    channels = [table.channel.id for table in voters.tables.values()]
    query = select(games.c.channel_id, games.c.standing).where(games.c.channel_id.in_(channels))
    rows = await voters.database.read(query)
    offset = time.perf_counter() - time.time()
    return {row.channel_id: (standing_from(row).deadline or 0) + offset for row in rows}

"""What moves cost: 200 games at once, on a small and a large database, and on PostgreSQL."""

from contextlib import AsyncExitStack

from benchmarks.faults import new_database
from benchmarks.speed import stock
from benchmarks.speed.hall import Hall
from benchmarks.speed.plan import SECONDS_A_MOVE, STORED, Figures, Plan
from benchmarks.speed.rig import CROWD, Meter, bare_bot, percentile, running

MANY_SERVERS = 2500
PAST = 150  # moves: a scripted game has made about 15 at the average move


async def measure(plan: Plan) -> Figures:
    small_url = await plan.stocked("small", STORED // 10, plan.history // 10)
    large_url = await plan.large()
    async with (
        bare_bot() as bare,
        running(small_url) as small_rig,
        running(large_url) as large_rig,
        Hall.of(small_rig, CROWD) as small,
        Hall.of(large_rig, CROWD) as large,
    ):
        start_up_cpu = large_rig.cpu
        for _ in plan.rounds("Moves", 24, 10):
            await small.round()
            await bare.wave(CROWD, "ping")
            await large.round()
            stock.age(large, PAST)
        spent, aged = await small.spent(), await large.spent()
        return {
            "move_cpu_ratio": spent.per_move / bare.each,
            "move_cpu_ratio_all_in": spent.all_in / bare.each,
            "press_cpu_ratio": spent.on_presses / spent.presses / bare.each,
            "growth_ratio": aged.per_move / spent.per_move,
            "presses_per_move": spent.presses / spent.moves,
            "calls_per_move": spent.calls / spent.moves,
            "limited_calls_per_quick_move": spent.limited_calls / spent.moves,
            "move_cpu_us_all_in": spent.all_in * 1e6,
            "tables_per_core": SECONDS_A_MOVE / spent.all_in,
            "moves_measured": spent.moves,
            "start_up_s": large_rig.start_up,
            "start_up_cpu_s": start_up_cpu,
            "bare_start_up_s": bare.rig.start_up,
        }


async def measure_memory(plan: Plan) -> Figures:
    async with (
        bare_bot() as bare,
        running(await plan.large()) as rig,
        Hall.of(rig, CROWD) as hall,
    ):
        sizes = []
        for _ in plan.rounds("Memory", 28, 4):
            await hall.round()
            await bare.wave(CROWD, "ping")
            sizes.append(rig.rss)
        return {
            "rss_ratio": max(sizes) / bare.rig.rss,
            "bare_rss_mib": bare.rig.rss,
            "rss_mib_at_a_quarter": sizes[len(sizes) // 4],
            "rss_mib_at_half": sizes[len(sizes) // 2],
            "rss_mib_at_the_end": sizes[-1],
            "rss_moves": (await hall.spent()).moves,
        }


async def measure_many_servers(plan: Plan) -> Figures:
    """The same, with both sides in servers that are idle but that discord.py keeps."""
    async with (
        bare_bot(MANY_SERVERS) as bare,
        running(await plan.large(), idle_servers=MANY_SERVERS) as rig,
        Hall.of(rig, CROWD) as hall,
    ):
        most = 0.0
        for _ in plan.rounds("Many servers", 12, 4):
            await hall.round()
            await bare.wave(CROWD, "ping")
            most = max(most, rig.rss)
        return {
            "rss_ratio_many_servers": most / bare.rig.rss,
            "bare_rss_mib_many_servers": bare.rig.rss,
        }


async def measure_postgres(plan: Plan) -> Figures:
    """The CPU is that of the bot's processes, without the server's."""
    names = [f"postgres_{n}_{what}" for n in (1, 2) for what in ("move_cpu_ratio", "reply_ms")]
    if plan.postgres is None:
        return dict.fromkeys(names)
    async with AsyncExitStack() as held:
        bare: Meter = await held.enter_async_context(bare_bot())
        halls = []
        for processes in (1, 2):
            url = await held.enter_async_context(new_database(plan.postgres))
            rig = await held.enter_async_context(running(url, processes=processes))
            halls.append(await held.enter_async_context(Hall.of(rig, CROWD)))
        for _ in plan.rounds("PostgreSQL", 10, 4):
            for hall in halls:
                await hall.round()
            await bare.wave(CROWD, "ping")
        figures = []
        for hall in halls:
            tables = [*hall.ended, *hall.tables.values()]
            waits = [move.latency or 3 for table in tables for move in table.moves]
            figures += [(await hall.spent()).per_move / bare.each, percentile(waits, 0.5) * 1000]
        return dict(zip(names, figures, strict=True))

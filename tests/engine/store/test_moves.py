import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace as altered

import pytest
from sqlalchemy import event, func, select, update

from engine.codec import encode
from engine.game import Outcome
from engine.refusal import Refusal, Stale
from engine.store import AlreadyStarted, Kind, Origin, Place, Store
from engine.store.database.tables import games, log
from engine.store.play.moves import MOST_GAMES
from engine.store.store import GAMES_AT_ONCE
from tests.pig.rules import PIG, Hold, Roll, begin
from tests.support.databases import draws_of

ANN, BO, CY = 11, 12, 13
TABLE = Place(guild_id=100, channel_id=200)
SINGLE = altered(PIG, one_per_channel=True)


def by(actor, request=None, place=TABLE, now=1000.0, **more):
    return Origin(now, actor, place, request=request, **more)


async def start(store, rules=PIG, place=TABLE, opponent=BO):
    played = await store.start(rules, lambda c: begin(c, opponent, "tea"), by(ANN, place=place))
    return played.game.id


async def change_row(store, game_id, **values):
    statement = update(games).where(games.c.id == game_id).values(**values)
    await store.writer.run(lambda connection: connection.execute(statement), game_id)


async def all_of(*moves):
    return await asyncio.gather(*moves, return_exceptions=True)


async def test_a_move_is_there_for_another_process_once_it_returns(store, database_url, dice):
    game_id = await start(store)
    dice.load(4)
    await store.play(PIG, game_id, Roll(0), by(ANN))

    other = Store(database_url)
    game = await other.load(PIG, game_id)
    assert (game.state.at_risk, game.state.stakes, game.state.stakes.by) == (4, "tea", ANN)
    assert [(e.move, e.actor, e.event.face) for e in await other.history(game, BO)] == [(2, ANN, 4)]
    assert [(move, draw.faces) for move, draw in await draws_of(other, game)] == [(2, (4,))]
    await other.close()


async def test_a_refused_move_changes_nothing_and_uses_no_dice(store):
    def rolls_then_refuses(state, move, ctx):
        ctx.chance.roll("die", 1, 6, by=ANN)
        raise Refusal("No.")

    game_id = await start(store)
    before = await store.load(PIG, game_id)
    with pytest.raises(Refusal):
        await store.play(altered(PIG, play=rolls_then_refuses), game_id, Roll(0), by(ANN))
    assert await store.load(PIG, game_id) == before


@pytest.mark.parametrize("together", [True, False])
async def test_an_interaction_is_played_once(store, dice, together):
    game_id = await start(store)
    dice.load(3, 3)
    first = store.play(PIG, game_id, Roll(0), by(ANN, request=77))
    again = store.play(PIG, game_id, Roll(1), by(ANN, request=77))
    results = await all_of(first, again) if together else [await first, *await all_of(again)]
    assert isinstance(results[1], Stale)
    assert (await store.load(PIG, game_id)).state.at_risk == 3


@pytest.mark.parametrize("together", [True, False])
async def test_a_sequel_starts_once_however_many_ask(store, together):
    sequel = store.id_after(await start(store))
    first, again = (
        store.start(PIG, lambda c, other=other: begin(c, other, "tea"), by(actor), sequel)
        for actor, other in ((ANN, BO), (BO, ANN))
    )
    results = await all_of(first, again) if together else [await first, *await all_of(again)]
    assert isinstance(results[1], AlreadyStarted)
    assert (await store.load(PIG, sequel)).state == results[0].game.state


async def test_moves_in_one_batch_see_each_other_and_share_a_commit(store, dice):
    game_id = await start(store)
    commits = []
    event.listen(store.database.writing.sync_engine, "commit", commits.append)
    dice.load(2, 3)
    moves = [Roll(0), Roll(0), Roll(1), Hold(2)]
    results = await all_of(*(store.play(PIG, game_id, move, by(ANN)) for move in moves))
    assert [isinstance(result, Stale) for result in results] == [False, True, False, False]
    assert (await store.load(PIG, game_id)).state.scores == (5, 0)
    assert len(commits) == 1


async def test_faulty_games_and_moves_harm_no_other_in_the_batch(store, dice):
    def crash(state, move, ctx):
        raise ZeroDivisionError

    unreadable, crashing, overflowing, sound = [await start(store) for _ in range(4)]
    await change_row(store, unreadable, state=b"{not json")
    dice.load(*[6] * 9)
    results = await all_of(
        store.play(PIG, unreadable, Roll(0), by(ANN)),
        store.play(altered(PIG, play=crash), crashing, Roll(0), by(ANN)),
        store.play(PIG, overflowing, Roll(0), by(ANN, request=1 << 70)),
        store.play(PIG, sound, Roll(0), by(ANN)),
    )
    assert [isinstance(result, Exception) for result in results] == [True, True, True, False]
    assert (await store.load(PIG, sound)).state.at_risk == 6
    assert (await store.load(PIG, overflowing)).moves == 1
    assert (await store.database.read(select(func.count()).select_from(log)))[0][0] == 5


async def test_from_elsewhere_only_the_seated_reach_a_game_and_nobody_is_its_admin(store):
    seen = []
    spy = altered(PIG, play=lambda state, move, ctx: seen.append(ctx.admin) or Outcome(state))
    game_id = await start(store)
    for place in (Place(999, 200), Place(0, 5)):
        with pytest.raises(Refusal, match="somewhere else"):
            await store.play(spy, game_id, Roll(0), by(CY, place=place, admin=True))
        await store.play(spy, game_id, Roll(0), by(BO, place=place, admin=True))
    await store.play(spy, game_id, Roll(0), by(CY, place=Place(100, 201), admin=True))
    assert seen == [False, False, True]


@pytest.mark.parametrize("game_id", [0, -1, 10**14, 10**30])
async def test_an_unknown_id_is_refused(store, game_id):
    with pytest.raises(Refusal, match="no longer exists"):
        await store.play(PIG, game_id, Roll(0), by(ANN))
    with pytest.raises(Refusal, match="no longer exists"):
        await store.load(PIG, game_id)


async def test_a_game_is_not_read_by_another_games_rules(store):
    with pytest.raises(Refusal, match="no longer exists"):
        await store.load(altered(PIG, kind="hog"), await start(store))


async def started_first(*starts):
    """Their results, with refusals last. Each first reads its quota, so any may win a race."""
    return sorted(await all_of(*starts), key=lambda result: isinstance(result, Refusal))


async def test_a_channel_holds_one_such_game_and_a_thread_uses_its_parents(store):
    first, second = await started_first(start(store, SINGLE), start(store, SINGLE))
    assert "already has" in str(second)
    with pytest.raises(Refusal, match="already has"):
        await start(store, SINGLE)

    thread = Place(100, 201, parent_id=200)
    assert (await store.find("pig", thread)).id == first
    own = await start(store, SINGLE, thread)
    assert (await store.find("pig", thread)).id == own
    assert (await store.find("pig", TABLE)).id == first
    assert await store.find("pig", Place(100, 202)) is None


async def test_a_person_is_in_at_most_fifty_unfinished_games(store):
    results = await started_first(*(start(store) for _ in range(MOST_GAMES + 1)))
    assert [type(result) for result in results] == [int] * MOST_GAMES + [Refusal]
    with pytest.raises(Refusal, match="at most 50"):
        await start(store, opponent=CY)
    await change_row(store, results[0], finished=True)
    await start(store, opponent=CY)
    assert [len(await store.games_of(user)) for user in (ANN, BO, CY)] == [50, 49, 1]


async def test_a_deadline_is_played_only_when_due(store):
    game_id = await start(store)
    assert (await store.due(1059.9), await store.next_deadline(1000)) == ([], 1060)
    with pytest.raises(Stale):
        await store.play(PIG, game_id, PIG.time_up, Origin(1059.9))
    assert await store.due(1060) == [(game_id, "pig")]
    twice = await all_of(*(store.play(PIG, game_id, PIG.time_up, Origin(1060)) for _ in "12"))
    assert [isinstance(result, Stale) for result in twice] == [False, True]


async def test_a_process_keeps_only_its_own_shards_deadlines_and_posts(store, database_url):
    ids = [await start(store, place=Place((1 << 60) + (shard << 22), 200)) for shard in range(3)]
    odd = Store(database_url, shard_count=2, shard_ids=[1])
    assert await odd.due(2000) == [(ids[1], "pig")]
    assert await odd.outbox.owing() == [ids[1]]
    assert [odd.delivers_for(shard << 22) for shard in range(3)] == [False, True, False]
    await odd.close()


async def test_an_old_snapshot_is_upgraded_and_a_newer_one_refused(store):
    game_id = await start(store)
    old = {"players": [ANN, BO], "stakes": {"by": ANN, "words": "tea"}, "until": 5.0}
    await change_row(store, game_id, state=encode(old))
    later = altered(PIG, upgrades={1: lambda state: state | {"deadline": state["until"]}})
    assert (await store.load(later, game_id)).state.deadline == 5.0
    await store.play(later, game_id, Roll(0), by(ANN))
    with pytest.raises(Refusal, match="newer release"):
        await store.load(PIG, game_id)


async def test_a_move_builds_on_one_from_another_process(store, database_url, dice):
    game_id = await start(store)
    dice.load(2, 3, 4)
    await store.play(PIG, game_id, Roll(0), by(ANN))
    other = Store(database_url)
    await other.play(PIG, game_id, Roll(1), by(ANN))
    await other.close()
    assert (await store.play(PIG, game_id, Roll(2), by(ANN))).game.state.at_risk == 9


async def test_one_of_several_processes_reads_anothers_move(database_url, dice):
    one, other = (Store(database_url, shard_count=2, shard_ids=[shard]) for shard in (0, 1))
    game_id = await start(one, SINGLE)
    dice.load(2)
    await other.play(SINGLE, game_id, Roll(0), by(ANN, now=1001.0))
    assert (await one.load(SINGLE, game_id)).state.at_risk == 2
    assert (await one.find("pig", TABLE)).moved_at == 1001.0
    await all_of(one.close(), other.close())


async def test_a_move_whose_commit_failed_is_never_read(store, dice):
    def fail(connection):
        raise RuntimeError

    game_id = await start(store, SINGLE)
    dice.load(2)
    event.listen(store.database.writing.sync_engine, "commit", fail)
    with pytest.raises(RuntimeError):
        await store.play(SINGLE, game_id, Roll(0), by(ANN, now=1001.0))
    assert (await store.load(SINGLE, game_id)).moves == 1
    assert (await store.find("pig", TABLE)).moved_at == 1000.0


async def test_a_channels_game_is_the_running_one_that_was_played_last(store, dice):
    async def found():
        listing = await store.find("pig", TABLE)
        return listing and listing.id

    game_id = await start(store, SINGLE)
    dice.load(*[6] * 6)
    for step in range(4):
        await store.play(SINGLE, game_id, Roll(step), by(ANN, now=1001.0 + step))
        assert await found() == game_id
    assert await store.find("another kind", TABLE) is None
    await store.play(SINGLE, game_id, Hold(4), by(ANN, now=1005.0))
    assert await found() is None
    older, newer = await start(store), await start(store)  # of a kind that a channel has many of
    await store.play(PIG, older, Roll(0), by(ANN, now=1010.0))
    await store.play(PIG, newer, Roll(0), by(ANN, now=1009.0))
    assert await found() == older


async def test_a_batch_keeps_the_order_of_each_games_moves(store, dice):
    other = altered(PIG, kind="hog")
    games = {rules: await start(store, rules) for rules in (PIG, other)}
    dice.load(*[2] * 8)
    moves = [
        store.play(rules, game_id, Roll(step), by(ANN))
        for step in range(4)
        for rules, game_id in games.items()
    ]
    assert [one.game.moves for one in await asyncio.gather(*moves)] == [2, 2, 3, 3, 4, 4, 5, 5]


async def test_no_query_of_a_move_reads_a_whole_table(store, dice):
    if not store.database.file:
        pytest.skip("PostgreSQL rightly scans tables as small as these")
    asked = []
    for engine in (store.database.writing, store.database.reading):
        event.listen(engine.sync_engine, "before_cursor_execute", lambda *a: asked.append(a[2:4]))
    game_id = await start(store, SINGLE)
    dice.load(2)
    await store.play(SINGLE, game_id, Roll(0), by(ANN, request=77))
    await store.outbox.collect(game_id)
    await all_of(store.load(SINGLE, game_id), store.shelf.get(Kind("note", str), ANN))
    with closing(sqlite3.connect(store.database.file)) as raw:
        steps = {
            row[-1]
            for query, values in asked
            if query.startswith("SELECT")
            for row in raw.execute(f"EXPLAIN QUERY PLAN {query}", values)
        }
    steps.discard("SCAN CONSTANT ROW")  # It is a SELECT with no table.
    assert steps and not [step for step in steps if step.startswith("SCAN")]


async def test_unfinished_games_are_read_a_page_at_a_time_without_the_damaged(store):
    tables = [Origin(1000.0, 1000 + n, Place(100, 200 + n)) for n in range(GAMES_AT_ONCE + 5)]
    starts = (store.start(PIG, lambda c: begin(c, c.actor + 1000, "tea"), at) for at in tables)
    damaged, ended, other, *running = sorted(one.game.id for one in await asyncio.gather(*starts))
    await change_row(store, damaged, state=b"{")
    await change_row(store, ended, finished=True)
    await change_row(store, other, kind="other")

    pages = [[game.id for game in page] async for page in store.unfinished(PIG)]

    assert pages == [running[: GAMES_AT_ONCE - 1], running[GAMES_AT_ONCE - 1 :]]


async def test_a_games_size_is_that_of_its_present_state_and_its_whole_log(store, dice):
    game_id = await start(store)
    dice.load(4)
    await store.play(PIG, game_id, Roll(0), by(ANN))

    (game,) = await store.database.read(select(games))
    logged = sum(len(row.events + row.draws) for row in await store.database.read(select(log)))
    assert game.size == len(game.state) + logged

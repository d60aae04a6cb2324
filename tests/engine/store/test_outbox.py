import time
from dataclasses import replace as altered

import pytest

from engine.codec import decode
from engine.game import Outcome, Post
from engine.store import Receipt, Store
from engine.store.play.outbox import PASSING_WAIT, REPLY_WINDOW
from engine.store.records import PostState
from tests.engine.store.test_moves import ANN, by, start
from tests.pig.rules import PIG, Board, Roll


async def test_waiting_edits_merge_and_a_receipt_settles_them(store, dice):
    game_id = await start(store)
    dice.load(2, 3)
    for step in range(2):
        await store.play(PIG, game_id, Roll(step), by(ANN))
    (stored,) = await store.outbox.collect(game_id)
    assert decode(stored.view, Board).at_risk == 5
    assert await store.outbox.collect(game_id, [Receipt(stored, 200, 300)]) == []
    assert await store.outbox.owing() == []


@pytest.mark.parametrize("order", [1, -1])
async def test_an_older_edit_that_may_have_landed_last_is_put_right(store, dice, order):
    game_id = await start(store)
    (first,) = await store.outbox.collect(game_id)
    await store.outbox.collect(game_id, [Receipt(first, 200, 300)])
    dice.load(2, 3)
    (older,) = (await store.play(PIG, game_id, Roll(0), by(ANN))).posts
    (newer,) = (await store.play(PIG, game_id, Roll(1), by(ANN))).posts
    for stored in (older, newer)[::order]:  # receipts need not come in the order of landing
        owed = await store.outbox.collect(game_id, [Receipt(stored, 200, 300)])
    assert [stored.view for stored in owed] == [newer.view]
    assert await store.outbox.collect(game_id, [Receipt(owed[0], 200, 300)]) == []


async def test_a_parked_post_waits_for_the_next_change(store):
    game_id = await start(store)
    (stored,) = await store.outbox.collect(game_id)
    assert await store.outbox.collect(game_id, [Receipt(stored, 200, None, PostState.PARKED)]) == []
    await store.play(PIG, game_id, Roll(0), by(ANN))
    assert await store.outbox.owing() == [game_id]


async def test_a_receipt_for_a_replaced_message_is_ignored(store):
    game_id = await start(store)
    (first,) = await store.outbox.collect(game_id)
    await store.outbox.collect(game_id, [Receipt(first, 200, 300)])
    old = await store.outbox.stored(game_id, "board")
    await store.outbox.collect(game_id, [Receipt(old, 200, 301), Receipt(old, 200, 300)])
    assert (await store.outbox.stored(game_id, "board")).message_id == 301


@pytest.fixture
async def two_processes(database_url, dice):
    """The keeper of a game whose board is up, another process, and the game's id."""
    keeper, other = (Store(database_url, shard_count=2, shard_ids=[shard]) for shard in (0, 1))
    game_id = await start(keeper)
    (first,) = await keeper.outbox.collect(game_id)
    await keeper.outbox.collect(game_id, [Receipt(first, 200, 300)])
    dice.load(2, 3)
    yield keeper, other, game_id
    await keeper.close()
    await other.close()


async def test_a_post_stays_owed_if_its_keeper_dies_with_an_older_edit_under_way(two_processes):
    keeper, other, game_id = two_processes
    await keeper.play(PIG, game_id, Roll(0), by(ANN))
    await keeper.outbox.collect(game_id)  # and no receipt ever comes
    (newer,) = (await other.play(PIG, game_id, Roll(1), by(ANN))).posts
    await other.outbox.collect(game_id, [Receipt(newer, 200, 300)])
    assert await keeper.outbox.collect(game_id) == [newer]
    assert await keeper.outbox.collect(game_id, [Receipt(newer, 200, 300)]) == []


async def test_the_keeper_leaves_a_post_alone_while_a_reply_may_land_on_it(
    two_processes, monkeypatch
):
    frozen = time.time()
    monkeypatch.setattr(time, "time", lambda: frozen)
    keeper, other, game_id = two_processes
    press = by(ANN, now=time.time(), pressed=300)
    (shown,) = (await other.play(PIG, game_id, Roll(0), press)).posts
    assert await keeper.outbox.collect(game_id) == []
    await other.outbox.collect(game_id, [Receipt(shown, 200, 300)])
    assert await keeper.outbox.owing() == []

    long_ago = by(ANN, now=time.time() - REPLY_WINDOW, pressed=300)
    (unanswered,) = (await other.play(PIG, game_id, Roll(1), long_ago)).posts
    assert await keeper.outbox.collect(game_id) == [unanswered]


async def test_any_public_change_tries_a_games_other_parked_posts_again(store):
    def with_news(state, move, ctx):
        return Outcome(state, posts=[Post(f"news:{ctx.now}", first_view)])

    game_id = await start(store)
    (board,) = await store.outbox.collect(game_id)
    first_view = decode(board.view, Board)
    await store.outbox.collect(game_id, [Receipt(board, 200, None, PostState.PARKED)])
    await store.play(altered(PIG, play=with_news), game_id, Roll(0), by(ANN))
    assert "board" in [stored.key for stored in await store.outbox.collect(game_id)]


async def test_a_postponed_post_is_owed_again_after_a_few_minutes(store):
    game_id = await start(store)
    (stored,) = await store.outbox.collect(game_id)
    postponed = Receipt(stored, 200, None, PostState.OWED, postponed=True)
    assert await store.outbox.collect(game_id, [postponed]) == []
    store.outbox.now = lambda: time.time() + PASSING_WAIT
    assert await store.outbox.owing() == [game_id]

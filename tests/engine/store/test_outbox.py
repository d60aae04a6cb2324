import pytest

from engine.codec import decode
from engine.store import Receipt
from tests.engine.store.test_moves import ANN, by, start
from tests.pig.rules import PIG, Board, Roll


async def test_waiting_edits_merge_and_a_receipt_settles_them(store, dice):
    game_id = await start(store)
    dice.load(2, 3)
    for step in range(2):
        await store.play(PIG, game_id, Roll(step), by(ANN))
    (letter,) = await store.outbox.collect(game_id)
    assert decode(letter.view, Board).at_risk == 5
    assert await store.outbox.collect(game_id, [Receipt(letter, 200, 300)]) == []
    assert await store.outbox.owing() == []


@pytest.mark.parametrize("order", [1, -1])
async def test_an_older_edit_that_may_have_landed_last_is_put_right(store, dice, order):
    game_id = await start(store)
    (first,) = await store.outbox.collect(game_id)
    await store.outbox.collect(game_id, [Receipt(first, 200, 300)])
    dice.load(2, 3)
    (older,) = (await store.play(PIG, game_id, Roll(0), by(ANN))).letters
    (newer,) = (await store.play(PIG, game_id, Roll(1), by(ANN))).letters
    for letter in (older, newer)[::order]:  # receipts need not come in the order of landing
        owed = await store.outbox.collect(game_id, [Receipt(letter, 200, 300)])
    assert [letter.view for letter in owed] == [newer.view]
    assert await store.outbox.collect(game_id, [Receipt(owed[0], 200, 300)]) == []


async def test_a_parked_post_waits_for_the_next_change(store):
    game_id = await start(store)
    (letter,) = await store.outbox.collect(game_id)
    assert await store.outbox.collect(game_id, [Receipt(letter, 200, None, parked=True)]) == []
    await store.play(PIG, game_id, Roll(0), by(ANN))
    assert await store.outbox.owing() == [game_id]


async def test_a_receipt_for_a_replaced_message_is_ignored(store):
    game_id = await start(store)
    (first,) = await store.outbox.collect(game_id)
    await store.outbox.collect(game_id, [Receipt(first, 200, 300)])
    old = await store.outbox.letter(game_id, "board")
    await store.outbox.collect(game_id, [Receipt(old, 200, 301), Receipt(old, 200, 300)])
    assert (await store.outbox.letter(game_id, "board")).message_id == 301

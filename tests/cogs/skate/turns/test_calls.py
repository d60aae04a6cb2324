"""What a turn costs of Discord's rate limit."""

import pytest

from cogs.kit.delivery.tokens import LIFE
from engine.store.play.outbox import PASSING_WAIT
from ops.playground.skate import draw, start_duel, write
from tests.support.play import limited_calls


async def seal(person):
    await draw(person)
    return await write(person, "An entry.")


@pytest.mark.parametrize(
    ("pace", "idle", "cost"), [("live", 0, 1), ("live", LIFE, 2), ("by post", LIFE, 3)]
)
async def test_a_turn_costs_a_dm_and_the_edits_of_an_idle_board(stage, ann, bob, pace, idle, cost):
    board = await start_duel(ann, bob, pace=pace)
    await stage.wait(idle)
    before = len(limited_calls(stage))
    await seal(ann)
    await seal(bob)
    assert len(limited_calls(stage)) - before == cost
    assert "Turn 2" in board.content and "sealed" not in board.content
    for person in (ann, bob):
        new, old = list(person.sees(person.dm))[:2]
        assert "Turn 2" in new.content and "**Sealed.**" in old.content


@pytest.mark.parametrize("restart", [False, True])
async def test_a_first_seal_reaches_an_idle_board_a_little_later(stage, ann, bob, board, restart):
    await stage.wait(LIFE)
    await seal(ann)
    if restart:
        await stage.restart()
    await stage.wait(PASSING_WAIT - 10)
    assert "sealed" not in board.content
    await stage.wait(15)
    assert "✅ sealed" in board.content


async def test_a_pause_does_not_wait_behind_a_first_seal(stage, ann, bob, board):
    await stage.wait(LIFE)
    await seal(ann)
    await bob.run("pause")
    assert "✅ sealed" in board.content and "paused" in board.content.lower()

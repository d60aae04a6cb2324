"""Slow work, kept off the event loop and out of the way of play."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, TypeVar

from engine.refusal import Refusal

T = TypeVar("T")

# Threads of its own, so that it can't take those that the database's work shares. Few, as the work
# holds the GIL; more than one, so that a long export keeps no small job waiting.
_WORKERS = ThreadPoolExecutor(2, "slow-work")
_waiting: set[int] = set()


async def run_slow(work: Callable[[], T]) -> T:
    """Run it in a thread, in the language of whoever asked."""
    return await asyncio.get_running_loop().run_in_executor(_WORKERS, copy_context().run, work)


async def let_go(things: list[Any]) -> None:
    """Empty a long history. Freed all at once, it would hold up other games."""
    while things:
        del things[-1000:]
        await asyncio.sleep(0)


@contextmanager
def one_at_a_time(user: int) -> Iterator[None]:
    """Each export or import holds a whole game in memory, so nobody may pile them up."""
    if user in _waiting:
        raise Refusal("I'm still working on your last file. Try again once it has come.")
    _waiting.add(user)
    try:
        yield
    finally:
        _waiting.discard(user)

"""An extension that breaks the bot on purpose: it tells of each move before the commit.

`python -m benchmarks faults --hasty` loads it, to show that the count of lost moves can rise.
"""

import asyncio
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from cogs.kit import Bot
from engine.store.database.writer import Work
from engine.store.play.moves import play_all


async def setup(bot: Bot) -> None:
    submit = bot.store.writer.submit

    def hastily(work: Work, item: object, lock: int) -> asyncio.Future[Any]:
        if work is not play_all:
            return submit(work, item, lock)
        told = asyncio.get_running_loop().create_future()
        submit(_tell_first, (item, told), lock)
        return told

    bot.store.writer.submit = hastily  # type: ignore[method-assign, assignment, unused-ignore]


async def _tell_first(
    connection: AsyncConnection, items: list[tuple[Any, asyncio.Future[Any]]]
) -> list[None]:
    results = await play_all(connection, [request for request, _ in items])
    for (_, told), result in zip(items, results, strict=True):
        (told.set_exception if isinstance(result, Exception) else told.set_result)(result)
    return [None] * len(items)

"""Looking after the backups while the bot runs."""

import asyncio
import threading
from contextlib import suppress

from cogs.kit import Bot
from engine.store import Unsaved, erasures
from engine.store.upkeep import daily

LOOK_EVERY = 3600  # seconds


async def keep_up(bot: Bot) -> None:
    """Of several processes, shard 0's makes the backups. Each clears out its own folder."""
    store, stopping = bot.store, threading.Event()
    application = bot.application_id if store.delivers_for(0) else None

    def give_up_if_stopping(done: int, total: int) -> None:
        if stopping.is_set():
            raise asyncio.CancelledError

    def tend() -> None:
        # A thread with a loop of its own, since copying on the bot's loop would hold up play.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            folder = store.backup_folder
            runner.run(daily.tend(store.database, folder, application, give_up_if_stopping))

    try:
        while True:
            await asyncio.to_thread(tend)
            with suppress(Unsaved):
                await erasures.copy_to_file(store)
            await asyncio.sleep(LOOK_EVERY)
    finally:
        stopping.set()

"""`dreamtable adopt`."""

import argparse
import asyncio

from engine.refusal import Refusal
from engine.store import Store
from engine.store.database.sole_use import sole_use
from engine.store.upkeep import ownership
from ops import app, config
from ops.cli import add_config_option


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "application", type=int, metavar="ID", help="the id that the bot's refusal names"
    )
    add_config_option(parser)


def main(args: argparse.Namespace) -> None:
    settings = config.load(args.config)
    if not 0 < args.application < 2**63:
        raise Refusal("That is no application's id. Copy it from the bot's refusal.")
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(_adopt(app.store_of(settings), args.application))
    print(
        f"The database now belongs to application {args.application}.\n"
        f"Add that bot to each server within {settings.erase_after_days} days of starting it, or "
        "the server's campaigns and settings are erased. Buttons on the old bot's messages won't "
        "work, but /games leads to each game."
    )


async def _adopt(store: Store, application: int) -> None:
    file = store.database.file
    if file and not file.exists():
        raise Refusal(f"There is no database at {file}. Check database_url.")
    with sole_use(file):
        try:
            await store.open()
            await ownership.adopt(store.shelf, application)
        finally:
            await store.close()

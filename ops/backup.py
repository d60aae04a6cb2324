"""`dreamtable backup`, and what `restore` and `copy` share with it."""

import argparse
import asyncio
import os
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from tqdm import tqdm

from engine.store.upkeep import backups
from engine.store.upkeep.copying import Counts, Progress
from ops import app, config
from ops.cli import add_config_option


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="a new file, or a folder; default: backup_folder"
    )
    add_config_option(parser)


def main(args: argparse.Namespace) -> None:
    store = app.store_of(config.load(args.config))
    file = Path(args.file).expanduser() if args.file else store.backup_folder
    if not args.file or args.file.endswith(("/", os.sep)) or file.is_dir():
        file = backups.new_name(file, "dreamtable")
    copied = with_progress(lambda progress: backups.back_up(store.database, file, progress))
    print(f"Backed up {copied} to {file}")


def with_progress(work: Callable[[Progress], Coroutine[Any, Any, Counts]]) -> str:
    """Run `work`, with a progress bar on a terminal, and return a summary of what it copied."""
    shape = "Copying and checking {percentage:3.0f}%|{bar}| {remaining} left"
    with tqdm(total=1, disable=None, leave=False, bar_format=shape) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        # psycopg can't use the event loop that is the default on Windows.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            counts = runner.run(work(progress))
    games, moves = _counted(counts["games"], "game"), _counted(counts["log"], "move")
    return f"{games}, {moves} and {_counted(counts['shelf'], 'saved thing')}"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"

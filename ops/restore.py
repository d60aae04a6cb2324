"""`dreamtable restore`."""

import argparse
from pathlib import Path

from engine.store.upkeep import backups
from ops import app, config
from ops.backup import with_progress
from ops.cli import add_config_option


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file that `dreamtable backup` wrote")
    add_config_option(parser)


def main(args: argparse.Namespace) -> None:
    store = app.store_of(config.load(args.config))
    backup = Path(args.file).expanduser()
    kept = backups.new_name(store.backup_folder, "before-restore")
    copied = with_progress(lambda progress: backups.restore(store.database, backup, kept, progress))
    print(f"Restored {copied} into {store.database.file or 'PostgreSQL'}")
    print("Games go on with fresh dice. Erasures made since are repeated as the bot starts.")
    if kept.exists():
        print(f"The database that it replaced is kept as {kept}")

"""`dreamtable copy`."""

import argparse

from engine.refusal import Refusal
from engine.store.database.connections import Database
from engine.store.upkeep import backups
from ops import config
from ops.backup import with_progress
from ops.cli import add_config_option


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="URL", help="an empty database, as in postgresql://USER@HOST/DATABASE"
    )
    add_config_option(parser)


def main(args: argparse.Namespace) -> None:
    source = Database(config.load(args.config).database_url)
    try:
        target = Database(args.target.strip())
    except ValueError as error:
        raise Refusal(f"The target is wrong: {error}.") from None
    copied = with_progress(lambda progress: backups.copy(source, target, progress))
    print(f"Copied {copied}. Every row was read back, and matches.")
    print("Set database_url to the new database, then start the bot. The old one is unchanged.")

"""Dreamtable's two entry points. `python bot.py` is `dreamtable run`."""

import sys
from pathlib import Path

from cogs.kit import Bot
from ops import app, cli, config


def create_bot(config_path: str | Path | None = None) -> Bot:
    """The bot, not yet started. It needs no token, and migrates its database as it starts."""
    return app.build(config.load(config_path))


def main() -> None:
    sys.exit(cli.main(sys.argv[1:]))


if __name__ == "__main__":
    main()

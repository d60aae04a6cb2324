"""The `dreamtable` command."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from engine.refusal import Refusal

# Each module has `main(args) -> int | None`, and may have `configure(parser)`.
SUBCOMMANDS = {
    "run": ("ops.run", "run the bot (the default)"),
    "setup": ("ops.setup", "connect the bot to Discord, step by step"),
    "try": (
        "ops.playground.command",
        "play in your browser, on a simulated Discord; needs no token",
    ),
    "demo": ("ops.demo", "print both games as scripted players see them; needs no token"),
    "check": ("ops.check", "validate the config and print the settings in force"),
    "verify": ("ops.verify", "check the dice and cards in a finished game's export"),
    "backup": ("ops.backup", "write the database to a file; the bot can keep running"),
    "restore": ("ops.restore", "put a backup in the database's place, keeping what was there"),
    "copy": ("ops.copy", "copy the database into an empty one, such as SQLite to PostgreSQL"),
    "adopt": ("ops.adopt", "give the database to another Discord application"),
    "pack": ("ops.pack", "check a Dream Skate pack and print its prompts"),
}


def main(argv: Sequence[str]) -> int:
    if not argv or argv[0].startswith("--config"):
        argv = ["run", *argv]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)  # Some consoles have no ♥.
    try:
        args = _parser(argv[0]).parse_args(argv)
        return args.main(args) or 0
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has gone, as in `dreamtable demo | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dreamtable", description="A Discord bot for Dream Skate, Dreamchaser, dice and cards."
    )
    parser.add_argument("--version", action="version", version=_version())
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module_name, summary) in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == chosen:  # Some of the others need optional packages, so import only this.
            module = importlib.import_module(module_name)
            getattr(module, "configure", lambda _: None)(subparser)
            subparser.set_defaults(main=module.main)
    return parser


def add_config_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="default: config.toml, if there is one")


def to_type(subcommand: str) -> str:
    """The command as this host can type it. In a venv, a bare `dreamtable` is not on the PATH."""
    program = sys.argv[0] if Path(sys.argv[0]).stem == "dreamtable" else "dreamtable"
    return f'"{program}" {subcommand}' if " " in program else f"{program} {subcommand}"


def _version() -> str:
    try:
        return f"dreamtable {metadata.version('dreamtable')}"
    except metadata.PackageNotFoundError:
        return "dreamtable (not installed)"

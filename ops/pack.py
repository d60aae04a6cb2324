"""`dreamtable pack FILE`."""

import argparse
from pathlib import Path

from cogs.kit.workers import Caps, run_alone
from engine.files import file_bytes
from engine.refusal import Refusal
from engine.skate.packs.pack_file import MOST_SECONDS, listing, pack_and_doubts
from engine.spreadsheets.sources import LARGEST


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a pack: TOML, CSV or a workbook")


def main(args: argparse.Namespace) -> None:
    data = file_bytes(args.file, LARGEST)
    try:
        pack, doubts = run_alone(Caps(MOST_SECONDS), pack_and_doubts, data)
    except Refusal as refusal:
        raise Refusal(f"{args.file}: {refusal}") from None
    print("\n".join(listing(pack, doubts)))

"""`dreamtable verify`."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from cogs.kit.workers import Caps, run_alone
from engine import export
from engine.audit import Findings, check_fingerprint, shown
from engine.chance import Roll, whole_fingerprint
from engine.chaser.rules import RULES as CHASER
from engine.chaser.transfer import export as chaser
from engine.chaser.transfer.audit import verify as verify_campaign
from engine.files import file_bytes
from engine.game import Rules
from engine.language import Phrase
from engine.refusal import Refusal
from engine.skate.rules import SKATE
from engine.skate.transfer import export as skate

LARGEST = 200_000_000  # bytes; more than an import takes, since this is the checker's own machine

_GAMES: dict[str, tuple[Rules[Any, Any], Any, Callable[[Any], Findings]]] = {
    SKATE.kind: (SKATE, skate.DuelExport, skate.verify),
    CHASER.kind: (CHASER, chaser.CampaignExport, verify_campaign),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the .json from /skate export or /chaser export")
    parser.add_argument(
        "--fingerprint",
        metavar="TEXT",
        help="what the game showed in Discord at its end: the fingerprint, or the seed and the mix",
    )


def main(args: argparse.Namespace) -> None:
    data = file_bytes(args.file, LARGEST)
    print(*run_alone(Caps.for_export(len(data)), report, data, args.fingerprint), sep="\n")


def report(data: bytes, seen: str | None = None) -> list[str]:
    """What was verified. Anything less is a `Refusal`. `seen` is the fingerprint in Discord."""
    doubts: list[Phrase] = []  # never shown, since a misread accent can't change a die
    kind, json = export.opened(data, doubts, LARGEST)
    if kind not in _GAMES:
        raise Refusal(f"This file holds a game that this release doesn't know: {shown(kind)}.")
    rules, shape, verify = _GAMES[kind]
    file = export.read_game(json, shape, rules)
    found = verify(file)
    if seen is not None:
        check_fingerprint(file.dice, seen)
    return list(_lines(str(rules.name), file.dice, found, compared=seen is not None))


def _count(n: int, noun: str) -> str:
    return f"1 {noun}" if n == 1 else f"{n:,} {noun}s"


def _lines(game: str, dice: export.DiceRecord, found: Findings, *, compared: bool) -> Iterator[str]:
    rolls = sum(isinstance(draw, Roll) for draw in dice.draws)
    shuffles = len(dice.draws) - rolls
    verified = "Verified" if compared else "Verified only against itself"
    if dice.draws:
        what = _count(rolls, "roll")
        if shuffles:
            what += f" and {_count(shuffles, 'shuffle')}"
        yield f"{verified}: the seed of this {game} game gives its {what}, as the story shows."
    else:
        yield f"{verified}: the seed fits its hash, but this {game} game rolled nothing from it."
    if dice.restores:
        yield (
            f"The host restored this game from a backup {_count(len(dice.restores), 'time')}. "
            "The dice after that were fixed at the restore, and not at the start."
        )
    if found.undone:
        yield f"Taken back by the GM before settling: {_count(found.undone, 'roll')}."
    if found.private:
        yield (
            f"Made in private threads: {_count(found.private, 'roll')}. They match the seed, "
            "but only the GM's copy shows how they were used."
        )
    if found.real:
        yield f"Not checkable: {_count(found.real, 'throw')} of real dice, typed in."
    if found.imported:
        yield (
            f"Not checkable: {_count(found.imported, 'throw')} from before an import, "
            "made with another seed."
        )
    yield f"Fingerprint: {dice.fingerprint}"
    whole = export.printable(whole_fingerprint(dice.hash, dice.mix)[:200])
    yield f"Whole (hash, then mix): {whole}"
    if not compared:
        yield (
            "Last step: a file made up with another seed or another mix gets this far too. Compare "
            "BOTH halves with what the ended game shows in Discord, or give that to --fingerprint."
        )
    yield "The board should have shown the first half since before the first roll."

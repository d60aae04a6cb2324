"""Checking a finished game's dice against its seed. Each game then ties them to its story."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from engine.chance import Draw, Roll, Seed, roll_at, shuffle_at, whole_fingerprint
from engine.codec import decode, encode
from engine.export import DiceRecord, printable
from engine.refusal import Refusal

_MOST_SIDES = 10_000
_MOST_AT_ONCE = 100  # dice in a roll, or cards in a shuffle


class Mismatch(Refusal):
    def __init__(self, place: str, what: str) -> None:
        super().__init__("Not verified. At {place}: {what}.", place=place, what=what)


@dataclass(frozen=True, slots=True)
class Findings:
    """What a game's story has besides the dice that were checked."""

    real: int = 0  # throws typed in from real dice
    imported: int = 0  # throws from before an import, which had another seed
    undone: int = 0  # rolls that match the seed, but were taken back before they counted
    private: int = 0  # rolls that match the seed, from a part of the story that the file lacks


def check_draws(dice: DiceRecord) -> Seed:
    """The seed, once it fits its hash and gives every draw listed, with none left out."""
    if dice.seed is None:
        raise Refusal(
            "Not verified. This file has no seed, which stays secret until the game has ended. "
            "Export it again then."
        )
    seed = Seed(dice.seed, dice.mix, restores=dice.restores)
    if seed.hash != dice.hash:
        raise Mismatch("$.dice.seed", f"its hash is {seed.hash}, and the file has {dice.hash}")
    due = [restore.next_mix for restore in dice.restores]
    expect("$.dice.restores", [*(one.mix for one in dice.restores), dice.mix][1:], due)
    made: Counter[str] = Counter()
    for n, draw in enumerate(dice.draws):
        place = f"$.dice.draws[{n}]"
        if draw.counter != made[draw.stream]:
            what = f"draw {made[draw.stream]} of stream {shown(draw.stream)} is missing"
            raise Mismatch(place, f"{what}, and {draw.counter} is in its place")
        made[draw.stream] += 1
        _check_draw(place, draw, seed)
    expect("$.dice.counters", dice.counters, dict(made), "the list of draws has")
    return seed


def check_fingerprint(dice: DiceRecord, seen: str) -> None:
    """Tie the file to the game that was played: anyone can make a file that agrees with itself."""
    parts = re.findall(r"[0-9a-z]+", seen.lower())
    # A game's last message may show its seed, which stands for the hash.
    parts = [dice.hash if part == dice.seed else part for part in parts]
    if len(parts) == 1 and dice.mix is not None:
        raise Refusal(
            "Not verified. That is only the first half of a fingerprint, the seed's hash. The mix "
            "fixes the dice too, so give both halves, as the ended game shows them."
        )
    short = dice.fingerprint
    if "-".join(parts) not in (short, whole_fingerprint(dice.hash, dice.mix)):
        half = "mix" if parts[:1] in ([dice.hash], [short.partition("-")[0]]) else "hash"
        what = f"the file's fingerprint is {short}, and not the one that you gave"
        raise Mismatch(f"$.dice.{half}", what)


def _check_draw(place: str, draw: Draw, seed: Seed) -> None:
    size = len(draw.faces if isinstance(draw, Roll) else draw.order)
    # The mix and the stream's name are hashed once for each block, so they must be short.
    mix = seed.mix_at(draw.stream, draw.counter)
    if max(size, len(draw.stream), len(mix or "")) > _MOST_AT_ONCE:
        raise Mismatch(place, "no game has so large a draw, stream name or mix")
    if not isinstance(draw, Roll):
        order = shuffle_at(seed, draw.stream, draw.counter, len(draw.order))
        expect(f"{place}.order", draw.order, order)
    elif 1 <= draw.sides <= _MOST_SIDES:
        faces = roll_at(seed, draw.stream, draw.counter, len(draw.faces), draw.sides)
        expect(f"{place}.faces", draw.faces, faces)
    else:
        raise Mismatch(f"{place}.sides", f"no die has {draw.sides} sides")


def expect(place: str, found: object, due: object, source: str = "the seed gives") -> None:
    """Raise a `Mismatch` that names the first value to differ."""
    if found != due:
        place, found, due = _difference(place, decode(encode(found)), decode(encode(due)))
        raise Mismatch(place, f"the file has {shown(found)}, but {source} {shown(due)}")


def shown(value: object) -> str:
    text = "nothing" if value is None else encode(value).decode()
    return printable(text if len(text) <= 70 else text[:69] + "…")


def _difference(place: str, found: Any, due: Any) -> tuple[str, Any, Any]:
    if isinstance(found, dict) and isinstance(due, dict):
        for key in due | found:
            if found.get(key) != due.get(key):
                name = shown(key).strip('"')
                return _difference(f"{place}.{name}", found.get(key), due.get(key))
    elif isinstance(found, list) and isinstance(due, list) and len(found) == len(due):
        for n, pair in enumerate(zip(found, due, strict=True)):
            if pair[0] != pair[1]:
                return _difference(f"{place}[{n}]", *pair)
    return place, found, due

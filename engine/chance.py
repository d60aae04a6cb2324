"""A game's dice and shuffles, which anyone who has its seed can work out again."""

import hashlib
import hmac
import secrets
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

T = TypeVar("T")

_WORD = 1 << 32


class Roll(Struct, frozen=True, tag="roll"):
    stream: str
    counter: int
    sides: int
    faces: tuple[int, ...]
    by: int


class Shuffle(Struct, frozen=True, tag="shuffle"):
    stream: str
    counter: int
    order: tuple[int, ...]  # the new pile, top first, as places in the old one


Draw = Roll | Shuffle


class Restore(Struct, frozen=True):
    """The game was restored from a backup here, and went on with another mix."""

    mix: str  # the one before
    counters: dict[str, int]  # how many draws each stream had made
    salt: str

    @property
    def next_mix(self) -> str:
        """It depends on all that came before, so the last mix vouches for every restore."""
        counters = ",".join(f"{stream}={n}" for stream, n in sorted(self.counters.items()))
        return hashlib.sha256(f"{self.mix}/{counters}/{self.salt}".encode()).hexdigest()[:32]


class Seed(Struct):
    """What a game keeps between moves. It is stored beside the state, so undo can't rewind it."""

    secret: str
    mix: str | None = None
    counters: dict[str, int] = {}
    restores: tuple[Restore, ...] = ()
    reshuffled: dict[str, int] = {}  # for each pile, how many of the restores it has answered

    @classmethod
    def new(cls) -> Self:
        return cls(secrets.token_hex(32))

    @property
    def hash(self) -> str:
        return hashlib.sha256(bytes.fromhex(self.secret)).hexdigest()

    def restored(self) -> Self:
        """With other dice from here on, since the players have seen those that were to come."""
        if self.mix is None:
            return self
        restore = Restore(self.mix, self.counters, secrets.token_hex(16))
        return replace(self, mix=restore.next_mix, restores=(*self.restores, restore))

    def mix_at(self, stream: str, counter: int) -> str | None:
        earlier = (one.mix for one in self.restores if counter < one.counters.get(stream, 0))
        return next(earlier, self.mix)


def whole_fingerprint(seed_hash: str, mix: str | None = None) -> str:
    """All that fixes a game's dice, and gives none of them away. The first draw adds the mix."""
    return seed_hash if mix is None else f"{seed_hash}-{mix}"


def fingerprint(seed_hash: str, mix: str | None = None) -> str:
    """Short enough for a board. Its first half stays the same when the mix adds the second."""
    mixed = hashlib.sha256(whole_fingerprint(seed_hash, mix).encode()).hexdigest()
    return seed_hash[:12] if mix is None else f"{seed_hash[:12]}-{mixed[:12]}"


class Chance:
    """The randomness of one move.

    The game's first draw fixes `seed.mix` to the id that Discord gave that move. The seed's hash
    is in the channel by then, so a seed can't be picked for its dice. docs/exports.md has the
    limits of that.
    """

    def __init__(self, seed: Seed, request: int = 0) -> None:
        self.seed = replace(seed, counters=dict(seed.counters))
        self.draws: list[Draw] = []
        self._request = request

    def roll(self, stream: str, dice: int, sides: int, *, by: int) -> tuple[int, ...]:
        counter = self._advance(stream)
        faces = roll_at(self.seed, stream, counter, dice, sides)
        self.draws.append(Roll(stream, counter, sides, faces, by))
        return faces

    def shuffle(self, stream: str, pile: Sequence[T]) -> tuple[T, ...]:
        counter = self._advance(stream)
        order = shuffle_at(self.seed, stream, counter, len(pile))
        self.draws.append(Shuffle(stream, counter, order))
        return tuple(pile[place] for place in order)

    def needs_reshuffle(self, stream: str, pile: str = "") -> bool:
        """True once for each pile after a restore, since the players have seen its order."""
        seed, key = self.seed, f"{stream}/{pile}"
        # A game that `verify` plays again holds restores that it has yet to reach.
        made = seed.counters.get(stream, 0)
        reached = sum(one.counters.get(stream, 0) <= made for one in seed.restores)
        if reached == seed.reshuffled.get(key, 0):
            return False
        seed.reshuffled = {**seed.reshuffled, key: reached}
        return True

    def _advance(self, stream: str) -> int:
        if self.seed.mix is None:
            self.seed.mix = str(self._request)
        counter = self.seed.counters.get(stream, 0)
        self.seed.counters[stream] = counter + 1
        return counter


def roll_at(seed: Seed, stream: str, counter: int, dice: int, sides: int) -> tuple[int, ...]:
    words = _words(seed, stream, counter)
    return tuple(_below(words, sides) + 1 for _ in range(dice))


def shuffle_at(seed: Seed, stream: str, counter: int, size: int) -> tuple[int, ...]:
    """Fisher-Yates, from the last place down."""
    words = _words(seed, stream, counter)
    order = list(range(size))
    for place in range(size - 1, 0, -1):
        other = _below(words, place + 1)
        order[place], order[other] = order[other], order[place]
    return tuple(order)


def _words(seed: Seed, stream: str, counter: int) -> Iterator[int]:
    key, mix = bytes.fromhex(seed.secret), seed.mix_at(stream, counter)
    for block in count():
        digest = hmac.digest(key, f"{mix}/{stream}/{counter}/{block}".encode(), "sha256")
        for start in range(0, len(digest), 4):
            yield int.from_bytes(digest[start : start + 4], "big")


def _below(words: Iterator[int], bound: int) -> int:
    # Words past the last whole multiple of `bound` would favour the low numbers.
    fair = _WORD - _WORD % bound
    while (word := next(words)) >= fair:
        pass
    return word % bound

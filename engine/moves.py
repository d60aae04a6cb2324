"""How a game finds the rule for a move.

Each topic ends with `MOVES = [rule(Roll, roll), …]`, and the game's `rules.py` lists the topics:
`MOVES = Moves(rolling.MOVES, votes.MOVES)`. A rule writes on the game's own kind of `Update`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain
from typing import Any, Generic, TypeVar

from engine.game import Move
from engine.language import Phrase

U = TypeVar("U")  # a game's update
M = TypeVar("M", bound=Move)

_A_MOVE = Phrase("a move")


class Undoing(Enum):
    """What an undo does when it comes to a move."""

    TAKES_BACK = auto()
    SKIPS = auto()  # the move stays, and the one before it is taken back
    IGNORES = auto()  # as SKIPS, but nobody thinks of it as a move, so it isn't mentioned
    STOPS = auto()  # neither this move nor any before it can be taken back


@dataclass(frozen=True, slots=True)
class Rule(Generic[U]):
    """A kind of move, its rule, and the flags that a game's `play` reads around the rule."""

    move: type[Move]
    apply: Callable[[U, Any], None]
    called: Phrase  # names the move where a game looks back on it, as an undo does
    undo: Undoing
    while_paused: bool
    after_the_end: bool


def rule(
    move: type[M],
    apply: Callable[[U, M], None],
    called: Phrase = _A_MOVE,
    *,
    undo: Undoing = Undoing.TAKES_BACK,
    while_paused: bool = True,
    after_the_end: bool = False,
) -> Rule[U]:
    return Rule(move, apply, called, undo, while_paused, after_the_end)


def code_of(move: type[Move]) -> str:
    """The name that a kind of move is stored under."""
    return str(move.__struct_config__.tag)


class Moves(Generic[U]):
    """Every kind of move that a game has, each with its one rule."""

    def __init__(self, *topics: Iterable[Rule[U]]) -> None:
        self._rules: dict[str, Rule[U]] = {}
        for one in chain(*topics):
            if self._rules.setdefault(code_of(one.move), one) is not one:
                raise ValueError(f"{code_of(one.move)} has two rules")

    def __iter__(self) -> Iterator[type[Move]]:
        return (one.move for one in self._rules.values())

    def rule_for(self, move: Move) -> Rule[U]:
        return self._rules[code_of(type(move))]

    def apply(self, update: U, move: Move) -> None:
        self.rule_for(move).apply(update, move)

    def called(self, code: str) -> Phrase:
        return self._rules[code].called if code in self._rules else _A_MOVE

"""Named systems: a short name gives a game's dice, and the roll names its outcome.

To add one, add a row to SYSTEMS, and one to the table in docs/dice.md.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from engine.dice.arithmetic import Number
from engine.language import Phrase, Plural, Sense


class SystemThrow(NamedTuple):
    total: Number
    natural: Number  # before any bonus
    faces: tuple[int, ...]  # of the system's own dice
    number: int  # the one in the roll's name
    difficulty: int | None

    @property
    def margin(self) -> Number:
        return self.total - (self.difficulty or 0)


Condition = Callable[[SystemThrow], bool]
Outcomes = tuple[tuple[Condition, Phrase | Callable[[SystemThrow], Phrase]], ...]


@dataclass(frozen=True, eq=False)
class System:
    title: str
    name: str  # a regular expression. Its groups fill in `dice`, and the first is Throw.number
    dice: str
    outcomes: Outcomes  # the first that holds
    reading: Phrase | None = None  # in place of the reading of its dice
    adds: bool = False  # takes a bonus
    advantage: Literal["d6", "twice"] | None = None  # adds or takes a d6, or rolls its die twice
    most: int | None = None  # the highest total
    beside: str | None = None  # dice that are thrown as well, and not added
    takes_difficulty: bool = False
    difficulty: int | None = None  # where none is given
    reads_faces: bool = False  # its outcomes look at Throw.faces
    dialect: str | None = None  # the only one in which the name means this

    def outcome(self, throw: SystemThrow) -> Phrase | None:
        name = next((name for holds, name in self.outcomes if holds(throw)), None)
        return name(throw) if callable(name) else name


def _from(total: int) -> Condition:
    return lambda throw: throw.total >= total


def _otherwise(throw: SystemThrow) -> bool:
    return True


def _outcome_against(holds: Callable[[Number], bool]) -> Condition:
    return lambda throw: throw.difficulty is not None and holds(throw.margin)


SUCCESS, FAILURE = Sense("outcome", "Success"), Sense("outcome", "Failure")
CRITICAL, CRITICAL_FAILURE = Phrase("Critical success"), Phrase("Critical failure")
STRONG_HIT, WEAK_HIT, MISS = Phrase("Strong hit"), Phrase("Weak hit"), Sense("outcome", "Miss")

_FORGED: Outcomes = (
    (lambda throw: throw.number > 0 and throw.faces.count(6) > 1, CRITICAL),
    (_from(6), Phrase("Full success")),
    (_from(4), Phrase("Partial success")),
    (_otherwise, Phrase("Bad outcome")),
)
_SAVAGE: Outcomes = (
    (lambda throw: throw.natural == 1, CRITICAL_FAILURE),  # only if both dice show 1
    (lambda throw: throw.margin < 0, FAILURE),
    (lambda throw: throw.margin < 4, SUCCESS),
    (
        _otherwise,
        lambda throw: Plural(
            "Success with {n} raise", "Success with {n} raises", throw.margin // 4
        ),
    ),
)
_FATE: Outcomes = (
    (_outcome_against(lambda shifts: shifts >= 3), Phrase("Success with style")),
    (_outcome_against(lambda shifts: shifts > 0), SUCCESS),
    (_outcome_against(lambda shifts: shifts == 0), Sense("outcome", "Tie")),
    (_outcome_against(lambda shifts: shifts < 0), FAILURE),
    (_from(8), Sense("Fate ladder", "Legendary")),
    (_from(7), Sense("Fate ladder", "Epic")),
    (_from(6), Sense("Fate ladder", "Fantastic")),
    (_from(5), Sense("Fate ladder", "Superb")),
    (_from(4), Sense("Fate ladder", "Great")),
    (_from(3), Sense("Fate ladder", "Good")),
    (_from(2), Sense("Fate ladder", "Fair")),
    (_from(1), Sense("Fate ladder", "Average")),
    (_from(0), Sense("Fate ladder", "Mediocre")),
    (_from(-1), Sense("Fate ladder", "Poor")),
    (_from(-2), Sense("Fate ladder", "Terrible")),
    (_from(-3), Sense("Fate ladder", "Catastrophic")),
    (_otherwise, Sense("Fate ladder", "Horrifying")),
)
_ANY_SUCCESS: Outcomes = ((_from(1), SUCCESS), (_otherwise, FAILURE))
_DARKNESS: Outcomes = ((_from(5), Phrase("Exceptional success")), *_ANY_SUCCESS)
_CHANCE_DIE: Outcomes = (
    (lambda throw: throw.faces[-1] == 1, Phrase("Dramatic failure")),
    *_ANY_SUCCESS,
)


def _beats(dice: int, *, match: bool = False) -> Condition:
    def holds(throw: SystemThrow) -> bool:
        _, first, second = throw.faces
        beaten = (throw.total > first) + (throw.total > second)
        return beaten == dice and (first == second) == match

    return holds


_IRONSWORN: Outcomes = (
    (_beats(2, match=True), Phrase("Strong hit with a match")),
    (_beats(2), STRONG_HIT),
    (_beats(1), WEAK_HIT),
    (_beats(0), MISS),
    (_otherwise, Phrase("Miss with a match")),
)


def _hope(throw: SystemThrow) -> bool:
    return throw.faces[0] > throw.faces[1]


_DAGGERHEART: Outcomes = (
    (lambda throw: throw.faces[0] == throw.faces[1], CRITICAL),
    (lambda throw: throw.difficulty is None and _hope(throw), Phrase("With Hope")),
    (lambda throw: throw.difficulty is None, Phrase("With Fear")),
    (lambda throw: throw.margin >= 0 and _hope(throw), Phrase("Success with Hope")),
    (lambda throw: throw.margin >= 0, Phrase("Success with Fear")),
    (_hope, Phrase("Failure with Hope")),
    (_otherwise, Phrase("Failure with Fear")),
)
_PERCENTILE: Outcomes = (
    (lambda throw: throw.total == 1, CRITICAL),
    (lambda throw: throw.total >= (96 if throw.number < 50 else 100), Sense("outcome", "Fumble")),
    (lambda throw: throw.total <= throw.number // 5, Phrase("Extreme success")),
    (lambda throw: throw.total <= throw.number // 2, Phrase("Hard success")),
    (lambda throw: throw.total <= throw.number, Phrase("Regular success")),
    (_otherwise, FAILURE),
)


def _glitch(throw: SystemThrow) -> bool:
    return throw.faces.count(1) * 2 > throw.number


_SHADOWRUN: Outcomes = (
    (lambda throw: _glitch(throw) and not throw.total, Phrase("Critical glitch")),
    (
        lambda throw: _glitch(throw) and throw.difficulty is not None and throw.margin >= 0,
        Phrase("Success with a glitch"),
    ),
    (_glitch, Phrase("Glitch")),
    (_outcome_against(lambda net: net >= 0), SUCCESS),
    (_outcome_against(lambda net: net < 0), FAILURE),
    (_from(1), lambda throw: Plural("{n} hit", "{n} hits", int(throw.total))),
    (_otherwise, Phrase("No hits")),
)

# A units die of 1 to 10 gives the chances of one of 0 to 9 where 00 and 0 make 100.
_TENS = "d[0,10,20,30,40,50,60,70,80,90]"
_DARK = "Chronicles of Darkness"
_CTHULHU = "Call of Cthulhu"

SYSTEMS = (
    System(
        "Powered by the Apocalypse",
        "pbta",
        "2d6",
        ((_from(10), STRONG_HIT), (_from(7), WEAK_HIT), (_otherwise, MISS)),
        adds=True,
    ),
    System("Forged in the Dark", "fitd(0)", "2d6kl1", _FORGED),
    System("Forged in the Dark", r"fitd(\d+)", "{0}d6kh1", _FORGED, reads_faces=True),
    System(
        "Savage Worlds",
        "sw(4|6|8|10|12)",
        "{{1d{0}!,1d6!}}kh1",
        _SAVAGE,
        Phrase("the better of the trait die and the wild die"),
        adds=True,
        takes_difficulty=True,
        difficulty=4,
    ),
    System("Fate", "fate", "4dF", _FATE, adds=True, takes_difficulty=True),
    System(_DARK, "(0)cod[89]?", "1d10t10", _CHANCE_DIE, reads_faces=True),
    System(
        _DARK,
        "(0)codr",
        "(roll20: 1d10ro2ro3ro4ro5ro6ro7ro8ro9>=10)",
        _CHANCE_DIE,
        Phrase("a chance die, rerolled once unless it shows 1 or 10"),
        reads_faces=True,
    ),
    System(_DARK, r"(\d+)cod", "{0}d10!>=8", _DARKNESS),
    System(_DARK, r"(\d+)cod([89])", "{0}d10!{1}>=8", _DARKNESS),
    # A rote roll rerolls its misses before any die explodes, but Dice Maiden explodes first.
    System(_DARK, r"(\d+)codr", "(maiden: {0}d10ie10r7t8)", _DARKNESS, dialect="maiden"),
    System(_DARK, r"(\d+)codr", "(foundry: {0}d10r<8x10cs>=8)", _DARKNESS),
    System("Year Zero", r"(\d+)yz", "{0}d6t6", _ANY_SUCCESS),
    System(
        "Ironsworn",
        "iron(?:sworn)?",
        "1d6",
        _IRONSWORN,
        Phrase("the action score, 10 at most, against two challenge dice"),
        adds=True,
        most=10,
        beside="2d10",
        reads_faces=True,
    ),
    System(
        "Daggerheart",
        "dheart",
        "1d12+1d12",
        _DAGGERHEART,
        Phrase("the Hope die, then the Fear die"),
        adds=True,
        advantage="d6",
        takes_difficulty=True,
        reads_faces=True,
    ),
    System(
        "Daggerheart",
        "dheartgm",
        "1d20",
        ((lambda throw: throw.natural == 20, CRITICAL),),
        adds=True,
        advantage="twice",
    ),
    System(_CTHULHU, r"coc(\d+)", "1d100", _PERCENTILE),
    System(_CTHULHU, r"coc(\d+)b1?", f"2{_TENS}kl1+1d10", _PERCENTILE, Phrase("one bonus die")),
    System(_CTHULHU, r"coc(\d+)b2", f"3{_TENS}kl1+1d10", _PERCENTILE, Phrase("two bonus dice")),
    System(_CTHULHU, r"coc(\d+)p1?", f"2{_TENS}kh1+1d10", _PERCENTILE, Phrase("one penalty die")),
    System(_CTHULHU, r"coc(\d+)p2", f"3{_TENS}kh1+1d10", _PERCENTILE, Phrase("two penalty dice")),
    System("Shadowrun", r"sr(\d+)", "{0}d6t5", _SHADOWRUN, takes_difficulty=True, reads_faces=True),
)

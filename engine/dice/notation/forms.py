"""The modifiers that follow dice: how each is spelled, whose it is, and what it does."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.dice.dialects import DIALECTS
from engine.dice.notation.scanner import COMPARE, SPELLINGS, Scanner, pattern
from engine.dice.terms import (
    Clamp,
    Explode,
    Explosion,
    Highlight,
    Implode,
    Keep,
    Rank,
    Reroll,
    Step,
    Target,
    Term,
)
from engine.language import Phrase

_NUMBER = pattern(r"\d+")
_SIGNED = pattern(r"-?\d+")
_COMPARE = pattern(rf"{COMPARE}(?=-?\d|\(|\[\[)")
_RANK = pattern(r"([hl])(\d+)")
_CAP = pattern(rf"(\d+)(?={COMPARE}\d)")
_DOUBLE = pattern(r" ?ds(\d*)")

ALREADY = Phrase("These dice already have a modifier of this kind.")
_NO_NUMBER = Phrase("A number should come next.")


@dataclass(slots=True)
class Found:
    """The modifiers of one pool, as they are read."""

    scanner: Scanner
    operand: Callable[[], Term]  # reads a number or brackets
    at: int = 0  # where the present modifier starts
    roll20s: bool = False  # the modifier is Roll20's, where > and < include their number
    steps: list[tuple[int, Step]] = field(default_factory=list)  # each with its place
    scores: dict[str, tuple[int, Target]] = field(default_factory=dict)  # by field of Score
    marks: list[Highlight] = field(default_factory=list)
    sort: str | None = None
    of_failures: bool = False
    by_comparison: bool = False  # successes are counted by a bare comparison
    bare_failure: bool = False  # `f2`, which is 2 or less beside `t7`, but just 2 beside `>=7`
    advantage: int = 0
    margin: tuple[bool, Term] | None = None  # whether it is under, and of what

    def step(self, step: Step) -> None:
        self.steps.append((self.at, step))

    def score(self, kind: str, target: Target) -> None:
        if kind in self.scores:
            self.scanner.fail(ALREADY, self.at)
        self.scores[kind] = self.at, target

    def number(self, default: int | None = None) -> int:
        if found := self.scanner.take(_NUMBER):
            return int(found[0])
        return self.scanner.fail(_NO_NUMBER) if default is None else default

    def compared(self) -> Target | None:
        if not (found := self.scanner.take(_COMPARE)):
            return None
        sign, start = SPELLINGS.get(found[1], found[1]), self.scanner.place
        comparison = self.scanner.comparison(sign) if self.roll20s else sign
        number = int(signed[0]) if (signed := self.scanner.take(_SIGNED)) else self.operand()
        if not isinstance(number, int):
            self.scanner.fail(Phrase("Dice can only be compared with a whole number."), start)
        return Target(comparison, number)

    def maybe_target(self) -> Target | None:
        found = self.scanner.take(_NUMBER)
        return Target("=", int(found[0])) if found else self.compared()

    def target(self) -> Target:
        return self.maybe_target() or self.scanner.fail(_NO_NUMBER)

    def maybe_selector(self) -> Target | Rank | None:
        found = self.scanner.take(_RANK)
        return Rank(found[1], int(found[2])) if found else self.maybe_target()

    def selector(self) -> Target | Rank:
        return self.maybe_selector() or self.scanner.fail(_NO_NUMBER)


Action = Callable[[Found], None]


def _rank(end: str, drop: bool = False) -> Action:
    return lambda found: found.step(Keep((Rank(end, found.number(1)),), drop))


def _keep_or_drop(drop: bool) -> Action:
    return lambda found: found.step(Keep((found.selector(),), drop))


def _keep_faces(found: Found) -> None:
    found.step(Keep((found.maybe_target() or Rank("h", 1),)))


def _reroll(once: bool) -> Action:
    def read(found: Found) -> None:
        if number := found.scanner.take(_SIGNED):  # as in 4dFro-1
            pick: Target | Rank = Target("=", int(number[0]))
        else:
            pick = found.maybe_selector() or Target("=", 1)
        found.step(Reroll((pick,), once))

    return read


def _reroll_faces(once: bool) -> Action:
    return lambda found: found.step(Reroll((found.maybe_target() or Target("=", 1),), once))


def _reroll_from(comparison: str, once: bool) -> Action:
    return lambda found: found.step(Reroll((Target(comparison, found.number()),), once))


def _explode_on(how: Explosion) -> Action:
    def read(found: Found) -> None:
        pick = found.maybe_selector()
        found.step(Explode((pick,) if pick else (), how))

    return read


def _explode_from(how: Explosion) -> Action:
    def read(found: Found) -> None:
        number = found.scanner.take(_NUMBER)
        found.step(Explode((Target(">=", int(number[0])),) if number else (), how))

    return read


def _exclamation(how: Explosion) -> Action:
    def read(found: Found) -> None:
        scanner = found.scanner
        if any(isinstance(step, Explode) for _, step in found.steps):
            scanner.fail(ALREADY, found.at)
        scanner.like_roll20 |= how != "again"
        if scanner.sees(_NUMBER) or scanner.sees(_COMPARE):
            scanner.note_strict()
        (_explode_on if scanner.dialect.explodes_at else _explode_from)(how)(found)

    return read


def _compound_and_penetrate(found: Found) -> None:
    problem = Phrase("Dice can compound, with !!, or penetrate, with !p, but not both.")
    found.scanner.fail(problem, found.at)


def _explode_at_most(found: Found) -> None:
    cap = found.scanner.take(_CAP)
    pick = found.maybe_target()
    found.step(Explode((pick,) if pick else (), most=int(cap[1]) if cap else None))


def _implode(found: Found) -> None:
    found.step(Implode((Target("<=", found.number(1)),)))


def _clamp(least: bool) -> Action:
    return lambda found: found.step(Clamp(least, found.number()))


def _count_from(comparison: str) -> Action:
    def read(found: Found) -> None:
        number = found.number()
        found.score("success", Target(comparison, number))
        if double := found.scanner.take(_DOUBLE):
            found.score("double", Target(comparison, int(double[1] or number)))

    return read


def _score(kind: str) -> Action:
    return lambda found: found.score(kind, found.target())


def _count_failures(found: Found) -> None:
    found.of_failures = True
    found.score("success", found.target())


def _failure(found: Found) -> None:
    found.bare_failure = bool(found.scanner.sees(_NUMBER))
    found.score("failure", found.target())


def _parity(left: int) -> Action:
    return lambda found: found.score("success", Target("%", left))


def _mark(kind: Literal["critical", "fumble"]) -> Action:
    return lambda found: found.marks.append(Highlight(kind, found.target()))


def _botch(found: Found) -> None:
    found.marks.append(Highlight("botch", Target("<=", found.number(1))))


def _advantage(sign: int) -> Action:
    def read(found: Found) -> None:
        found.advantage += sign * found.number()

    return read


def _margin(found: Found) -> None:
    if found.margin:
        found.scanner.fail(ALREADY, found.at)
    comparison = found.scanner.take(_COMPARE)
    number = found.scanner.take(_SIGNED)
    if not (comparison or number):
        found.scanner.fail(_NO_NUMBER)
    under = bool(comparison and comparison[1] in ("<", "<=", "≤"))
    found.margin = under, int(number[0]) if number else found.operand()


def _sort(how: str) -> Action:
    def read(found: Found) -> None:
        if found.sort:
            found.scanner.fail(ALREADY, found.at)
        found.sort = how

    return read


class Spelling(NamedTuple):
    """A spelling. With one meaning, every dialect takes it. With several, each tool has its own."""

    meanings: dict[str, Action]  # by the tools that write it
    then: str = ""  # a regular expression for what must follow

    @property
    def shared(self) -> Action | None:
        first, *others = self.meanings.values()
        return first if all(other is first for other in others) else None


def _everyones(action: Action, then: str = "") -> Spelling:
    return Spelling(dict.fromkeys(DIALECTS, action), then)


def _of(tools: str, action: Action, then: str = "") -> Spelling:
    return Spelling(dict.fromkeys(tools.split(), action), then)


_DIGIT = r"(?=\d)"
_POINT = r"(?=[\d<>=≥≤])"

FORMS: dict[str, Spelling] = {
    # Those on which the tools disagree
    "k": Spelling({**dict.fromkeys(DIALECTS, _rank("h")), "avrae": _keep_faces}, r"(?![<>=]\d)"),
    "e": Spelling({"avrae": _explode_on("again"), "maiden": _explode_from("once")}),
    "r": Spelling(
        {
            "roll20": _reroll_faces(once=False),
            "foundry": _reroll_faces(once=True),
            "maiden": _reroll_from("<=", once=True),
        }
    ),
    "cs": Spelling({"roll20": _mark("critical"), "foundry": _score("success")}),
    "cf": Spelling({"roll20": _mark("fumble"), "foundry": _count_failures}),
    # Keeping and dropping
    "kh": _everyones(_rank("h")),
    "kl": _everyones(_rank("l")),
    "dh": _everyones(_rank("h", drop=True)),
    "dl": _everyones(_rank("l", drop=True)),
    "d": _everyones(_rank("l", drop=True), r"(?![a-z%<>=])"),
    "-h": _everyones(_rank("h", drop=True), r"(?![a-z])"),
    "-l": _everyones(_rank("l", drop=True), r"(?![a-z])"),
    "km": _of("maiden", _rank("m")),
    "p": _of("avrae", _keep_or_drop(drop=True), r"(?=[hl<>]?\d)"),
    "adv": _of("maiden", _advantage(1), _DIGIT),
    "dis": _of("maiden", _advantage(-1), _DIGIT),
    # Rerolling
    "ro": _everyones(_reroll(once=True)),
    "rr": _everyones(_reroll(once=False)),
    "ir": _of("maiden", _reroll_from("<=", once=False)),
    "rg": _of("maiden", _reroll_from(">=", once=True)),
    "irg": _of("maiden", _reroll_from(">=", once=False)),
    # Exploding
    "!": _everyones(_exclamation("again")),
    "!!": _of("roll20", _exclamation("compound")),
    "!p": _of("roll20", _exclamation("penetrate")),
    "!!p": _everyones(_compound_and_penetrate),
    "x": _of("foundry", _explode_at_most),
    "xo": _of("foundry", _explode_on("once")),
    "ra": _of("avrae", _explode_on("one"), r"(?=[hl<>]?\d)"),
    "ie": _of("maiden", _explode_from("again")),
    "i": _of("maiden", _implode),
    # The least and most of a die
    "mi": _of("avrae", _clamp(least=True)),
    "ma": _of("avrae", _clamp(least=False)),
    "min": _of("foundry", _clamp(least=True)),
    "max": _of("foundry", _clamp(least=False)),
    # Counting
    "t": _of("maiden", _count_from(">="), _DIGIT),
    "tl": _of("maiden", _count_from("<="), _DIGIT),
    "f": _of("roll20 maiden", _failure, _POINT),
    "b": _of("maiden", _botch),
    "df": _of("foundry", _score("failure"), _POINT),
    "sf": _of("foundry", _score("subtracted"), _POINT),
    "ms": _of("foundry", _margin),
    "even": _of("foundry", _parity(0)),
    "odd": _of("foundry", _parity(1)),
    # Sorting
    "s": _everyones(_sort("s")),
    "sa": _everyones(_sort("s")),
    "sd": _everyones(_sort("sd")),
}
KEEP_COMPARED = _of("roll20 avrae", _keep_or_drop(drop=False))  # k>3

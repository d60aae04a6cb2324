"""What dice notation means, whichever dialect it was written in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from engine.dice.arithmetic import COMPARISONS, Number
from engine.dice.dialects import DialectName
from engine.dice.systems import System
from engine.refusal import Refusal

MAX_LENGTH = 200
MAX_DICE = 1_000
MAX_SIDES = 10_000
MAX_DEPTH = 10
MAX_ROLLS = 20


class Target(Struct, frozen=True):
    comparison: str  # one of COMPARISONS, or % for odd (number 1) and even (number 0)
    number: int

    def met_by(self, value: Number) -> bool:
        if self.comparison == "%":
            return value % 2 == self.number
        return COMPARISONS[self.comparison](value, self.number)


class Rank(Struct, frozen=True):
    end: str  # h, l or m: the highest, lowest or middle
    number: int


Pick = tuple[Target | Rank, ...]  # a die is picked if any of these picks it


def picked(pick: Pick, values: Sequence[Number]) -> list[int]:
    """The places of the picked values."""
    places: set[int] = set()
    for each in pick:
        if isinstance(each, Target):
            places.update(place for place, value in enumerate(values) if each.met_by(value))
        else:
            ranked = sorted(range(len(values)), key=values.__getitem__, reverse=each.end == "h")
            skipped = max(len(values) - each.number, 0) // 2 if each.end == "m" else 0
            places.update(ranked[skipped : skipped + each.number])
    return sorted(places)


def by_rank(pick: Pick) -> bool:
    """Whether the other dice have a say in whether one is picked."""
    return any(isinstance(each, Rank) for each in pick)


def matches(pick: Pick, value: Number) -> bool:
    return any(isinstance(each, Target) and each.met_by(value) for each in pick)


class Keep(Struct, frozen=True):
    pick: Pick
    drop: bool = False  # drops the picked dice instead


class Reroll(Struct, frozen=True):
    pick: Pick
    once: bool


Explosion = Literal["again", "once", "one", "compound", "penetrate"]


class Explode(Struct, frozen=True):
    pick: Pick  # empty while the top face is not known
    how: Explosion = "again"  # with "once" added dice don't explode, and "one" adds at most one
    most: int | None = None  # added dice

    @property
    def endless(self) -> bool:
        return self.how not in ("once", "one") and self.most is None


class Implode(Struct, frozen=True):
    """Each picked die of the first throw takes another die off the total."""

    pick: Pick


class Clamp(Struct, frozen=True):
    least: bool  # or else the most
    number: int

    def of(self, value: Number) -> Number:
        return max(value, self.number) if self.least else min(value, self.number)


Step = Keep | Reroll | Explode | Implode | Clamp


class Score(Struct, frozen=True):
    """What each die is worth, where that is not simply its face."""

    success: Target | None = None
    double: Target | None = None
    failure: Target | None = None  # is worth -1
    subtracted: Target | None = None  # is worth its face, taken off
    of_failures: bool = False  # what `success` counts are called failures

    def worth(self, value: Number) -> Number:
        if self.failure and self.failure.met_by(value):
            return -1
        if self.subtracted and self.subtracted.met_by(value):
            return -value
        if self.double and self.double.met_by(value):
            return 2
        return int(self.success.met_by(value)) if self.success else value


class Highlight(Struct, frozen=True):
    """Points dice out, and changes no total."""

    kind: Literal["critical", "fumble", "botch"]
    target: Target


Shape = Literal["plain", "fate", "coin", "d66", "listed"]

FATE = range(-1, 2)
COIN = range(2)
D66 = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))


class Dice(Struct, frozen=True):
    """Dice of one kind. They are thrown, go through the steps in order, and are then scored."""

    count: int
    faces: Sequence[int]  # from low to high
    shape: Shape = "plain"
    steps: tuple[Step, ...] = ()
    reroll: Reroll | None = None  # of each die as it lands, those that explosions add too
    score: Score | None = None
    marks: tuple[Highlight, ...] = ()
    sort: str | None = None  # s or sd

    @property
    def sides(self) -> int:
        return len(self.faces)


class Computed(Struct, frozen=True):
    """Dice whose number or sides are rolled first."""

    count: "Term"
    sides: "Term | None"  # None if `dice` has its faces
    dice: Dice  # its own count is added to the rolled one

    def given(self, count: Number, sides: Number | None) -> Dice:
        if count < 0 or count % 1 or (sides is not None and (sides < 1 or sides % 1)):
            raise Refusal(
                "The number of dice and their sides must be whole, with no minus sign and at "
                "least one side. Try floor(…) or max(1, …) around them."
            )
        if count > MAX_DICE:
            raise Refusal("One command can roll at most {limit} dice.", limit=MAX_DICE)
        dice = replace(self.dice, count=self.dice.count + int(count))
        if sides is None:
            return dice
        if sides > MAX_SIDES:
            raise Refusal("A die can have at most {limit} sides.", limit=MAX_SIDES)
        top = (Target("=", int(sides)),)
        steps = tuple(
            replace(step, pick=top) if isinstance(step, Explode) and not step.pick else step
            for step in dice.steps
        )
        return replace(dice, faces=range(1, int(sides) + 1), steps=steps)


class Group(Struct, frozen=True):
    """Totals that are kept, dropped or counted as dice are."""

    items: tuple["Term", ...]
    steps: tuple[Keep, ...] = ()
    score: Score | None = None


class Pooled(Struct, frozen=True):
    """A sum of dice of several kinds, which are kept, dropped or counted as one pool."""

    inner: "Term"
    plus: Number  # its plain numbers: added to each die that is counted, or else to the total
    steps: tuple[Keep, ...] = ()
    score: Score | None = None


class Brackets(Struct, frozen=True):
    inner: "Term"
    margin: bool = False  # written as a margin of success


class Negative(Struct, frozen=True):
    inner: "Term"


class Labelled(Struct, frozen=True):
    inner: "Term"
    label: str


class Operation(Struct, frozen=True):
    left: "Term"
    sign: str  # one of OPERATORS
    right: "Term"


class FunctionCall(Struct, frozen=True):
    name: str  # one of FUNCTIONS or CHOICES
    arguments: tuple["Term", ...]


Term = (
    Number
    | Dice
    | Computed
    | Group
    | Pooled
    | Brackets
    | Negative
    | Labelled
    | Operation
    | FunctionCall
)


def parts_of(term: Term) -> tuple[Term, ...]:
    if type(term) is Operation:
        return term.left, term.right
    if type(term) is Dice or type(term) is int:
        return ()
    match term:
        case Brackets() | Negative() | Labelled() | Pooled():
            return (term.inner,)
        case Group(parts) | FunctionCall(_, parts):
            return parts
        case Computed(count, sides):
            return (count,) if sides is None else (count, sides)
    return ()


def within(term: Term) -> list[Term]:
    """The term and all that it is made of, in the order of the notation."""
    found, waiting = [], [term]
    while waiting:
        found.append(each := waiting.pop())
        waiting += parts_of(each)[::-1]
    return found


def dice_in(term: Term) -> list[Dice]:
    if type(term) is Dice:
        return [term]
    found = [term.dice] if type(term) is Computed else []
    for part in parts_of(term):
        found += dice_in(part)
    return found


def scores_in(term: Term) -> Iterator[Score | None]:
    """How each pool that goes into the total is scored."""
    if type(term) is int:
        return
    if type(term) is Dice or (isinstance(term, Group | Pooled) and term.score):
        yield term.score
    elif isinstance(term, Computed):
        yield term.dice.score
    elif not (isinstance(term, Operation) and term.sign in COMPARISONS):
        for part in parts_of(term):
            yield from scores_in(part)


class SystemRoll(Struct, frozen=True):
    """A roll in a named system."""

    system: System
    number: int  # the one in its name: dice, sides or skill
    difficulty: int | None
    base: Term  # the system's own dice
    bonus: Term
    beside: Term | None  # dice that are thrown as well, and not added
    advantage: int = 0  # 1 if the bonus has an advantage die, and -1 for a disadvantage die


@dataclass(frozen=True, slots=True)
class Expression:
    term: Term
    target: Target | None = None  # for the total
    times: int = 1
    label: str = ""
    check: SystemRoll | None = None
    once: str = field(default="", compare=False)  # the notation of a single roll of it
    dialect: DialectName = field(default="dreamtable", compare=False)  # of that notation

    @property
    def counts(self) -> Literal["successes", "failures"] | None:
        """What the total is a number of."""
        scores = list(scores_in(self.term))
        if not scores or not all(score and score.success for score in scores):
            return None
        return "failures" if all(score and score.of_failures for score in scores) else "successes"


Audience = Literal["all", "me", "gm"]  # the channel, the roller alone, or the roller and the GM


def most_secret(*audiences: Audience) -> Audience:
    """Someone who asks for both `private` and `gm` wants the GM to see it."""
    return max(audiences, key=get_args(Audience).index)


class RollRequest(Struct, frozen=True):
    """All that somebody typed."""

    expressions: tuple[Expression, ...]
    comment: str = ""
    audience: Audience = "all"  # as the notation itself asks

    def written_in(self, dialect: DialectName | None) -> str:
        """Notation that means this to a reader of that dialect. It names any other."""
        written = []
        for each in self.expressions:
            name = f"{each.dialect}: " if each.dialect != dialect else ""
            label = f"({each.label}) " if each.label else ""
            times = f"{each.times}x" if each.times > 1 else ""
            written.append(f"{name}{label}{times}{each.once}")
            dialect = each.dialect
        return ";".join(written)

    @property
    def notation(self) -> str:
        return self.written_in("dreamtable")

"""Reads one term: dice, numbers, brackets, groups and functions, and the signs between them."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NoReturn

from msgspec.structs import replace

from engine.dice.arithmetic import CHOICES, FUNCTIONS, ROUNDING, Number
from engine.dice.dialects import DIALECTS, DREAMTABLE, Dialect
from engine.dice.notation import words
from engine.dice.notation.modifiers import LABEL, MAY_FOLLOW, Modifiers, label_text
from engine.dice.notation.scanner import DIE, SPELLINGS, Scanner, pattern
from engine.dice.roller import constant
from engine.dice.terms import (
    COIN,
    D66,
    FATE,
    MAX_DEPTH,
    MAX_DICE,
    MAX_SIDES,
    Brackets,
    Computed,
    Dice,
    FunctionCall,
    Group,
    Keep,
    Labelled,
    Negative,
    Operation,
    Pooled,
    RollRequest,
    Score,
    Shape,
    Target,
    Term,
    dice_in,
    parts_of,
)
from engine.language import Phrase

_LISTED = r"\[ ?-?\d+(?: ?, ?-?\d+)+ ?\]|\{ ?-?\d+(?: ?, ?-?\d+)+ ?\}"
_SIDES = rf"(\d+|%|f(?:ate|udge)?|c(?:c[01])?(?![a-z\d])|{_LISTED}|(?=\(|\[\[))"
_FUNCTION = rf"({'|'.join([*FUNCTIONS, *CHOICES])})\("
UNBRACKETED = rf"\d|\.\d|\{{|\[\[|d[%f\[({{]|dc\b|{DIE}\d|{_FUNCTION}"
OPERAND = rf"\(|{UNBRACKETED}"

Saved = Mapping[str, Callable[[], RollRequest]]  # by name; a roll is read only if it is used

SPACE = pattern(r" *")
DIALECT = pattern(rf" *({'|'.join(DIALECTS)}): *")
SPACED_DICE = pattern(rf"(\d*)(?: ?d ?| ?{DIE}(?= ?\d) ?){_SIDES}")
ADD = re.compile(
    rf" *([-+])| (?:{words.any_of('plus')}|({words.any_of('minus')})) (?=(?a:{OPERAND}))"
)
_DICE = pattern(rf"(\d*)(?:d|{DIE}(?=\d)){_SIDES}")
_AFTER_COUNT = pattern(rf"()d{_SIDES}")
_NUMBER = pattern(r"\d*\.\d+|\d+")
_CALL = pattern(_FUNCTION)
_COMPARISON = pattern(r" *(>=|<=|≥|≤|==|!=|>|<|=) *")
# `d20 // 2 goblins` may be a comment, and `2d6 **2 hits**` is one.
_MULTIPLY = pattern(
    r" *(\*(?!\*)|/(?!/)|%(?= *[\d(]| *d\d)|(?<! )//(?=\d)|"
    r"//(?= *(?:\d+ *(?:$|[-+*/)},;#<>=\[])|\(|\d*d\d)))"
)
_AVRAES_MULTIPLY = pattern(rf" *(\*(?!\*)|/(?!/)|(?:%|//)(?= *[-+]* *(?:{OPERAND})))")
_POWER = pattern(r"(?:\*\*|\^| \*\* | \^ )(?=-?[\d(]|d\d)")
_SIGN = pattern(r" *([-+]?) *")
_PLUS_FIRST = pattern(r"[( ]*(\+|-[- +]*-)")
_OPEN = pattern(r"\(|\{|\[\[")
_CLOSE = {"(": pattern(r" *\)"), "{": pattern(r" *\}"), "[[": pattern(r" *\]\]")}
_COMMA = pattern(r" *,(?!0\d)")  # not the one in 1,000
_TENS = tuple(range(0, 100, 10))


class Grammar(Scanner):
    start = 0  # of the expression being read
    depth = 0
    exact = False  # division is exact inside floor() and the like, which do the rounding
    compared = False  # a bare comparison counts some dice
    saved: Saved | None = None

    def before_operand(self) -> None:
        """A subclass puts a saved roll's notation in place of its name here."""

    def no_operand(self) -> NoReturn:
        if self.place == self.start:
            self.fail(Phrase("Start with the dice, such as 3d6 or d20+4."))
        self.fail(Phrase("A number or dice should come next. To start a comment, type #."))

    def term(self) -> Term:
        term = self.sum()
        while self.dialect.compares and (found := self.take(_COMPARISON)):
            sign = SPELLINGS.get(found[1], found[1])
            self.show_comparison("==" if sign == "=" else sign)
            term = self.worded(Operation(term, sign, self.sum()))
        return term

    def show_comparison(self, written: str) -> None:
        """After a letter it needs a space, or it would be read as part of a modifier: `3d6x>4`."""
        self.clean.append(written if self.clean[-1][-1] in "0123456789)]" else f" {written}")

    def sum(self) -> Term:
        term = self.product()
        while self.place < len(self.text):
            term = self.worded(term)
            if not (sign := self.sign()):
                break
            term = Operation(term, sign, self.product())
        return term

    def sign(self) -> str | None:
        if not (found := self.take(ADD)):
            return None
        self.clean.append(sign := found[1] or ("-" if found[2] else "+"))
        return sign

    def worded(self, term: Term, *, straight_after: bool = False) -> Term:
        while word := words.WORD.match(self.text, self.place):
            if straight_after and not words.fits_here(dice_in(term)[0], word):
                break
            changed = words.applied(term, word)
            if isinstance(changed, Phrase):
                self.fail(changed, word.end() - len(word[0].lstrip(", ")))
            self.place, term = word.end(), changed
            self.clean.append(word[0].lstrip(","))
        return term

    def product(self) -> Term:
        term, dialect = self.signed(), self.dialect
        while found := self.take(_AVRAES_MULTIPLY if dialect.compares else _MULTIPLY):
            self.clean.append(sign := found[1])
            if sign == "/" and not self.exact:
                sign = dialect.divide
                self.needs_dialect |= sign != DREAMTABLE.divide
            term = Operation(term, dialect.remainder if sign == "%" else sign, self.signed())
        return term

    def signed(self) -> Term:
        negative = False
        while self.text.startswith((" ", "+", "-"), self.place) and (sign := self.take(_SIGN)):
            negative ^= sign[1] == "-"
            if sign[1] and not self.dialect.compares:  # only Avrae takes a run of signs
                break
        if negative:
            self.clean.append("-")
        term = self.operand()
        if self.take(_POWER):
            self.clean.append("**")
            self.deeper()
            term = Operation(term, "**", self.signed())
            self.depth -= 1
        return Negative(term) if negative else term

    def operand(self) -> Term:
        if self.saved:
            self.before_operand()
        # `3 d6` is clear on its own, but `2d10+3 d6` may have lost a plus sign.
        if found := self.take(SPACED_DICE if self.place == self.start else _DICE):
            return self.dice(found, int(found[1] or 1))
        term: Term
        if found := self.take(_NUMBER):
            self.clean.append(found[0])
            term = int(found[0]) if found[0].isdigit() else Fraction(found[0])
        elif found := self.take(_CALL):
            term = self.call(found[1])
        elif found := self.take(_OPEN):
            term = self.brackets(found[0])
            counts = found[0] != "{" and self.clean[-1] == ")" and isinstance(term, Brackets)
            if counts and (found := self.take(_AFTER_COUNT)):
                return self.dice(found, term)
        else:
            self.no_operand()
        while label := self.take(LABEL):
            term = Labelled(term, label_text(self, label))
        return term

    def fixed(self) -> Term:
        """An operand, as a plain number if it has no dice."""
        return _folded(self.operand())

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            problem = Phrase("Brackets can be at most {limit} deep.", limit=MAX_DEPTH)
            self.fail(problem, self.place - 1)

    def items(self, opening: str) -> tuple[list[Term], bool]:
        """What stands between brackets, and whether it has a comma."""
        self.deeper()
        self.clean.append("{" if opening == "{" else "(")
        outer = self.dialect, self.native, self.strict_at, self.like_roll20
        if named := self.take(DIALECT):
            self.dialect, self.native = dialect_named(named[1]), False
            self.clean.append(f"{named[1]}: ")
        close, items, listed = _CLOSE[opening], [], False
        while not (self.dialect.compares and self.take(close)):
            items.append(self.whole(self.term()) if named else self.term())
            if self.take(close):
                break
            if not self.take(_COMMA):
                self.fail(Phrase("A closing bracket should come next."))
            self.clean.append(",")
            listed = True
        if named:  # its dialect is settled, so nothing in it is asked about
            self.dialect, self.native, self.strict_at, self.like_roll20 = outer
        self.clean.append("}" if opening == "{" else ")")
        self.depth -= 1
        return items, listed

    def whole(self, term: Term) -> Term:
        return (
            FunctionCall("trunc", (term,))
            if self.dialect.whole and _may_be_a_fraction(term)
            else term
        )

    def call(self, name: str) -> Term:
        start, outer = self.place - len(name) - 1, self.exact
        self.exact = outer or name in ROUNDING
        self.clean.append(name)
        arguments, _ = self.items("(")
        self.exact = outer
        if name in CHOICES and len(arguments) < 2:
            self.fail(Phrase("This chooses among several rolls, as in max(d20, 10)."), start)
        if name not in CHOICES and len(arguments) != 1:
            self.fail(Phrase("This takes one roll, as in floor(3d6/2)."), start)
        return FunctionCall(name, tuple(arguments))

    def brackets(self, opening: str) -> Term:
        signed = self.sees(_PLUS_FIRST)
        items, listed = self.items(opening)
        term: Term = Brackets(items[0]) if len(items) == 1 and not listed else Group(tuple(items))
        self.like_roll20 |= opening == "{"
        if not self.sees(MAY_FOLLOW) or (opening != "{" and self.sees(_AFTER_COUNT)):
            return term
        at, modifiers = self.place, Modifiers(self, self.fixed)
        modifiers.read(keeping_only=opening != "{")
        steps, score = modifiers.of_group()
        if not (steps or score):
            return self.finished(term, modifiers)
        if opening != "{":
            if signed and not listed:  # Avrae would keep the whole, and not some of its dice
                self.fail(Phrase("Leave out this sign."), signed.start(1))
            term = _kept(term, steps)
        elif isinstance(term, Group) or (not steps and self.dialect.name == "foundry"):
            term = Group(tuple(items), steps, score)
        else:
            term = Pooled(items[0], self.plus(items[0], at), steps, score)
        return self.finished(term, modifiers)

    def plus(self, term: Term, at: int) -> Number:
        """The plain numbers in a sum of dice that are pooled."""
        match term:
            case Dice(score=None):
                return 0
            case Labelled(inner) | Brackets(inner):
                return self.plus(inner, at)
            case Operation(left, "+", right):
                return self.plus(left, at) + self.plus(right, at)
            case Operation(left, "-", right) if not dice_in(right):
                return self.plus(left, at) - constant(right)
        if dice_in(term):
            self.fail(
                Phrase("To pool dice, only add them. To choose among totals, use commas."), at
            )
        return constant(term)

    def dice(self, found: re.Match[str], count: Term) -> Term:
        start = found.start()
        if type(count) is int:
            self.clean.append(f"{count}d")
        else:
            self.clean.append("d")
            count = self.worked_out(count)
        if type(count) is int and count > MAX_DICE:
            self.fail(too_many_dice(), start)
        sides: Term | None = None
        faces: Sequence[int] = ()
        shape: Shape = "plain"
        if found[2]:
            faces, shape = self.faces(found)
        else:
            opening = self.take(_OPEN)
            items, listed = self.items(opening[0]) if opening else ([], True)
            if listed or not items:
                self.fail(Phrase("List faces in square brackets, as in d[1,1,2]."), found.end())
            sides = self.worked_out(items[0])
        if (count == 0 and not self.lets_pass()) or (count != 0 and not faces and sides is None):
            self.fail(Phrase("Roll at least one die, with at least one side."), start)
        term: Dice | Computed
        if type(count) is int and sides is None and count >= 0:
            term = Dice(count, faces or range(1, 2), shape)
        else:
            term = Computed(count, sides, Dice(0, faces, shape))
            if isinstance(count, Number) and (sides is None or isinstance(sides, Number)):
                term = term.given(count, sides)
        if found[2].startswith("cc"):
            return _with(term, replace(_dice_of(term), score=Score(Target("=", int(found[2][2])))))
        if not self.sees(MAY_FOLLOW):
            return term
        modifiers = Modifiers(self, self.fixed)
        modifiers.read()
        changed: Term = term
        if modifiers.count:
            self.compared |= modifiers.found.by_comparison
            dice = modifiers.of_dice(_dice_of(term), counted=isinstance(term, Dice))
            changed = _with(term, dice)
        if isinstance(changed, Dice):
            changed = self.worded(changed, straight_after=True)
        return self.finished(changed, modifiers)

    def worked_out(self, term: Term) -> Term:
        """The term as a number of dice or of sides. Roll20 rounds a fraction there."""
        rounds = self.dialect.name == "roll20" and _may_be_a_fraction(term)
        return _folded(FunctionCall("round", (term,)) if rounds else term)

    def faces(self, found: re.Match[str]) -> tuple[Sequence[int], Shape]:
        written = found[2]
        faces: Sequence[int]
        shape: Shape
        if written == "%" and self.dialect.tens:
            faces, shape = _TENS, "listed"
        elif written == "66" and self.dialect is DREAMTABLE:
            faces, shape = D66, "d66"
        elif written[0] == "f":
            faces, shape, written = FATE, "fate", "F"
        elif written[0] == "c":
            faces, shape = COIN, "coin"
        elif written[0] in "[{":
            faces, shape = tuple(sorted(map(int, written[1:-1].split(",")))), "listed"
            written = f"[{','.join(map(str, faces))}]"
        else:
            written = "100" if written == "%" else written
            if int(written) > MAX_SIDES:
                problem = Phrase("A die can have at most {limit} sides.", limit=MAX_SIDES)
                self.fail(problem, found.start(2))
            faces, shape = range(1, int(written) + 1), "plain"
        self.clean.append(written)
        return faces, shape

    @staticmethod
    def finished(term: Term, modifiers: Modifiers) -> Term:
        if margin := modifiers.found.margin:
            under, number = margin
            left, right = (number, term) if under else (term, number)
            term = Brackets(Operation(left, "-", right), margin=True)
        for label in modifiers.labels:
            term = Labelled(term, label)
        return term


def dialect_named(name: str) -> Dialect:
    return next(dialect for dialect in DIALECTS.values() if dialect.name == name)


def too_many_dice() -> Phrase:
    return Phrase("One command can roll at most {limit} dice.", limit=MAX_DICE)


def _may_be_a_fraction(term: Term) -> bool:
    if type(term) is Fraction or (type(term) is Operation and term.sign in ("/", "**")):
        return True
    return any(map(_may_be_a_fraction, parts_of(term)))


def _folded(term: Term) -> Term:
    if dice_in(term):
        return term
    number = constant(term)
    return number if number % 1 else int(number)


def _dice_of(term: Dice | Computed) -> Dice:
    return term if isinstance(term, Dice) else term.dice


def _with(term: Dice | Computed, dice: Dice) -> Dice | Computed:
    return dice if isinstance(term, Dice) else replace(term, dice=dice)


def _kept(term: Term, steps: tuple[Keep, ...]) -> Term:
    """`(4d6)kh3` keeps among what the brackets hold: dice, a group's totals, or else one total."""
    match term:
        case Brackets(inner) | Labelled(inner):
            return replace(term, inner=_kept(inner, steps))
        case Dice():
            return replace(term, steps=term.steps + steps)
        case Group() | Pooled():
            return replace(term, steps=term.steps + steps)
        case Computed(_, _, dice):
            return replace(term, dice=replace(dice, steps=dice.steps + steps))
    return Group((term,), steps)

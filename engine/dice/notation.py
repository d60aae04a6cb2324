"""Reads what people type. Where it could mean two things, it says so and never guesses."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NoReturn

from engine.dice.terms import (
    MAX_DEPTH,
    MAX_DICE,
    MAX_LENGTH,
    MAX_ROLLS,
    MAX_SIDES,
    Brackets,
    Dice,
    Expression,
    Keep,
    Negative,
    Operation,
    Request,
    Reroll,
    Target,
    Term,
    dice_in,
)
from engine.refusal import Refusal
from engine.words import tidy

# One character for one, so that a place in the plain text is the same place in what was typed.
_PLAIN = {
    **{code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **{code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)},
    **dict.fromkeys(map(ord, "−‐‑‒–—﹣➖"), "-"),
    **dict.fromkeys(map(ord, "×✕✖∗·"), "*"),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufe0f\ufeff"), " "),
    ord("➕"): "+",
    ord("÷"): "/",
}


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.ASCII)


_COMPARE = r"(>=|<=|≥|≤|>|<|=)"
_SPELLINGS = {"≥": ">=", "≤": "<=", None: "=", "k": "kh", "d": "dl", "sa": "s"}
_SIDES = r"(\d+|%|f)"

_SPACE = _pattern(r" *")
_TIMES = _pattern(r"(\d+) ?[x#] *(?=[\d(]|d[\d%f])")
_DICE = _pattern(rf"(\d*)d{_SIDES}")
_SPACED_DICE = _pattern(rf"(\d*) ?d ?{_SIDES}")
_NUMBER = _pattern(r"\d+")
_ADD = _pattern(r" *([-+])")
_MULTIPLY = _pattern(r" *(\*(?!\*)|/)")
_SIGN = _pattern(r"[-+]")
_OPEN = _pattern(r"\(")
_CLOSE = _pattern(r" *\)")
_NEXT = _pattern(r" *[;,] *(?=[-+(]*(\d|d[\d%f]))")
_TARGET = _pattern(rf" *{_COMPARE} *(-?\d+)")
_KEEP = _pattern(r"(kh|kl|dh|dl|k|d(?=\d))(\d*)")
_EXPLODE = _pattern(r"!(\d*)")
_REROLL = _pattern(rf"(ro|rr|r){_COMPARE}?(-?\d+)")
_SORT = _pattern(r"s[ad]?")
# After a space, only what can't be a word of the comment: `4d6 dl1`, but not `4d6 keep calm`.
_GAP = _pattern(r" (?=(kh|kl|dh|dl)\d*\b|(k|r[or]?[<>=]*)\d)")

_TIMES_OR_MULTIPLY = _pattern(r"x ?\d")
_MAY_BE_NOTATION = _pattern(r"[\d!%)=≥≤^]|[<>]=? *(-?\d|$)|d(\d|%|f\b|$)|\( *(\d|d\d|$)|\.\d")
_NOTATION_IN_COMMENT = _pattern(r"\b\d*d\d|[-+] ?\d|^(adv|dis|disadv)(antage)?\b")


class Misread(Refusal):
    """Notation with a fault at one place."""

    def __init__(self, text: str, place: int, problem: str) -> None:
        super().__init__(f"{problem}\nLook at the arrow: {text[:place]}➜{text[place:]}")
        self.place = place
        self.problem = problem


@lru_cache(maxsize=512)
def parse(text: str, limit: int = MAX_LENGTH) -> Request:
    return _Reader(tidy(text, "A dice expression", limit)).request()


class _Reader:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = typed.translate(_PLAIN)
        self.place = 0
        self.start = 0  # of the expression being read
        self.depth = 0

    def request(self) -> Request:
        expressions = [self.expression()]
        while self.take(_NEXT):
            expressions.append(self.expression())
        if sum(each.times for each in expressions) > MAX_ROLLS:
            raise Refusal(f"One command can make at most {MAX_ROLLS} rolls.")
        if sum(e.times * dice.count for e in expressions for dice in dice_in(e.term)) > MAX_DICE:
            raise Refusal(f"One command can roll at most {MAX_DICE:,} dice.")
        return Request(tuple(expressions), *self.comment())

    def expression(self) -> Expression:
        self.take(_SPACE)
        times = int(found[1]) if (found := self.take(_TIMES)) else 1
        if not times:
            self.fail("Roll it at least once.", self.start)
        self.start = self.place
        term = self.sum()
        counted = {dice.success is not None for dice in dice_in(term)}
        if not counted:
            self.fail("There are no dice here. For one 20-sided die, type d20.", self.start)
        if len(counted) > 1:
            self.fail(
                "This adds up some dice and counts successes on others. To compare the total, "
                "use brackets: (1d8+1d6)>=5.",
                self.start,
            )
        if isinstance(term, Dice) and term.success and _one_counts(term):
            # `d100<=35` asks what the die shows and whether it passes, not how many do.
            return Expression(replace(term, success=None), term.success, times)
        first, *others = dice_in(term)
        if not others and first.success and _one_counts(first) and _is_bare(first, term):
            self.fail(
                "I can't tell what is compared here. Put the dice first and the target last, "
                "as in d20+5>=15.",
                self.start,
            )
        return Expression(term, self.target(), times)

    def sum(self) -> Term:
        term = self.product()
        while sign := self.take(_ADD):
            term = Operation(term, sign[1], self.product())
        return term

    def product(self) -> Term:
        term = self.signed()
        while sign := self.take(_MULTIPLY):
            term = Operation(term, sign[1], self.signed())
        return term

    def signed(self) -> Term:
        self.take(_SPACE)
        sign = self.take(_SIGN)
        self.take(_SPACE)
        term = self.operand()
        return Negative(term) if sign and sign[0] == "-" else term

    def operand(self) -> Term:
        # `3 d6` is clear on its own, but `2d10+3 d6` may have lost a plus sign.
        if found := self.take(_SPACED_DICE if self.place == self.start else _DICE):
            return self.dice(found)
        if found := self.take(_NUMBER):
            return int(found[0])
        if not self.take(_OPEN):
            if self.place == self.start:
                self.fail("Start with the dice, such as 3d6 or d20+4.")
            self.fail("A number or dice should come next. To start a comment, type #.")
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"Brackets can be at most {MAX_DEPTH} deep.", self.place - 1)
        inner = self.sum()
        if not self.take(_CLOSE):
            self.fail("A closing bracket should come next.")
        self.depth -= 1
        return Brackets(inner)

    def dice(self, found: re.Match[str]) -> Dice:
        count, fate = int(found[1] or 1), found[2] == "f"
        sides = 3 if fate else 100 if found[2] == "%" else int(found[2])
        if count > MAX_DICE:
            self.fail(f"One command can roll at most {MAX_DICE:,} dice.", found.start())
        if sides > MAX_SIDES:
            self.fail(f"A die can have at most {MAX_SIDES:,} sides.", found.start(2))
        if not count or not sides:
            self.fail("Roll at least one die, with at least one side.", found.start())
        dice = Dice(count, sides, fate)
        while changed := self.modified(dice):
            dice = changed
        return dice

    def modified(self, dice: Dice) -> Dice | None:
        """The dice with the next modifier, if there is one."""
        self.take(_GAP)
        at = self.place
        taken: object
        if found := self.take(_KEEP):
            taken, changed = dice.keep, replace(dice, keep=self.keep(dice, found))
        elif found := self.take(_REROLL):
            taken, changed = dice.reroll, replace(dice, reroll=self.reroll(dice, found))
        elif found := self.take(_EXPLODE):
            taken, changed = dice.explode, replace(dice, explode=self.explode(dice, found))
        elif found := self.take(_SORT):
            taken, changed = dice.sort, replace(dice, sort=_SPELLINGS.get(found[0], found[0]))
        elif target := self.target():
            met = set(map(target.met_by, dice.faces))
            if len(met) == 1:
                self.fail(
                    f"This compares each die, and {'every' if met.pop() else 'no'} face is "
                    f"{target}. To compare the total, use brackets: ({dice}){target}.",
                    at,
                )
            taken, changed = dice.success, replace(dice, success=target)
        else:
            return None
        if taken is not None:
            self.fail("These dice already have a modifier of this kind.", at)
        if changed.explode is not None and not self.can_settle(changed):
            self.fail(f"That would explode for ever, past the limit of {MAX_DICE:,} dice.", at)
        return changed

    def keep(self, dice: Dice, found: re.Match[str]) -> Keep:
        keep = Keep(_SPELLINGS.get(found[1], found[1]), int(found[2] or 1))
        verb, most = ("keep", dice.count) if keep.how[0] == "k" else ("drop", dice.count - 1)
        if not most:
            self.fail("That would drop the only die.", found.start())
        if not 1 <= keep.number <= most:
            self.fail(f"You can {verb} from 1 to {most} of these dice.", found.start())
        return keep

    def reroll(self, dice: Dice, found: re.Match[str]) -> Reroll:
        if found[1] == "r":
            which = found[0][1:]
            self.fail(
                f"Type ro{which} to reroll once, or rr{which} to keep rerolling.", found.start()
            )
        reroll = Reroll(_target(found[2], found[3]), once=found[1] == "ro")
        if not any(map(reroll.target.met_by, dice.faces)):
            self.fail("These dice have no such face to reroll.", found.start())
        if not reroll.once and all(map(reroll.target.met_by, dice.faces)):
            self.fail(
                f"That would reroll for ever, past the limit of {MAX_DICE:,} dice.", found.start()
            )
        return reroll

    def explode(self, dice: Dice, found: re.Match[str]) -> int:
        face = int(found[1]) if found[1] else dice.faces[-1]
        if face > dice.faces[-1]:
            self.fail("These dice have no such face to explode on.", found.start())
        return face

    @staticmethod
    def can_settle(dice: Dice) -> bool:
        """Whether some face neither explodes nor is always rerolled."""
        assert dice.explode is not None
        calm = range(dice.faces[0], dice.explode)
        if dice.reroll and not dice.reroll.once:
            return not all(map(dice.reroll.target.met_by, calm))
        return bool(calm)

    def target(self) -> Target | None:
        return _target(found[1], found[2]) if (found := self.take(_TARGET)) else None

    def comment(self) -> tuple[str, bool]:
        rest = self.text[self.place :]
        words = rest.lstrip(" ,;:")
        self.place += len(rest) - len(words)
        if words.startswith("#"):
            return self.typed[self.place + 1 :].strip(), False
        if _TIMES_OR_MULTIPLY.match(words):
            self.fail("To multiply, type * as in 1d6*10. To repeat a roll, start with it: 6x4d6.")
        if words and (words == rest or _MAY_BE_NOTATION.match(words)):
            self.fail(
                "I can't tell if this is part of the roll. Join it on with + or -, "
                "or type # before it to make it a comment."
            )
        return self.typed[self.place :], bool(_NOTATION_IN_COMMENT.search(words))

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.place):
            self.place = found.end()
        return found

    def fail(self, problem: str, place: int | None = None) -> NoReturn:
        raise Misread(self.typed, self.place if place is None else place, problem)


def _one_counts(dice: Dice) -> bool:
    kept = len(dice.keep.span(dice.count)) if dice.keep else dice.count
    return kept == 1 and dice.explode is None


def _is_bare(dice: Dice, term: Term) -> bool:
    """Whether no brackets set these dice apart from the arithmetic around them."""
    match term:
        case Operation(left, _, right):
            return _is_bare(dice, left) or _is_bare(dice, right)
        case Negative(inner):
            return _is_bare(dice, inner)
        case Brackets(inner):
            return inner is not dice and _is_bare(dice, inner)
    return term is dice


def _target(comparison: str | None, number: str) -> Target:
    return Target(_SPELLINGS.get(comparison) or str(comparison), int(number))

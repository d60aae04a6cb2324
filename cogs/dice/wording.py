"""A roll as a message, and back again: the message is all that its buttons have to go on."""

import re
from fractions import Fraction

from cogs import pictures
from cogs.kit import Picture
from cogs.kit.text import lines, mention, plain, safe, tr, tr_n
from engine.dice.arithmetic import Number
from engine.dice.notation import parse_clean
from engine.dice.reading import aim, reading
from engine.dice.roller import Die, Rolled, RollResult
from engine.dice.terms import (
    Brackets,
    Computed,
    Dice,
    FunctionCall,
    Group,
    Labelled,
    Negative,
    Operation,
    Pooled,
    RollRequest,
)
from engine.refusal import Refusal
from engine.skate.turns.odds import critical_of

SIGNS = {
    **dict.fromkeys(("/", "//", "quotient"), "÷"),
    **{"-": "−", "*": "×", "**": "^", "remainder": "%", ">=": "≥", "<=": "≤", "!=": "≠"},
    "<": "\\<",
}
MARKS = {"critical": "▲", "fumble": "▼", "botch": "▼"}
LONG = 600  # characters of dice, past which the comment goes first so that it is never cut off

_THREE_D6, _TWO_D10 = Dice(3, range(1, 7)), Dice(2, range(1, 11))
_FATE: dict[Number, str] = {-1: "−", 0: "0", 1: "+"}
# In every language the notation is the headline's only code span. Backticks in names are escaped.
_HEADLINE = re.compile(r"🎲 [^\n]*?(?<!\\)(?:\\\\)*`([^`\n]+)`")
_COMMENT = re.compile(r"^> (.*)", re.MULTILINE)
# Earlier releases rolled only the dice before the first word, and marked such a roll with this.
_ROLLED_IN_PART = "\n-# ⚠ "


def told(user_id: int, request: RollRequest, results: list[RollResult]) -> str:
    headline = tr(
        "{totals} · {person} rolled {dice}",
        totals=", ".join(map(_total, results)),
        person=mention(user_id),
        dice=f"`{request.notation}`",
    )
    if len(results) == 1:
        working = lines(_working(results[0]), _remark(results[0]))
    else:
        working = lines(*map(_row, results))
    notes = lines(reading_line(request), comment_line(request))
    parts = (notes, working) if len(working) > LONG else (working, notes)
    return lines(f"🎲 {headline}", *filter(None, parts))


def reading_line(request: RollRequest) -> str | None:
    return f"-# {words}" if (words := reading(request)) else None


def comment_line(request: RollRequest) -> str | None:
    return f"> {safe(request.comment)}" if request.comment else None


def comment_in(message: str) -> str:
    comment = _COMMENT.search(message)
    return plain(comment[1]) if comment else ""


def request_in(message: str) -> RollRequest:
    """What was asked for, in a message that `told` wrote. It may be Ambiguous."""
    if not (headline := _HEADLINE.match(message)):
        raise Refusal("I can't read that roll any more. Use /roll.")
    if _ROLLED_IN_PART in message:
        return parse_clean(f"{headline[1]} {comment_in(message)}")
    return RollRequest(parse_clean(headline[1]).expressions, comment_in(message))


def decimal(number: Number, places: int = 2) -> str:
    """As it would be typed, to at most this many places."""
    if number.denominator == 1:
        return str(number.numerator)
    whole, part = divmod(int(abs(number) * 10**places + Fraction(1, 2)), 10**places)
    return "-" * (number < 0) + f"{whole}.{part:0{places}}".rstrip("0").rstrip(".")


def shown(number: Number) -> str:
    """A total. One that had to be rounded says so, since 2.999 does not reach 3."""
    if type(number) is int:
        return str(number)
    return decimal(number, 3) if (number * 1000).denominator == 1 else f"≈{decimal(number)}"


def picture_of(results: list[RollResult]) -> Picture | None:
    """There is a picture only for a single roll whose dice are all worth the face they show."""
    result = results[0]
    if len(results) > 1 or sum(len(pool.thrown) for pool in result.pools) > pictures.MOST_DICE:
        return None
    thrown = [(pool.dice, die) for pool in result.pools for die in pool.thrown]
    if not thrown or any(
        dice.shape not in ("plain", "fate") or die.value != die.face or die.taken_off
        for dice, die in thrown
    ):
        return None
    left_out = {
        die
        for group in result.rolled.within()
        if isinstance(group.term, Group)
        for part, total in zip(group.parts, group.thrown, strict=True)
        if not total.kept
        for each in part.within()
        for die in each.thrown
    }
    return pictures.dice(
        [
            pictures.Thrown(
                dice.sides, int(die.face), die.kept and die not in left_out, dice.shape == "fate"
            )
            for dice, die in thrown
        ]
    )


def _total(result: RollResult) -> str:
    total, counts = result.total, result.expression.counts
    text = f"**{shown(total)}**"
    if outcome := result.outcome:
        return tr("{total} ({outcome})", total=text, outcome=outcome)
    if counts == "successes":
        text = tr_n("{total} success", "{total} successes", int(total), total=text)
    elif counts == "failures":
        text = tr_n("{total} failure", "{total} failures", int(total), total=text)
    if result.passed is None:
        return text
    return tr("{total} (pass)", total=text) if result.passed else tr("{total} (fail)", total=text)


def _row(result: RollResult) -> str:
    remark, label = _remark(result), result.expression.label
    row = f"`{result.expression.once}` {_working(result)} = {shown(result.total)}"
    return " · ".join(filter(None, (safe(label), row, remark)))


def _working(result: RollResult) -> str:
    rolled, text = result.rolled, _shown(result.rolled)
    # A named system caps its total with a function, which its players never wrote.
    if result.expression.check and isinstance(rolled.term, FunctionCall):
        whole = rolled.parts[0]
        text = _shown(whole) + f" → {shown(rolled.value)}" * (whole.value != rolled.value)
    if result.beside:
        return tr("{score} against {dice}", score=text, dice=_shown(result.beside))
    return text


def _shown(rolled: Rolled) -> str:
    term = rolled.term
    if isinstance(term, Dice):
        return _dice(term, rolled)
    parts = [_shown(part) for part in rolled.parts]
    match term:
        case Operation(_, sign):
            return f"{parts[0]} {SIGNS.get(sign, sign)} {parts[1]}"
        case Brackets():
            return f"({parts[0]})"
        case Negative():
            return f"−{parts[0]}"
        case Labelled(_, label):
            return f"{parts[0]} {safe(label)}".rstrip()
        case FunctionCall("trunc"):
            return parts[0]
        case FunctionCall(name):
            return f"{name}({', '.join(parts)})"
        case Computed(_, sides, dice):
            first = f"({parts[0]})d({parts[1]})" if sides is not None else f"({parts[0]})d"
            return f"{first}{dice.sides or ''} → {_dice(dice, rolled)}"
        case Pooled():
            return f"{{{parts[0]}}}"
        case Group():
            totals = (
                _die(total) if isinstance(part.term, Number) else f"{text} = {_die(total)}"
                for part, text, total in zip(rolled.parts, parts, rolled.thrown, strict=True)
            )
            return f"{{{'; '.join(totals)}}}"
    return shown(rolled.value)


def _dice(dice: Dice, rolled: Rolled) -> str:
    return f"[{', '.join([_die(die, dice) for die in rolled.thrown])}]"


def _die(die: Die, dice: Dice | None = None) -> str:
    text = _FATE[die.face] if dice and dice.shape == "fate" else shown(die.face)
    if die.exploded:
        text += "!"
    if die.value != die.face:
        text += f"→{die.value}"
    if not die.kept:
        return f"~~{text}~~"
    if die.taken_off:
        return f"−{text}"
    if die.worth:
        text += "✗" if die.worth < 0 else "✓" * int(min(die.worth, 2))
    if dice and dice.marks:
        text += "".join(sorted({MARKS[m.kind] for m in dice.marks if m.target.met_by(die.value)}))
    return text


def _remark(result: RollResult) -> str | None:
    expression, thrown = result.expression, result.rolled.thrown
    if target := expression.target:
        return tr("It needed {aim}.", aim=aim(target))
    if expression.check:
        return None
    if expression.term == _THREE_D6:
        critical = critical_of(tuple(int(die.face) for die in thrown))
        if critical == "success":
            return tr("A critical success in Dream Skate: two or more 6s.")
        if critical:
            return tr("A critical failure in Dream Skate: two or more 1s.")
    elif expression.term == _TWO_D10 and thrown[0].face == thrown[1].face:
        return tr("A critical in Dreamchaser: the dice match.")
    return None

"""The numbers of a table: its dice, ranges and weights. `/roll`'s own code reads the dice."""

import re
from fractions import Fraction

from engine.dice.notation import parse
from engine.dice.notation.scanner import DIE, plain
from engine.files import excerpt
from engine.refusal import Refusal

Span = tuple[int | None, int | None]  # None is an open end

HEAVIEST = 10_000

# These patterns are for text that has been through `plain`. A letter that means a die in another
# language needs a count before it, or `K9` and `T2` would be dice.
DICE = rf"(?:\d*d(?:\d+|%)|\d+(?:{DIE}\d+|df))(?:(?:k[hl]?|d[hl])\d+)?"
_TERM = rf"(?:{DICE}|\d{{1,3}}(?:,\d{{3}})+|\d+(?:\.\d+)?)"
# Only a factor may be written `1,5` or `1 000`. After a plus, those may be two numbers.
_STEP = rf"(?: ?[x*] ?(?:\d+,\d\d?(?![\dd])|\d{{1,3}}(?: 000)+(?!\d))| ?[-+x*] ?{_TERM})"
_START = rf"(?:\({DICE}{_STEP}*\)(?= ?[x*] ?\d)|{DICE})"
SUM = rf"(?<![a-z\d_/.])(?>{_START}{_STEP}*)(?![_/]|[a-z](?![a-z]))"
_NUMBER = r"-?\d{1,6}"
_SPAN = (
    rf"(?:[<≤>≥]=? ?{_NUMBER}|{_NUMBER}(?: ?(?:[-~〜]|--|\.\.|to|bis|à) ?{_NUMBER}"
    r"|[-+]| or (?:less|lower|more|higher))?)"
)
RANGE = rf"{_SPAN}(?:(?: ?[,/] ?| or ){_SPAN})*"  # `4`, `01-05`, `1 to 3`, `11+`, `6-` or `4,5`
_WEIGHT = re.compile(r"(\d{1,9}(?:\.\d{1,12}|,\d{1,2})?|\d{1,9}/[1-9]\d{0,8}) ?[%x*]?")
# What a spreadsheet makes of `1-3`.
_DATE = re.compile(r"\d+-[^\W\d]{3}|[^\W\d]{3}-\d+|\d{4}-\d\d-\d\d.*|\d+([/.])\d+\1\d{4}")


def notation(written: str) -> str:
    """Dice that `SUM` found, in the signs that `/roll` takes."""
    written = re.sub(r",(?!\d{3})", ".", written)
    return re.sub("[, ]", "", written).replace("x", "*")


def dice_named(heading: str) -> str:
    """The dice in a heading such as `2W6` or `Roll (d20)`, or nothing."""
    found = re.search(SUM, plain(heading))
    if not found and not (found := re.fullmatch(rf"{DIE}\d+", plain(heading))):
        return ""
    try:
        return re.sub(r"^1(?=d)", "", parse(notation(found[0])).notation)
    except Refusal:
        return ""


def is_only_dice(text: str) -> bool:
    return bool(re.fullmatch(rf"(?:roll:? )?(?:{SUM}|{DIE}\d+):?", plain(text)))


def is_range(cell: str) -> bool:
    return bool(re.fullmatch(RANGE, _bare(cell)) or _DATE.fullmatch(cell))


def is_weight(cell: str) -> bool:
    return bool(_WEIGHT.fullmatch(plain(cell)))


def _bare(cell: str) -> str:
    return re.sub(r"\.0*$", "", plain(cell).strip("*_ "))


def spans_of(cell: str) -> list[Span]:
    if _DATE.fullmatch(cell):
        raise Refusal(
            "“{cell}” looks like a range that a spreadsheet turned into a date. "
            "Write it like “1 to 3”.",
            cell=cell,
        )
    if not is_range(cell):
        raise Refusal(
            "I can't read “{roll}” as a number, or as a range like 1-3.", roll=excerpt(cell)
        )
    return [_span(part) for part in re.findall(_SPAN, _bare(cell))]


def _span(written: str) -> Span:
    # A dash straight after the first number parts the two ends, and is no minus.
    ends = re.findall(r"-?\d+", re.sub(r"(?<=\d) ?-", " ", written, count=1))
    if re.fullmatch(r"\d+ ?-- ?\d+", written):
        ends[1] = ends[1].lstrip("-")
    # Percentile dice show 100 as 00.
    high = 10 ** len(ends[-1]) if ends[-1] in ("00", "000") else int(ends[-1])
    if re.search(r"^[<≤]|(-|less|lower)$", written):
        return None, high - bool(re.match(r"<(?!=)", written))
    if re.search(r"^[>≥]|(\+|more|higher)$", written):
        return high + bool(re.match(r">(?!=)", written)), None
    return int(ends[0]) if len(ends) > 1 else high, high


def weight_of(cell: str) -> Fraction:
    found = _WEIGHT.fullmatch(plain(cell))
    weight = Fraction(found[1].replace(",", ".")).limit_denominator(HEAVIEST) if found else 0
    if not 0 < weight <= HEAVIEST:
        raise Refusal(
            "A weight or a number of copies is above 0 and at most {limit}, not “{written}”.",
            limit=HEAVIEST,
            written=excerpt(cell),
        )
    return Fraction(weight)

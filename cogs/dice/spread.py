"""The chances of a roll as a message: a headline, a table and a chart."""

import re
from fractions import Fraction
from itertools import accumulate

from cogs import pictures
from cogs.dice.wording import comment_line, decimal, reading_line, shown
from cogs.kit import Screen
from cogs.kit.text import lines, tr
from cogs.pictures import Bar
from engine.dice.odds.summary import Span, Summary
from engine.dice.reading import aim
from engine.dice.terms import Expression, RollRequest
from engine.language import number


def percent(chance: Fraction, *, endless: bool = False) -> str:
    """Only what is impossible shows as 0%, and only what is certain as 100%."""
    if chance in (0, 1) and not endless:
        return f"{int(chance) * 100}%"
    tenths = int(chance * 1000 + Fraction(1, 2))
    return "<0.1%" if tenths < 1 else ">99.9%" if tenths > 999 else f"{number(tenths / 10, 1)}%"


def spread(request: RollRequest, found: Summary) -> Screen:
    (expression,) = request.expressions
    first, last = found.rows[0], found.rows[-1]
    ends = first.span[0], last.span[1]
    if found.endless:
        reach = tr("It explodes, so the very rarest totals are left out.")
    else:
        reach = tr("Range: {totals}.", totals=_name(ends))
    if not expression.target and found.usual != ends:
        reach += " " + tr("At least 9 rolls in 10 give {totals}.", totals=_name(found.usual))

    chances = [row.chance for row in found.rows]
    names = [_name(row.span) for row in found.rows]
    labels = ["–".join(dict.fromkeys(map(shown, row.span))) for row in found.rows]
    if found.endless and last.totals > first.totals:
        names[-1] = labels[-1] = f"≥{shown(last.span[0])}"
    elif found.endless and first.totals > 1:
        names[0] = labels[0] = f"≤{shown(first.span[1])}"
    or_more = [*accumulate(reversed(chances))][::-1]
    rows = zip(names, map(percent, chances), map(percent, or_more), strict=True)
    what = {"successes": tr("Successes"), "failures": tr("Failures"), None: tr("Total")}
    text = lines(
        _headline(request, expression, found),
        reach,
        *_outcomes(found.outcomes),
        reading_line(request),
        comment_line(request),
        table((what[expression.counts], tr("Chance"), tr("Or more")), *rows),
    )
    bars = [
        Bar(label, float(row.chance), row.passes)
        for label, row in zip(labels, found.rows, strict=True)
    ]
    alt = tr("The chances of {dice}, as bars", dice=request.notation)
    return Screen(text, picture=pictures.chart(alt, bars))


def _headline(request: RollRequest, expression: Expression, found: Summary) -> str:
    average, dice = decimal(found.mean), f"`{request.notation}`"
    if (target := expression.target) and found.passing is not None:
        return tr(
            "**{chance}** that {dice} gives {aim}. Average {average}.",
            chance=percent(found.passing, endless=found.endless),
            dice=re.sub(r"(?: ?[<>=]+| (?:vs|dc|under) )-?\d+`$", "`", dice),
            aim=aim(target),
            average=average,
        )
    if expression.counts == "successes":
        return tr("**{average}** successes on average for {dice}.", average=average, dice=dice)
    return tr("**{average}** on average for {dice}.", average=average, dice=dice)


def _outcomes(chances: dict[str, Fraction] | None) -> list[str]:
    if chances is None:
        return [tr("With this many dice I can work out the totals, but not each named outcome.")]
    return [f"- {name}: {percent(chance)}" for name, chance in chances.items()]


def _name(span: Span) -> str:
    low, high = map(shown, span)
    return low if low == high else tr("{low} to {high}", low=low, high=high)


def table(*rows: tuple[str, ...]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return lines("```", *("  ".join(map(str.rjust, row, widths)) for row in rows), "```")

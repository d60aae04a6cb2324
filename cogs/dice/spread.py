"""The chances of a roll as a message: a headline, a table and a chart."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from cogs import pictures
from cogs.dice.wording import comment_line, decimal, reading_line, shown
from cogs.kit import Screen
from cogs.kit.text import lines, tr
from cogs.pictures import Bar
from engine.dice.arithmetic import Number
from engine.dice.odds import Odds, odds, outcome_odds
from engine.dice.reading import aim
from engine.dice.terms import Check, Expression, Request
from engine.language import number

MOST_ROWS = 21
TAIL = Fraction(1, 1000)  # of a wide spread, this much at each end joins the outermost row


def percent(chance: Fraction, *, endless: bool = False) -> str:
    """Only what is impossible shows as 0%, and only what is certain as 100%."""
    if chance in (0, 1) and not endless:
        return f"{int(chance) * 100}%"
    tenths = int(chance * 1000 + Fraction(1, 2))
    return "<0.1%" if tenths < 1 else ">99.9%" if tenths > 999 else f"{number(tenths / 10, 1)}%"


def spread(request: Request) -> Screen:
    """Slow: it counts every total."""
    (expression,) = request.expressions
    found, target = odds(expression.term), expression.target
    low, high = (found.quantile(Fraction(n, 20)) for n in (1, 19))
    ends = min(found.ways), max(found.ways)
    if found.endless:
        reach = tr("It explodes, so the very rarest totals are left out.")
    else:
        reach = tr("Range: {totals}.", totals=_name(ends))
    if not target and (low, high) != ends:
        reach += " " + tr("At least 9 rolls in 10 give {totals}.", totals=_name((low, high)))

    groups = _groups(found)
    chances = [Fraction(sum(map(found.ways.__getitem__, group)), found.out_of) for group in groups]
    names = [_name(group) for group in groups]
    labels = ["–".join(dict.fromkeys(map(shown, (group[0], group[-1])))) for group in groups]
    if found.endless and len(groups[-1]) > len(groups[0]):
        names[-1] = labels[-1] = f"≥{shown(groups[-1][0])}"
    elif found.endless and len(groups[0]) > 1:
        names[0] = labels[0] = f"≤{shown(groups[0][-1])}"
    or_more = [*accumulate(reversed(chances))][::-1]
    rows = zip(names, map(percent, chances), map(percent, or_more), strict=True)
    what = {"successes": tr("Successes"), "failures": tr("Failures"), None: tr("Total")}
    text = lines(
        _headline(request, expression, found),
        reach,
        *_outcomes(expression.check, found.endless) if expression.check else (),
        reading_line(request),
        comment_line(request),
        table((what[expression.counts], tr("Chance"), tr("Or more")), *rows),
    )
    bars = [
        Bar(label, float(share), not target or all(map(target.met_by, group)))
        for label, share, group in zip(labels, chances, groups, strict=True)
    ]
    alt = tr("The chances of {dice}, as bars", dice=request.notation)
    return Screen(text, picture=pictures.chart(alt, bars))


def _headline(request: Request, expression: Expression, found: Odds) -> str:
    average, dice = decimal(found.mean), f"`{request.notation}`"
    if target := expression.target:
        return tr(
            "**{chance}** that {dice} gives {aim}. Average {average}.",
            chance=percent(found.chance(target.met_by), endless=found.endless),
            dice=re.sub(r"(?: ?[<>=]+| (?:vs|dc|under) )-?\d+`$", "`", dice),
            aim=aim(target),
            average=average,
        )
    if expression.counts == "successes":
        return tr("**{average}** successes on average for {dice}.", average=average, dice=dice)
    return tr("**{average}** on average for {dice}.", average=average, dice=dice)


def _outcomes(check: Check, endless: bool) -> list[str]:
    if (chances := outcome_odds(check)) is None:
        return [tr("With this many dice I can work out the totals, but not each named outcome.")]
    likely = [(name, chance) for name, chance in chances.items() if chance >= TAIL * endless]
    return [f"- {name}: {percent(chance)}" for name, chance in likely]


def _groups(found: Odds) -> list[list[Number]]:
    """The totals of each row: one to a row if they fit, or else even stretches."""
    low, high = found.quantile(TAIL), found.quantile(1 - TAIL)
    if len(found.ways) <= MOST_ROWS and not found.endless:
        return [[total] for total in found.ways]
    stretch = (high - low) // MOST_ROWS + 1
    groups: dict[int, list[Number]] = {}
    for total in found.ways:
        groups.setdefault((min(max(total, low), high) - low) // stretch, []).append(total)
    return list(groups.values())


def _name(totals: Sequence[Number]) -> str:
    low, high = shown(totals[0]), shown(totals[-1])
    return low if low == high else tr("{low} to {high}", low=low, high=high)


def table(*rows: tuple[str, ...]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return lines("```", *("  ".join(map(str.rjust, row, widths)) for row in rows), "```")

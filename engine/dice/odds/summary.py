"""A roll's chances, cut down to what one message shows. A worker process makes this."""

from fractions import Fraction
from typing import NamedTuple

from engine.dice.arithmetic import Number
from engine.dice.notation import parse_clean
from engine.dice.odds import Odds, odds, outcome_odds

MOST_ROWS = 21
TAIL = Fraction(1, 1000)  # of a wide spread, this much at each end joins the outermost row

Span = tuple[Number, Number]  # the lowest and the highest of some totals


class OddsRow(NamedTuple):
    span: Span
    totals: int  # how many different ones it has
    chance: Fraction
    passes: bool  # each of its totals meets the target, if there is one


class Summary(NamedTuple):
    mean: Fraction
    usual: Span  # of at least nine rolls in ten
    endless: bool
    rows: list[OddsRow]
    passing: Fraction | None  # the chance to meet the target
    outcomes: dict[str, Fraction] | None  # of a named system; None if it has too many dice


def summary(notation: str) -> Summary:
    """It takes the notation of one roll, because a parsed named system can't be pickled."""
    (expression,) = parse_clean(notation).expressions
    found, target, check = odds(expression.term), expression.target, expression.check
    rows = [
        OddsRow(
            (group[0], group[-1]),
            len(group),
            Fraction(sum(found.ways[total] for total in group), found.out_of),
            not target or all(map(target.met_by, group)),
        )
        for group in _groups(found)
    ]
    outcomes = outcome_odds(check) if check else {}
    if outcomes and found.endless:
        outcomes = {name: chance for name, chance in outcomes.items() if chance >= TAIL}
    usual = found.quantile(Fraction(1, 20)), found.quantile(Fraction(19, 20))
    passing = found.chance(target.met_by) if target else None
    return Summary(found.mean, usual, found.endless, rows, passing, outcomes)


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

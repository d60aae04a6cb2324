"""Chances as whole numbers of equally likely ways."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from math import gcd, lcm
from operator import add
from typing import TypeVar

from engine.dice.arithmetic import Number

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)
C = TypeVar("C", bound=Hashable)

Ways = dict[Number, int]  # total: the number of equally likely ways to get it

UNLIKELY = 10**12  # totals of exploding dice are left out when rarer than one in this many


def combine(
    left: dict[A, int], operation: Callable[[A, B], C], right: dict[B, int]
) -> dict[C, int]:
    ways: dict[C, int] = defaultdict(int)
    for first, first_ways in left.items():
        for second, second_ways in right.items():
            ways[operation(first, second)] += first_ways * second_ways
    return ways


def plus(left: Ways, right: Ways) -> Ways:
    return combine(left, add, right)


def changed(ways: dict[A, int], change: Callable[[A], B]) -> dict[B, int]:
    after: dict[B, int] = defaultdict(int)
    for each, n in ways.items():
        after[change(each)] += n
    return after


def blend(cases: Iterable[tuple[int, dict[A, int]]]) -> dict[A, int]:
    """One of several cases, each with its own number of ways to come about."""
    sized = [(n, ways, sum(ways.values())) for n, ways in cases if n]
    if len(sized) == 1:
        return sized[0][1]
    # Keep the counts as small as possible, since a chain of explosions multiplies them.
    common = lcm(*(size // gcd(n, size) for n, _, size in sized))
    blended: dict[A, int] = defaultdict(int)
    for n, ways, size in sized:
        scale = n * common // size
        for each, count in ways.items():
            blended[each] += count * scale
    return blended

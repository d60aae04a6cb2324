"""Works out the strong opponent's table by backward induction.

The other Alter is taken to follow one of the five fixed plans, each as likely as the next. Its
turns are counted forward exactly, from a full deck; then ours are chosen backward from the last.
"""

import argparse
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import engine.skate
from benchmarks.duels import PLANS
from engine.cards.playing import DECK, is_face, suit
from engine.codec import encode
from engine.skate.model.terms import AWAKE, Action, Level
from engine.skate.practice.outcomes import GIFT, Copyable, outcomes, rolls
from engine.skate.practice.prospects import (
    DEALT,
    HELD,
    SCRIES,
    TURNS,
    WHOLE,
    Prospects,
    place,
    prospects,
)
from engine.skate.practice.strategy import AWAKEN, Position, expect, worths
from engine.skate.turns.odds import WITH_EFFECT, terms_of

TABLE = Path(engine.skate.__file__).parent / "data" / "prospects.json"
HORIZON = 24  # a duel that lasts longer counts as an even chance
LATE = 11  # from this turn on, it no longer matters what became of the other Alter's hand
AFTER_A_TIE = 0.6
# The changes to the other Alter's hand that are given their worth, by turn. A view doesn't recall
# past Harm, so Harm counts on one turn only: otherwise each would be valued as the first.
BLOWS = {1: [GIFT], 3: [GIFT], 4: list(range(1, DEALT + 1)), 5: [GIFT]}
NUMBERS = [card for card in DECK if not is_face(card)]
# What a plan that Copies finds to copy: roughly, a Wake Up with a card or two in hand.
OURS_TO_COPY = ((0.3, -1, 0), (0.1, 1, 0), (0.4, 2, 0), (0.2, 3, 0))

Rivals = dict[tuple[str, int, int], float]  # the chance of each plan, Wakefulness and hand


class Turn(NamedTuple):
    """The other Alter's turn, given that the duel has lasted until it."""

    copyable: Copyable
    woken: dict[int, float]  # by its Wakefulness
    dealt: dict[int, float]  # what it does to our hand, if it sleeps on
    rivals: Rivals  # those that sleep on


@cache
def _plan_outcomes(
    plan: str, turn: int, wakefulness: int, held: int
) -> tuple[Action, dict[tuple[int, int, int], float]]:
    view = Position(turn, wakefulness, held, 0, 4).view()
    action = PLANS[plan](view)
    draws = [(card, False, 1 / 52) for card in (NUMBERS if action in WITH_EFFECT else DECK)]
    if action in WITH_EFFECT:
        draws += [(card, True, 12 / 52 / 40) for card in NUMBERS]
    found: dict[tuple[int, int, int], float] = defaultdict(float)
    for card, face, share in draws:
        terms = terms_of(view, action, False, card, face)
        for chance, roll in rolls(terms.cr - terms.bonus, terms.limit):
            for to in outcomes(view, action, False, suit(card), roll, OURS_TO_COPY):
                found[to.wakefulness, to.held, to.dealt] += share * chance * to.chance
    return action, found


def _their_turn(rivals: Rivals, turn: int) -> Turn:
    whole = sum(rivals.values())
    copyable: dict[tuple[int, int], float] = defaultdict(float)
    woken: dict[int, float] = defaultdict(float)
    dealt: dict[int, float] = defaultdict(float)
    sleeping: Rivals = defaultdict(float)
    for (plan, before, hand), share in rivals.items():
        # No plan tells one late turn from another, but for being home or away.
        action, found = _plan_outcomes(plan, min(turn, 6 - turn % 2), before, hand)
        for (wakefulness, held, harm), chance in found.items():
            chance *= share / whole
            if action is Action.HARM:
                copyable[(-1, harm) if harm else (-2, 0)] += chance
            else:
                gain = wakefulness - before if action is Action.WAKE_UP else 0
                copyable[min(gain, 4) or -1, 0] += chance
            if wakefulness >= AWAKE:
                woken[wakefulness] += chance
            else:
                dealt[harm] += chance
                sleeping[plan, wakefulness, held] += chance
    shares = tuple((round(chance, 4), *what) for what, chance in sorted(copyable.items()))
    return Turn(shares, woken, dealt, sleeping)


def _after(held: int, dealt: int) -> int:
    return min(5, max(0, held - dealt))


def _struck(rivals: Rivals, dealt: int) -> Rivals:
    struck: Rivals = defaultdict(float)
    for (plan, wakefulness, held), share in rivals.items():
        struck[plan, wakefulness, _after(held, dealt)] += share
    return struck


def _arrival(turn: int, after: Prospects) -> list[float]:
    """The chance of winning from each `place`, with the best choice at this turn."""
    chances = []
    for wakefulness, held, scries in product(range(AWAKE), range(HELD + 1), range(SCRIES + 1)):
        view = Position(turn, wakefulness, held, scries, AWAKEN[Level.STRONG]).view()
        found = worths(view, after)
        blind = max(expect(found, DECK, DECK).values())
        seen = fmean(max(expect(found, [card], DECK[:10]).values()) for card in DECK)
        chances += [blind, seen]
    return chances


def _prospects(theirs: Turn, arrivals: dict[int, list[float]]) -> Prospects:
    """`arrivals` holds the next turn's chances, by what we deal in this one."""

    def sleeping(arrival: list[float]) -> tuple[int, ...]:
        places = product(range(AWAKE), range(HELD + 1), range(SCRIES + 1), (False, True))
        return tuple(
            round(
                sum(p * arrival[place(w, _after(h, n), s, seen)] for n, p in theirs.dealt.items())
            )
            for w, h, s, seen in places
        )

    def waking(ours: int) -> int:
        beaten = sum(p for wakefulness, p in theirs.woken.items() if wakefulness > ours)
        return round(WHOLE * (1 - beaten - theirs.woken.get(ours, 0) * (1 - AFTER_A_TIE)))

    return Prospects(
        tuple(theirs.copyable),
        tuple(map(waking, range(AWAKE, AWAKE + 4))),
        {dealt: sleeping(arrival) for dealt, arrival in arrivals.items()},
    )


def _solve(rivals: Rivals, turn: int, last: int, then: list[float]) -> list[Prospects]:
    """The prospects of each turn from this one to `last`, after which the chances are `then`."""
    theirs = _their_turn(rivals, turn)
    if turn == last:
        return [_prospects(theirs, {0: then})]
    futures = {
        dealt: _solve(_struck(theirs.rivals, dealt), turn + 1, last, then)
        for dealt in (0, *BLOWS.get(turn, ()))
    }
    arrivals = {dealt: _arrival(turn + 1, later[0]) for dealt, later in futures.items()}
    return [_prospects(theirs, arrivals), *futures[0]]


def solve() -> list[Prospects]:
    rivals = late = {(plan, 0, 0): 1.0 for plan in PLANS}
    for turn in range(1, LATE):
        late = _their_turn(late, turn).rivals
    even = [WHOLE / 2] * (place(AWAKE - 1, HELD, SCRIES, True) + 1)
    ending = _solve(late, LATE, HORIZON, even)
    return (_solve(rivals, 1, LATE - 1, _arrival(LATE, ending[0])) + ending)[:TURNS]


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks prospects", description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare with the table; don't write")
    options = parser.parse_args(arguments)
    print("Working backward from the last turn. This takes a minute or two.")
    table = solve()
    if options.check:
        if table != [prospects(turn) for turn in range(1, TURNS + 1)]:
            raise SystemExit(f"{TABLE} is out of date.")
    else:
        TABLE.write_bytes(b"[\n" + b",\n".join(map(encode, table)) + b"\n]\n")
    print(f"{TABLE.name} is up to date. It expects to win {_arrival(1, table[0])[0] / WHOLE:.1%}.")

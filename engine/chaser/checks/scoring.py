"""What two ten-sided dice mean."""

from enum import IntEnum

from engine.chaser.model.action import Check
from engine.chaser.model.character import Character
from engine.chaser.model.names import term
from engine.chaser.model.terms import Boon
from engine.refusal import Refusal

UNTRAINED_RATING = 3
ALLY_RATING = 4
BOON_COST = 2
BOON_NEEDS = {Boon.HOPE: 2, Boon.FAITH: 4, Boon.TIDE: 6, Boon.ZONE: 8, Boon.ONE: 10}
_TAG_REROLLS = (0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4)  # by Belief


class CheckDie(IntEnum):
    SOUL = 0
    STRATEGY = 1


def succeeds(face: int, rating: int, equal_succeeds: bool) -> bool:
    return face < rating or (equal_succeeds and face == rating)


def chance_in_ten(rating: int, equal_succeeds: bool) -> int:
    return sum(succeeds(face, rating, equal_succeeds) for face in range(1, 11))


def hits(check: Check) -> tuple[bool, ...]:
    """Which dice succeed as they lie, before any Boon."""
    return tuple(
        succeeds(face, rating, check.equal_succeeds)
        for face, rating in zip(check.throws[-1].dice, check.ratings, strict=True)
    )


def score(check: Check) -> tuple[int, bool]:
    """The successes, and whether the check is a critical."""
    match check.boon:
        case None:
            soul, strategy = check.throws[-1].dice
            return sum(hits(check)), soul == strategy
        case Boon.HOPE:
            return sum(hits(check)) + 1, False
        case _:
            return 2, check.boon is Boon.TIDE


def tag_rerolls(belief: int) -> int:
    return _TAG_REROLLS[belief]


def pay_for(boon: Boon, character: Character) -> Character:
    if character.ally:
        raise Refusal("An ally has no Belief to spend on Boons.")
    if character.belief < BOON_NEEDS[boon]:
        raise Refusal(
            "{boon} needs Belief {needed}, and {name} has {belief}.",
            boon=term(boon),
            needed=BOON_NEEDS[boon],
            name=character.called,
            belief=character.belief,
        )
    if character.free_boon:
        return character.but(free_boon=False)
    return character.but(belief=character.belief - BOON_COST)

"""Everything that a choice can lead to within one turn, with its exact chance."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache
from typing import NamedTuple

from engine.cards.playing import Suit
from engine.skate.model.terms import Action, Critical
from engine.skate.model.views import AlterView
from engine.skate.turns.odds import ROLLS, critical_of, effect_of

GIFT = -1  # in `Consequence.dealt`: the other Alter gains a card

Roll = tuple[int, Critical | None]  # the Effect, 0 for a failure
# The chance that the other Alter's turn is worth (Wakefulness, Harm) to a Copy that works.
Copyable = Sequence[tuple[float, int, int]]


class Foresight(Enum):
    """Of one's own next card."""

    NONE = 0
    FOR_SALE = 1
    SEEN = 2


class Consequence(NamedTuple):
    chance: float  # given the roll; only a Copy has more than one outcome
    wakefulness: int
    held: int
    dealt: int  # the cards that the other Alter loses
    sight: Foresight


@cache
def rolls(to_beat: int, limit: int) -> tuple[tuple[float, Roll], ...]:
    counts = Counter((effect_of(dice, to_beat, limit), critical_of(dice)) for dice in ROLLS)
    return tuple((count / len(ROLLS), roll) for roll, count in counts.items())


def outcomes(
    view: AlterView, action: Action, scry: bool, suit: Suit, roll: Roll, copyable: Copyable
) -> Iterator[Consequence]:
    effect, critical = roll
    wakefulness, held, dealt, sight = view.wakefulness, len(view.hand), 0, Foresight.NONE
    if scry and critical is Critical.FAILURE:
        wakefulness -= 1
    elif scry:
        sight = Foresight.SEEN if effect else Foresight.FOR_SALE

    if action is Action.COPY:
        for chance, gain, harm in copyable if effect else ((1.0, -1, 0),):
            if critical:
                gain, harm = gain + (gain > 0), harm + (harm > 0)
            yield Consequence(chance, max(0, wakefulness + gain), held, harm, sight)
        return
    if action is Action.WAKE_UP:
        wakefulness += effect
    elif action is Action.HARM:
        wakefulness -= view.trait.harm_cost
        dealt = effect and effect + view.trait.harm_extra
    elif effect:
        held = min(held + (2 if critical else 1), view.trait.hand_limit)
        wakefulness -= suit is Suit.SPADES
        dealt = GIFT if suit is Suit.DIAMONDS else 0
    else:
        held -= suit is Suit.HEARTS and held > 0
        wakefulness -= suit is Suit.CLUBS
    yield Consequence(1.0, max(0, wakefulness), held, dealt, sight)

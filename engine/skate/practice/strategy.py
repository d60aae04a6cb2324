"""What the opponent does on its turn.

The strong level weighs every card that it could draw and every roll by the chance of winning
from where it would then stand, and takes the best choice.
"""

from array import array
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.cards.playing import DECK, Card, Suit, is_face
from engine.skate.model.pack import Scape
from engine.skate.model.terms import SKILL_POINTS, Action, Level, Options
from engine.skate.model.traits import NO_TRAIT, Trait
from engine.skate.model.views import AlterView
from engine.skate.practice.outcomes import Foresight, Roll, outcomes, rolls
from engine.skate.practice.prospects import Prospects, known_turn, prospects
from engine.skate.turns.odds import WITH_EFFECT, terms_of
from engine.words import Words

AWAKEN = {Level.GENTLE: 3, Level.STRONG: 4}  # at home

Choice = tuple[Action, bool]  # and whether to Scry
# A choice's worth against each card of DECK. For Wake Up and Harm, a face card's is unused, and
# a second 52 give each card's worth when it follows a face card.
Worths = Mapping[Choice, Sequence[float]]

_PLACES = {card: n for n, card in enumerate(DECK)}
_FACES = frozenset(n for card, n in _PLACES.items() if is_face(card))


class Position(NamedTuple):
    """The part of a view that matters to the odds, but for the deck."""

    turn: int
    wakefulness: int
    held: int
    scries: int
    awaken: int  # at home
    trait: Trait = NO_TRAIT
    copy_to_cr: bool = False

    def view(self) -> AlterView:
        at_home = self.turn % 2 == 1
        awaken = self.awaken if at_home else SKILL_POINTS - self.awaken
        return AlterView(
            step=self.turn,
            turn=self.turn,
            name=Words(""),
            other=Words(""),
            scape=Scape.DREAM,
            at_home=at_home,
            options=Options(copy_to_cr=self.copy_to_cr),
            pack="",
            awaken=awaken,
            sabotage=SKILL_POINTS - awaken,
            wakefulness=self.wakefulness,
            scries=self.scries,
            trait=self.trait,
            hand=DECK[: self.held],
        )


def choose(view: AlterView, level: Level) -> Choice:
    """The action, and whether to Scry."""
    if level is Level.GENTLE:
        return _gently(view), False
    position = Position(
        known_turn(view.turn),
        view.wakefulness,
        len(view.hand),
        view.scries,
        view.awaken if view.at_home else view.sabotage,
        view.trait,
        view.options.copy_to_cr,
    )
    deck = view.deck or view.discards
    spare = deck if not all(map(is_face, deck)) else view.discards
    expected = expect(_worths(position), (view.next_card,) if view.next_card else deck, spare)
    return max(expected, key=expected.__getitem__)


def pays_to_look(view: AlterView, level: Level) -> bool:
    """Whether to buy the look that a failed Scry offers."""
    if level is Level.GENTLE:
        return False
    after, held = prospects(view.turn), len(view.hand)
    paid = max(0, view.wakefulness - view.trait.look_cost)
    return after.chance(paid, held, view.scries, True, 0) > after.chance(
        view.wakefulness, held, view.scries, False, 0
    )


def _gently(view: AlterView) -> Action:
    """It never Harms, and even a newcomer who only Wakes Up beats it more often than not."""
    return {2: Action.COPY, 5: Action.PROGRESS, 6: Action.COPY}.get(view.turn, Action.WAKE_UP)


@lru_cache(maxsize=1024)
def _worths(position: Position) -> Worths:
    return worths(position.view(), prospects(position.turn))


def worths(view: AlterView, after: Prospects) -> Worths:
    return {
        (action, scry): _row(view, action, scry, after)
        for action in view.actions
        for scry in (False, True)
    }


def _row(view: AlterView, action: Action, scry: bool, after: Prospects) -> Sequence[float]:
    scries = view.scries + scry
    known: dict[tuple[Suit, Roll], float] = {}

    def worth(kind: Suit, roll: Roll) -> float:
        total = 0.0
        for chance, wakefulness, held, dealt, sight in outcomes(
            view, action, scry, kind, roll, after.copyable
        ):
            best = after.chance(wakefulness, held, scries, sight is Foresight.SEEN, dealt)
            if sight is Foresight.FOR_SALE:
                paid = max(0, wakefulness - view.trait.look_cost)
                best = max(best, after.chance(paid, held, scries, True, dealt))
            total += chance * best
        known[kind, roll] = total
        return total

    def ace_to_king(kind: Suit, face: bool) -> list[float]:
        ace = terms_of(view, action, scry, Card("A" + kind), face)
        limit = ace.limit if action in WITH_EFFECT else 1
        numbers = [
            sum(
                p * (known.get((kind, roll)) or worth(kind, roll))
                for p, roll in rolls(to_beat, limit)
            )
            for to_beat in range(ace.cr - ace.bonus, ace.cr - ace.bonus + 10)
        ]
        return numbers + numbers[-1:] * 3

    if action in WITH_EFFECT:  # the suit plays no part
        return array("f", ace_to_king(Suit.HEARTS, False) * 4 + ace_to_king(Suit.HEARTS, True) * 4)
    return array("f", (chance for kind in Suit for chance in ace_to_king(kind, False)))


def expect(found: Worths, first: Sequence[Card], deck: Sequence[Card]) -> dict[Choice, float]:
    """The mean worth of each choice over the cards `first`. After a face card comes `deck`."""
    places = [_PLACES[card] for card in first]
    numbers = [n for n in places if n not in _FACES]
    second = [n + len(DECK) for card in deck if (n := _PLACES[card]) not in _FACES]
    share = (len(places) - len(numbers)) / len(second)

    def total(action: Action, row: Sequence[float]) -> float:
        if action not in WITH_EFFECT:
            return sum(map(row.__getitem__, places))
        return sum(map(row.__getitem__, numbers)) + share * sum(map(row.__getitem__, second))

    return {choice: total(choice[0], row) / len(places) for choice, row in found.items()}

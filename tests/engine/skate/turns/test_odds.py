from fractions import Fraction
from itertools import product

import pytest
from msgspec.structs import replace

from engine.cards.playing import DECK, is_face
from engine.chance import Chance
from engine.skate.model.moves import TakeAction
from engine.skate.model.piles import Piles
from engine.skate.model.terms import Action
from engine.skate.model.traits import Trait
from engine.skate.model.views import alter_view
from engine.skate.turns.lucidity import draw
from engine.skate.turns.odds import ActionOdds, odds
from tests.support.skate_cases import alter, duel_at

ROLLS = [tuple(sorted(dice)) for dice in product(range(1, 7), repeat=3)]
BENT = Trait("Bent", "", harm_extra=1, copy_bonus=-1, away_bonus=1, scry_discount=1)


def holding(deck, discards, *, known=False, **numbers):
    """An Alter with only these cards left to draw, and two in hand."""
    others = tuple(card for card in DECK if card not in deck + discards)
    return replace(alter(**numbers), piles=Piles(deck, others[:2], discards, others[2:], known))


def counted(sitting, action, scry, dice):
    """Makes the real move with every card, or pair of cards, on top, and every roll."""
    duel = sitting.state
    piles = duel.alters[0].piles
    deck = piles.deck or piles.discards
    firsts = deck[:1] if piles.top_known else deck
    success = effect = Fraction(0)
    for first in firsts:
        tops = [(first,)]
        if is_face(first) and action in (Action.WAKE_UP, Action.HARM):
            numbers = [c for c in deck if not is_face(c)]
            numbers = numbers or [c for c in piles.discards if not is_face(c)]
            tops = [(first, second) for second in numbers]
        for top, roll in product(tops, set(ROLLS)):
            dice.load(*roll)
            stacked = duel.changing(0, piles=replace(piles, deck=(*top, "2S", "3S", "4S")))
            after = draw(stacked, 0, TakeAction(duel.step, action, scry), Chance(sitting.seed), [])
            result = after.alters[0].lucidity.result
            weight = Fraction(ROLLS.count(roll), 216 * len(tops) * len(firsts))
            success += weight * result.success
            effect += weight * result.effect
    return ActionOdds(success, effect)


@pytest.mark.parametrize(
    ("one", "table"),
    [
        (holding(("KH", "QD", "AC", "9S", "6D"), ("4H",), awaken=4, sabotage=2, wakefulness=5), {}),
        (holding(("JS", "3H", "10D"), (), known=True, wakefulness=9, scries=3), {"away": True}),
        (holding(("7C", "JS", "2H"), ("8D",), known=True, wakefulness=1), {}),
        (holding((), ("KC", "5D", "8H"), awaken=2, sabotage=4, wakefulness=2), {"away": True}),
        (holding(("KC", "QS"), ("JH", "5D", "9H"), wakefulness=3), {}),
        (
            holding(("KH", "2D", "7C", "9S"), (), wakefulness=4, scries=2, trait=BENT),
            {"away": True, "copy_to_cr": True},
        ),
    ],
    ids=["plain", "face card seen", "number seen", "empty deck", "only faces", "trait and option"],
)
def test_odds_equal_a_count_of_real_moves(one, table, dice):
    sitting = duel_at(one, **table)
    view = alter_view(sitting.state, 0)
    assert len(view.actions) == 3
    for action, scry in product(view.actions, (False, True)):
        assert odds(view, action, scry) == counted(sitting, action, scry, dice)


def test_odds_ignore_the_order_of_an_unseen_deck():
    views = [alter_view(duel_at(alter(top)).state, 0) for top in (("AH",), ("10S",))]
    assert views[0] == views[1]

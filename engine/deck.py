"""A channel's deck of cards, and the hands that people hold from it."""

from engine import cards
from engine.cards import Card

JOKERS = (Card("XR"), Card("XB"))
_JOKER_LABELS = dict(zip(JOKERS, ("Red Joker", "Black Joker"), strict=True))
FULL = len(cards.DECK) + len(JOKERS)


def label(card: Card) -> str:
    return _JOKER_LABELS.get(card) or cards.label(card)

"""Playing cards, written as rank then suit: `10H`, `KD`, `AS`."""

from enum import StrEnum
from typing import NewType

Card = NewType("Card", str)


class Suit(StrEnum):
    HEARTS = "H"
    DIAMONDS = "D"
    CLUBS = "C"
    SPADES = "S"


RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
DECK = tuple(Card(rank + suit) for suit in Suit for rank in RANKS)

SYMBOLS = {Suit.HEARTS: "♥", Suit.DIAMONDS: "♦", Suit.CLUBS: "♣", Suit.SPADES: "♠"}


def rank(card: Card) -> int:
    """1 for an Ace, up to 13 for a King."""
    return RANKS.index(card[:-1]) + 1


def suit(card: Card) -> Suit:
    return Suit(card[-1])


def is_face(card: Card) -> bool:
    return card[0] in "JQK"


def label(card: Card) -> str:
    """The card as people write it: `10♥`."""
    return card[:-1] + SYMBOLS[suit(card)]

"""Playing cards, written as rank then suit: `10H`, `KD`, `AS`."""

import re
import unicodedata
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


_RANK_NAMES = "Ace Two Three Four Five Six Seven Eight Nine Ten Jack Queen King".split()  # noqa: SIM905
_OUTLINES = dict(zip(Suit, "♡♢♧♤", strict=True))


def spelled(card: Card) -> str:
    """The card as people say it: `Ten of Hearts`."""
    return f"{_RANK_NAMES[rank(card) - 1]} of {suit(card).name.title()}"


def _spellings(card: Card) -> set[str]:
    kind = suit(card)
    ranks = (card[:-1], _RANK_NAMES[rank(card) - 1], str(rank(card)))
    suits = (kind.value, kind.name, kind.name[:-1], SYMBOLS[kind], _OUTLINES[kind])
    return {way.lower() for r in ranks for s in suits for way in (r + s, f"{r}of{s}", s + r)}


_BY_SPELLING = {way: card for card in DECK for way in _spellings(card)}


def card_named(typed: str) -> Card | None:
    """The card that somebody means by `QH`, `q♥` or `queen of hearts`."""
    # Phones follow a suit with U+FE0F to draw it as an emoji.
    bare = re.sub(r"[\s_\-\ufe0e\ufe0f]", "", unicodedata.normalize("NFKC", typed).lower())
    return _BY_SPELLING.get(bare.removeprefix("the"))

"""Cards and decks in a message."""

from collections.abc import Sequence

from cogs.kit import Option
from cogs.kit.text import lines, safe, tr, tr_n
from engine.cards.model import Legend
from engine.cards.names import label, listed, spoken
from engine.cards.playing import Card
from engine.cards.tarot import upright

ACCENT = 0x7A5CE6


def bold(cards: Sequence[Card], deck: Legend | None) -> str:
    return f"**{safe(listed(cards, deck))}**"


def in_full(card: Card, deck: Legend | None) -> str:
    """Unescaped, as in `Q♥, Queen of Hearts`."""
    return ", ".join(dict.fromkeys((label(card, deck), spoken(card, deck))))


def text_on(card: Card, deck: Legend | None) -> str:
    face = deck.faces.get(upright(card)) if deck else None
    return face.text or "" if face else ""


def texts(cards: Sequence[Card], deck: Legend | None) -> str | None:
    """What is written on those of them that have more than a name."""
    said = dict.fromkeys(
        f"> {safe(text)}" if len(cards) == 1 else f"- {bold([upright(card)], deck)} {safe(text)}"
        for card in cards
        if (text := text_on(card, deck))
    )
    return lines(*said) or None


def options(cards: Sequence[Card], deck: Legend) -> list[Option]:
    return [Option(in_full(card, deck), card, text_on(card, deck)) for card in cards]


def footer(deck: Legend | None, *notes: str | None) -> str | None:
    """Small print. It starts with the name of the deck, unless that is the usual one."""
    parts = [safe(deck.title) if deck and deck.title else None, *notes]
    return f"-# {' · '.join(filter(None, parts))}" if any(parts) else None


def left(count: int) -> str:
    if not count:
        return tr("No cards left. `/deck shuffle` refills it.")
    return tr_n("{n} left in the deck", "{n} left in the deck", count)


def with_reversals(reversals: bool) -> str | None:
    return tr("with reversals") if reversals else None

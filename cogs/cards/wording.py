"""Cards and decks in a message."""

import re
from collections.abc import Sequence

from cogs import pictures
from cogs.kit import Block, Control, Option, Screen
from cogs.kit.text import lines, plain, safe, tr, tr_n
from engine.cards.model import Legend
from engine.cards.names import label, listed, spoken
from engine.cards.playing import Card
from engine.cards.tarot import upright

ACCENT = 0x7A5CE6

# These two are as `safe` has escaped them.
_EMOJI = re.compile(r"\\<a?:(?:\\_|\w)+:\d{17,20}>")
_SPOILER = re.compile(r"\\\|\\\|(.+?)\\\|\\\|")


def card_screen(
    blocks: Sequence[Block], controls: Sequence[Control] = (), pictured: Sequence[Card] = ()
) -> Screen:
    picture = pictures.cards(pictured) if pictured else None
    return Screen(blocks=blocks, controls=controls, picture=picture, accent=ACCENT)


def with_markup(escaped: str) -> str:
    """Text from `safe`, with a server's emoji and spoilers shown as such."""
    return _SPOILER.sub(r"||\1||", _EMOJI.sub(lambda found: plain(found[0]), escaped))


def bold(cards: Sequence[Card], deck: Legend | None) -> str:
    return f"**{with_markup(safe(listed(cards, deck)))}**"


def in_full(card: Card, deck: Legend | None) -> str:
    """Unescaped, as in `Q♥, Queen of Hearts`."""
    return ", ".join(dict.fromkeys((label(card, deck), spoken(card, deck))))


def text_on(card: Card, deck: Legend | None) -> str:
    face = deck.faces.get(upright(card)) if deck else None
    return face.text or "" if face else ""


def texts(cards: Sequence[Card], deck: Legend | None) -> str | None:
    """What is written on those of them that have more than a name."""
    said = dict.fromkeys(
        f"> {text}" if len(cards) == 1 else f"- {bold([upright(card)], deck)} {text}"
        for card in cards
        if (text := with_markup(safe(text_on(card, deck))))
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

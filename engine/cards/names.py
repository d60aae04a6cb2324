"""What a card of any deck is called, and which cards somebody means."""

import re
from collections.abc import Iterable, Sequence

from engine.cards import playing, tarot
from engine.cards.model import Legend
from engine.cards.playing import JOKERS, Card, bare
from engine.cards.tarot import upright
from engine.files import excerpt
from engine.language import ENGLISH, Phrase, Sense, current, speaking
from engine.refusal import Refusal

_JOKER_NAMES = dict(zip(JOKERS, (Phrase("Red Joker"), Phrase("Black Joker")), strict=True))
_JOKER = Sense("typed for either joker", "joker")
_ALL = Sense("typed for every card in a hand", "all")
_AND = Sense("typed between two cards", "and")
_LONGEST_NAME = 30  # words


def spoken(card: Card, legend: Legend | None = None) -> str:
    """In full: `Ten of Hearts`, `The Tower (reversed)`."""
    if tarot.is_reversed(card):
        return str(Phrase("{card} (reversed)", card=spoken(upright(card), legend)))
    if legend and card in legend.faces:
        return legend.faces[card].name
    if card in JOKERS:
        return str(_JOKER_NAMES[card])
    return tarot.spoken(card) if tarot.is_tarot(card) else playing.spoken(card)


def label(card: Card, legend: Legend | None = None) -> str:
    """As short as it gets: `10♥`, `The Tower (reversed)`."""
    return playing.label(card) if card in playing.DECK else spoken(card, legend)


def listed(cards: Iterable[Card], legend: Legend | None = None) -> str:
    return ", ".join(label(card, legend) for card in cards)


def cards_named(
    typed: str, hand: Sequence[Card], legend: Legend | None = None, face_up: Sequence[Card] = ()
) -> tuple[Card, ...]:
    """The cards meant by `QH 10♠`, `the tower, 3 of cups` or `all`, in their language or English.

    It looks only at cards that the person can see, so its answer gives no other away.
    """
    known: dict[str, list[Card]] = {}
    for card in (*hand, *reversed(face_up)):
        for way in _spellings(card, legend):
            known.setdefault(way, []).append(card)
    if bare(typed) in _both(_ALL) - known.keys():
        return tuple(hand)
    words, between = re.findall(r"[^\s,;、]+|[,;、]", typed), {*",;、", *_both(_AND)}
    found: list[Card] = []
    while words:
        for length in range(min(_LONGEST_NAME, len(words)), 0, -1):
            name = " ".join(words[:length])
            if alike := known.get(bare(name)) or _playing_card(name):
                found.append(next((card for card in alike if card not in found), alike[0]))
                break
        else:
            if bare(words[0]) not in between:
                raise Refusal(
                    "I can't read “{word}” as a card that you can use. Write it like QH or 10♠, "
                    "or by its name, or leave the cards out to pick from a menu.",
                    word=excerpt(words[0]),
                )
        words = words[length:]
    return tuple(dict.fromkeys(found))


def _playing_card(name: str) -> list[Card]:
    """The playing card of that name, even if they don't hold it, so that the rules can say so."""
    card = playing.card_named(name)
    return [card] if card else [j for j in JOKERS if bare(name) in _spellings(j, None)]


def _both(word: Phrase) -> set[str]:
    return {bare(word.message), bare(str(word))}


def _spellings(card: Card, legend: Legend | None) -> set[str]:
    ways = _both(_JOKER) if card in JOKERS else set()
    for language in {ENGLISH, current()}:
        with speaking(language):
            ways |= {bare(spoken(one, legend)) for one in (card, upright(card))}
            if tarot.is_tarot(card):
                ways.add(bare(tarot.spoken(card, in_digits=True)))
    return ways

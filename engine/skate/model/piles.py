"""An Alter's 52 cards, and every way that they move."""

from msgspec import Struct

from engine.cards.playing import DECK, Card, is_face
from engine.chance import Chance
from engine.skate.model.events import DuelEvent, Shuffled, Taken


class Piles(Struct, frozen=True, omit_defaults=True):
    deck: tuple[Card, ...] = ()  # top first
    hand: tuple[Card, ...] = ()  # oldest first
    discards: tuple[Card, ...] = ()
    removed: tuple[Card, ...] = ()
    top_known: bool = False

    @property
    def next_card(self) -> Card | None:
        """The top of the deck, if its owner knows it."""
        return self.deck[0] if self.top_known else None


class Dealer:
    """Handles one Alter's cards during one move, and notes in `events` what a checker needs."""

    def __init__(self, piles: Piles, stream: str, chance: Chance, events: list[DuelEvent]) -> None:
        self.deck = piles.deck
        self.hand = piles.hand
        self.discards = piles.discards
        self.removed = piles.removed
        self.top_known = piles.top_known
        self._stream = stream
        self._chance = chance
        self._events = events

    def piles(self) -> Piles:
        return Piles(self.deck, self.hand, self.discards, self.removed, self.top_known)

    def start_afresh(self) -> None:
        self.hand = self.discards = self.removed = ()
        self._shuffle(DECK)

    def draw(self) -> Card:
        self.restock()
        self.top_known = False
        return self._take(bottom=False)

    def draw_number(self) -> Card:
        """The card that follows a face card. Other face cards go back into the deck."""
        if all(is_face(card) for card in self.deck):
            self._shuffle(self.deck + self._gather_discards())
        while is_face(card := self.draw()):
            self._shuffle((card, *self.deck))
        return card

    def restock(self) -> None:
        if not self.deck:
            self._shuffle(self._gather_discards())

    def keep(self, card: Card, hand_limit: int) -> None:
        if len(self.hand) < hand_limit:
            self.hand += (card,)
        else:
            self.discards += (card,)

    def gain(self, hand_limit: int) -> Card:
        """A card without a test. It comes from the bottom, so a Scried card is still next."""
        if len(self.deck) == 1:
            self._shuffle(self._gather_discards(), beneath=True)
            self.top_known = True  # anyone who counts their cards knows the last one
        self.restock()
        card = self._take(bottom=True)
        self.keep(card, hand_limit)
        return card

    def lose(self, count: int) -> tuple[Card, ...]:
        lost, self.hand = self.hand[:count], self.hand[count:]
        self.discards += lost
        return lost

    def _take(self, *, bottom: bool) -> Card:
        card = self.deck[-1 if bottom else 0]
        self.deck = self.deck[:-1] if bottom else self.deck[1:]
        self._events.append(Taken(self._stream, card, bottom))
        return card

    def _gather_discards(self) -> tuple[Card, ...]:
        discards, self.discards = self.discards, ()
        return discards

    def reshuffle(self, *, keep_top: bool) -> None:
        kept, known = self.deck[:keep_top], self.top_known
        rest, self.deck = self.deck[keep_top:], kept
        self._shuffle(rest, beneath=True)
        self.top_known = known

    def _shuffle(self, pile: tuple[Card, ...], *, beneath: bool = False) -> None:
        shuffled = self._chance.shuffle(self._stream, pile)
        self._events.append(Shuffled(self._stream, self._chance.draws[-1].counter, pile, beneath))
        self.deck = self.deck + shuffled if beneath else shuffled
        self.top_known = False

"""A channel's decks, the moves that people make with them, and what each person is shown."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from engine.cards.playing import DECK, JOKERS, Card, bare
from engine.cards.tarot import TAROT, upright
from engine.game import Event, Move, View
from engine.language import Phrase, Sense
from engine.words import Words, same

USUAL = 0  # the number of the deck that every channel has
MOST_DECKS = 8  # in a channel, besides the usual one
MOST_CARDS = 200  # in a deck
MOST_DEALT_TO = 12
LONGEST_CARD_NAME = 100  # what a menu can show

Cards = Annotated[tuple[Card, ...], Meta(max_length=MOST_CARDS)]


class Sort(StrEnum):
    PLAYING = "playing"
    TAROT = "tarot"
    OWN = "own"


BUILT_IN = {Sort.TAROT: Sense("a deck's name", "Tarot"), Sort.PLAYING: Phrase("Playing cards")}


def built_in_called(typed: str) -> Sort | None:
    """By its name in English or in the reader's language."""
    for sort, name in BUILT_IN.items():
        if bare(typed) in (bare(name.message), bare(str(name))):
            return sort
    return None


class Face(Struct, frozen=True, omit_defaults=True):
    """A card that somebody wrote. Its copies are `C0.0`, `C0.1` and so on for the first face."""

    name: Words
    text: Words | None = None
    copies: Annotated[int, Meta(ge=1, le=MOST_CARDS)] = 1


Faces = Annotated[tuple[Face, ...], Meta(max_length=MOST_CARDS)]


class Legend(Struct, frozen=True, omit_defaults=True):
    """Which deck a screen is about, and the words of just those cards that it shows."""

    number: int = USUAL
    name: Words | None = None  # None for the usual deck, and for a built-in one that nobody named
    faces: dict[Card, Face] = {}
    sort: Sort = Sort.PLAYING

    @property
    def title(self) -> str:
        """Its name for the reader. The usual deck has none."""
        return "" if self.number == USUAL else str(self.name or BUILT_IN[self.sort])

    def answers_to(self, typed: str) -> bool:
        if self.name:
            return same(self.name, typed)
        return self.number != USUAL and built_in_called(typed) is self.sort


class Drawn(View, frozen=True):
    by: int
    cards: tuple[Card, ...]
    left: int
    step: int
    deck: Legend | None = None  # in this and the other views, None is the usual deck
    over: bool = False  # the deck has moved on, so it offers no further draw


class Deck(Struct, frozen=True, omit_defaults=True):
    pile: Cards = ()  # top first
    face_up: Cards = ()  # drawn or played for all to see
    face_down: Cards = ()  # discarded unseen
    hands: dict[int, Cards] = {}
    jokers: bool = False
    step: int = 0  # how many things the channel has been told
    number: int = USUAL
    name: Words | None = None
    sort: Sort = Sort.PLAYING
    reversals: bool = False
    faces: Faces = ()
    source: int = 0  # which of the server's decks the faces were copied from
    offer: Drawn | None = None  # the post that has a button to draw another

    def whole(self) -> tuple[Card, ...]:
        """Every card, upright and in order."""
        if self.sort is Sort.OWN:
            places = enumerate(self.faces)
            return tuple(Card(f"C{n}.{copy}") for n, face in places for copy in range(face.copies))
        return TAROT if self.sort is Sort.TAROT else DECK + JOKERS * self.jokers

    def hand(self, holder: int) -> tuple[Card, ...]:
        return self.hands.get(holder, ())

    def legend(self, shown: Iterable[Card] = ()) -> Legend:
        own = map(upright, shown) if self.faces else ()
        faces = {card: self.faces[int(card[1:].partition(".")[0])] for card in own}
        return Legend(self.number, self.name, faces, self.sort)


class Decks(Struct, frozen=True):
    decks: Annotated[tuple[Deck, ...], Meta(max_length=1 + MOST_DECKS)]  # the usual one first
    added: int = 0  # numbers are never reused, so an old button can't reach a new deck
    is_put_away: bool = False  # by a moderator; the channel's next draw starts afresh

    def numbered(self, number: int) -> Deck:
        return next(deck for deck in self.decks if deck.number == number)


class AddDeck(Move, frozen=True):
    name: str | None  # None leaves a built-in deck its own name, which is nobody's words
    sort: Sort
    reversals: bool = False
    faces: tuple[Face, ...] = ()
    source: int = 0
    quietly: bool = False  # on the way to another move, which tells the channel
    author: int = 0  # of the name, if that is not the actor


class RemoveDeck(Move, frozen=True):
    deck: int


class DrawCards(Move, frozen=True):
    count: int = 1
    private: bool = False
    step: int | None = None  # set by a button, so that two presses draw once
    deck: int = USUAL
    holding: int | None = None  # the size of the hand under the button, for the same purpose


class ShuffleDeck(Move, frozen=True):
    jokers: bool | None = None  # None leaves them as they were
    keep_hands: bool = False
    deck: int = USUAL
    reversals: bool | None = None
    agreed_at: int | None = None  # the step at which the actor was asked about others' hands
    faces: tuple[Face, ...] = ()  # the server's deck as it is now written


class ShuffleDiscards(Move, frozen=True):
    deck: int = USUAL


class LayCards(Move, frozen=True):
    cards: tuple[Card, ...]
    face_up: bool
    deck: int = USUAL


class DealCards(Move, frozen=True):
    count: int
    to: tuple[int, ...]
    deck: int = USUAL


class PassCards(Move, frozen=True):
    cards: tuple[Card, ...]
    to: int
    deck: int = USUAL


class Peek(Move, frozen=True):
    count: int = 1
    deck: int = USUAL


class PutBack(Move, frozen=True):
    cards: tuple[Card, ...]  # from the hand, or face up
    on_top: bool
    deck: int = USUAL


class ReturnHand(Move, frozen=True):
    """Put the actor's hands back in every deck, when they erase their data."""


class TakeHandBack(Move, frozen=True):
    """A moderator puts somebody's hands back in every deck."""

    holder: int


class PutAway(Move, frozen=True):
    """A moderator puts all of the channel's decks away."""


DeckMove = (
    DrawCards | ShuffleDeck | ShuffleDiscards | LayCards | DealCards | PassCards | Peek | PutBack
)
AnyMove = DeckMove | AddDeck | RemoveDeck | ReturnHand | TakeHandBack | PutAway


class Took(Event, frozen=True):
    """Cards that went to a hand."""

    by: int
    cards: tuple[Card, ...]
    deck: int = USUAL


class Saw(Event, frozen=True):
    """Cards that somebody peeked at."""

    by: int
    cards: tuple[Card, ...]
    deck: int = USUAL


class Shuffled(View, frozen=True):
    by: int
    left: int
    jokers: bool
    held: int  # cards that stayed in hands
    returned: int  # cards that were taken back from hands
    deck: Legend | None = None
    reversals: bool = False
    discards: int = 0  # how many went in, if only the discards were shuffled in


class Laid(View, frozen=True):
    by: int
    count: int
    cards: tuple[Card, ...]  # none if they were discarded face down
    held: int
    deck: Legend | None = None


class Dealt(View, frozen=True):
    by: int
    count: int  # to each
    to: Annotated[tuple[int, ...], Meta(max_length=MOST_DEALT_TO)]
    left: int
    deck: Legend | None = None


class Passed(View, frozen=True):
    by: int
    count: int
    to: int
    deck: Legend | None = None


class Peeked(View, frozen=True):
    by: int
    count: int
    deck: Legend | None = None


class WentBack(View, frozen=True):
    by: int
    count: int
    cards: tuple[Card, ...]  # those of them that were face up
    on_top: bool
    left: int
    deck: Legend | None = None


class Added(View, frozen=True):
    by: int
    left: int
    reversals: bool
    deck: Legend


class Removed(View, frozen=True):
    by: int
    deck: Legend


Announcement = Drawn | Shuffled | Laid | Dealt | Passed | Peeked | WentBack | Added | Removed


class DeckView(View, frozen=True):
    left: int
    jokers: bool
    face_up: tuple[Card, ...]
    face_down: int
    held: dict[int, int]
    hand: tuple[Card, ...]  # the viewer's own
    size: int
    step: int
    deck: Legend
    reversals: bool = False
    source: int = 0
    others: tuple["DeckView", ...] = ()  # the usual deck's view holds the named decks'

    @property
    def all(self) -> tuple["DeckView", ...]:
        return self, *self.others

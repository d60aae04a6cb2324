"""A duel's history: its journals, every hidden number, and how each card came to be drawn.

A step counts every turn of the duel from 1, while the turn number starts again after a tie.
"""

from engine.cards.playing import Card
from engine.game import Event
from engine.skate.model.pack import Scape
from engine.skate.model.terms import ActionResult, Disclosures, Ending, Persona
from engine.words import Words

STREAMS = ("first", "second")  # each seat's dice and shuffles


class Joined(Event, frozen=True):
    seat: int
    player: int
    home: Scape
    persona: Persona


class Entry(Event, frozen=True):
    """A page of a journal. Both may read it once both have sealed."""

    step: int
    turn: int
    seat: int
    name: Words
    scape: Scape
    text: Words | None = None  # None if it was said aloud
    response: Words | None = None
    # These two are never logged: `journal.reading` fills them in for each reader.
    prompts: tuple[Card, ...] = ()
    edited: bool = False
    unsealed: bool = False  # the duel ended on this draft, which only its author may read


class Mended(Event, frozen=True):
    """An author's new wording of an `Entry`."""

    step: int
    seat: int
    text: Words
    response: Words | None = None


class Epilogue(Event, frozen=True):
    """An Alter's answer to its closing prompt. A later one replaces it."""

    seat: int
    name: Words
    text: Words


class Played(Event, frozen=True):
    """One Alter's turn, secret until the end. Its numbers are those of the next Arrival."""

    step: int
    turn: int
    seat: int
    scape: Scape
    result: ActionResult
    roll: int  # the dice's counter in the seat's stream
    prompts: tuple[Card, ...]  # the cards whose prompts were answered
    wakefulness: int
    hand: tuple[Card, ...]
    paid_to_look: bool = False
    saw: Card | None = None
    news: Disclosures | None = None  # None if the duel ended in the middle of this turn


class Shuffled(Event, frozen=True):
    """`pile` was shuffled, and became the deck or went beneath it."""

    stream: str
    counter: int
    pile: tuple[Card, ...]
    beneath: bool = False


class Taken(Event, frozen=True):
    """A card left the top or the bottom of the deck."""

    stream: str
    card: Card
    bottom: bool = False


class Tied(Event, frozen=True):
    step: int


class Ended(Event, frozen=True):
    step: int
    ending: Ending


DuelEvent = Joined | Entry | Mended | Epilogue | Played | Shuffled | Taken | Tied | Ended

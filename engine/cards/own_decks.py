"""A deck that somebody wrote."""

import re

from msgspec import Struct

from engine.cards.entries import ParsedEntry, as_cell, as_line, entries_in
from engine.cards.model import LONGEST_CARD_NAME, MOST_CARDS, Face, Faces
from engine.files import on_line
from engine.language import Phrase
from engine.refusal import Refusal
from engine.spreadsheets.delimited import csv_bytes
from engine.spreadsheets.model import Inquiry, Sheet
from engine.words import Words, tidy

LONGEST_TEXT = 2000  # on one card
MOST_TEXT = 100_000  # characters in all: a channel's copy is saved at every move


class OwnDeck(Struct, frozen=True):
    faces: Faces

    @property
    def size(self) -> int:
        return sum(face.copies for face in self.faces)

    def as_text(self) -> str:
        return "\n".join(as_line(_written(face), face.copies) for face in self.faces)

    def as_csv(self) -> bytes:
        rows = ((as_cell(f.name, f.copies), f.name, f.text or "") for f in self.faces)
        return csv_bytes([("Copies", "Name", "Text"), *rows])


def deck_of(sheet: Sheet, inquiry: Inquiry, author: int, before: OwnDeck | None = None) -> OwnDeck:
    """Words that were in it `before` keep their author."""
    old = {words: words for f in (before.faces if before else ()) for words in (f.name, f.text)}
    found = entries_in(sheet, inquiry, is_deck=True)
    _check_numbers(found.entries, inquiry)
    faces = []
    for entry in found.entries:
        with on_line(entry.line):
            if entry.weight.denominator != 1:
                raise Refusal("A number of copies must be a whole number.")
            name, text = _name_and_text(entry)
            name = tidy(name, Phrase("A card's name"), LONGEST_CARD_NAME)
            text = tidy(
                text.replace("\n", " "), Phrase("A card's text"), LONGEST_TEXT, optional=True
            )
        named, said = (old.get(Words(one)) or Words(one, author) for one in (name, text))
        faces.append(Face(named, said or None, int(entry.weight)))
    deck = OwnDeck(tuple(faces))
    if deck.size > MOST_CARDS:
        raise Refusal(
            "A deck can have at most {limit} cards. This one has {size}.",
            limit=MOST_CARDS,
            size=deck.size,
        )
    if sum(len(face.name) + len(face.text or "") for face in faces) > MOST_TEXT:
        raise Refusal("A deck can have at most {limit} characters in all.", limit=MOST_TEXT)
    return deck


def _check_numbers(entries: list[ParsedEntry], inquiry: Inquiry) -> None:
    """Numbers that only count the lines are dropped. Any others may have meant copies."""
    numbers = [entry.roll.lstrip("0").rstrip(".") or "0" for entry in entries if entry.roll]
    first = int(numbers[:1] != ["0"])
    if numbers != [str(first + place) for place in range(len(numbers))]:
        inquiry.doubts.append(
            Phrase(
                "I would leave out the numbers before the cards. For copies, write them like 3x. "
                "To keep one in a name, start with a dash and a space."
            )
        )


def _name_and_text(entry: ParsedEntry) -> tuple[str, str]:
    name = entry.name
    if entry.text or entry.in_columns:
        return name, entry.text
    halves = re.split(
        r" \|(?: |$)" if re.search(r" \|( |$)", name) else r": | [–—] ", name, maxsplit=1
    )
    return halves[0], "".join(halves[1:])


def _written(face: Face) -> str:
    if re.search(r": | [–—] ", face.name) or " |" in (face.text or ""):
        return f"{face.name} | {face.text or ''}".strip()
    return f"{face.name}: {face.text}" if face.text else face.name

"""What differs between two sheets or two Challenges, so that an edit can be shown in public."""

from collections.abc import Iterator
from enum import StrEnum

from engine.chaser.model.action import Challenge
from engine.chaser.model.character import Character, TagKind
from engine.chaser.model.names import term
from engine.chaser.model.terms import BLANK, LEFT, Name, Number, Record, Track
from engine.words import Words


class SheetLine(StrEnum):
    """The kinds of line on a sheet."""

    NUMBER = "number"
    NAME = "name"
    ROLE = "role"
    TAG = "tag"
    DOUBT_TAG = "doubt tag"
    VISION_TAG = "vision tag"
    STRATEGY = "strategy"
    RELATIONSHIP = "relationship"
    ORGANIZATION = "organization"
    BELONGING = "belonging"
    PRONOUNS = "pronouns"
    ABOUT = "about"  # too long to quote


class SheetChange(Record, frozen=True):
    """None is a line that wasn't there, and 0 stands for one that has no number."""

    whose: Name
    line: SheetLine
    name: Name  # blank for a number
    before: int | None = None
    after: int | None = None
    number: Number | None = None

    @property
    def subject(self) -> str:
        return term(self.number) if self.number else self.name


_Key = Number | tuple[SheetLine, Words]
_TAG_LINES = {TagKind.DOUBT: SheetLine.DOUBT_TAG, TagKind.VISION: SheetLine.VISION_TAG}


def changes(old: Character | Challenge, new: Character | Challenge) -> tuple[SheetChange, ...]:
    before, after = dict(_lines(old)), dict(_lines(new))
    whose = old.stored_name if isinstance(old, Character) else old.name
    made = [
        _change(whose, key, before.get(key), after.get(key))
        for key in before | after
        if before.get(key) != after.get(key)
    ]
    if isinstance(old, Character) and isinstance(new, Character):
        for line, was, now, quoted in (
            (SheetLine.PRONOUNS, old.pronouns, new.pronouns, new.pronouns),
            (SheetLine.ABOUT, old.about, new.about, BLANK),
        ):
            if was != now:
                made.append(
                    SheetChange(whose, line, quoted, None if now else 0, 0 if now else None)
                )
    return tuple(made)


def _change(whose: Words, key: _Key, before: int | None, after: int | None) -> SheetChange:
    if isinstance(key, Number):
        return SheetChange(whose, SheetLine.NUMBER, BLANK, before, after, key)
    return SheetChange(whose, *key, before, after)


def _lines(thing: Character | Challenge) -> Iterator[tuple[_Key, int]]:
    if thing.name != BLANK:
        yield (SheetLine.NAME, thing.name), 0
    for tag in thing.tags:
        yield (_TAG_LINES.get(tag.kind, SheetLine.TAG), tag.text), 0
    full, left = thing.health if isinstance(thing, Character) else thing.ratings, thing.left
    for track in Track:
        if full[track]:
            yield Number(track), full[track]
            yield LEFT[track], left[track]
    if isinstance(thing, Challenge):
        return
    if thing.role:
        yield (SheetLine.ROLE, thing.role), 0
    yield Number.BELIEF, thing.belief
    yield Number.WEALTH, thing.wealth_now
    yield Number.IMAGINE, thing.imagine
    yield Number.REASON, thing.reason
    for strategy in thing.strategies:
        yield (SheetLine.STRATEGY, strategy.name), strategy.rating
    for bond in thing.relationships:
        yield (
            (SheetLine.ORGANIZATION if bond.organization else SheetLine.RELATIONSHIP, bond.name),
            0,
        )
    for belonging in thing.belongings:
        yield (SheetLine.BELONGING, belonging), 0

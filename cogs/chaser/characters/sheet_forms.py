"""A form for each part of a sheet, and the move that it makes once filled in."""

import re
from collections.abc import Mapping
from enum import StrEnum

from cogs.chaser.characters import parts
from cogs.chaser.characters.relationships import line_of, organization, read_line
from cogs.chaser.common.reading import items, number
from cogs.kit import Text
from cogs.kit.text import tr
from engine.chaser.characters import creation
from engine.chaser.characters.sheets import (
    RateHealth,
    RateSoul,
    Rights,
    SetCondition,
    WriteBelongings,
    WriteEveryTag,
    WriteName,
    WriteRelationships,
    WriteStrategies,
    WriteTags,
    parts_for,
)
from engine.chaser.model.character import Character, TagKind
from engine.chaser.model.names import term
from engine.chaser.model.terms import LEFT, MAX_RATING, Number, Soul, Track
from engine.game import Move
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import LINE, NAME


class Section(StrEnum):
    """Each `SheetPart` of a sheet, and the numbers that change in play."""

    NAME = "name"
    TAGS = "tags"
    HEALTH = "health"
    SOUL = "soul"
    STRATEGIES = "strategies"
    RELATIONSHIPS = "relationships"
    BELONGINGS = "belongings"
    CONDITION = "condition"


TITLES = {Section(part): title for part, title in parts.TITLES.items()} | {
    Section.CONDITION: Phrase("Belief, Wealth and damage")
}
_TAG_BOXES = {
    TagKind.OWN: Phrase("Tags"),
    TagKind.VOTED: Phrase("Tags from Tag Votes"),
    TagKind.VISION: Phrase("Vision Tags"),
    TagKind.DOUBT: Phrase("Doubt Tags"),
}
_RATED = re.compile(r"(.*?\S)[\s:=(–-]+(\d+)\)?")


def sections(character: Character, rights: Rights) -> list[Section]:
    """What may be edited with these rights."""
    editable = {Section(part) for part in parts_for(character, rights)}
    editable |= {Section.CONDITION} if rights is Rights.FREE else set()
    return [section for section in Section if section in editable]


def boxes(one: Character, section: Section, rights: Rights) -> list[Text]:
    def hint(when_new: str, otherwise: str) -> str:
        reword = tr("One to a line. In play, you can only reword them.")
        return {Rights.CREATE: when_new, Rights.REWORD: reword}.get(rights, otherwise)

    title, each, rating = str(TITLES[section]), tr("One to a line."), _between(1, MAX_RATING)
    match section:
        case Section.NAME:
            return _who(one)
        case Section.TAGS:
            kinds = list(_TAG_BOXES) if rights is Rights.FREE else [TagKind.OWN]
            text = hint(tr("Three words or phrases that describe them, one to a line."), each)
            hints = {TagKind.DOUBT: tr("One to a line. Remove one when the story has mended it.")}
            return [_list(k, str(_TAG_BOXES[k]), _tags(one, k), hints.get(k, text)) for k in kinds]
        case Section.HEALTH:
            text = hint(tr("1 to 10. The three add up to {n}.", n=creation.HEALTH_POINTS), rating)
            return [_number(track, term(track), one.health[track], text) for track in Track]
        case Section.SOUL:
            text = hint(tr("1 to 10. The two add up to {n}.", n=creation.SOUL_POINTS), rating)
            return [_number(soul, term(soul), one.soul(soul), text) for soul in Soul]
        case Section.STRATEGIES:
            text = hint(
                tr("One to a line, as “Climbing 6”. Up to 3, rated 7 or less."),
                tr("One to a line, as “Climbing 6”."),
            )
            return [_list(section, title, [f"{s.name} {s.rating}" for s in one.strategies], text)]
        case Section.RELATIONSHIPS:
            text = tr(
                "One to a line, as “Mo: Kind” or “The guild ({mark}): Rich”.", mark=organization()
            )
            written = [line_of(one, bond) for bond in one.relationships]
            return [_list(section, tr("Relationships, with their Tags"), written, text)]
        case Section.BELONGINGS:
            new = tr("One to three things that matter, one to a line.")
            return [
                _list(
                    section, title, list(one.belongings), new if rights is Rights.CREATE else each
                )
            ]
        case Section.CONDITION:
            means = [
                _number("belief", term(Number.BELIEF), one.belief, _between(0, MAX_RATING)),
                _number("wealth", term(Number.WEALTH), one.wealth_now, rating),
            ]
            return ([] if one.ally else means) + [
                _number(track, term(LEFT[track]), one.left[track], _between(0, one.health[track]))
                for track in Track
            ]


def move_of(one: Character, section: Section, typed: Mapping[str, str]) -> Move:
    def level(key: str) -> int:
        return number(typed.get(key, ""), term(key))

    def tags(kind: TagKind) -> tuple[str, ...]:
        return items(typed.get(kind, ""))

    text = typed.get(section, "")
    match section:
        case Section.NAME:
            return WriteName(one.id, text, *map(typed.get, ("role", "pronouns", "about")))
        case Section.TAGS if TagKind.DOUBT in typed:
            return WriteEveryTag(one.id, tuple((kind, tags(kind)) for kind in _TAG_BOXES))
        case Section.TAGS:
            return WriteTags(one.id, tags(TagKind.OWN))
        case Section.HEALTH:
            return RateHealth(one.id, *map(level, Track))
        case Section.SOUL:
            return RateSoul(one.id, *map(level, Soul))
        case Section.STRATEGIES:
            return WriteStrategies(one.id, tuple(map(_strategy, items(text))))
        case Section.RELATIONSHIPS:
            return WriteRelationships(one.id, tuple(read_line(one, line) for line in items(text)))
        case Section.BELONGINGS:
            return WriteBelongings(one.id, items(text))
        case Section.CONDITION:
            belief, wealth = (None, None) if one.ally else (level("belief"), level("wealth"))
            mind, body, spirit = map(level, Track)
            return SetCondition(one.id, belief, wealth, (mind, body, spirit))


def _who(one: Character) -> list[Text]:
    role = tr("Who they are in this story, in two or three words.")
    about = tr("How they look, talk or came to be here.")
    return [
        Text("name", tr("Name"), one.name, limit=NAME),
        Text("role", tr("Role"), one.role, role, tr("Disgraced astronomer"), NAME, required=False),
        Text("pronouns", tr("Pronouns"), one.pronouns, "", tr("she/her"), NAME, required=False),
        Text("about", tr("Description"), one.about, about, "", LINE, required=False, long=True),
    ]


def _between(low: int, high: int) -> str:
    return tr("From {low} to {high}.", low=low, high=high)


def _list(key: str, label: str, values: list[str], hint: str) -> Text:
    return Text(key, label, "\n".join(values), hint, required=False, long=True)


def _number(key: str, label: str, value: int, hint: str) -> Text:
    return Text(key, label, str(value), hint, limit=4)


def _tags(one: Character, kind: TagKind) -> list[str]:
    return [tag.text for tag in one.tags_of(kind)]


def _strategy(line: str) -> tuple[str, int]:
    if not (rated := _RATED.fullmatch(line)):
        raise Refusal("“{line}” needs a rating after it, as in “Climbing 6”.", line=line)
    return rated[1].rstrip(" :=–-"), number(rated[2], Phrase("A rating"))

"""How each part of a character reads, on a sheet and while it is being made."""

from cogs.chaser.characters.relationships import line_of
from cogs.chaser.common.wording import dotted, health, tag_label
from cogs.kit.text import lines, safe, tr
from engine.chaser.model.character import Character, SheetPart
from engine.chaser.model.names import term
from engine.chaser.model.terms import Soul
from engine.language import Phrase

ACCENT = 0x3AA6A0

TITLES = {
    SheetPart.TAGS: Phrase("Tags"),
    SheetPart.HEALTH: Phrase("Health"),
    SheetPart.SOUL: Phrase("Soul Skills"),
    SheetPart.STRATEGIES: Phrase("Strategies"),
    SheetPart.RELATIONSHIPS: Phrase("Relationships"),
    SheetPart.BELONGINGS: Phrase("Belongings"),
    SheetPart.NAME: Phrase("Name and description"),
}
RATINGS = {
    1: Phrase("Trivial"),
    2: Phrase("Horrid"),
    3: Phrase("Lousy"),
    4: Phrase("Average"),
    5: Phrase("Above Average"),
    6: Phrase("Gifted"),
    7: Phrase("Peak Performance"),
    8: Phrase("Legendary"),
    9: Phrase("Otherworldly"),
    10: Phrase("Godlike"),
}
LIVING = {
    1: Phrase("Sleeps wherever it is dry"),
    2: Phrase("Counts every coin"),
    3: Phrase("Scrapes the rent together"),
    4: Phrase("Has a little put by"),
    5: Phrase("Owns a fine home"),
    6: Phrase("Never asks the price"),
    7: Phrase("Need never work again"),
    8: Phrase("Keeps houses and staff"),
    9: Phrase("Could buy the whole town"),
    10: Phrase("Lends money to nations"),
}


def heading(one: Character, *also: str) -> str:
    """Their name, and under it their Role and pronouns."""
    role = one.role if one.name else ""
    under = " · ".join(filter(None, (safe(role), safe(one.pronouns), *also)))
    return lines(f"### {safe(one.called)}", under or None)


def written(one: Character, part: SheetPart) -> str | None:
    """A part's text. It is None for an unwritten part, and for the name, which is the heading."""
    if part in one.todo or part is SheetPart.NAME:
        return None
    match part:
        case SheetPart.TAGS:
            text = dotted(tag_label(tag) for tag in one.tags if not tag.relationship)
        case SheetPart.HEALTH:
            text = health(one.left, one.health)
        case SheetPart.SOUL:
            text = ", ".join(f"{term(soul)} {one.soul(soul)}" for soul in Soul)
        case SheetPart.STRATEGIES:
            text = dotted(f"{strategy.name} {strategy.rating}" for strategy in one.strategies)
        case SheetPart.RELATIONSHIPS if one.relationships:
            bonds = (f"- {safe(line_of(one, bond))}" for bond in one.relationships)
            return lines(f"**{TITLES[part]}**", *bonds)
        case SheetPart.RELATIONSHIPS:
            text = dotted(())
        case SheetPart.BELONGINGS:
            text = dotted(one.belongings)
    return f"**{TITLES[part]}** {text}"


def wealth(one: Character) -> str:
    return tr("**Wealth** {n} · {living}", n=one.wealth_now, living=LIVING[one.wealth_now])

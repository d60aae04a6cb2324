"""The forms of a new character, with a box for each thing and an example in each box."""

from collections.abc import Mapping, Sequence

from cogs.chaser.characters import sheet_forms
from cogs.chaser.characters.parts import RATINGS
from cogs.chaser.characters.relationships import line_of, read_line
from cogs.chaser.characters.sheet_forms import Section
from cogs.chaser.common.reading import numbers
from cogs.kit import Choice, Note, Option, Text
from cogs.kit.text import tr
from engine.chaser.characters import sheets
from engine.chaser.characters.creation import BEST_STRATEGY, HEALTH_POINTS, PER_SCRATCH, SLOTS
from engine.chaser.model.character import Character, SheetPart, TagKind
from engine.chaser.model.names import term
from engine.chaser.model.state import Settings
from engine.chaser.model.terms import Track
from engine.game import Move
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import NAME

_LABELS = {
    "tag": Phrase("Tag {n}"),
    "strategy": Phrase("Strategy {n}"),
    "relationship": Phrase("Relationship {n}"),
    "belonging": Phrase("Belonging {n}"),
}
_EXAMPLES = {
    "tag": (Phrase("Stubborn"), Phrase("Night owl"), Phrase("Talks to machines")),
    "strategy": (Phrase("Stargazing"), Phrase("Fast talking"), Phrase("Kung fu")),
    "relationship": (
        Phrase("Aunt Maud: Knows everyone"),
        Phrase("The pier: Good for hiding"),
        Phrase("My van: Loyal"),
    ),
    "belonging": (
        Phrase("A brass telescope"),
        Phrase("Father's coat"),
        Phrase("An unopened letter"),
    ),
}


def entries(seat: Character, part: SheetPart) -> int:
    return {
        SheetPart.TAGS: len(seat.tags_of(TagKind.OWN)),
        SheetPart.STRATEGIES: len(seat.strategies),
        SheetPart.RELATIONSHIPS: len(seat.relationships),
        SheetPart.BELONGINGS: len(seat.belongings),
    }.get(part, 0)


def fields(settings: Settings, seat: Character, part: SheetPart) -> Sequence[Text | Choice | Note]:
    match part:
        case SheetPart.TAGS:
            note = tr(
                "When a Tag helps, you reroll a failed die. When it gets in the way, the GM "
                "rerolls your successes. The best Tags can do both."
            )
            return [Note(note), *_three("tag", [t.text for t in seat.tags_of(TagKind.OWN)], 3)]
        case SheetPart.STRATEGIES:
            return _strategies(settings, seat)
        case SheetPart.RELATIONSHIPS:
            return _relationships(seat)
        case SheetPart.BELONGINGS:
            note = tr("Only what matters to you. Everyday things are taken for granted.")
            return [Note(note), *_three("belonging", seat.belongings, 1)]
        case SheetPart.NAME:
            return sheet_forms.boxes(seat, Section.NAME, sheets.Rights.CREATE)
        case _:
            note = tr(
                "Share {n} points, 1 to 10 each. A Challenge wears down one of the three, and at "
                "0 in any of them you are out of it.",
                n=HEALTH_POINTS,
            )
            return [Note(note), *(Text(t, term(t), str(seat.health[t]), limit=2) for t in Track)]


def move_of(
    seat: Character, part: SheetPart, typed: Mapping[str, str], picks: Mapping[str, list[str]]
) -> Move:
    boxes = [text.strip() for key, text in typed.items() if key[-1:].isdigit()]
    match part:
        case SheetPart.TAGS:
            return sheets.WriteTags(seat.id, tuple(filter(None, boxes)))
        case SheetPart.STRATEGIES:
            return sheets.WriteStrategies(seat.id, _rated(boxes, typed.get("ratings", "")))
        case SheetPart.RELATIONSHIPS:
            groups = picks.get("organization", [])
            bonds = (_bond(seat, t, str(n) in groups) for n, t in enumerate(boxes) if t)
            return sheets.WriteRelationships(seat.id, tuple(bonds))
        case SheetPart.BELONGINGS:
            return sheets.WriteBelongings(seat.id, tuple(filter(None, boxes)))
        case _:
            section = Section.NAME if part is SheetPart.NAME else Section.HEALTH
            return sheet_forms.move_of(seat, section, typed)


def _three(key: str, values: Sequence[str], needed: int, limit: int = NAME) -> list[Text]:
    return [
        Text(
            f"{key}{n + 1}",
            tr(_LABELS[key].message, n=n + 1),
            "".join(values[n : n + 1]),
            placeholder=str(example),
            limit=limit,
            required=n < needed,
        )
        for n, example in enumerate(_EXAMPLES[key])
    ]


def _strategies(settings: Settings, seat: Character) -> list[Text | Note]:
    note = tr(
        "Skills or powers. A die succeeds when it rolls under the rating, so higher is better: "
        "4 is {four}, and 7 is {seven}. Each box that you leave empty earns {n} more Wealth.",
        four=RATINGS[4],
        seven=RATINGS[7],
        n=PER_SCRATCH,
    )
    ratings = [one.rating for one in seat.strategies]
    ratings += [n for n in (7, 6, 5) if n not in ratings][: SLOTS - len(ratings)]
    hint = (
        tr("One for each box above, {n} at most.", n=BEST_STRATEGY)
        if settings.equal_strategies
        else tr("One for each box above, {n} at most, all different.", n=BEST_STRATEGY)
    )
    return [
        Note(note),
        *_three("strategy", [one.name for one in seat.strategies], 0),
        Text("ratings", tr("Their ratings"), " ".join(map(str, ratings)), hint, limit=20),
    ]


def _relationships(seat: Character) -> list[Text | Choice | Note]:
    note = tr(
        "People, places or things. Write each as **who: what they are like**. The second half is "
        "a Tag, and earns rerolls. Each box that you leave empty earns {n} more Wealth.",
        n=PER_SCRATCH,
    )
    bonds = seat.relationships
    written = [line_of(seat, bond, marked=False) for bond in bonds]
    boxes = _three("relationship", written, 0, 2 * NAME + 2)
    groups = [
        Option(box.label, str(n), chosen=n < len(bonds) and bonds[n].organization)
        for n, box in enumerate(boxes)
    ]
    hint = tr("A whole guild or crew. It counts as two, so leave a box empty.")
    return [
        Note(note),
        *boxes,
        Choice("organization", tr("Is one an Organization?"), groups, hint, 0, SLOTS),
    ]


def _rated(boxes: list[str], typed: str) -> tuple[tuple[str, int], ...]:
    """Pair names with ratings. There may be a rating for every box, or for each filled one."""
    ratings = numbers(typed, Phrase("Each rating"))
    names = boxes if len(ratings) == len(boxes) else list(filter(None, boxes))
    if len(ratings) != len(names):
        raise Refusal(
            "Give one rating for each Strategy: {wanted}, not {given}.",
            wanted=len(names),
            given=len(ratings),
        )
    return tuple((name, rating) for name, rating in zip(names, ratings, strict=True) if name)


def _bond(seat: Character, typed: str, picked: bool) -> tuple[str, str, bool]:
    name, tag, marked = read_line(seat, typed)
    if not tag and typed not in (line_of(seat, bond, marked=False) for bond in seat.relationships):
        raise Refusal(
            "“{typed}” needs a Tag after a colon, as in “{name}: Always on my side”.",
            typed=typed,
            name=name,
        )
    return name, tag, picked or marked

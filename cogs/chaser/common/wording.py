"""Phrases that several topics share."""

from collections.abc import Iterable, Iterator, Sequence

from cogs.kit import Tap
from cogs.kit.text import safe, tr, tr_n
from engine.chaser.campaign.dream_map import BoardView
from engine.chaser.model.action import Check, CheckResult
from engine.chaser.model.changes import SheetChange, SheetLine
from engine.chaser.model.character import Character, Tag, TagKind
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.names import name_shown, term
from engine.chaser.model.terms import LEFT, Number, Track, Tracks
from engine.language import Phrase
from engine.words import Words

_OUTCOMES = (
    (Phrase("No Success"), Phrase("Success with a Catch"), Phrase("Double Success")),
    (Phrase("Critical Failure"), Phrase("Critical Both"), Phrase("Critical Success")),
)
_LEFT = {Number(track): left for track, left in LEFT.items()}
_MARKS = {TagKind.DOUBT: Phrase("{tag} (Doubt)"), TagKind.VISION: Phrase("{tag} (Vision)")}
# For each kind of line on a sheet: what to say when it is added, and when it is removed.
_CHANGES = {
    SheetLine.NAME: (Phrase("**{whose}** is now called “{name}”"), None),
    SheetLine.ROLE: (Phrase("**{whose}** now has the Role “{name}”"), None),
    SheetLine.PRONOUNS: (
        Phrase("**{whose}** now has the pronouns “{name}”"),
        Phrase("**{whose}** no longer lists pronouns"),
    ),
    SheetLine.ABOUT: (
        Phrase("**{whose}** has a new description"),
        Phrase("**{whose}** no longer has a description"),
    ),
    SheetLine.STRATEGY: (
        Phrase("**{whose}** gains the Strategy “{name}”, rated {rating}"),
        Phrase("**{whose}** loses the Strategy “{name}”"),
    ),
    SheetLine.TAG: (
        Phrase("**{whose}** gains the Tag “{name}”"),
        Phrase("**{whose}** loses the Tag “{name}”"),
    ),
    SheetLine.DOUBT_TAG: (
        Phrase("**{whose}** gains the Doubt Tag “{name}”"),
        Phrase("**{whose}** loses the Doubt Tag “{name}”"),
    ),
    SheetLine.VISION_TAG: (
        Phrase("**{whose}** gains the Vision Tag “{name}”"),
        Phrase("**{whose}** loses the Vision Tag “{name}”"),
    ),
    SheetLine.RELATIONSHIP: (
        Phrase("**{whose}** gains the Relationship “{name}”"),
        Phrase("**{whose}** loses the Relationship “{name}”"),
    ),
    SheetLine.ORGANIZATION: (
        Phrase("**{whose}** gains the Organization “{name}”"),
        Phrase("**{whose}** loses the Organization “{name}”"),
    ),
    SheetLine.BELONGING: (
        Phrase("**{whose}** gains the Belonging “{name}”"),
        Phrase("**{whose}** loses the Belonging “{name}”"),
    ),
}


def name_of(character: Character) -> str:
    return f"**{safe(character.called)}**"


def safe_name(stored: Words) -> str:
    """A character's name from an event or a view, escaped."""
    return safe(name_shown(stored))


async def menu_label(tap: Tap, character: Character) -> str:
    """Plain text that tells characters apart, even before they have names of their own."""
    if character.name:
        return character.called
    return f"{await tap.name_of(character.player)} · {character.called}"


def tag_label(tag: Tag) -> str:
    """Plain text, for a button or a menu."""
    return tr(_MARKS[tag.kind].message, tag=tag.text) if tag.kind in _MARKS else str(tag.text)


def dotted(texts: Iterable[str], none: str | None = None) -> str:
    """People's words on one line. They may hold commas, so dots part them."""
    return " · ".join(map(safe, texts)) or (tr("none") if none is None else none)


def health(left: Tracks, full: Tracks) -> str:
    """As in "Mind 5, Body 3 of 6, Spirit 4"."""
    return ", ".join(
        tr("{track} {left} of {full}", track=term(track), left=left[track], full=full[track])
        if left[track] < full[track]
        else f"{term(track)} {left[track]}"
        for track in Track
        if full[track]
    )


def full_health(ratings: Tracks) -> str:
    """As in "Mind 5, Body 6", for something that has taken no damage."""
    return health(ratings, ratings)


def duration(seconds: int) -> str:
    if seconds % 86400 == 0:
        return tr_n("{n} day", "{n} days", seconds // 86400)
    if seconds % 3600 == 0:
        return tr_n("{n} hour", "{n} hours", seconds // 3600)
    if seconds % 60 == 0:
        return tr_n("{n} minute", "{n} minutes", seconds // 60)
    return tr_n("{n} second", "{n} seconds", seconds)


def changed(changes: Sequence[SheetChange]) -> list[str]:
    """A list item for each change."""
    # A rating and what is left of it move together, which needs saying only once.
    implied = {(c.whose, _LEFT[c.number], _step(c)) for c in changes if c.number in _LEFT}
    worth_saying = (c for c in changes if (c.whose, c.number, _step(c)) not in implied)
    return [f"- {said}" for change in worth_saying if (said := _change(change))]


def _step(change: SheetChange) -> int:
    return (change.after or 0) - (change.before or 0)


def _change(change: SheetChange) -> str | None:
    whose, name = safe_name(change.whose), safe(change.subject)
    levels = change.before, change.after
    if change.line is SheetLine.NUMBER or None not in levels:
        before, after = (tr("none") if level is None else level for level in levels)
        return f"**{whose}**: {name} {before} → {after}"
    said = _CHANGES[change.line][change.after is None]
    return tr(said.message, whose=whose, name=name, rating=change.after) if said else None


def outcome(result: CheckResult) -> str:
    return str(_OUTCOMES[result.critical][result.successes])


def die_names(check: Check) -> tuple[str, str]:
    """What the two dice are rolled against, as plain text."""
    first = check.soul or check.track
    return term(first) if first else "", str(check.strategy_name)


def absence(present: bool, sits_out: bool) -> str:
    """Why a character isn't in play, or nothing."""
    if sits_out:
        return tr("sits out")
    return "" if present else tr("away")


def scene_heading(number: int, title: str) -> str:
    if title:
        return tr("Scene {number}: {title}", number=number, title=title)
    return tr("Scene {number}", number=number)


def dream_line(dream: str) -> str:
    if dream:
        return tr("**The Dream:** {dream}", dream=safe(dream))
    return tr("The Dream isn't written yet.")


def road(view: BoardView) -> Iterator[str]:
    """The Milestones as a list. A long one spills into a file, so it goes late in a message."""
    ahead = next((one for one in view.milestones if not one.done), None)
    for number, one in enumerate(view.milestones, 1):
        text = safe(one.text)
        whose = f" ({safe_name(one.owner)})" if one.owner else ""
        if one.done:
            yield f"{number}. ✓ " + tr("{milestone}: accomplished", milestone=text + whose)
        elif one is ahead and view.stage is SetupStage.PLAY and not view.achieved:
            yield f"{number}. " + tr("{milestone} ← next", milestone=f"**{text}**{whose}")
        else:
            yield f"{number}. {text}{whose}"

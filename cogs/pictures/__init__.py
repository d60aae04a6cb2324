"""The bot's pictures. Each repeats what its message says in words, and adds nothing to it."""

from collections.abc import Callable, Sequence
from functools import partial

from cogs.kit.text import tr, tr_n
from cogs.kit.ui.picture import Picture
from cogs.pictures import charts, road, scenes, table, tarot
from cogs.pictures.subjects import MOST_DICE, Bar, RatedDie, Stop, Thrown
from engine.cards.names import label, spoken
from engine.cards.playing import DECK, JOKERS, Card
from engine.cards.tarot import is_tarot

__all__ = [
    "MOST_DICE",
    "Bar",
    "RatedDie",
    "Stop",
    "Thrown",
    "cards",
    "chart",
    "check",
    "dice",
    "dream_map",
    "sleepscape",
]

MOST_TAROT = 10


def cards(shown: Sequence[Card]) -> Picture | None:
    """Playing cards, or a tarot spread. Cards that people wrote have only their words."""
    if shown[0] in DECK + JOKERS:
        draw = table.card_rows
    elif is_tarot(shown[0]) and len(shown) <= MOST_TAROT:
        draw = tarot.card_rows
    else:
        return None
    return _picture(", ".join(map(spoken, shown)), draw, tuple(shown))


def dice(thrown: Sequence[Thrown]) -> Picture | None:
    """Plain dice, if there are few enough to take in at a glance."""
    if len(thrown) > MOST_DICE:
        return None
    faces = ", ".join(
        str(die.face) if die.kept else tr("{face} (dropped)", face=die.face) for die in thrown
    )
    return _picture(tr("Dice showing {faces}", faces=faces), table.dice_rows, tuple(thrown))


def sleepscape(shown: Sequence[Card], faces: Sequence[int], *, nightmare: bool) -> Picture:
    """A Dream Skate test: one or two cards and the three d6, in that Sleepscape's look."""
    names, rolled = [label(card) for card in shown], ", ".join(map(str, faces))
    alt = (
        tr("{cards}, with dice showing {faces}, in the Nightmarescape", cards=names, faces=rolled)
        if nightmare
        else tr("{cards}, with dice showing {faces}, in the Dreamscape", cards=names, faces=rolled)
    )
    return _picture(alt, scenes.sleepscape, tuple(shown), tuple(faces), nightmare)


def check(soul: RatedDie, strategy: RatedDie, *, second: str = "") -> Picture:
    """The two d10 of a check. `second` stands in for a name that the font can't write."""
    alt = "; ".join(
        tr(
            "{name} {rating}: rolled {face}, success",
            name=die.label,
            rating=die.rating,
            face=die.face,
        )
        if die.success
        else tr(
            "{name} {rating}: rolled {face}, miss", name=die.label, rating=die.rating, face=die.face
        )
        for die in (soul, strategy)
    )
    return _picture(alt, scenes.check, soul, strategy, second or tr("Strategy"))


def dream_map(dream: str, milestones: Sequence[Stop], *, achieved: bool = False) -> Picture:
    done = sum(stop.done for stop in milestones)
    alt = tr_n(
        "A road of {n} Milestone, {done} accomplished, to the Dream: {dream}",
        "A road of {n} Milestones, {done} accomplished, to the Dream: {dream}",
        len(milestones),
        done=done,
        dream=dream,
    )
    return _picture(alt, road.dream_map, dream, tuple(milestones), achieved)


def chart(alt: str, bars: Sequence[Bar]) -> Picture:
    return _picture(alt, charts.bar_chart, tuple(bars))


def _picture(alt: str, draw: Callable[..., bytes], *values: object) -> Picture:
    return Picture(alt[:1024], partial(draw, *values), (draw, values))

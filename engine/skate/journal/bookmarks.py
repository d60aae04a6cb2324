"""The labels by which a page of a journal, or of a duel's numbers, finds its events."""

from engine.bookmarks import Bookmark
from engine.skate.model.events import DuelEvent, Entry, Epilogue, Joined, Mended, Played, Tied
from engine.skate.model.pack import Scape


def journal(step: int, scape: Scape) -> str:
    """The Alters are always in opposite Sleepscapes, so a journal gets one entry a step."""
    return f"journal {step} {scape}"


def entry(step: int, seat: int) -> str:
    return f"entry {step} {seat}"


def mended(step: int, seat: int) -> str:
    return f"mended {step} {seat}"


def played(step: int, seat: int) -> str:
    return f"played {step} {seat}"


def joined(seat: int) -> str:
    return f"joined {seat}"


def tied(step: int) -> str:
    return f"tied {step}"


def epilogue(seat: int) -> str:
    return f"epilogue {seat}"


def bookmarks(event: DuelEvent, at: float) -> list[Bookmark]:
    match event:
        case Entry():
            labels = [journal(event.step, event.scape), entry(event.step, event.seat)]
        case Mended():
            labels = [mended(event.step, event.seat)]
        case Played():
            labels = [played(event.step, event.seat)]
        case Joined():
            labels = [joined(event.seat)]
        case Tied():
            labels = [tied(event.step)]
        case Epilogue():
            labels = [epilogue(event.seat)]
        case _:
            labels = []
    return [Bookmark(label) for label in labels]

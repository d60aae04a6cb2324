"""What a session's recap tells by itself: its scenes, and the few checks that mattered most."""

from engine.chaser.model import events
from engine.chaser.model.action import Highlight, Occasion, Told
from engine.chaser.model.session import MAX_HIGHLIGHTS, Session
from engine.chaser.model.update import CampaignUpdate, without
from engine.words import Words

SHOWN = 5  # checks in a recap


def occasion_of(settled: events.CheckSettled) -> Occasion:
    assert settled.check.result is not None
    return Occasion(settled.step, settled.check.id, settled.name, settled.check.result)


def note(update: CampaignUpdate) -> None:
    """Take in a move's public events.

    It runs after the move is kept for undo. Otherwise an undo would put back an older list, and
    lose the lines that were told in between.
    """
    for event in update.events:
        match event:
            case events.CheckSettled(check=check) if check.result and not event.thread:
                if check.result.critical or check.result.won or check.result.fell:
                    highlight(update, event)
            case events.SceneBegan() | events.SceneDescribed():
                _name_scene(update, event.number, event.title)
            case events.Undone():
                _forget(update, event.undid)


def highlight(
    update: CampaignUpdate, settled: events.CheckSettled, told: Told | None = None
) -> None:
    """Add a check to those that the recap may tell.

    A full list takes it only if someone has `told` what happened. Telling is never undone, but
    a roll may be, and an undo couldn't bring back the check that it had pushed out.
    """
    session, check = update.state.session, settled.check
    if not told and len(session.highlights) >= MAX_HIGHLIGHTS:
        return
    new = Highlight(occasion_of(settled), check.action, check.against, told)
    kept = dict(sorted({**session.highlights, check.id: new}.items()))
    if len(kept) > MAX_HIGHLIGHTS:
        kept = without(kept, min(kept, key=lambda key: kept[key].told is not None))
    update.set(session=session.but(highlights=kept))


def best(session: Session) -> list[Highlight]:
    """The checks to show, in the order of play. It prefers told ones, and then the latest."""
    found = session.highlights
    ranked = sorted(found, key=lambda key: (found[key].told is not None, key))
    return [found[key] for key in sorted(ranked[-SHOWN:])]


def retell(update: CampaignUpdate, message: str, text: Words | None) -> None:
    """Follow the edit of a line, or with None its removal."""
    session, told = update.state.session, Told(message, text) if text else None
    for key, one in session.highlights.items():
        if one.told and one.told.message == message:
            highlights = {**session.highlights, key: one.but(told=told)}
            update.set(session=session.but(highlights=highlights))


def _name_scene(update: CampaignUpdate, number: int, title: Words) -> None:
    session = update.state.session
    if number == update.state.scene or number in session.scenes:
        titled = sorted(pair for pair in {**session.scenes, number: title}.items() if pair[1])
        update.set(session=session.but(scenes=dict(titled[:MAX_HIGHLIGHTS])))


def _forget(update: CampaignUpdate, step: int) -> None:
    session, last = update.state.session, update.state.scene
    scenes = {number: title for number, title in session.scenes.items() if number <= last}
    kept = {key: one for key, one in session.highlights.items() if one.occasion.step != step}
    update.set(session=session.but(scenes=scenes, highlights=kept))

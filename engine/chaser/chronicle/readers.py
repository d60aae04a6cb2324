"""What of a campaign's history each person may read.

The chronicle in Discord, every export and `/mydata` get their events through `as_read_by`.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.chaser.model import events
from engine.chaser.model.events import Events
from engine.chaser.model.state import Campaign
from engine.words import NOBODY

# These can quote a Challenge's name, Tags or ratings.
_OF_CHALLENGES = (
    events.ChallengeBegan,
    events.ChallengeEnded,
    events.CheckCalled,
    events.Edited,
    events.OfferTaken,
    events.BackIn,
)


def as_read_by(
    state: Campaign, viewer: int, history: Sequence[Events], at: int = 0
) -> list[Events | None]:
    """For each event in turn, what `viewer` may read of it in the channel `at`, or None."""
    read: list[Events | None] = list(history)
    undone = undone_steps(history)
    _keep_last_words(read, undone)
    _correct_epilogues(read, undone)
    if not state.reads_secrets(viewer):
        _hide_challenges_taken_back(read, undone)
        _hide_private_threads(read, viewer, at)
    return read


def undone_steps(history: Sequence[Events]) -> set[int]:
    return {event.undid for event in history if type(event) is events.Undone}


def _keep_last_words(read: list[Events | None], undone: set[int]) -> None:
    """Drop what was taken out, erased or rewritten. A rewritten passage keeps its place."""
    passages: dict[str, tuple[int, events.PassageAdded]] = {}
    latest: dict[tuple[type, int], int] = {}
    false_start = None  # The number of the latest scene, if that was taken back.
    for n, event in enumerate(read):
        if type(event) is events.PassageAdded:
            read[n] = None
            if event.author > 0:
                place, first = passages.setdefault(event.message, (n, event))
                read[place] = replace(first, text=event.text)
        elif type(event) is events.PassageRemoved:
            if event.message in passages and passages[event.message][1].author == event.author:
                read[passages.pop(event.message)[0]] = None
        elif type(event) is events.SceneBegan:
            false_start = event.number if event.step in undone else None
        elif type(event) is events.SceneDescribed and event.number == false_start:
            read[n] = None
        elif isinstance(event, events.SceneDescribed | events.RecapWritten):
            if (key := (type(event), event.number)) in latest:
                read[latest[key]] = None
            latest[key] = n


def _correct_epilogues(read: list[Events | None], undone: set[int]) -> None:
    """The first version takes each correction's words, since later ones name it by its step."""
    firsts: dict[int, tuple[int, events.EpilogueWritten]] = {}
    for n, event in enumerate(read):
        if type(event) is not events.EpilogueWritten:
            continue
        if not event.corrects:
            firsts[event.step] = n, event
            continue
        read[n] = None
        if event.corrects in firsts and event.step not in undone:
            place, first = firsts[event.corrects]
            read[place] = replace(first, name=event.name, text=event.text)


def _hide_challenges_taken_back(read: list[Events | None], undone: set[int]) -> None:
    """A Challenge that was revealed and undone is the GM's secret again."""
    hidden: dict[int, int] = {}  # their ids, by the step that revealed each, until its undo
    for n, event in enumerate(read):
        if type(event) is events.ChallengeBegan and event.step in undone:
            hidden[event.step] = event.challenge.id
        if not hidden:
            continue
        if type(event) is events.Undone:
            read[n] = replace(event, changes=())
            hidden.pop(event.undid, None)
        elif type(event) is events.CheckSettled:
            read[n] = None if event.check.challenge in hidden.values() else event
        elif isinstance(event, _OF_CHALLENGES) and event.step in undone:
            read[n] = None


def _hide_private_threads(read: list[Events | None], viewer: int, at: int) -> None:
    """From outside a private thread, a person reads only their own passages and checks."""
    hidden = set()  # messages
    for n, event in enumerate(read):
        if event is None:
            continue
        if isinstance(event, events.PassageAdded | events.PassageRemoved):
            if event.thread not in ("", str(at)):
                hidden.add(event.message)
            read[n] = None if event.message in hidden and event.author != viewer else event
        elif event.thread in ("", str(at)):
            continue
        elif type(event) is events.Undone:
            # It stays, since the undone move may have had public events.
            read[n] = replace(event, by=NOBODY, changes=(), thread="")
        elif not (type(event) is events.CheckSettled and event.player == viewer):
            read[n] = None

"""The labels by which a page of the chronicle finds its events."""

from collections.abc import Iterator

from engine.bookmarks import Bookmark
from engine.chaser.model import events
from engine.chaser.model.changes import SheetLine
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import LEFT
from engine.chaser.model.vote import Verdict

SCENE = "scene"
DREAM = "dream"
GM, CO_GM = "gm", "co-gm"

_PUBLIC, _PRIVATE = "beat", "private beat"
_AT_THE_END = 1e18  # a rank after any time

_ALWAYS_TOLD = (
    events.BackIn,
    events.CampaignImported,
    events.ChallengeBegan,
    events.ChallengeEnded,
    events.CharacterMade,
    events.CheckSettled,
    events.DreamAchieved,
    events.DreamChosen,
    events.MilestoneAccomplished,
    events.NarrationBegan,
    events.PrivateSceneBegan,
    events.Purchased,
    events.VisionAnswered,
    events.VisionRolled,
    events.VisionTagWritten,
)


def session(number: int) -> str:
    return f"session {number}"


def recap(session: int) -> str:
    return f"recap {session}"


def scene(number: int) -> str:
    return f"scene {number}"


def description(scene: int) -> str:
    return f"description {scene}"


def challenge(key: int) -> str:
    return f"challenge {key}"


def check(key: int) -> str:
    return f"check {key}"


def outcome(key: int, step: int) -> str:
    """The lines on what came of a check, as it settled in this step."""
    return f"outcome {key} in {step}"


def undone(step: int) -> str:
    return f"undone {step}"


def passage(message: str) -> str:
    """Each wording of a message since it was last taken out."""
    return f"passage {message}"


def taken_out(message: str) -> str:
    return f"taken out {message}"


def _taken_out_of(message: str, author: int) -> str:
    """It names the author, so that a removal ends no passage that is someone else's."""
    return f"{taken_out(message)} of {author}"


def correction(step: int) -> str:
    """Each correction of the epilogue that was written in this step."""
    return f"correction {step}"


def epilogue(user: int, *, of_character: bool) -> str:
    """The first version of each epilogue that this person wrote for a character, or as GM."""
    return f"epilogue by {user}" if of_character else f"epilogue by GM {user}"


def plays(user: int) -> str:
    """Events that name this person's own character."""
    return f"plays {user}"


def has_played(user: int) -> str:
    """Events that name any other character of theirs."""
    return f"has played {user}"


def beats_for(state: Campaign, viewer: int, at: int) -> list[str]:
    """The labels of the beats that `viewer` may read in the channel `at`."""
    if state.reads_secrets(viewer):
        return [_PUBLIC, _PRIVATE]
    return [_PUBLIC, f"{_PRIVATE} in {at}"]


def time_in_story(event: events.Events, at: float) -> float:
    """Where an event that was logged `at` stands within its scene."""
    at = event.dated or at
    match event:
        case events.PassageAdded():  # It stands where it was written, however late it was added.
            return event.written
        case events.CheckSettled():  # It stands where it was rolled, as it may settle hours later.
            return min(at, event.check.rolled_at)
        case events.EpilogueWritten():
            return _AT_THE_END
    return at


def bookmarks(event: events.Events, at: float) -> Iterator[Bookmark]:
    until, first_of = undone(event.step), None
    match event:
        case events.Undone():
            yield Bookmark(undone(event.undid))
        # This label outlasts an undo, because the Challenge's checks must then be hidden.
        case events.ChallengeBegan():
            yield Bookmark(challenge(event.challenge.id))
        case events.PassageRemoved():
            yield Bookmark(taken_out(event.message))
            yield Bookmark(_taken_out_of(event.message, event.author))
        case events.PassageAdded() if event.author > 0:
            until = _taken_out_of(event.message, event.author)
            first_of = passage(event.message)
            yield Bookmark(first_of, until=until)
            if about := event.occasion:
                yield Bookmark(outcome(about.check, about.step), event.written, until, first_of)
        case events.CheckSettled():
            yield Bookmark(check(event.check.id), until=until)
    yield from (Bookmark(label, until=until) for label in _landmarks(event))
    if is_told(event):
        for label in [_PRIVATE, f"{_PRIVATE} in {event.thread}"] if event.thread else [_PUBLIC]:
            yield Bookmark(label, time_in_story(event, at), until, first_of)


def is_told(event: events.Events) -> bool:
    """Whether the chronicle has a beat for it. The rest is bookkeeping."""
    match event:
        case events.PassageAdded():  # A line on a check's outcome is part of that check's beat.
            return event.author > 0 and not event.occasion
        case events.EpilogueWritten():
            return not event.corrects
        case events.Left():
            return event.character.ready
        case events.VoteClosed():
            return event.verdict in (Verdict.PASSED, Verdict.VETOED)
        case events.SessionEnded(session=ended):
            return bool(ended.thanks) or any(one.after != one.before for one in ended.belief)
        case events.Edited():
            return any(one.line is SheetLine.NAME and one.before is None for one in event.changes)
        case events.OfferTaken() | events.RewardClaimed():
            return any(
                None in (one.before, one.after) or one.number not in LEFT.values()
                for one in event.changes
            )
    return isinstance(event, _ALWAYS_TOLD)


def _landmarks(event: events.Events) -> list[str]:
    """What arranges the beats, or is needed to word them."""
    match event:
        case events.SessionBegan():
            return [session(event.number)]
        case events.CampaignBegan():
            return [session(1), GM]
        case events.RecapWritten():
            return [recap(event.number)]
        case events.SceneBegan():
            return [SCENE, scene(event.number)]
        case events.SceneDescribed():
            return [description(event.number)]
        case events.EpilogueWritten() if event.corrects:
            return [correction(event.corrects)]
        case events.EpilogueWritten():
            return [epilogue(event.by, of_character=bool(event.name))]
        case events.DreamChosen():
            return [DREAM]
        case events.GmChanged():
            return [GM]
        case events.CoGmChanged():
            return [CO_GM]
        case events.CampaignImported():
            return [GM, CO_GM]
        case events.Returned():
            return [has_played(event.player)]
        case events.CharacterMade(character=one):
            return [has_played(one.player) if one.ally else plays(one.player)]
        case events.CheckSettled() if event.check.soul and not event.thread:
            return [plays(event.player)]
    return []

"""The messages that a campaign keeps up to date, gathered from its topics."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.chaser.campaign import dream_map, epilogues, safety, vision
from engine.chaser.campaign.undo import TakenBack
from engine.chaser.challenges.tracker import TrackerView, tracker_key, tracker_view
from engine.chaser.characters import admission, introductions, returning, votes
from engine.chaser.checks import calls
from engine.chaser.checks.check_view import CheckView, check_key, check_view, only_loses_buttons
from engine.chaser.model import session_flow
from engine.chaser.model.session import Phase
from engine.chaser.model.state import Campaign
from engine.chaser.model.update import Announcement, Pinging
from engine.chaser.model.wanted import Wanted
from engine.game import Post, View, Worth

Views = (
    dream_map.BoardView
    | CheckView
    | admission.RequestView
    | calls.CallView
    | TrackerView
    | votes.VoteView
    | vision.VisionView
    | session_flow.SessionView
    | session_flow.RecapView
    | returning.UnclaimedView
    | introductions.IntroductionsView
    | Announcement
    | TakenBack
    | safety.PauseView
    | Wanted
)


def posts(state: Campaign) -> Iterator[Post]:
    return (sparing(state, post) for post in _posts(state))


def sparing(state: Campaign, post: Post) -> Post:
    """Keep a post from pinging anyone who was given a seat and hasn't yet agreed to play."""
    if state.named and isinstance(post.view, Pinging):
        return replace(post, view=replace(post.view, spared=state.named))
    return post


def _posts(state: Campaign) -> Iterator[Post]:
    yield Post(dream_map.BOARD, dream_map.board_view(state))
    for challenge in state.challenges.values():
        yield Post(
            tracker_key(challenge.id), tracker_view(state, challenge), thread=challenge.spot.id
        )
    yield from calls.posts(state)
    for check in state.checks.values():
        yield Post(check_key(check.id), check_view(state, check), thread=check.spot.id)
    for vote in state.votes.values():
        yield Post(votes.vote_key(vote.id), votes.vote_view(state, vote))
    yield from admission.posts(state)
    yield from introductions.posts(state)
    yield from epilogues.posts(state)
    if state.unclaimed:
        yield Post(returning.UNCLAIMED, returning.unclaimed_view(state))
    if state.vision:
        yield Post(vision.vision_key(state.vision.id), vision.vision_view(state, state.vision))
    if state.session.phase in (Phase.BELIEF, Phase.GRATITUDE):
        yield Post(session_flow.session_key(state.session.number), session_flow.session_view(state))
    if state.pause:
        yield Post(safety.pause_key(state.pause.id), safety.pause_view(state, state.pause))


def worth(before: View | None, after: View) -> Worth:
    """An edit that only takes spent buttons off isn't worth one of Discord's limited calls."""
    match before, after:
        case CheckView(), CheckView() if only_loses_buttons(before, after):
            return Worth.NOTHING
        case None, votes.VoteView(final=True):
            return Worth.NOTHING
    return Worth.NEWS

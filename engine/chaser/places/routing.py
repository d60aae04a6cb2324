"""The place of each move, and of the events and posts that come of it."""

from msgspec.structs import replace

from engine.chaser.challenges.tracker import TrackerView
from engine.chaser.checks.check_view import CheckView
from engine.chaser.model import events
from engine.chaser.model.action import Spot
from engine.chaser.model.state import Campaign
from engine.chaser.model.update import Announcement, CampaignUpdate, challenge_in, found
from engine.chaser.places.sight import seen_from
from engine.game import Context, Move
from engine.language import Phrase


def spot_of_move(state: Campaign, move: Move, ctx: Context) -> Spot:
    """The place of the check or Challenge that the move names, or else where it was made.

    If that check or Challenge is hidden from the actor, the move is refused as if it were over.
    """
    known = seen_from(state, ctx.actor, ctx.channel)
    if (check := getattr(move, "check", 0)) in state.checks:
        return found(known.checks, check, Phrase("That check is settled.")).spot
    if (challenge := getattr(move, "challenge", 0)) in state.challenges:
        return challenge_in(known, challenge).spot
    return Spot.of(ctx)


def spot_of_event(event: events.Events, of_its_move: Spot) -> Spot:
    match event:
        case events.CheckSettled():
            return event.check.spot
        case events.ChallengeBegan() | events.ChallengeEnded():
            return event.challenge.spot
        case events.ChannelLinked():
            return Spot(event.channel)
    return of_its_move if event.local else Spot()


def spot_of_post(state: Campaign, key: str) -> Spot | None:
    """The place of an open Challenge's, check's or call's post. Any other post gives None."""
    kind, _, number = key.partition(":")
    if kind == "call":
        return next((call.spot for call in state.calls.values() if call.post == key), None)
    if not is_placed(key) or not number.isdecimal():
        return None
    thing = (state.checks if kind == "check" else state.challenges).get(int(number))
    return thing.spot if thing else None


def is_placed(key: str) -> bool:
    """Whether a post with this key has a `Spot` of its own."""
    return key.startswith(("call:", "challenge:", "check:"))


def place(update: CampaignUpdate, move: Move) -> None:
    """Mark this move's events that are private, and send each of its posts to its place."""

    def spot_of(event: events.Events) -> Spot:
        of_a_challenge = isinstance(event, events.Edited) and hasattr(move, "challenge")
        return update.spot if of_a_challenge else spot_of_event(event, update.spot)

    for n, event in enumerate(update.events):
        if (spot := spot_of(event)).private:
            update.events[n] = replace(event, thread=spot.channel)
    for n, post in enumerate(update.posts):
        match post.view:
            case Announcement(event=event):
                update.posts[n] = replace(post, thread=spot_of(event).id)
            case CheckView(check=thing) | TrackerView(challenge=thing):
                update.posts[n] = replace(post, thread=thing.spot.id)


def private_spot(update: CampaignUpdate, move: Move) -> Spot:
    """The private thread where an undo of this move would be told, if it is to be in one."""
    # A public move, such as a new scene, stays public even if it settles a private check.
    own = (e for e in update.events if update.ctx.by_bot or not isinstance(e, events.CheckSettled))
    spots = [spot_of_event(event, update.spot) for event in own]
    if hasattr(move, "check") or hasattr(move, "challenge"):
        spots = [update.spot]
    return next((spot for spot in spots if spot.private), Spot())

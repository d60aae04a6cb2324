"""Who must hear of which events. What a message already pings someone for is left out."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from engine.chaser.model import events
from engine.chaser.model.action import Check, Spot
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.pace import RULEBOOK_VOTE
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import BLANK
from engine.chaser.model.update import Announcement
from engine.chaser.places.routing import spot_of_event
from engine.game import News, Pace
from engine.words import NOBODY

_URGENT = (events.CampaignEnded, events.Left, events.GmChanged)


def news_of(state: Campaign, happened: Iterable[events.Events], spot: Spot) -> Iterator[News]:
    for event in happened:
        opens = isinstance(event, events.SceneBegan | events.SessionBegan) and not spot.private
        thread = int(event.thread or (spot if opens else spot_of_event(event, Spot())).id)
        # Someone from outside the table has no other way to learn that their words are kept.
        if isinstance(event, events.PassageAdded) and event.author not in state.everyone:
            yield News(event.author, Announcement(replace(event, text=BLANK)), True, thread=thread)
        if (seated := _given_a_seat(event)) in state.named:
            yield News(seated, Announcement(event), urgent=True)
        for user in dict.fromkeys(_hearers(state, event)):
            urgent = isinstance(event, _URGENT) and (user not in state.gms or state.finished)
            yield News(user, Announcement(event), urgent, thread=thread)


def _given_a_seat(event: events.Events) -> int:
    match event:
        case events.GmChanged() | events.CoGmChanged():
            return event.after
        case events.CharacterMade():
            return event.character.player
    return NOBODY


def _hearers(state: Campaign, event: events.Events) -> Iterable[int]:
    match event:
        case events.CampaignEnded():
            return state.everyone
        case events.ChallengeEnded(challenge=one) if one.spot.private:
            cast = (state.characters[key] for key in one.cast if key in state.characters)
            return [*(character.player for character in cast), *state.gms]
        case events.DreamAchieved():
            return state.here
        case events.ChallengeEnded() | events.SceneBegan() | events.SessionBegan():
            # A live table sees these in its channel, and they ask nothing of anyone.
            return () if state.settings.pace is Pace.LIVE else state.here
        case events.CheckSettled(check=check) if _is_news(state, check):
            return [event.player]
        case events.VoteClosed(vote=vote) if vote.seconds > RULEBOOK_VOTE:
            about = state.characters.get(vote.character)
            return [vote.proposer, about.player] if about else [vote.proposer]
        case events.Left(character=one):
            return [one.player, *state.gms]
        case events.AttendanceChanged():
            return [event.player]
        case events.GmChanged():
            return [event.before, state.co_gm] if state.co_gm else [event.before]
        case events.CoGmChanged():
            return [event.before, state.gm] if event.before else ()
        case events.Undone():
            return [event.by]
        case events.Joined() if state.map.stage is SetupStage.PLAY:
            return state.gms
        case events.LimitLifted() | events.LimitStruck():
            return state.everyone  # any of them may have asked for it
    return ()


def _is_news(state: Campaign, check: Check) -> bool:
    """Whether its player may have missed the result, as the GM hindered it or it settled late."""
    hindered = bool(check.throws) and check.throws[-1].by_gm
    return hindered or (bool(check.challenge) and state.settings.pace is not Pace.LIVE)

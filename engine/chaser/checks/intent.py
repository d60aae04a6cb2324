"""A check that is being put together: who makes it, and what needs no asking."""

from collections.abc import Iterable
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from engine.chaser.checks.check_view import open_checks
from engine.chaser.checks.who import (
    UNTRAINED,
    contenders,
    refuse_unless_able,
    refuse_unless_free,
    usable_tracks,
)
from engine.chaser.model.action import Call, Challenge
from engine.chaser.model.character import Character
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import Soul, Track
from engine.chaser.model.update import challenge_in, character_in, character_of, refuse_if_paused
from engine.refusal import Refusal, Stale


class Intent(Struct, frozen=True, array_like=True):
    """The choices made so far. A field is None until the player has been asked for it."""

    character: int | None = None
    challenge: int | None = None  # 0 for none
    strategy: int | None = None
    soul: Soul | None = None
    track: Track | None = None
    checks: int | None = None  # how many the character had made when the asking began


def answering(character: int, call: Call) -> Intent:
    """What the GM's call has already decided."""
    challenge = call.challenge or None
    return Intent(character, challenge, call.strategy, call.soul, call.track, call.checks)


def actors(state: Campaign, user: int) -> list[Character]:
    """Whose checks this person can roll or call for."""
    return [one for one in contenders(state) if user in (*state.gms, one.player)]


def targets(state: Campaign, one: Character) -> list[Challenge]:
    return [target for target in state.challenges.values() if usable_tracks(target, one)]


def can_be_called(state: Campaign, challenge: int, track: Track | None) -> list[Character]:
    """The players' characters and allies who are free to make such a check now."""
    target = challenge_in(state, challenge) if challenge else None
    busy = {check.character for check in open_checks(state) if check.challenge}

    def able(one: Character) -> bool:
        return not target or any(track in (None, it) for it in usable_tracks(target, one))

    players = (one for one in contenders(state) if one.player not in state.gms)
    return [one for one in players if one.id not in busy and able(one)]


def roller(state: Campaign, user: int, intent: Intent, now: float) -> Character:
    """Who makes the check, if this person may roll it or call for it."""
    refuse_if_paused(state)
    one = character_in(state, intent.character) if intent.character else _usual(state, user, intent)
    if one.player != user and (user not in state.gms or intent.checks is not None):
        raise Refusal("Only {name}'s player can roll for them.", name=one.called)
    if intent.checks not in (None, one.checks):
        raise Stale("{name} has already rolled that check.", name=one.called)
    refuse_unless_free(state, one, now)
    return one


def with_the_obvious(state: Campaign, one: Character, intent: Intent) -> Intent:
    """Answer each question that has only one answer."""
    intent = replace(intent, character=one.id, checks=one.checks)
    if (call := state.calls.get(one.id)) and call.challenge in (0, intent.challenge):
        intent = replace(intent, soul=intent.soul or call.soul)
    possible = targets(state, one)
    if intent.challenge is None and not possible:
        intent = replace(intent, challenge=0)
    elif intent.challenge is None and intent.track and len(possible) == 1:
        intent = replace(intent, challenge=possible[0].id)
    if intent.challenge:
        challenge = challenge_in(state, intent.challenge)
        refuse_unless_able(challenge, one, intent.track)
        if len(tracks := usable_tracks(challenge, one)) == 1:
            intent = replace(intent, track=tracks[0])
    if one.ally or (one.narrating and intent.strategy is None):
        intent = replace(intent, strategy=UNTRAINED)
    if intent.strategy == UNTRAINED and intent.soul is None:
        intent = replace(intent, soul=Soul.IMAGINE)
    return intent


def approaches(state: Campaign, one: Character, intent: Intent) -> list[tuple[Soul, Track | None]]:
    """The pairs of Soul Skill and track to choose from. It is empty once both are known."""
    tracks: Iterable[Track | None] = [intent.track]
    if intent.track is None and intent.challenge:
        tracks = usable_tracks(challenge_in(state, intent.challenge), one)
    elif intent.track is None and one.ally:
        tracks = Track
    elif intent.track is None and intent.challenge is None:
        usable = {track for target in targets(state, one) for track in usable_tracks(target, one)}
        tracks = [track for track in Track if track in usable]
    elif intent.soul:
        return []
    return list(product([intent.soul] if intent.soul else [Soul.REASON, Soul.IMAGINE], tracks))


def _usual(state: Campaign, user: int, intent: Intent) -> Character:
    """This person's own character; or their ally, once that one can't face the Challenge."""
    own, target = character_of(state, user), state.challenges.get(intent.challenge or 0)
    able = (one for one in (own, *actors(state, user)) if target and usable_tracks(target, one))
    return next(able, own)

"""Who can make a check, and against what."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.chaser.checks.check_view import grace_ends, open_checks
from engine.chaser.checks.scoring import ALLY_RATING, UNTRAINED_RATING
from engine.chaser.model.action import Challenge
from engine.chaser.model.character import Character
from engine.chaser.model.names import term
from engine.chaser.model.pace import span
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import BLANK, Stock, Track
from engine.refusal import Refusal, Stale
from engine.words import Words

# In place of a Strategy's id.
UNTRAINED = 0
WEALTH = -1


def contenders(state: Campaign) -> list[Character]:
    return [one for one in state.characters.values() if one.present and one.ready]


def facing(state: Campaign, challenge: Challenge) -> list[Character]:
    """Who a Challenge waits for.

    In a private thread that is only its cast, because mentioning anyone else would add them to it.
    """
    everyone = contenders(state)
    return [one for one in everyone if one.id in challenge.cast or not challenge.spot.private]


def usable_tracks(challenge: Challenge, character: Character) -> tuple[Track, ...]:
    return tuple(track for track in challenge.tracks if can_act(challenge, character, [track]))


def can_act(challenge: Challenge, character: Character, tracks: Iterable[Track]) -> bool:
    """Whether the character is still in this Challenge, with Health left on any of `tracks`."""
    health, damage = character.health, character.damage
    return character.id not in challenge.out and any(health[it] > damage[it] for it in tracks)


class Rated(NamedTuple):
    """What the second die may be rolled against."""

    rating: int
    strategy: Words = BLANK
    stock: Stock | None = None

    @property
    def name(self) -> str:
        return term(self.stock) if self.stock else self.strategy


def strategies_of(character: Character) -> dict[int, Rated]:
    if character.ally:
        return {UNTRAINED: Rated(ALLY_RATING, stock=Stock.ALLY)}
    return {
        **{one.id: Rated(one.rating, one.name) for one in character.strategies},
        UNTRAINED: Rated(UNTRAINED_RATING, stock=Stock.UNTRAINED),
        WEALTH: Rated(character.wealth_now, stock=Stock.WEALTH),
    }


def round_of(state: Campaign, challenge: Challenge) -> tuple[int, list[Character]]:
    """The round, and who has yet to act in it. It turns once all who are able have acted."""
    tracks = challenge.tracks
    able = [one for one in facing(state, challenge) if can_act(challenge, one, tracks)]
    due = [one for one in able if one.id not in challenge.acted]
    return (challenge.round + 1, able) if able and not due else (challenge.round, due)


def refuse_unless_free(state: Campaign, character: Character, now: float) -> None:
    if not character.ready:
        raise Refusal(
            "{name} isn't finished. Open /sheet to finish or Quick start.", name=character.called
        )
    for check in open_checks(state):
        if check.character == character.id and check.challenge:
            # Raising Stale shows them the present screen, which leads back to the open check.
            names = {"name": character.called, "challenge": check.against}
            if check.accepted:
                raise Stale(
                    "{name}'s check against {challenge} is still open. It settles in {time}, "
                    "or sooner if the GM lets it stand.",
                    time=span(grace_ends(state, check) - now),
                    **names,
                )
            raise Stale(
                "{name}'s check against {challenge} is still open. Accept that one first.", **names
            )


def refuse_unless_able(challenge: Challenge, character: Character, track: Track | None) -> None:
    if character.id in challenge.out:
        raise Refusal(
            "{name} was defeated, and sits out the rest of {challenge}.",
            name=character.called,
            challenge=challenge.name,
        )
    if track and track not in challenge.tracks:
        raise Refusal(
            "{challenge} has no {track}. The GM can add it with Edit.",
            challenge=challenge.name,
            track=term(track),
        )
    usable = usable_tracks(challenge, character)
    if not usable or (track and track not in usable):
        empty = track or challenge.tracks[0]
        raise Refusal(
            "{name} has no {track} left until a new scene.",
            name=character.called,
            track=term(empty),
        )

"""Accomplishing a Milestone, and the rewards that can be claimed for it, then or later."""

from collections.abc import Iterator
from enum import StrEnum

from engine.chaser.campaign.vision import close_vision
from engine.chaser.characters import creation
from engine.chaser.characters.sheets import related
from engine.chaser.model.changes import changes
from engine.chaser.model.character import Character, Strategy, TagKind
from engine.chaser.model.dream_map import Milestone
from engine.chaser.model.events import MilestoneAccomplished, RewardClaimed
from engine.chaser.model.names import term
from engine.chaser.model.session_flow import be_in_session
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import (
    BLANK,
    MAX_MILESTONES,
    MAX_RELATIONSHIPS,
    MAX_STRATEGIES,
    Track,
)
from engine.chaser.model.update import STRATEGY_TWICE, CampaignUpdate, distinct, found
from engine.game import Move
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale

OWNER_CAP = 8
HELPER_CAP = 6
NEW_STRATEGY = 4


class Stat(StrEnum):
    MIND = "mind"
    BODY = "body"
    SPIRIT = "spirit"
    IMAGINE = "imagine"
    REASON = "reason"
    WEALTH = "wealth"


_HEALTH = (Stat.MIND, Stat.BODY, Stat.SPIRIT)


class Accomplish(Move, frozen=True):
    milestone: int
    helpers: tuple[int, ...] | None = None  # characters; by default, everyone present


# Each reward names how many the character has claimed so far.


class RaiseStat(Move, frozen=True):
    claims: int
    stat: Stat


class RaiseStrategy(Move, frozen=True):
    claims: int
    strategy: int


class Organize(Move, frozen=True):
    claims: int
    relationship: int


class GainRelationship(Move, frozen=True):
    claims: int
    name: str
    tag: str


class GainStrategy(Move, frozen=True):
    claims: int
    name: str


def open_milestone(state: Campaign, key: int) -> Milestone:
    ahead = {one.id: one for one in state.map.milestones if not one.done}
    return found(
        ahead, key, Phrase("That Milestone is already accomplished, or no longer on the map.")
    )


def rating(character: Character, stat: Stat) -> int:
    level: int = getattr(character.health if stat in _HEALTH else character, stat)
    return level


def rewards(character: Character) -> Iterator[RaiseStat | RaiseStrategy | Organize]:
    """The legal rewards that need no typing."""
    if not character.picks:
        return
    cap, claims = max(character.picks), character.claims
    yield from (RaiseStat(claims, stat) for stat in Stat if rating(character, stat) < cap)
    yield from (RaiseStrategy(claims, one.id) for one in character.strategies if one.rating < cap)
    yield from (Organize(claims, one.id) for one in character.relationships if not one.organization)


def accomplish(update: CampaignUpdate, move: Accomplish) -> None:
    update.gm_only(Phrase("Only the GM can say that a Milestone is accomplished."))
    road = update.state.map.milestones
    milestone = open_milestone(update.state, move.milestone)
    be_in_session(update)
    state = update.state
    helped = update.state.sharing if move.helpers is None else map(update.character, move.helpers)
    caps = {one.id: HELPER_CAP for one in helped if one.ready and not one.ally}
    if owner := state.whole_cast.get(milestone.owner):
        caps[owner.id] = OWNER_CAP
        update.put(owner.but(deeds=owner.deeds.but(milestone=True)))
    first = not any(one.done for one in road)
    picks = 2 if first != state.settings.later_double_picks else 1
    cast = update.state.whole_cast.values()
    expired = tuple(tag.text for one in cast for tag in one.tags_of(TagKind.VISION))
    for one in cast:
        earned = (caps[one.id],) * picks if one.id in caps else ()
        tags = tuple(tag for tag in one.tags if tag.kind is not TagKind.VISION)
        update.put(one.but(tags=tags, picks=(*one.picks, *earned)[: 2 * MAX_MILESTONES]))
    close_vision(update)
    done = tuple(one.but(done=True) if one is milestone else one for one in road)
    update.set(
        map=state.map.but(milestones=done),
        # A veto would bring back a Vision Tag that has now expired.
        passed={
            key: one for key, one in state.passed.items() if one.tag.kind is not TagKind.VISION
        },
        session=state.session.but(milestones=(*state.session.milestones, milestone.id)),
    )
    update.announce(
        MilestoneAccomplished(
            milestone.text,
            owner.stored_name if owner else BLANK,
            tuple(state.characters[key].stored_name for key in caps if key != milestone.owner),
            # An unclaimed character's account came from a file, so it is never mentioned.
            tuple(state.characters[key].player for key in caps if key in state.characters),
            picks,
            expired,
            update.state.map.ahead,
        )
    )
    update.set(rewards_post=update.answer)


def raise_stat(update: CampaignUpdate, move: RaiseStat) -> None:
    old = _claimant(update, move.claims)
    level = rating(old, move.stat) + 1
    _within_cap(old, term(move.stat), level)
    if move.stat in _HEALTH:
        new = old.but(health=old.health.at(Track(move.stat), level))
    else:
        new = old.but(**{move.stat.value: level})
    _claim(update, old, new, level)


def raise_strategy(update: CampaignUpdate, move: RaiseStrategy) -> None:
    old = _claimant(update, move.claims)
    chosen = next((one for one in old.strategies if one.id == move.strategy), None)
    if not chosen:
        raise Stale("{name} no longer has that Strategy.", name=old.called)
    level = chosen.rating + 1
    _within_cap(old, chosen.name, level)
    raised = tuple(one.but(rating=level) if one is chosen else one for one in old.strategies)
    _claim(update, old, old.but(strategies=raised), level)


def organize(update: CampaignUpdate, move: Organize) -> None:
    old = _claimant(update, move.claims)
    bonds = tuple(
        one.but(organization=True) if one.id == move.relationship else one
        for one in old.relationships
    )
    if bonds == old.relationships:
        raise Stale("That Relationship is gone, or is already an Organization.")
    _claim(update, old, old.but(relationships=bonds))


def gain_relationship(update: CampaignUpdate, move: GainRelationship) -> None:
    old = _claimant(update, move.claims)
    if len(old.relationships) >= MAX_RELATIONSHIPS:
        raise Refusal(
            "A character can have at most {limit} Relationships.", limit=MAX_RELATIONSHIPS
        )
    tag = update.ctx.words(move.tag, Phrase("The Relationship's Tag"))
    _claim(update, old, related(update, old, move.name, tag, False, old))


def gain_strategy(update: CampaignUpdate, move: GainStrategy) -> None:
    old = _claimant(update, move.claims)
    if len(old.strategies) >= MAX_STRATEGIES:
        raise Refusal("A character can have at most {limit} Strategies.", limit=MAX_STRATEGIES)
    learnt = Strategy(update.new_id(), creation.strategy_name(update, move.name), NEW_STRATEGY)
    new = old.but(strategies=(*old.strategies, learnt))
    distinct((one.name for one in new.strategies), STRATEGY_TWICE)
    _claim(update, old, new)


def _claimant(update: CampaignUpdate, claims: int) -> Character:
    seat = update.seat()
    if claims != seat.claims:
        raise Stale("That reward has already been claimed.")
    if not seat.picks:
        raise Refusal("{name} has no reward to claim. Milestones earn them.", name=seat.called)
    if not seat.ready:
        raise Refusal("Finish your character first. The reward will keep.")
    return seat


def _within_cap(character: Character, what: str, level: int) -> None:
    if level <= (cap := max(character.picks)):
        return
    if cap == OWNER_CAP:
        raise Refusal(
            "A reward for your own Milestone raises a rating to {cap} at most. {what} is there.",
            cap=cap,
            what=what,
        )
    raise Refusal(
        "A reward for helping raises a rating to {cap} at most. {what} is there.",
        cap=cap,
        what=what,
    )


def _claim(update: CampaignUpdate, old: Character, new: Character, level: int = 0) -> None:
    """Spend the pick with the lowest cap that allows this reward, and announce it."""
    picks = list(old.picks)
    picks.remove(min(cap for cap in picks if cap >= level))
    update.put(new.but(picks=tuple(picks), claims=old.claims + 1, played=True))
    update.announce(RewardClaimed(changes(old, new)))


MOVES = [
    rule(Accomplish, accomplish, Phrase("a Milestone")),
    rule(RaiseStat, raise_stat, Phrase("a reward")),
    rule(RaiseStrategy, raise_strategy, Phrase("a reward")),
    rule(Organize, organize, Phrase("a reward")),
    rule(GainRelationship, gain_relationship, Phrase("a reward")),
    rule(GainStrategy, gain_strategy, Phrase("a reward")),
]

"""Accomplishing a Milestone, and the rewards that can be claimed for it, then or later."""

from collections.abc import Iterator
from enum import StrEnum

from engine.chaser import creation
from engine.chaser.changes import changes
from engine.chaser.character import Character, Strategy, TagKind
from engine.chaser.draft import Draft, distinct, found, rule
from engine.chaser.events import MilestoneAccomplished, RewardClaimed
from engine.chaser.sessions import be_in_session
from engine.chaser.sheets import related
from engine.chaser.state import Campaign, Milestone
from engine.chaser.terms import BLANK, MAX_MILESTONES, MAX_RELATIONSHIPS, MAX_STRATEGIES, Track
from engine.chaser.vision import close_vision
from engine.game import Move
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
    return found(ahead, key, "That Milestone is already accomplished, or no longer on the map.")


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


@rule(Accomplish, "a Milestone")
def accomplish(draft: Draft, move: Accomplish) -> None:
    draft.gm_only("say that a Milestone is accomplished")
    road = draft.state.map.milestones
    milestone = open_milestone(draft.state, move.milestone)
    be_in_session(draft)
    state = draft.state
    helped = draft.state.present if move.helpers is None else map(draft.character, move.helpers)
    caps = {one.id: HELPER_CAP for one in helped if one.ready and not one.ally}
    if owner := state.characters.get(milestone.owner):
        caps[owner.id] = OWNER_CAP
        draft.put(owner.but(deeds=owner.deeds.but(milestone=True)))
    first = not any(one.done for one in road)
    picks = 2 if first != state.settings.later_double_picks else 1
    expired = tuple(tag.text for one in state.seats for tag in one.tags_of(TagKind.VISION))
    for one in draft.state.characters.values():
        earned = (caps[one.id],) * picks if one.id in caps else ()
        tags = tuple(tag for tag in one.tags if tag.kind is not TagKind.VISION)
        draft.put(one.but(tags=tags, picks=(*one.picks, *earned)[: 2 * MAX_MILESTONES]))
    close_vision(draft)
    done = tuple(one.but(done=True) if one is milestone else one for one in road)
    draft.set(
        map=state.map.but(milestones=done),
        # A veto would bring back a Vision Tag that has now expired.
        passed={
            key: one for key, one in state.passed.items() if one.tag.kind is not TagKind.VISION
        },
        session=state.session.but(milestones=(*state.session.milestones, milestone.id)),
    )
    draft.announce(
        MilestoneAccomplished(
            milestone.text,
            owner.called if owner else BLANK,
            tuple(state.characters[key].called for key in caps if key != milestone.owner),
            tuple(state.characters[key].player for key in caps),
            picks,
            expired,
            draft.state.map.ahead,
        )
    )


@rule(RaiseStat, "a reward")
def raise_stat(draft: Draft, move: RaiseStat) -> None:
    old = _claimant(draft, move.claims)
    level = rating(old, move.stat) + 1
    _within_cap(old, move.stat.title(), level)
    if move.stat in _HEALTH:
        new = old.but(health=old.health.at(Track(move.stat), level))
    else:
        new = old.but(**{move.stat.value: level})
    _claim(draft, old, new, level)


@rule(RaiseStrategy, "a reward")
def raise_strategy(draft: Draft, move: RaiseStrategy) -> None:
    old = _claimant(draft, move.claims)
    chosen = next((one for one in old.strategies if one.id == move.strategy), None)
    if not chosen:
        raise Stale(f"{old.called} no longer has that Strategy.")
    level = chosen.rating + 1
    _within_cap(old, chosen.name, level)
    raised = tuple(one.but(rating=level) if one is chosen else one for one in old.strategies)
    _claim(draft, old, old.but(strategies=raised), level)


@rule(Organize, "a reward")
def organize(draft: Draft, move: Organize) -> None:
    old = _claimant(draft, move.claims)
    bonds = tuple(
        one.but(organization=True) if one.id == move.relationship else one
        for one in old.relationships
    )
    if bonds == old.relationships:
        raise Stale("That Relationship is gone, or is already an Organization.")
    _claim(draft, old, old.but(relationships=bonds))


@rule(GainRelationship, "a reward")
def gain_relationship(draft: Draft, move: GainRelationship) -> None:
    old = _claimant(draft, move.claims)
    if len(old.relationships) >= MAX_RELATIONSHIPS:
        raise Refusal(f"A character can have at most {MAX_RELATIONSHIPS} Relationships.")
    tag = draft.ctx.words(move.tag, "The Relationship's Tag")
    _claim(draft, old, related(draft, old, move.name, tag, False, old))


@rule(GainStrategy, "a reward")
def gain_strategy(draft: Draft, move: GainStrategy) -> None:
    old = _claimant(draft, move.claims)
    if len(old.strategies) >= MAX_STRATEGIES:
        raise Refusal(f"A character can have at most {MAX_STRATEGIES} Strategies.")
    learnt = Strategy(draft.new_id(), creation.strategy_name(draft, move.name), NEW_STRATEGY)
    new = old.but(strategies=(*old.strategies, learnt))
    distinct((one.name for one in new.strategies), "Strategy")
    _claim(draft, old, new)


def _claimant(draft: Draft, claims: int) -> Character:
    seat = draft.seat()
    if claims != seat.claims:
        raise Stale("That reward has already been claimed.")
    if not seat.picks:
        raise Refusal(f"{seat.called} has no reward to claim. Milestones earn them.")
    if not seat.ready:
        raise Refusal("Finish your character first. The reward will keep.")
    return seat


def _within_cap(character: Character, what: str, level: int) -> None:
    if level > (cap := max(character.picks)):
        whose = "your own Milestone" if cap == OWNER_CAP else "helping"
        raise Refusal(f"A reward for {whose} raises a rating to {cap} at most. {what} is there.")


def _claim(draft: Draft, old: Character, new: Character, level: int = 0) -> None:
    """Spend the least pick that allows it."""
    picks = list(old.picks)
    picks.remove(min(cap for cap in picks if cap >= level))
    draft.put(new.but(picks=tuple(picks), claims=old.claims + 1, played=True))
    draft.announce(RewardClaimed(changes(old, new)))

"""Taking a seat, and what makes a new character legal."""

from collections.abc import Mapping, Sequence

from engine.chaser.characters import admission
from engine.chaser.model.character import Character, SheetPart, Strategy
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.events import Joined
from engine.chaser.model.names import term
from engine.chaser.model.state import Campaign, Settings
from engine.chaser.model.terms import (
    MAX_ALLIES,
    MAX_CHARACTERS,
    MAX_PLAYERS,
    MAX_RATING,
    Soul,
    Stock,
    Track,
    Tracks,
)
from engine.chaser.model.update import CampaignUpdate, within
from engine.language import Phrase
from engine.refusal import Refusal, Stale
from engine.words import Words, named

HEALTH_POINTS = 15
SOUL_POINTS = 10
SLOTS = 3  # of Tags, of Strategies, of Relationships, and at most of Belongings
BEST_STRATEGY = 7
BASE_WEALTH = 3
PER_SCRATCH = 2


def relationship_slots(character: Character) -> int:
    return sum(1 + bond.organization for bond in character.relationships)


def scratched(character: Character) -> int:
    """A Strategy or Relationship left out is scratched, once that part has been written."""
    filled = {
        SheetPart.STRATEGIES: len(character.strategies),
        SheetPart.RELATIONSHIPS: relationship_slots(character),
    }
    return sum(max(0, SLOTS - n) for part, n in filled.items() if part not in character.todo)


def starting_wealth(character: Character) -> int:
    return min(MAX_RATING, BASE_WEALTH + PER_SCRATCH * scratched(character))


def refuse_if_full(state: Campaign, *, ally: bool) -> None:
    """Refuse a new character. Unclaimed ones keep their places, so that an export can hold all."""
    refuse_without_a_seat(state, ally=ally)
    if len(state.whole_cast) >= MAX_CHARACTERS:
        raise Refusal(
            "This campaign has {limit} characters, counting those that nobody has taken back. "
            "The GM can give one of those to someone.",
            limit=MAX_CHARACTERS,
        )


def refuse_without_a_seat(state: Campaign, *, ally: bool) -> None:
    taken = sum(one.ally == ally for one in state.characters.values())
    if ally and taken >= MAX_ALLIES:
        raise Refusal("This campaign has {limit} allies, which is the limit.", limit=MAX_ALLIES)
    if not ally and taken >= MAX_PLAYERS:
        raise Refusal("This campaign has {limit} players, which is the limit.", limit=MAX_PLAYERS)


def unique_name(update: CampaignUpdate, text: str, character: int = 0) -> Words:
    name = update.ctx.words(text, Phrase("A name"))
    others = (one.name for one in update.state.characters.values() if one.id != character)
    if twin := named(name, others):
        raise Refusal("There is already a character called “{twin}”. Pick another name.", twin=twin)
    return name


def strategy_name(update: CampaignUpdate, text: str) -> Words:
    name = update.ctx.words(text, Phrase("A Strategy"))
    for stock in (Stock.WEALTH, Stock.UNTRAINED):
        if named(name, (stock, term(stock))):
            raise Refusal(
                "Every character can already roll “{name}”. Give the Strategy another name.",
                name=term(stock),
            )
    return name


def rated_health(ratings: Sequence[int]) -> Tracks:
    return Tracks(*(within(n, term(track)) for track, n in zip(Track, ratings, strict=True)))


def check_tags(tags: Sequence[str]) -> None:
    if len(tags) != SLOTS:
        raise Refusal(
            "A new character has exactly {limit} Tags. That is {count}.",
            limit=SLOTS,
            count=len(tags),
        )


def check_health(health: Tracks) -> None:
    _adds_up({track: health[track] for track in Track}, HEALTH_POINTS)


def check_soul(character: Character) -> None:
    _adds_up({soul: character.soul(soul) for soul in Soul}, SOUL_POINTS)


def check_strategies(strategies: Sequence[Strategy], settings: Settings) -> None:
    if len(strategies) > SLOTS:
        raise Refusal(
            "A new character has at most {limit} Strategies. That is {count}.",
            limit=SLOTS,
            count=len(strategies),
        )
    for strategy in strategies:
        if not 1 <= strategy.rating <= BEST_STRATEGY:
            raise Refusal(
                "For a new character, {name} must be from 1 to {limit}, not {rating}.",
                name=strategy.name,
                limit=BEST_STRATEGY,
                rating=strategy.rating,
            )
    ratings = {strategy.rating for strategy in strategies}
    if len(ratings) < len(strategies) and not settings.equal_strategies:
        raise Refusal("Each Strategy needs a different rating, such as 7, 6 and 5.")


def check_relationships(character: Character) -> None:
    if (slots := relationship_slots(character)) > SLOTS:
        raise Refusal(
            "A new character has {limit} Relationships, and an Organization counts as "
            "two. That comes to {slots}.",
            limit=SLOTS,
            slots=slots,
        )
    tagged = {tag.relationship for tag in character.tags}
    for bond in character.relationships:
        if bond.id not in tagged:
            raise Refusal(
                "“{name}” needs a Tag: a word or phrase for what it is like.", name=bond.name
            )


def check_belongings(belongings: Sequence[str]) -> None:
    if not 1 <= len(belongings) <= SLOTS:
        raise Refusal(
            "A new character has 1 to {limit} Belongings. That is {count}.",
            limit=SLOTS,
            count=len(belongings),
        )


def _adds_up(ratings: Mapping[str, int], points: int) -> None:
    total = sum(ratings.values())
    values = {
        "ratings": [term(code) for code in ratings],
        "points": points,
        "sum": " + ".join(map(str, ratings.values())),
        "total": total,
        "off": abs(total - points),
    }
    if total > points:
        raise Refusal(
            "{ratings} must add up to {points}. {sum} makes {total}, which is {off} too many.",
            **values,
        )
    if total < points:
        raise Refusal(
            "{ratings} must add up to {points}. {sum} makes {total}, which is {off} too few.",
            **values,
        )


def take_seat(update: CampaignUpdate) -> Character:
    """Seat the actor, if the table lets them in."""
    if update.state.seat_of(update.ctx.actor):
        raise Stale("You already have a seat.")
    if not update.by_gm:
        admission.refuse_unless_let_in(update.state, update.ctx.actor)
    return give_seat(update, update.ctx.actor)


def give_seat(update: CampaignUpdate, user: int) -> Character:
    refuse_if_full(update.state, ally=False)
    admission.forget(update, user)
    plays = user not in update.state.gms
    seat = Character(update.new_id(), user, present=plays, todo=tuple(SheetPart))
    update.put(seat)
    # Once play has begun nobody watches the board, so a newcomer is announced.
    asked = user != update.ctx.actor
    late = plays and (update.state.map.stage is SetupStage.PLAY or asked)
    (update.announce if late else update.log)(Joined(seat.player, len(update.state.seats), asked))
    return seat

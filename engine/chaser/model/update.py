"""A move in the making, with the look-ups and permissions that every topic needs."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from typing import TypeVar

from msgspec.structs import replace

from engine.chaser.model.action import Challenge, Check, Spot
from engine.chaser.model.character import Character, Tag, TagKind
from engine.chaser.model.events import Events
from engine.chaser.model.names import term
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import LEFT, MAX_CHALLENGE_TAGS, MAX_RATING, MAX_TAGS, Track, Tracks
from engine.game import Context, View
from engine.language import Phrase, Plural
from engine.refusal import Refusal, Stale
from engine.update import Update
from engine.words import NAME, Words, named

STREAM = "table"  # all of a campaign's dice

T = TypeVar("T")

TAG_TWICE = Phrase("“{name}” is there twice. Give each Tag its own name.")
STRATEGY_TWICE = Phrase("“{name}” is there twice. Give each Strategy its own name.")


class Pinging(View, frozen=True, kw_only=True):
    """A message that may ping people. `posts.sparing` fills in who is not pinged."""

    spared: tuple[int, ...] = ()  # they were given a seat, and haven't agreed to play


class Announcement(Pinging, frozen=True):
    """An event that gets a message of its own."""

    event: Events


class CampaignUpdate(Update[Campaign, Events]):
    def __init__(self, state: Campaign, ctx: Context) -> None:
        super().__init__(state, ctx)
        self.step = self.new_id()  # marks this move's events, so that an undo can name them
        self.spot = Spot.of(ctx)  # `play` replaces it if the move names a check or Challenge.

    # Writing

    def new_id(self) -> int:
        self.set(serial=self.state.serial + 1)
        return self.state.serial

    def put(self, thing: Character | Challenge | Check) -> None:
        is_unclaimed = isinstance(thing, Character) and thing.id in self.state.unclaimed
        shelf = "unclaimed" if is_unclaimed else _SHELVES[type(thing)]
        self.set(**{shelf: {**getattr(self.state, shelf), thing.id: thing}})

    def drop(self, thing: Character | Challenge | Check) -> None:
        shelf = _SHELVES[type(thing)]
        self.set(**{shelf: without(getattr(self.state, shelf), thing.id)})

    def log(self, event: Events) -> None:
        super().log(replace(event, step=self.step))

    def announce(self, event: Events) -> None:
        self.log(event)
        self.answer = f"news:{self.step}:{len(self.events)}"
        self.post(self.answer, Announcement(event))

    def throw(self, dice: int, faces: Sequence[int], by: int) -> tuple[int, ...]:
        """Roll d10s, or take the faces of real ones."""
        if not faces:
            return self.ctx.chance.roll(STREAM, dice, 10, by=by)
        if not self.state.settings.real_dice:
            raise Refusal("This table uses the bot's dice. The GM can allow real ones in settings.")
        if len(faces) != dice or not all(1 <= face <= 10 for face in faces):
            raise Refusal(
                Plural("Give one number from 1 to 10.", "Give {n} numbers from 1 to 10.", dice)
            )
        return tuple(faces)

    @property
    def last_roll(self) -> int | None:
        """The counter of the dice just thrown, or None if they were real."""
        return self.ctx.chance.draws[-1].counter if self.ctx.chance.draws else None

    def new_tag(self, owner: Character | Challenge, text: str, kind: TagKind = TagKind.OWN) -> Tag:
        """A Tag that `owner` has room for and doesn't have yet."""
        words = self.ctx.words(text, Phrase("A Tag"))
        name = owner.called if isinstance(owner, Character) else owner.name
        if twin := named(words, owner.tags, lambda tag: tag.text):
            raise Refusal("{name} already has the Tag “{tag}”.", name=name, tag=twin.text)
        limit = MAX_TAGS if isinstance(owner, Character) else MAX_CHALLENGE_TAGS
        if len(owner.tags) >= limit:
            raise Refusal(
                "{name} has {limit} Tags, which is the limit. Remove one first.",
                name=name,
                limit=limit,
            )
        return Tag(self.new_id(), words, kind)

    def for_the_sheet(self, owner: Character | Challenge, tag: Tag) -> Tag:
        """Everyone reads a sheet, so a Tag given in a hidden place goes there without its words."""
        if not (self.spot.private and isinstance(owner, Character)):
            return tag
        texts = (str(Phrase("Hidden doubt {n}", n=n)) for n in count(1))
        free = next(text for text in texts if not named(text, owner.tags, lambda one: one.text))
        return tag.but(text=Words(free))

    def take_part(self, character: Character, challenge: Challenge | None) -> Spot:
        """Add the character to a private Challenge's cast, and say where their check is played."""
        if challenge and challenge.spot.private:
            now = self.challenge(challenge.id)
            self.put(now.but(cast=tuple(sorted({*now.cast, character.id}))))
        return self.spot if self.spot.private or not self.ctx.channel else Spot.of(self.ctx)

    # Who may

    @property
    def by_gm(self) -> bool:
        return self.ctx.actor in self.state.gms

    def gm_only(self, otherwise: Phrase) -> None:
        if not self.by_gm:
            raise Refusal(otherwise)

    def seat(self) -> Character:
        return seated(self.state, self.ctx.actor)

    def character(self, character: int) -> Character:
        return character_in(self.state, character)

    def own(self, character: int, otherwise: Phrase, *, or_gm: bool = False) -> Character:
        """`otherwise` is the refusal, with the character's `{name}` in it."""
        one = self.character(character)
        if one.player != self.ctx.actor and not (or_gm and self.by_gm):
            raise Refusal(otherwise.message, name=one.called)
        return one

    def challenge(self, challenge: int) -> Challenge:
        return challenge_in(self.state, challenge)


_SHELVES = {Character: "characters", Challenge: "challenges", Check: "checks"}


def refuse_if_finished(state: Campaign) -> None:
    if state.finished:
        raise Refusal("That campaign has ended. /chaser start opens a new one.")


def refuse_if_paused(state: Campaign) -> None:
    if state.pause:
        raise Stale("The table is paused, so nothing is rolled or decided until the GM resumes.")


def refuse_if_sitting_out(state: Campaign, one: Character) -> None:
    if state.sits_out(one):
        raise Refusal("{name} sits out while their player is the GM.", name=one.called)


def seated(state: Campaign, user: int) -> Character:
    if seat := state.seat_of(user):
        return seat
    if user in state.gms:
        raise Refusal("That is for the players, and you are the GM. Your desk is /chaser gm.")
    raise Refusal("You have no seat in this campaign. Press Join on its board, or /chaser table.")


def character_of(state: Campaign, user: int) -> Character:
    """This person's own character, or else the ally that they run."""
    if theirs := state.run_by(user):
        return min(theirs, key=lambda one: (state.sits_out(one), one.ally))
    if user in state.gms:
        raise Refusal("You are the GM, so you have no character. Name a player.")
    raise Refusal("You have no character here yet. Press Join on the campaign's board.")


def character_in(state: Campaign, key: int) -> Character:
    return found(state.characters, key, Phrase("That character has left the table."))


def challenge_in(state: Campaign, key: int) -> Challenge:
    return found(state.challenges, key, Phrase("That Challenge is over."))


def found(things: Mapping[int, T], key: int, gone: Phrase) -> T:
    if key not in things:
        raise Stale(gone)
    return things[key]


def without(things: Mapping[int, T], key: int) -> dict[int, T]:
    return {other: thing for other, thing in things.items() if other != key}


def within(value: int, what: str | Phrase, low: int = 1, high: int = MAX_RATING) -> int:
    if not low <= value <= high:
        raise Refusal(
            "{what} must be from {low} to {high}, not {value}.",
            what=what,
            low=low,
            high=high,
            value=value,
        )
    return value


def damage_leaving(left: Sequence[int], full: Tracks) -> Tracks:
    """The damage that leaves this much Mind, Body and Spirit."""
    levels = (
        within(n, term(LEFT[track]), 0, full[track]) for track, n in zip(Track, left, strict=True)
    )
    return full.less(Tracks(*levels))


def distinct(names: Iterable[Words], otherwise: Phrase) -> None:
    """`otherwise` is the refusal, with the repeated `{name}` in it."""
    seen: list[Words] = []
    for name in names:
        if named(name, seen) is not None:
            raise Refusal(otherwise.message, name=name)
        seen.append(name)


def kept(new: Words, old: Iterable[Words]) -> Words:
    """Text that comes back from a form unchanged keeps its first author."""
    return next((words for words in old if words == new), new)


def free_name(name: Words, taken: Sequence[str]) -> Words:
    """The name itself, or with a number after it if it is taken."""
    numbered = (Words(f"{name[: NAME - 3].strip()} {n}", name.by) for n in count(2))
    return next(one for one in chain([name], numbered) if not named(one, taken))

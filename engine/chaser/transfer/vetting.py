"""What a campaign from a file must satisfy, beyond its types, for play to go on from it."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from engine.chaser.model.action import Challenge
from engine.chaser.model.character import Character, SheetPart, TagKind
from engine.chaser.model.dream_map import SetupStage, Vision
from engine.chaser.model.events import Events, VisionRolled
from engine.chaser.model.pace import RULEBOOK_VOTE
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import MAX_ALLIES, MAX_CHARACTERS, MAX_PLAYERS, Boon, Track
from engine.chaser.transfer.bounds import bounded
from engine.chaser.transfer.export import CampaignExport
from engine.export import check_as, damaged
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import folded

MOST_OUT = 100  # characters that one Challenge remembers

_NO_TEXT = Phrase("One has no text.")
_MISFILED = Phrase("It is filed under another id than its own.")
_ID_TWICE = Phrase("An id is there twice.")
_CHARACTER_TWICE = Phrase("A character is there twice.")


def vet(file: CampaignExport) -> None:
    """Refuse a file that play couldn't go on from, and name the place of its fault."""
    check_as(bounded(Campaign), file.table, "$.table")
    _table(file.table)
    for n, moment in enumerate(file.history):
        check_as(bounded(Events), moment.event, f"$.history[{n}].event")
    if vision := file.table.vision:
        rolls = (one.event.vision for one in file.history if isinstance(one.event, VisionRolled))
        _vision(vision, rolled=_as_rolled(vision) in map(_as_rolled, rolls))


def _table(table: Campaign) -> None:
    everyone = [*table.characters.values(), *table.unclaimed.values()]
    for shelf in ("characters", "unclaimed", "challenges"):
        for key, thing in getattr(table, shelf).items():
            place = f"$.table.{shelf}[{key}]"
            _need(key == thing.id, place, _MISFILED)
            (_challenge if shelf == "challenges" else _character)(place, thing)
    for n, challenge in enumerate(table.desk.prepared):
        _challenge(f"$.table.desk.prepared[{n}]", challenge)

    place, allies = "$.table.characters", sum(one.ally for one in table.characters.values())
    _need(allies <= MAX_ALLIES, place, Phrase("There are more than {n} allies.", n=MAX_ALLIES))
    _need(
        len(table.seats) <= MAX_PLAYERS,
        place,
        Phrase("There are more than {n} players.", n=MAX_PLAYERS),
    )
    if len(everyone) > MAX_CHARACTERS:
        raise Refusal(
            "An import can bring at most {most} characters. This has {n}.",
            most=MAX_CHARACTERS,
            n=len(everyone),
        )
    _things(place, everyone)
    _things("$.table.challenges", table.challenges.values(), lambda one: one.name)
    _things("$.table.desk.prepared", table.desk.prepared, lambda one: one.name)

    # One menu offers a character's Tags and a Challenge's, and tells them apart by id.
    worn = {tag.id for one in everyone for tag in one.tags}
    for one in (*table.challenges.values(), *table.desk.prepared):
        clash = worn & {tag.id for tag in one.tags}
        _need(not clash, place, Phrase("A Tag has the same id as one of {name}'s.", name=one.name))

    _things("$.table.known", table.known.values(), lambda one: one.name)
    for shelf in ("known", "epilogues"):
        filed = all(key == one.id for key, one in getattr(table, shelf).items())
        _need(filed, f"$.table.{shelf}", _MISFILED)

    road = table.map
    _things("$.table.map.pitches", road.pitches, lambda one: one.text)
    _things("$.table.limits", table.limits, lambda one: one.text)
    _things("$.table.map.milestones", road.milestones)
    _need(all(one.text for one in road.milestones), "$.table.map.milestones", _NO_TEXT)
    voting = road.stage is SetupStage.VOTE
    _need(bool(road.pitches) or not voting, "$.table.map.pitches", Phrase("A vote needs pitches."))
    done = [one.id for one in road.milestones if one.done]
    place = "$.table.session.milestones"
    _distinct(place, table.session.milestones, Phrase("A Milestone is there twice."))
    _need(
        set(table.session.milestones) <= set(done),
        place,
        Phrase("One isn't accomplished on the map."),
    )
    _need(table.session.number > 0, "$.table.session.number", Phrase("Sessions count from 1."))
    seconds = table.settings.vote_seconds
    _need(
        not 0 < seconds < RULEBOOK_VOTE,
        "$.table.settings.vote_seconds",
        Phrase("That is too short a vote."),
    )


def _as_rolled(vision: Vision) -> object:
    return vision.id, [(one.character, one.dice, one.roll) for one in vision.sights]


def _vision(vision: Vision, rolled: bool) -> None:
    place = "$.table.vision"
    _need(rolled, place, Phrase("The history has no such Vision Roll."))
    _need(bool(vision.sights and vision.id), place, Phrase("It needs an id and a character."))
    _distinct(f"{place}.sights", [one.character for one in vision.sights], _CHARACTER_TWICE)


def _character(place: str, one: Character) -> None:
    _things(f"{place}.tags", one.tags, lambda tag: tag.text)
    _things(f"{place}.strategies", one.strategies, lambda strategy: strategy.name)
    _things(f"{place}.relationships", one.relationships, lambda bond: bond.name)
    _need(all(one.belongings), f"{place}.belongings", _NO_TEXT)
    _distinct(f"{place}.todo", one.todo, Phrase("A part is there twice."))
    _need(not (one.ally and one.todo), f"{place}.todo", Phrase("An ally is always finished."))
    _need(
        bool(one.name) or SheetPart.NAME in one.todo,
        f"{place}.name",
        Phrase("The name is missing."),
    )
    for track in Track:
        _need(one.health[track] > 0, f"{place}.health.{track}", Phrase("A rating is at least 1."))
        _need(
            one.damage[track] <= one.health[track],
            f"{place}.damage.{track}",
            Phrase("It is too high."),
        )
    bonds = {bond.id for bond in one.relationships}
    for n, tag in enumerate(one.tags):
        fits = tag.relationship in bonds if tag.relationship else True
        kind_fits = not tag.relationship or tag.kind is TagKind.RELATIONSHIP
        _need(fits and kind_fits, f"{place}.tags[{n}]", Phrase("It doesn't fit any Relationship."))
    _need(
        one.narrating in (None, Boon.ZONE, Boon.ONE),
        f"{place}.narrating",
        Phrase("That Boon doesn't last."),
    )


def _challenge(place: str, one: Challenge) -> None:
    _things(f"{place}.tags", one.tags, lambda tag: tag.text)
    _need(bool(one.tracks), f"{place}.ratings", Phrase("A Challenge needs a rating."))
    _need(len(one.acted + one.out) <= MOST_OUT, place, Phrase("It names too many characters."))
    _distinct(f"{place}.out", one.out, _CHARACTER_TWICE)
    for track in Track:
        standing = one.damage[track] < one.ratings[track] or not one.damage[track]
        _need(standing, f"{place}.damage.{track}", Phrase("This Challenge would have fallen."))


def _things(place: str, things: Iterable[Any], name: Callable[[Any], str] | None = None) -> None:
    """Each has an id of its own, and a name of its own if they are told apart by name."""
    things = list(things)
    _need(all(thing.id for thing in things), place, Phrase("Ids count from 1."))
    _distinct(place, [thing.id for thing in things], _ID_TWICE)
    if name:
        _need(all(map(name, things)), place, _NO_TEXT)
        _distinct(
            place, [folded(name(thing)) for thing in things], Phrase("A name is there twice.")
        )


def _distinct(place: str, keys: Iterable[Hashable], twice: Phrase) -> None:
    keys = list(keys)
    _need(len(set(keys)) == len(keys), place, twice)


def _need(holds: bool, place: str, otherwise: Phrase) -> None:
    if not holds:
        raise damaged(place, otherwise)

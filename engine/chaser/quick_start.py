"""Characters without the work: ready-made ones, and those from another campaign."""

from engine.chaser import creation, returning
from engine.chaser.archetypes import ARCHETYPES, Archetype
from engine.chaser.character import Character, Part, Relationship, Strategy, Tag, TagKind
from engine.chaser.draft import Draft, rule
from engine.chaser.events import CharacterMade
from engine.chaser.seats import take_seat
from engine.chaser.state import Stage
from engine.chaser.terms import Tracks
from engine.game import Move
from engine.refusal import Refusal, Stale
from engine.words import Words, named


class QuickStart(Move, frozen=True):
    """A player joins with a finished character. The GM finishes everyone's, and play begins."""


class ReuseCharacter(Move, frozen=True):
    """Bring a sheet along. What belonged to its old campaign stays behind."""

    sheet: Character


def portable(character: Character) -> Character:
    """What goes with a character to another campaign."""
    return Character(
        0,
        character.player,
        name=character.name,
        role=character.role,
        tags=tuple(t for t in character.tags if t.kind not in (TagKind.VISION, TagKind.DOUBT)),
        wealth=character.wealth,
        health=character.health,
        imagine=character.imagine,
        reason=character.reason,
        strategies=character.strategies,
        relationships=character.relationships,
        belongings=character.belongings,
    )


@rule(QuickStart, "Quick start")
def quick_start(draft: Draft, move: QuickStart) -> None:
    if returning.come_back(draft):
        return
    if not draft.by_gm:
        seat = draft.state.seat_of(draft.ctx.actor) or take_seat(draft)
        if seat.ready:
            raise Stale(f"You already have {seat.called}. Open /sheet to edit them.")
        _fill_in(draft, seat)
        return
    if not draft.state.seats:
        raise Refusal("Nobody has joined yet. Each player presses Join or Quick start first.")
    unfinished = [seat for seat in draft.state.seats if not seat.ready]
    if not unfinished and draft.state.map.stage is Stage.PLAY:
        raise Stale("Everyone has a character, and play has begun.")
    for seat in unfinished:
        _fill_in(draft, seat)
    draft.set(map=draft.state.map.but(stage=Stage.PLAY, pitches=()))


@rule(ReuseCharacter, "a reused character")
def reuse(draft: Draft, move: ReuseCharacter) -> None:
    seat, old = draft.seat(), move.sheet
    if seat.played:
        raise Refusal(f"{seat.called} is already in play. Ask the GM to edit the sheet.")
    if old.ally or not old.ready or old.player != seat.player:
        raise Refusal("You can reuse only a finished character of your own.")
    bonds = {bond.id: bond.but(id=draft.new_id()) for bond in old.relationships}
    tags = tuple(
        tag.but(id=draft.new_id(), relationship=tag.relationship and bonds[tag.relationship].id)
        for tag in portable(old).tags
        if not tag.relationship or tag.relationship in bonds
    )
    new = seat.but(
        todo=(),
        name=creation.unique_name(draft, old.name, seat.id),
        role=seat.role or old.role,
        tags=tags,
        wealth=old.wealth,
        health=old.health,
        damage=Tracks(),
        imagine=old.imagine,
        reason=old.reason,
        strategies=tuple(strategy.but(id=draft.new_id()) for strategy in old.strategies),
        relationships=tuple(bonds.values()),
        belongings=old.belongings,
    )
    draft.put(new)
    draft.log(CharacterMade(new))


def _fill_in(draft: Draft, seat: Character) -> None:
    """Finish a character from an archetype, keeping every part that was written."""
    model, todo = _unused(draft), seat.todo
    new = seat.but(todo=(), role=seat.role or Words(model.role))
    if Part.NAME in todo:
        new = new.but(name=_free_name(draft, model.name))
    if Part.HEALTH in todo:
        new = new.but(health=Tracks(*model.health), damage=Tracks())
    if Part.SOUL in todo:
        new = new.but(imagine=model.imagine, reason=creation.SOUL_POINTS - model.imagine)
    if Part.STRATEGIES in todo:
        rated = zip(model.strategies, (7, 6, 5), strict=True)
        new = new.but(strategies=tuple(Strategy(draft.new_id(), Words(s), n) for s, n in rated))
    if Part.BELONGINGS in todo:
        new = new.but(belongings=(Words(model.belonging),))
    if Part.TAGS in todo:
        for text in model.tags:
            new = _with_tag(draft, new, text, TagKind.OWN)
    if Part.RELATIONSHIPS in todo:
        for name, text in model.relationships:
            bond = Relationship(draft.new_id(), Words(name))
            new = new.but(relationships=(*new.relationships, bond))
            new = _with_tag(draft, new, text, TagKind.RELATIONSHIP, bond.id)
    draft.put(new)
    draft.log(CharacterMade(new))


def _with_tag(
    draft: Draft, character: Character, text: str, kind: TagKind, relationship: int = 0
) -> Character:
    if named(text, character.tags, lambda tag: tag.text):
        return character
    tag = Tag(draft.new_tag(character, text).id, Words(text), kind, relationship)
    return character.but(tags=(*character.tags, tag))


def _unused(draft: Draft) -> Archetype:
    characters = (draft.state.characters | draft.state.unclaimed).values()
    taken = {words for one in characters for words in (one.name, *(s.name for s in one.strategies))}
    return min(ARCHETYPES, key=lambda model: len(taken & {model.name, *model.strategies}))


def _free_name(draft: Draft, name: str) -> Words:
    taken = [one.name for one in (draft.state.characters | draft.state.unclaimed).values()]
    options = (name, *(f"{name} {n}" for n in range(2, len(taken) + 3)))
    return Words(next(option for option in options if not named(option, taken)))

"""Characters without the work: ready-made ones, and those from another campaign."""

import re

from engine.chaser.characters import creation, returning
from engine.chaser.characters.archetypes import ARCHETYPES, DREAMS, NEUTRAL, Archetype
from engine.chaser.characters.creation import take_seat
from engine.chaser.characters.introductions import words_in
from engine.chaser.model.character import Character, Relationship, SheetPart, Strategy, Tag, TagKind
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.events import CharacterMade, DreamChosen
from engine.chaser.model.names import term
from engine.chaser.model.terms import Stock, Tracks
from engine.chaser.model.update import CampaignUpdate, free_name, kept
from engine.game import Move
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.words import LINE, NAME, Words, folded, named, same

_PORTABLE = (
    *("name", "role", "pronouns", "about", "wealth", "health", "imagine", "reason"),
    *("strategies", "relationships", "belongings"),
)


class QuickStart(Move, frozen=True):
    """A player joins with a finished character. The GM finishes everyone's, and play begins."""

    dream: str = ""  # the GM's choice, for a table that has none yet


class FillIn(Move, frozen=True):
    """It finishes the actor's own character, even if they are the GM."""


class ReuseCharacter(Move, frozen=True):
    """Bring a sheet along. What belonged to its old campaign stays behind."""

    sheet: Character


def portable(character: Character) -> Character:
    """What goes with a character to another campaign."""
    return _with_sheet_of(character, Character(0, character.player))


def _with_sheet_of(old: Character, seat: Character) -> Character:
    tags = tuple(tag for tag in old.tags if tag.kind not in (TagKind.VISION, TagKind.DOUBT))
    return seat.but(tags=tags, **{name: getattr(old, name) for name in _PORTABLE})


def quick_start(update: CampaignUpdate, move: QuickStart) -> None:
    if not update.by_gm:
        fill_in(update, FillIn())
        return
    if not update.state.players:
        raise Refusal("Nobody has joined yet. Each player presses Join or Quick start first.")
    unfinished = [seat for seat in update.state.seats if not seat.ready]
    if not unfinished and update.state.map.stage is SetupStage.PLAY:
        raise Stale("Everyone has a character, and play has begun.")
    if move.dream:
        _take_dream(update, move.dream)
    # A character whose Role suits an archetype goes first, before another takes that archetype.
    for seat in sorted(unfinished, key=lambda one: not any(_suits(a, one) for a in ARCHETYPES)):
        _finish(update, seat)
    update.set(map=update.state.map.but(stage=SetupStage.PLAY))


def fill_in(update: CampaignUpdate, move: FillIn) -> None:
    if returning.come_back(update):
        return
    seat = update.state.seat_of(update.ctx.actor) or take_seat(update)
    if seat.ready:
        raise Stale("You already have {name}. Open /sheet to edit them.", name=seat.called)
    _finish(update, seat)


def reuse(update: CampaignUpdate, move: ReuseCharacter) -> None:
    seat, old = update.seat(), move.sheet
    if seat.played:
        raise Refusal("{name} is already in play. Ask the GM to edit the sheet.", name=seat.called)
    if old.ally or not old.ready or old.player != seat.player:
        raise Refusal("You can reuse only a finished character of your own.")
    bonds = {bond.id: bond.but(id=update.new_id()) for bond in old.relationships}
    tags = tuple(
        tag.but(id=update.new_id(), relationship=tag.relationship and bonds[tag.relationship].id)
        for tag in portable(old).tags
        if not tag.relationship or tag.relationship in bonds
    )
    new = _with_sheet_of(old, seat).but(
        todo=(),
        name=creation.unique_name(update, old.name, seat.id),
        role=seat.role or old.role,
        tags=tags,
        damage=Tracks(),
        strategies=tuple(strategy.but(id=update.new_id()) for strategy in old.strategies),
        relationships=tuple(bonds.values()),
    )
    update.put(new)
    update.log(CharacterMade(new))


def _take_dream(update: CampaignUpdate, text: str) -> None:
    road = update.state.map
    if road.dream:
        raise Stale("The table has chosen its Dream meanwhile. Press Quick start again.")
    # A pitch stays its author's, and a ready-made Dream is nobody's.
    offered = [*(one.text for one in road.pitches), *(Words(str(one)) for one in DREAMS)]
    dream = kept(update.ctx.words(text, Phrase("A Dream"), LINE), offered)
    update.set(map=road.with_dream(dream))
    update.log(DreamChosen(dream))


def _finish(update: CampaignUpdate, seat: Character) -> None:
    """Finish a character from an archetype, keeping every part that was written."""
    model, todo = _archetype(update, seat), seat.todo
    new = seat.but(todo=(), role=seat.role or _worded(model.role))
    if SheetPart.NAME in todo:
        taken = [one.name for one in update.state.whole_cast.values()]
        new = new.but(name=free_name(_worded(model.name), taken))
    if SheetPart.HEALTH in todo:
        new = new.but(health=Tracks(*model.health), damage=Tracks())
    if SheetPart.SOUL in todo:
        new = new.but(imagine=model.imagine, reason=creation.SOUL_POINTS - model.imagine)
    if SheetPart.STRATEGIES in todo:
        rated = zip(_strategies(model, seat), (7, 6, 5), strict=True)
        new = new.but(strategies=tuple(Strategy(update.new_id(), s, n) for s, n in rated))
    if SheetPart.BELONGINGS in todo:
        new = new.but(belongings=(_worded(model.belonging),))
    if SheetPart.TAGS in todo:
        for text in model.tags:
            new = _with_tag(update, new, text, TagKind.OWN)
    if SheetPart.RELATIONSHIPS in todo:
        for name, text in model.relationships:
            bond = Relationship(update.new_id(), _worded(name))
            new = new.but(relationships=(*new.relationships, bond))
            new = _with_tag(update, new, text, TagKind.RELATIONSHIP, bond.id)
    update.put(new)
    update.log(CharacterMade(new))


def _with_tag(
    update: CampaignUpdate,
    character: Character,
    phrase: Phrase,
    kind: TagKind,
    relationship: int = 0,
) -> Character:
    text = _worded(phrase)
    if named(text, character.tags, lambda tag: tag.text):
        return character
    tag = Tag(update.new_tag(character, text).id, text, kind, relationship)
    return character.but(tags=(*character.tags, tag))


def _worded(phrase: Phrase) -> Words:
    """In the language of whoever pressed. From then on it is text on a sheet, like any other."""
    return Words(str(phrase)[:NAME].strip())


def _archetype(update: CampaignUpdate, seat: Character) -> Archetype:
    """The archetype that overlaps least with the table's, preferring one that suits the Role.

    If it doesn't suit what the player has said of the character, it lends only its name.
    """
    others = update.state.whole_cast.values()
    taken = {words for one in others for words in (one.name, *(s.name for s in one.strategies))}

    def is_taken(phrase: Phrase) -> bool:
        return phrase.message in taken or str(phrase) in taken

    def order(model: Archetype) -> tuple[int, bool]:
        used = 2 * is_taken(model.name) + sum(map(is_taken, model.strategies))
        # Halving ignores a single shared Strategy, which may be a coincidence.
        return used // 2, not _suits(model, seat)

    model = min(ARCHETYPES, key=order)
    if _suits(model, seat) or not (seat.role or seat.strategies):
        return model
    return NEUTRAL._replace(name=model.name)


def _suits(model: Archetype, seat: Character) -> bool:
    if not seat.role:
        return False
    hints = re.split("[,，、]", folded(f"{model.suits.message},{model.suits}"))
    role, words = folded(seat.role), words_in(seat.role)
    # A short word turns up inside others by chance, unless its script has no spaces.
    return any(
        hint in words or (hint in role and (len(hint) > 4 or hint >= "\u2e80"))
        for hint in filter(None, map(str.strip, hints))
    )


def _strategies(model: Archetype, seat: Character) -> list[Words]:
    """A Role that the archetype doesn't suit becomes the best Strategy itself."""
    names = [_worded(strategy) for strategy in model.strategies]
    spoken_for = (*names, *Stock, *map(term, Stock))
    if not seat.role or _suits(model, seat) or any(same(seat.role, s) for s in spoken_for):
        return names
    return [seat.role, *names[:-1]]


MOVES = [
    rule(QuickStart, quick_start, Phrase("Quick start")),
    rule(FillIn, fill_in, Phrase("Quick start")),
    rule(ReuseCharacter, reuse, Phrase("a reused character")),
]

"""Writing on a character's sheet, a part at a time.

Until it is first played, its player may write any part under the rules of creation. They may
always reword it. The GM may write anything, at any time. Edits in play are announced.
"""

from collections.abc import Sequence
from enum import StrEnum

from engine.chaser.characters import creation
from engine.chaser.model.changes import changes
from engine.chaser.model.character import Character, Relationship, SheetPart, Strategy, Tag, TagKind
from engine.chaser.model.events import CharacterMade, Edited
from engine.chaser.model.names import term
from engine.chaser.model.terms import (
    MAX_BELONGINGS,
    MAX_RATING,
    MAX_RELATIONSHIPS,
    MAX_STRATEGIES,
    MAX_TAGS,
    Number,
)
from engine.chaser.model.update import (
    STRATEGY_TWICE,
    TAG_TWICE,
    CampaignUpdate,
    damage_leaving,
    distinct,
    kept,
    within,
)
from engine.game import Move
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal
from engine.words import LINE, NAME, named

_ALLY_PARTS = (SheetPart.NAME, SheetPart.TAGS, SheetPart.HEALTH)


class WriteName(Move, frozen=True):
    character: int
    name: str
    # What is None stays as it is.
    role: str | None = None
    pronouns: str | None = None
    about: str | None = None


class WriteTags(Move, frozen=True):
    """All of a character's Tags of one kind. Relationship Tags go with their Relationships."""

    character: int
    tags: tuple[str, ...]
    kind: TagKind = TagKind.OWN


class RateHealth(Move, frozen=True):
    character: int
    mind: int
    body: int
    spirit: int


class RateSoul(Move, frozen=True):
    character: int
    imagine: int
    reason: int


class WriteStrategies(Move, frozen=True):
    character: int
    strategies: tuple[tuple[str, int], ...]  # name and rating


class WriteRelationships(Move, frozen=True):
    character: int
    relationships: tuple[tuple[str, str, bool], ...]  # name, Tag, whether an Organization


class WriteBelongings(Move, frozen=True):
    character: int
    belongings: tuple[str, ...]


class SetCondition(Move, frozen=True):
    """The numbers that change in play. What is None stays as it is."""

    character: int
    belief: int | None = None
    wealth: int | None = None
    left: tuple[int, int, int] | None = None  # Mind, Body, Spirit


class WriteEveryTag(Move, frozen=True):
    """The GM's edit of several kinds of Tag at once."""

    character: int
    tags: tuple[tuple[TagKind, tuple[str, ...]], ...]


class Rights(StrEnum):
    """How much of a sheet someone may change."""

    CREATE = "create"
    REWORD = "reword"
    FREE = "free"


def rights_of(gms: tuple[int, ...], user: int, character: Character) -> Rights | None:
    """A GM makes their own character under the same rules as anyone."""
    if user == character.player and not (character.played or character.ally):
        return Rights.CREATE
    if user in gms:
        return Rights.FREE
    return Rights.REWORD if user == character.player else None


def parts_for(character: Character, rights: Rights) -> list[SheetPart]:
    """What may be edited with these rights."""
    parts = _ALLY_PARTS if character.ally else tuple(SheetPart)
    wordless = (SheetPart.HEALTH, SheetPart.SOUL) if rights is Rights.REWORD else ()
    return [part for part in parts if part not in wordless]


def write_name(update: CampaignUpdate, move: WriteName) -> None:
    old, _ = _editable(update, move.character, SheetPart.NAME)
    new = old.but(name=kept(creation.unique_name(update, move.name, old.id), [old.name]))
    for field, typed, what, limit in (
        ("role", move.role, Phrase("A Role"), NAME),
        ("pronouns", move.pronouns, Phrase("Pronouns"), NAME),
        ("about", move.about, Phrase("A description"), LINE),
    ):
        if typed is not None:
            words = update.ctx.words(typed, what, limit, optional=True)
            new = new.but(**{field: kept(words, [getattr(old, field)])})
    _save(update, old, new, SheetPart.NAME)


def write_tags(update: CampaignUpdate, move: WriteTags) -> None:
    old, rights = _editable(update, move.character, SheetPart.TAGS)
    if move.kind is not TagKind.OWN:
        update.gm_only(Phrase("Only the GM can write that kind of Tag."))
    if SheetPart.TAGS in old.todo or len(move.tags) != len(old.tags_of(TagKind.OWN)):
        if rights is Rights.CREATE:
            creation.check_tags(move.tags)
        elif rights is Rights.REWORD:
            raise Refusal(
                "{name} is in play. You can reword, but only the GM can add or remove "
                "Tags, unless the table votes.",
                name=old.called,
            )
    part = SheetPart.TAGS if move.kind is TagKind.OWN else None
    _save(update, old, _retagged(update, old, [(move.kind, move.tags)]), part)


def write_every_tag(update: CampaignUpdate, move: WriteEveryTag) -> None:
    update.gm_only(Phrase("Only the GM can write those Tags."))
    old = update.character(move.character)
    new = _retagged(update, old, move.tags)
    _save(update, old, new, SheetPart.TAGS if new.tags_of(TagKind.OWN) else None)


def rate_health(update: CampaignUpdate, move: RateHealth) -> None:
    old, rights = _editable(update, move.character, SheetPart.HEALTH)
    health = creation.rated_health((move.mind, move.body, move.spirit))
    if rights is Rights.CREATE:
        creation.check_health(health)
    elif rights is Rights.REWORD:
        raise Refusal(
            "{name} is in play. You can reword, but only the GM can change Health.", name=old.called
        )
    new = old.but(health=health, damage=old.damage.up_to(health))
    _save(update, old, new, SheetPart.HEALTH)


def rate_soul(update: CampaignUpdate, move: RateSoul) -> None:
    old, rights = _editable(update, move.character, SheetPart.SOUL)
    new = old.but(
        imagine=within(move.imagine, term(Number.IMAGINE)),
        reason=within(move.reason, term(Number.REASON)),
    )
    if rights is Rights.CREATE:
        creation.check_soul(new)
    elif rights is Rights.REWORD:
        raise Refusal(
            "{name} is in play. You can reword, but only the GM can change Soul Skills.",
            name=old.called,
        )
    _save(update, old, new, SheetPart.SOUL)


def write_strategies(update: CampaignUpdate, move: WriteStrategies) -> None:
    old, rights = _editable(update, move.character, SheetPart.STRATEGIES)
    _at_most(
        move.strategies,
        MAX_STRATEGIES,
        Phrase("A character can have at most {limit} Strategies. That is {count}."),
    )
    strategies = []
    for text, rating in move.strategies:
        name = creation.strategy_name(update, text)
        twin = named(name, old.strategies, lambda one: one.name)
        key = twin.id if twin else update.new_id()
        name = kept(name, (one.name for one in old.strategies))
        strategies.append(
            Strategy(key, name, within(rating, Phrase("The rating of {name}", name=name)))
        )
    distinct((one.name for one in strategies), STRATEGY_TWICE)
    if _ratings(strategies) != _ratings(old.strategies):
        if rights is Rights.CREATE:
            creation.check_strategies(strategies, update.state.settings)
        elif rights is Rights.REWORD:
            raise Refusal(
                "{name} is in play. You can reword, but only the GM can add, remove or "
                "re-rate Strategies.",
                name=old.called,
            )
    _save(update, old, old.but(strategies=tuple(strategies)), SheetPart.STRATEGIES)


def write_relationships(update: CampaignUpdate, move: WriteRelationships) -> None:
    old, rights = _editable(update, move.character, SheetPart.RELATIONSHIPS)
    _at_most(
        move.relationships,
        MAX_RELATIONSHIPS,
        Phrase("A character can have at most {limit} Relationships. That is {count}."),
    )
    new = old.but(relationships=(), tags=tuple(tag for tag in old.tags if not tag.relationship))
    for name, tag, organization in move.relationships:
        new = related(update, new, name, tag, organization, old)
    if _shape(new) != _shape(old):
        if rights is Rights.CREATE:
            creation.check_relationships(new)
        elif rights is Rights.REWORD:
            raise Refusal(
                "{name} is in play. You can reword, but only the GM can add or remove "
                "Relationships, Organizations or their Tags.",
                name=old.called,
            )
    _save(update, old, new, SheetPart.RELATIONSHIPS)


def write_belongings(update: CampaignUpdate, move: WriteBelongings) -> None:
    old, rights = _editable(update, move.character, SheetPart.BELONGINGS)
    _at_most(
        move.belongings,
        MAX_BELONGINGS,
        Phrase("A character can have at most {limit} Belongings. That is {count}."),
    )
    reworded = old.belongings and len(move.belongings) == len(old.belongings)
    if rights is Rights.CREATE and not reworded:
        creation.check_belongings(move.belongings)
    items = [
        kept(update.ctx.words(text, Phrase("A Belonging")), old.belongings)
        for text in move.belongings
    ]
    distinct(items, Phrase("“{name}” is there twice. Give each Belonging its own name."))
    _save(update, old, old.but(belongings=tuple(items)), SheetPart.BELONGINGS)


def set_condition(update: CampaignUpdate, move: SetCondition) -> None:
    update.gm_only(Phrase("Only the GM can change Belief, Wealth or the Health that is left."))
    old = new = update.character(move.character)
    if old.ally and (move.belief is not None or move.wealth is not None):
        raise Refusal("An ally has no Belief or Wealth.")
    if move.belief is not None:
        new = new.but(belief=within(move.belief, term(Number.BELIEF), 0))
    if move.wealth is not None and move.wealth != old.wealth_now:
        new = new.but(wealth=within(move.wealth, term(Number.WEALTH)), stretched=0)
    if move.left is not None:
        new = new.but(damage=damage_leaving(move.left, old.health))
    _save(update, old, new, None)


def related(
    update: CampaignUpdate,
    character: Character,
    text: str,
    tag_text: str,
    organization: bool,
    old: Character,
) -> Character:
    """`character` with one more Relationship. What `old` had under the same words is kept."""
    name = update.ctx.words(text, Phrase("A Relationship"))
    distinct(
        [*(bond.name for bond in character.relationships), name],
        Phrase("“{name}” is there twice. Give each Relationship its own name."),
    )
    twin = next((bond for bond in old.relationships if bond.name == name), None)
    bond = (twin or Relationship(update.new_id(), name)).but(organization=organization)
    tags = character.tags
    if tag_text.strip():
        tag = _tag(update, character, tag_text, TagKind.RELATIONSHIP, old)
        tags = (*tags, tag.but(relationship=bond.id))
    return character.but(relationships=(*character.relationships, bond), tags=tags)


def _editable(
    update: CampaignUpdate, character: int, part: SheetPart
) -> tuple[Character, Rights | None]:
    old = update.own(
        character, Phrase("Only {name}'s player or the GM can edit that sheet."), or_gm=True
    )
    if old.ally and part not in _ALLY_PARTS:
        raise Refusal("An ally has only a name, Tags and Health.")
    return old, rights_of(update.state.gms, update.ctx.actor, old)


def _save(update: CampaignUpdate, old: Character, new: Character, part: SheetPart | None) -> None:
    new = new.but(todo=tuple(other for other in old.todo if other is not part))
    if not old.played:
        # Only the difference, so that a Wealth set by the GM survives.
        scratched = creation.starting_wealth(new) - creation.starting_wealth(old)
        new = new.but(wealth=max(1, min(MAX_RATING, new.wealth + scratched)))
    made = changes(old, new)
    if old.ready and not made:
        raise Refusal("That changes nothing.")
    update.put(new)
    if new.ready and not old.ready:
        update.log(CharacterMade(new))
    creating = part and rights_of(update.state.gms, update.ctx.actor, old) is Rights.CREATE
    if made and not creating and (update.by_gm or old.played):
        update.announce(Edited(update.ctx.actor, made, update.by_gm))
    elif old.ready:
        update.log(Edited(update.ctx.actor, made))


def _retagged(
    update: CampaignUpdate, old: Character, written: Sequence[tuple[TagKind, Sequence[str]]]
) -> Character:
    kinds = {kind for kind, _ in written}
    if TagKind.RELATIONSHIP in kinds:
        raise Refusal("A Relationship's Tag is edited with the Relationship.")
    new = old.but(tags=tuple(tag for tag in old.tags if tag.kind not in kinds))
    for kind, texts in written:
        _at_most(
            texts, MAX_TAGS, Phrase("A character can have at most {limit} Tags. That is {count}.")
        )
        distinct((update.ctx.words(text, Phrase("A Tag")) for text in texts), TAG_TWICE)
        for text in texts:
            new = new.but(tags=(*new.tags, _tag(update, new, text, kind, old)))
    return new


def _tag(
    update: CampaignUpdate, character: Character, text: str, kind: TagKind, old: Character
) -> Tag:
    # An unchanged Tag keeps its id, so that an open check still knows it was used.
    fresh = update.new_tag(character, text, kind)
    twin = next((tag for tag in old.tags if tag.text == fresh.text), None)
    if kind is TagKind.DOUBT and update.spot.private and not twin:
        raise Refusal(
            "Everyone would read that Doubt Tag, and this place is hidden. "
            "Write it from the campaign's own channel."
        )
    return Tag(twin.id, twin.text, kind) if twin else fresh


def _at_most(things: Sequence[object], limit: int, otherwise: Phrase) -> None:
    if len(things) > limit:
        raise Refusal(otherwise.message, limit=limit, count=len(things))


def _ratings(strategies: Sequence[Strategy]) -> list[int]:
    return [strategy.rating for strategy in strategies]


def _shape(character: Character) -> list[tuple[bool, bool]]:
    tagged = {tag.relationship for tag in character.tags}
    return [(bond.organization, bond.id in tagged) for bond in character.relationships]


MOVES = [
    rule(WriteName, write_name, Phrase("an edit to a name")),
    rule(WriteTags, write_tags, Phrase("an edit to Tags")),
    rule(WriteEveryTag, write_every_tag, Phrase("an edit to Tags")),
    rule(RateHealth, rate_health, Phrase("an edit to Health")),
    rule(RateSoul, rate_soul, Phrase("an edit to Soul Skills")),
    rule(WriteStrategies, write_strategies, Phrase("an edit to Strategies")),
    rule(WriteRelationships, write_relationships, Phrase("an edit to Relationships")),
    rule(WriteBelongings, write_belongings, Phrase("an edit to Belongings")),
    rule(SetCondition, set_condition, Phrase("an edit to a sheet")),
]

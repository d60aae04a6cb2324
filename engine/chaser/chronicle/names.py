"""The table's list of people and places. Every Relationship is on it from the start."""

from typing import NamedTuple

from engine.chaser.model.state import MAX_KNOWN, Campaign, Known
from engine.chaser.model.update import CampaignUpdate, found, kept, without
from engine.game import Move
from engine.language import Phrase
from engine.moves import Undoing, rule
from engine.refusal import Refusal
from engine.words import LINE, folded, named


class WriteKnown(Move, frozen=True):
    name: str
    note: str = ""
    place: bool = False
    instead_of: int = 0  # the one being edited


class ForgetKnown(Move, frozen=True):
    known: int


class NameRow(NamedTuple):
    known: Known  # its id is 0 if it is only a Relationship
    close_to: tuple[str, ...] = ()  # the characters who have it as a Relationship
    relationship: int = 0  # the id of one of those


def listing(state: Campaign) -> list[NameRow]:
    """People, then places, each by name."""
    rows = {folded(one.name): NameRow(one) for one in state.known.values()}
    for character in state.whole_cast.values():
        for bond in character.relationships:
            row = rows.get(folded(bond.name), NameRow(Known(0, bond.name)))
            rows[folded(bond.name)] = NameRow(row.known, (*row.close_to, character.called), bond.id)
    return sorted(rows.values(), key=lambda row: (row.known.place, folded(row.known.name)))


def may_edit(state: Campaign, user: int, one: Known) -> bool:
    return user == one.by or user in state.gms


def editable(state: Campaign, user: int, key: int) -> Known:
    one = found(state.known, key, Phrase("That is no longer on the list."))
    if not may_edit(state, user, one):
        raise Refusal("Only whoever added “{name}”, or the GM, can change it.", name=one.name)
    return one


def refuse_unless_adding(state: Campaign, user: int) -> None:
    if user not in state.everyone:
        raise Refusal("Only this campaign's players and GM can add people and places.")
    if len(state.known) >= MAX_KNOWN:
        raise Refusal("The list is full, at {limit} names. Remove one first.", limit=MAX_KNOWN)


def write(update: CampaignUpdate, move: WriteKnown) -> None:
    state, ctx = update.state, update.ctx
    name = ctx.words(move.name, Phrase("A name"))
    note = ctx.words(move.note, Phrase("The note"), LINE, optional=True)
    if move.instead_of:
        old = editable(state, ctx.actor, move.instead_of)
        new = old.but(name=kept(name, [old.name]), note=kept(note, [old.note]), place=move.place)
    else:
        refuse_unless_adding(state, ctx.actor)
        new = Known(update.new_id(), name, note, move.place, ctx.actor)
    if twin := named(name, without(state.known, new.id).values(), lambda one: one.name):
        raise Refusal("“{name}” is already on the list.", name=twin.name)
    update.set(known={**state.known, new.id: new})


def forget(update: CampaignUpdate, move: ForgetKnown) -> None:
    gone = editable(update.state, update.ctx.actor, move.known)
    update.set(known=without(update.state.known, gone.id))


MOVES = [
    rule(WriteKnown, write, Phrase("a change to people and places"), undo=Undoing.SKIPS),
    rule(ForgetKnown, forget, Phrase("a change to people and places"), undo=Undoing.SKIPS),
]

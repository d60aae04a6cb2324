"""`/chaser people`: the table's list of people and places."""

from cogs.chaser.chronicle.passages import read_button
from cogs.chaser.chronicle.reader import ACCENT
from cogs.chaser.chronicle.story import latest_campaign
from cogs.chaser.common.links import KNOWN, running
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import Here, after, campaign, chaser
from cogs.kit import Button, Choice, Form, Menu, Option, Route, Screen, Style, Tap, Text, tapped
from cogs.kit.text import lines, safe, tr
from cogs.kit.ui.pager import paged
from engine.chaser.chronicle import names as rules
from engine.chaser.chronicle.names import NameRow
from engine.chaser.model.state import MAX_KNOWN, Known
from engine.chaser.model.terms import BLANK
from engine.game import Move
from engine.refusal import Stale
from engine.words import LINE, NAME, same

WRITE = Route[int, int]("chaser.known.write")  # which one; 0 for a new one
CHANGE = Route[int]("chaser.known.change")  # a menu gives its id, or minus a Relationship's

PAGE = 5  # names


@chaser.command(description="The people and places of the story, which anyone can add to")
@tapped
async def people(tap: Tap) -> None:
    await show_page(tap, await latest_campaign(tap), 0)


@KNOWN.handler
async def show_page(tap: Tap, game_id: int, page: int) -> None:
    await tap.show(_screen(await campaign(tap, game_id), page))


def closeness(row: NameRow) -> str:
    return tr("A Relationship of {names}.", names=list(row.close_to)) if row.close_to else ""


def _screen(here: Here, page: int) -> Screen:
    table, viewer, rows = here.table, here.view.viewer, rules.listing(here.table)
    pager = paged(len(rows), page, KNOWN, here.id, size=PAGE)
    shown = pager.shown(rows)
    text = lines(
        "### " + tr("People and places"),
        *map(_line, shown),
        None if rows else tr("Nobody yet. Add the people you meet and the places you go."),
    )
    is_open = viewer in table.everyone and not table.finished
    has_room = is_open and len(table.known) < MAX_KNOWN
    buttons = [Button(tr("Add a name"), WRITE(here.id, 0), Style.PRIMARY)] if has_room else []
    buttons.append(read_button(here.id))
    options = [
        Option(row.known.name, str(row.known.id or -row.relationship))
        for row in shown
        if (is_open and rules.may_edit(table, viewer, row.known) if row.known.id else has_room)
    ]
    menu = Menu(tr("Change one"), CHANGE(here.id), options) if options else None
    return Screen(blocks=[text, pager.buttons(), menu, buttons], accent=ACCENT)


def _line(row: NameRow) -> str:
    one = row.known
    return lines(
        f"{'📍' if one.place else '👤'} **{safe(one.name)}**",
        safe(one.note) or None,
        f"-# {safe(closeness(row))}" if row.close_to else None,
    )


@CHANGE.handler
async def change(tap: Tap, game_id: int) -> None:
    if (key := chosen(tap.values)) >= 0:
        await write(tap, game_id, key)
        return
    here = await running(tap, game_id)
    row = next((row for row in rules.listing(here.table) if row.relationship == -key), None)
    if row is None:
        raise Stale("That is no longer on the list.")
    rules.refuse_unless_adding(here.table, tap.user_id)
    await tap.form(_form(game_id, row.known))


@WRITE.handler
async def write(tap: Tap, game_id: int, key: int) -> None:
    table = (await running(tap, game_id)).table
    if key:
        if not await tap.edit(_form(game_id, rules.editable(table, tap.user_id, key))):
            return
    elif not tap.filled:
        rules.refuse_unless_adding(table, tap.user_id)
        await tap.form(_form(game_id, Known(0, BLANK)))
        return
    name, kind = tap.fields.get("name", ""), tap.picks.get("kind", [])
    move: Move = rules.WriteKnown(name, tap.fields.get("note", ""), "place" in kind, key)
    if "remove" in kind:
        move = rules.ForgetKnown(key)
    here = await after(tap, game_id, move)
    places = (n for n, row in enumerate(rules.listing(here.table)) if same(row.known.name, name))
    await tap.show(_screen(here, next(places, 0) // PAGE))


def _form(game_id: int, one: Known) -> Form:
    kinds = [
        Option(tr("A person or a group"), "person", chosen=not one.place),
        Option(tr("A place"), "place", chosen=one.place),
    ]
    if one.id:
        kinds.append(Option(tr("Remove it from the list"), "remove"))
    fields: list[Text | Choice] = [
        Text("name", tr("Name"), one.name, limit=NAME),
        Text("note", tr("What to remember"), one.note, limit=LINE, required=False, long=True),
        Choice("kind", tr("What is it?"), kinds),
    ]
    return Form(tr("People and places"), WRITE(game_id, one.id), fields)

"""Writing, reading and deleting a server's own decks and tables. The two work alike."""

from typing import Any, Literal

import discord
from discord import app_commands
from msgspec.structs import replace

from cogs import uploads
from cogs.cards.finding import deck_commands
from cogs.cards.previews import preview
from cogs.cards.shelf import DECKS, TABLES, Library, may_change, owner, private_keys
from cogs.cards.wording import card_screen, footer
from cogs.kit import (
    Button,
    File,
    Form,
    Note,
    Route,
    Screen,
    Style,
    Tap,
    Text,
    Typing,
    suggests,
    tapped,
)
from cogs.kit.text import safe, tr, width
from cogs.kit.ui.pager import paged
from cogs.kit.workers import Job
from cogs.uploads import Step, Upload
from engine.cards.columns import ROLES
from engine.cards.reading import read
from engine.files import check_size, key
from engine.language import Phrase
from engine.spreadsheets.sources import LARGEST
from engine.words import ENTRY, NAME, tidy

What = Literal["deck", "table"]
Name = app_commands.Range[str, 1, NAME]

WRITE = Route[What, int]("library.write")
BROWSE = Route[What, int]("library.browse")
SHOW = Route[What, int, int]("library.show")
DOWNLOAD = Route[What, int]("library.download")
ANSWER = Route[int, Step, int]("library.answer")
RETYPE = Route[int]("library.retype")
SHARE = Route[What, int]("library.share")
DELETE = Route[What, int, bool]("library.delete")

_LIBRARIES: dict[What, Library[Any]] = {"deck": DECKS, "table": TABLES}
_ENTRIES_A_PAGE = 5
_NAMES_A_PAGE = 20


@suggests
async def own_decks(typing: Typing) -> list[str]:
    return typing.matching((await DECKS.names(typing)).values())


@deck_commands.command(
    name="write", description="Write or change a deck of your own, or upload one"
)
@app_commands.describe(
    name="A new name, or the deck to change", file="Text, CSV, Markdown or a workbook"
)
@app_commands.autocomplete(name=own_decks)
@tapped
async def write_deck(
    tap: Tap, name: Name | None = None, file: discord.Attachment | None = None
) -> None:
    await write(tap, "deck", name, file)


@deck_commands.command(description="This server's own decks: read, download or delete one")
@app_commands.describe(name="Which deck. Leave it out for the list")
@app_commands.autocomplete(name=own_decks)
@tapped
async def library(tap: Tap, name: str | None = None) -> None:
    await browse(tap, "deck", name)


async def write(tap: Tap, what: What, name: str | None, file: discord.Attachment | None) -> None:
    kept = _LIBRARIES[what]
    if file is None:
        await _edit(tap, what, await kept.find(tap, name or "") or 0, name or "")
        return
    name = name or file.filename.rsplit(".", 1)[0].replace("_", " ")[:NAME]
    check_size(file.size, LARGEST)
    found, data = await kept.find(tap, name) or 0, await tap.download(file)
    await _read(tap, Upload(tap.store.new_id(), what, data, file.filename, name, found))


@WRITE.handler
async def edit(tap: Tap, what: What, found: int) -> None:
    await _edit(tap, what, found)


async def _edit(tap: Tap, what: What, found: int, name: str = "") -> None:
    if found:
        name, body = await _LIBRARIES[what].load(tap, found, to_change=True)
        if width(text := body.as_text()) > ENTRY:
            await show(tap, what, found, 0)
            return
        is_sent = await tap.edit(_form(what, found, name, text))
    elif not (is_sent := bool(tap.filled)):
        # A new one is no edit: the name that the command filled in is saved even if left alone.
        await tap.form(_form(what, found, name, ""))
    if is_sent:
        await _read(tap, _typed(tap, Upload(tap.store.new_id(), what, b"", key=found)))


@RETYPE.handler
async def retype(tap: Tap, upload_id: int) -> None:
    upload = await uploads.waiting(tap, upload_id)
    if tap.filled:
        await _read(tap, _typed(tap, upload), was_asked=True)
    else:
        form = _form(_what(upload), upload.key, upload.name, upload.data.decode())
        await tap.form(replace(form, id=RETYPE(upload_id)))


def _typed(tap: Tap, upload: Upload) -> Upload:
    data = tap.fields["entries"].encode(errors="replace")
    return Upload(upload.id, upload.what, data, name=tap.fields["name"], key=upload.key)


def _what(upload: Upload) -> What:
    return "deck" if upload.what == "deck" else "table"


def _form(what: What, found: int, name: str, text: str) -> Form:
    if what == "deck":
        title, label = tr("Write a deck"), tr("Cards, one to a line")
        note = tr("`Storm: Lose a day.` gives a card a text. `3x Calm` makes three copies.")
        example = tr("Storm: Lose a day.\n3x Calm\nStranger on the road")
    else:
        title, label = tr("Write a table"), tr("Results, one to a line")
        note = tr(
            "Start lines with ranges like `1-3` or weights like `3x`, or with neither for even "
            "chances. A first line like `2d6` says what to roll. Dice in a result are rolled."
        )
        example = tr("1-3 Nothing stirs\n4-5 2d4 wolves\n6 A lost pedlar")
    boxes = [
        Text("name", tr("Name"), name, limit=NAME),
        Text("entries", label, text, placeholder=example, long=True),
    ]
    return Form(title, WRITE(what, found), [*boxes, Note(note)])


@ANSWER.handler
async def answer(tap: Tap, upload_id: int, step: Step, number: int) -> None:
    if upload := await uploads.answered(tap, upload_id, step, number):
        await _read(tap, upload, step, was_asked=True)


async def _read(
    tap: Tap, upload: Upload, step: Step | None = None, *, was_asked: bool = False
) -> None:
    """Save what is fully understood, or was agreed to. Ask about anything else."""
    what, name, found = _what(upload), tidy(upload.name, Phrase("A name")), upload.key
    kept = _LIBRARIES[what]
    before = (await kept.load(tap, found, to_change=True))[1] if found else None
    with Job(tap.user_id) as job:
        body, inquiry = await job.run(
            read, kept.make, upload.data, upload.filename, upload.answers, tap.user_id, before
        )
    # The server may have no other copy of what an upload replaces.
    old = [File("replaced.csv", before.as_csv())] if before and upload.filename else []
    if old and not _may_attach(tap):
        old = []
        inquiry.doubts.append(
            Phrase("This replaces {name}, and I may not attach a copy of that here.", name=name)
        )
    is_hidden = bool(tap.place.guild_id) and not tap.everyone_sees
    if (
        is_hidden
        and before
        and upload.filename
        and found not in await private_keys(tap.store, owner(tap))
    ):
        inquiry.doubts.append(Phrase("This replaces {name}, which everyone can read.", name=name))
    if body is None or not uploads.is_agreed(step, inquiry):
        shown = await preview(tap, name, body) if body else []
        edit = [] if upload.filename else [Button(tr("Edit"), RETYPE(upload.id))]
        await uploads.ask(tap, ANSWER, upload, inquiry, ROLES, shown, *edit)
        return
    found = await kept.save(tap, found, name, body, private=is_hidden)
    if was_asked:
        await uploads.keep(tap, None)
    notes = [tr("Saved.")]
    if before and what == "deck":
        notes.append(tr("A channel that has this deck gets the change at its next whole shuffle."))
    await tap.show(replace(await _screen(tap, what, found, 0, *notes), files=old))


@SHARE.handler
async def share(tap: Tap, what: What, found: int) -> None:
    await _LIBRARIES[what].share(tap, found)
    await tap.show(
        await _screen(tap, what, found, 0, tr("Everyone on this server can use it now."))
    )


def _may_attach(tap: Tap) -> bool:
    return not tap.place.guild_id or tap.interaction.app_permissions.attach_files


async def browse(tap: Tap, what: What, name: str | None) -> None:
    if name:
        await show(tap, what, await _LIBRARIES[what].key_of(tap, name), 0)
    else:
        await list_names(tap, what, 0)


@BROWSE.handler
async def list_names(tap: Tap, what: What, page: int) -> None:
    names = [*(await _LIBRARIES[what].names(tap)).values()]
    pager = paged(len(names), page, BROWSE, what, size=_NAMES_A_PAGE)
    if what == "deck":
        heading = tr("**Decks written here**") if names else tr("**No deck is written here yet.**")
        hint = tr("`/deck library` with a name opens one. `/deck write` takes a file too.")
    else:
        heading = (
            tr("**Tables written here**") if names else tr("**No table is written here yet.**")
        )
        hint = tr("`/table list` with a name opens one. `/table write` takes a file too.")
    new = Button(tr("Write one"), WRITE(what, 0), Style.PRIMARY)
    blocks = [heading, safe(", ".join(pager.shown(names))), footer(None, hint)]
    await tap.show(card_screen(blocks, [pager.buttons(), new]))


@SHOW.handler
async def show(tap: Tap, what: What, found: int, page: int = 0) -> None:
    await tap.show(await _screen(tap, what, found, page))


async def _screen(tap: Tap, what: What, found: int, page: int, *notes: str) -> Screen:
    """Its entries as they were read, so that a misreading is noticed before play."""
    name, body = await _LIBRARIES[what].load(tap, found)
    heading, *entries = await preview(tap, name, body)
    if what == "deck":
        use = tr("To use it, choose it as the `deck` in `/draw` and `/deck`.")
    else:
        use = tr("`/table roll` rolls on it.")
    pager = paged(len(entries), page, SHOW, what, found, size=_ENTRIES_A_PAGE)
    blocks = [*notes, heading, *pager.shown(entries), footer(None, use)]
    buttons = []
    if found in await private_keys(tap.store, owner(tap)):
        blocks.append(tr("🔒 Only you can see it, as it was written where not everyone can."))
        buttons.append(Button(tr("Share with the server"), SHARE(what, found)))
    if width(body.as_text()) > ENTRY:
        note = tr("It is too long for a form. To change it, download it and upload it again.")
        blocks.append(footer(None, note))
    elif may_change(tap, name):
        buttons.append(Button(tr("Edit"), WRITE(what, found)))
    if _may_attach(tap):
        buttons.append(Button(tr("Download"), DOWNLOAD(what, found)))
    if may_change(tap, name):
        buttons.append(Button(tr("Delete…"), DELETE(what, found, False)))
    return card_screen(blocks, [pager.buttons(), *buttons])


@DOWNLOAD.handler
async def download(tap: Tap, what: What, found: int) -> None:
    name, body = await _LIBRARIES[what].load(tap, found)
    await tap.reply(Screen(safe(name), files=[File(f"{key(name) or what}.csv", body.as_csv())]))


@DELETE.handler
async def delete(tap: Tap, what: What, found: int, is_sure: bool) -> None:
    name, _ = await _LIBRARIES[what].load(tap, found, to_change=True)
    if is_sure:
        await _LIBRARIES[what].delete(tap.store, owner(tap), found)
        await tap.show(tr("{name} is deleted.", name=safe(name)))
        return
    blocks = [
        tr("**Delete {name} for everyone?** This can't be undone.", name=safe(name)),
        tr("A channel that has this deck keeps its copy until `/deck remove`.")
        if what == "deck"
        else None,
    ]
    buttons = [
        Button(tr("Keep it"), SHOW(what, found, 0), Style.PRIMARY),
        Button(tr("Delete it"), DELETE(what, found, True), Style.DANGER),
    ]
    await tap.show(card_screen(blocks, buttons))

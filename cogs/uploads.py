"""The question that is asked before a table, a deck or a pack is saved on a guess."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cogs.kit import Block, Button, Control, Divider, Menu, Option, Route, Screen, Style, Tap
from cogs.kit.text import safe, tr
from cogs.kit.ui.pager import paged
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.language import Phrase
from engine.refusal import Refusal
from engine.spreadsheets.model import SKIP, Answers, Inquiry
from engine.store import Kind
from engine.store.shelf import document_name

Step = Literal["save", "cancel", "table", "tables", "column", "role", "headed", "page"]
Answer = Route[int, Step, int]  # an upload's id, a step, and that step's number

_ENTRIES_A_PAGE = 5
_DOUBTS_SHOWN = 6


class Upload(Struct, frozen=True):
    """What somebody sent, while it waits for their answers."""

    id: int
    what: str
    data: bytes
    filename: str = ""  # none, if it was typed
    name: str = ""
    key: int = 0  # of what it replaces
    answers: Answers = Answers()
    column: int | None = None  # the one whose role is on offer
    page: int = 0
    tables_page: int = 0


# A person has one on each server, until they save it, cancel it or send another.
WAITING = Kind("waiting-upload", Upload)


async def waiting(tap: Tap, upload_id: int) -> Upload:
    upload = await tap.store.shelf.get(WAITING, tap.user_id, document_name(tap.place.guild_id))
    if upload is None or upload.id != upload_id:
        raise Refusal("That was saved or cancelled, or you have sent another since.")
    return upload


async def keep(tap: Tap, upload: Upload | None) -> None:
    await tap.store.shelf.put(WAITING, tap.user_id, upload, document_name(tap.place.guild_id))


async def answered(tap: Tap, upload_id: int, step: Step, number: int) -> Upload | None:
    """The upload with this answer applied, or None once it is cancelled."""
    upload = await waiting(tap, upload_id)
    answers, chosen = upload.answers, next(iter(tap.values), "")
    match step:
        case "cancel":
            await keep(tap, None)
            await tap.show(tr("Nothing was saved."))
            return None
        case "table" if chosen.isdecimal():
            return replace(upload, answers=Answers(int(chosen)), column=None, page=0)
        case "column" if chosen.isdecimal():
            return replace(upload, column=int(chosen))
        case "role":
            answers = replace(answers, roles=answers.roles | {number: chosen})
            return replace(upload, answers=answers, column=None)
        case "headed":
            return replace(upload, answers=replace(answers, headed=bool(number)))
        case "page":
            return replace(upload, page=number)
        case "tables":
            return replace(upload, tables_page=number)
    return upload


def is_agreed(step: Step | None, inquiry: Inquiry) -> bool:
    """An upload that raised no doubt needs no answer. Once asked, its sender must press Save."""
    return step == "save" if step else not inquiry.doubts


def is_complete(inquiry: Inquiry) -> bool:
    return not inquiry.fault and all(column.role for column in inquiry.columns)


async def ask(
    tap: Tap,
    route: Answer,
    upload: Upload,
    inquiry: Inquiry,
    roles: Mapping[str, Phrase],
    preview: Sequence[str],
    *more: Button,
) -> None:
    """`preview` is a heading and then each entry, as they would be saved."""
    await keep(tap, upload)
    pager = paged(len(preview[1:]), upload.page, route, upload.id, "page", size=_ENTRIES_A_PAGE)
    blocks: list[Block] = [
        tr("**Nothing is saved yet.** Is this what you meant?"),
        *(f"- {safe(str(doubt))}" for doubt in inquiry.doubts[:_DOUBTS_SHOWN]),
        tr("Answer these to see the rest.") if inquiry.doubts[_DOUBTS_SHOWN:] else None,
        Divider(),
        f"⚠️ {safe(str(inquiry.fault))}" if inquiry.fault else None,
        *preview[:1],
        *pager.shown(preview[1:]),
    ]
    buttons = list(more)
    if is_complete(inquiry):
        buttons.insert(0, Button(tr("Save it so"), route(upload.id, "save", 0), Style.PRIMARY))
    if inquiry.headed is not None:
        label = tr("First line is an entry") if inquiry.headed else tr("First line is a heading")
        buttons.append(Button(label, route(upload.id, "headed", int(not inquiry.headed))))
    buttons.append(Button(tr("Cancel"), route(upload.id, "cancel", 0)))
    menus = [*_tables(route, upload, inquiry), *_columns(route, upload, inquiry, roles)]
    await tap.show(Screen(blocks=blocks, controls=[pager.buttons(), *menus, buttons]))


def _tables(route: Answer, upload: Upload, inquiry: Inquiry) -> list[Control]:
    if not inquiry.sheets:
        return []
    names, chosen = inquiry.sheets, upload.answers.sheet
    pager = paged(len(names), upload.tables_page, route, upload.id, "tables", size=MOST_OPTIONS)
    options = [Option(f"{n + 1}. {names[n]}", str(n), chosen=n == chosen) for n in pager.span]
    return [Menu(tr("Which table?"), route(upload.id, "table", 0), options), pager.buttons()]


def _columns(
    route: Answer, upload: Upload, inquiry: Inquiry, roles: Mapping[str, Phrase]
) -> list[Control]:
    worded = {role: str(phrase) for role, phrase in roles.items()} | {SKIP: tr("Leave it out")}
    # Those in doubt come first, so that the one menu reaches them all in turn.
    columns = sorted(inquiry.columns, key=lambda column: column.is_sure)[:MOST_OPTIONS]
    picked = [column for column in columns if column.place == upload.column]
    menus: list[Control] = []
    for column in (picked or [column for column in columns if not column.is_sure])[:1]:
        question = tr("What is “{column}”?", column=column.label)
        options = [Option(label, role) for role, label in worded.items()]
        menus.append(Menu(question, route(upload.id, "role", column.place), options))
    if len(columns) > 1:
        options = [Option(c.label, str(c.place), worded.get(c.role, c.sample)) for c in columns]
        menus.append(Menu(tr("Change another column…"), route(upload.id, "column", 0), options))
    return menus

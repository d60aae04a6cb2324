"""What the GM reads and writes at the desk: the GM sheet, notes and what to prepare."""

from collections.abc import AsyncIterator, Iterator

from cogs.chaser.campaign.desk import GM_ONLY, show_desk
from cogs.chaser.campaign.routes import ACCENT, GM_SHEET, NOTES
from cogs.chaser.characters import parts
from cogs.chaser.common.links import PREP, PREPARED, as_gm, desk_button
from cogs.chaser.common.reading import chosen
from cogs.chaser.common.table import Here, after
from cogs.chaser.common.wording import (
    dream_line,
    menu_label,
    name_of,
    road,
)
from cogs.kit import Button, Control, Form, Menu, Option, Route, Screen, Style, Tap, Text
from cogs.kit.text import clip, lines, mention, pages, quote, safe, tr
from cogs.kit.ui.pager import paged
from engine.chaser.campaign.desk import WriteNotes, WritePrep
from engine.chaser.characters.sheets import Rights, parts_for
from engine.chaser.model.character import Character
from engine.chaser.rules import RULES
from engine.language import Phrase
from engine.words import ENTRY, LINE

TURN_TO = Route[int]("chaser.desk.sheet.page")
PLAN = Route[int]("chaser.desk.plan")

_PREPARE = Phrase("Only the GM can prepare a session.")
_QUESTIONS = {
    "milestone": Phrase("Which Milestone is next?"),
    "challenges": Phrase("What Challenges are in its way?"),
    "entrance": Phrase("How will you bring them in?"),
    "relationships": Phrase("Which Relationships play a part?"),
    "place": Phrase("Where does it happen?"),
}


@GM_SHEET.handler
async def sheet(tap: Tap, game_id: int, page: int) -> None:
    here = await as_gm(tap, game_id, GM_ONLY)
    named_pages = [
        (name, part) async for name, text in _sections(tap, here) for part in pages(text)
    ]
    pager = paged(len(named_pages), page, GM_SHEET, game_id)
    controls: list[Control] = [pager.buttons(leads=True), desk_button(game_id)]
    starts = [
        Option(name, str(n))
        for n, (name, _) in enumerate(named_pages)
        if n == 0 or named_pages[n - 1][0] != name
    ]
    if len(starts) > 2:
        controls.append(Menu(tr("Turn to…"), TURN_TO(game_id), starts))
    text = lines("### " + tr("GM sheet"), named_pages[pager.page][1].rstrip())
    await tap.show(Screen(text, controls, accent=ACCENT))


@TURN_TO.handler
async def turn_to(tap: Tap, game_id: int) -> None:
    await sheet(tap, game_id, chosen(tap.values))


async def _sections(tap: Tap, here: Here) -> AsyncIterator[tuple[str, str]]:
    table = here.table
    yield tr("Dream Map"), lines(dream_line(table.map.dream), *road(here.view.board))
    if visions := lines(*_visions(here)):
        yield tr("Vision Roll"), visions
    for one in table.characters.values():
        yield await menu_label(tap, one), lines(*_character(one))
    if table.desk.notes:
        yield tr("Notes"), lines(tr("**Notes**"), quote(table.desk.notes))


def _character(one: Character) -> Iterator[str]:
    role = tr("an ally") if one.ally else safe(one.role)
    away = "" if one.present else tr("away")
    yield " · ".join(filter(None, (name_of(one), role, mention(one.player), away)))
    yield from filter(None, (parts.written(one, part) for part in parts_for(one, Rights.FREE)))
    if not one.ally:
        yield tr("**Belief:** {belief}", belief=one.belief)


def _visions(here: Here) -> Iterator[str]:
    told = [one for one in here.table.vision.sights if one.obstacle] if here.table.vision else []
    if told:
        yield tr("**What they saw in the Vision Roll**")
    yield from (f"- {safe(s.name)}: {safe(s.obstacle)} → {safe(s.approach)}" for s in told)


@NOTES.handler
async def notes(tap: Tap, game_id: int) -> None:
    written = (await as_gm(tap, game_id, GM_ONLY)).table.desk.notes
    hint = tr("Only the GM and a co-GM see these.")
    box = Text("notes", tr("Notes"), written, hint, "", ENTRY, False, long=True)
    if await tap.edit(Form(tr("The GM's notes"), NOTES(game_id), [box])):
        await tap.play(RULES, game_id, WriteNotes(tap.fields.get("notes", "")))
        await show_desk(tap, game_id)


@PREP.handler
async def prep(tap: Tap, game_id: int) -> None:
    await tap.show(_prep(await as_gm(tap, game_id, _PREPARE)))


def _prep(here: Here) -> Screen:
    text = lines(
        tr("### Five things to prepare"),
        tr("A line for each is plenty."),
        *(
            f"**{question}** {safe(getattr(here.table.desk.prep, name)) or '…'}"
            for name, question in _QUESTIONS.items()
        ),
        *_visions(here),
    )
    buttons = [
        Button(tr("Write them"), PLAN(here.id), Style.PRIMARY),
        Button(tr("Challenges"), PREPARED(here.id)),
        desk_button(here.id),
    ]
    return Screen(text, buttons, accent=ACCENT)


@PLAN.handler
async def plan(tap: Tap, game_id: int) -> None:
    table = (await as_gm(tap, game_id, _PREPARE)).table
    written = table.desk.prep.but(milestone=table.desk.prep.milestone or table.map.ahead)
    hints = {
        "milestone": tr("On the map: {milestone}", milestone=clip(table.map.ahead, 60))
        if table.map.ahead
        else tr("Only the Dream is left."),
        "relationships": clip(
            " · ".join(b.name for s in table.seats for b in s.relationships), 100
        ),
    }
    boxes = [
        Text(name, str(question), getattr(written, name), hints.get(name, ""), "", LINE, False)
        for name, question in _QUESTIONS.items()
    ]
    if await tap.edit(Form(tr("Five things to prepare"), PLAN(game_id), boxes)):
        a, b, c, d, e = (tap.fields.get(name, "") for name in _QUESTIONS)
        await tap.show(_prep(await after(tap, game_id, WritePrep((a, b, c, d, e)))))

"""Reading a duel: its two journals, one entry, and the epilogues."""

from collections.abc import Iterator, Sequence

from cogs import prose
from cogs.kit import Beside, Block, Button, Screen, Tap
from cogs.kit.text import safe, tr
from cogs.kit.ui.pager import LAST, paged
from cogs.skate.common import phrases, routes
from cogs.skate.common.phrases import ACCENTS, DAWN_ACCENT, ICONS, SCAPES, small
from cogs.skate.common.reader import JournalReader
from cogs.skate.packs import library
from engine.refusal import Refusal
from engine.skate.journal.reading import readable_steps
from engine.skate.model.events import Entry
from engine.skate.model.pack import Pack, Scape
from engine.skate.model.state import SEATS
from engine.skate.model.update import seated
from engine.skate.model.views import BoardView, board_view
from engine.skate.rules import SKATE
from engine.words import NOBODY

PART = 1800  # characters of an entry on one screen

_Blocks = list[Block]


async def _reader(tap: Tap, game_id: int) -> JournalReader:
    return await JournalReader.of(tap, await tap.load(SKATE, game_id))


@routes.READ.handler
async def read(tap: Tap, game_id: int) -> None:
    """Opens at the other Alter's latest entry, or at their first once the duel has ended."""
    reader = await _reader(tap, game_id)
    page = 0 if reader.duel.ending else LAST
    if steps := readable_steps(reader.duel, reader.user):
        for seat in sorted(SEATS, key=lambda seat: seat == reader.seat):
            if entry := await reader.entry(steps[page], seat):
                await tap.reply(await _journal(tap, reader, entry.scape, page, 0, entry))
                return
    if reader.epilogue_seats:
        await tap.reply(await _epilogue(reader, 0, 0))
    else:
        await tap.reply(tr("The journals are empty. Entries appear once both have sealed a turn."))


@routes.JOURNAL.handler
async def turn_to(tap: Tap, game_id: int, scape: Scape, page: int) -> None:
    await turn_to_part(tap, game_id, scape, page, 0)


@routes.JOURNAL_PART.handler
async def turn_to_part(tap: Tap, game_id: int, scape: Scape, page: int, part: int) -> None:
    await tap.show(await _journal(tap, await _reader(tap, game_id), scape, page, part))


async def _journal(
    tap: Tap, reader: JournalReader, scape: Scape, page: int, part: int, entry: Entry | None = None
) -> Screen:
    """A page is one turn's entry. Give `entry` if it has been fetched already."""
    game_id, steps = reader.game_id, await _steps_in(reader, scape)
    pager = paged(len(steps), page, routes.JOURNAL, game_id, scape)
    if steps and entry is None:
        entry = await reader.entry_in(scape, steps[pager.page])
    parts: list[_Blocks] = (
        await _entry_parts(tap, reader, entry) if entry else [[tr("Nothing yet.")]]
    )
    pager = pager.in_parts(len(parts), part, routes.JOURNAL_PART, game_id, scape)

    other = tr("{scape} journal", scape=SCAPES[scape.other])
    more = [Button(other, routes.JOURNAL(game_id, scape.other, pager.page))]
    if reader.epilogue_seats:
        more.append(Button(tr("Epilogues"), routes.EPILOGUES(game_id, 0)))
    title = pager.titled(f"{ICONS[scape]} {tr('{scape} journal', scape=SCAPES[scape])}")
    controls = [pager.buttons(), more]
    return Screen(small(title), controls, blocks=parts[pager.part], accent=ACCENTS[scape])


async def _steps_in(reader: JournalReader, scape: Scape) -> Sequence[int]:
    steps = readable_steps(reader.duel, reader.user)
    if steps and reader.duel.ending and not await reader.entry_in(scape, steps[-1]):
        return steps[:-1]
    return steps


@routes.THEIRS.handler
async def theirs(tap: Tap, game_id: int, step: int, named: int | None = None) -> None:
    reader = await _reader(tap, game_id)
    seat = seated(reader.duel, tap.user_id, named)
    await tap.reply(await _entry(tap, reader, step, 1 - seat, 0))


@routes.ENTRY.handler
async def one_entry(tap: Tap, game_id: int, step: int, seat: int, page: int) -> None:
    await tap.show(await _entry(tap, await _reader(tap, game_id), step, seat, page))


async def _entry(tap: Tap, reader: JournalReader, step: int, seat: int, page: int) -> Screen:
    if (entry := await reader.entry(step, seat)) is None:
        raise Refusal("There is no such entry for you to read.")
    parts = await _entry_parts(tap, reader, entry)
    pager = paged(len(parts), page, routes.ENTRY, reader.game_id, step, seat)
    title = small(f"{ICONS[entry.scape]} {SCAPES[entry.scape]}")
    return Screen(title, [pager.buttons()], blocks=parts[pager.page], accent=ACCENTS[entry.scape])


async def _entry_parts(tap: Tap, reader: JournalReader, entry: Entry) -> list[_Blocks]:
    pack = await library.load(tap.bot, reader.duel.pack.digest)
    heading = _heading(entry, board_view(reader.duel))
    named = reader.duel.named(entry.seat)
    mend = Button(tr("Edit"), routes.WRITE(reader.game_id, entry.step, seat=named))
    top: Block = (
        Beside(heading, mend) if entry.seat in reader.seats and not entry.unsealed else heading
    )
    return _parts([top, *_prompts(entry, pack)], entry.text, _question(entry))


def in_the_open(game_id: int, entry: Entry) -> Screen:
    """For everyone to read. The rest of a long one opens privately."""
    first, *rest = _parts([], entry.text, _question(entry))
    onward = Button(tr("Read on"), routes.ENTRY(game_id, entry.step, entry.seat, 1))
    title = f"{ICONS[entry.scape]} {_heading(entry)}"
    return Screen(title, [onward] if rest else [], blocks=first, accent=ACCENTS[entry.scape])


@routes.EPILOGUES.handler
async def epilogues(tap: Tap, game_id: int, page: int) -> None:
    await epilogue_part(tap, game_id, page, 0)


@routes.EPILOGUE_PART.handler
async def epilogue_part(tap: Tap, game_id: int, page: int, part: int) -> None:
    await tap.show(await _epilogue(await _reader(tap, game_id), page, part))


async def _epilogue(reader: JournalReader, page: int, part: int) -> Screen:
    game_id, board, seats = reader.game_id, board_view(reader.duel), reader.epilogue_seats
    pager = paged(len(seats), page, routes.EPILOGUES, game_id)
    written = await reader.epilogue(seats[pager.page]) if seats else None
    if board.ending is None or written is None:
        raise Refusal("Nobody has written an epilogue yet.")
    other = phrases.name_in(board.seats[1 - written.seat])
    prompt = small(phrases.closing_prompt(board.ending, written.seat, other))
    name = f"**{_author(written.name, written.seat, board)}**"
    mend = Button(tr("Edit"), routes.EPILOGUE(game_id, seat=reader.duel.named(written.seat)))
    top: Block = Beside(name, mend) if written.seat in reader.seats else name
    parts = _parts([top, prompt], written.text, None)
    pager = pager.in_parts(len(parts), part, routes.EPILOGUE_PART, game_id)

    controls = [pager.buttons()]
    if await _steps_in(reader, Scape.DREAM):
        controls.append([Button(tr("Journal"), routes.JOURNAL(game_id, Scape.DREAM, 0))])
    title = small(pager.titled("☀️ " + tr("Epilogues")))
    return Screen(title, controls, blocks=parts[pager.part], accent=DAWN_ACCENT)


def _author(name: str, seat: int, board: BoardView | None) -> str:
    by_bot = board is not None and board.seats[seat].player == NOBODY
    return tr("{name} (the bot)", name=safe(name)) if by_bot else safe(name)


def _heading(entry: Entry, board: BoardView | None = None) -> str:
    if entry.step == entry.turn:
        turn = tr("Turn {turn}", turn=entry.turn)
    else:
        turn = tr("Turn {turn}, after a tie", turn=entry.turn)
    return (
        f"**{turn} · {_author(entry.name, entry.seat, board)}** {phrases.state_of(entry)}".strip()
    )


def _prompts(entry: Entry, pack: Pack) -> Iterator[str]:
    for card in entry.prompts:
        yield small(safe(" ".join(pack.worded(entry.scape, card).split())))


def _question(entry: Entry) -> str | None:
    return tr("Asks: {question}", question=prose.inline(entry.response)) if entry.response else None


def _parts(above: _Blocks, text: str | None, below: str | None) -> list[_Blocks]:
    quoted = (text and prose.quoted_pages(text, PART)) or [tr("*Told aloud.*")]
    parts: list[_Blocks] = [[one] for one in quoted]
    parts[0][:0] = above
    parts[-1].append(below)
    return parts

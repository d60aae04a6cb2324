"""Putting DMs where their author says, and reading a draft through before its seal."""

from contextlib import suppress

import discord

from cogs import prose
from cogs.kit import Beside, Block, Bot, Button, Screen, Tap
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.text import lines, safe, tr, width
from cogs.kit.ui.pager import paged
from cogs.skate.common import routes
from cogs.skate.common.duels import play_as, show_aside, turn_of
from cogs.skate.common.phrases import ACCENTS, small
from cogs.skate.common.reader import JournalReader
from cogs.skate.journal import inbox, places
from cogs.skate.journal.journals import PART
from cogs.skate.table.board_screens import summary
from engine.refusal import Refusal, Stale
from engine.skate.model import moves
from engine.skate.model.state import Duel
from engine.skate.model.terms import BREAK
from engine.skate.model.update import refuse_if_halted, seated
from engine.skate.rules import SKATE
from engine.store import Game, Unsaved

PASSAGES_A_PAGE = 5

Written = list[tuple[discord.Message, str]]  # each DM with its words


async def add_to_draft(
    bot: Bot, desk: places.Desk, message: discord.Message, text: str, *, asked: bool = False
) -> Game[Duel]:
    """The turn's message then moves below the DM, and shows the draft."""
    user, game_id, step = message.author.id, desk.game.id, desk.game.state.step
    move = moves.WritePassage(step, message.id, text, after_the_seal=asked)
    game = (await bot.play(SKATE, game_id, moves.by_seat(desk.named, move), actor=user)).game
    with suppress(Unsaved):  # The words are saved, so their author must not be told otherwise.
        await inbox.note(bot, user, lambda known: known.placing(message, game_id, step, desk.named))
    return game


async def waiting(bot: Bot, user: int, channel_id: int, first: int, last: int) -> Written:
    """The DMs from `first` to `last` that wait for a place, as they read now."""
    wanted = (await inbox.inbox_of(bot, user)).waiting_between(first, last)
    try:
        there = await inbox.written_since(bot, channel_id, wanted[0]) if wanted else {}
    except UNDELIVERED:
        raise Refusal("I can't read that message any more. Please send it again.") from None
    read = [(there[one], await inbox.words_of(there[one])) for one in wanted if one in there]
    return [(message, text) for message, text in read if text]


async def _asked_about(tap: Tap, first: int, last: int) -> Written:
    in_dm, here = not tap.place.guild_id, tap.place.channel_id
    if in_dm and (found := await waiting(tap.bot, tap.user_id, here, first, last)):
        return found
    raise Refusal("That message has been placed or deleted. To use its words, send them again.")


@routes.FOR_WHICH.handler
async def for_which(tap: Tap, first: int, last: int, page: int) -> None:
    texts = {message.id: text for message, text in await _asked_about(tap, first, last)}
    desks = await places.desks_of(tap.bot, tap.user_id)
    await tap.show(places.question(desks, texts, page) or places.why_unused(desks))


@routes.NOWHERE.handler
async def nowhere(tap: Tap, first: int, last: int) -> None:
    dropped = (await inbox.inbox_of(tap.bot, tap.user_id)).waiting_between(first, last)
    if not dropped:
        raise Refusal("That message has been placed or deleted. To use its words, send them again.")
    await inbox.note(tap.bot, tap.user_id, lambda known: known.without(*dropped))
    screen = Screen(tr("Left out. Nobody else will read it."))
    desks = await places.desks_of(tap.bot, tap.user_id)
    await (tap.redraw(desks[0].game, screen) if desks else tap.show(screen))


@routes.ADD_MESSAGE.handler
async def add_message(
    tap: Tap, game_id: int, step: int | None, last: int, first: int = 0, named: int | None = None
) -> None:
    written = await _asked_about(tap, first or last, last)
    game = await tap.load(SKATE, game_id)
    desk = places.Desk(game, seated(game.state, tap.user_id, named))
    if step is not None and game.state.running and step == game.state.step:
        for message, text in written:
            game = await add_to_draft(tap.bot, desk, message, text, asked=True)
        read = Button(tr("Read it"), routes.DRAFT(game_id, step, 0))
    else:
        game = await _append(tap, desk, step, written)
        epilogue = routes.EPILOGUE(game_id, seat=named)
        page = routes.ENTRY(game_id, step, desk.seat, 0) if step else epilogue
        read = Button(tr("Read it") if step else tr("Edit my epilogue"), page)
    names = [safe(name) for name in desk.names]
    if named is None:
        added = tr("**Added** to the duel of {names}:", names=names)
    else:
        added = tr("**Added**, from {names}:", names=names)
    text = lines(
        added,
        prose.excerpt(BREAK.join(text for _, text in written), places.QUOTED),
    )
    await tap.redraw(game, Screen(text, [read]))


async def _append(tap: Tap, desk: places.Desk, step: int | None, written: Written) -> Game[Duel]:
    """Add to the epilogue or to a past entry, both of which the other Alter can read at once."""
    game, seat = desk
    refuse_if_halted(game.state)
    reader = await JournalReader.of(tap, game)
    more = BREAK.join(text for _, text in written)
    move: moves.WriteEpilogue | moves.Mend
    if step is None:
        epilogue = await reader.epilogue(seat)
        move = moves.WriteEpilogue(f"{epilogue.text if epilogue else ''}{BREAK}{more}")
    elif entry := await reader.entry(step, seat):
        move = moves.Mend(step, f"{entry.text or ''}{BREAK}{more}", entry.response or "")
    else:
        raise Stale("That turn is over.")
    game = await play_as(tap, game.id, desk.named, move)

    def placed(known: inbox.Inbox) -> inbox.Inbox:
        for message, _ in written:
            known = known.placing(message, game.id, step, desk.named)
        return known

    await inbox.note(tap.bot, tap.user_id, placed)
    return game


@routes.DRAFT.handler
async def read_draft(tap: Tap, game_id: int, step: int, page: int) -> None:
    """The whole draft as it will be read. *Seal* is on its last page."""
    game = await tap.load(SKATE, game_id)
    shown = turn_of(tap, game, step, None)
    seat = shown.seat
    if (turn := shown.lucidity) is None or not turn.passages:
        raise Stale("Your draft is empty, so there is nothing to seal.")
    pages: list[list[Block]] = []
    used = PART
    for passage in turn.passages:
        for n, part in enumerate(prose.quoted_pages(passage.text, PART)):
            if not pages or used + width(part) > PART or len(pages[-1]) == PASSAGES_A_PAGE:
                pages.append([])
                used = 0
            used += width(part)
            out = routes.button(game_id, moves.TakeOut(step, passage.message), seat)
            pages[-1].append(Beside(part, out) if passage.message and not n else part)
    pager = paged(len(pages), page, routes.DRAFT, game_id, step)
    buttons = [Button(tr("Edit draft"), routes.WRITE(game_id, step, seat=seat))]
    if pager.page == len(pages) - 1 and turn.page is None and not shown.halt:
        buttons.insert(0, routes.button(game_id, moves.SealDraft(step, turn.draft.checksum), seat))
    title = small(pager.titled(safe(summary(shown))))
    accent = ACCENTS[shown.scape]
    screen = Screen(title, [pager.buttons(), buttons], blocks=pages[pager.page], accent=accent)
    await (show_aside(tap, game, screen) if game.state.hands_over else tap.show(screen))

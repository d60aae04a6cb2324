"""Writing by form: an entry, its question, a later mending, and the epilogue."""

from cogs.kit import Button, Form, Screen, Style, Tap
from cogs.kit.text import lines, tr
from cogs.skate.common import phrases, routes
from cogs.skate.common.duels import play_as, show_present, turn_of
from cogs.skate.common.reader import JournalReader
from cogs.skate.journal import forms
from cogs.skate.journal.messages import load_caught_up
from cogs.skate.packs import library
from engine.refusal import Stale
from engine.skate.model import moves
from engine.skate.model.state import Duel, Lucidity
from engine.skate.model.terms import Page
from engine.skate.model.update import seated
from engine.skate.model.views import AlterView
from engine.skate.rules import SKATE
from engine.store import Game


@routes.WRITE.handler
async def write(tap: Tap, game_id: int, step: int, named: int | None = None) -> None:
    game = await (load_caught_up(tap, game_id) if tap.sent else tap.load(SKATE, game_id))
    if not game.state.running or step != game.state.step:
        await _mend(tap, game, step, named)
        return
    view, turn = _drawn(tap, game, step, named)
    pack = await library.load(tap.bot, view.pack)
    if await tap.edit(form := forms.entry_form(game_id, view, turn, pack)):
        entry = forms.joined(tap.fields)
        typed = forms.joined({key: text for key, text in tap.sent.items() if isinstance(text, str)})
        # A DM may have changed the draft behind the form, and then its writer must read it first.
        is_as_seen = entry.split() == typed.split() and not forms.may_be_cut(form, tap.sent)
        seals = is_as_seen and tap.picks.get("then") != ["draft"]
        await _keep(tap, game_id, view, turn, entry, seals=seals)
        await _offer_more_room(tap, form)


@routes.ASK.handler
async def ask(tap: Tap, game_id: int, step: int, named: int | None = None) -> None:
    view, turn = _drawn(tap, await tap.load(SKATE, game_id), step, named)
    if await tap.edit(forms.question_form(game_id, view, turn)):
        await _keep(tap, game_id, view, turn, turn.written.entry or "", seals=False)


def _drawn(tap: Tap, game: Game[Duel], step: int, named: int | None) -> tuple[AlterView, Lucidity]:
    view = turn_of(tap, game, step, named)
    if view.lucidity is None:
        raise Stale("Choose an action and draw first.")
    return view, view.lucidity


async def _keep(
    tap: Tap, game_id: int, view: AlterView, turn: Lucidity, entry: str, *, seals: bool
) -> None:
    """A form that is sent during a pause is saved as a draft."""
    response = tap.fields.get("response", turn.written.response or "")
    established = tap.fields.get("established", turn.established or "")
    only_saving = not seals or view.halt or not entry.strip()
    move = (moves.SaveDraft if only_saving else moves.Seal)(view.step, entry, response, established)
    game = await play_as(tap, game_id, view.seat, move)
    if not tap.answered:
        await show_present(tap, game)


async def _offer_more_room(tap: Tap, form: Form) -> None:
    if forms.may_be_cut(form, tap.sent):
        text = lines(
            tr("**A box was full, so the end of your text may be missing.**"),
            tr("What fitted is saved. Add the rest in the next box, or send it to me as a DM."),
        )
        await tap.reply(Screen(text, [Button(tr("More room"), form.id, Style.PRIMARY)]))


async def _mend(tap: Tap, game: Game[Duel], step: int, named: int | None) -> None:
    """Edit a past entry. A form also lands here if its turn ended while it was open."""
    duel = game.state
    seat = seated(duel, tap.user_id, named)
    entry = await (await JournalReader.of(tap, game)).entry(step, seat)
    if entry is None or entry.unsealed:
        raise Stale("That turn is over.")
    page, other = Page(entry.text, entry.response), duel.alters[1 - seat].persona.name
    form = forms.mending_form(game.id, step, page, other, named)
    if not await tap.edit(form):
        return
    move = moves.Mend(step, forms.joined(tap.fields), tap.fields["response"])
    await play_as(tap, game.id, named, move)
    again = Button(tr("Read it"), routes.ENTRY(game.id, step, seat, 0))
    text = tr(
        "**Your entry for turn {turn} is saved.** A change is marked as edited.", turn=entry.turn
    )
    await tap.show(Screen(text, [again, routes.open_turn(game.id)] if duel.running else [again]))
    await _offer_more_room(tap, form)


@routes.ALOUD.handler
async def said_aloud(tap: Tap, game_id: int, step: int, named: int | None = None) -> None:
    game = await tap.load(SKATE, game_id)
    view, turn = _drawn(tap, game, step, named)
    if turn.written != Page() or turn.page is not None or view.halt:
        await show_present(tap, game)
        return
    text = lines(
        tr("**Seal this turn with no entry?**"),
        tr("The journal will say that you told it aloud."),
    )
    seal = routes.PLAY(game_id, moves.Seal(step), seat=named)
    controls = [
        Button(tr("Seal without writing"), seal, Style.PRIMARY),
        Button(tr("Write instead"), routes.WRITE(game_id, step, seat=named)),
    ]
    await tap.redraw(game, Screen(text, controls, accent=phrases.ACCENTS[view.scape]))


@routes.EPILOGUE.handler
async def epilogue(tap: Tap, game_id: int, named: int | None = None) -> None:
    game = await tap.load(SKATE, game_id)
    duel = game.state
    seat = seated(duel, tap.user_id, named)
    if duel.ending is None or not duel.step:
        raise Stale("An epilogue comes after a duel's last turn.")
    other = phrases.short(duel.alters[1 - seat].persona.name)
    prompt = phrases.closing_prompt(duel.ending, seat, other)
    if duel.epilogues_are_public:
        prompt = lines(prompt, phrases.small(tr("Anyone in the channel can read your epilogue.")))
    mine = await (await JournalReader.of(tap, game)).epilogue(seat)
    form = forms.epilogue_form(game_id, prompt, mine.text if mine else "", named)
    if await tap.edit(form):
        move = moves.WriteEpilogue(forms.joined(tap.fields))
        await play_as(tap, game_id, named, move)
        read = Button(tr("Epilogues"), routes.EPILOGUES(game_id, 0))
        text = tr("**Your epilogue is in the keepsake.**")
        await tap.show(Screen(text, [read, routes.keepsake(game_id)]))
        await _offer_more_room(tap, form)

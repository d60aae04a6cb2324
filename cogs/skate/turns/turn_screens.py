"""An Alter's turn from the draw on: the result and its prompt, the draft, and the seal."""

from collections.abc import Iterator

from cogs import pictures, prose
from cogs.kit import Beside, Block, Button, Divider, Screen, Style
from cogs.kit.text import clip, quote, safe, tr, tr_n, width
from cogs.skate.common import phrases, routes
from cogs.skate.common.phrases import ACCENTS, small
from cogs.skate.turns import arrival_screens as arrival
from cogs.skate.turns import reports
from engine.skate.model import moves
from engine.skate.model.pack import Pack, Scape
from engine.skate.model.state import Lucidity
from engine.skate.model.terms import Action
from engine.skate.model.views import AlterView

EXCERPT = 150  # characters of one's own entry
DRAFT = 800  # characters of a draft, shared among its passages. A new DM holds only 2,000.
MOST_PASSAGES = 8


def turn(game_id: int, view: AlterView, pack: Pack) -> Screen:
    lucidity = view.lucidity
    if view.over and (lucidity is None or lucidity.page is None):
        return _cut_short(game_id, view)
    if lucidity is None:
        return arrival.reading(game_id, view, pack)

    result = lucidity.result
    blocks: list[Block] = [f"**{phrases.verdict(result)}**"]
    if lucidity.page is None:
        blocks += *_result(game_id, view, lucidity), Divider(), *_task(view, lucidity, pack)
    else:
        blocks += arrival.wakefulness(view), arrival.next_card(view), Divider()
        blocks += *prompts(view, lucidity, pack), *_sealed(view, lucidity)
    picture = pictures.sleepscape(
        result.cards, result.dice, nightmare=view.scape is Scape.NIGHTMARE
    )
    draft = lucidity.draft.passages if lucidity.page is None else ()
    return Screen(
        small(arrival.heading(view)),
        _controls(game_id, view, lucidity),
        None if draft else picture,  # a picture would push their DMs out of sight
        blocks=blocks,
        accent=ACCENTS[view.scape],
        below=max((passage.message for passage in draft), default=0),  # under their last DM
    )


def _cut_short(game_id: int, view: AlterView) -> Screen:
    blocks, controls = [tr("The duel ended during this turn.")], []
    if view.lucidity and (draft := view.lucidity.written.entry):
        blocks += tr("Nobody else saw your draft:"), prose.excerpt(draft, EXCERPT)
        controls.append(routes.journal(game_id))
    return Screen(small(arrival.heading(view)), controls, blocks=blocks)


def _result(game_id: int, view: AlterView, turn: Lucidity) -> Iterator[Block]:
    result = turn.result
    sums = tr("Total {total} against CR {cr}", total=result.total, cr=result.cr)
    yield small(
        " · ".join(filter(None, (phrases.cards(result.cards), sums, phrases.remark(result))))
    )
    yield from reports.consequences(view, turn, phrases.short(view.other))
    yield from (arrival.wakefulness(view), arrival.next_card(view), arrival.other_side(view))
    if moves.PayToLook(view.step) in moves.legal_moves(view):
        cost = min(view.trait.look_cost, view.wakefulness)
        offer = (
            tr("Your Scry failed. Pay {n} Wakefulness to see your next card?", n=cost)
            if cost
            else tr("Your Scry failed, but a look at your next card is free.")
        )
        look = routes.PLAY(game_id, moves.PayToLook(view.step), seat=view.seat)
        yield Beside(offer, Button(tr("Look"), look))
    yield from arrival.lessons(view)


def prompts(view: AlterView, turn: Lucidity, pack: Pack) -> Iterator[str]:
    yield "\n> \n".join(quote(pack.worded(view.scape, card)) for card in turn.prompts)


def _task(view: AlterView, turn: Lucidity, pack: Pack) -> Iterator[str | None]:
    yield phrases.replaced(turn)
    yield from prompts(view, turn, pack)
    yield arrival.asks(view.found, phrases.short(view.other))
    if view.established:  # each turn shows one of these, and the form lists them all
        thing = safe(view.established[view.step % len(view.established)])
        yield small(tr("This may turn up: {thing}", thing=thing))
    if turn.draft.passages:
        yield from (*_draft(view, turn), arrival.halted(view))
    elif view.halt:
        yield arrival.halted(view)
    elif view.step <= 2 and view.options.by_dm:
        yield tr("**Answer, and tell how it went.** Press Write, or just send me DMs.")
        if view.seat is not None and not view.options.open_secrets:
            other = phrases.short(view.other)
            yield small(tr("{other} can scroll up to your DMs, but not to a form.", other=other))
    elif turn.result.action is Action.PROGRESS:
        yield tr("**Answer, and establish something new.**")
    else:
        yield tr("**Answer, and tell how it went.**")


def _draft(view: AlterView, turn: Lucidity) -> Iterator[str]:
    names = {"name": phrases.short(view.name), "other": phrases.short(view.other)}
    yield tr("📝 **{name}'s draft for {other}**", **names)
    yield "\n> \n".join(_excerpts(turn))
    if view.seat is not None:  # On one account, nothing can promise what the next line does.
        return
    yield small(
        tr_n(
            "{n} character. Only you can see it until you seal.",
            "{n} characters. Only you can see it until you seal.",
            len(turn.draft.page.entry or ""),
        )
    )


def _excerpts(turn: Lucidity) -> Iterator[str]:
    """The start of each of the latest passages, or all of them if they fit."""
    texts = [passage.text for passage in turn.draft.passages]
    if len(texts) > MOST_PASSAGES:
        yield "> …"
    texts, room = texts[-MOST_PASSAGES:], DRAFT
    for n, text in enumerate(texts):
        fair = room // (len(texts) - n)
        later = sum(min(width(one), fair) for one in texts[n + 1 :])
        yield (shown := prose.excerpt(text, room - later))
        room -= min(width(shown), room - later)


def _sealed(view: AlterView, turn: Lucidity) -> Iterator[str | None]:
    if entry := turn.written.entry:
        yield from (tr("**You wrote:**"), prose.excerpt(entry, EXCERPT))
    if view.over:
        yield tr("**Sealed.**")
    else:
        yield arrival.halted(view) or tr("**Sealed.** The next turn comes when you both have.")


def _draft_buttons(game_id: int, view: AlterView, turn: Lucidity) -> Iterator[Button]:
    """*Seal* is offered only where every passage is in sight."""
    step, seat = view.step, view.seat
    passages, read = turn.draft.passages, routes.DRAFT(game_id, step, 0)
    if len(passages) > MOST_PASSAGES:
        yield Button(tr("Read and seal"), read, Style.PRIMARY)
    else:
        yield routes.button(game_id, moves.SealDraft(step, turn.draft.checksum), seat)
        if len(passages) > 1 or width(passages[0].text) > DRAFT // 2:
            yield Button(tr("Read draft"), read)
    if last := passages[-1].message:
        yield Button(
            tr("Take out last"), routes.PLAY(game_id, moves.TakeOut(step, last), seat=seat)
        )


def _controls(game_id: int, view: AlterView, turn: Lucidity) -> list[Button]:
    step, seat, has_draft = view.step, view.seat, bool(turn.draft.passages)
    write = routes.WRITE(game_id, step, seat=seat)
    why = Button(tr("Why?"), routes.WHY(game_id, step, seat=seat))
    if view.halt and not view.over:
        buttons = [routes.button(game_id, moves.Resume()), routes.limits(game_id, seat)]
    elif turn.page is not None:
        return [Button(tr("Edit entry"), write), why, *arrival.hand_over(game_id, view)]
    elif has_draft:
        buttons = [*_draft_buttons(game_id, view, turn), Button(tr("Edit draft"), write)]
        buttons.append(Button(tr("Add a question"), routes.ASK(game_id, step, seat=seat)))
    else:
        aloud = Button(tr("Said it aloud"), routes.ALOUD(game_id, step, seat=seat))
        buttons = [Button(tr("Write"), write, Style.PRIMARY), aloud]
    buttons.append(why)  # at the end, it would take a row of its own on a phone
    for move in moves.legal_moves(view) if view.halt or not has_draft else ():
        if isinstance(move, moves.SwapPrompt):
            one = len(turn.prompts) == 1
            swap = tr("Swap prompt") if one else tr("Swap prompt {n}", n=move.place + 1)
            buttons.append(Button(swap, routes.PLAY(game_id, move, seat=seat)))
    if view.found and view.found.entry:
        theirs = tr("{other}'s entry", other=clip(view.other, 16))
        buttons.append(Button(theirs, routes.THEIRS(game_id, step - 1, seat=seat)))
    return [*buttons, *arrival.hand_over(game_id, view)]

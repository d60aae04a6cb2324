"""An Alter's turn before the draw: first something to read, then something to choose."""

from collections.abc import Iterator
from fractions import Fraction

from cogs import prose
from cogs.kit import Beside, Block, Button, Control, Divider, Screen, Style
from cogs.kit.text import clip, lines, quote, tr, tr_n, width
from cogs.kit.ui.pager import paged
from cogs.skate.common import phrases, routes
from cogs.skate.common.phrases import ACCENTS, ACTIONS, ICONS, SCAPES, small
from cogs.skate.turns import reports
from cogs.skate.turns.explanations import LESSONS
from engine.cards.playing import label
from engine.language import Sense, number
from engine.skate.model import moves
from engine.skate.model.pack import Pack
from engine.skate.model.terms import AWAKE, BASE_LIMIT, Action, Halt, Page
from engine.skate.model.views import AlterView
from engine.skate.turns.odds import odds

# A classic message holds 2,000 characters. The rest is for a line about an old button or an offer.
ROOM = 1750


def reading(game_id: int, view: AlterView, pack: Pack, page: int = 0) -> Screen:
    """The start of a turn. It shows in a phone's notification, so it is classic text."""
    other, found = phrases.short(view.other), view.found
    above = f"{ICONS[view.scape]} **{_title(view, other)}**"
    below = lines(*_surroundings(view, pack, other), halted(view))
    book = left_behind(found, other, ROOM - width(above + below))
    pager = paged(len(book), page, routes.ARRIVE, game_id, view.step)
    more = pager.next is not None

    controls: list[Control] = [pager.buttons(leads=True)]
    if view.halt:
        controls += routes.button(game_id, moves.Resume()), routes.limits(game_id, view.seat)
    else:
        take = routes.PICK(game_id, view.step, None, False, seat=view.seat)
        controls.append(Button(tr("Take my turn"), take, Style.PLAIN if more else Style.PRIMARY))
    if view.step > 1:
        controls.append(routes.journal(game_id))
    controls += hand_over(game_id, view)
    return Screen(lines(above, book[pager.page] or None, None if more else below), controls)


def _title(view: AlterView, other: str) -> str:
    if view.found is None:
        return tr("Turn {turn}: you fall asleep", turn=view.turn)
    if view.found.entry is None:
        return tr("Turn {turn}: {other} told it aloud", turn=view.turn, other=other)
    if view.options.practice:
        return tr("Turn {turn}: {other} (the bot) left you a page", turn=view.turn, other=other)
    return tr("Turn {turn}: {other} left you a page", turn=view.turn, other=other)


def _surroundings(view: AlterView, pack: Pack, other: str) -> Iterator[str]:
    here = {"name": phrases.short(view.name), "scape": SCAPES[view.scape], "other": other}
    if view.step == 1:
        yield tr(
            "You are **{name}**, at home in the {scape}. You and **{other}** change places "
            "every turn, and read what the other wrote there.",
            **here,
        )
        if view.about_other:
            yield from (tr("About {other}:", other=other), quote(view.about_other))
        yield from phrases.off_limits(view.off_limits, pack.index.topics)
    elif view.at_home:
        yield small(tr("You are {name}, back home in the {scape}.", **here))
    else:
        yield small(
            tr(
                "You are {name}, away in the {scape}. Everything mistakes you for {other}, and "
                "what your Progress established may turn up.",
                **here,
            )
        )


def left_behind(found: Page | None, other: str, room: int) -> list[str]:
    """The other Alter's last entry and question, in pages of at most `room` characters."""
    if found is None:
        return [""]
    after = lines(
        small(tr("The rest is in the journal.")) if found.cut else None,
        small(tr("(edited)")) if found.edited else None,
        asks(found, other),
    )
    book = prose.quoted_pages(found.entry or "", max(room - width(after), 300))
    book = book if found.entry and book else [""]
    return [*book[:-1], lines(book[-1] or None, after or None)]


def asks(found: Page | None, other: str) -> str | None:
    if found is None or not found.response:
        return None
    return tr("**{other} asks:** {question}", other=other, question=prose.inline(found.response))


def halted(view: AlterView) -> str | None:
    if view.halt is None:
        return None
    if view.halt is Halt.DESERTED:
        return tr("**This duel has stopped.** It goes on when you both press Resume.")
    if view.halt is Halt.SHELVED:
        return tr("**This duel is shelved.** It goes on when you both press Resume.")
    if view.options.practice or view.seat is not None:
        return tr("**This duel is paused.** It goes on when you press Resume.")
    return tr("**This duel is paused.** It goes on when you both press Resume.")


def choosing(game_id: int, view: AlterView, scry: bool) -> Screen:
    other = phrases.short(view.other)
    blocks: list[Block] = [*reports.news(view.news, other, view.wakefulness)]
    if (gift := view.news.gift) and gift not in view.hand:
        blocks.append(tr("Your hand is full, so it is discarded."))
    limit = tr("gains of up to {n}", n=BASE_LIMIT + len(view.hand))
    blocks += wakefulness(view), f"{phrases.hand(view.hand)} · {limit}", next_card(view)
    blocks += other_side(view), *lessons(view), Divider()
    for action in view.actions:
        draw = routes.PLAY(game_id, moves.TakeAction(view.step, action, scry), seat=view.seat)
        blocks.append(
            Beside(_choice(view, action, scry, other), Button(str(ACTIONS[action]), draw))
        )
    if scry:
        blocks.append(small(tr("Scry is on, and counted above: succeed to see your next card.")))
    elif view.step == 1:
        blocks.append(small(tr("Pressing an action draws your card.")))
    switch = routes.PICK(game_id, view.step, None, not scry, seat=view.seat)
    controls = [
        Button(tr("Scry: on"), switch, Style.GOOD) if scry else Button(tr("Scry: off"), switch),
        Button(tr("Read again"), routes.ARRIVE(game_id, view.step, 0)),
        Button(tr("Why?"), routes.WHY(game_id, view.step, seat=view.seat)),
        *hand_over(game_id, view),
    ]
    return Screen(f"**{heading(view)}**", controls, blocks=blocks, accent=ACCENTS[view.scape])


def heading(view: AlterView) -> str:
    where = tr("at home") if view.at_home else str(Sense("not at home", "away"))
    parts = [tr("Turn {turn}", turn=view.turn), str(SCAPES[view.scape]), where]
    if view.seat is not None:
        parts.insert(0, phrases.short(view.name))
    return f"{ICONS[view.scape]} {' · '.join(parts)}"


def hand_over(game_id: int, view: AlterView) -> list[Button]:
    """On one account, the way to let the other Alter play before this one has sealed."""
    if view.seat is None:
        return []
    if view.options.open_secrets:
        label, to = tr("Switch to {name}", name=clip(view.other, 16)), 1 - view.seat
    else:
        label, to = tr("Hand over"), None
    return [Button(label, routes.PLAY(game_id, moves.SwitchAlter(view.step, to)))]


def other_side(view: AlterView) -> str | None:
    if (side := view.other_side) is None:
        return None
    facts = [tr("Wakefulness {n}", n=side.wakefulness), phrases.hand(side.hand)]
    if side.result:
        facts.append(phrases.verdict(side.result))
    return small(f"{phrases.short(view.other)}: {' · '.join(facts)}")


def wakefulness(view: AlterView) -> str:
    n = view.wakefulness
    said = (
        tr("Wakefulness {n} of {goal}", n=n, goal=AWAKE)
        if n <= AWAKE
        else tr("Wakefulness {n}", n=n)
    )
    return f"{said} {'▰' * min(n, AWAKE)}{'▱' * (AWAKE - n)}"


def next_card(view: AlterView) -> str | None:
    return tr("Your next card: **{card}**", card=label(view.next_card)) if view.next_card else None


def lessons(view: AlterView) -> list[str]:
    return [f"💡 {LESSONS[lesson]}" for lesson in view.lessons]


def _choice(view: AlterView, action: Action, scry: bool, other: str) -> str:
    """One legal action, with its odds and its cost."""
    chance = odds(view, action, scry)
    mean = round(chance.effect / chance.success)
    title = f"**{ACTIONS[action]}** · {percent(chance.success)}"
    match action:
        case Action.WAKE_UP:
            gain = tr("Gain about {n} Wakefulness", n=mean)
        case Action.PROGRESS if len(view.hand) >= view.trait.hand_limit:
            gain = tr("Move the story; your hand is full")
        case Action.PROGRESS:
            gain = tr("Keep the card, for bigger gains")
        case Action.COPY:
            gain = tr("Gain what {other} gains", other=other)
        case Action.HARM:
            gain = tr_n(
                "{other} loses about {n} card", "{other} loses about {n} cards", mean, other=other
            )
            if cost := view.trait.harm_cost:
                title += " · " + tr("costs {n}", n=cost)
    return lines(title, gain)


def percent(chance: Fraction) -> str:
    near_an_end = not Fraction(1, 100) <= chance <= Fraction(99, 100)
    return tr("{n}%", n=number(float(chance) * 100, places=int(near_an_end)))

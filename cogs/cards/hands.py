"""A person's secret hand, and the ways that cards leave it."""

from collections.abc import Sequence
from typing import Annotated, Literal

import discord
from discord import app_commands
from msgspec import Meta

from cogs.cards.finding import WHICH, SeenDeck, deck_commands, deck_seen, decks_here, look, pressed
from cogs.cards.routes import BACK, HAND, LAY, PASS, TAKE
from cogs.cards.wording import bold, card_screen, footer, in_full, left, options, texts
from cogs.kit import (
    Button,
    Control,
    Form,
    Menu,
    Option,
    PeopleBox,
    Screen,
    Tap,
    Typing,
    suggests,
    tapped,
)
from cogs.kit.text import mention, safe, tr
from cogs.kit.ui.pager import Pager, paged
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.cards.model import USUAL, LayCards, PassCards, PutBack
from engine.cards.names import cards_named, label, listed
from engine.cards.playing import Card
from engine.cards.rules import RULES
from engine.refusal import Refusal

_CARDS = "Such as QH 10S, or all. Leave it out to pick from your hand"
UserId = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Typed = app_commands.Range[str, 1, 1000]


async def show_hand(tap: Tap, here: SeenDeck, news: str | None = None, page: int = 0) -> None:
    tap.bot.pings.answered(tap.user_id, here.game_id)
    game_id, seen, number = here.game_id, here.seen, here.number
    held, deck = seen.hand, seen.deck
    draw = (
        [Button(tr("Draw one"), TAKE(game_id, len(held), number))] if game_id and seen.left else []
    )
    pager = paged(len(held), page, HAND, game_id, number, size=MOST_OPTIONS)
    others = [
        Option(one.deck.title or tr("The usual deck"), str(one.deck.number))
        for one in here.every
        if one.hand and one is not seen
    ]
    menu = Menu(tr("Your hands from other decks…"), HAND(game_id, number, pager.page), others)
    switch = [menu] if others else []
    if not held:
        empty = tr("Your hand is empty. `/draw private: True` fills it.")
        await tap.show(card_screen([news, empty, footer(deck)], [*draw, *switch]))
        return
    controls: list[Control] = [
        _menu(tr("Play face up…"), LAY(game_id, True, number), pager.shown(held), here),
        _menu(tr("Discard face down…"), LAY(game_id, False, number), pager.shown(held), here),
        pager.buttons(),
        *draw,
    ]
    if tap.place.guild_id:
        controls.append(Button(tr("Pass…"), PASS(game_id, 0, number, 0)))
    controls += [Button(tr("Put back…"), BACK(game_id, None, number, 0)), *switch]
    blocks = [
        news,
        tr("Your hand: {cards}", cards=safe(listed(held, deck))),
        texts(pager.shown(held), deck),
        footer(deck, left(seen.left)),
    ]
    await tap.show(card_screen(blocks, controls, held))


def _menu(prompt: str, id: str, cards: Sequence[Card], here: SeenDeck) -> Menu:
    return Menu(prompt, id, options(cards, here.seen.deck), most=MOST_OPTIONS)


def _chooser(here: SeenDeck, question: str, pager: Pager, *menus: Menu) -> Screen:
    back = Button(tr("Back to my hand"), HAND(here.game_id, here.number, 0))
    return card_screen([question, footer(here.seen.deck)], [*menus, pager.buttons(), back])


async def _suggested(typing: Typing, *, face_up: bool) -> list[tuple[str, str]]:
    seen = (await look(typing, typing.options.deck)).seen
    cards = (*seen.hand, *reversed(seen.face_up if face_up else ()))
    named = {f"{in_full(card, seen.deck)} {card}": card for card in cards}
    found = (named[name] for name in typing.matching(named))
    return [(in_full(card, seen.deck), label(card, seen.deck)) for card in found]


@suggests
async def held_cards(typing: Typing) -> list[tuple[str, str]]:
    return await _suggested(typing, face_up=False)


@suggests
async def held_or_face_up(typing: Typing) -> list[tuple[str, str]]:
    return await _suggested(typing, face_up=True)


@deck_commands.command(description="See your hand, privately")
@app_commands.describe(deck=WHICH)
@app_commands.autocomplete(deck=decks_here)
@tapped
async def hand(tap: Tap, deck: str | None = None) -> None:
    await show_hand(tap, await look(tap, deck))


@HAND.handler
async def open_hand(tap: Tap, game_id: int, deck: int, page: int = 0) -> None:
    chosen = next((int(value) for value in tap.values if value.isdecimal()), deck)
    await show_hand(tap, await pressed(tap, game_id, chosen), page=0 if tap.values else page)


@deck_commands.command(description="Play cards from your hand, face up")
@app_commands.describe(cards=_CARDS, deck=WHICH)
@app_commands.autocomplete(cards=held_cards, deck=decks_here)
@tapped
async def play(tap: Tap, cards: Typed | None = None, deck: str | None = None) -> None:
    await _lay_named(tap, cards, deck, face_up=True)


@deck_commands.command(description="Discard cards from your hand, face down")
@app_commands.describe(cards=_CARDS, deck=WHICH)
@app_commands.autocomplete(cards=held_cards, deck=decks_here)
@tapped
async def discard(tap: Tap, cards: Typed | None = None, deck: str | None = None) -> None:
    await _lay_named(tap, cards, deck, face_up=False)


async def _lay_named(tap: Tap, typed: str | None, deck: str | None, *, face_up: bool) -> None:
    here = await look(tap, deck)
    if typed is None or not here.seen.hand:
        await show_hand(tap, here)
    else:
        cards = cards_named(typed, here.seen.hand, here.seen.deck)
        await _part_with(tap, here, LayCards(cards, face_up, here.number))


@LAY.handler
async def lay_chosen(tap: Tap, game_id: int, face_up: bool, deck: int = USUAL) -> None:
    await _part_with(tap, await pressed(tap, game_id, deck), LayCards(_chosen(tap), face_up, deck))


@deck_commands.command(name="pass", description="Pass cards from your hand to someone, unseen")
@app_commands.describe(to="Who gets them", cards=_CARDS, deck=WHICH)
@app_commands.autocomplete(cards=held_cards, deck=decks_here)
@tapped
async def pass_cards(
    tap: Tap, to: discord.User, cards: Typed | None = None, deck: str | None = None
) -> None:
    if to.bot:
        raise Refusal("Bots can't play. Choose a person.")
    here = await look(tap, deck)
    named = cards_named(cards, here.seen.hand, here.seen.deck) if cards and here.seen.hand else ()
    await _pass(tap, here, to.id, named)


@PASS.handler
async def pass_chosen(tap: Tap, game_id: int, to: UserId, deck: int, page: int = 0) -> None:
    """A pass has three steps: open the form, choose the person, and choose the cards."""
    here = await pressed(tap, game_id, deck)
    if to:
        await _pass(tap, here, to, _chosen(tap), page)
    elif tap.people:
        await _pass(tap, here, tap.people[0], ())
    else:
        who = PeopleBox("who", tr("Who gets your cards?"))
        await tap.form(Form(tr("Pass…"), PASS(game_id, 0, deck, 0), [who]))


async def _pass(tap: Tap, here: SeenDeck, to: int, cards: tuple[Card, ...], page: int = 0) -> None:
    held = here.seen.hand
    if not tap.place.guild_id:
        raise Refusal("There is nobody else here. Use a deck in a server's channel.")
    if not held:
        await show_hand(tap, here)
    elif cards or to == tap.user_id:  # the rules refuse a pass to oneself, so ask for no cards
        tap.bot.pings.count(tap.user_id, [to], here.game_id)
        await _part_with(tap, here, PassCards(cards, to, here.number))
    else:
        ids = here.game_id, to, here.number
        pager = paged(len(held), page, PASS, *ids, size=MOST_OPTIONS)
        menu = _menu(tr("Pass unseen…"), PASS(*ids, pager.page), pager.shown(held), here)
        question = tr("**Which cards go to {name}?**", name=mention(to))
        await tap.show(_chooser(here, question, pager, menu))


@deck_commands.command(name="return", description="Put held or face-up cards back in the deck")
@app_commands.describe(cards=_CARDS, where="On top, unless you say the bottom", deck=WHICH)
@app_commands.autocomplete(cards=held_or_face_up, deck=decks_here)
@tapped
async def put_back(
    tap: Tap,
    cards: Typed | None = None,
    where: Literal["top", "bottom"] = "top",
    deck: str | None = None,
) -> None:
    here = await look(tap, deck)
    seen = here.seen
    if cards is None or not (seen.hand or seen.face_up):
        await _ask_which_go_back(tap, here)
    else:
        named = cards_named(cards, seen.hand, seen.deck, seen.face_up)
        await _part_with(tap, here, PutBack(named, where == "top", here.number))


@BACK.handler
async def put_back_chosen(
    tap: Tap, game_id: int, on_top: bool | None, deck: int, page: int = 0
) -> None:
    here = await pressed(tap, game_id, deck)
    if on_top is None:
        await _ask_which_go_back(tap, here, page)
    else:
        await _part_with(tap, here, PutBack(_chosen(tap), on_top, deck))


async def _ask_which_go_back(tap: Tap, here: SeenDeck, page: int = 0) -> None:
    cards = (*here.seen.hand, *reversed(here.seen.face_up))
    if not cards:
        raise Refusal("You hold no cards, and none is face up, so there is nothing to put back.")
    pager = paged(len(cards), page, BACK, here.game_id, None, here.number, size=MOST_OPTIONS)
    menus = (
        _menu(prompt, BACK(here.game_id, on_top, here.number, 0), pager.shown(cards), here)
        for prompt, on_top in ((tr("On top…"), True), (tr("At the bottom…"), False))
    )
    question = tr("**Which cards go back in the deck?** Yours come first, then the face-up ones.")
    await tap.show(_chooser(here, question, pager, *menus))


def _chosen(tap: Tap) -> tuple[Card, ...]:
    return tuple(map(Card, tap.values))


async def _part_with(tap: Tap, here: SeenDeck, move: LayCards | PassCards | PutBack) -> None:
    state = (await tap.play(RULES, here.game_id, move)).game.state
    if tap.answered:
        return
    legend = state.numbered(move.deck).legend(move.cards)
    cards = bold(move.cards, legend)
    match move:
        case PassCards():
            news = tr("You passed {cards} to {name}.", cards=cards, name=mention(move.to))
        case PutBack(on_top=True):
            news = tr("You put {cards} back on top.", cards=cards)
        case PutBack():
            news = tr("You put {cards} back at the bottom.", cards=cards)
        case LayCards(face_up=True):
            news = tr("You played {cards}.", cards=cards)
        case LayCards():
            news = tr("You discarded {cards}.", cards=cards)
    await show_hand(tap, deck_seen(here.game_id, state, tap.user_id, move.deck), news)

"""What the channel is told."""

from collections.abc import Sequence

from msgspec.structs import replace

from cogs.cards.routes import DRAW, HAND
from cogs.cards.wording import bold, card_screen, footer, left, texts, with_reversals
from cogs.kit import Bot, Button, Screen, Style
from cogs.kit.text import mention, safe, tr, tr_n
from engine.cards import model as m
from engine.cards.names import spoken
from engine.cards.playing import DECK
from engine.cards.rules import RULES
from engine.words import NOBODY


async def post(bot: Bot, game_id: int, news: m.Announcement) -> Screen:
    news = await _with_present_name(bot, game_id, news)
    who, deck = mention(news.by), news.deck
    match news:
        case m.Drawn():
            text = tr_n(
                "{name} drew {n} card.", "{name} drew {n} cards.", len(news.cards), name=who
            )
            again = Button(tr("Draw another"), DRAW(game_id, news.step, _number(news)))
            screen = _showing(news, text, left(news.left))
            buttons = [again] if news.left and not news.over else []
            return replace(screen, controls=buttons, stays_deleted=True)
        case m.Laid() if news.cards:
            text = tr_n("{name} played {n} card.", "{name} played {n} cards.", news.count, name=who)
            return _showing(news, text, _in_hand(news.held))
        case m.Laid():
            text = tr_n(
                "{name} discarded {n} card face down.",
                "{name} discarded {n} cards face down.",
                news.count,
                name=who,
            )
            return _told(text, footer(deck, _in_hand(news.held)))
        case m.Dealt():
            text = tr_n(
                "{name} dealt {n} card each to {people}.",
                "{name} dealt {n} cards each to {people}.",
                news.count,
                name=who,
                people=[mention(one) for one in news.to],
            )
            return await _to_hands(bot, game_id, news, news.to, text, footer(deck, left(news.left)))
        case m.Passed():
            text = tr_n(
                "{name} passed {n} card to {other}.",
                "{name} passed {n} cards to {other}.",
                news.count,
                name=who,
                other=mention(news.to),
            )
            return await _to_hands(bot, game_id, news, [news.to], text, footer(deck))
        case m.Peeked():
            text = tr_n(
                "{name} peeked at {n} card from the top.",
                "{name} peeked at {n} cards from the top.",
                news.count,
                name=who,
            )
            return _told(text, footer(deck))
        case m.WentBack():
            shown = bold(news.cards, deck) if news.cards else None
            return _told(_went_back(news), shown, footer(deck, left(news.left)))
        case m.Shuffled():
            return _shuffled(news)
        case m.Added():
            called = safe(news.deck.title)
            text = tr_n(
                "{name} added the deck **{deck}**, of {n} card.",
                "{name} added the deck **{deck}**, of {n} cards.",
                news.left,
                name=who,
                deck=called,
            )
            hint = tr("To use it, choose it as the `deck` in `/draw` and `/deck`.")
            return _told(text, footer(None, with_reversals(news.reversals)), hint)
        case m.Removed():
            called = safe(news.deck.title)
            return _told(tr("{name} removed the deck **{deck}**.", name=who, deck=called))


async def _with_present_name(bot: Bot, game_id: int, news: m.Announcement) -> m.Announcement:
    """Release 1.1.0 posted the tarot's name as someone's words, so it can be erased with them."""
    if not (news.deck and news.deck.name and news.deck.name.by < NOBODY):
        return news
    for deck in (await bot.store.load(RULES, game_id)).state.decks:
        if deck.number == news.deck.number:
            return replace(news, deck=replace(news.deck, name=deck.name, sort=deck.sort))
    return news


def _number(news: m.Announcement) -> int:
    return news.deck.number if news.deck else m.USUAL


def _told(*blocks: str | None) -> Screen:
    return card_screen(blocks)


def _showing(news: m.Drawn | m.Laid, text: str, note: str) -> Screen:
    cards, deck = news.cards, news.deck
    said = f" · {spoken(cards[0])}" if len(cards) == 1 and cards[0] in DECK else ""
    blocks = [bold(cards, deck) + said, texts(cards, deck), text, footer(deck, note)]
    return card_screen(blocks, pictured=cards)


async def _to_hands(
    bot: Bot, game_id: int, news: m.Announcement, to: Sequence[int], *blocks: str | None
) -> Screen:
    see = Button(tr("See my hand"), HAND(game_id, _number(news), 0), Style.PRIMARY)
    ping = await bot.pings.allowed(news.by, to)
    return replace(card_screen(blocks, [see]), ping=ping)


def _in_hand(count: int) -> str:
    return tr_n("{n} still in hand", "{n} still in hand", count)


def _went_back(news: m.WentBack) -> str:
    if news.on_top:
        return tr_n(
            "{name} put {n} card back on top of the deck.",
            "{name} put {n} cards back on top of the deck.",
            news.count,
            name=mention(news.by),
        )
    return tr_n(
        "{name} put {n} card back at the bottom of the deck.",
        "{name} put {n} cards back at the bottom of the deck.",
        news.count,
        name=mention(news.by),
    )


def _shuffled(news: m.Shuffled) -> Screen:
    return _told(
        tr_n(
            "{name} shuffled the deck: **{n} card**.",
            "{name} shuffled the deck: **{n} cards**.",
            news.left,
            name=mention(news.by),
        ),
        tr_n("Only {n} discard went back in.", "Only {n} discards went back in.", news.discards)
        if news.discards
        else None,
        tr_n("{n} card came back from hands.", "{n} cards came back from hands.", news.returned)
        if news.returned
        else None,
        tr_n("{n} card stayed in hands.", "{n} cards stayed in hands.", news.held)
        if news.held
        else None,
        footer(news.deck, tr("with jokers") if news.jokers else with_reversals(news.reversals)),
    )

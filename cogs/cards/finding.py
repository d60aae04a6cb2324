"""Which deck a command means."""

from collections.abc import Sequence
from typing import NamedTuple

from discord import app_commands

from cogs.cards.shelf import DECKS
from cogs.kit import Tap, Typing, suggests
from engine.cards.model import BUILT_IN, AddDeck, Deck, Decks, DeckView, Sort, built_in_called
from engine.cards.playing import DECK
from engine.cards.rules import GONE, RULES, begin, view
from engine.files import excerpt
from engine.refusal import Refusal

deck_commands = app_commands.Group(name="deck", description="This channel's decks, and your hand")

WHICH = "Which deck. Leave it out for the usual 52 cards"


class SeenDeck(NamedTuple):
    """One deck, as one person may see it."""

    game_id: int  # 0 before the channel's first move
    seen: DeckView
    every: tuple[DeckView, ...]  # of the channel's decks

    @property
    def number(self) -> int:
        return self.seen.deck.number


def deck_seen(game_id: int, state: Decks, viewer: int, number: int) -> SeenDeck:
    every = view(state, viewer).all
    for seen in every:
        if seen.deck.number == number:
            return SeenDeck(game_id, seen, every)
    raise Refusal(GONE)


async def pressed(tap: Tap, game_id: int, number: int) -> SeenDeck:
    return deck_seen(game_id, (await tap.load(RULES, game_id)).state, tap.user_id, number)


async def look(asker: Tap | Typing, name: str | None = None) -> SeenDeck:
    game_id = await _found(asker)
    state = (await asker.store.load(RULES, game_id)).state if game_id else Decks((Deck(DECK),))
    every = view(state, asker.user_id).all
    seen = _called(name, every) if name else every[0]
    if seen is None:
        raise Refusal(
            "This channel has no deck called {name}. /deck status lists its decks, and "
            "/deck add brings in another.",
            name=excerpt(name),
        )
    return SeenDeck(game_id, seen, every)


async def opened(tap: Tap, name: str | None = None) -> SeenDeck:
    """Like `look`, but a built-in or server's deck that the channel lacks is added first."""
    try:
        here = await look(tap, name)
    except Refusal:
        if not name or (move := await adding(tap, name, quietly=True)) is None:
            raise
        here = await opened(tap)
        try:
            await tap.play(RULES, here.game_id, move)
        except Refusal:  # somebody else was a moment quicker, or the channel is full
            if not _called(name, (await look(tap)).every):
                raise
        return await look(tap, name)
    if here.game_id:
        return here
    try:
        await tap.start(RULES, begin)
    except Refusal:
        if not await _found(tap):
            raise
    return await look(tap)


async def adding(tap: Tap, kind: str, *, quietly: bool = False) -> AddDeck | None:
    """The move that brings in a server's deck or a built-in one, under its own name."""
    if key := await DECKS.find(tap, kind):
        name, deck = await DECKS.load(tap, key)
        return AddDeck(name, Sort.OWN, False, deck.faces, key, quietly, name.by)
    sort = built_in_called(kind)
    return AddDeck(None, sort, quietly=quietly) if sort else None


def _called(name: str, decks: Sequence[DeckView]) -> DeckView | None:
    """A name that somebody chose comes before a built-in deck's."""
    alike = [seen for seen in decks if seen.deck.answers_to(name)]
    return min(alike, key=lambda seen: seen.deck.name is None, default=None)


async def _found(asker: Tap | Typing) -> int:
    # Unlike a campaign, decks are not shared with a channel's threads.
    listing = await asker.store.find(RULES.kind, asker.place._replace(parent_id=0))
    return listing.id if listing else 0


async def _here(typing: Typing) -> list[str]:
    return [seen.deck.title for seen in (await look(typing)).every[1:]]


@suggests
async def decks_here(typing: Typing) -> list[str]:
    return typing.matching(await _here(typing))


@suggests
async def decks_to_use(typing: Typing) -> list[str]:
    own = (await DECKS.names(typing)).values()
    return typing.matching(dict.fromkeys([*await _here(typing), str(BUILT_IN[Sort.TAROT]), *own]))


@suggests
async def kinds_of_deck(typing: Typing) -> list[str]:
    own = (await DECKS.names(typing)).values()
    return typing.matching(dict.fromkeys([*map(str, BUILT_IN.values()), *own]))

"""Between a game and its row."""

import logging
from collections import OrderedDict
from collections.abc import Mapping
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from msgspec import DecodeError
from sqlalchemy import Row

from engine.chance import Seed
from engine.codec import decode, encode, upgraded
from engine.game import Post, Rules, Standing
from engine.notices import Notices
from engine.refusal import Refusal
from engine.store.records import Game, Listing, Place

log = logging.getLogger(__name__)

KEPT = 1000  # games

_CHANGING = "moves", "version", "standing", "seed", "state", "notices"
_written, _read = itemgetter(*_CHANGING), attrgetter(*_CHANGING)


class Gone(Refusal):
    def __init__(self) -> None:
        super().__init__("That game no longer exists. /games lists the ones that you are in.")


class Decoded(NamedTuple):
    game: Game[Any]
    posts: Mapping[str, Post]  # `Rules.posts`, by key


class InPlay:
    """The games last written, so that the next move need not decode one again.

    Each is used only while its row is as it was written, so nothing can make it wrong.
    """

    def __init__(self) -> None:
        self._kept: OrderedDict[int, tuple[int, Decoded]] = OrderedDict()

    def keep(self, game: Game[Any], columns: Mapping[str, Any], posts: Mapping[str, Post]) -> None:
        self._kept.pop(game.id, None)
        if not game.standing.finished:
            self._kept[game.id] = hash(_written(columns)), Decoded(game, posts)
        if len(self._kept) > KEPT:
            self._kept.popitem(last=False)

    def of(self, row: Row[Any] | None, rules: Rules[Any, Any]) -> Decoded | None:
        if row is None or (kept := self._kept.get(row.id)) is None:
            return None
        mark, known = kept
        return known if known.game.rules is rules and mark == hash(_read(row)) else None

    def forget(self) -> None:
        self._kept.clear()


def game_from(row: Row[Any] | None, rules: Rules[Any, Any]) -> Game[Any]:
    if row is None or row.kind != rules.kind:
        raise Gone
    if row.version > rules.version:
        raise Refusal("A newer release of the bot saved this game. Ask the host to upgrade.")
    return Game(
        row.id,
        rules,
        Place(row.guild_id, row.channel_id),
        decode(upgraded(row.state, row.version, rules.upgrades), rules.state),
        decode(row.seed, Seed),
        decode(row.standing, Standing),
        row.moves,
        decode(row.notices or b"{}", Notices),
        row.language,
    )


def columns_of(game: Game[Any]) -> Mapping[str, Any]:
    """The columns that a move can change."""
    return {
        "moves": game.moves,
        "due_at": game.due_at,
        "finished": game.standing.finished,
        "version": game.rules.version,
        "standing": encode(game.standing),
        "seed": encode(game.seed),
        "state": encode(game.state),
        "notices": encode(game.notices),
    }


def listing_from(row: Row[Any]) -> Listing:
    place = Place(row.guild_id, row.channel_id)
    return Listing(row.id, row.kind, place, standing_from(row), row.moved_at)


def standing_from(row: Row[*tuple[Any, ...]]) -> Standing:
    """An unreadable game counts as nobody's, so that it spoils no list of the others."""
    try:
        standing: Standing = decode(row.standing, Standing)
    except DecodeError:
        log.error("Game %d can't be read", row.id)
        return Standing()
    return standing

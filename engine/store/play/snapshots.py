"""Turning a game into its row of `games`, and back."""

import logging
from collections.abc import Mapping
from typing import Any

from msgspec import DecodeError
from sqlalchemy import Row, select

from engine.chance import Seed
from engine.codec import decode, encode, upgraded
from engine.game import Rules, Standing
from engine.notices import Notices
from engine.refusal import Refusal
from engine.store.database.tables import games
from engine.store.records import Game, Listing, Place

log = logging.getLogger(__name__)

# `listing_from` reads the rows of this query.
LISTINGS = select(*games.c["id", "kind", "guild_id", "channel_id", "standing", "moved_at"])


class Gone(Refusal):
    def __init__(self) -> None:
        super().__init__("That game no longer exists. /games lists the ones that you are in.")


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


def readable_game(row: Row[Any], known: Mapping[str, Rules[Any, Any]]) -> Game[Any] | None:
    """None if the game is damaged, or if its kind is not `known` because its extension is off."""
    try:
        return game_from(row, known[row.kind]) if row.kind in known else None
    except (Refusal, DecodeError):
        return None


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
        "language": game.language,
    }


def listing_from(row: Row[Any]) -> Listing:
    place = Place(row.guild_id, row.channel_id)
    return Listing(row.id, row.kind, place, standing_from(row), row.moved_at)


def standing_from(row: Row[*tuple[Any, ...]]) -> Standing:
    """A game that can't be read counts as nobody's, so that the others are still listed."""
    try:
        standing: Standing = decode(row.standing, Standing)
    except DecodeError:
        log.error("Game %d can't be read", row.id)
        return Standing()
    return standing

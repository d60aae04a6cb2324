"""Taking the words that a move strikes out of the game: its snapshot, log, notices and posts."""

import asyncio
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs
from sqlalchemy import ColumnElement, Row, bindparam, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.codec import decode, encode
from engine.erasing import Striker
from engine.game import Outcome
from engine.notices import Notices
from engine.store.database.connections import holds
from engine.store.database.tables import log, posts
from engine.store.database.writer import write_rows
from engine.store.play.outbox import key_in
from engine.store.records import Game, PostState, SavedMove


def from_the_present(
    game: Game[Any], outcome: Outcome[Any]
) -> tuple[Game[Any], Outcome[Any], Striker]:
    """The game with its notices struck, the struck outcome, and the striker for its past."""
    rules, state = game.rules, encode(outcome.state)
    striker = Striker(outcome.strikes, state)

    def struck(new: object, kind: Any) -> Any:
        return decode(striker.json(encode(new), is_new=True), kind)

    outcome = replace(
        outcome,
        state=decode(striker.json(state), rules.state),
        events=[struck(event, rules.events) for event in outcome.events],
        posts=[structs.replace(p, view=struck(p.view, type(p.view))) for p in outcome.posts],
        news=[structs.replace(n, what=struck(n.what, type(n.what))) for n in outcome.news],
    )
    notices = decode(striker.json(encode(game.notices)), Notices)
    return replace(game, notices=notices), outcome, striker


async def from_the_past(
    connection: AsyncConnection, played: SavedMove[Any], striker: Striker, newer: Container[str]
) -> None:
    """Strike what earlier moves stored. `newer` has the addresses of the posts written since."""
    game_id = played.game.id

    def may_hold_them(column: ColumnElement[bytes]) -> ColumnElement[bool]:
        return or_(*(holds(connection.dialect, column, strike.clue) for strike in striker.strikes))

    def struck(rows: Sequence[Row[int, bytes]]) -> list[dict[str, object]]:
        return [{"row": number, "events": striker.json(events)} for number, events in rows]

    earlier = (log.c.game_id == game_id) & (log.c.number < played.game.moves)
    query = select(log.c.number, log.c.events).where(earlier)
    found = await connection.execute(query.where(may_hold_them(log.c.events)))
    one_row = update(log).filter_by(game_id=game_id).where(log.c.number == bindparam("row"))
    await write_rows(connection, one_row, await asyncio.to_thread(struck, found.all()))

    latest_first = select(posts).filter_by(game_id=game_id).order_by(posts.c.position.desc())
    changed = []
    for post in await connection.execute(latest_first.where(may_hold_them(posts.c.view))):
        if post.address not in newer and (view := striker.json(post.view)) != post.view:
            # The new revision makes a delivery of the old view that is under way run again.
            changed.append({"at": post.address, "view": view, "revision": post.revision + 1})
            if post.state == PostState.SHOWN and post.message_id:
                played.outdated.append(key_in(post.address))
    await write_rows(connection, update(posts).where(posts.c.address == bindparam("at")), changed)

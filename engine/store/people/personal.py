"""Finding the games and documents that hold one person's data, and erasing that data."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Row, bindparam, delete, exists, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.codec import decode, encode, split_version
from engine.erasing import Eraser, Strike, Striker, names, words_by
from engine.game import Rules, Standing
from engine.notices import Notices
from engine.store.database.connections import empty_wal, holds
from engine.store.database.tables import bookmarks, games, log, posts, seats, shelf
from engine.store.play import outbox
from engine.store.play.snapshots import LISTINGS, game_from, listing_from, readable_game
from engine.store.play.whole_log import ROWS_AT_ONCE
from engine.store.records import Listing, next_due
from engine.store.shelf import goes_with
from engine.store.store import Store
from engine.words import NOBODY

Games = Mapping[str, Rules[Any, Any]]  # by kind

# Erasing must be no way off a server's bars or a person's blocks, and a download must not say
# who has blocked its reader.
_IS_NO_LIST = shelf.c.kind.not_in(["bars", "blocks"])


class Document(Struct, frozen=True):
    kind: str
    name: str
    content: Raw


async def games_with(store: Store, user: int) -> list[Listing]:
    """Every game that they ever had a part in, the last played first."""
    query = LISTINGS.join(seats).where(seats.c.user_id == user).order_by(games.c.moved_at.desc())
    return [listing_from(row) for row in await store.database.read(query)]


async def note_named(store: Store, game_id: int, user: int) -> None:
    """Make a game part of someone's data, though they have neither moved nor written in it."""
    this_game = games.c.id == game_id

    async def job(connection: AsyncConnection) -> None:
        stored = await connection.scalar(select(games.c.people).where(this_game))
        if stored is not None and user not in (people := decode(stored, set[int])):
            listed = update(games).where(this_game).values(people=encode(people | {user}))
            await connection.execute(listed)
            await connection.execute(insert(seats).values(user_id=user, game_id=game_id))

    await store.writer.run(job, game_id)


async def documents_of(store: Store, user: int) -> list[Document]:
    """Their own documents in full, and the words that they wrote in anyone else's."""
    theirs = (shelf.c.owner == user) | _names(store, user)
    query = select(shelf).where(theirs).order_by(shelf.c.kind, shelf.c.name)
    found = []
    for row in await store.database.read(query):
        if row.owner == user:
            found.append(Document(row.kind, row.name, Raw(split_version(row.body)[0])))
        elif Eraser(user, row.body).json(row.body) != row.body:
            content = encode({"server": row.owner, "writing": words_by(user, row.body)})
            found.append(Document(row.kind, row.name, Raw(content)))
    return found


async def others_naming(store: Store, user: int) -> list[int]:
    """The servers and other people whose documents may name this person."""
    owners = select(shelf.c.owner).where(_names(store, user), shelf.c.owner != user).distinct()
    return [row.owner for row in await store.database.read(owners.order_by(shelf.c.owner))]


async def erase_from_game(store: Store, known: Games, game_id: int, user: int) -> list[str]:
    """Take someone out of a game, in one transaction.

    The posts that the game keeps current are owed again. It gives the keys of the older public
    ones that still show this person's words, newest first.
    """

    async def job(connection: AsyncConnection) -> list[str]:
        row = (await connection.execute(select(games).where(games.c.id == game_id))).first()
        if row is None:
            return []
        others = decode(row.people, set[int]) - {user}
        if not others and not row.guild_id:  # They played it alone, in their DM.
            await connection.execute(delete(games).where(games.c.id == game_id))
            return []
        eraser = Eraser(user, row.state)
        current = await _erase_snapshot(connection, row, known, eraser, others)
        await _erase_log(connection, game_id, row.moves, eraser)
        await connection.execute(delete(seats).filter_by(user_id=user, game_id=game_id))
        return await outbox.erase(connection, game_id, eraser, current)

    return await store.writer.run(job, game_id)


async def erase_documents(store: Store, user: int) -> None:
    """Remove a person's documents, and take the person out of everyone else's."""
    for owner in await others_naming(store, user):
        await _rewrite(store, owner, lambda body: Eraser(user, body).json(body))
    await store.writer.run(lambda c: c.execute(delete(shelf).filter_by(owner=user)), user)
    await leave_no_trace(store)


async def strike_documents(store: Store, server: int, user: int) -> None:
    """Strike what a person wrote in a server's documents, and remove their own for that server."""
    await _rewrite(store, server, lambda body: Striker([Strike(user)], body).json(body))
    theirs = delete(shelf).filter_by(owner=user).where(goes_with(server))
    await store.writer.run(lambda connection: connection.execute(theirs), user)
    await leave_no_trace(store)


async def delete_if_deserted(store: Store, game_id: int) -> None:
    """Remove a finished game once all who moved in it are erased, so that it fills no quota."""
    played = exists().where(log.c.game_id == game_id, log.c.actor > NOBODY)
    owes = exists().where(posts.c.game_id == game_id, outbox.IS_OWED)
    deserted = delete(games).where(games.c.id == game_id, games.c.finished, ~played, ~owes)
    await store.writer.run(lambda connection: connection.execute(deserted), game_id)


async def leave_no_trace(store: Store) -> None:
    """After erasing, clear the copies that the cache and SQLite's write-ahead log still hold."""
    store.shelf.forget_cached()
    if store.database.file:
        await asyncio.to_thread(empty_wal, store.database.file)


async def _erase_snapshot(
    connection: AsyncConnection, row: Row[Any], known: Games, eraser: Eraser, others: set[int]
) -> set[str]:
    """Erase them from the game's row, and return the keys of the posts that it keeps current."""
    this_game = update(games).where(games.c.id == row.id)
    notices = decode(row.notices or b"{}", Notices)
    notices = replace(notices, items=tuple(i for i in notices.items if i.who != eraser.user))
    erased = this_game.values(
        state=eraser.json(row.state), people=encode(others), notices=eraser.json(encode(notices))
    )
    after = (await connection.execute(erased.returning(games))).one()
    current = set()
    if before := readable_game(row, known):
        # If the game can't be read without them, this raises, and nothing is changed.
        rules = before.rules
        state = game_from(after, rules).state
        standing = rules.standing(state)
        current = set() if standing.finished else {post.key for post in rules.posts(state)}
    else:
        standing = replace(decode(eraser.json(row.standing), Standing), summary="")
    # The game may have been due for their notice, which is now gone.
    due_at = next_due(standing, notices)
    await connection.execute(this_game.values(standing=encode(standing), due_at=due_at))
    return current


async def _erase_log(connection: AsyncConnection, game_id: int, moves: int, eraser: Eraser) -> None:
    def erased(rows: Sequence[Row[int, bytes, bytes]]) -> list[dict[str, object]]:
        return [
            {"move_number": number, "events": eraser.json(events), "draws": eraser.json(draws)}
            for number, events, draws in rows
            if names(events, eraser.user) or names(draws, eraser.user)
        ]

    # A bookmark's label can hold their id. The index is built again when it is next read.
    await connection.execute(delete(bookmarks).filter_by(game_id=game_id))
    of_game = update(log).where(log.c.game_id == game_id)
    await connection.execute(of_game.filter_by(actor=eraser.user).values(actor=eraser.stand_in))
    query = select(*log.c["number", "events", "draws"]).where(log.c.game_id == game_id)
    for first in range(1, moves + 1, ROWS_AT_ONCE):
        wanted = log.c.number.between(first, first + ROWS_AT_ONCE - 1)
        page = await connection.execute(query.where(wanted))
        if changed := await asyncio.to_thread(erased, page.all()):
            one_move = of_game.where(log.c.number == bindparam("move_number"))
            await connection.execute(one_move, changed)


def _names(store: Store, user: int) -> ColumnElement[bool]:
    return holds(store.database.reading.dialect, shelf.c.body, b"%d" % user) & _IS_NO_LIST


async def _rewrite(store: Store, owner: int, rewritten: Callable[[bytes], bytes]) -> None:
    async def job(connection: AsyncConnection) -> None:
        query = select(shelf).filter_by(owner=owner).where(_IS_NO_LIST)
        for row in await connection.execute(query):
            if (body := rewritten(row.body)) != row.body:
                document = update(shelf).filter_by(owner=owner, kind=row.kind, name=row.name)
                await connection.execute(document.values(body=body))

    await store.writer.run(job, owner)

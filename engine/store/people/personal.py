"""All that is stored about one person: reading it out, and erasing it."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace
from sqlalchemy import Row, bindparam, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.chance import Draw, Roll
from engine.codec import decode, encode, unstamped
from engine.erasing import Eraser, names, words_by
from engine.export import Moment
from engine.game import Rules, Standing
from engine.notices import Notices
from engine.refusal import Refusal
from engine.store.database.connections import empty_wal
from engine.store.database.tables import bookmarks, games, log, posts, seats, shelf
from engine.store.play import outbox
from engine.store.play.pages import MANY_EVENTS, PAGE, in_thread_if, read_log
from engine.store.play.snapshots import LISTINGS, game_from, listing_from
from engine.store.records import Game, Listing, next_due
from engine.store.store import Store

Games = Mapping[str, Rules[Any, Any]]  # by kind


class Document(Struct, frozen=True):
    kind: str
    name: str
    content: Raw


class Part(Struct, frozen=True, kw_only=True):
    """Someone's part in a game. It holds nothing that the game keeps from them."""

    id: int
    game: str
    server: int
    channel: int
    finished: bool
    view: object  # None once they have left
    history: list[Moment[Any]]
    moves: list[dict[str, Any]]
    rolls: list[dict[str, Any]]
    writing: list[str]
    direct_messages: list[Raw]


async def games_with(store: Store, user: int) -> list[Listing]:
    """Every game that they ever had a part in, the last played first."""
    query = LISTINGS.join(seats).where(seats.c.user_id == user).order_by(games.c.moved_at.desc())
    return [listing_from(row) for row in await store.database.read(query)]


async def documents_of(store: Store, user: int) -> list[Document]:
    """Their own documents in full, and the words that they wrote in anyone else's."""
    theirs = (shelf.c.owner == user) | store.database.holds(shelf.c.body, b"%d" % user)
    query = select(shelf).where(theirs).order_by(shelf.c.kind, shelf.c.name)
    found = []
    for row in await store.database.read(query):
        if row.owner == user:
            found.append(Document(row.kind, row.name, Raw(unstamped(row.body)[0])))
        elif Eraser(user, row.body).json(row.body) != row.body:
            content = encode({"server": row.owner, "writing": words_by(user, row.body)})
            found.append(Document(row.kind, row.name, Raw(content)))
    return found


async def part_in(store: Store, known: Games, game_id: int, user: int) -> Part | None:
    read = store.database.read
    rows = await read(select(games).where(games.c.id == game_id))
    if not rows:
        return None
    shown = await read(select(posts).where(posts.c.game_id == game_id).order_by(posts.c.position))
    row, view, history, has_left = rows[0], None, [], False
    if game := _readable(row, known):
        history = await store.history(game, user)
        players = game.standing.players
        has_left = bool(players) and user not in players + game.standing.waiting_for
        view = None if has_left else game.rules.view(game.state, user)
    moves: list[dict[str, Any]] = []
    rolls: list[dict[str, Any]] = []

    def note(move: Row[Any]) -> list[str]:
        if move.actor == user and move.move:
            moves.append({"at": move.at, "move": move.move})
        rolls.extend(
            {"at": move.at, "sides": draw.sides, "faces": draw.faces}
            for draw in decode(move.draws, list[Draw])
            if isinstance(draw, Roll) and draw.by == user
        )
        return words_by(user, move.events)

    writing = await read_log(store.database, game_id, range(1, row.moves + 1), note)

    def part() -> Part:
        stored = row.state, *(post.view for post in shown)
        writing.extend(text for data in stored for text in words_by(user, data))
        # The story that went on without them is not theirs to read.
        theirs = (entry for entry in history if not has_left or names(encode(entry), user))
        return Part(
            id=row.id,
            game=row.kind,
            server=row.guild_id,
            channel=row.channel_id,
            finished=row.finished,
            view=view,
            # No move numbers: their gaps would count the other Alter's secret moves.
            history=[Moment(entry.at, entry.event) for entry in theirs],
            moves=moves,
            rolls=rolls,
            writing=list(dict.fromkeys(writing)),
            direct_messages=[Raw(unstamped(p.view)[0]) for p in shown if p.recipient == user],
        )

    return await in_thread_if(len(history) > MANY_EVENTS, part)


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
    owners = select(shelf.c.owner).where(store.database.holds(shelf.c.body, b"%d" % user))
    for owner in {row.owner for row in await store.database.read(owners)} - {user}:
        await _erase_within(store, owner, user)
    await store.writer.run(lambda c: c.execute(delete(shelf).filter_by(owner=user)), user)
    await leave_no_trace(store)


async def leave_no_trace(store: Store) -> None:
    """After erasing, clear the copies that the cache and SQLite's write-ahead log still hold."""
    store.shelf.forget_cached()
    if store.database.file:
        await asyncio.to_thread(empty_wal, store.database.file)


def _readable(row: Row[Any], known: Games) -> Game[Any] | None:
    """None if the game is damaged, or its extension is not loaded. It can still be erased."""
    try:
        return game_from(row, known[row.kind]) if row.kind in known else None
    except (Refusal, msgspec.DecodeError):
        return None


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
    if before := _readable(row, known):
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
    for first in range(1, moves + 1, PAGE):
        page = await connection.execute(query.where(log.c.number.between(first, first + PAGE - 1)))
        if changed := await asyncio.to_thread(erased, page.all()):
            one_move = of_game.where(log.c.number == bindparam("move_number"))
            await connection.execute(one_move, changed)


async def _erase_within(store: Store, owner: int, user: int) -> None:
    async def job(connection: AsyncConnection) -> None:
        for row in await connection.execute(select(shelf).filter_by(owner=owner)):
            if (body := Eraser(user, row.body).json(row.body)) != row.body:
                document = update(shelf).filter_by(owner=owner, kind=row.kind, name=row.name)
                await connection.execute(document.values(body=body))

    await store.writer.run(job, owner)

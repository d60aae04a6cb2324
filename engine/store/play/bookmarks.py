"""The index of a game's log, by which a screen reads only the events that it shows."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, Self

from msgspec import Raw
from sqlalchemy import (
    ColumnElement,
    FromClause,
    Row,
    Select,
    and_,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.bookmarks import Bookmark
from engine.codec import decode, up_to_date
from engine.game import Rules
from engine.store.database.connections import Database
from engine.store.database.tables import bookmarks, log
from engine.store.database.writer import Writer, write_rows
from engine.store.records import Game

MANY_EVENTS = 500  # the most in one row of the log

# An event's place is the number of its row of the log times this, plus its place in the row.
ROW = 1 << 24
END = 1 << 62  # a place after every event

# What one transaction indexes of an older game, so that other games can move in between.
ROWS_AT_ONCE, BYTES_AT_ONCE = 200, 200_000

# The store's own labels. A game that lacks the first was begun before the index, or lost its
# bookmarks to an erasure. The place of the second is the last row that has been indexed since.
_COMPLETE, _PROGRESS = "#complete", "#progress"

_mark, _earlier, _later = bookmarks, bookmarks.alias("earlier"), bookmarks.alias("later")


def _stands(mark: FromClause) -> ColumnElement[bool]:
    has_lapsed = exists().where(
        _later.c.game_id == mark.c.game_id,
        _later.c.label == mark.c.until,
        _later.c.place > mark.c.place,
    )
    return mark.c.until.is_(None) | ~has_lapsed.correlate(mark)


_IS_REPEAT = exists().where(
    _earlier.c.game_id == _mark.c.game_id,
    _earlier.c.label == _mark.c.first_of,
    _earlier.c.place < _mark.c.place,
    _stands(_earlier),
)
_WANTED = and_(
    _mark.c.game_id == bindparam("id"),
    _mark.c.label.in_(bindparam("labels")),
    _mark.c.place > bindparam("after"),
    _mark.c.place < bindparam("before"),
    _stands(_mark),
    _mark.c.first_of.is_(None) | ~_IS_REPEAT,
)
_COUNT: Select[Any] = select(func.count().label("events")).where(_WANTED)
_SPAN: Select[Any] = (
    select(_mark.c.place)
    .where(_WANTED)
    .order_by(_mark.c.rank, _mark.c.place)
    .offset(bindparam("skip"))
    .limit(bindparam("most"))
)
_LAST: Select[Any] = (
    select(_mark.c.label, func.max(_mark.c.place).label("place"))
    .where(_WANTED)
    .group_by(_mark.c.label)
)
_ROWS = select(*log.c["number", "at", "events"]).where(
    log.c.game_id == bindparam("id"), log.c.number.in_(bindparam("numbers"))
)


class _Store(Protocol):
    database: Database
    writer: Writer


class Marked(NamedTuple):
    place: int
    at: float
    event: Any


class Bookmarks:
    """Finds a game's events by label. They come secrets and all, so check who may read them.

    `after` and `before` are places, and leave out the events at those places. Of the labels
    given to `count` or `events`, no event should have two.
    """

    def __init__(self, database: Database, game: Game[Any]) -> None:
        self._read = database.read
        self._game = game

    @classmethod
    async def of(cls, store: _Store, game: Game[Any]) -> Self:
        """A game that has no index yet gets one first."""
        if not await store.database.read(_last_place(game.id, _COMPLETE)):
            while await store.writer.run(lambda c: _index_more(c, game.rules, game.id), game.id):
                pass
        return cls(store.database, game)

    async def count(self, labels: Collection[str], after: int = 0, before: int = END) -> int:
        return sum(row.events for row in await self._find(_COUNT, labels, after, before))

    async def events(
        self, labels: Collection[str], span: range, after: int = 0, before: int = END
    ) -> list[Marked]:
        """Those of the events that fall in `span`, once they are sorted by rank."""
        rows = await self._find(_SPAN, labels, after, before, skip=span.start, most=len(span))
        return await self._at([row.place for row in rows])

    async def latest(
        self, labels: Collection[str], after: int = 0, before: int = END
    ) -> dict[str, Marked]:
        """The last event of each label that has one."""
        places = await self.places(labels, after, before)
        return dict(zip(places, await self._at(list(places.values())), strict=True))

    async def places(
        self, labels: Collection[str], after: int = 0, before: int = END
    ) -> dict[str, int]:
        """Where `latest` would find them. It reads nothing of the log."""
        return {row.label: row.place for row in await self._find(_LAST, labels, after, before)}

    async def _at(self, places: Sequence[int]) -> list[Marked]:
        if not places:
            return []
        rules, numbers = self._game.rules, {place // ROW for place in places}
        found = {}
        for row in await self._read(_ROWS, id=self._game.id, numbers=list(numbers)):
            stored = up_to_date(row.events, rules.event_upgrades, rules.version, each=True)
            for place, raw in enumerate(decode(stored, list[Raw]), row.number * ROW):
                if place in places:  # the row's other events are never decoded
                    found[place] = Marked(place, row.at, decode(raw, rules.events))
        return [found[place] for place in places]

    async def _find(
        self, query: Select[Any], labels: Collection[str], after: int, before: int, **more: int
    ) -> Sequence[Row[Any]]:
        if not labels:
            return []
        # The state in hand says who may read what, so later moves are left out.
        before = min(before, (self._game.moves + 1) * ROW)
        return await self._read(
            query, id=self._game.id, labels=list(labels), after=after, before=before, **more
        )


def marks_of_row(
    game: Game[Any], number: int, at: float, events: Sequence[Any]
) -> list[dict[str, Any]]:
    """What the table gains with a new row of the log."""
    complete = [_row(game.id, 0, Bookmark(_COMPLETE))] if number == 1 else []
    return [*complete, *_rows(game.rules, game.id, number, at, events)]


def _rows(
    rules: Rules[Any, Any], game_id: int, number: int, at: float, events: Sequence[Any]
) -> Iterator[dict[str, Any]]:
    for place, event in enumerate(events, number * ROW):
        yield from (_row(game_id, place, mark) for mark in rules.bookmarks(event, at))


def _row(game_id: int, place: int, mark: Bookmark) -> dict[str, Any]:
    return {"game_id": game_id, "place": place, **mark._asdict()}


def _last_place(game_id: int, label: str) -> Select[Any]:
    query = select(_mark.c.place).filter_by(game_id=game_id, label=label)
    return query.order_by(_mark.c.place.desc()).limit(1)


async def _index_more(connection: AsyncConnection, rules: Rules[Any, Any], game_id: int) -> bool:
    """Index the next few rows of a game's log, and say whether more may be left."""
    if await connection.scalar(_last_place(game_id, _COMPLETE)) is not None:
        return False
    done = await connection.scalar(_last_place(game_id, _PROGRESS)) or 0
    query = select(*log.c["number", "at", "events"]).filter_by(game_id=game_id)
    query = query.where(log.c.number > done).order_by(log.c.number).limit(ROWS_AT_ONCE)
    rows: list[dict[str, Any]] = []
    last, size = done, 0
    for move in await connection.execute(query):
        rows += _rows(rules, game_id, move.number, move.at, rules.read_events(move.events))
        last, size = move.number, size + len(move.events)
        if size > BYTES_AT_ONCE:
            break
    if last == done:
        if done:  # or else the game has just been deleted
            await connection.execute(insert(_mark), _row(game_id, 0, Bookmark(_COMPLETE)))
        return False
    # A move made since the upgrade has its bookmarks already.
    again = _mark.c.place.between((done + 1) * ROW, (last + 1) * ROW - 1)
    await connection.execute(delete(_mark).filter_by(game_id=game_id).where(again))
    await write_rows(connection, insert(_mark), [*rows, _row(game_id, last, Bookmark(_PROGRESS))])
    return True

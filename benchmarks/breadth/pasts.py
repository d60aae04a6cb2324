"""A long past for a game, written straight into its log, as playing it would take minutes."""

import itertools
from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, insert, select, update

from engine.store.database.connections import transaction
from engine.store.database.tables import bookmarks, games, log
from engine.store.database.urls import parse_url
from engine.store.play.bookmarks import marks_of_row
from engine.store.records import Game
from ops.playground.chaser import play_challenge, seat_table
from ops.playground.stage import Stage

# The moves in the log of a usual game: about five evenings of a campaign, or eight turns of a duel.
USUAL = {"chaser": 400, "skate": 50}
OTHERS = 100

Row = dict[str, Any]


class Pasts:
    def __init__(self) -> None:
        self._evening: list[Row] = []
        self._cast: list[int] = []  # The people whom the evening's rows name.

    async def record_evening(self, stage: Stage) -> None:
        """Play once what a campaign does over and over: scenes, writing and Challenges."""
        ann, bo, cy, gil = stage.people
        await seat_table(gil, ann, bo, cy)
        (game,) = await games_on(stage)
        await gil.run("chaser scene", title="The quay", description="Gulls, and rain. " * 10)
        for person in (ann, bo, cy):
            await person.use_app("Add to chronicle", await person.say("The gate creaks. " * 20))
        await play_challenge(gil, ann, bo, cy)
        self._evening = await _rows(stage, game, after=game.moves)
        self._cast = [person.id for person in stage.people]

    async def lengthen(self, stage: Stage, game: Game[Any], times: int) -> None:
        """A campaign repeats the recorded evening, and any other game its own moves so far."""
        if game.rules.kind == "chaser":
            pattern = [self._recast(row, stage) for row in self._evening]
        else:
            pattern = await _rows(stage, game, after=1)
        if not pattern:
            return
        events = [game.rules.read_events(row["events"]) for row in pattern]
        numbers = range(game.moves + 1, USUAL.get(game.rules.kind, OTHERS) * times + 1)
        rows: list[Row] = []
        marks: list[Row] = []
        for number, (row, told) in zip(numbers, itertools.cycle(zip(pattern, events, strict=True))):
            rows.append(row | {"game_id": game.id, "number": number, "request": None})
            marks += marks_of_row(game, number, row["at"], told)
        async with transaction(parse_url(stage.config.database_url)) as connection:
            for table, added in ((log, rows), (bookmarks, marks)):
                if added:
                    await connection.execute(insert(table), added)
            moves = game.moves + len(rows)
            await connection.execute(update(games).filter_by(id=game.id).values(moves=moves))

    def _recast(self, row: Row, stage: Stage) -> Row:
        people = dict(zip(self._cast, (person.id for person in stage.people), strict=False))
        events = row["events"]
        for old, new in people.items():
            events = events.replace(b"%d" % old, b"%d" % new)
        return row | {"events": events, "actor": people.get(row["actor"], row["actor"])}


async def games_on(stage: Stage) -> list[Game[Any]]:
    store = stage.bot.store
    query = select(games.c.id, games.c.kind).filter_by(guild_id=stage.guild.id)
    found = await store.database.read(query)
    return [await store.load(stage.bot.games[row.kind].rules, row.id) for row in found]


async def forget_games(stage: Stage) -> None:
    """Without this, the reminders of one trial would be counted in the next."""
    async with transaction(parse_url(stage.config.database_url)) as connection:
        for table in reversed(games.metadata.sorted_tables):
            if table is games or "game_id" in table.c:
                await connection.execute(delete(table))


async def _rows(stage: Stage, game: Game[Any], after: int) -> list[Row]:
    query = select(log).filter_by(game_id=game.id).where(log.c.number > after)
    rows: Sequence[Any] = await stage.bot.store.database.read(query.order_by(log.c.number))
    return [row._asdict() for row in rows]

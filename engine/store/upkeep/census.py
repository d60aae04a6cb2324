"""Counts for whoever watches over the bot. They cover the whole database, not one process."""

from sqlalchemy import func, select

from engine.store.database.connections import Database
from engine.store.database.tables import games, posts
from engine.store.play import outbox


async def unfinished_games(database: Database) -> dict[str, int]:
    query = select(games.c.kind, func.count().label("games")).where(~games.c.finished)
    return {row.kind: row.games for row in await database.read(query.group_by(games.c.kind))}


async def owed_posts(database: Database) -> int:
    rows = await database.read(select(func.count()).select_from(posts).where(outbox.IS_OWED))
    return int(rows[0][0])

"""Databases full of games: copies of those that the scripted tables played."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Table

from benchmarks.speed.hall import Hall
from engine.store.database import tables
from engine.store.database.connections import Database

FIRST_ID, STEP = 10**14, 8_999_999_999  # they spread over the range of real ids
POSTS = 3  # kept for each game

_COUNT = "WITH RECURSIVE upto(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM upto WHERE n + 1 < {})"


def stock(played: Path, file: Path, games: int, history: int) -> None:
    """Write a database of that many games, each with `history` rows of log."""
    shutil.copy(played, file)
    game = _like(tables.games, id="copy.id", channel_id="n + 1", moves=history, due_at="NULL")
    request = f"copy.n * {history} + upto.n"
    entry = _like(tables.log, game_id="id", number="upto.n + 1", request=request)
    post = _like(
        tables.posts, address="id || '/' || upto.n", game_id="id", state="'shown'", watched=0
    )
    copies = f"""
        PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-500000;
        CREATE TEMP TABLE model AS SELECT * FROM games;
        CREATE TEMP TABLE entry AS SELECT * FROM log;
        CREATE TEMP TABLE sheet AS SELECT * FROM posts;
        DELETE FROM log; DELETE FROM posts; DELETE FROM seats; DELETE FROM games; DELETE FROM shelf;
        DELETE FROM bookmarks;
        CREATE TEMP TABLE copy AS {_COUNT.format(games)}
            SELECT n, {FIRST_ID} + n * {STEP} AS id FROM upto;
        INSERT INTO {_into(tables.games)} SELECT {game}
            FROM copy CROSS JOIN model ON model.rowid = 1 + n % (SELECT count(*) FROM model);
        INSERT INTO {_into(tables.log)} {_COUNT.format(history)} SELECT {entry}
            FROM copy CROSS JOIN upto CROSS JOIN entry
            ON entry.rowid = 1 + (copy.n + upto.n) % (SELECT count(*) FROM entry);
        INSERT INTO {_into(tables.posts)} {_COUNT.format(POSTS)} SELECT {post}
            FROM copy CROSS JOIN upto CROSS JOIN sheet
            ON sheet.rowid = 1 + (copy.n + upto.n) % (SELECT count(*) FROM sheet);
        INSERT INTO seats {_COUNT.format(2)}
            SELECT 2 * copy.n + upto.n + 1, id FROM copy CROSS JOIN upto;
        PRAGMA journal_mode=WAL;
    """
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(copies)


def _into(table: Table) -> str:
    """With its columns named, since migrations leave them in another order."""
    return f"{table.name} ({_like(table)})"


def _like(table: Table, **instead: object) -> str:
    """A row's columns, with some replaced."""
    return ", ".join(str(instead.get(column.name, column.name)) for column in table.columns)


def snapshot(database: Database, file: Path) -> None:
    with closing(sqlite3.connect(str(database.file))) as connection:
        connection.execute("VACUUM INTO ?", [str(file)])


def age(hall: Hall, history: int) -> None:
    """Give the games that have just begun a past of that many moves. The bot must be idle."""
    young = f"channel_id > {1 << 40} AND moves < {history}"
    with closing(sqlite3.connect(str(hall.database.file))) as connection, connection:
        hall.padding += connection.execute(
            f"""INSERT INTO log {_COUNT.format(history)}
                SELECT id, moves + n + 1, at, actor, NULL, 'Padding', events, draws
                FROM games CROSS JOIN log ON game_id = id AND number = moves CROSS JOIN upto
                WHERE {young}"""
        ).rowcount
        connection.execute(f"UPDATE games SET moves = moves + {history} WHERE {young}")


def lengthen(file: Path, checks: int) -> int:
    """Repeat the only campaign's checks, with all their moves, until it has about that many."""
    is_check = "instr(events, 'CheckSettled')"
    with closing(sqlite3.connect(file)) as connection, connection:
        moves, settled = connection.execute(
            f"SELECT count(*), count(*) FILTER (WHERE {is_check}) FROM log"
        ).fetchone()
        rounds = -(-checks // settled) - 1
        # The last move ended the campaign, and stays last.
        last = moves * (rounds + 1)
        connection.execute(f"UPDATE log SET number = {last} WHERE number = {moves}")
        connection.execute(
            f"""INSERT INTO log {_COUNT.format(rounds)}
                SELECT game_id, number + (n + 1) * {moves}, at, actor, NULL, move, events, draws
                FROM upto CROSS JOIN log
                WHERE number < {moves} AND (move LIKE '%Check' OR move = 'LetStand')"""
        )
        connection.execute(f"UPDATE games SET moves = {last}")
        connection.execute("DELETE FROM bookmarks")  # The bot indexes it again when it is read.
        return int(connection.execute(f"SELECT count(*) FROM log WHERE {is_check}").fetchone()[0])

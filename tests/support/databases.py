"""An empty, migrated database for each test: SQLite, or with --postgres URL, PostgreSQL."""

import asyncio
import shutil
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from sqlalchemy import text

from engine.chance import Draw
from engine.codec import decode
from engine.store import Store
from engine.store.database.connections import Database, transaction
from engine.store.database.tables import games
from engine.store.database.urls import parse_url
from engine.store.play.whole_log import whole_log
from engine.store.upkeep.copying import our_tables
from tests.support.postgres import postgres


def pytest_configure(config):
    if config.option.postgres == "tls":
        stack = ExitStack()
        config.add_cleanup(stack.close)
        config.option.postgres = stack.enter_context(postgres()).url()


def run_apart(coroutine):
    """Run it on a loop of its own, leaving this thread's loop alone."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


async def migrate(url):
    store = Store(url)
    await store.open()
    await store.close()


async def administer(server, statement):
    database = Database(server)
    async with database.reading.connect() as connection:
        await connection.execute(text(statement))
    await database.close()


def new_postgres(server, template="template1"):
    name = f"test_{uuid.uuid4().hex}"
    run_apart(administer(server, f"CREATE DATABASE {name} TEMPLATE {template}"))
    return parse_url(server).set(database=name).render_as_string(hide_password=False)


def drop_postgres(server, url):
    run_apart(administer(server, f"DROP DATABASE {parse_url(url).database} WITH (FORCE)"))


@pytest.fixture(scope="session")
def migrated_database(request, tmp_path_factory):
    server = request.config.getoption("--postgres")
    url = new_postgres(server) if server else f"sqlite:///{tmp_path_factory.mktemp('db')}/empty.db"
    run_apart(migrate(url))
    yield url
    if server:
        drop_postgres(server, url)


@pytest.fixture
def database_url(request, migrated_database, tmp_path):
    template = parse_url(migrated_database).database
    if server := request.config.getoption("--postgres"):
        url = new_postgres(server, template)
        yield url
        drop_postgres(server, url)
    else:
        yield f"sqlite:///{shutil.copy(template, tmp_path / 'dreamtable.db')}"


@pytest.fixture
async def store(database_url, dice):
    store = Store(database_url)
    await store.open()
    yield store
    await store.close()


async def draws_of(store, game):
    """Every roll and shuffle of a game, with the number of its move."""
    moves = await whole_log(store.database, game.id, game.moves)
    return [(move.number, draw) for move in moves for draw in decode(move.draws, list[Draw])]


async def every_row(url):
    """All that a database holds, as sorted rows by table."""
    async with transaction(parse_url(url)) as connection:
        return {
            table.name: sorted(map(tuple, await connection.execute(table.select())), key=repr)
            for table in await connection.run_sync(our_tables)
        }


def but_seeds(rows):
    """A restore gives each running game another mix."""
    seed = list(games.c.keys()).index("seed")
    return rows | {"games": [row[:seed] + row[seed + 1 :] for row in rows["games"]]}


async def found_in(url, *needles, in_files=False):
    """Which of these a raw search finds in any row, or if asked, anywhere in SQLite's files.

    Ask only of a small database: SQLite leaves scraps of the rows that it moves between pages.
    """
    file = Database(url).file
    rows = (await every_row(url)).values()
    cells = [cell for table in rows for row in table for cell in row]
    haystack = b"|".join(c if isinstance(c, bytes) else str(c).encode() for c in cells)
    if file and in_files:
        # By another process: closing the file in this one would drop SQLite's locks on it.
        reader = "import sys; [sys.stdout.buffer.write(open(f, 'rb').read()) for f in sys.argv[1:]]"
        parts = [part for part in (file, Path(f"{file}-wal")) if part.exists()]
        haystack += subprocess.check_output([sys.executable, "-S", "-c", reader, *parts])
    return [needle for needle in needles if str(needle).encode() in haystack]

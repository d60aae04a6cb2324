"""Backup, restore and copy. A backup is a SQLite file, whichever database it came from.

A new file gets its name only once it is complete and checked, and PostgreSQL changes in one
transaction, so a failure at any point leaves everything as it was.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import platformdirs
from sqlalchemy import URL, exists, select, text
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.refusal import Refusal
from engine.store.database import schema
from engine.store.database.condition import cause_of
from engine.store.database.connections import Database, empty_wal, transaction
from engine.store.database.sole_use import refuse_if_connected, sole_use
from engine.store.database.urls import SQLITE_DRIVER
from engine.store.upkeep import restoring
from engine.store.upkeep.copying import (
    Counts,
    Progress,
    copy_rows,
    our_tables,
    quietly,
)
from engine.words import NOBODY

TIME_FORMAT = "%Y%m%d-%H%M%S"  # in UTC

Amend = Callable[[AsyncConnection], Awaitable[None]]  # It changes a copy once that is checked.

_ANY_TABLE = text("SELECT count(*) FROM sqlite_master")


def usual_folder(database: Database) -> Path:
    home = (
        database.file.parent if database.file else platformdirs.user_data_path("dreamtable", False)
    )
    return home / "backups"


def new_name(folder: Path, reason: str) -> Path:
    """An unused name such as `before-upgrade-20260101-120000.db`."""
    stem = f"{reason}-{datetime.now(UTC):{TIME_FORMAT}}"
    names = (folder / (f"{stem}.db" if n == 1 else f"{stem}-{n}.db") for n in count(1))
    return next(name for name in names if not name.exists())


async def back_up(database: Database, file: Path, progress: Progress = quietly) -> Counts:
    """Write the database, as it stands at one moment, to a new file. Play can go on meanwhile."""
    with _explained("The database could not be backed up"):
        if file.exists():
            raise Refusal(f"{file} already exists")
        async with _draft(database.url, file, progress) as (draft, counts):
            _rename(draft, file)
    return counts


async def restore(
    database: Database, backup: Path, keep_as: Path, progress: Progress = quietly
) -> Counts:
    """Put the backup in the database's place. What was there, if anything, goes to `keep_as`.

    Games go on with fresh dice, and whoever has erased their data since is erased again.
    """

    async def amend(connection: AsyncConnection) -> None:
        await restoring.renew_dice(connection)
        await restoring.mark_erasures(connection, erasures)

    with _explained(f"{backup} could not be restored"):
        erasures = restoring.erasures_in(keep_as.parent) | restoring.erasures_in(backup.parent)
        # The database may be lost or damaged. Opening an empty file would delete its log.
        with suppress(Refusal, OSError, SQLAlchemyError):
            if database.file is None or database.file.stat().st_size:
                async with _reading(database.url) as connection:
                    erasures.update(await connection.scalars(restoring.ERASURES))
        return await _replace(database, _url_of(backup), keep_as, progress, amend)


async def copy(source: Database, target: Database, progress: Progress = quietly) -> Counts:
    """Copy into an empty database. The bot must be stopped, or its next moves would be lost."""
    with _explained("The database could not be copied"), sole_use(source.file):
        if source.url == target.url:
            raise Refusal("the target is the database itself")
        if not source.file:
            async with transaction(source.url) as connection:
                await refuse_if_connected(connection)
        return await _replace(target, source.url, None, progress)


async def _replace(
    target: Database,
    source: URL,
    keep_as: Path | None,
    progress: Progress,
    amend: Amend | None = None,
) -> Counts:
    """Fill the target from the source. Without `keep_as`, a target that holds data is refused."""
    if target.file is None:
        return await _replace_tables(target, source, keep_as, progress, amend)
    file = target.file.resolve()
    with sole_use(file):
        if file.exists() and keep_as is None:
            async with transaction(target.url) as connection:
                await _refuse_unless_empty(connection)
        async with _draft(source, file, progress) as (draft, counts):
            if amend:
                async with transaction(_url_of(draft)) as connection:
                    await amend(connection)
            # Opening an empty file would make SQLite delete its log, which may be all that is left.
            if file.exists() and file.stat().st_size:
                empty_wal(file)
            if keep_as is not None:
                _keep(file, keep_as)
            for suffix in ("-wal", "-shm"):  # SQLite would read these as part of the new file.
                Path(f"{file}{suffix}").unlink(missing_ok=True)
            _rename(draft, file)
    return counts


async def _replace_tables(
    target: Database, source: URL, keep_as: Path | None, progress: Progress, amend: Amend | None
) -> Counts:
    async with transaction(target.url) as connection:
        await target.lock(connection, {schema.SCHEMA_LOCK})  # A bot that starts now has to wait.
        await refuse_if_connected(connection)
        if await connection.run_sync(schema.known_revision):
            tables = await connection.run_sync(our_tables)
            names = ", ".join(table.name for table in tables)
            await connection.execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))
            if keep_as is None:
                await _refuse_unless_empty(connection)
            else:
                async with _draft(target.url, keep_as, quietly) as (draft, _):
                    _rename(draft, keep_as)
            await connection.execute(text(f"DROP TABLE {names}, alembic_version"))
        async with _reading(source) as rows:
            counts = await copy_rows(rows, connection, progress)
        if amend:
            await amend(connection)
        return counts


async def _refuse_unless_empty(connection: AsyncConnection) -> None:
    """A database still counts as empty if a bot has only started on it."""
    if await connection.run_sync(schema.known_revision) is None:
        if connection.dialect.name == "sqlite" and await connection.scalar(_ANY_TABLE):
            raise Refusal("the target is another program's database")
        return
    tables = {table.name: table for table in await connection.run_sync(our_tables)}
    games, shelf = tables["games"], tables["shelf"]
    has_games, has_documents = games.select().exists(), exists().where(shelf.c.owner > NOBODY)
    if await connection.scalar(select(has_games | has_documents)):
        raise Refusal("the target already holds games or saved things. Copy into an empty one")


@asynccontextmanager
async def _reading(url: URL) -> AsyncIterator[AsyncConnection]:
    # SQLite would create the file if it were missing.
    if url.get_backend_name() == "sqlite" and not Path(str(url.database)).is_file():
        raise Refusal(f"there is no file at {url.database}")
    async with transaction(url, snapshot=True) as connection:
        yield connection


@asynccontextmanager
async def _draft(
    source: URL, beside: Path, progress: Progress
) -> AsyncIterator[tuple[Path, Counts]]:
    """A checked copy of the source, in a file that is removed unless it is renamed."""
    with _scratch_file(beside) as draft:
        async with _reading(source) as rows, transaction(_url_of(draft)) as connection:
            counts = await copy_rows(rows, connection, progress)
        yield draft, counts


@contextmanager
def _scratch_file(beside: Path) -> Iterator[Path]:
    beside.parent.mkdir(0o700, parents=True, exist_ok=True)
    # Only its owner can read a file that mkstemp makes.
    handle, name = tempfile.mkstemp(".partial", f"{beside.name}.", beside.parent)
    os.close(handle)
    try:
        yield Path(name)
    finally:
        for suffix in ("", "-journal"):  # A full disk leaves SQLite's journal behind.
            Path(name + suffix).unlink(missing_ok=True)


def _keep(file: Path, keep_as: Path) -> None:
    """Copy the file byte for byte, since it may be damaged or belong to a newer release."""
    for suffix in ("-wal", ""):
        if (part := Path(f"{file}{suffix}")).exists():
            with _scratch_file(keep_as) as draft:
                shutil.copyfile(part, draft)
                _rename(draft, Path(f"{keep_as}{suffix}"))


def _rename(draft: Path, name: Path) -> None:
    """Sync the file and then its folder, so that a power cut leaves the whole file or none."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(name)
    with suppress(OSError):  # Windows can't open a folder.
        folder = os.open(name.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _url_of(file: Path) -> URL:
    return URL.create(SQLITE_DRIVER, database=str(file))


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except (Refusal, OSError, SQLAlchemyError, sqlite3.Error) as error:
        cause = cause_of(error)
        cause = cause[0].lower() + cause[1:] if isinstance(error, Refusal) else cause
        raise Refusal(f"{failure}: {cause.rstrip('.')}. Nothing was changed.") from None

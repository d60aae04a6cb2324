"""Bringing a database up to this release's schema."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.refusal import Refusal
from engine.store.database.condition import explained, is_outage
from engine.store.database.connections import Database
from engine.store.database.tables import metadata

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).parents[3] / "migrations"
SCHEMA_LOCK = -1
# A table that a migration drops or renames must stay listed, for backups made before it.
TABLE_NAMES = frozenset(metadata.tables)


def revisions() -> list[str]:
    """This release's revisions, oldest first. Each file's name starts with its own."""
    return sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


async def migrate(database: Database, back_up: Callable[[], Awaitable[None]]) -> None:
    """Back up and upgrade an older database. Refuse one that is out of reach or too new."""
    try:
        if database.file:
            _make_private(database.file)
        async with _for_migrating(database) as connection:
            await database.lock(connection, {SCHEMA_LOCK})
            current = await connection.run_sync(known_revision)
            if current != revisions()[-1]:
                if current is not None:
                    await back_up()
                await connection.run_sync(upgrade, "head")
    except Exception as error:
        if not is_outage(error) and not isinstance(error, DBAPIError):
            raise
        where = database.file or database.url.query.get("host", database.url.host) or "its socket"
        cause = explained(error, "Check database_url, and that the bot may write there.")
        raise Refusal(f"The database at {where} can't be opened: {cause}") from None


def _make_private(file: Path) -> None:
    """Only the owner may read the journals. SQLite gives new side files the file's own mode."""
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    file = file.resolve()
    if not file.exists():
        file.touch(0o600)
    for part in (Path(f"{file}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")):
        try:
            if part.is_file():
                part.chmod(0o600)
        except OSError as error:
            log.warning("%s can't be made private to the bot's user: %s", part, error.strerror)


@asynccontextmanager
async def _for_migrating(database: Database) -> AsyncIterator[AsyncConnection]:
    """A transaction with SQLite's foreign keys off.

    SQLite alters a table by dropping it, which would also delete every row that refers to it.
    """
    try:
        async with database.writing.connect() as connection:
            if database.file:
                # The pragma does nothing within a transaction, and SQLAlchemy would begin one.
                driver: Any = (await connection.get_raw_connection()).driver_connection
                await driver.execute("PRAGMA foreign_keys=OFF")
            async with connection.begin():
                yield connection
    finally:
        if database.file:
            await database.writing.dispose()  # The next connection has its foreign keys on.


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def known_revision(connection: Connection) -> str | None:
    revision = revision_of(connection)
    if revision is not None and revision not in revisions():
        raise Refusal(
            "The database belongs to a newer release of Dreamtable, and was not touched. "
            "Upgrade the bot, or restore a backup from before that release."
        )
    return revision


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def upgrade(connection: Connection, revision: str) -> None:
    command.upgrade(alembic_config(connection), revision)

"""Bringing a database up to this release's schema."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from engine.refusal import Refusal
from engine.store.database import Database, is_outage

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).parents[2] / "migrations"
_SCHEMA_LOCK = -1


def revisions() -> list[str]:
    """This release's revisions, oldest first. Each file's name starts with its own."""
    return sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


async def migrate(database: Database) -> None:
    """Refuses a database that is out of reach, or that a later release has migrated."""
    try:
        if database.file:
            database.file.parent.mkdir(parents=True, exist_ok=True)
        async with database.writing.begin() as connection:
            await database.lock(connection, {_SCHEMA_LOCK})
            current = await connection.run_sync(revision_of)
            if current is not None and current not in revisions():
                raise Refusal(
                    "The database belongs to a newer release of Dreamtable, and was not touched. "
                    "Upgrade the bot, or restore a backup from before that release."
                )
            if current != revisions()[-1]:
                await connection.run_sync(_upgrade)
    except Exception as error:
        if not is_outage(error) and not isinstance(error, DBAPIError) and not _from_server(error):
            raise
        where = database.file or database.url.host or "its socket"
        raise Refusal(
            f"The database at {where} can't be opened: {getattr(error, 'orig', error)}. "
            "Check database_url, and that the bot may write there."
        ) from None


def _from_server(error: Exception) -> bool:
    return hasattr(error, "sqlstate")  # asyncpg's errors come unwrapped while it connects


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def alembic_config(connection: Connection) -> "Config":
    # Imported late: Alembic costs 7 MiB, and most starts have nothing to migrate.
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def _upgrade(connection: Connection) -> None:
    from alembic import command

    command.upgrade(alembic_config(connection), "head")

"""Telling whether a bot is using a database."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.refusal import Refusal
from engine.store.database import postgres
from engine.store.database.connections import APPLICATION

_CONNECTED = text(
    "SELECT count(*) FROM pg_stat_activity "
    "WHERE datname = current_database() AND split_part(application_name, ' ', 1) = :name"
)


class InUse(Refusal):
    """Another process has the database."""


@contextmanager
def sole_use(file: Path | None) -> Iterator[None]:
    """Lock a SQLite file. The operating system frees the lock even if the process is killed."""
    with ExitStack() as stack:
        if file is not None:
            try:
                file.parent.mkdir(0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(f"{file.resolve()}.lock", timeout=0, mode=0o600))
            except Timeout:
                raise InUse(f"Another Dreamtable process is using {file}. Stop it first.") from None
            except OSError as error:
                raise Refusal(
                    f"The database at {file} can't be opened: {error.strerror}. "
                    "Check database_url, and that the bot may write there."
                ) from None
        yield


async def refuse_if_connected(connection: AsyncConnection) -> None:
    """PostgreSQL has no file to lock, so look for a bot in its list of connections."""
    if await postgres.is_pooled(connection):
        raise Refusal(
            "A pooler such as PgBouncer hides whether a bot is using the database. "
            "Stop the bot, and use the server's direct URL for this command."
        )
    if await connection.scalar(_CONNECTED, {"name": APPLICATION}):
        raise InUse(
            "A Dreamtable process is using the PostgreSQL database. Stop it first, "
            "and if it went through a pooler, have that close its idle connections."
        )

"""One statement for many rows, without SQLAlchemy's work on each row, which outweighs SQLite's."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from sqlalchemy import Delete, Dialect, Insert, TextClause, Update
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.sql.compiler import SQLCompiler

Statement = Insert | Update | Delete | TextClause


async def write_rows(
    connection: AsyncConnection,
    statement: Statement,
    rows: Sequence[Mapping[str, Any]],
) -> None:
    """The rows have the same keys, give every parameter, and hold only what drivers take as is."""
    if rows:
        sql, in_order = _compiled(statement, connection.dialect, tuple(rows[0]))
        await connection.exec_driver_sql(sql, list(map(in_order, rows)))


@lru_cache(maxsize=64)
def _compiled(
    statement: Statement, dialect: Dialect, keys: tuple[str, ...]
) -> tuple[str, Callable[[Mapping[str, Any]], Any]]:
    compiled = statement.compile(dialect=dialect, column_keys=list(keys))
    assert isinstance(compiled, SQLCompiler) and compiled.positiontup
    return compiled.string, itemgetter(*compiled.positiontup)

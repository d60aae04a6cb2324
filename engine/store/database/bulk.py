"""One statement for many rows, without SQLAlchemy's work on each row, which outweighs SQLite's."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Delete,
    Dialect,
    Insert,
    TextClause,
    TypeDecorator,
    Update,
    bindparam,
)
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType

from engine.codec import encode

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


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """`column IN :name`. The list is one value, so its length makes no new statement to compile."""
    return _Among(column, bindparam(name, type_=_List()))


class _List(TypeDecorator[list[Any]]):
    impl, cache_ok = NullType, True

    def process_bind_param(self, value: list[Any] | None, dialect: Dialect) -> object:
        return encode(value).decode() if dialect.name == "sqlite" else value


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _spell_among(test: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(part, **options) for part in test.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    return f"{column} = ANY({values})"

"""One statement for many rows."""

from typing import Any

from sqlalchemy import ColumnElement, bindparam

from engine.store.database.writer import write_rows as write_rows


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    return column.in_(bindparam(name))

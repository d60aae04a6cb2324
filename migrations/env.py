"""Run by Alembic, on the connection that `engine.store.database.schema` hands it."""

from alembic import context

from engine.store.database.tables import metadata

for index in (index for table in metadata.tables.values() for index in table.indexes):
    if (where := index.dialect_kwargs.get("sqlite_where")) is not None:
        index.dialect_kwargs["postgresql_where"] = where

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
)
context.run_migrations()

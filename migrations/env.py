"""Run by Alembic, on the connection that `engine.store.database.schema` hands it."""

from alembic import context

from engine.store.database.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
)
context.run_migrations()

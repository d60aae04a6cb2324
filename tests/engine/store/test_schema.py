import shutil
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import text

from engine.refusal import Refusal
from engine.store import Kind, Origin, Place, Store
from engine.store.database import schema
from engine.store.upkeep import backups
from tests.pig.rules import PIG, begin
from tests.support.databases import every_row

NOTE = Kind("note", str)
NEXT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{}"

def upgrade():
    op.add_column("shelf", sa.Column("colour", sa.String))
    {}
"""


@pytest.fixture
def next_release(monkeypatch, tmp_path):
    """Adds a migration, with one more line of code in it."""

    def release(line=""):
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        (folder / "versions/9000_next.py").write_text(NEXT.format(schema.revisions()[-1], line))
        monkeypatch.setattr(schema, "MIGRATIONS", folder)

    return release


@pytest.fixture
async def rows(store, database_url):
    await store.shelf.put(NOTE, 11, "keep me")
    await store.close()
    return await every_row(database_url)


async def start(url, backup_folder):
    store = Store(url, backup_folder=backup_folder)
    try:
        await store.open()
    finally:
        await store.close()


async def test_the_migrations_make_the_tables_that_the_code_expects(store):
    async with store.database.writing.begin() as connection:
        await connection.run_sync(lambda c: command.check(schema.alembic_config(c)))
        await connection.execute(text("DROP INDEX ix_seats_game_id"))
        with pytest.raises(Exception, match="ix_seats_game_id"):
            await connection.run_sync(lambda c: command.check(schema.alembic_config(c)))


async def test_a_backup_comes_before_a_migration_and_only_then(
    rows, database_url, next_release, tmp_path
):
    folder = tmp_path / "kept"
    await start(database_url, folder)
    await start(f"sqlite:///{tmp_path}/new.db", folder)
    assert not folder.exists()

    next_release()
    await start(database_url, folder)
    migrated = await every_row(database_url)
    assert migrated["shelf"] == [(*rows["shelf"][0], None)]
    (backup,) = folder.iterdir()
    assert backup.name.startswith("before-upgrade-")
    assert await every_row(f"sqlite:///{backup}") == rows

    await backups.restore(Store(database_url).database, backup, folder / "replaced.db")
    assert await every_row(database_url) == rows
    await start(database_url, folder)
    assert await every_row(database_url) == migrated


async def test_rebuilding_the_games_table_keeps_their_logs(store, next_release, tmp_path):
    store.backup_folder = tmp_path
    origin = Origin(0, 11, Place(100, 200))
    await store.start(PIG, lambda ctx: begin(ctx, 12, "tea"), origin)
    before = await every_row(store.database.url)
    next_release(
        'with op.batch_alter_table("games") as games: games.alter_column("moved_at", nullable=True)'
    )
    await store.open()
    assert await every_row(store.database.url) == before

    await store.writer.run(lambda connection: connection.execute(text("DELETE FROM games")), 0)
    assert (await every_row(store.database.url))["log"] == []


async def test_there_is_no_migration_without_a_backup(rows, database_url, next_release, tmp_path):
    next_release()
    with pytest.raises(Refusal, match="could not be backed up"):
        await start(database_url, Path(__file__) / "backups")
    assert await every_row(database_url) == rows


async def test_a_migration_that_fails_changes_nothing(rows, database_url, next_release, tmp_path):
    next_release("raise ZeroDivisionError")
    with pytest.raises(ZeroDivisionError):
        await start(database_url, tmp_path)
    assert await every_row(database_url) == rows


async def test_a_newer_database_is_refused_untouched(
    rows, database_url, next_release, monkeypatch, tmp_path
):
    next_release()
    await start(database_url, tmp_path / "kept")
    monkeypatch.undo()
    file = Store(database_url).database.file
    before = await every_row(database_url), file and file.read_bytes()

    with pytest.raises(Refusal, match="newer release"):
        await start(database_url, tmp_path / "unused")
    assert (await every_row(database_url), file and file.read_bytes()) == before
    assert not (tmp_path / "unused").exists()

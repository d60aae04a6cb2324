"""Whoever has erased their data stays erased when the host restores a backup."""

import shutil

import pytest

from engine.store.database.connections import Database
from engine.store.upkeep import backups
from ops.playground.skate import draw, start_duel, write
from tests.support.databases import found_in, run_apart


async def erase(person):
    await person.run("mydata")
    await person.press("Delete…")
    await person.press("Delete everything")


async def restore(stage, backup, lost=None):
    database, folder = Database(stage.config.database_url), stage.bot.store.backup_folder
    await stage.bot.stop_work()
    if lost == "folder":
        shutil.rmtree(folder)
    elif lost == "database":
        if not database.file:
            pytest.skip("SQLite only")
        database.file.unlink()
    run_apart(backups.restore(database, backup, backups.new_name(folder, "before-restore")))
    await stage.restart()


@pytest.mark.parametrize("lost", [None, "database", "folder"])
async def test_an_erasure_outlives_a_restore(stage, tmp_path, lost):
    ann, bo, url = stage.person("Ann"), stage.person("Bo"), stage.config.database_url
    await start_duel(ann, bo)
    for person, entry in ((ann, "The quinces fell."), (bo, "I kept the medlars.")):
        await draw(person)
        await write(person, entry)
    await backups.back_up(stage.bot.store.database, backup := tmp_path / "b.db")
    await erase(ann)
    await restore(stage, backup, lost)
    assert await found_in(url, ann.id, "quinces", "medlars") == ["medlars"]


async def test_what_they_made_after_erasing_is_kept(stage, tmp_path):
    ann, url = stage.person("Ann"), stage.config.database_url
    await ann.run("saved add", name="Quince", dice="d6")
    await backups.back_up(stage.bot.store.database, early := tmp_path / "early.db")
    await erase(ann)
    await ann.run("saved add", name="Medlar", dice="d6")
    await backups.back_up(stage.bot.store.database, late := tmp_path / "late.db")

    await restore(stage, early)
    await ann.run("saved add", name="Sloe", dice="d6")
    await stage.restart()
    assert await found_in(url, "Quince", "Medlar", "Sloe") == ["Sloe"]
    await restore(stage, late)
    assert await found_in(url, "Quince", "Medlar", "Sloe") == ["Medlar"]

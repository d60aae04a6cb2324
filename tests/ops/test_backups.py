"""`dreamtable backup`, `restore` and `copy`, as a host types them."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import asynccontextmanager, closing, nullcontext
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from cogs.kit.bot import SYNCED
from engine.chance import Chance
from engine.refusal import Refusal
from engine.store import Kind, Origin, Place, Store, erasures
from engine.store.database.connections import Database
from engine.store.database.sole_use import sole_use
from engine.store.database.urls import parse_url
from engine.store.upkeep import backups, copying, daily, ownership
from ops import cli
from tests.pig.rules import PIG, Roll, begin
from tests.support.databases import but_seeds, drop_postgres, every_row, new_postgres

ANN, BO = 2**62 + 1, 2**62 + 2
NOTE = Kind("note", str)


@pytest.fixture
def dreamtable(monkeypatch, tmp_path, capsys, database_url):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("DREAMTABLE_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("DREAMTABLE_DATABASE_URL", database_url)
    monkeypatch.setenv("DREAMTABLE_BACKUP_FOLDER", "kept")

    async def run(*argv, fails=False):
        status = await asyncio.to_thread(cli.main, [str(word) for word in argv])
        said = capsys.readouterr()
        assert status == fails, said
        return said.err if fails else said.out

    return run


@pytest.fixture
def sqlite_file(database_url):
    if not database_url.startswith("sqlite"):
        pytest.skip("SQLite only")
    return Path(parse_url(database_url).database)


@pytest.fixture
def target(request, tmp_path):
    """An empty database: on PostgreSQL if there is a server."""
    if server := request.config.getoption("--postgres"):
        yield (url := new_postgres(server))
        drop_postgres(server, url)
    else:
        yield f"sqlite:///{tmp_path}/target.db"


@asynccontextmanager
async def running(url):
    store = Store(url)
    with sole_use(store.database.file):
        await store.open()
        try:
            yield store
        finally:
            await store.close()


async def play(store, stakes="crème brûlée 🍮"):
    origin = Origin(1_700_000_000.123456, ANN, Place(2**61, 2**61 + 1))
    game = (await store.start(PIG, lambda ctx: begin(ctx, BO, stakes), origin)).game
    await store.play(PIG, game.id, Roll(0), origin)
    await store.shelf.put(NOTE, ANN, stakes, name="näme")


async def filled(url, stakes="tea"):
    async with running(url) as store:
        await play(store, stakes)
    return await every_row(url)


def files(folder="."):
    return sorted(str(f) for f in Path(folder).rglob("*") if f.is_file() and f.suffix != ".lock")


async def test_restore_brings_back_every_row_and_keeps_what_it_replaces(dreamtable, database_url):
    async with running(database_url) as store:
        await play(store)
        assert "1 game, 2 moves and 1 saved thing to kept" in await dreamtable("backup")
        then = await every_row(database_url)
        await play(store, "later")
    now, (backup,) = await every_row(database_url), files("kept")
    assert sys.platform == "win32" or Path(backup).stat().st_mode & 0o777 == 0o600

    kept = (await dreamtable("restore", backup)).split()[-1]
    assert but_seeds(await every_row(database_url)) == but_seeds(then) != but_seeds(now)
    await dreamtable("restore", kept)
    assert but_seeds(await every_row(database_url)) == but_seeds(now)
    assert len((await filled(database_url))["games"]) == 3


async def test_a_backup_is_of_one_moment_while_play_goes_on(store, tmp_path, monkeypatch):
    await play(store)
    before, batches = await every_row(store.database.url), copying._batches

    async def with_a_move_before_each(connection, table):
        await play(store)
        async for rows in batches(connection, table):
            yield rows

    monkeypatch.setattr(copying, "_batches", with_a_move_before_each)
    await backups.back_up(store.database, tmp_path / "b.db")
    assert await every_row(f"sqlite:///{tmp_path}/b.db") == before


async def test_restore_and_copy_wait_for_the_bot_to_stop(dreamtable, database_url):
    async with running(database_url) as store:
        await dreamtable("backup", "empty.db")
        await play(store)
        before = await every_row(database_url)
        assert "Stop it first" in await dreamtable("restore", "empty.db", fails=True)
        assert "Stop it first" in await dreamtable("copy", "sqlite:///new.db", fails=True)
        assert await every_row(database_url) == before


async def test_a_backup_overwrites_nothing_and_leaves_no_half_file(dreamtable, monkeypatch):
    Path("mine.db").write_text("precious")
    assert "already exists" in await dreamtable("backup", "mine.db", fails=True)
    assert "could not be backed up" in await dreamtable("backup", "mine.db/under.db", fails=True)
    assert Path("mine.db").read_text() == "precious"
    await dreamtable("backup", "folder/")
    await dreamtable("backup", "folder")
    assert len(files("folder")) == 2

    monkeypatch.setenv("DREAMTABLE_DATABASE_URL", "sqlite:///typo.db")
    before = files()
    assert "no file at typo.db" in await dreamtable("backup", fails=True)
    assert files() == before


async def test_a_full_disk_leaves_nothing_behind(dreamtable, monkeypatch):
    async def fill_the_disk(source, target, progress):
        Path(f"{target.engine.url.database}-journal").touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(backups, "copy_rows", fill_the_disk)
    assert "No space left" in await dreamtable("backup", fails=True)
    assert files("kept") == []


def change(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, "there is no file"),
        (lambda file: file.write_bytes(b""), "no Dreamtable data"),
        (lambda file: file.write_text("a shopping list\n" * 99), "not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:20_000]), "malformed"),
        (lambda file: change(file, "DROP TABLE seats"), "no such table"),
        (lambda file: change(file, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
    ],
)
async def test_a_bad_backup_changes_nothing(dreamtable, database_url, spoil, cause):
    await dreamtable("backup", "b.db")
    before = await filled(database_url)
    spoil(Path("b.db"))
    assert cause in await dreamtable("restore", "b.db", fails=True)
    assert await every_row(database_url) == before
    assert not [file for file in files() if "partial" in file]


async def test_nothing_is_replaced_unless_it_can_be_kept(dreamtable, database_url):
    await dreamtable("backup", "b.db")
    before = await filled(database_url)
    Path("kept").write_text("a file where the folder should be")
    assert "Nothing was changed" in await dreamtable("restore", "b.db", fails=True)
    assert await every_row(database_url) == before


async def test_a_damaged_or_lost_file_can_be_restored(dreamtable, database_url, sqlite_file):
    before = await filled(database_url)
    await dreamtable("backup", "b.db")
    sqlite_file.write_bytes(b"rubble" * 999)
    kept = (await dreamtable("restore", "b.db")).split()[-1]
    assert Path(kept).read_bytes() == b"rubble" * 999
    sqlite_file.unlink()
    assert "replaced" not in await dreamtable("restore", "b.db")
    assert but_seeds(await every_row(database_url)) == but_seeds(before)


async def test_a_restored_game_rolls_other_dice(dreamtable, database_url):
    async def next_dice():
        async with running(database_url) as store:
            (game,) = await store.games_of(ANN)
            return Chance((await store.load(PIG, game.id)).seed).roll("table", 30, 6, by=ANN)

    await filled(database_url)
    await dreamtable("backup", "b.db")
    seen = {await next_dice()}
    for _ in range(2):
        await dreamtable("restore", "b.db")
        seen.add(await next_dice())
    assert len(seen) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="It has no modes.")
@pytest.mark.parametrize("is_new", [False, True])
async def test_only_the_owner_can_read_the_files(sqlite_file, tmp_path, is_new):
    file = tmp_path / "data" / "d.db"
    if not is_new:
        file.parent.mkdir(0o700)
        async with running(f"sqlite:///{sqlite_file}") as store:
            await play(store)
            for suffix in ("", "-wal", "-shm"):
                Path(shutil.copy(f"{sqlite_file}{suffix}", f"{file}{suffix}")).chmod(0o644)
    async with running(f"sqlite:///{file}") as store:
        await play(store)
        await erasures.record(store, BO)
        await daily.tend(store.database, store.backup_folder, 7)
        modes = {
            one.name: one.stat().st_mode & 0o77 for one in [file.parent, *file.parent.rglob("*")]
        }
    assert len(modes) == 8 and modes == dict.fromkeys(modes, 0)


def aged(folder, reason, days, end=".db"):
    made = datetime.now(UTC) - timedelta(days)
    (file := folder / f"{reason}-{made:%Y%m%d-%H%M%S}{end}").touch()
    return str(file)


async def test_one_backup_is_made_a_day(store, tmp_path):
    await play(store)
    (folder := tmp_path / "kept").mkdir()
    others = {
        aged(folder, "daily-7", 1.01),
        aged(folder, "daily-8", 0),
        aged(folder, "daily-7", -9),
    }
    await daily.tend(store.database, folder, None)
    assert set(files(folder)) == others
    for _ in range(2):
        await daily.tend(store.database, folder, 7)
    (made,) = set(files(folder)) - others
    assert await every_row(f"sqlite:///{made}") == await every_row(store.database.url)


async def test_only_the_bots_own_old_backups_are_deleted(store, tmp_path):
    (folder := tmp_path / "kept").mkdir()
    kept = {aged(folder, "daily-7", 0), aged(folder, "daily-7", 0, ".db.ab_1.partial")}
    kept |= {aged(folder, name, 99) for name in ("dreamtable", "my-daily-7")}
    kept.add(aged(folder, "daily-7", 99, ".db.keep"))
    aged(folder, "daily-7", 2, ".db.ab_1.partial")
    for reason in ("daily-7", "before-upgrade", "before-restore"):
        for end in (".db", "-2.db", ".db-wal"):
            kept.add(aged(folder, reason, 28.9, end))
            aged(folder, reason, 29.1, end)
    await daily.tend(store.database, folder, 7)
    assert set(files(folder)) == kept


async def test_the_last_backup_stays_while_no_new_one_can_be_made(tmp_path, caplog):
    (folder := tmp_path / "kept").mkdir()
    last, _ = aged(folder, "daily-7", 40), aged(folder, "daily-7", 41)
    (tmp_path / "d.db").write_bytes(b"rubble" * 999)
    await daily.tend(Database(f"sqlite:///{tmp_path}/d.db"), folder, 7)
    assert files(folder) == [last]
    assert "The daily backup failed" in caplog.text


async def test_another_process_leaves_the_last_backup_too(store, tmp_path):
    (folder := tmp_path / "kept").mkdir()
    last, _ = aged(folder, "daily-7", 40), aged(folder, "daily-7", 41)
    aged(folder, "before-upgrade", 30)
    await daily.tend(store.database, folder, None)
    assert files(folder) == [last]


async def test_a_daily_backup_never_fills_the_disk(store, sqlite_file, monkeypatch, caplog):
    store.backup_folder.mkdir()
    room = shutil.disk_usage(".")._replace(free=sqlite_file.stat().st_size + 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: room)
    await daily.tend(store.database, store.backup_folder, 7)
    assert files(store.backup_folder) == [] and "too little room" in caplog.text


async def test_another_applications_database_must_be_adopted(dreamtable, database_url):
    async def claim(application):
        async with running(database_url) as store:
            await ownership.claim(store.database, store.shelf, application)

    await claim(5)  # The wrong token, before anyone has played.
    await claim(1)
    before = await filled(database_url)
    with pytest.raises(Refusal, match="dreamtable adopt 2"):
        await claim(2)
    assert await every_row(database_url) == before
    await dreamtable("adopt", 2)
    await claim(2)
    with pytest.raises(Refusal, match="used by Discord application 2,"):
        await claim(1)


@pytest.mark.parametrize(
    ("synced", "is_ours"), [("", True), ("1", True), ("2", False), ("12", False)]
)
async def test_an_older_database_is_known_by_its_command_syncs(store, synced, is_ours):
    await play(store)
    for application in synced:
        await store.shelf.put(SYNCED, 0, "digest", application)
    with nullcontext() if is_ours else pytest.raises(Refusal, match="application 2,"):
        await ownership.claim(store.database, store.shelf, 1)
    assert await ownership.applications(store.shelf) == ((1,) if is_ours else ())


async def test_moves_that_a_crash_left_in_the_wal_are_kept(dreamtable, sqlite_file, monkeypatch):
    await dreamtable("backup", "empty.db")
    async with running(f"sqlite:///{sqlite_file}") as store:
        await play(store)
        for suffix in ("", "-wal"):
            shutil.copy(f"{sqlite_file}{suffix}", f"crashed.db{suffix}")
    monkeypatch.setenv("DREAMTABLE_DATABASE_URL", "sqlite:///crashed.db")
    kept = (await dreamtable("restore", "empty.db")).split()[-1]
    assert (await every_row("sqlite:///crashed.db"))["games"] == []
    assert len((await every_row(f"sqlite:///{kept}"))["games"]) == 1


async def test_copy_moves_a_sqlite_file_into_an_empty_database(dreamtable, target, monkeypatch):
    monkeypatch.setenv("DREAMTABLE_DATABASE_URL", source := "sqlite:///old.db")
    before = await filled(source)
    async with running(target) as store:  # a first start, before the host thought of copying
        await store.shelf.put(NOTE, 0, "the bot's own")
    assert "Copied 1 game" in await dreamtable("copy", target)
    assert await every_row(target) == await every_row(source) == before

    after = await filled(target)
    assert "already holds games" in await dreamtable("copy", target, fails=True)
    assert await every_row(target) == after


async def test_a_copy_that_differs_is_not_kept(dreamtable, database_url, target, monkeypatch):
    await filled(database_url)
    batches, reads = copying._batches, []

    async def losing_a_move(connection, table):
        reads.append(table.name)
        if reads.count("log") == 2 and table.name == "log":
            await connection.execute(table.update().where(table.c.number == 2).values(actor=7))
        async for rows in batches(connection, table):
            yield rows

    monkeypatch.setattr(copying, "_batches", losing_a_move)
    assert "log table differs" in await dreamtable("copy", target, fails=True)
    assert await every_row(target) == {}


async def test_copy_refuses_odd_targets(dreamtable, database_url):
    assert "must look like" in await dreamtable("copy", "mysql://me:hunter2@db/x", fails=True)
    assert "itself" in await dreamtable("copy", database_url, fails=True)
    change("other.db", "CREATE TABLE recipes (name)")
    assert "another program's" in await dreamtable("copy", "sqlite:///other.db", fails=True)


async def test_a_second_process_is_refused_until_the_first_dies(
    dreamtable, sqlite_file, monkeypatch
):
    monkeypatch.setenv("DISCORD_TOKEN", "aaaa.bbbb.cccc")
    monkeypatch.setattr("ops.logs.set_up", lambda *_: None)
    monkeypatch.setattr("ops.run._run_until_stopped", lambda *_: asyncio.sleep(0))
    holder = "import filelock, sys; (l := filelock.FileLock(sys.argv[1])).acquire(); input('\\n')"
    command = [sys.executable, "-c", holder, f"{sqlite_file}.lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        first.stdout.readline()
        said = await dreamtable("run", fails=True)
        first.kill()
    assert f"Another Dreamtable process is using {sqlite_file}" in said
    assert "use PostgreSQL" in said
    await dreamtable("run")

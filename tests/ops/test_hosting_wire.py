"""The real process, as a host runs it."""

import asyncio
import socket

import aiohttp
import pytest

from benchmarks.wire.people import Person
from benchmarks.wire.process import BotProcess
from benchmarks.wire.server import Discord, until
from engine.refusal import Refusal
from engine.store.database.connections import Database
from engine.store.upkeep import backups
from tests.support.databases import but_seeds, every_row

pytestmark = pytest.mark.wire


async def get(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
        return await response.text()


@pytest.mark.parametrize("is_on", [False, True])
async def test_a_running_bot_backs_itself_up_and_clears_out(database_url, tmp_path, is_on):
    (folder := tmp_path / "kept").mkdir()
    (old := folder / "before-upgrade-20200101-000000.db").touch()
    settings = {"backup_folder": folder, "daily_backups": is_on}
    async with Discord() as discord, BotProcess(discord, database_url, **settings) as bot:
        await until(lambda: not (is_on and old.exists()), 60)
        assert await bot.stop() == 0 and not bot.errors
    (file,) = folder.iterdir()
    assert file.name.startswith("daily-") if is_on else file == old


@pytest.mark.parametrize("is_shared", [False, True])
async def test_two_processes_make_one_backup_and_both_clear_out(database_url, tmp_path, is_shared):
    if Database(database_url).file:
        pytest.skip("Several processes need PostgreSQL.")
    folders = [tmp_path / "first", tmp_path / ("first" if is_shared else "second")]
    old = [folder / "before-upgrade-20200101-000000.db" for folder in folders]
    for file in old:
        file.parent.mkdir(exist_ok=True)
        file.touch()
    async with Discord() as discord:
        settings = {"shard_count": 2, "daily_backups": True}
        first, second = (
            BotProcess(discord, database_url, shard_ids=shard, backup_folder=folder, **settings)
            for shard, folder in enumerate(folders)
        )
        async with second:
            await until(lambda: not old[1].exists(), 60)
            assert not list(folders[1].iterdir())
            async with first:
                await until(lambda: "Backed the database up" in first.output, 60)
                await until(lambda: not old[0].exists(), 60)
    assert not first.errors and not second.errors
    (backup,) = {file for folder in folders for file in folder.iterdir()}
    assert backup.parent == folders[0] and backup.name.startswith("daily-")


async def test_a_running_bot_is_watched_backed_up_and_not_shared(database_url, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    database, backup = Database(database_url), tmp_path / "backup.db"
    async with Discord() as discord:
        channel = discord.add_guild().add_channel()
        async with BotProcess(discord, database_url, health_port=port) as bot:
            async with asyncio.timeout(30):
                while await get(port, "/healthz") != "ok\n":
                    await asyncio.sleep(0.1)
            await Person(discord, "Ann").run(channel, "draw")
            assert 'dreamtable_unfinished_games{game="deck"} 1.0' in await get(port, "/metrics")

            assert (await backups.back_up(database, backup))["games"] == 1
            with pytest.raises(Refusal, match="Stop it first"):
                await backups.restore(database, backup, tmp_path / "kept.db")
            if database.file:
                second = BotProcess(discord, database_url)
                await second.launch()
                assert await second.wait() == 1
                assert "Another Dreamtable process is using" in second.output
            await bot.kill()

        await backups.restore(database, backup, tmp_path / "kept.db")
    restored, saved = await every_row(database_url), await every_row(f"sqlite:///{backup}")
    assert but_seeds(restored) == but_seeds(saved)

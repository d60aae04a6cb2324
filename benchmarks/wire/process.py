"""A real bot process, pointed at the stand-in and at nothing else."""

import asyncio
import os
import re
import shutil
import signal
import sys
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from benchmarks.wire.gateway import TOKEN
from benchmarks.wire.server import Discord, until
from benchmarks.wire.trouble import GLOBAL, UNLIMITED

ROOT = Path(__file__).parents[2]
PATIENCE = 90  # seconds to start or stop, on a busy machine
HOLDING = "<holding a commit>"
BARE = "-m", "benchmarks.wire.bare"
INSTALLED = os.environ.get("WIRE_COMMAND")  # the path of another environment's `dreamtable`


class BotProcess:
    """`python bot.py run`, with each of `settings` as its DREAMTABLE_… variable.

    Another `program`, such as BARE, is given the same variables. With WIRE_COMMAND set, that
    command runs in place of `bot.py`, from its own folder, where it can't import the checkout.
    """

    def __init__(
        self,
        discord: Discord,
        database_url: str = "",
        *,
        program: Sequence[str] = (),
        **settings: object,
    ) -> None:
        self.discord = discord
        self.program = program
        self.settings = {
            "config": os.devnull,  # not the config.toml of whoever runs this
            "token": TOKEN,
            "api_url": discord.api_url,
            "gateway_url": discord.gateway.url,
            "database_url": database_url,
            "command_limit": 1_000_000,
            "daily_backups": False,
            "requests_per_second": GLOBAL[0] if discord.rate_limits else UNLIMITED[0],
        } | settings
        if database_url.startswith("postgres"):  # Otherwise it would use the real data folder.
            folder = tempfile.mkdtemp(prefix="dreamtable-")
            weakref.finalize(self, shutil.rmtree, folder)
            self.settings.setdefault("backup_folder", folder)
        self._printed = bytearray()
        self._process: asyncio.subprocess.Process | None = None

    @property
    def pid(self) -> int:
        assert self._process is not None, "it was never started"
        return self._process.pid

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.returncode is None

    @property
    def output(self) -> str:
        """All that it has printed and logged, over all its starts."""
        return self._printed.decode(errors="replace")

    @property
    def errors(self) -> list[str]:
        """The errors in its log, each with its traceback."""
        records = re.split(r"(?m)^(?=\d{4}-\d\d-\d\d )", self.output)
        return [record for record in records if re.search(r"^\S+ \S+ ERROR |Traceback", record)]

    async def __aenter__(self) -> Self:
        try:
            await self.start()
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill()

    async def launch(self) -> None:
        """Start it, without waiting for it to connect."""
        assert not self.running
        ours = ("DREAMTABLE_", "DISCORD_")
        env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        env |= {f"DREAMTABLE_{name.upper()}": str(value) for name, value in self.settings.items()}
        command, folder = [sys.executable, *(self.program or ("bot.py", "run"))], ROOT
        if INSTALLED and not self.program:
            installed = Path(INSTALLED).absolute()
            command, folder = [str(installed), "run"], installed.parent
            env.pop("PYTHONPATH", None)
        self._process = await asyncio.create_subprocess_exec(
            *command,
            cwd=folder,
            env=env,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        assert self._process.stdout is not None
        self._reader = asyncio.create_task(self._read(self._process.stdout))

    async def start(self) -> None:
        """Start it, and wait until all its shards are connected."""
        sessions = self.discord.gateway.sessions
        before = dict(sessions)
        named = str(self.settings.get("shard_ids", "")).replace(",", " ").split()
        shards = [*map(int, named)] or range(int(str(self.settings.get("shard_count", 1))))
        await self.launch()
        await until(
            lambda: not self.running or all(sessions.get(s) is not before.get(s) for s in shards),
            PATIENCE,
        )
        if not self.running:
            raise RuntimeError(f"The bot ended with {await self.wait()}:\n{self.output}")

    async def wait(self) -> int:
        """Its exit code, once it has ended."""
        assert self._process is not None, "it was never started"
        async with asyncio.timeout(PATIENCE):
            await asyncio.shield(self._reader)  # so that a kill can follow a stop that hung
            return await self._process.wait()

    async def stop(self) -> int:
        """SIGTERM, as a service manager sends."""
        os.kill(self.pid, signal.SIGTERM)
        return await self.wait()

    async def kill(self) -> None:
        """`kill -9`."""
        if self._process is not None:
            if self.running:
                with suppress(ProcessLookupError):
                    os.kill(self.pid, signal.SIGKILL)
            await self.wait()

    async def hold_a_commit(self, patience: float = 15) -> bool:
        """Whether a move is now held just before its COMMIT. It needs the held_commit extension."""
        since = len(self._printed)
        os.kill(self.pid, signal.SIGUSR1)
        with suppress(TimeoutError):
            return await until(lambda: self._printed.find(HOLDING.encode(), since) >= 0, patience)
        return False

    async def _read(self, stream: asyncio.StreamReader) -> None:
        while chunk := await stream.read(1 << 16):
            self._printed += chunk

"""Bot processes forked from one that has done the imports, which take most of a start.

Each is a process of its own that runs `bot.main` from the top, and shares no state with the last.
"""

import importlib
import os
import re
import signal
import sys
from contextlib import suppress
from typing import Any

import bot
from benchmarks.wire.process import PATIENCE, BotProcess
from benchmarks.wire.server import Discord, until
from ops import app


class WarmBot(BotProcess):
    def __init__(self, discord: Discord, database_url: str, **settings: Any) -> None:
        super().__init__(discord, database_url, program=("-m", __name__, "run"), **settings)
        self._since = 0  # where the present child's output begins

    @property
    def pid(self) -> int:
        return self._told("forked") or 0

    @property
    def running(self) -> bool:
        return super().running and self._told("ended") is None

    async def __aexit__(self, *_: object) -> None:
        await self.kill()
        if self._process is not None:
            self._process.kill()
            await super().wait()

    async def launch(self) -> None:
        if self._process is None:
            await super().launch()
        assert self._process is not None and self._process.stdin is not None
        self._since = len(self._printed)
        self._process.stdin.write(b"\n")
        await until(lambda: self.pid or not self.running, PATIENCE)

    async def wait(self) -> int:
        await until(lambda: not self.running, PATIENCE)
        return self._told("ended") or 0

    async def kill(self) -> None:
        if self.running and self.pid:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
            await self.wait()

    def _told(self, what: str) -> int | None:
        found = re.compile(rf"<{what} (-?\d+)>".encode()).search(self._printed, self._since)
        return int(found[1]) if found else None


def _fork_on_request() -> None:
    drivers = "aiosqlite", "sqlalchemy.dialects.sqlite", "sqlalchemy.dialects.postgresql"
    for module in (*app.FEATURES, "ops.run", "benchmarks.wire.held_commit", *drivers):
        importlib.import_module(module)
    for _ in sys.stdin:
        if not (pid := os.fork()):
            bot.main()
        print(f"<forked {pid}>", flush=True)
        print(f"<ended {os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])}>", flush=True)


if __name__ == "__main__":
    _fork_on_request()

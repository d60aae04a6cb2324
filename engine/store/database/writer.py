"""All writes go through here. Whatever is waiting shares one transaction and one disk sync."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import Executable
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.store.database.condition import Unsaved, is_damage, is_outage
from engine.store.database.connections import Database

T = TypeVar("T")

# Does many jobs of one kind with few statements, and gives each a result or an exception.
Work = Callable[[AsyncConnection, list[Any]], Awaitable[Sequence[Any]]]

LARGEST_BATCH = 250  # keeps a batch's pause of the event loop short
RETRY = 0.25  # seconds
MOST_LOOKS, TURNS_A_LOOK = 5, 3  # turns of the event loop, which take no time when it is idle


@dataclass(slots=True)
class _Job:
    work: Work
    item: object
    lock: int
    done: asyncio.Future[Any]
    maybe_done: bool = False  # its commit was asked for


class Writer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Job] = []
        self._task: asyncio.Task[None] | None = None
        self._closing = False

    def submit(self, work: Work, item: object, lock: int, kind: str = "") -> asyncio.Future[Any]:
        """The result of `work` for `item`, once it is committed."""
        job = _Job(work, item, lock, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain(), name="writer")
        return job.done

    async def run(self, job: Callable[[AsyncConnection], Awaitable[T]], lock: int) -> T:
        """For rare jobs that gain nothing from shared statements. It may be tried twice."""
        result: T = await self.submit(_one_by_one, job, lock)
        return result

    async def finish(self) -> None:
        self._closing = True
        if self._task is not None and not self._task.done():
            await asyncio.wait([self._task])

    async def _drain(self) -> None:
        while self._waiting:
            await self._gather()
            batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
            await self._commit(batch)

    async def _gather(self) -> None:
        """While jobs keep coming, wait for them: a transaction costs as much as several moves."""
        for _ in range(MOST_LOOKS):
            count = len(self._waiting)
            for _ in range(TURNS_A_LOOK):
                await asyncio.sleep(0)
            if len(self._waiting) == count:
                return

    async def _commit(self, batch: list[_Job], *, reconnected: bool = False) -> None:
        try:
            results = await self._transaction_for_sure(batch)
        except Exception as error:
            if getattr(error, "connection_invalidated", False) and not reconnected:
                return await self._commit(batch, reconnected=True)
            # Damage spares the jobs that need other pages, so each is tried alone.
            if is_outage(error) or (is_damage(error) and len(batch) == 1):
                refusal = self._database.condition.report(error, writing=True)
                results = [(job, refusal()) for job in batch]
            elif len(batch) == 1:
                results = [(batch[0], error)]
            else:
                results = []
                for job in batch:  # one of them is at fault, and must not harm the others
                    await self._commit([job])
        return _settle(results)

    async def _transaction_for_sure(self, batch: list[_Job]) -> list[tuple[_Job, Any]]:
        """A server that vanishes during a commit may have made it, and only it can say.

        So such a batch is tried until the server is back, and its work sees what was done.
        """
        while True:
            try:
                return await self._transaction(batch)
            except Exception as error:
                if self._closing or not is_outage(error) or not batch[0].maybe_done:
                    raise
                self._database.condition.report(error, writing=True)
            waiting, self._waiting = self._waiting, []
            _settle([(job, Unsaved()) for job in waiting])
            await asyncio.sleep(RETRY)

    async def _transaction(self, batch: list[_Job]) -> list[tuple[_Job, Any]]:
        by_work: dict[Work, list[_Job]] = {}
        for job in batch:
            by_work.setdefault(job.work, []).append(job)
        results: list[tuple[_Job, Any]] = []
        database = self._database
        async with asyncio.timeout(database.silence), database.writing.begin() as connection:
            await database.lock(connection, {job.lock for job in batch}, briefly=True)
            for work, jobs in by_work.items():
                results += zip(jobs, await work(connection, [j.item for j in jobs]), strict=True)
            for job in batch:
                job.maybe_done = database.file is None  # a file always tells how a commit went
        return results


async def write_rows(
    connection: AsyncConnection, statement: Executable, rows: Sequence[Mapping[str, Any]]
) -> None:
    """Run the statement for each row. Given no rows, SQLAlchemy itself would still run it once."""
    if rows:
        await connection.execute(statement, rows)


def _settle(results: list[tuple[_Job, Any]]) -> None:
    for job, result in results:
        if job.done.cancelled():
            continue
        if isinstance(result, Exception):
            job.done.set_exception(result)
        else:
            job.done.set_result(result)


async def _one_by_one(connection: AsyncConnection, jobs: list[Any]) -> list[Any]:
    return [await job(connection) for job in jobs]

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

# A `Work` is given the items of all its jobs in a batch, so that they can share statements.
# It returns a result or an exception for each.
Work = Callable[[AsyncConnection, list[Any]], Awaitable[Sequence[Any]]]

LARGEST_BATCH = 250  # A larger batch would hold up the event loop for too long.
ROWS_AT_ONCE = 1000  # SQLAlchemy prepares all the rows of a statement on the event loop.
RETRY = 0.25  # seconds
# A batch waits for more jobs for a few turns of the event loop. An idle loop turns in no time.
MOST_WAITS, TURNS_A_WAIT = 5, 3


@dataclass(slots=True)
class _Job:
    work: Work
    item: object
    lock: int
    done: asyncio.Future[Any]
    maybe_done: bool = False  # A commit was sent to the server, which may have made it.


class Writer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Job] = []
        self._task: asyncio.Task[None] | None = None
        self._closing = False

    def submit(self, work: Work, item: object, lock: int) -> asyncio.Future[Any]:
        """The result of `work` for `item`, once it is committed.

        `lock` is the id of the game or owner that it changes. Other processes wait for that lock.
        """
        job = _Job(work, item, lock, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain(), name="writer")
        return job.done

    async def run(self, job: Callable[[AsyncConnection], Awaitable[T]], lock: int) -> T:
        """Run a job that shares no statement. If its batch fails, the job is run again."""
        result: T = await self.submit(_one_by_one, job, lock)
        return result

    async def finish(self) -> None:
        """Wait for the jobs that have been submitted."""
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
        for _ in range(MOST_WAITS):
            count = len(self._waiting)
            for _ in range(TURNS_A_WAIT):
                await asyncio.sleep(0)
            if len(self._waiting) == count:
                return

    async def _commit(self, batch: list[_Job], *, reconnected: bool = False) -> None:
        try:
            results = await self._transaction_with_known_end(batch)
        except Exception as error:
            if getattr(error, "connection_invalidated", False) and not reconnected:
                return await self._commit(batch, reconnected=True)
            # A damaged page harms only the jobs that need it, so first try each job alone.
            if is_outage(error) or (is_damage(error) and len(batch) == 1):
                refusal = self._database.condition.report(error, writing=True)
                results = [(job, refusal()) for job in batch]
            elif len(batch) == 1:
                results = [(batch[0], error)]
            else:
                results = []
                for job in batch:  # One of them is at fault, and must not harm the others.
                    await self._commit([job])
        return _settle(results)

    async def _transaction_with_known_end(self, batch: list[_Job]) -> list[tuple[_Job, Any]]:
        """If the server vanishes during a commit, only it knows whether the commit was made.

        So retry that batch until the server is back. Its work then finds what was already saved.
        Newer jobs are refused meanwhile, so that nobody else is kept waiting.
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
                job.maybe_done = database.file is None  # SQLite always says how a commit went.
        return results


async def write_rows(
    connection: AsyncConnection, statement: Executable, rows: Sequence[Mapping[str, Any]]
) -> None:
    """Run the statement for each row. Given no rows, SQLAlchemy itself would still run it once."""
    for start in range(0, len(rows), ROWS_AT_ONCE):
        await connection.execute(statement, rows[start : start + ROWS_AT_ONCE])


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

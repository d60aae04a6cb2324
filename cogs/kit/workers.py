"""Costly work on what people send or ask for, done in other processes and within caps.

    with Job(tap.user_id) as job:
        data = await tap.download(file)
        picture = await job.run(small_copy, data)

A thread can't be stopped or capped, and it holds the GIL. A process can be killed, so a reader
need not foresee every way in which a small file can be costly.
"""

import asyncio
import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from queue import Empty, Full, Queue
from typing import NamedTuple, ParamSpec, Self, TypeVar

from pebble import ProcessExpired, ProcessPool

from engine import language
from engine.refusal import Refusal

if sys.platform == "linux":
    import resource

P = ParamSpec("P")
T = TypeVar("T")

MOST_AT_ONCE = 4  # workers; one more person's job waits until a worker is free
_GRACE = 5  # seconds past its cap, after which a worker ends itself

# A worker is a pool of one process, started when it is needed. One is kept between jobs.
_spare: Queue[ProcessPool] = Queue(1)
_supervisors = ThreadPoolExecutor(MOST_AT_ONCE, "worker")  # each waits for one worker
_busy: set[int] = set()  # the people who have a job


class Caps(NamedTuple):
    seconds: float = 5
    megabytes: int = 100  # on top of what the idle worker holds; only Linux enforces it

    @classmethod
    def for_export(cls, size: int) -> Self:
        """For reading an export of so many bytes. A long game honestly takes more."""
        return cls(5 + 2 * size / 10**6, 100 + 20 * size // 10**6)


class TooCostly(Refusal):
    """The work went past a cap, and was stopped."""


class Job:
    """One person's turn with the workers. Inside the `with`, they are refused a second one.

    Download or load the input inside it too, so that nobody can pile that up in memory.
    """

    def __init__(self, user: int, caps: Caps | None = None) -> None:
        self._user, self._caps = user, caps or Caps()

    def __enter__(self) -> Self:
        if self._user in _busy:
            raise Refusal("I'm still working on your last request. Try again once it is done.")
        _busy.add(self._user)
        return self

    def __exit__(self, *_: object) -> None:
        _busy.remove(self._user)

    async def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module's function in a worker, in the language of whoever asked.

        Its arguments, result and errors are pickled, so changes to an argument don't come back.
        """
        task = partial(_capped, partial(work, *args, **kwargs), self._caps, language.current())
        abandoned: Future[None] = Future()
        try:
            return await asyncio.get_running_loop().run_in_executor(
                _supervisors, _supervise, task, self._caps.seconds, abandoned
            )
        except asyncio.CancelledError:
            abandoned.set_result(None)
            raise
        except (TimeoutError, MemoryError, ProcessExpired):
            raise TooCostly(
                "That takes more time or memory than I can give it. Try something smaller or "
                "simpler."
            ) from None


def run_alone(caps: Caps, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """`Job.run` for the command line, which may be given a stranger's file too."""
    return asyncio.run(Job(0, caps).run(work, *args, **kwargs))


def _supervise(task: Callable[[], T], seconds: float, abandoned: Future[None]) -> T:
    with _worker() as worker:
        outcome: Future[T] = worker.schedule(task, timeout=seconds)
        abandoned.add_done_callback(lambda _: outcome.cancel())  # Pebble then kills the process
        return outcome.result()


@contextmanager
def _worker() -> Iterator[ProcessPool]:
    try:
        worker = _spare.get_nowait()
    except Empty:
        worker = _new_worker()
    if not worker.active:  # something killed it while it was idle
        _dismiss(worker)
        worker = _new_worker()
    try:
        yield worker
    finally:
        try:
            _spare.put_nowait(worker)
        except Full:
            _dismiss(worker)


def _new_worker() -> ProcessPool:
    # Every system can spawn, and a spawned process inherits neither sockets nor the database lock.
    return ProcessPool(1, initializer=_prepare, context=multiprocessing.get_context("spawn"))


def _dismiss(worker: ProcessPool) -> None:
    worker.stop()  # type: ignore[no-untyped-call]
    worker.join()


# The rest runs in the worker.


def _prepare() -> None:
    # Pebble's own handler is Python code, which would have to wait for a decoder to return.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_the_bot, daemon=True).start()


def _end_with_the_bot() -> None:
    if bot := multiprocessing.parent_process():
        bot.join()
        os._exit(0)


def _capped(work: Callable[[], T], caps: Caps, locale: str) -> T:
    # If the bot is killed while C code holds the GIL here, only this timer can end the process.
    faulthandler.dump_traceback_later(caps.seconds + _GRACE, exit=True)
    try:
        with language.speaking(locale), _memory_cap(caps.megabytes):
            return work()
    finally:
        faulthandler.cancel_dump_traceback_later()


@contextmanager
def _memory_cap(megabytes: int) -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    cap = held + (megabytes << 20)
    if soft == resource.RLIM_INFINITY or cap < soft:  # a host's own lower limit stands
        resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)

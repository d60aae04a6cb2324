"""The CPU that the bot uses, apart from that of the simulated Discord in the same process."""

import ctypes
import multiprocessing
import time
import types
from collections.abc import Callable, Coroutine, Generator
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

_LIBC = ctypes.CDLL(None)


class Meter:
    """It counts every thread and worker process, less the time spent inside what it is given."""

    def __init__(self) -> None:
        self._left_out = 0.0
        self._entered: float | None = None
        self._workers: dict[int, float] = {}

    def read(self) -> float:
        """Seconds so far. Call it from the work that `drive` runs."""
        for worker in multiprocessing.active_children():
            clock = ctypes.c_int()
            # psutil counts in ticks of 10 ms, which is more than most screens take.
            if worker.pid and _LIBC.clock_getcpuclockid(worker.pid, ctypes.byref(clock)) == 0:
                with suppress(OSError):  # It has just ended.
                    self._workers[worker.pid] = time.clock_gettime(clock.value)
        inside = 0 if self._entered is None else time.thread_time() - self._entered
        return time.process_time() - self._left_out - inside + sum(self._workers.values())

    def leave_out(self, call: Callable[..., T], /, *args: Any, **options: Any) -> T:
        if self._entered is not None:
            return call(*args, **options)
        self._entered = began = time.thread_time()
        try:
            return call(*args, **options)
        finally:
            self._left_out += time.thread_time() - began
            self._entered = None

    @types.coroutine
    def drive(self, work: Coroutine[Any, Any, T]) -> Generator[Any, None, T]:
        """Await `work`, and leave out its own steps. The tasks that it starts are counted."""
        thrown: BaseException | None = None
        while True:
            try:
                waited = self.leave_out(work.throw if thrown else work.send, thrown)
            except StopIteration as end:
                result: T = end.value
                return result
            try:
                thrown = yield waited
            except BaseException as error:
                thrown = error

"""Pictures beside a message. They are a nicety, so a reply never waits long for one."""

import asyncio
import logging
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass

from cachetools import LRUCache

from engine import language

log = logging.getLogger(__name__)

PATIENCE = 0.5  # A reply waits this many seconds for its picture.
# Each edit of a check or a turn sends its picture again. So many bytes keep some 400 of them.
KEPT = 4 << 20

_drawn: LRUCache[Hashable, bytes] = LRUCache(KEPT, getsizeof=len)
# Drawing holds the GIL, so more threads would be no quicker, and each keeps megabytes of heap.
_DRAWING = ThreadPoolExecutor(1, "pictures")


@dataclass(frozen=True, slots=True)
class Picture:
    alt: str
    draw: Callable[[], bytes]  # It gives a PNG, and is called off the event loop.
    key: Hashable  # Pictures with the same key look the same.
    thumbnail: bool = False  # In a layout, it goes beside the first text.

    async def png(self) -> bytes | None:
        """The picture, or None if it is slow or broken."""
        key = self.key, language.current()  # A picture may hold words.
        if key in _drawn:
            return _drawn[key]
        try:
            async with asyncio.timeout(PATIENCE):
                png = await asyncio.get_running_loop().run_in_executor(
                    _DRAWING, copy_context().run, self.draw
                )
        except TimeoutError:
            return None
        except Exception as error:
            log.warning("A picture could not be drawn: %s", type(error).__name__)
            return None
        if len(png) <= KEPT:
            _drawn[key] = png
        return png

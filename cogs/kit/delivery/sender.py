"""Delivers what games owe, from the database, so that a crash loses no message."""

import asyncio
import itertools
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from cogs.kit.delivery.clock import POLL
from cogs.kit.delivery.finishing import finish_message
from cogs.kit.delivery.notices import deliver_notice
from cogs.kit.delivery.posts import deliver
from cogs.kit.discord_api import Repeating
from cogs.kit.ui.screen import Screen
from engine import notices
from engine.store import Receipt, SavedMove, StoredPost, Unsaved
from engine.store.play import outbox
from engine.store.records import PostState

if TYPE_CHECKING:
    from cogs.kit.bot import Bot

log = logging.getLogger(__name__)

LONGEST_WAIT = 60  # Seconds between tries, while Discord fails.
LONGEST_DATABASE_WAIT = 2
STARTS = 24  # Hundreds of calls that started at once would each open a connection.

# A lane takes one call at a time. It is a game's id with a post's key, or with a recipient.
Lane = tuple[int, str | int]


class Sender:
    """A post has one call under way at a time, and a game's new messages go out in order.

    All else runs side by side, so a slow channel holds up no other. Each call is followed by a
    fresh look at the database, which merges the edits that came up meanwhile.
    """

    def __init__(self, bot: "Bot") -> None:
        self._bot = bot
        self._busy: set[Lane] = set()
        self._held: Counter[int] = Counter()
        self._missed: set[int] = set()  # These games were woken while they were held.
        self._failures: Counter[Lane] = Counter()
        self._calls: Counter[Lane] = Counter()  # How many calls are under way for each post.
        self._starting = asyncio.Semaphore(STARTS)
        self._poll = Repeating(self._sweep, POLL)
        bot.store.listeners.append(self._wake_after_debounce)

    async def start(self) -> None:
        if self._bot.store.shared:  # Other processes play moves in our games.
            self._poll.start()
        else:
            await self._wake_all()  # A bot that can't read what it owes must not start.
            _after_debounce(lambda: self._bot.spawn(self._sweep()))

    def stop(self) -> None:
        self._poll.cancel()

    def wake(self, game_id: int) -> None:
        self._bot.spawn(self._collect(game_id))

    @contextmanager
    def holding(self, game_id: int) -> Iterator[None]:
        """Start nothing for this game, since a reply may be about to show one of its posts."""
        self._held[game_id] += 1
        try:
            yield
        finally:
            self._held[game_id] -= 1
            if not self._held[game_id]:
                del self._held[game_id]
                if game_id in self._missed:
                    self._missed.remove(game_id)
                    self.wake(game_id)

    @contextmanager
    def calling(self, stored: StoredPost) -> Iterator[None]:
        """Put this around any call that writes to a post, since two can land in either order."""
        post = stored.game_id, stored.key
        self._calls[post] += 1
        try:
            yield
        finally:
            self._calls[post] -= 1
            if not self._calls[post]:
                del self._calls[post]

    def shown(self, stored: StoredPost, screen: Screen, channel_id: int, message_id: int) -> None:
        """Take over from an interaction's reply that showed this post."""
        lanes = _lanes(stored) - self._busy
        self._busy |= lanes

        async def finish() -> None:
            try:
                receipt = await finish_message(self._bot, stored, screen, channel_id, message_id)
            except Exception:
                log.exception("A post of game %d could not be finished", stored.game_id)
                receipt = Receipt(stored, channel_id, message_id)
            await self._collect(stored.game_id, [self._unless_crossed(receipt)], lanes)

        self._bot.spawn(finish())

    def doubt(self, stored: StoredPost) -> None:
        """Show a post again, since an interaction's reply may have left something else there."""
        self._bot.spawn(self._collect(stored.game_id, _in_doubt(stored)))

    def _wake_after_debounce(self, played: SavedMove[Any]) -> None:
        if any(stored.debounced for stored in played.posts):
            _after_debounce(partial(self.wake, played.game.id))

    def _unless_crossed(self, receipt: Receipt) -> Receipt:
        """While another call may yet land on top, the post stays owed, in case of a crash."""
        crossed = (receipt.stored.game_id, receipt.stored.key) in self._calls
        is_shown = receipt.state is PostState.SHOWN
        return replace(receipt, state=PostState.OWED) if crossed and is_shown else receipt

    async def _sweep(self) -> None:
        try:
            await self._wake_all()
        except Unsaved:
            pass
        except Exception:  # Otherwise the loop would end, and other processes' moves go unshown.
            log.exception("Owed posts could not be read")

    async def _wake_all(self) -> None:
        for game_id in await self._bot.store.outbox.owing():
            self.wake(game_id)

    async def _collect(
        self,
        game_id: int,
        receipts: Sequence[Receipt] = (),
        lanes: set[Lane] | frozenset[Lane] = frozenset(),
    ) -> None:
        """File the receipts, free their lanes, and start whatever is owed and can go."""
        try:
            for failures in itertools.count():
                try:
                    stored_posts = await self._bot.store.outbox.collect(game_id, receipts)
                    break
                except Unsaved:
                    await _back_off(failures, LONGEST_DATABASE_WAIT)
        finally:
            self._busy -= lanes
        if game_id in self._held:
            self._missed.add(game_id)
            return
        in_line: set[Lane] = set()
        for stored in stored_posts:
            needed = _lanes(stored)
            is_free = needed.isdisjoint(self._busy) and needed.isdisjoint(in_line)
            if is_free and self._bot.store.delivers_for(stored.guild_id):
                self._busy |= needed
                self._bot.spawn(self._send(stored, needed))
            in_line |= needed

    async def _send(self, stored: StoredPost, lanes: set[Lane]) -> None:
        post, is_notice = (stored.game_id, stored.key), stored.key.startswith(notices.KEY)
        # Only so many calls start in one turn of the event loop.
        await self._starting.acquire()
        asyncio.get_running_loop().call_soon(self._starting.release)
        try:
            with self.calling(stored):
                receipt = await (deliver_notice if is_notice else deliver)(self._bot, stored)
            receipts = [self._unless_crossed(receipt)]
            self._failures.pop(post, None)
            if receipt.postponed:
                _after_debounce(partial(self.wake, stored.game_id))
        except Exception as error:
            log.warning("A post of game %d must wait: %s", stored.game_id, error)
            receipts = _in_doubt(stored)
            await _back_off(self._failures[post], LONGEST_WAIT)
            self._failures[post] += 1
        await self._collect(stored.game_id, receipts, lanes)


def _after_debounce(work: Callable[[], object]) -> None:
    asyncio.get_running_loop().call_later(outbox.PASSING_WAIT + 1, work)


def _in_doubt(stored: StoredPost) -> list[Receipt]:
    """An edit that failed may still have landed, on top of a newer one from another process."""
    return [Receipt.unmoved(stored, PostState.OWED)] if stored.message_id else []


def _lanes(stored: StoredPost) -> set[Lane]:
    """An edit needs only its post's lane. A new message also needs its reader's, to keep order."""
    post: Lane = stored.game_id, stored.key
    return {post} if stored.message_id else {post, (stored.game_id, stored.recipient)}


async def _back_off(failures: int, longest: float) -> None:
    await asyncio.sleep(min(2 ** min(failures, 10) / 2, longest))

"""The part of the bot that delivery needs: Discord, the store, the games and background work."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

import discord
from cachetools import LRUCache
from discord.ext import commands

from cogs.kit.delivery.games import Referee
from cogs.kit.delivery.names import Names
from cogs.kit.delivery.scrolling import Scrolling
from cogs.kit.delivery.tokens import Tokens
from cogs.kit.prefs import person_prefs, server_prefs
from cogs.kit.ui.payloads import Payload, payload_of
from cogs.kit.ui.screen import Screen
from engine.game import M, Rules, S
from engine.store import Origin, Played, Store, StoredPost, Unsaved
from engine.words import NOBODY

log = logging.getLogger(__name__)

GRACE = 5  # seconds that a stop waits for replies and posts under way


def now() -> float:
    return discord.utils.utcnow().timestamp()


class Client(commands.AutoShardedBot):
    def __init__(self, store: Store, *, pictures: bool, **options: Any) -> None:
        super().__init__(**options)
        self.store = store
        self.pictures = pictures
        self.names = Names(store)
        self.scrolling = Scrolling()
        self.tokens = Tokens(self)
        store.edits_freely, store.outbox.now = self.tokens.can_edit, now
        self.games: dict[str, Referee[Any, Any]] = {}
        # The messages whose reactions are moves, so that other reactions cost no query.
        self.watched: dict[int, StoredPost] = {}
        self.heard: LRUCache[int, None] = LRUCache(2000)  # interactions that came here
        self.stopped = False  # nothing may start, though the gateway is open a moment longer
        self._work: set[asyncio.Task[Any]] = set()

    def send_owed(self, game_id: int) -> None:
        """Start delivering what this game owes."""
        raise NotImplementedError

    def is_behind(self) -> bool:
        """Whether work that can be left out would make an answer or a deadline late."""
        raise NotImplementedError

    def add_game(self, referee: Referee[Any, Any]) -> None:
        self.games[referee.rules.kind] = referee

    async def play(
        self, rules: Rules[S, M], game_id: int, move: M, *, actor: int = NOBODY
    ) -> Played[S]:
        """Make a move that no interaction asked for. For one that did, use `Tap.play`."""
        played = await self.store.play(rules, game_id, move, Origin(now(), actor))
        if played.posts:
            self.send_owed(game_id)
        return played

    async def shows_pictures(self, screen: Screen, guild_id: int, viewer: int) -> bool:
        if screen.picture is None or not self.pictures or self.is_behind():
            return False
        try:
            server = await server_prefs(self.store, guild_id)
            return server.pictures and (await person_prefs(self.store, viewer)).pictures
        except Unsaved:
            return False

    async def payload(
        self,
        screen: Screen,
        guild_id: int,
        *,
        pictures: bool,
        attach: bool = True,
        layout: bool = False,
    ) -> Payload:
        """The screen as it is sent, with people named as that server knows them."""
        payload = await payload_of(screen, pictures=pictures, attach=attach, layout=layout)
        return await self.names.shown_in(payload, guild_id)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something in the background. A stop waits for it, and a fault is logged."""
        task = asyncio.create_task(work)
        if self.stopped:
            task.cancel()
        self._work.add(task)
        task.add_done_callback(self._ended)
        return task

    def wait_for_this_task(self) -> None:
        """Have a stop wait for the running task too."""
        if (task := asyncio.current_task()) and task not in self._work:
            self._work.add(task)
            task.add_done_callback(self._ended)

    async def finish_work(self) -> None:
        """Wait a little for what is under way, then cancel the rest."""
        deadline = asyncio.get_running_loop().time() + GRACE
        while self._work and (left := deadline - asyncio.get_running_loop().time()) > 0:
            await asyncio.wait(self._work, timeout=left)
        self.stopped = True
        for task in self._work:
            task.cancel()

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._work.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed", exc_info=error)

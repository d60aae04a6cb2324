"""The bot: it is handed a store, and connects the kit's parts to Discord's events."""

import asyncio
import hashlib
import importlib
import logging
import math
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from cogs.kit.clock import Clock, now
from cogs.kit.courier import Courier
from cogs.kit.games import Referee
from cogs.kit.line import Line
from cogs.kit.payloads import Draft
from cogs.kit.prefs import person_prefs, server_prefs
from cogs.kit.reactions import Reactions
from cogs.kit.recent import Recent
from cogs.kit.screen import Screen
from cogs.kit.serving import serve, serve_press
from cogs.kit.tap import Tap
from engine.codec import encode
from engine.game import M, Rules, S
from engine.refusal import Refusal
from engine.store import Kind, Origin, Played, Store, Unsaved
from engine.words import NOBODY

log = logging.getLogger(__name__)

GRACE = 5  # seconds that a stop waits for replies and posts under way
SYNCED = Kind("synced-commands", str)
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Tree(app_commands.CommandTree["Bot"]):
    def add_command(self, command: Any, /, **options: Any) -> None:
        # discord.py would add the bot's own contexts to `guild_only`'s, and so offer it in DMs.
        if command.guild_only:
            command.allowed_contexts = app_commands.AppCommandContext(
                guild=True, dm_channel=False, private_channel=False
            )
        super().add_command(command, **options)

    async def on_error(
        self, interaction: discord.Interaction["Bot"], error: app_commands.AppCommandError, /
    ) -> None:
        """Reached only when a command failed before its own code ran."""

        async def explain(tap: Tap) -> None:
            if isinstance(error, app_commands.TransformerError):
                raise Refusal("I can't find that person here. Pick them from Discord's list.")
            raise error

        await serve(interaction, explain)


class Bot(commands.AutoShardedBot):
    def __init__(
        self,
        store: Store,
        features: Sequence[str],
        *,
        pictures: bool = True,
        command_limit: int = 30,
        privacy_url: str = "",
        erase_after_days: int = 30,
        **options: Any,
    ) -> None:
        """Each of `features` names a module with an `async def setup(bot)`."""
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True, guild_reactions=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            max_messages=None,
            **options,
        )
        self.store = store
        self.features = features
        self.pictures = pictures
        self.turns_by_dm = True  # the playground has no DMs to show
        self.command_limit = command_limit
        self.privacy_url = privacy_url
        self.erase_after_days = erase_after_days
        self.games: dict[str, Referee[Any, Any]] = {}
        self.on_stop: list[Callable[[], Awaitable[None]]] = []  # run while the store is open
        # Each stores what it holds in memory about a person, before `/mydata` reads or erases.
        self.on_mydata: list[Callable[[int], Awaitable[object]]] = []
        self.courier = Courier(self)
        self.clock = Clock(self)
        self.line = Line(self.clock.is_busy)
        self.reactions = Reactions(self)
        self.heard: Recent[int, None] = Recent(2000)
        self.command_times: Recent[int, list[float]] = Recent(5000)
        self.drafts: Recent[tuple[int, str], Draft] = Recent(500)  # refused forms
        # For each form that was opened, a hash of what each of its boxes began with.
        self.openings: Recent[tuple[int, str], dict[str, int]] = Recent(2000)
        self._work: set[asyncio.Task[Any]] = set()
        self._listening: dict[int, float] = {}  # by shard, since when
        self._stopping = False
        self.stopped = False  # nothing may start, though the gateway is open a moment longer
        store.listening_since = self._listening_since

    def add_game(self, referee: Referee[Any, Any]) -> None:
        self.games[referee.rules.kind] = referee

    async def play(
        self, rules: Rules[S, M], game_id: int, move: M, *, actor: int = NOBODY
    ) -> Played[S]:
        """Make a move that no interaction asked for. For one that did, use `Tap.play`."""
        played = await self.store.play(rules, game_id, move, Origin(now(), actor))
        if played.letters:
            self.courier.wake(game_id)
        return played

    async def shows_pictures(self, screen: Screen, guild_id: int, viewer: int) -> bool:
        if screen.picture is None or not self.pictures or self.line.is_behind():
            return False
        try:
            server = await server_prefs(self.store, guild_id)
            return server.pictures and (await person_prefs(self.store, viewer)).pictures
        except Unsaved:
            return False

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
        if task := asyncio.current_task():
            self._work.add(task)
            task.add_done_callback(self._ended)

    async def setup_hook(self) -> None:
        await self.store.open()
        await self.load_features()
        await self._sync_commands()
        await self.reactions.start()
        await self.courier.start()
        self.clock.start()

    async def load_features(self) -> None:
        # Not `load_extension`, which runs a module afresh and so would define its routes twice.
        for name in self.features:
            await importlib.import_module(name).setup(self)

    async def close(self) -> None:
        await self.stop_work()
        await super().close()

    async def stop_work(self) -> None:
        """Finish what is under way and close the store. What is cut short is owed still."""
        if self._stopping:
            return
        self._stopping = True
        self.clock.stop()
        self.courier.stop()
        deadline = asyncio.get_running_loop().time() + GRACE
        while self._work and (left := deadline - asyncio.get_running_loop().time()) > 0:
            await asyncio.wait(self._work, timeout=left)
        self.stopped = True
        for task in self._work:
            task.cancel()
        await asyncio.gather(*(hook() for hook in self.on_stop), return_exceptions=True)
        await self.store.close()

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        # Commands have their own way through the tree, and a task each for nothing adds up.
        if event == "interaction" and args[0].type in _PRESSES:
            self.spawn(serve_press(args[0]))
        elif event in ("shard_connect", "shard_resumed"):
            self._listening[args[0]] = now()
        elif event == "shard_disconnect":
            self._listening.pop(args[0], None)
        super().dispatch(event, *args, **kwargs)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        await self.reactions.hear(event)

    on_raw_reaction_remove = on_raw_reaction_add

    def _listening_since(self, guild_id: int) -> float:
        return self._listening.get((guild_id >> 22) % (self.shard_count or 1), math.inf)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._work.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed", exc_info=error)

    async def _sync_commands(self) -> None:
        """Discord limits syncs, and each makes open clients reload, so sync only on a change."""
        if not self.store.keeps(0):
            return
        ours = self.tree.get_commands()
        digest = hashlib.sha256(encode([c.to_dict(self.tree) for c in ours])).hexdigest()
        application = str(self.application_id)
        if await self.store.shelf.get(SYNCED, NOBODY, application) == digest:
            theirs = await self.tree.fetch_commands()
            if {command.name for command in theirs} == {command.name for command in ours}:
                return
        await self.tree.sync()
        await self.store.shelf.put(SYNCED, NOBODY, digest, application)
        log.info("Synced %d commands", len(ours))

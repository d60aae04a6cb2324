"""The bot: it is handed a store, holds the kit's parts, and connects them to Discord's events."""

import asyncio
import hashlib
import importlib
import logging
import math
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any

import discord
from cachetools import LRUCache
from discord import app_commands
from discord.ext import commands

from cogs.kit import consent, discord_api
from cogs.kit.delivery.absence import mark_away, must_post
from cogs.kit.delivery.clock import Clock, now
from cogs.kit.delivery.dms import DirectMessages
from cogs.kit.delivery.finishing import Scrolling, hear_reaction
from cogs.kit.delivery.games import Referee
from cogs.kit.delivery.members import Members
from cogs.kit.delivery.names import Names
from cogs.kit.delivery.pings import Pings
from cogs.kit.delivery.sender import Sender
from cogs.kit.delivery.tokens import Tokens
from cogs.kit.interactions.forms import Forms
from cogs.kit.interactions.queue import Queue
from cogs.kit.interactions.serving import serve, serve_press
from cogs.kit.interactions.tap import Tap
from cogs.kit.prefs import person_prefs, server_prefs
from cogs.kit.translator import Translator
from cogs.kit.ui.payloads import Payload, payload_of
from cogs.kit.ui.screen import Screen
from engine import language
from engine.codec import encode
from engine.game import M, Rules, S
from engine.refusal import Refusal
from engine.store import Kind, Origin, SavedMove, Store, StoredPost, Unsaved, shard_of
from engine.words import NOBODY

log = logging.getLogger(__name__)

GRACE = 5  # Seconds that a stop waits for the replies and posts under way.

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
            intents=discord.Intents(guilds=True, guild_reactions=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            max_messages=None,
            **options,
        )
        discord_api.keep_channel_ids(self)
        self.store = store
        self.features = features
        self.pictures = pictures
        self.command_limit = command_limit
        self.privacy_url = privacy_url
        self.erase_after_days = erase_after_days

        # Features add to these.
        self.games: dict[str, Referee[Any, Any]] = {}
        self.on_start: list[Callable[[], Awaitable[None]]] = []  # They run before anything is sent.
        self.on_stop: list[Callable[[], Awaitable[None]]] = []  # They run while the store is open.
        # Each stores what it holds in memory about a person, before `/mydata` reads or erases.
        self.on_mydata: list[Callable[[int], Awaitable[object]]] = []

        # These serve delivery.
        self.sender = Sender(self)
        self.clock = Clock(self)
        self.tokens = Tokens(self)
        self.dms = DirectMessages(self, store)
        self.names = Names(store)
        self.members = Members(self, store)
        self.pings = Pings(store)
        self.scrolling = Scrolling()
        # Reactions to these messages are moves. Knowing them spares other reactions a query.
        self.watched: dict[int, StoredPost] = {}

        # These serve interactions.
        self.queue = Queue(self.clock.is_busy)
        self.forms = Forms()
        self.heard: LRUCache[int, None] = LRUCache(2000)  # The ids of recent interactions.
        self.command_times: LRUCache[int, list[float]] = LRUCache(5000)  # The key is a person.

        self.stopped = False  # Nothing may start, though the gateway is open a moment longer.
        self._stopping = False
        self._work: set[asyncio.Task[Any]] = set()
        # When each shard connected, by the wall clock and by the monotonic one.
        self._connected_at: dict[int, tuple[float, float]] = {}
        store.listening_since = self._listening_since
        store.edits_freely = self.tokens.can_edit
        store.outbox.now = now

    async def setup_hook(self) -> None:
        discord_api.send_user_agent_with_replies(self)
        await self.store.open()
        await self.load_features()
        for hook in self.on_start:
            await hook()
        await self._sync_commands()
        self.watched |= {post.message_id or 0: post for post in await self.store.outbox.watched()}
        await self.sender.start()
        self.clock.start()

    async def load_features(self) -> None:
        # `load_extension` would run a module afresh, and so define its routes twice.
        for name in self.features:
            await importlib.import_module(name).setup(self)

    async def close(self) -> None:
        await self.stop_work()
        await super().close()

    async def stop_work(self) -> None:
        """Finish what is under way and close the store. What is cut short stays owed."""
        if self._stopping:
            return
        self._stopping = True
        self.clock.stop()
        self.sender.stop()
        await self._finish_work()
        await asyncio.gather(*(hook() for hook in self.on_stop), return_exceptions=True)
        await self.store.close()

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        # Commands come through the tree. Buttons, menus and forms come through here.
        if event == "interaction" and args[0].type in _PRESSES:
            self.spawn(serve_press(args[0]))
        elif event in ("shard_connect", "shard_resumed"):
            self._connected_at[args[0]] = now(), time.monotonic()
        elif event == "shard_disconnect":
            self._connected_at.pop(args[0], None)
        super().dispatch(event, *args, **kwargs)

    async def on_message(self, message: discord.Message, /) -> None:
        """This replaces discord.py's search for prefix commands. Listeners still hear of DMs."""
        if message.guild is None:
            self.dms.heard_from(message.author.id)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        await hear_reaction(self, event)

    on_raw_reaction_remove = on_raw_reaction_add

    def send_owed(self, game_id: int) -> None:
        """Start delivering what this game owes."""
        self.sender.wake(game_id)

    def add_game(self, referee: Referee[Any, Any]) -> None:
        self.games[referee.rules.kind] = referee

    async def play(
        self,
        rules: Rules[S, M],
        game_id: int,
        move: M,
        *,
        actor: int = NOBODY,
        vouched: bool = False,
    ) -> SavedMove[S]:
        """Make a move that no interaction asked for. For one that did, use `Tap.play`.

        An `actor` who may not post in the game is refused, unless the caller has `vouched` for
        them. Anyone may leave.
        """
        if actor != NOBODY and not vouched and move is not rules.leave:
            await must_post(self, await self.store.load(rules, game_id), actor)
        played = await self.store.play(rules, game_id, move, Origin(now(), actor))
        if played.posts:
            self.send_owed(game_id)
        return played

    async def bar(self, guild_id: int, user: int, barred: bool = True) -> None:
        """Bar someone from the bot in a server, and have its games stop waiting for them."""
        await consent.set_barred(self.store, guild_id, user, barred)
        for game in await self.store.games_of(user) if barred else ():
            if game.place.guild_id == guild_id and game.kind in self.games:
                await mark_away(self, game, user)

    async def shows_pictures(self, screen: Screen, guild_id: int, viewer: int) -> bool:
        """Pictures are left out when someone has turned them off, and during a rush."""
        if screen.picture is None or not self.pictures or self.queue.is_behind():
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

    async def _finish_work(self) -> None:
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

    def _listening_since(self, guild_id: int) -> float:
        """Since when this server's reactions have been heard without a gap."""
        if (since := self._connected_at.get(shard_of(guild_id, self.shard_count))) is None:
            return math.inf
        # The wall clock may have been set back since, so the earlier of the two answers counts.
        return min(since[0], now() - (time.monotonic() - since[1]))

    async def _sync_commands(self) -> None:
        """Discord limits syncs, and each makes open clients reload, so sync only on a change."""
        if not self.store.delivers_for(0):
            return
        ours = self.tree.get_commands()
        english = encode([c.to_dict(self.tree) for c in ours])
        digest = hashlib.sha256(english + language.digest()).hexdigest()
        application = str(self.application_id)
        if await self.store.shelf.get(SYNCED, NOBODY, application) == digest:
            theirs = await self.tree.fetch_commands()
            if {command.name for command in theirs} == {command.name for command in ours}:
                return
        await self.tree.set_translator(Translator())
        await self.tree.sync()
        language.forget()  # The sync read every catalogue, and most may never be wanted again.
        await self.store.shelf.put(SYNCED, NOBODY, digest, application)
        log.info("Synced %d commands", len(ours))

"""The bot: it is handed a store, and connects the kit's parts to Discord's events."""

import asyncio
import hashlib
import importlib
import logging
import math
import time
from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands

from cogs.kit.delivery import reactions
from cogs.kit.delivery.client import now
from cogs.kit.interactions.base import BaseBot
from cogs.kit.interactions.serving import serve, serve_press
from cogs.kit.interactions.tap import Tap
from cogs.kit.translator import Translator
from engine import language
from engine.codec import encode
from engine.refusal import Refusal
from engine.store import Kind, Store
from engine.words import NOBODY

log = logging.getLogger(__name__)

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


class Bot(BaseBot):
    def __init__(self, store: Store, features: Sequence[str], **options: Any) -> None:
        super().__init__(store, features, tree_cls=Tree, **options)
        self._listening: dict[int, tuple[float, float]] = {}  # by shard, since when by both clocks
        self._stopping = False
        store.listening_since = self._listening_since

    async def setup_hook(self) -> None:
        await self.store.open()
        await self.load_features()
        await self._sync_commands()
        await reactions.start(self)
        await self.sender.start()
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
        self.sender.stop()
        await self.finish_work()
        await asyncio.gather(*(hook() for hook in self.on_stop), return_exceptions=True)
        await self.store.close()

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        # Commands have their own way through the tree, and a task each for nothing adds up.
        if event == "interaction" and args[0].type in _PRESSES:
            self.spawn(serve_press(args[0]))
        elif event in ("shard_connect", "shard_resumed"):
            self._listening[args[0]] = now(), time.monotonic()
        elif event == "shard_disconnect":
            self._listening.pop(args[0], None)
        super().dispatch(event, *args, **kwargs)

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands to look for. Listeners still hear of DMs."""

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        await reactions.hear(self, event)

    on_raw_reaction_remove = on_raw_reaction_add

    def _listening_since(self, guild_id: int) -> float:
        if (since := self._listening.get((guild_id >> 22) % (self.shard_count or 1))) is None:
            return math.inf
        return min(since[0], now() - (time.monotonic() - since[1]))  # the clock may be set back

    async def _sync_commands(self) -> None:
        """Discord limits syncs, and each makes open clients reload, so sync only on a change."""
        if not self.store.keeps(0):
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
        language.forget()  # that read every catalogue, and most may never be wanted again
        await self.store.shelf.put(SYNCED, NOBODY, digest, application)
        log.info("Synced %d commands", len(ours))

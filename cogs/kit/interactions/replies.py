"""The one way to answer an interaction: in time, once, and privately unless told otherwise."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

import discord
from discord import InteractionResponseType as Response

from cogs.kit.delivery import calls
from cogs.kit.delivery.calls import NETWORK_ERRORS
from cogs.kit.interactions.base import BaseBot
from cogs.kit.text import tr
from cogs.kit.ui.payloads import Json, Payload, Upload
from cogs.kit.ui.screen import Form, Screen
from engine.refusal import Refusal

PATIENCE = 1.75  # seconds; Discord allows 3 from when it sent the interaction
RETRIES = 2
MOST_FOLLOWUPS = 4  # an app on a person's account gets 5

UNDELIVERED = (discord.HTTPException, *NETWORK_ERRORS)


class Replies:
    def __init__(self, bot: BaseBot, interaction: discord.Interaction) -> None:
        self.bot = bot
        self.interaction = interaction
        self.user_id = interaction.user.id
        self.answered = False  # the person has been shown something
        self.has_responded = False  # the one first response is used
        self.acknowledged = False  # and Discord took it
        self._deferral: asyncio.Task[None] | None = None
        self._edited = False  # the pressed message, by the first response
        self._thinking = False  # a private "thinking" message waits to be replaced
        # Discord keeps a selection until its message is edited, and can't send it twice.
        self._menu_is_stuck = "values" in (interaction.data or {})
        self._watchdog = asyncio.get_running_loop().call_later(PATIENCE, self._defer)

    @property
    def on_private_message(self) -> bool:
        """Whether this came from a message that only this person sees and that is no post."""
        message = self.interaction.message
        return message is not None and message.flags.ephemeral

    async def reply(self, screen: Screen | str) -> None:
        """Show a new private message."""
        await self._send(await self._payload(screen), private=True)

    async def show(self, screen: Screen | str) -> None:
        """Replace the private message that was pressed, or else show a new one."""
        payload = await self._payload(screen, in_place=self.on_private_message)
        if not self.on_private_message or not await self._edit_pressed(payload):
            await self._send(payload, private=True)

    async def announce(self, screen: Screen | str) -> None:
        """Show a new message to the whole channel. What a game must keep current is a post."""
        await self._send(await self._payload(screen, public=True), private=False)
        # Ids go by time, so the interaction's can stand for the message's.
        self.bot.scrolling.sent(self.interaction.channel_id or 0, self.interaction.id)

    async def form(self, form: Form) -> None:
        """Open a form. Only a command, button or menu can, and only as its first answer."""
        await self._open(form, editing=False)

    async def finish(self) -> None:
        """Leave no interaction unanswered, and no menu stuck."""
        if self.answered:
            pass
        elif self.interaction.message is None or not self._take_first_response():
            await self.reply(tr("Done."))
        elif self._menu_is_stuck:
            await self._respond(Response.message_update, calls.NO_CHANGE)
        else:
            await self._respond(Response.deferred_message_update, {})  # its posts show the move
        await self._reset_menu(is_original=False)

    async def _open(self, form: Form, *, editing: bool) -> None:
        if self.interaction.type is discord.InteractionType.modal_submit:
            raise Refusal("That form is out of date. Please start again from its button.")
        if not self._take_first_response():
            raise Refusal("That took me too long, so the form couldn't open. Please try again.")
        self.answered = True
        modal = self.bot.forms.opening(self.user_id, form, editing=editing)
        await self._respond(Response.modal, modal)
        await self._reset_menu(is_original=True)

    async def _reset_menu(self, *, is_original: bool) -> None:
        if self._menu_is_stuck:
            self._menu_is_stuck = False
            with suppress(*UNDELIVERED):  # the message may be gone
                await calls.reset_menus(self.interaction, is_original=is_original)

    async def _payload(
        self,
        screen: Screen | str,
        viewer: int | None = None,
        *,
        public: bool = False,
        in_place: bool = False,
    ) -> Payload:
        if isinstance(screen, str):
            screen = Screen(screen)
        guild_id = self.interaction.guild_id or 0
        attach = not guild_id or self.interaction.app_permissions.attach_files
        if screen.files and not attach:
            raise Refusal("I need the Attach Files permission here to send you that.")
        viewer = self.user_id if viewer is None else viewer
        pictures = await self.bot.shows_pictures(screen, guild_id, viewer)
        pressed = self.interaction.message
        if in_place and pressed is not None:  # a layout can't go back to classic text
            layout = screen.is_layout or pressed.flags.components_v2
        else:  # and its notification would be empty
            layout = screen.is_layout and not (public and screen.ping)
        return await self.bot.payload(
            screen, guild_id, pictures=pictures, attach=attach, layout=layout
        )

    def _take_first_response(self) -> bool:
        self._watchdog.cancel()
        self.bot.queue.leave(self.interaction.id)
        free, self.has_responded = not self.has_responded, True
        return free

    async def _respond(
        self, kind: Response, data: Json, files: Sequence[Upload] = (), wants_id: bool = False
    ) -> int | None:
        try:
            message_id = await calls.respond(self.interaction, kind, data, files, wants_id)
        except discord.HTTPException as error:
            self.has_responded = not calls.is_blocked(error)  # Discord then waits for another
            raise
        self.acknowledged = True
        if kind is Response.message_update:
            self._menu_is_stuck = False
        return message_id

    def _defer(self) -> None:
        if self._take_first_response():
            self._deferral = self.bot.spawn(self._think())

    async def _think(self) -> None:
        if self._menu_is_stuck and self.on_private_message:  # nothing later could reach it
            with suppress(*UNDELIVERED):
                await self._respond(Response.message_update, calls.NO_CHANGE)
            return
        # A deferral fixes who sees the reply, so it is private, and public results go apart.
        with suppress(*UNDELIVERED):
            await self._respond(Response.deferred_channel_message, {"flags": calls.EPHEMERAL})
        self._thinking = True  # even after an error, which may have struck only the answer

    async def _edit_pressed(self, payload: Payload) -> bool:
        if self._edited and self.on_private_message:  # a result, after word that work has begun
            await self._edit_response(payload)
        elif not self._take_first_response():
            return False
        elif payload.is_large:
            await self._respond(Response.deferred_message_update, {})
            await self._edit_response(payload)
        else:
            await self._respond(Response.message_update, payload.edit(), payload.files)
        self.answered = self._edited = True
        await self._send_rest(payload, private=True)
        return True

    async def _send(self, payload: Payload, *, private: bool, wants_id: bool = False) -> int | None:
        """With `wants_id` it gives the message's, if that was the first response."""
        flags, message_id = calls.EPHEMERAL * private, None
        if payload.is_large:
            self._defer()
        # Only the first response can edit a private message, and it needs no permission.
        resets = self._menu_is_stuck and (private or self.on_private_message)
        if resets and self._take_first_response():
            await self._respond(Response.message_update, calls.NO_CHANGE)
        if self._take_first_response():
            message = payload.new(flags)
            message_id = await self._respond(
                Response.channel_message, message, payload.files, wants_id
            )
        else:
            if self._deferral is not None:
                await self._deferral
            thinking, self._thinking = self._thinking, False
            if thinking and private:
                await self._edit_response(payload)
            else:
                if thinking:  # or the follow-up would take its place, and be private too
                    await self._edit_response(Payload(tr("Done.")))
                await self._follow_up(payload, private=private)
        self.answered = True
        if payload.rest:
            await self._send_rest(payload, private=private)
        return message_id

    async def _edit_response(self, payload: Payload) -> None:
        await _insisting(partial(calls.edit_response, self.interaction, payload))

    async def _follow_up(self, payload: Payload, *, private: bool) -> None:
        send = partial(calls.follow_up, self.interaction, payload, calls.EPHEMERAL * private)
        await (_insisting(send) if private else send())

    async def _send_rest(self, payload: Payload, *, private: bool) -> None:
        for page in payload.rest[:MOST_FOLLOWUPS]:
            await self._follow_up(Payload(page), private=private)


async def _insisting(call: Callable[[], Awaitable[None]]) -> None:
    """discord.py gives up on a cut connection. An edit or a private message may safely double."""
    for _ in range(RETRIES):
        with suppress(*NETWORK_ERRORS):
            return await call()
    return await call()

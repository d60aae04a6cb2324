"""The one way to answer an interaction: in time, once, and privately unless told otherwise."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import ref

import discord
from discord import InteractionResponseType as Response
from msgspec.structs import replace

from cogs.kit import discord_api
from cogs.kit.consent import blocked_by
from cogs.kit.delivery import errors
from cogs.kit.delivery.members import READ_ONLY, Access, access_in
from cogs.kit.delivery.tokens import Token
from cogs.kit.discord_api import EPHEMERAL, NETWORK_ERRORS, NO_CHANGE, UNDELIVERED
from cogs.kit.interactions import permissions
from cogs.kit.text import tr
from cogs.kit.ui.layout import has_menu
from cogs.kit.ui.payloads import Json, Payload, Upload, filled_in
from cogs.kit.ui.screen import Form, Screen
from engine.language import ENGLISH, Phrase
from engine.refusal import Refusal

if TYPE_CHECKING:
    from cogs.kit.bot import Bot

log = logging.getLogger(__name__)

T = TypeVar("T")

PATIENCE = 1.75  # Seconds before we defer. Discord allows 3, from when it sent the interaction.
RETRIES = 2
MOST_FOLLOWUPS = 4  # Discord allows 5 where the app is only on a person's account.

NEEDS_ATTACH = Phrase("I need the Attach Files permission here to send you that.")


class Replies:
    def __init__(self, bot: "Bot", interaction: discord.Interaction) -> None:
        self.bot = bot
        self.interaction = interaction
        self.user_id = interaction.user.id
        self.language = ENGLISH  # `serve` sets it to this person's.
        data: Any = interaction.data or {}
        self.sent = filled_in(data["components"]) if "components" in data else {}  # A form's boxes.
        self.answered = False  # The person has been shown something.
        self.has_responded = False  # The one first response is used, or is on its way.
        self.acknowledged = False  # Discord has accepted the first response.
        self._refusal: discord.HTTPException | None = None  # Of the last first response.
        self._edited = False  # The first response edited the pressed message.
        self._thinking = False  # A private "thinking" message waits to be replaced.
        self._deferral: asyncio.Task[None] | None = None
        self._watchdog: asyncio.TimerHandle | None = None
        self._task = ref(asyncio.current_task())
        # Discord keeps a menu's selection until its message is edited, and won't send it twice.
        self._menu_is_stuck = "values" in data or self._is_form_from_stuck_menu()

    @property
    def on_private_message(self) -> bool:
        """Whether this came from a message that only this person sees and that is no post."""
        message = self.interaction.message
        return message is not None and message.flags.ephemeral

    def defer_if_slow(self) -> None:
        self._watchdog = asyncio.get_running_loop().call_later(PATIENCE, self._defer)

    def must_post(self) -> None:
        """Refuse someone who may not write here. `start`, `play` and `announce` do it anyway."""
        if access_in(self.interaction) < Access.POST:
            raise Refusal(READ_ONLY)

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
        self.must_post()
        if isinstance(screen, Screen) and screen.ping:
            store, user = self.bot.store, self.user_id
            willing = [one for one in screen.ping if user not in await blocked_by(store, one)]
            screen = replace(screen, ping=willing)
        await self._send(await self._payload(screen, public=True), private=False)
        # Ids go by time, so the interaction's id can stand for the message's.
        self.bot.scrolling.sent(self.interaction.channel_id or 0, self.interaction.id)

    async def form(self, form: Form) -> None:
        """Open a form. Only a command, button or menu can, and only as its first answer."""
        await self._open(form, editing=False)

    async def finish(self) -> None:
        """Leave no interaction unanswered, and no menu stuck."""
        if not self.answered:
            if self.interaction.message is None or not self._take_first_response():
                await self.reply(tr("Done."))
            elif self._menu_is_stuck:
                await self._respond(Response.message_update, NO_CHANGE)
            else:  # The game's posts will show the move.
                await self._respond(Response.deferred_message_update, {})
        await self._reset_menu()

    @cached_property
    def _token(self) -> Token:
        interaction = self.interaction
        shut_out = permissions.shut_out(interaction)
        is_command = interaction.type is discord.InteractionType.application_command
        typed = (vars(interaction.namespace) if is_command else self.sent).values()
        return Token(
            interaction.token,
            self.user_id,
            self.language,
            wrote=any(isinstance(value, str) and value for value in typed),
            shut_out=shut_out is not None,
            remedy=shut_out or permissions.cannot_post(interaction),
            task=self._task,
        )

    async def _open(self, form: Form, *, editing: bool) -> None:
        if self.interaction.type is discord.InteractionType.modal_submit:
            raise Refusal("That form is out of date. Please start again from its button.")
        modal = self.bot.forms.opening(self.user_id, form, editing=editing)
        if not self._take_first_response():
            raise Refusal("That took me too long, so the form couldn't open. Please try again.")
        await self._respond(Response.modal, modal)
        self.answered = True

    async def _reset_menu(self) -> None:
        """Edit the pressed message apart, since the first response was used for something else."""
        bot, pressed = self.bot, self.interaction.message
        if not self._menu_is_stuck or pressed is None:
            return
        try:
            if bot.tokens.can_edit(pressed.id):
                await bot.tokens.edit(pressed.id, None)
            elif not self.on_private_message:
                await discord_api.edit(bot, pressed.channel.id, pressed.id, None)
        except UNDELIVERED as error:
            bot.tokens.forget(pressed.id)
            log.info("A menu could not be reset: %s", error)

    def _is_form_from_stuck_menu(self) -> bool:
        """With no earlier token, a private menu that opened a form is reset when that is sent."""
        pressed = self.interaction.message
        if not (self.sent and pressed and self.on_private_message):
            return False
        rows = [component.to_dict() for component in pressed.components]
        return has_menu(rows) and not self.bot.tokens.can_edit(pressed.id)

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
            raise Refusal(NEEDS_ATTACH)
        viewer = self.user_id if viewer is None else viewer
        pictures = await self.bot.shows_pictures(screen, guild_id, viewer)
        pressed = self.interaction.message
        if in_place and pressed is not None:  # A layout can't go back to classic text.
            layout = screen.is_layout or pressed.flags.components_v2
        else:  # A layout's notification has no text, so a message that notifies is classic.
            layout = screen.is_layout and not (public and screen.ping)
        return await self.bot.payload(
            screen, guild_id, pictures=pictures, attach=attach, layout=layout
        )

    def _take_first_response(self) -> bool:
        """Whether the first response was still free. If so, the caller must now give it."""
        if self._watchdog:
            self._watchdog.cancel()
        self.bot.queue.leave(self.interaction.id)
        free, self.has_responded = not self.has_responded, True
        return free

    async def _respond(
        self, kind: Response, data: Json, files: Sequence[Upload] = (), wants_id: bool = False
    ) -> int | None:
        self.has_responded = True
        try:
            message_id = await discord_api.respond(self.interaction, kind, data, files, wants_id)
        except discord.HTTPException as error:
            self._note_refusal(error)
            raise
        self.acknowledged, self._refusal, self._token.refused = True, None, False
        pressed = self.interaction.message
        if message_id:
            self.bot.tokens.reaches(self._token, message_id)
        elif pressed and kind in (Response.message_update, Response.deferred_message_update):
            self.bot.tokens.reaches(self._token, pressed.id)
        if kind is Response.message_update:
            self._menu_is_stuck = False
        return message_id

    def _note_refusal(self, error: discord.HTTPException) -> None:
        if error.code == errors.ALREADY_ANSWERED:
            # Some refusals do use up the first response, and only the next try finds that out.
            self.acknowledged = self._refusal is not None
            self._refusal, self._token.refused = None, False
        elif not errors.is_passing(error):
            self._refusal, self._token.refused = error, True
            # Unless the interaction has expired, Discord waits for another first response.
            self.has_responded = error.status in (401, 404)

    def _defer(self) -> None:
        if self._take_first_response():
            self._deferral = self.bot.spawn(self._think())

    async def _think(self) -> None:
        try:
            if self._menu_is_stuck and self.on_private_message:  # Only this is sure to reset it.
                await self._respond(Response.message_update, NO_CHANGE)
            else:
                # A deferral fixes who sees the reply, so it is private. Public results go apart.
                self._thinking = True
                await self._respond(Response.deferred_channel_message, {"flags": EPHEMERAL})
        except UNDELIVERED as error:
            log.warning("Interaction %d could not be deferred: %s", self.interaction.id, error)
            if self._refusal:  # After any other error, the deferral may have arrived all the same.
                self._thinking = False

    async def _edit_pressed(self, payload: Payload) -> bool:
        """It gives False if the first response is used, so that the message can't be reached."""
        edit: Callable[[Payload], Awaitable[object]] = self._edit_response
        if not (self._edited and self.on_private_message):
            if not self._take_first_response():
                return False
            if payload.is_large:
                await self._respond(Response.deferred_message_update, {})
            else:
                edit = self._respond_with_edit
        await _first_accepted(edit, payload.with_and_without_picture())
        self.answered = self._edited = True
        await self._send_rest(payload, private=True)
        return True

    async def _respond_with_edit(self, payload: Payload) -> None:
        await self._respond(Response.message_update, payload.edit(), payload.files)

    async def _send(self, payload: Payload, *, private: bool, is_post: bool = False) -> int | None:
        """Show a new message. For a post that became the first response, it gives the id."""
        if payload.is_large:
            self._defer()
        # Only the first response is sure to reach a private message, and it needs no permission.
        resets = self._menu_is_stuck and (private or self.on_private_message)
        if resets and self._take_first_response():
            await self._respond(Response.message_update, NO_CHANGE)
        versions = payload.with_and_without_picture()
        # A post needs its buttons, and the sender will deliver it. A file can't be left out.
        if not is_post and versions[-1].rows and not versions[-1].files:
            versions.append(versions[-1].as_plain_text())
        send = partial(self._send_once, private=private, is_post=is_post)
        message_id, accepted = await _first_accepted(send, versions)
        self.answered = True
        await self._send_rest(accepted, private=private)
        return message_id

    async def _send_once(self, payload: Payload, *, private: bool, is_post: bool) -> int | None:
        if self._deferral is not None:
            await self._deferral
        if self._take_first_response():
            message = payload.new(EPHEMERAL if private else 0)
            wants_id = is_post or has_menu(payload.rows)
            kind = Response.channel_message
            try:
                return await self._respond(kind, message, payload.files, wants_id)
            except discord.HTTPException:
                if is_post or not self.acknowledged:
                    raise
        if self._thinking:
            # A public follow-up would replace the private placeholder, so that is filled first.
            await self._edit_response(payload if private else Payload(tr("Done.")))
            self._thinking = False
            if private:
                return None
        await self._follow_up(payload, private=private)
        return None

    async def _edit_response(self, payload: Payload) -> None:
        edit = partial(discord_api.edit_by_token, self.bot, self._secret(), discord_api.ORIGINAL)
        self.bot.tokens.reaches(self._token, await _insisting(partial(edit, payload)))

    async def _follow_up(self, payload: Payload, *, private: bool) -> None:
        flags = EPHEMERAL if private else 0
        send = partial(discord_api.follow_up, self.bot, self._secret(), payload, flags)
        message_id = await (_insisting(send) if private else send())
        if has_menu(payload.rows):
            self.bot.tokens.reaches(self._token, message_id, is_original=False)

    def _secret(self) -> str:
        """Discord punishes calls on a token that it never acknowledged, so none is made."""
        if self._refusal:
            raise self._refusal
        return self.interaction.token

    async def _send_rest(self, payload: Payload, *, private: bool) -> None:
        """Send the pages of a long text that could not go as a file."""
        pages = list(payload.rest)
        is_limited = not private or permissions.has_no_bot(self.interaction)
        if is_limited and len(pages) > MOST_FOLLOWUPS:
            pages[MOST_FOLLOWUPS - 1 :] = [f"… {NEEDS_ATTACH}"]
        for page in pages:
            await self._follow_up(Payload(page), private=private)


async def _first_accepted(
    send: Callable[[Payload], Awaitable[T]], versions: Sequence[Payload]
) -> tuple[T, Payload]:
    """Send each ever simpler version of a message, until Discord accepts one."""
    *fuller, simplest = versions
    for payload in fuller:
        try:
            return await send(payload), payload
        except discord.HTTPException as error:
            if not errors.is_about_body(error):
                raise
            is_our_fault = error.code == errors.INVALID_BODY and not payload.files
            level = logging.ERROR if is_our_fault else logging.WARNING
            log.log(level, "Discord refused a reply, so a simpler one follows: %s", error)
    return await send(simplest), simplest


async def _insisting(call: Callable[[], Awaitable[T]]) -> T:
    """discord.py gives up on a cut connection. An edit or a private message may safely double."""
    for _ in range(RETRIES):
        with suppress(*NETWORK_ERRORS):
            return await call()
    return await call()

"""What happens around every handler: limits, refusals, faults, and an answer come what may."""

import functools
import logging
import re
import secrets
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

import discord
from discord import app_commands
from msgspec.structs import replace

from cogs.kit import discord_api, languages
from cogs.kit.consent import barred_in
from cogs.kit.delivery.errors import INVALID_BODY, is_blocked
from cogs.kit.delivery.members import BARRED
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.interactions.forms import Clash
from cogs.kit.interactions.permissions import NoBot, invitation
from cogs.kit.interactions.tap import Tap, is_private, place_of
from cogs.kit.text import clip, lines, quote, safe, tr, width
from cogs.kit.ui.payloads import Payload
from cogs.kit.ui.routes import UnknownButton, resolve
from cogs.kit.ui.screen import Screen
from engine.game import Rules
from engine.language import speaking
from engine.refusal import Refusal, Stale
from engine.store import Overtaken, Place, Store, Unsaved
from engine.words import NAME

if TYPE_CHECKING:
    from cogs.kit.bot import Bot

log = logging.getLogger(__name__)

P = ParamSpec("P")
C = TypeVar("C", bound=app_commands.Command[Any, ..., None] | app_commands.Group)

COMMAND_WINDOW = 10  # The limit on commands and presses counts over this many seconds.
MOST_SUGGESTIONS = 25
EDIT_TRIES = 3

_GAME_ID = re.compile(r"\b[0-9]{15}\b")


def tapped(
    handler: Callable[Concatenate[Tap, P], Awaitable[None]],
) -> Callable[Concatenate[discord.Interaction, P], Coroutine[Any, Any, None]]:
    """Goes directly above a command's function, which then takes a `Tap` and may refuse."""

    @functools.wraps(handler)
    async def command(interaction: discord.Interaction, /, *args: P.args, **kw: P.kwargs) -> None:
        await serve(interaction, lambda tap: handler(tap, *args, **kw))

    return command


def anywhere(command: C) -> C:
    """Let a command that needs no bot in the server go wherever its user goes."""
    command.allowed_installs = app_commands.AppInstallationType(guild=True, user=True)
    command.allowed_contexts = app_commands.AppCommandContext(
        guild=True, dm_channel=True, private_channel=True
    )
    return command


class Typing:
    """Someone part way through typing an option."""

    def __init__(self, interaction: discord.Interaction, text: str) -> None:
        self.bot = cast("Bot", interaction.client)
        self.store: Store = self.bot.store
        self.user_id = interaction.user.id
        self.place: Place = place_of(interaction)
        self.in_private_thread = is_private(interaction)
        self.options = interaction.namespace  # The other options, as typed so far.
        self.text = text
        self.bot.members.hear(interaction)

    def is_hidden_from(self, home: Place) -> bool:
        """See `Tap.is_hidden_from`."""
        return self.bot.members.is_hidden_from(self.place, home)

    def matching(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.text.strip().casefold() in name.casefold()]


def suggests(
    suggest: Callable[[Typing], Awaitable[Iterable[str | tuple[str, str]]]],
) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]:
    """Makes an autocomplete of a function that gives values, or pairs of label and value."""

    async def autocomplete(
        interaction: discord.Interaction, current: str
    ) -> list[app_commands.Choice[str]]:
        try:
            typing, locale = Typing(interaction, current), interaction.locale.value
            if typing.user_id in await barred_in(typing.store, typing.place.guild_id):
                return []
            with speaking(await languages.of_person(typing.store, typing.user_id, locale)):
                found = list(await suggest(typing))
        except Refusal:
            return []
        pairs = ((item, item) if isinstance(item, str) else item for item in found)
        return [
            app_commands.Choice(name=clip(label, 100), value=value)
            for label, value in pairs
            if 0 < width(value) <= 100
        ][:MOST_SUGGESTIONS]

    return autocomplete


async def serve_press(interaction: discord.Interaction) -> None:
    """Answer a button, a menu or a form."""
    data: Any = interaction.data

    async def run(tap: Tap) -> None:
        handler, args = resolve(data["custom_id"])
        for tries_left in reversed(range(EDIT_TRIES)):
            try:
                await handler(tap, *args)
                break
            except Overtaken:  # Another move came first, so `tap.edit` must merge again.
                if not tries_left:
                    raise
        if tap.sent:
            tap.bot.forms.accepted(tap.user_id, data["custom_id"], interaction.id)

    await serve(interaction, run)


async def serve(
    interaction: discord.Interaction, handler: Callable[[Tap], Awaitable[None]]
) -> None:
    bot = cast("Bot", interaction.client)
    if bot.stopped or interaction.id in bot.heard:  # Discord may send an event twice.
        return
    bot.heard[interaction.id] = None
    bot.wait_for_this_task()
    try:
        tap = Tap(bot, interaction)
    except Exception:
        await _apologise_without_tap(interaction)
        return
    tap.defer_if_slow()
    if not tap.place.guild_id and not interaction.context.private_channel:
        bot.dms.heard_from(tap.user_id)

    async def in_turn(tap: Tap) -> None:
        data: Any = interaction.data
        _count_command(tap)
        # The bars are read first, so that nothing comes between a press's turn and its move.
        if tap.user_id in await barred_in(bot.store, tap.place.guild_id) and not tap.admin:
            raise Refusal(BARRED)
        await bot.queue.enter(interaction.id, data.get("custom_id", ""))
        await handler(tap)

    try:
        tap.language = await languages.of_person(bot.store, tap.user_id, interaction.locale.value)
    except Exception:  # A damaged setting must not cost them every answer.
        log.exception("The language of interaction %d could not be read", interaction.id)
    with speaking(tap.language):
        await _answer(tap, in_turn)


async def _answer(tap: Tap, handler: Callable[[Tap], Awaitable[None]]) -> None:
    try:
        try:
            await handler(tap)
        except Stale as stale:
            screen = await _present_screen(tap, *tap.touched) if tap.touched else None
            await _explain(tap, safe(str(stale)), _hand_back(tap), screen)
        except UnknownButton as unknown:
            await _answer_unknown_button(tap, unknown)
        except NoBot as refusal:
            await tap.reply(Screen(str(refusal), [invitation(tap.interaction)]))
        except Refusal as refusal:
            if not (tap.saved and isinstance(refusal, Unsaved)):
                typed = _hand_back(tap, can_refill=not isinstance(refusal, Clash))
                await tap.reply(lines(safe(str(refusal)), typed))
            elif not tap.answered:
                await tap.reply(tr("Your move is saved, but I can't show it just now. Try /games."))
        except Exception as error:
            if _is_lost_reply(tap, error):
                raise
            await (_tell_of_automod(tap) if is_blocked(error) else _report_fault(tap))
        await tap.finish()
    except UNDELIVERED as error:
        is_our_fault = getattr(error, "code", 0) == INVALID_BODY
        level = logging.ERROR if is_our_fault else logging.WARNING
        log.log(level, "The reply to interaction %d failed: %s", tap.interaction.id, error)


def _is_lost_reply(tap: Tap, error: Exception) -> bool:
    """Without a first response there is no way left to reach the person."""
    used = tap.has_responded and not tap.acknowledged
    return used and isinstance(error, UNDELIVERED)


def _count_command(tap: Tap) -> None:
    limit = tap.bot.command_limit
    # A time far ahead is from before the clock was set back.
    since, until = tap.now - COMMAND_WINDOW, tap.now + COMMAND_WINDOW
    times = [time for time in tap.bot.command_times.get(tap.user_id, ()) if since < time <= until]
    if len(times) >= limit:
        raise Refusal(
            "That's more than {limit} commands in {seconds} seconds. "
            "Wait a moment, then try again.",
            limit=limit,
            seconds=COMMAND_WINDOW,
        )
    times.append(tap.now)
    tap.bot.command_times[tap.user_id] = times


async def _answer_unknown_button(tap: Tap, unknown: UnknownButton) -> None:
    """Show the present screen of the game that the id names, so that play goes on from there."""
    data: Any = tap.interaction.data
    named = _GAME_ID.search(" ".join([data["custom_id"], *tap.values]))
    screen = None
    for referee in tap.bot.games.values():
        if named and screen is None:
            screen = await _present_screen(tap, referee.rules, int(named[0]))
    reason = tr("That is out of date. Here is the game as it stands.") if screen else str(unknown)
    await _explain(tap, safe(reason), _hand_back(tap, can_refill=False), screen)


async def _present_screen(tap: Tap, rules: Rules[Any, Any], game_id: int) -> Screen | None:
    """Where this game stands for this person. None if they have no screen in it."""
    present = tap.bot.games[rules.kind].present
    try:
        with suppress(Refusal):
            return await present(tap, await tap.load(rules, game_id)) if present else None
    except Exception:
        log.exception("The present screen of game %d could not be shown", game_id)
    return None


async def _explain(tap: Tap, reason: str, typed: str | None, screen: Screen | None) -> None:
    if typed:  # Their text gets a message of its own, as the next press replaces the screen.
        await tap.reply(lines(reason, typed))
        if screen:
            await tap.reply(screen)
    else:
        screen = screen or Screen()
        await tap.show(replace(screen, text=lines(reason, "", screen.text).strip()))


async def _tell_of_automod(tap: Tap) -> None:
    blocked = tr(
        "This server's AutoMod blocked my reply, for the words in it. "
        "Change the wording, or ask a moderator which rule it broke."
    )
    if tap.saved:
        await tap.reply(lines(blocked, tr("Your move is saved.")))
        return
    try:
        await tap.reply(lines(blocked, _hand_back(tap)))
    except discord.HTTPException as error:  # The rule may hold for private messages too.
        if not is_blocked(error):
            raise
        await tap.reply(blocked)


async def _report_fault(tap: Tap) -> None:
    game_id = tap.touched[1] if tap.touched else None
    apology = _log_fault(tap.interaction, game_id, saved=tap.saved)
    await tap.reply(lines(apology, None if tap.saved else _hand_back(tap)))


async def _apologise_without_tap(interaction: discord.Interaction) -> None:
    with speaking(interaction.locale.value):
        apology = Payload(_log_fault(interaction, None, saved=False)).new(discord_api.EPHEMERAL)
    try:
        kind = discord.InteractionResponseType.channel_message
        await discord_api.respond(interaction, kind, apology)
    except UNDELIVERED as error:
        log.warning("The reply to interaction %d failed: %s", interaction.id, error)


def _log_fault(interaction: discord.Interaction, game_id: int | None, *, saved: bool) -> str:
    """Log the exception that is being handled, and give an apology that refers to it."""
    reference = secrets.token_hex(3)
    log.exception("Fault %s in interaction %d, game %s", reference, interaction.id, game_id)
    return lines(
        tr("Something went wrong on my side."),
        tr("Your move is saved.") if saved else tr("Nothing was changed."),
        tr("The bot's host can look up `{reference}`.", reference=reference),
    )


def _hand_back(tap: Tap, *, can_refill: bool = True) -> str | None:
    """Quote what they typed, so that nobody has to write anything twice."""
    heading = tr("-# You wrote:")
    if tap.sent:
        data: Any = tap.interaction.data
        tap.bot.forms.refused(tap.user_id, data["custom_id"], tap.sent)
        typed = [text for text in tap.sent.values() if isinstance(text, str) and text.strip()]
        if can_refill:
            heading = tr("-# If you open this form again, it will be filled in. You wrote:")
    else:
        options = (value for _, value in tap.interaction.namespace)
        typed = [text for text in options if isinstance(text, str) and len(text) > NAME]
    return lines(heading, *map(quote, typed)) if typed else None

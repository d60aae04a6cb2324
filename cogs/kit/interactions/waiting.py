"""Who a game waits for, as screens show it, and the nudge."""

from collections.abc import Iterable
from typing import Any

from cogs.kit.consent import blocked_by
from cogs.kit.delivery.notices import STOP_DMS, wording
from cogs.kit.interactions.tap import Tap
from cogs.kit.prefs import person_prefs, set_person_prefs
from cogs.kit.text import countdown, lines, mention, safe, tr
from cogs.kit.ui.routes import Route
from cogs.kit.ui.screen import Button
from engine import notices
from engine.game import Rules
from engine.language import joined
from engine.refusal import Refusal
from engine.store import Game, Origin

NUDGE = Route[str, int]("games.nudge")


def waits_of(game: Game[Any], unrecorded: float = 0) -> list[notices.Item]:
    """The game's waits, oldest first. One whose start was never saved began at `unrecorded`."""
    waits = notices.waits_in(game.rules, game.state, game.standing)
    items = notices.waiting(game.notices, waits, game.rules.version, unrecorded)
    return sorted(items, key=lambda item: item.since)


def known_waits(tap: Tap, game: Game[Any], unrecorded: float = 0) -> list[notices.Item]:
    """The waits that this person may know of, in this channel."""
    unseen = game.rules.unseen_threads(game.state, tap.user_id)
    return [
        item
        for item in waits_of(game, unrecorded)
        if item.thread not in unseen
        or item.thread == tap.place.channel_id
        or item.who == tap.user_id
    ]


def waiting_line(users: Iterable[int]) -> str | None:
    names = [mention(user) for user in users]
    return tr("Waiting for {names}", names=names) if names else None


async def holdups(tap: Tap, game: Game[Any]) -> list[str]:
    """Who, for what, and since when. People who are waited for alike share a line."""
    rows: dict[tuple[str, float], dict[int, None]] = {}
    for item in known_waits(tap, game):
        label = wording(tap.bot, game.rules.kind, game.id, item).label
        rows.setdefault((label, item.since), {})[item.who] = None
    shown = []
    for (label, since), users in rows.items():
        parts = [joined(map(mention, users)), safe(label)]
        if since:
            parts.append(countdown(since))
        shown.append(" · ".join(parts))
    return shown


def nudge_button(rules: Rules[Any, Any], game_id: int) -> Button:
    return Button(tr("Nudge"), NUDGE(rules.kind, game_id))


async def nudge(tap: Tap, rules: Rules[Any, Any], game_id: int) -> None:
    """Remind whoever the game waits for, and say who really was."""
    game = await tap.load(rules, game_id)
    await tap.must_post_in(game)
    late = {item.who for item in known_waits(tap, game) if item.remind} - {tap.user_id}
    quiet = {user for user in late if not await _takes_nudges(tap, user)}
    names = [mention(user) for user in sorted(quiet)]
    left_out = tr("Not nudged, having turned reminders off: {names}.", names=names)
    if quiet and quiet == late and tap.user_id in game.standing.players:
        await tap.reply(left_out)
        return
    origin = Origin(tap.now, tap.user_id, tap.place, request=tap.interaction.id)
    played = await tap.store.notify(rules, game_id, origin, late - quiet)
    tap.bot.send_owed(game_id)
    names = [mention(user) for user in dict.fromkeys(post.recipient for post in played.posts)]
    sent = tr("A nudge is on its way to {names}.", names=names)
    await tap.reply(lines(sent, left_out if quiet else None))


async def _takes_nudges(tap: Tap, user: int) -> bool:
    """A block looks the same as reminders turned off, so that it is never given away."""
    prefs = await person_prefs(tap.store, user)
    return prefs.reminders and tap.user_id not in await blocked_by(tap.store, user)


def rules_named(tap: Tap, kind: str) -> Rules[Any, Any]:
    if kind not in tap.bot.games:
        raise Refusal("I no longer run that game. /games leads back to your games.")
    return tap.bot.games[kind].rules


@NUDGE.handler
async def nudge_pressed(tap: Tap, kind: str, game_id: int) -> None:
    await nudge(tap, rules_named(tap, kind), game_id)


@STOP_DMS.handler
async def stop_dms(tap: Tap) -> None:
    await set_person_prefs(tap.store, tap.user_id, mentions=True)
    await tap.reply(
        tr(
            "From now on I'll mention you in the game's channel instead. `/settings` can change "
            "that back, and turn reminders off."
        )
    )

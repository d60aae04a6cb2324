"""Sets what the players were shown against what the database holds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Row, select

from benchmarks.wire.components import Json, texts_of, walk
from benchmarks.wire.players import UNSAVED, Table
from benchmarks.wire.world import Interaction, Message, World
from benchmarks.wire.writers import DuelByDm
from cogs.kit import Bot
from cogs.kit.delivery.posts import screen_of
from cogs.kit.delivery.routes import nonce_of
from cogs.kit.ui.routes import split_stamp
from engine import notices
from engine.codec import decode, split_version
from engine.store import StoredPost
from engine.store.database.tables import games, log, posts
from engine.store.play.outbox import IS_OWED
from ops import app
from ops.config import Config

_ENTRY = re.compile(r"Entry [0-9a-f]{16}")


@dataclass
class Findings:
    """Each fault is a line that says where to look."""

    acknowledged: int = 0
    cut_off: int = 0  # moves that were saved, and whose answer never came
    messages: int = 0
    deadlines: int = 0
    notices: int = 0
    written_dms: int = 0
    lost: list[str] = field(default_factory=list)
    doubled: list[str] = field(default_factory=list)
    undelivered: list[str] = field(default_factory=list)
    stuck: list[str] = field(default_factory=list)
    misreported: list[str] = field(default_factory=list)  # saved, but the player was told not

    @property
    def faults(self) -> list[str]:
        kinds = {kind: lines for kind, lines in vars(self).items() if isinstance(lines, list)}
        return [f"{kind}: {line}" for kind, lines in kinds.items() for line in lines]


async def audit(world: World, tables: Sequence[Table], database_url: str) -> Findings:
    """It may run beside the bot, but then a post on its way counts as undelivered."""
    bot = app.build(Config(database_url=database_url))  # never started: it only draws posts
    found = Findings()
    try:
        await bot.load_features()
        read = bot.store.database.read
        stored = await read(select(*games.c["id", "kind", "channel_id", "moves", "finished"]))
        rows = await read(select(log).order_by(log.c.game_id, log.c.number))
        _check_games(found, tables, stored, rows)
        _check_moves(found, tables, rows)
        await _check_posts(found, world, bot)
    finally:
        await bot.store.close()
    return found


def _check_games(
    found: Findings, tables: Sequence[Table], stored: Sequence[Row[Any]], rows: Sequence[Row[Any]]
) -> None:
    logged = Counter(row.game_id for row in rows)
    found.lost += (f"the log of game {g.id} has gaps" for g in stored if logged[g.id] != g.moves)
    over = {game.channel_id for game in stored if game.finished}
    for table in tables:
        if not table.finished or table.channel.id not in over:
            asked = [deed.text[:100] for deed in table.deeds[-1:]]
            shown = [message.content[:200] for message in table.channel.public[-1:]]
            found.stuck.append(f"{type(table).__name__} in {table.channel.id}: {asked + shown}")
    rung = [row for row in rows if row.move == "TimeUp"]
    found.deadlines = len(rung)
    found.doubled += (f"a deadline of game {r.game_id}" for r in rung if not decode(r.events))


def _check_moves(found: Findings, tables: Sequence[Table], rows: Sequence[Row[Any]]) -> None:
    order = {row.request: place for place, row in enumerate(rows)}
    written = Counter(entry for row in rows for entry in _ENTRY.findall(row.events.decode()))
    for table in tables:
        found.acknowledged += len(table.acknowledged)
        found.lost += (_named(move) for move in table.acknowledged if move.id not in order)
        made = sorted((d for d in table.deeds if d.id in order), key=lambda deed: order[deed.id])
        found.cut_off += sum(move.response is None for move in made)
        found.misreported += (_named(move) for move in made if UNSAVED in move.text)
        # A button names its step. A form may be sent again, and then the last one counts.
        presses = Counter(_named(move) for move in made if "component_type" in move.data)
        found.doubled += (press for press, times in presses.items() if times > 1)
        forms = {_named(move): move for move in made if "components" in move.data}
        for entry in _ENTRY.findall(str([form.data for form in forms.values()])):
            if written[entry] != 1 and table.finished:
                (found.doubled if written[entry] else found.lost).append(entry)
        for texts in table.written if isinstance(table, DuelByDm) and table.finished else ():
            found.written_dms += sum(written[text] for text in texts)
            found.doubled += (text for text in texts if written[text] > 1)
            if not any(written[text] for text in texts):
                found.lost += texts[:1]


async def _check_posts(found: Findings, world: World, bot: Bot) -> None:
    unclaimed = {message.id: message for message in _messages(world)}
    columns = posts.c["address", "game_id", "recipient", "message_id"]
    for row in await bot.store.database.read(select(*columns, IS_OWED.label("owed"))):
        message = unclaimed.pop(row.message_id, None)
        is_notice = f"/{notices.KEY}" in row.address
        if row.recipient and world.dms[row.recipient].refuses and not is_notice:
            continue
        stored = await bot.store.outbox.stored(row.game_id, row.address.partition("/")[2])
        assert stored is not None
        if is_notice and message is None and not row.owed and _was_needless(stored):
            # It may have gone out once, just before a crash, while it was still needed.
            if sent := world.nonces.get(nonce_of(stored)):
                del unclaimed[sent.id]
            continue
        found.notices += is_notice
        if message is None or row.owed or not await _shows(bot, message, stored):
            state = "is owed" if row.owed else "is out of date" if message else "never came"
            found.undelivered.append(f"{row.address} {state}")
        found.messages += 1
    found.doubled += (f"the message {message.content[:60]!r}" for message in unclaimed.values())


def _was_needless(notice: StoredPost) -> bool:
    """Whether all that it had to say was in a post that notifies."""
    told: notices.Message = decode(split_version(notice.view)[0], notices.Message)
    return all(item.told_by and not item.told for item in told.items)


async def _shows(bot: Bot, message: Message, stored: StoredPost) -> bool:
    if stored.key.startswith(notices.KEY):  # it is never edited
        return True
    screen, layout = await screen_of(bot, stored), message.is_layout
    payload = await bot.payload(screen, stored.guild_id, pictures=False, layout=layout)
    texts = payload.text.strip() or "\n".join(texts_of(payload.rows))
    return (message.content, _controls(message.components)) == (texts, _controls(payload.rows))


def _controls(components: Sequence[Json]) -> list[Json]:
    """Without a layout's frame, which differs with whether it had a picture."""
    return [node for node in walk(components) if "custom_id" in node or "url" in node]


def _messages(world: World) -> Iterator[Message]:
    """Without the answers to people's DMs, which have no nonce and are no posts."""
    shown = (message for channel in world.channels.values() for message in channel.public)
    return (message for message in shown if message.nonce or message.answers)


def _named(deed: Interaction) -> str:
    """Without its stamp, which differs between two openings of one form."""
    name, _ = split_stamp(deed.data.get("custom_id") or deed.data["name"])
    return f"{name} by {deed.user['id']}"

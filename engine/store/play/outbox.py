"""The messages that games owe. They are written with the move, and ticked off once shown."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import (
    Boolean,
    ColumnElement,
    Integer,
    Row,
    bindparam,
    cast,
    delete,
    exists,
    insert,
    literal_column,
    select,
    text,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.codec import stamped
from engine.erasing import Eraser, words_by
from engine.game import CHANNEL, Post, Worth
from engine.store.database.connections import Database
from engine.store.database.tables import games, posts
from engine.store.database.writer import Writer, write_rows
from engine.store.records import Origin, Played, Receipt, StoredPost

_POSTS_A_MOVE = 1 << 16
REPLY_WINDOW = 4.0  # seconds; Discord takes no reply later than 3
PASSING_WAIT = 180.0  # seconds that a passing edit waits for the next

_WHEREABOUTS = select(
    *posts.c["address", "channel_id", "message_id", "stamp", "printing", "parked", "replying_until"]
).where(posts.c.address.in_(bindparam("addresses")))
_AT = posts.c.address == bindparam("at")
_NEW = insert(posts)
_CHANGE = update(posts).where(_AT)
# A receipt for an older view owes the post again, as a slow edit can land on top of a newer one.
# It also moves the stamp on, so that the newer edit's receipt, if still to come, settles nothing.
_IS_BEHIND = posts.c.stamp != bindparam("shown")
# So does another process's receipt, while the keeper's edit is unaccounted for: it may have died.
_STILL_CARRIED = posts.c.carried & bindparam("by_another", type_=Boolean)
_TICK_OFF = (
    update(posts)
    .where(_AT, posts.c.printing == bindparam("was_printing"))
    .values(
        owed=(_IS_BEHIND | _STILL_CARRIED) & bindparam("wanted", type_=Boolean),
        carried=_STILL_CARRIED,
        stamp=posts.c.stamp + cast(_IS_BEHIND, Integer),
    )
)
_STORED = select(  # in the order of a StoredPost's fields, which `_stored` relies on
    posts.c.game_id,
    *games.c["kind", "guild_id"],
    *posts.c["address", "recipient", "channel_id", "message_id", "stamp", "printing", "reply"],
    posts.c.view,
    games.c.language,
).join(games)
# Spelt as in the partial indexes, or SQLite would not use them.
IS_OWED = literal_column("owed", Boolean)
_IS_PARKED, _IS_WATCHED = text("parked"), text("watched")
_OF_GAMES = posts.c.game_id.in_(bindparam("ids"))
# A time far ahead is from before the clock was set back.
_MAY_GO = (posts.c.replying_until <= bindparam("now")) | (
    posts.c.replying_until - 2 * PASSING_WAIT > bindparam("now")
)
_OWED = _STORED.where(IS_OWED, _OF_GAMES, _MAY_GO).order_by(posts.c.position)
HAS_PARKED = exists().where(_IS_PARKED, posts.c.game_id == games.c.id).label("has_parked")
_UNPARK = (
    update(posts)
    .where(_IS_PARKED, _OF_GAMES, posts.c.recipient == CHANNEL)
    .values(owed=True, parked=False)
)


class Change(Struct):
    played: Played[Any]
    post: Post
    worth: Worth
    view: bytes
    channel_id: int | None
    reply: str | None
    origin: Origin


def changes(played: Played[Any], changed: list[tuple[Post, Worth]], origin: Origin) -> list[Change]:
    game, here = played.game, origin.place
    # A new post goes to where the move was made, if that is one of the game's channels or threads.
    at_table = here is not None and game.is_at(here)
    private = (
        here and game.rules.private_threads and game.is_private(here, origin.in_private_thread)
    )
    usual = here.channel_id if here and at_table and not private else game.place.channel_id

    def is_answer(post: Post) -> bool:
        if here is None or post.key != played.outcome.answer:
            return False
        if post.to != CHANNEL:
            return post.to == origin.actor and not here.guild_id
        return at_table and (post.thread or usual) == here.channel_id

    return [
        Change(
            played,
            post,
            worth,
            stamped(post.view, game.rules.version),
            (post.thread or usual) if post.to == CHANNEL else None,
            origin.reply if is_answer(post) else None,
            origin,
        )
        for post, worth in changed
    ]


async def owe(
    connection: AsyncConnection, changes: list[Change], edits_freely: Callable[[int], bool]
) -> None:
    """Write the changed posts, and give each move its posts."""
    if not changes:
        return
    addresses = [_address(change.played.game.id, change.post.key) for change in changes]
    found = await connection.execute(_WHEREABOUTS, {"addresses": addresses})
    known = {row[0]: tuple(row[1:]) for row in found}
    # A reply that is a new message edits no other.
    answered = [
        c.origin for c, at in zip(changes, addresses, strict=True) if c.reply and at not in known
    ]
    new, changed = [], []
    for address, change in zip(addresses, changes, strict=True):
        played, post, worth, view, channel_id, reply, origin = astuple(change)
        game, is_new = played.game, address not in known
        channel_id, message_id, stamp, printing, parked, not_before = known.get(
            address, (channel_id, None, 0, 0, False, 0.0)
        )
        if message_id is None or message_id == origin.pressed or edits_freely(message_id):
            worth = Worth.NEWS
        if worth is Worth.NOTHING:
            continue
        if message_id and message_id == origin.pressed and origin not in answered:
            not_before = origin.now + REPLY_WINDOW
        elif worth is Worth.PASSING:
            not_before = origin.now + PASSING_WAIT
        elif not_before > origin.now + REPLY_WINDOW:
            not_before = 0.0
        stamp += 1
        # A refused DM is not tried again: Discord counts refusals against the bot.
        parked = parked and post.to != CHANNEL
        known[address] = channel_id, message_id, stamp, printing, parked, not_before
        row = {"stamp": stamp, "view": view, "owed": not parked, "parked": parked}
        row["replying_until"] = not_before
        if is_new:
            row |= {"address": address, "game_id": game.id, "recipient": post.to, "reply": reply}
            row |= {"channel_id": channel_id, "printing": 0, "watched": False, "carried": False}
            new.append(row | {"position": game.moves * _POSTS_A_MOVE + len(played.posts)})
        else:
            changed.append(row | {"at": address})
        played.posts.append(
            StoredPost(
                game_id=game.id,
                kind=game.rules.kind,
                guild_id=game.place.guild_id,
                key=post.key,
                recipient=post.to,
                channel_id=channel_id,
                message_id=message_id,
                stamp=stamp,
                printing=printing,
                reply=reply if is_new else None,
                view=view,
                language=game.language,
                waits=worth is Worth.PASSING,
                decoded=post.view,
            )
        )
    await write_rows(connection, _NEW, new)
    await write_rows(connection, _CHANGE, changed)


async def unpark(connection: AsyncConnection, game_ids: list[int]) -> None:
    """Try again the public posts that Discord refused."""
    await connection.execute(_UNPARK, {"ids": game_ids})


async def erase(
    connection: AsyncConnection, game_id: int, eraser: Eraser, current: set[str]
) -> list[str]:
    """Take a person out of a game's posts. Those whose keys are `current` are owed again.

    It gives the keys of the older public posts that still show the person's words, newest first.
    """
    await connection.execute(delete(posts).filter_by(game_id=game_id, recipient=eraser.user))
    query = select(posts).filter_by(game_id=game_id).order_by(posts.c.position.desc())
    changed, outdated = [], []
    for post in await connection.execute(query):
        key = eraser.key(post.address.partition("/")[2])
        address, view = _address(game_id, key), eraser.json(post.view)
        if (address, view) == (post.address, post.view):
            continue
        owed = post.owed or (key in current and not post.parked)
        # With the new stamp, a delivery that is under way with the old view is followed by another.
        row = {"address": address, "view": view, "stamp": post.stamp + 1, "owed": owed}
        changed.append(row | {"at": post.address})
        shown = post.recipient == CHANNEL and post.message_id and not post.parked
        if shown and not owed and words_by(eraser.user, post.view):
            outdated.append(key)
    await write_rows(connection, _CHANGE, changed)
    return outdated


class Outbox:
    def __init__(
        self,
        database: Database,
        writer: Writer,
        mine: ColumnElement[bool],
        keeps: Callable[[int], bool] | None,
    ) -> None:
        """`keeps` says which servers' posts are this process's, if there are other processes."""
        self._database = database
        self._writer = writer
        self._mine = mine
        self._keeps = keeps
        self.now: Callable[[], float] = time.time  # the clock of each `Origin`

    async def collect(self, game_id: int, receipts: Sequence[Receipt] = ()) -> list[StoredPost]:
        """File the receipts, then give what the game still owes, oldest first."""
        ask = game_id, receipts
        stored_posts: list[StoredPost] = await self._writer.submit(self._collect, ask, game_id)
        return stored_posts

    async def owing(self) -> list[int]:
        """This process's games that owe a message now."""
        query = select(posts.c.game_id).join(games).where(IS_OWED, _MAY_GO, self._mine)
        return list({row.game_id for row in await self._database.read(query, now=self.now())})

    async def watched(self) -> list[StoredPost]:
        rows = await self._database.read(_STORED.where(_IS_WATCHED, self._mine))
        return [_stored(row) for row in rows]

    async def stored(self, game_id: int, key: str) -> StoredPost | None:
        rows = await self._database.read(_STORED.where(_AT), at=_address(game_id, key))
        return _stored(rows[0]) if rows else None

    async def owe_again(self, game_id: int, key: str) -> None:
        """Have a post edited afresh, which finds out whether it was deleted."""
        owed = {"at": _address(game_id, key), "owed": True, "parked": False}
        await self._writer.run(lambda connection: connection.execute(_CHANGE, owed), game_id)

    async def reprint(self, stored: StoredPost) -> bool:
        """Owe a post as a new message, unless it has had one since `stored` was read."""
        anew = (
            _CHANGE.where(posts.c.printing == stored.printing)
            .values(printing=stored.printing + 1, message_id=None, reply=None)
            .values(owed=True, parked=False)
        )
        at = {"at": _address(stored.game_id, stored.key)}
        done = await self._writer.run(lambda link: link.execute(anew, at), stored.game_id)
        return done.rowcount > 0

    async def _collect(
        self, connection: AsyncConnection, asks: list[tuple[int, Sequence[Receipt]]]
    ) -> list[list[StoredPost]]:
        keeps = self._keeps
        ticks = [
            _tick(receipt, by_another=bool(keeps and not keeps(receipt.stored.guild_id)))
            for _, receipts in asks
            for receipt in receipts
        ]
        await write_rows(connection, _TICK_OFF, ticks)
        wanted = {"ids": [game_id for game_id, _ in asks], "now": self.now()}
        owed, carried = defaultdict(list), []
        for stored in map(_stored, await connection.execute(_OWED, wanted)):
            owed[stored.game_id].append(stored)
            if keeps and keeps(stored.guild_id):
                carried.append({"at": _address(stored.game_id, stored.key), "carried": True})
        await write_rows(connection, _CHANGE, carried)
        return [owed[game_id] for game_id, _ in asks]


def _tick(receipt: Receipt, *, by_another: bool) -> dict[str, Any]:
    stored = receipt.stored
    replaced = stored.message_id not in (None, receipt.message_id)
    return {
        "at": _address(stored.game_id, stored.key),
        "was_printing": stored.printing,
        "printing": stored.printing + replaced,
        "shown": stored.stamp if receipt.current else 0,
        "by_another": by_another,
        "wanted": not receipt.parked,
        "parked": receipt.parked,
        "watched": receipt.watched,
        "channel_id": receipt.channel_id,
        "message_id": receipt.message_id,
        "reply": None,
    }


def _address(game_id: int, key: str) -> str:
    return f"{game_id}/{key}"


def _stored(row: Row[*tuple[Any, ...]]) -> StoredPost:
    game_id, kind, guild_id, address, *rest = row
    return StoredPost(game_id, kind, guild_id, address.partition("/")[2], *rest)

"""The messages that games owe. They are written with the move, and ticked off once shown."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Double,
    Integer,
    Row,
    bindparam,
    case,
    cast,
    delete,
    exists,
    func,
    insert,
    literal_column,
    select,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from engine import notices
from engine.codec import with_version
from engine.erasing import Eraser, words_by
from engine.game import CHANNEL, Post, Worth
from engine.store.database.connections import Database
from engine.store.database.tables import games, posts
from engine.store.database.writer import Writer, write_rows
from engine.store.records import Origin, PostState, Receipt, SavedMove, StoredPost

_POSTS_A_MOVE = 1 << 16
REPLY_WINDOW = 4.0  # Seconds within which a reply lands. Discord takes none later than 3.
PASSING_WAIT = 180.0  # Seconds that a passing edit waits for the next, and a postponed post waits.

# These are spelt as in the partial indexes, or SQLite would not use them.
IS_OWED = literal_column("(posts.state = 'owed')", Boolean)
_IS_PARKED = literal_column("(posts.state = 'parked')", Boolean)
_IS_WATCHED = literal_column("watched", Boolean)
HAS_PARKED = exists().where(_IS_PARKED, posts.c.game_id == games.c.id).label("has_parked")


def _has_passed(moment: Column[float]) -> ColumnElement[bool]:
    """A time that is far ahead counts as past: it is from before the clock was set back."""
    return (moment <= bindparam("now")) | (moment - 2 * PASSING_WAIT > bindparam("now"))


_AT = posts.c.address == bindparam("at")
_OF_GAMES = posts.c.game_id.in_(bindparam("ids"))
_MAY_GO = _has_passed(posts.c.not_before) & _has_passed(posts.c.reply_until)
_NEW = insert(posts)
_CHANGE = update(posts).where(_AT)
_UNPARK = (
    update(posts)
    .where(_IS_PARKED, _OF_GAMES, posts.c.recipient == CHANNEL)
    .values(state=PostState.OWED)
)
_KNOWN = select(
    *posts.c["address", "channel_id", "message_id", "revision", "generation", "reply_until"]
).where(posts.c.address.in_(bindparam("addresses")))
_STORED = select(  # `_stored` relies on this being the order of a StoredPost's fields.
    posts.c.game_id,
    *games.c["kind", "guild_id"],
    *posts.c["address", "recipient", "channel_id", "message_id", "revision", "generation"],
    *posts.c["reply", "view"],
    games.c.language,
    games.c.channel_id.label("home_id"),
).join(games)
_OWED = _STORED.where(IS_OWED, _OF_GAMES, _MAY_GO).order_by(posts.c.position)

# A slow edit can land on top of a newer one, so a receipt for an older revision leaves the post
# owed. It also raises the revision, so that the newer edit's receipt can't settle the post either.
_IS_BEHIND = posts.c.revision != bindparam("shown_revision")
# Another process can't settle a post that its owning process has taken up. The owner may have
# died with an older edit on its way.
_OWNER_MAY_LAND = posts.c.owner_is_editing & bindparam("by_another", type_=Boolean)
_FILE_RECEIPT = (
    update(posts)
    .where(_AT, posts.c.generation == bindparam("was_generation"))
    .values(
        state=case(
            (bindparam("is_parked", type_=Boolean), PostState.PARKED),
            (_IS_BEHIND | _OWNER_MAY_LAND, PostState.OWED),
            else_=PostState.SHOWN,
        ),
        revision=posts.c.revision + cast(_IS_BEHIND, Integer),
        owner_is_editing=_OWNER_MAY_LAND,
        not_before=func.coalesce(bindparam("postponed_to", type_=Double), posts.c.not_before),
    )
)


class ChangedPost(Struct):
    """A post that a move has changed, ready to be written."""

    played: SavedMove[Any]
    post: Post
    worth: Worth
    view: bytes
    channel_id: int | None
    reply: str | None
    origin: Origin

    @property
    def address(self) -> str:
        return _address(self.played.game.id, self.post.key)


class _Known(NamedTuple):
    """What a post's row held before a change."""

    channel_id: int | None
    message_id: int | None = None
    revision: int = 0
    generation: int = 0
    reply_until: float = 0.0


def changes(
    played: SavedMove[Any], changed: list[tuple[Post, Worth]], origin: Origin, is_hidden: bool
) -> list[ChangedPost]:
    game, here = played.game, origin.place
    # A new post goes to where the move was made, if that is one of the game's channels or threads.
    at_table = here is not None and game.is_at(here)
    private = is_hidden and game.rules.private_threads
    usual = here.channel_id if here and at_table and not private else game.place.channel_id

    def is_answer(post: Post) -> bool:
        if here is None or post.key != played.outcome.answer:
            return False
        if post.to != CHANNEL:
            return post.to == origin.actor and not here.guild_id
        return at_table and (post.thread or usual) == here.channel_id

    return [
        ChangedPost(
            played,
            post,
            worth,
            with_version(post.view, game.rules.version),
            (post.thread or usual) if post.to == CHANNEL else None,
            origin.reply if is_answer(post) else None,
            origin,
        )
        for post, worth in changed
    ]


async def owe(
    connection: AsyncConnection, changes: list[ChangedPost], edits_freely: Callable[[int], bool]
) -> None:
    """Write the changed posts, and give each move its posts."""
    if not changes:
        return
    found = await connection.execute(_KNOWN, {"addresses": [change.address for change in changes]})
    known = {address: _Known(*rest) for address, *rest in found}
    # A move whose reply is a new message doesn't also edit the one that was pressed.
    answered = [change.origin for change in changes if change.reply and change.address not in known]
    new, changed = [], []
    for change in changes:
        game, post, origin = change.played.game, change.post, change.origin
        is_new = change.address not in known
        old = known.get(change.address) or _Known(change.channel_id)
        is_pressed = old.message_id is not None and old.message_id == origin.pressed
        is_free = old.message_id is None or is_pressed or edits_freely(old.message_id)
        worth = Worth.NEWS if is_free else change.worth
        if worth is Worth.NOTHING:
            continue
        latest = old._replace(revision=old.revision + 1)
        if is_pressed and origin not in answered:
            latest = latest._replace(reply_until=origin.now + REPLY_WINDOW)
        known[change.address] = latest
        row = {
            "view": change.view,
            "state": PostState.OWED,
            "revision": latest.revision,
            "not_before": origin.now + PASSING_WAIT if worth is Worth.PASSING else 0.0,
            "reply_until": latest.reply_until,
        }
        if is_new:
            new.append(row | _first_columns(change))
        else:
            changed.append(row | {"at": change.address})
        change.played.posts.append(
            StoredPost(
                game_id=game.id,
                kind=game.rules.kind,
                guild_id=game.place.guild_id,
                key=post.key,
                recipient=post.to,
                channel_id=latest.channel_id,
                message_id=latest.message_id,
                revision=latest.revision,
                generation=latest.generation,
                reply=change.reply if is_new else None,
                view=change.view,
                language=game.language,
                home_id=game.place.channel_id,
                debounced=worth is Worth.PASSING,
            )
        )
    await write_rows(connection, _NEW, new)
    await write_rows(connection, _CHANGE, changed)


def _first_columns(change: ChangedPost) -> dict[str, Any]:
    played = change.played
    return {
        "address": change.address,
        "game_id": played.game.id,
        "position": played.game.moves * _POSTS_A_MOVE + len(played.posts),
        "recipient": change.post.to,
        "channel_id": change.channel_id,
        "reply": change.reply,
        "generation": 0,
        "watched": False,
        "owner_is_editing": False,
    }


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
        key = eraser.key(key_in(post.address))
        address, view = _address(game_id, key), eraser.json(post.view)
        if (address, view) == (post.address, post.view):
            continue
        is_shown = post.state == PostState.SHOWN
        state = PostState.OWED if is_shown and key in current else post.state
        # The new revision makes a delivery of the old view that is under way run again.
        row = {"address": address, "view": view, "revision": post.revision + 1, "state": state}
        changed.append(row | {"at": post.address})
        is_left = is_shown and key not in current and post.recipient == CHANNEL and post.message_id
        if is_left and words_by(eraser.user, post.view):
            outdated.append(key)
    await write_rows(connection, _CHANGE, changed)
    return outdated


class Outbox:
    def __init__(
        self,
        database: Database,
        writer: Writer,
        mine: ColumnElement[bool],
        delivers_for: Callable[[int], bool] | None,
    ) -> None:
        """`delivers_for` says which servers are this process's, if there are other processes."""
        self._database = database
        self._writer = writer
        self._mine = mine
        self._delivers_for = delivers_for
        self.now: Callable[[], float] = time.time  # It must be the clock that `Origin.now` is from.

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
        owed = {"at": _address(game_id, key), "state": PostState.OWED}
        await self._writer.run(lambda connection: connection.execute(_CHANGE, owed), game_id)

    async def unpark_for(self, game_id: int, user: int) -> None:
        """Owe again the DMs that were kept from someone. Old notices stay untold."""
        theirs = update(posts).where(_IS_PARKED).filter_by(game_id=game_id, recipient=user)
        theirs = theirs.where(~posts.c.address.startswith(_address(game_id, notices.KEY)))
        owed = theirs.values(state=PostState.OWED)
        await self._writer.run(lambda connection: connection.execute(owed), game_id)

    async def repost(self, stored: StoredPost) -> bool:
        """Owe a post as a new message, unless it has had one since `stored` was read."""
        anew = (
            _CHANGE.where(posts.c.generation == stored.generation)
            .values(generation=stored.generation + 1, message_id=None, reply=None)
            .values(state=PostState.OWED)
        )
        at = {"at": _address(stored.game_id, stored.key)}
        done = await self._writer.run(lambda link: link.execute(anew, at), stored.game_id)
        return done.rowcount > 0

    async def _collect(
        self, connection: AsyncConnection, asks: list[tuple[int, Sequence[Receipt]]]
    ) -> list[list[StoredPost]]:
        rows = [self._row_for(receipt) for _, receipts in asks for receipt in receipts]
        await write_rows(connection, _FILE_RECEIPT, rows)
        wanted = {"ids": [game_id for game_id, _ in asks], "now": self.now()}
        owed, taken_up = defaultdict(list), []
        for stored in map(_stored, await connection.execute(_OWED, wanted)):
            owed[stored.game_id].append(stored)
            if self._delivers_for and self._delivers_for(stored.guild_id):
                address = _address(stored.game_id, stored.key)
                taken_up.append({"at": address, "owner_is_editing": True})
        await write_rows(connection, _CHANGE, taken_up)
        return [owed[game_id] for game_id, _ in asks]

    def _row_for(self, receipt: Receipt) -> dict[str, Any]:
        stored = receipt.stored
        is_replaced = stored.message_id not in (None, receipt.message_id)
        return {
            "at": _address(stored.game_id, stored.key),
            "was_generation": stored.generation,
            "generation": stored.generation + is_replaced,
            "shown_revision": 0 if receipt.is_owed else stored.revision,
            "by_another": bool(self._delivers_for and not self._delivers_for(stored.guild_id)),
            "is_parked": receipt.state is PostState.PARKED,
            "postponed_to": self.now() + PASSING_WAIT if receipt.postponed else None,
            "watched": receipt.watched,
            "channel_id": receipt.channel_id,
            "message_id": receipt.message_id,
            "reply": None,
        }


def _address(game_id: int, key: str) -> str:
    return f"{game_id}/{key}"


def key_in(address: str) -> str:
    return address.partition("/")[2]


def _stored(row: Row[*tuple[Any, ...]]) -> StoredPost:
    game_id, kind, guild_id, address, *rest = row
    return StoredPost(game_id, kind, guild_id, key_in(address), *rest)

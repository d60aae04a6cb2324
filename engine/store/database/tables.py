"""The schema. Any change here needs a new migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    select,
    text,
)

metadata = MetaData()

# SQLite keeps a table in the order of an INTEGER key, and needs a second index for a BIGINT one.
_Id = BigInteger().with_variant(Integer, "sqlite")


def _game_id(*, primary_key: bool = False) -> Column[int]:
    game = ForeignKey("games.id", ondelete="CASCADE")
    return Column("game_id", BigInteger, game, primary_key=primary_key, nullable=False)


def _only(name: str, column: str, where: str) -> Index:
    """An index of only those rows where this holds."""
    return Index(name, column, sqlite_where=text(where), postgresql_where=text(where))


# One snapshot a game. Binary columns hold JSON, which is never searched.
games = Table(
    "games",
    metadata,
    Column("id", _Id, primary_key=True, autoincrement=False),
    Column("kind", String, nullable=False),
    Column("guild_id", BigInteger, nullable=False),  # It is 0 in a DM.
    Column("channel_id", BigInteger, nullable=False, index=True),
    Column("moves", Integer, nullable=False),
    Column("moved_at", Double, nullable=False),
    Column("due_at", Double),  # The time of its deadline or its next notice.
    Column("finished", Boolean, nullable=False),
    Column("version", Integer, nullable=False),
    Column("people", LargeBinary, nullable=False),  # Everyone who has a row in `seats`.
    Column("standing", LargeBinary, nullable=False),
    Column("seed", LargeBinary, nullable=False),
    Column("state", LargeBinary, nullable=False),
    Column("notices", LargeBinary),  # It is empty in a game last played with release 1.0.0.
    Column("language", String, nullable=False, server_default="en"),  # Its starter's language.
    Column("size", BigInteger, nullable=False, server_default="0"),  # Bytes of state and log.
    # A server's quota is summed from this index alone, without reading any of its games.
    Index("ix_games_guild_size", "guild_id", "size"),
    _only("ix_games_due", "due_at", "due_at IS NOT NULL"),
)

# One row a move, but several for a long one such as an import. Only its last names the move.
log = Table(
    "log",
    metadata,
    _game_id(primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("actor", BigInteger, nullable=False),
    Column("request", BigInteger, index=True, unique=True),  # The interaction's id.
    Column("move", String, nullable=False),
    Column("events", LargeBinary, nullable=False),
    Column("draws", LargeBinary, nullable=False),
)

# The index of the log: the events that each label finds. See engine/bookmarks.py.
bookmarks = Table(
    "bookmarks",
    metadata,
    _game_id(primary_key=True),
    Column("label", String, primary_key=True),
    Column("place", BigInteger, primary_key=True),  # Where in the log the event is.
    Column("rank", Double, nullable=False),
    Column("until", String),
    Column("first_of", String),
    sqlite_with_rowid=False,
)

# One row a message: what it should show, where it is, and whether it is up to date.
posts = Table(
    "posts",
    metadata,
    Column("address", String, primary_key=True),  # "<game id>/<key>"
    _game_id(),
    Column("position", BigInteger, nullable=False),  # New messages go out in this order.
    Column("recipient", BigInteger, nullable=False),
    Column("channel_id", BigInteger),
    Column("message_id", BigInteger),
    Column("view", LargeBinary, nullable=False),
    Column("state", String, nullable=False, server_default="shown"),  # See `PostState`.
    Column("revision", Integer, nullable=False),  # It counts changes of the view.
    Column("generation", Integer, nullable=False),  # It counts the messages that were replaced.
    Column("not_before", Double, nullable=False),  # An owed post waits until this time.
    Column("watched", Boolean, nullable=False),  # Reactions to it are moves.
    Column("reply", String),  # The encrypted token of a reply that may already be this message.
    # These two matter only with several processes, whose edits could land in either order.
    Column("owner_is_editing", Boolean, nullable=False),  # The owning process has taken it up.
    Column("reply_until", Double, nullable=False, server_default="0"),  # Another may be editing.
    Index("ix_posts_game_id", "game_id"),
    _only("ix_posts_owed", "game_id", "state = 'owed'"),
    _only("ix_posts_parked", "game_id", "state = 'parked'"),
    _only("ix_posts_watched", "game_id", "watched"),
)

# Everyone who has ever had a part in a game, so that their games and data can be found.
seats = Table(
    "seats",
    metadata,
    Column("user_id", BigInteger, primary_key=True),
    _game_id(primary_key=True),
    Index("ix_seats_game_id", "game_id"),
)

# The further channels that a game is played in.
links = Table(
    "links",
    metadata,
    Column("channel_id", BigInteger, primary_key=True),
    _game_id(primary_key=True),
    Index("ix_links_game_id", "game_id"),
)

# Documents that outlive games: saved rolls, packs, preferences.
shelf = Table(
    "shelf",
    metadata,
    Column("owner", BigInteger, primary_key=True),  # A person, a server, or 0 for the bot.
    Column("kind", String, primary_key=True),
    Column("name", String, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

# The servers that the bot has been in, so that it can tell which have removed it.
servers = Table(
    "servers",
    metadata,
    Column("id", _Id, primary_key=True, autoincrement=False),
    Column("removed_at", Double),
)


def played_in(channel_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Whether a row of `games` has this channel as its own, or links it."""
    linking = select(links.c.game_id).where(links.c.channel_id == channel_id)
    return (games.c.channel_id == channel_id) | games.c.id.in_(linking)

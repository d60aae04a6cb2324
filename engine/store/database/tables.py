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
    Column("guild_id", BigInteger, nullable=False, index=True),  # 0 in a DM
    Column("channel_id", BigInteger, nullable=False, index=True),
    Column("moves", Integer, nullable=False),
    Column("moved_at", Double, nullable=False),
    Column("due_at", Double),  # its deadline or its next notice
    Column("finished", Boolean, nullable=False),
    Column("version", Integer, nullable=False),
    Column("people", LargeBinary, nullable=False),  # who has a row in `seats`
    Column("standing", LargeBinary, nullable=False),
    Column("seed", LargeBinary, nullable=False),
    Column("state", LargeBinary, nullable=False),
    Column("notices", LargeBinary),  # empty until the first move after release 1.0.0
    Column("language", String, nullable=False, server_default="en"),  # of whoever started it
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
    Column("request", BigInteger, index=True, unique=True),  # Discord's id for the interaction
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
    Column("place", BigInteger, primary_key=True),  # the event's row of the log, and where in it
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
    Column("position", BigInteger, nullable=False),  # new messages go out in this order
    Column("recipient", BigInteger, nullable=False),
    Column("channel_id", BigInteger),
    Column("message_id", BigInteger),
    Column("stamp", Integer, nullable=False),  # counts changes of the view
    Column("printing", Integer, nullable=False),  # counts reposts
    Column("owed", Boolean, nullable=False),
    Column("parked", Boolean, nullable=False),  # Discord refused it for a lasting reason
    Column("watched", Boolean, nullable=False),  # reactions to it are moves
    Column("reply", String),  # the interaction whose reply may already be this message
    # Between processes, whose edits of one message could land in either order:
    Column("carried", Boolean, nullable=False),  # its keeper may have an edit under way
    # A reply may still land on it, or else its edit is a passing one, and waits for the next.
    Column("replying_until", Double, nullable=False),
    Column("view", LargeBinary, nullable=False),
    Index("ix_posts_game_id", "game_id"),
    _only("ix_posts_owed", "game_id", "owed"),
    _only("ix_posts_parked", "game_id", "parked"),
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
    Column("owner", BigInteger, primary_key=True),  # a user, a server, or 0 for the bot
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

"""Games, their log and posts, seats, the shelf, and servers."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def game_id(*, primary_key: bool = False) -> sa.Column[int]:
    game = sa.ForeignKey("games.id", ondelete="CASCADE")
    return sa.Column("game_id", sa.BigInteger, game, primary_key=primary_key, nullable=False)


def create_partial_index(name: str, table: str, column: str, where: str) -> None:
    only = sa.text(where)
    op.create_index(name, table, [column], sqlite_where=only, postgresql_where=only)


def upgrade() -> None:
    row_id = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "games",
        sa.Column("id", row_id, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("channel_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("moves", sa.Integer, nullable=False),
        sa.Column("moved_at", sa.Double, nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("finished", sa.Boolean, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("people", sa.LargeBinary, nullable=False),
        sa.Column("standing", sa.LargeBinary, nullable=False),
        sa.Column("seed", sa.LargeBinary, nullable=False),
        sa.Column("state", sa.LargeBinary, nullable=False),
    )
    create_partial_index("ix_games_due", "games", "due_at", "due_at IS NOT NULL")
    op.create_table(
        "log",
        game_id(primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("actor", sa.BigInteger, nullable=False),
        sa.Column("request", sa.BigInteger, index=True, unique=True),
        sa.Column("move", sa.String, nullable=False),
        sa.Column("events", sa.LargeBinary, nullable=False),
        sa.Column("draws", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "posts",
        sa.Column("address", sa.String, primary_key=True),
        game_id(),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("recipient", sa.BigInteger, nullable=False),
        sa.Column("channel_id", sa.BigInteger),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("stamp", sa.Integer, nullable=False),
        sa.Column("printing", sa.Integer, nullable=False),
        sa.Column("owed", sa.Boolean, nullable=False),
        sa.Column("parked", sa.Boolean, nullable=False),
        sa.Column("watched", sa.Boolean, nullable=False),
        sa.Column("reply", sa.String),
        sa.Column("carried", sa.Boolean, nullable=False),
        sa.Column("replying_until", sa.Double, nullable=False),
        sa.Column("view", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_posts_game_id", "posts", ["game_id"])
    for flag in ("owed", "parked", "watched"):
        create_partial_index(f"ix_posts_{flag}", "posts", "game_id", flag)
    op.create_table(
        "seats",
        sa.Column("user_id", sa.BigInteger, primary_key=True),
        game_id(primary_key=True),
    )
    op.create_index("ix_seats_game_id", "seats", ["game_id"])
    op.create_table(
        "shelf",
        sa.Column("owner", sa.BigInteger, primary_key=True),
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "servers",
        sa.Column("id", row_id, primary_key=True, autoincrement=False),
        sa.Column("removed_at", sa.Double),
    )

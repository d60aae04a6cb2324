"""The index of each game's log, its size, and one state for each post in place of two flags."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    add_bookmarks()
    give_posts_a_state()
    measure_logs()


def measure_logs() -> None:
    op.add_column("games", sa.Column("size", sa.BigInteger, nullable=False, server_default="0"))
    op.execute(
        "UPDATE games SET size = (SELECT COALESCE(SUM(LENGTH(events) + LENGTH(draws)), 0) "
        "FROM log WHERE log.game_id = games.id)"
    )


def give_posts_a_state() -> None:
    op.add_column("posts", sa.Column("state", sa.String, nullable=False, server_default="shown"))
    op.add_column("posts", sa.Column("reply_until", sa.Double, nullable=False, server_default="0"))
    for flag in ("parked", "owed"):
        op.execute(f"UPDATE posts SET state = '{flag}' WHERE {flag}")
        op.drop_index(f"ix_posts_{flag}", "posts")
        op.drop_column("posts", flag)
        only = sa.text(f"state = '{flag}'")
        op.create_index(
            f"ix_posts_{flag}", "posts", ["game_id"], sqlite_where=only, postgresql_where=only
        )
    for old, new in (
        ("stamp", "revision"),
        ("printing", "generation"),
        ("replying_until", "not_before"),
        ("carried", "owner_is_editing"),
    ):
        op.alter_column("posts", old, new_column_name=new)


def add_bookmarks() -> None:
    game = sa.ForeignKey("games.id", ondelete="CASCADE")
    op.create_table(
        "bookmarks",
        sa.Column("game_id", sa.BigInteger, game, primary_key=True, nullable=False),
        sa.Column("label", sa.String, primary_key=True),
        sa.Column("place", sa.BigInteger, primary_key=True),
        sa.Column("rank", sa.Double, nullable=False),
        sa.Column("until", sa.String),
        sa.Column("first_of", sa.String),
        sqlite_with_rowid=False,
    )

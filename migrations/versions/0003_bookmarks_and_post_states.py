"""The index of each game's log."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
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

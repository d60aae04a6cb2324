"""The index of each game's log, the game's size, and one state for each post in place of two flags.

It also erases the passages that earlier releases only hid.
"""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ERASED = "(erased 1)"


def upgrade() -> None:
    add_bookmarks()
    give_posts_a_state()
    erase_hidden_passages(op.get_bind())
    measure_games()


def erase_hidden_passages(connection: sa.Connection) -> None:
    """Erase the text of each passage that a later event reworded or took out."""
    position = sa.func.instr if connection.dialect.name == "sqlite" else sa.func.pg_catalog.position
    log = sa.table("log", sa.column("game_id"), sa.column("number"), sa.column("events"))
    posts = sa.table("posts", sa.column("address"), sa.column("view"))
    rows = sa.select(log).where(position(log.c.events, b'"type":"Passage') > 0)
    later: set[tuple[int, str, int]] = set()
    for row in connection.execute(rows.order_by(log.c.number.desc())).all():
        stored, is_changed = json.loads(row.events), False
        for event in reversed(stored["data"] if isinstance(stored, dict) else stored):
            if event["type"] in ("PassageAdded", "PassageRemoved"):
                passage = row.game_id, event["message"], event["author"]
                if passage in later and "text" in event:
                    event["text"]["words"], is_changed = ERASED, True
                later.add(passage)
        if is_changed:
            this_row = log.update().filter_by(game_id=row.game_id, number=row.number)
            connection.execute(this_row.values(events=compact(stored)))

    # The notice that told a passage's author holds its text, though it never shows it.
    def without_text(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("type") == "PassageAdded":
            node["text"]["words"] = ERASED
        return node

    notices = sa.select(posts).where(position(posts.c.view, b'"type":"PassageAdded"') > 0)
    for post in connection.execute(notices).all():
        view = compact(json.loads(post.view, object_hook=without_text))
        connection.execute(posts.update().filter_by(address=post.address).values(view=view))


def compact(stored: object) -> bytes:
    return json.dumps(stored, ensure_ascii=False, separators=(",", ":")).encode()


def measure_games() -> None:
    op.add_column("games", sa.Column("size", sa.BigInteger, nullable=False, server_default="0"))
    op.execute(
        "UPDATE games SET size = LENGTH(state) + "
        "(SELECT COALESCE(SUM(LENGTH(events) + LENGTH(draws)), 0) "
        "FROM log WHERE log.game_id = games.id)"
    )
    op.drop_index("ix_games_guild_id", "games")
    op.create_index("ix_games_guild_size", "games", ["guild_id", "size"])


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

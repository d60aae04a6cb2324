"""A server's games, for its moderators and for people who look for a table."""

from engine.notices import DAY
from engine.store.database.tables import games
from engine.store.play.snapshots import LISTINGS, listing_from
from engine.store.records import Listing
from engine.store.store import Store

LATELY = 14 * DAY  # A game that has ended is listed for this long.


async def games_on(store: Store, guild_id: int, ended_since: float | None = None) -> list[Listing]:
    """Its running games and then any that ended since that time, the last played first."""
    wanted = ~games.c.finished
    if ended_since is not None:
        wanted |= games.c.moved_at >= ended_since
    query = LISTINGS.where(games.c.guild_id == guild_id, wanted)
    query = query.order_by(games.c.finished, games.c.moved_at.desc(), games.c.id)
    return [listing_from(row) for row in await store.database.read(query)] if guild_id else []

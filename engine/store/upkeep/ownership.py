"""Which Discord application a database belongs to.

To any other application all its servers would look as if they had removed the bot, and be erased.
"""

from sqlalchemy import exists, select

from engine.refusal import Refusal
from engine.store.database import tables
from engine.store.database.connections import Database
from engine.store.shelf import Kind, Shelf
from engine.words import NOBODY

APPLICATIONS = Kind("applications", tuple[int, ...])  # All that have had it, the present one last.

# Releases before 1.2.0 named the application only in their note of each command sync.
_SYNCED = select(tables.shelf.c.name).filter_by(owner=NOBODY, kind="synced-commands")
_HAS_DATA = select(tables.games.select().exists() | exists().where(tables.shelf.c.owner > NOBODY))


async def applications(shelf: Shelf) -> tuple[int, ...]:
    return await shelf.get(APPLICATIONS, NOBODY) or ()


async def claim(database: Database, shelf: Shelf, application: int) -> None:
    """Refuse a database that holds another application's data. Any other becomes this one's."""
    recorded = await applications(shelf)
    if recorded[-1:] == (application,):
        return
    owners = recorded[-1:] or [int(row.name) for row in await database.read(_SYNCED)]
    others = ", ".join(str(owner) for owner in owners if owner != application)
    if others and (await database.read(_HAS_DATA))[0][0]:
        raise Refusal(
            f"This database has been used by Discord application {others}, and the token is that "
            f"of application {application}. Use the right token, or set another database_url.\n"
            f"To give the games to this application for good, run: dreamtable adopt {application}"
        )
    await adopt(shelf, application)


async def adopt(shelf: Shelf, application: int) -> None:
    await shelf.change(
        APPLICATIONS,
        NOBODY,
        lambda past: (*(one for one in past or () if one != application), application),
    )

"""The games in a release's database, which has no index, page as their whole history reads."""

from pathlib import Path

import pytest
from sqlalchemy import select

from cogs import prose
from cogs.chaser.common.links import READ
from cogs.kit.text import safe
from cogs.skate.common import routes
from engine.chaser.model.events import CheckSettled
from engine.chaser.rules import RULES
from engine.skate.model.events import Entry
from engine.skate.model.pack import Scape
from engine.skate.rules import SKATE
from engine.store.database.connections import Database
from engine.store.database.tables import games, log
from engine.store.upkeep import backups
from tests.cogs.reading import Visitor

RELEASES = sorted(Path(__file__).parents[1].glob("fixtures/[0-9]*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
async def database_url(request, database_url, tmp_path):
    backup = request.param / "dreamtable.sqlite"
    await backups.restore(Database(database_url), backup, tmp_path / "empty.db")
    return database_url


@pytest.fixture
def settings(tmp_path):
    return {"backup_folder": str(tmp_path)}


async def logged(store, rules, kind):
    """Each game of these rules that has events of this kind, with those events."""
    for (game_id,) in await store.database.read(select(games.c.id).filter_by(kind=rules.kind)):
        query = select(log.c.events).filter_by(game_id=game_id).order_by(log.c.number)
        rows = await store.database.read(query)
        events = [event for (row,) in rows for event in rules.read_events(row)]
        if wanted := [event for event in events if isinstance(event, kind)]:
            yield await store.load(rules, game_id), wanted


async def read_from(visitor, first_page):
    await visitor.open(first_page)
    screens = await visitor.follow("Next")
    return [block for screen in screens for block in screen.blocks if isinstance(block, str)]


async def test_every_entry_and_check_is_on_a_page(stage):
    store, kinds = stage.bot.store, set()
    async for game, entries in logged(store, SKATE, Entry):
        visitor = Visitor(stage.bot, max(game.standing.players), game.place)
        for scape in Scape:
            shown = await read_from(visitor, routes.JOURNAL(game.id, scape, 0))
            texts = [one.text for one in entries if one.scape is scape and one.text]
            assert len([block for block in shown if block.startswith(">")]) >= len(texts)
            assert not texts or prose.quoted_pages(texts[-1], 1800)[0] in shown
        kinds.add("duel")
    async for game, checks in logged(store, RULES, CheckSettled):
        visitor = Visitor(stage.bot, game.state.gm, game.place)
        shown = "\n".join(await read_from(visitor, READ(game.id, 1, 0, 0)))
        assert shown.count("🎲") == len(checks)
        assert all(safe(one.check.action) in shown for one in checks)
        kinds.add("campaign")
    assert kinds == {"duel", "campaign"}

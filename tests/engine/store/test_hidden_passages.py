from importlib import import_module

from engine.chaser.chronicle.passages import AddPassage, RemovePassage
from engine.chaser.rules import RULES, begin
from engine.store import Origin, Place
from engine.update import Update
from tests.support.databases import found_in

MIGRATION = import_module("migrations.versions.0003_bookmarks_and_post_states")
GM, GUEST = 10**18 + 111, 10**18 + 222


async def test_the_upgrade_erases_what_earlier_releases_only_hid(store, database_url, monkeypatch):
    monkeypatch.setattr(Update, "strike", lambda update, strike: None)
    by_gm = Origin(1000.0, GM, Place(100, 200))
    game_id = (await store.start(RULES, begin, by_gm)).game.id
    for move in (
        AddPassage(1, GUEST, "", "Quince", 1.0),
        AddPassage(2, GM, "", "Medlar", 2.0),
        AddPassage(3, GM, "", "Damson", 3.0),
        RemovePassage(1, GUEST),
        AddPassage(2, GM, "", "Reworded é", 2.0),
        RemovePassage(3, GM),
        AddPassage(3, GM, "", "Put back", 3.0),
    ):
        game = (await store.play(RULES, game_id, move, by_gm)).game
    hidden, story = ["Quince", "Medlar", "Damson"], await store.history(game, GM)
    assert await found_in(database_url, *hidden) == hidden

    async with store.database.writing.begin() as connection:
        await connection.run_sync(MIGRATION.erase_hidden_passages)
    assert await found_in(database_url, *hidden) == []
    assert await store.history(game, GM) == story

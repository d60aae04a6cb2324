import pytest

from cogs.chaser.characters.portraits import PORTRAITS
from cogs.skate.packs.library import LOADED
from engine.refusal import Refusal
from engine.store import Kind, quota
from ops.playground.chaser import play_challenge, seat_table
from tests.support.chaser import GM
from tests.support.databases import every_row, found_in
from tests.support.exports import campaign, file_of

NOTE, SETTING = Kind("note", str, limited=True), Kind("setting", str)


async def import_and_end(person, data):
    """Whether the file was taken."""
    reply = (await person.run("chaser import", file=("a.json", data))).response
    if "I store at most" in reply.content:
        assert reply.ephemeral
        return False
    await person.run("chaser end")
    await person.press("Yes, end it")
    return True


async def games(stage):
    return len((await every_row(stage.config.database_url))["games"])


async def test_importing_again_and_again_stops_at_the_persons_then_the_servers_quota(
    stage, monkeypatch
):
    data, ann, bo = file_of(campaign(), GM), stage.person("ann"), stage.person("bo")
    assert await import_and_end(ann, data)
    each = quota.PERSON - (await quota.room_of(stage.bot.store.database, ann.id)).left
    assert len(data) / 2 < each < 2 * len(data)
    monkeypatch.setattr(quota, "PERSON", int(1.5 * each) + len(data))
    monkeypatch.setattr(quota, "SERVER", int(2.5 * each) + len(data))
    assert [await import_and_end(ann, data) for _ in range(2)] == [True, False]
    assert [await import_and_end(bo, data) for _ in range(2)] == [True, False]
    assert await games(stage) == 3

    # Erasing starts a person's count afresh, so it must also free what they stored.
    await ann.run("mydata")
    await ann.press("Delete…")
    await ann.press("Delete everything")
    assert await games(stage) == 1
    assert await import_and_end(bo, data)


@pytest.mark.parametrize(("full", "named"), [("PERSON", "one person"), ("SERVER", "one server")])
async def test_a_full_quota_stops_new_things_and_no_move(stage, monkeypatch, full, named):
    gm, ann = stage.person("gm"), stage.person("ann")
    await seat_table(gm, ann)
    monkeypatch.setattr(quota, full, 1)
    await play_challenge(gm, ann, name="The ford")
    assert any("The ford" in message.content for message in stage.messages())
    there = stage.guild.create_text_channel("there")
    assert named in (await gm.run("skate practice", there)).response.content
    assert await games(stage) == 1


async def test_a_full_shelf_takes_settings_and_lets_documents_shrink(store, monkeypatch):
    monkeypatch.setattr(quota, "PERSON", 100)
    shelf = store.shelf
    await shelf.put(NOTE, 1, "x" * 60, "a")
    await shelf.put(NOTE, 1, "x" * 90, "a")
    await shelf.put(NOTE, 2, "x" * 90, "a")
    with pytest.raises(Refusal, match="one person"):
        await shelf.put(NOTE, 1, "x" * 20, "b")
    with pytest.raises(Refusal, match="one person"):
        await shelf.change(NOTE, 1, lambda old: old + "x" * 20, "a")
    await shelf.put(SETTING, 1, "x" * 200)
    await shelf.change(NOTE, 1, lambda old: old[:5], "a")
    assert await shelf.all(NOTE, 1) == {"a": "xxxxx"}


async def test_a_shared_document_counts_for_whoever_brought_it(store):
    before = await quota.room_of(store.database, 1)
    await store.shelf.share(SETTING, "x" * 1000, "digest", 1)
    assert 1000 < before.left - (await quota.room_of(store.database, 1)).left < 1020
    assert await quota.room_of(store.database, 2) == before


@pytest.mark.parametrize(
    ("full", "command", "options"),
    [
        ("PERSON", "saved add", {"name": "Quince", "dice": "d6"}),
        ("SERVER", "table write", {"name": "Quince", "file": ("a.txt", b"Fog\nRain")}),
        ("SERVER", "deck write", {"name": "Quince", "file": ("a.txt", b"Fog\nRain")}),
    ],
)
async def test_nothing_more_is_saved_past_the_quota(stage, monkeypatch, full, command, options):
    monkeypatch.setattr(quota, full, 1)
    assert "I store at most" in (await stage.person("ann").run(command, **options)).response.content
    assert await found_in(stage.config.database_url, "Quince", "Fog") == []


def test_portraits_and_packs_are_limited_too():
    assert PORTRAITS.limited and LOADED.limited

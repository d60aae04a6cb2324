import dataclasses
import io
import json
import zipfile

import pytest

from cogs import mydata
from cogs.cards.shelf import files_of
from cogs.kit import consent
from cogs.kit.workers import Job
from engine.chaser.rules import RULES as CHASER
from engine.export import Moment, write
from engine.skate.model.pack import built_in
from engine.skate.rules import SKATE
from engine.skate.transfer import export as skate_export
from engine.store import Place, Unsaved
from engine.store.people import personal
from ops.playground.chaser import play_challenge, seat_table
from ops.playground.skate import draw, play_out, start_duel
from ops.playground.skate import write as seal
from ops.playground.stage import labels
from ops.verify import report
from tests.support.databases import draws_of, every_row, found_in


@pytest.fixture
def settings():
    return {"extensions": ("tests.pig.cog",), "privacy_url": "https://example.org/privacy"}


@pytest.fixture
def ann(stage):
    return stage.person("Annabel")


@pytest.fixture
def bo(stage):
    return stage.person("Bo")


async def delete(person):
    await person.run("mydata")
    await person.press("Delete…")
    await person.press("Delete everything")
    return next(m.content for m in person.sees() if m.ephemeral)


async def download(person):
    await person.run("mydata")
    reply = (await person.press("Download")).response
    assert reply.ephemeral
    return await reply.attachments[0].read()


def traces(person, *texts):
    return found_in(person.stage.config.database_url, person.id, person.dm.id, person.name, *texts)


def in_channel(stage):
    return "\n".join(message.content for message in stage.messages())


async def game_of(person, rules):
    store = person.stage.bot.store
    (listing,) = [g for g in await personal.games_with(store, person.id) if g.kind == rules.kind]
    return await store.load(rules, listing.id)


async def pig(ann, bo, stakes="a quince"):
    await ann.run("pig", opponent=bo)
    return (await ann.fill(stakes=stakes)).response


async def test_a_stranger_is_told_that_nothing_is_stored(ann):
    reply = (await ann.run("mydata", ann.dm)).response
    assert "nothing about you" in reply.content
    assert labels(reply) == ["Privacy page"]


async def test_nothing_goes_without_the_confirmation(stage, ann, bo):
    await pig(ann, bo)
    before = await every_row(stage.config.database_url)
    await ann.run("mydata")
    assert "leave 1 unfinished game" in (await ann.press("Delete…")).response.content
    await ann.press("Keep my data")
    assert ann.find("Delete everything") is None
    assert await every_row(stage.config.database_url) == before


async def test_any_game_loses_the_person_and_goes_on(stage, ann, bo, dice):
    board = await pig(ann, bo)
    dice.load(1, 6)
    await ann.press("Roll")
    assert await traces(ann, "quince") == [ann.id, "Annabel", "quince"]

    assert "is deleted" in await delete(ann)
    assert ann.find("Delete everything") is None
    assert not any("Deleting" in message.content for message in ann.sees())
    assert "for (erased 1)\nsomeone who has left: 0" in board.content
    await bo.press("Roll", board)
    assert "6 at risk" in board.content
    assert "for (erased 1)" in (await bo.run("games")).response.content
    await stage.restart(down_for=200)  # which also stores the dice that were counted in memory
    assert await traces(ann, "quince") == []
    assert all(user > 0 for user, _ in (await every_row(stage.config.database_url))["seats"])
    assert "nothing about you" in (await ann.run("mydata")).response.content


async def test_a_deadline_is_kept_when_an_earlier_notice_is_erased(
    stage, ann, bo, dice, monkeypatch
):
    monkeypatch.setattr("tests.pig.rules.TURN_SECONDS", 600)
    board = await pig(ann, bo)
    dice.load(1)
    await ann.press("Roll")
    await delete(bo)
    await stage.wait(300)
    await stage.wait(301)
    assert "Annabel to play" in board.content


async def test_someone_who_was_only_named_as_gm_can_see_and_delete_that(ann, bo):
    await bo.run("dice")
    await bo.press("Name the GM")
    await bo.fill(who=ann)
    assert [one["kind"] for one in json.loads(await download(ann))["saved"]] == ["channel-gm"]
    await delete(ann)
    assert await traces(ann) == []
    assert "nothing about you" in (await ann.run("mydata")).response.content


async def test_saved_things_hands_and_games_in_a_dm_go(stage, ann, bo):
    await ann.run("saved add", name="Quince", dice="2d6+1")
    await bo.run("saved add", name="Medlar", dice="d20")
    await ann.run("roll", dice="3d6")
    await ann.run("draw", count=5, private=True)
    await bo.run("draw", count=2, private=True)
    await ann.run("skate practice", ann.dm)
    exported = json.loads(await download(ann))
    assert {"luck", "saved-rolls"} <= {document["kind"] for document in exported["saved"]}
    (deck,) = (game for game in exported["games"] if game["game"] == "deck")
    assert len(deck["view"]["hand"]) == 5
    assert [entry["event"]["by"] for entry in deck["history"]] == [ann.id]

    await delete(ann)
    await stage.restart()
    assert await traces(ann, "Quince", "Medlar") == ["Medlar"]
    assert "50" in (await bo.run("deck status")).response.content


@pytest.mark.parametrize("what", ["table", "deck"])
async def test_a_servers_table_is_named_before_it_goes_and_comes_back(stage, ann, bo, what):
    await ann.run(f"{what} write", name="Fruit", file=("a.txt", b"3x Quince\nMedlar"))
    await bo.run(f"{what} write", name="Birds", file=("a.txt", b"Gull\nCrow"))
    await ann.run("mydata", ann.dm)
    question = (await ann.press("Delete…")).response.content
    assert "**Fruit**" in question and "Birds" not in question
    await ann.press("Download first")
    (sent,) = (f for m in ann.sees(ann.dm) for f in m.attachments if f.filename.endswith(".zip"))
    archive = zipfile.ZipFile(io.BytesIO(await sent.read()))
    (saved,) = map(archive.read, archive.namelist())
    await ann.press("Delete everything")
    assert await traces(ann, "Quince", "Fruit", "Gull", "(erased") == ["Gull"]

    await ann.run(f"{what} write", name="Fruit", file=("fruit.csv", saved))
    ((_, again),) = await files_of(stage.bot.store, stage.guild.id, ann.id)
    assert again == saved and b"Quince" in saved


async def test_erasing_lifts_no_block_and_a_download_tells_of_none(stage, ann, bo):
    store = stage.bot.store
    await ann.run("saved add", name="Quince", dice="d6")
    await consent.set_blocked(store, bo.id, ann.id, True)
    assert str(bo.id).encode() not in await download(ann)
    await delete(ann)
    assert await consent.blocked_by(store, bo.id) == (ann.id,)


async def test_a_duel_in_play_is_exported_without_secrets(ann, bo):
    await start_duel(ann, bo, ("Quince", "Medlar"))
    for person, entry in ((ann, "my first"), (bo, "his first")):
        await draw(person)
        await seal(person, entry)
    await draw(bo)
    await seal(bo, "his unread second")
    game = await game_of(ann, SKATE)

    data = await download(ann)
    (part,) = json.loads(data)["games"]
    assert {"Quince", "my first"} <= set(part["writing"])
    assert len(part["rolls"]) == 1
    assert len(part["direct_messages"]) == 2
    assert b"his first" in data
    assert b"his unread second" not in data
    assert game.seed.secret.encode() not in data
    events = [entry["event"] for entry in part["history"]]
    assert {event["seat"] for event in events if event["type"] == "Played"} == {0}
    assert not [event for event in events if event["type"] in ("Shuffled", "Taken")]


async def test_an_export_does_not_change_with_the_other_alters_secret_moves(stage, ann, bo):
    await start_duel(ann, bo)
    await draw(ann)
    before = json.loads(await download(ann))
    await draw(bo, "Progress", scry=True)
    assert json.loads(await download(ann)) == before
    await seal(ann, None)
    assert json.loads(await download(ann))["games"][0]["moves"][-1].keys() == {"at", "move"}


@pytest.mark.parametrize("finished", [False, True])
async def test_a_duel_keeps_the_other_journal_and_still_verifies(stage, ann, bo, finished):
    board = await start_duel(ann, bo, ("Quince", "Medlar"))
    long = {ann: "Orchard thoughts. " * 200, bo: "Harbour thoughts. " * 200}
    if finished:
        await play_out(board, ann, bo, entry=lambda person, turn: long[person])
    else:
        for person in (ann, bo, ann):
            await draw(person)
            await seal(person, long[person], f"What of {long[person][:7]}?")
    await delete(ann)

    assert await traces(ann, "Quince", "Orchard", "Harbour", "Medlar") == ["Harbour", "Medlar"]
    assert "Quince" not in in_channel(stage)
    assert "journal\n**Turn 1 · (erased 1)**" in (await bo.run("skate journal")).response.content
    assert not {"Rematch", "Share journals"} & set(labels(board))

    store, game = stage.bot.store, await game_of(bo, SKATE)
    history = [Moment(entry.at, entry.event) for entry in await store.history(game, bo.id)]
    draws = [draw for _, draw in await draws_of(store, game)]
    file = skate_export.export(game.state, bo.id, history, game.seed, draws, built_in())
    assert b"Harbour thoughts" in write(file)
    assert report(write(file))[0].startswith("Verified")


async def test_an_unanswered_invitation_is_called_off(stage, ann, bo):
    await bo.run("skate start", opponent=ann)
    await delete(ann)
    assert await traces(ann) == []
    assert (await game_of(bo, SKATE)).standing.finished


async def test_a_campaign_goes_on_without_a_player(stage, ann, bo):
    gm = stage.person("Gus")
    await seat_table(gm, ann, bo)
    await ann.run("tagvote", player=bo, tag="Quince eater")
    await stage.wait(15)
    await play_challenge(gm, ann, bo)
    await ann.run("tagvote", player=bo, tag="Quince thief")
    assert "Quince eater" in in_channel(stage)
    messages = len(stage.messages())

    await delete(ann)
    assert "Quince" not in in_channel(stage)
    assert len(stage.messages()) == messages
    await play_challenge(gm, bo, name="The mill")
    await gm.run("undo")
    await gm.press("Take it back")
    await stage.restart(down_for=60)
    assert await traces(ann, "Quince", "The mill") == ["The mill"]
    assert (await game_of(bo, CHASER)).standing.players == (gm.id, bo.id)


async def test_a_campaign_outlives_its_gm(stage, ann, bo):
    await seat_table(ann, bo)
    tracker = (await ann.run("challenge add", name="Quince", tags="Sour, Hard", body=9)).response
    await delete(ann)
    assert await traces(ann, "Quince", "Sour") == []
    assert "(erased" in tracker.content
    assert "Quince" not in in_channel(stage)
    assert (await bo.press("Act", tracker)).modal
    assert not (await game_of(bo, CHASER)).standing.finished


async def test_a_deleted_message_is_not_posted_again(stage, ann, bo):
    await seat_table(ann, bo)
    tracker = (await ann.run("challenge add", name="Quince", body=9)).response
    await ann.run("challenge end", name="Quince")
    stage.env.delete_message(tracker, unheard=True)
    messages = len(stage.messages())
    await delete(ann)
    assert len(stage.messages()) == messages
    assert "Quince" not in in_channel(stage)


async def test_an_outage_half_way_is_owned_up_to_and_can_be_finished(ann, bo, monkeypatch):
    await pig(ann, bo)
    await ann.run("saved add", name="Quince", dice="d6")

    async def away(*_):
        raise Unsaved

    with monkeypatch.context() as patch:
        patch.setattr(personal, "erase_documents", away)
        assert "still there" in await delete(ann)
    assert "is deleted" in await delete(ann)
    assert await traces(ann, "Quince", "quince") == []


async def test_a_game_whose_rules_are_gone_is_exported_and_erased_too(stage, ann, bo):
    await pig(ann, bo)
    del stage.bot.games["pig"]
    assert json.loads(await download(ann))["games"][0]["writing"] == ["a quince"]
    assert "is deleted" in await delete(ann)
    assert await traces(ann, "quince") == []


async def test_a_large_export_is_zipped_and_split_with_nothing_lost(stage, ann, bo, monkeypatch):
    stakes = [str(hash((n, 0.5)) ** 12) for n in range(4)]
    for each in stakes:
        await pig(ann, bo, each)
    monkeypatch.setattr("cogs.pages.exporting.LARGEST_MESSAGE", 800)
    await download(ann)
    files = [await file.read() for message in ann.sees() for file in message.attachments]
    assert len(files) > 1
    unpacked = [zipfile.ZipFile(io.BytesIO(file)) for file in files]
    games = [game for z in unpacked for game in json.loads(z.read(z.namelist()[0]))["games"]]
    assert sorted(game["writing"][0] for game in games) == sorted(stakes)


async def test_presses_of_download_do_not_pile_up(ann, bo, monkeypatch):
    await pig(ann, bo)
    await ann.run("mydata")
    with Job(ann.id):  # as while their first press is served
        assert await download(bo)
        monkeypatch.setattr(mydata, "stored_part", None)  # no game may be loaded for them
        for _ in range(9):
            assert "still working" in (await ann.press("Download")).response.content


async def test_a_game_may_tidy_up_once_someone_is_erased_from_it(stage):
    tidied = []

    async def tidy(bot, game_id):
        tidied.append(game_id)

    stage.bot.games["deck"] = dataclasses.replace(stage.bot.games["deck"], tidy=tidy)
    await (dee := stage.person("Dee")).run("draw")
    decks = await stage.bot.store.find("deck", Place(stage.guild.id, stage.channel.id))
    await delete(dee)
    assert tidied == [decks.id]

"""What earlier releases wrote still opens, and their games go on."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from cogs.kit import Button
from cogs.kit.delivery.notices import wording
from cogs.kit.delivery.posts import screen_of
from cogs.kit.ui.controls import rows_of
from cogs.kit.ui.layout import flattened
from cogs.kit.ui.routes import UnknownButton, resolve
from engine import notices
from engine.chaser.transfer.importing import Import
from engine.codec import decode, split_version
from engine.refusal import Refusal
from engine.skate.model.terms import Finish
from engine.skate.packs.pack_file import read_pack
from engine.store import Store
from engine.store.database import tables
from engine.store.database.connections import Database
from engine.store.upkeep import backups, restoring
from ops.playground.chaser import play_challenge
from ops.playground.skate import MOST_TURNS, draw, write
from ops.playground.stage import Person, controls, labels
from ops.verify import report
from tests.manifest.stored import documents
from tests.support import way_forward
from tests.support.curiosity import SPOILERS
from tests.support.databases import draws_of, found_in
from tests.support.offers import offers_on
from tests.support.random_player import RandomPlayer

RELEASES = sorted(Path(__file__).parent.glob("fixtures/[0-9]*"))
WITH_MESSAGES = sorted(file.parent for file in RELEASES[0].parent.rglob("messages.jsonl"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
async def database_url(database_url, release, tmp_path):
    backup = release / "dreamtable.sqlite"
    await backups.restore(Database(database_url), backup, tmp_path / "empty.db")
    return database_url


@pytest.fixture
def settings(tmp_path):
    return {"backup_folder": str(tmp_path)}


@pytest.fixture
def discord(release):
    return json.loads((release / "discord.json").read_bytes())


@pytest.fixture
async def table(stage, release, discord):
    """The same server, channels and people, two days on, with any messages that were recorded."""
    stage.guild = stage.env.create_guild("Old friends", id=discord["server"])
    found = {}
    for name, id in discord["channels"].items():
        with stage.env.next_id(id):
            found[name] = stage.guild.create_text_channel(name)
    for name, (id, dm_id) in discord["people"].items():
        with stage.env.next_id(id):
            user = stage.env.create_user(name)
        with stage.env.next_id(dm_id):
            assert (user.id, user.dm_channel.id) == (id, dm_id)
        found[name] = Person(stage, stage.guild.add_member(user))
    if release in WITH_MESSAGES:
        for line in (release / "messages.jsonl").read_bytes().splitlines():
            stage.env.restore_message(json.loads(line))
    await stage.restart(down_for=2 * 86_400)
    return found


def test_the_first_release_is_there():
    assert RELEASES[0].name == "1.0.0"


def test_its_files_open(release):
    for name in ("duel-over.json", "campaign-over.json"):
        assert report((release / name).read_bytes())[0].startswith("Verified")
    with pytest.raises(Refusal, match="has no seed"):
        report((release / "duel.json").read_bytes())
    for name in ("campaign.json", "campaign-over.json"):
        assert len(Import((release / name).read_bytes()).table.seats) == 2
    assert read_pack((release / "pack.toml").read_bytes()).name == "Harbour"


async def test_every_game_history_post_and_document_loads(stage):
    bot, store = stage.bot, stage.bot.store
    seen = set()
    for row in await store.database.read(select(tables.games)):
        rules = bot.games[row.kind].rules
        game = await store.load(rules, row.id)
        assert rules.standing(game.state).players == game.standing.players
        for viewer in (None, *game.standing.players):
            await store.history(game, viewer)
            rules.view(game.state, viewer or 0)
        await draws_of(store, game)
        seen.add((row.kind, row.finished))
    assert seen >= {(kind, over) for kind in ("skate", "chaser") for over in (False, True)}
    assert ("deck", False) in seen

    for row in await store.database.read(select(tables.posts)):
        stored = await store.outbox.stored(row.game_id, row.address.partition("/")[2])
        if stored.key.startswith(notices.KEY):
            for item in decode(split_version(stored.view)[0], notices.Message).items:
                assert wording(bot, stored.kind, stored.game_id, item).text
        else:
            assert flattened(await screen_of(bot, stored))[0]
    for row in await store.database.read(select(tables.shelf)):
        if row.kind == restoring.ERASURE["kind"]:
            assert row.body in (restoring.DONE, restoring.TO_REPEAT)
        else:
            assert documents()[row.kind].read(row.body) is not None


def is_known(custom_id):
    try:
        return bool(resolve(custom_id))
    except UnknownButton:
        return False


async def test_an_old_button_that_is_no_longer_known_shows_its_game(stage, table, discord):
    people = {table[name].id: table[name] for name in discord["people"]}
    retired = [button for button in discord["buttons"] if not is_known(button)]
    for row in await stage.bot.store.database.read(select(tables.games)):
        referee = stage.bot.games[row.kind]
        game = await stage.bot.store.load(referee.rules, row.id)
        # One is made up, so that every game is tried even while all of its routes are known.
        ids = [f"{row.kind}.retired:{row.id}", *(one for one in retired if str(row.id) in one)]
        for custom_id in ids if referee.present else ():
            player = people[game.standing.players[0]]
            message = await show_button(stage, player, custom_id)
            shown = (await player.press("Old", message)).response
            assert "the game as it stands" in shown.content, custom_id
            assert game.standing.finished or controls(shown), custom_id


async def show_button(stage, person, custom_id):
    rows = rows_of([Button("Old", custom_id)])
    stage.env.post_as_bot(person.dm, "An old message", rows)
    return stage.messages(person.dm)[-1]


@pytest.mark.parametrize("release", RELEASES[:2], ids=lambda folder: folder.name)
async def test_its_posts_keep_their_state_through_the_upgrade(release, tmp_path):
    file = shutil.copy(release / "dreamtable.sqlite", tmp_path / "old.db")
    with closing(sqlite3.connect(file)) as old, old:
        old.execute("UPDATE posts SET owed = rowid % 3 = 1, parked = rowid % 3 = 2")
        columns = "stamp, printing, replying_until, carried"
        before = old.execute(f"SELECT rowid % 3, {columns} FROM posts ORDER BY rowid").fetchall()
    store = Store(f"sqlite:///{file}", backup_folder=tmp_path)
    await store.open()
    await store.close()
    with closing(sqlite3.connect(file)) as new:
        columns = "revision, generation, not_before, owner_is_editing"
        after = new.execute(f"SELECT state, {columns} FROM posts ORDER BY rowid").fetchall()
    states = "shown", "owed", "parked"
    assert len(after) > 3 and after == [(states[flag], *rest) for flag, *rest in before]


async def test_its_games_go_on(stage, table):
    ann, bo, gm = table["ann"], table["bo"], table["gm"]

    stage.channel = table["duel"]
    for person in (ann, bo):
        assert "The tide came in" in (await person.run("skate turn")).response.content
        await draw(person)
        await write(person, f"{person.name} is back.")
    assert any("bo is back" in message.content for message in ann.sees())

    stage.channel = table["campaign"]
    await gm.run("undo")
    await gm.press("Take it back")
    await gm.run("challenge end", name="Storm")
    tracker = await play_challenge(gm, bo, name="The calm", rating=1)
    assert "The calm" in tracker.content
    assert any("Why?" in labels(message) for message in bo.sees(stage.channel))

    stage.channel = table["cards"]
    assert "8d6" in (await ann.run("roll", dice="Fireball")).response.content
    assert "46" in (await ann.run("draw")).response.content
    assert "Harbour" in (await ann.run("pack show")).response.content


@pytest.mark.parametrize("release", WITH_MESSAGES, ids=lambda folder: folder.name)
@pytest.mark.parametrize(
    ("kind", "channel", "names", "by_old_buttons"),
    [
        ("skate", "duel", ("ann", "bo"), {"Mend"}),
        ("skate", None, ("cy",), {"Seal"}),
        ("chaser", "campaign", ("gm", "ann", "bo"), {"AcceptCheck"}),
        ("chaser", "set-up", ("gm", "ann", "bo"), {"PitchDream", "QuickStart"}),
    ],
    ids=["duel", "practice in mid-turn", "campaign", "set-up"],
)
async def test_a_game_upgraded_in_mid_play_is_finished_from_its_old_messages(
    stage, table, kind, channel, names, by_old_buttons
):
    store, people = stage.bot.store, [table[name] for name in names]
    stage.channel = table[channel or "cards"]
    home = stage.channel if channel else people[0].dm
    player = RandomPlayer(stage, kind, people=people)
    (listing,) = (
        game for game in await store.games_of(people[-1].id) if game.place.channel_id == home.id
    )
    player.follow(before := await store.load(player.rules, listing.id))
    history = await store.history(before, None)
    old = [(message, message.edited_timestamp) for message in player.messages()]

    for message, _ in reversed(old):
        # Quick start goes first, as the board gives it a new id when it is next drawn.
        for offer in sorted(
            offers_on(message), key=lambda one: "QuickStart" not in one.control["custom_id"]
        ):
            custom_id = offer.control["custom_id"]
            if str(before.id) in custom_id and not any(one in custom_id for one in SPOILERS):
                for person in player.seers(message):
                    # A tracker that has scrolled far away is replaced by a new message.
                    there = offers_on(message) if message in player.messages() else ()
                    if custom_id in (one.control["custom_id"] for one in there):
                        await player.take(offer, person)
    assert by_old_buttons <= player.reached.keys()

    # Nobody gives up, and nothing new is started.
    player.curiosity.avoided = {*SPOILERS, "OfferDraw", "Claim", "mydata", "/pause", "rematch"}
    player.curiosity.avoided |= {"/skate start", "practice", '"harm"', '"copy"', '"progress"'}
    if kind == "skate":
        # The limit is on turns, not moves. A restored duel has fresh dice, so its length varies,
        # and most random Seals only revise an entry.
        while player.running:
            assert player.game.state.step < MOST_TURNS
            player.curiosity.want({"Draw", "Seal"})
            await player.until(lambda: len(player.curiosity.wanted) < 2 or not player.running)
        assert player.game.state.ending.how is Finish.WOKE
    else:
        await way_forward.on_screen(player)
        player.curiosity.avoided = {"mydata"}
        await player.make("EndCampaign")

    after = await store.load(player.rules, before.id)
    assert after.standing.finished
    assert (await store.history(after, None))[: len(history)] == history
    # They are classic messages. The simulator refuses a wrong edit of one into a newer layout.
    assert any(one.edited_timestamp != then for one, then in old if not one.is_ephemeral)
    if channel:  # in a DM the command would ask which duel
        files = (await people[-1].run(f"{kind} export")).response.attachments
        (file,) = (file for file in files if file.filename.endswith(".json"))
        assert report(await file.read())[0].startswith("Verified")


async def test_everybody_can_still_be_erased(stage, table, discord):
    people = [table[name] for name in discord["people"]]
    typed = ["Zoë", "The tide", "What floats", "Steal the moon", "Seasick", "A boat", "Fireball"]
    traces = [*typed, "harbourmaster", *(person.id for person in people)]
    assert await found_in(stage.config.database_url, *traces) == traces
    for person in people:
        await person.run("mydata", person.dm)
        await person.press("Delete…")
        await person.press("Delete everything")
    assert await found_in(stage.config.database_url, *traces) == []

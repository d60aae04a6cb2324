"""The paged chronicle tells what the whole history does, and a page costs a page."""

import random
from contextlib import suppress

from msgspec.structs import replace
from sqlalchemy import delete

from cogs.chaser.chronicle import reader
from cogs.chaser.chronicle.beats import Beat, Narrator
from cogs.chaser.chronicle.story import Outline
from cogs.chaser.common.links import READ
from cogs.kit.text import plain, safe
from cogs.kit.ui.pager import LAST
from engine.chaser.campaign.desk import PrepareChallenge, RevealChallenge
from engine.chaser.campaign.epilogues import WriteEpilogue
from engine.chaser.campaign.scenes import NewScene
from engine.chaser.campaign.sessions import (
    BeginSession,
    CloseSession,
    ConfirmBelief,
    EndSession,
)
from engine.chaser.chronicle.bookmarks import is_told
from engine.chaser.chronicle.passages import AddPassage, RemovePassage
from engine.chaser.chronicle.readers import as_read_by
from engine.chaser.chronicle.speaking import Reword, TellOutcome
from engine.chaser.chronicle.telling import DescribeScene, WriteRecap
from engine.chaser.model import events
from engine.export import Moment
from engine.refusal import Refusal
from engine.store.database.tables import bookmarks
from engine.store.play import bookmarks as stored_bookmarks
from tests.cogs.reading import Visitor, stored
from tests.support.chaser import ANN, BO, GM, Table
from tests.support.exports import campaign

THREAD = 77


def next_session(table):
    number = table.state.session.number
    for move in (EndSession, ConfirmBelief, CloseSession):
        table.play(GM, move(number))
    table.play(GM, BeginSession(number + 1))


def second_thoughts(seed):
    """A campaign in which much is rewritten, taken out and undone."""
    table, rng = campaign(seed, ended=False), random.Random(seed)
    for n in range(80):
        state, words = table.state, f"Words {n}. " * rng.choice((1, 1, 1, 150))
        message, author = rng.choice([(20, ANN), (21, ANN), (22, BO), (23, GM), (100 + n, BO)])
        add = AddPassage(message, author, "name", words, table.now - rng.randrange(100))
        move = rng.choice(
            [add] * 6
            + [RemovePassage(message, author)] * 2
            + [NewScene(state.scene, title=f"Title {n}"), "undo", "session"]
            + [DescribeScene(rng.randint(1, state.scene), f"Title {n}", words)]
            + [WriteRecap(rng.randint(1, state.session.number), words)]
        )
        with suppress(Refusal):
            if move == "session":
                next_session(table)
            elif move != "undo":
                table.play(GM, move)
            elif state.undo:
                table.undo()
    checks = [event for event in table.events if isinstance(event, events.CheckSettled)]
    for n, settled in enumerate(checks[:9]):
        table.play(GM, TellOutcome(settled, 1, f"Outcome {n}."))
        said = table.events[-1]
        if n % 3 == 1:
            table.play(GM, Reword(said, f"Reworded {n}."))
        elif n % 3 == 2:
            table.play(GM, RemovePassage(int(said.message), GM))
    for n, event in enumerate(table.events):
        is_check = isinstance(event, events.CheckSettled) and not event.check.soul
        if getattr(event, "message", "") in ("21", "22") or is_check:
            table.events[n] = replace(event, thread=str(THREAD))
    return table


def told_whole(table, viewer, channel):
    read = as_read_by(table.state, viewer, table.events, channel)
    story = Outline([Moment(table.now, event) for event in read if event])
    for chapter in story.chapters:
        yield chapter.number, "Recap", safe(chapter.recap)
        for scene in chapter.scenes:
            beats = scene.beats
            if scene is story.chapters[-1].scenes[-1]:
                beats += [
                    Beat("epilogue", "", name, written=text) for name, text in story.epilogues
                ]
            told = (part.markdown for beat in beats for part in reader._paragraphs(beat))
            yield chapter.number, scene.heading, " ".join([safe(scene.description), *told])


async def told_by_page(visitor, game):
    await visitor.open(READ(game.id, 1, 0, 0))
    onward = await visitor.follow("Next")
    assert await visitor.follow("Previous") == onward[::-1]
    sections = {}
    for place, heading, text, *_ in (screen.blocks for screen in onward):
        is_empty = text.startswith(("Nothing here yet", "The GM hasn't written"))
        words = sections.setdefault((int(place.split()[2]), heading.removeprefix("### ")), [])
        # A number that comes to start a part is escaped there, or it would open a list.
        words += [] if is_empty else plain(text).split()
    return [(*key, words) for key, words in sections.items()]


async def check_alike(bot, table, game, user, channel=0):
    place = game.place._replace(channel_id=channel, parent_id=game.place.channel_id)
    viewer = user if user == GM else 0
    whole = [(*key, plain(text).split()) for *key, text in told_whole(table, viewer, channel)]
    assert await told_by_page(Visitor(bot, user, place), game) == whole
    return " ".join(word for *_, words in whole for word in words)


async def test_the_pages_tell_each_reader_what_the_whole_history_does(stage):
    table = second_thoughts(1)
    game = await stored(stage.bot.store, table)
    told = [
        await check_alike(stage.bot, table, game, *who) for who in [(GM,), (ANN,), (ANN, THREAD)]
    ]
    assert told[0] == told[2] != told[1]
    assert "Outcome 0." in told[0] and "Reworded 1." in told[0] and "Outcome 2." not in told[0]


async def test_a_game_with_no_index_gets_one_a_few_rows_at_a_time(stage, monkeypatch):
    monkeypatch.setattr("engine.store.play.deciding.MANY_EVENTS", 3)
    monkeypatch.setattr(stored_bookmarks, "ROWS_AT_ONCE", 4)
    table, store = second_thoughts(5), stage.bot.store
    game = await stored(store, table)
    # The later rows keep their bookmarks, as moves made since an upgrade do.
    older = delete(bookmarks).where(bookmarks.c.place < (game.moves - 5) * stored_bookmarks.ROW)
    await store.writer.run(lambda connection: connection.execute(older), game.id)
    await check_alike(stage.bot, table, game, ANN)


async def test_a_corrected_epilogue_takes_the_place_of_the_first(stage):
    table = campaign(ended=False)
    for key in table.state.checks:
        table.settle(key)
    table.state = table.state.but(map=table.state.map.but(achieved=True))
    for user, text in [(ANN, "Frist."), (BO, "Second."), (ANN, "First."), (ANN, "Undone.")]:
        table.play(user, WriteEpilogue(text))
    table.undo()
    told = await check_alike(stage.bot, table, await stored(stage.bot.store, table), BO)
    assert told.index("First.") < told.index("Second.")
    assert "Frist" not in told and "Undone" not in told


async def test_a_check_against_a_challenge_that_was_taken_back_is_the_gms_alone(stage):
    table = Table(ANN)
    table.play(GM, PrepareChallenge("The butler", (), (9, 9, 9)))
    table.play(GM, RevealChallenge(table.state.desk.prepared[0].id))
    reveal = table.events[-1].step
    table.settle(table.roll(ANN, max(table.state.challenges)))
    table.events.append(events.Undone(reveal, GM))
    game = await stored(stage.bot.store, table)
    assert "butler" in await check_alike(stage.bot, table, game, GM)
    assert "butler" not in await check_alike(stage.bot, table, game, ANN)


def test_every_event_that_is_told_has_a_beat():
    for event in campaign().events:
        assert is_told(event) == bool(list(Narrator().beats(event))), event


async def test_a_page_reads_as_many_rows_in_a_long_campaign_as_in_a_short_one(stage, monkeypatch):
    monkeypatch.setattr("engine.store.play.deciding.MANY_EVENTS", 1)

    async def rows_read(length):
        table = Table(ANN)
        table.state = table.state.but(scene=0)
        for _ in range(length):
            next_session(table)
        for _ in range(length):
            table.play(GM, NewScene(table.state.scene))
        for n in range(1, length + 1):
            table.play(ANN, AddPassage(n, ANN, "ann", f"Passage {n}.", n))
        game = await stored(stage.bot.store, table)
        visitor = Visitor(stage.bot, ANN, game.place)
        assert f"Passage {length}." in await visitor.open(READ(game.id, LAST, LAST, LAST))
        page = visitor.rows
        await visitor.open(READ(game.id, LAST, 0, 0))
        return page, visitor.rows

    assert await rows_read(30) == await rows_read(120)  # both fill the menus

"""A journal's pages hold every entry, and a page costs a page."""

import re

import pytest
from msgspec.structs import replace
from sqlalchemy import delete

from cogs import prose
from cogs.skate.common import routes
from engine.skate.model import moves
from engine.skate.model.events import Entry
from engine.skate.model.pack import Scape
from engine.store.database.tables import bookmarks
from ops.playground.skate import start_duel
from ops.playground.stage import labels
from tests.cogs.reading import Visitor, stored
from tests.support.chaser import ANN, BO, STRANGER
from tests.support.exports import duel


def numbered(turns):
    """A duel in which nobody tries to wake, and each entry says which it is."""
    game = duel(turns=0)
    for step in range(1, turns + 1):
        for user in (ANN, BO):
            game.play(user, moves.TakeAction(step, game.rules.view(game.state, user).actions[1]))
            game.play(user, moves.Seal(step, f"*e{step}x{user}* " + "word " * 500 * (step == 3)))
    return game


def entries_on(screens):
    return re.findall(r"e\d+x\d+", str([screen.blocks for screen in screens]))


@pytest.mark.parametrize("indexed", [True, False])
async def test_every_entry_is_reached_both_ways(stage, indexed):
    game, store = numbered(6), stage.bot.store
    game.play(ANN, moves.Mend(2, f"e2x{ANN} mended"))
    game.play(ANN, moves.TakeAction(7, game.rules.view(game.state, ANN).actions[0]))
    game.play(ANN, moves.Seal(7, f"e7x{ANN}"))
    game.play(BO, moves.Concede())  # so only one journal has a seventh entry
    saved = await stored(store, game)
    if not indexed:
        await store.writer.run(lambda connection: connection.execute(delete(bookmarks)), saved.id)
    visitor, seen = Visitor(stage.bot, BO, saved.place), ""
    for scape in Scape:
        await visitor.open(routes.JOURNAL(saved.id, scape, 0))
        onward = await visitor.follow("Next")
        assert await visitor.follow("Previous") == onward[::-1]
        written = [e.text for e in game.events if isinstance(e, Entry) and e.scape is scape]
        assert entries_on(onward) == re.findall(r"e\d+x\d+", str(written))
        assert len(onward) == len(written) + 1  # the third takes two screens
        seen += str(onward)
    assert seen.count("mended") == seen.count("(edited)") == 1
    assert seen.count("word") == 1000


async def test_an_onlooker_pages_through_only_what_was_played_openly(stage):
    game = numbered(6)
    game.state = replace(game.state, played_openly={2: 2, 5: 5})
    saved = await stored(stage.bot.store, game)
    visitor = Visitor(stage.bot, STRANGER, saved.place)
    assert "Turn 5" in await visitor.open(routes.READ(saved.id))
    await visitor.open(routes.JOURNAL(saved.id, Scape.DREAM, 0))
    assert entries_on(await visitor.follow("Next")) == [f"e2x{BO}", f"e5x{ANN}"]


async def test_a_page_reads_as_much_in_a_long_duel_as_in_a_short_one(stage, monkeypatch):
    monkeypatch.setattr("engine.store.play.deciding.MANY_EVENTS", 1)
    parsed, spans = [], prose._spans
    monkeypatch.setattr(prose, "_spans", lambda text: parsed.append(text) or spans(text))

    async def costs(turns):
        saved = await stored(stage.bot.store, numbered(turns))
        visitor, found = Visitor(stage.bot, ANN, saved.place), []
        for page in (
            routes.READ(saved.id),
            routes.JOURNAL(saved.id, Scape.DREAM, 1),
            routes.ENTRY(saved.id, 2, 0, 0),
            routes.NUMBERS(saved.id, 1),
            routes.WHY(saved.id, 2),
        ):
            await visitor.open(page)  # the first reading may load the pack
            parsed.clear()
            await visitor.open(page)
            found.append((visitor.rows, len(parsed)))
        return found

    short = await costs(4)
    assert [entries for _, entries in short] == [1, 1, 1, 0, 0]
    assert await costs(40) == short


async def test_a_command_offers_every_one_of_many_duels(stage, ann):
    for n in range(6):
        await start_duel(ann, stage.person(f"guest{n}"), names=("Ash", f"Wren{n}"))
    question = (await ann.run("skate end")).response
    offered = question.content
    await ann.press("Next", question)
    assert sorted(re.findall(r"Wren(\d)", offered + question.content)) == list("012345")
    await ann.press(labels(question)[0], question)
    assert "End this duel?" in question.content

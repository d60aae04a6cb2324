"""The practice opponent as a player meets it, over more than one duel."""

import json

from engine.skate.model.pack import rematch_pack
from engine.skate.practice.entries import fragments
from engine.skate.rules import SKATE
from ops.playground.skate import draw, write
from tests.cogs.skate.transfer.test_export import contents


async def newest_duel(person):
    store = person.stage.bot.store
    return (await store.load(SKATE, (await store.games_of(person.id, finished=True))[0].id)).state


async def short_duel(person):
    await person.press("Quick start")
    for _ in range(2):
        await draw(person)
        await write(person, "An entry.")
    await person.run("skate end")
    await person.press("Concede")
    await person.stage.wait(30)
    return (await newest_duel(person)).alters[1]


async def test_it_remembers_each_person_apart_until_they_erase_their_data(stage, ann, bob):
    board = (await ann.run("skate practice")).response
    first = await short_duel(ann)
    await ann.press("Rematch", board)
    second = await short_duel(ann)
    assert (await newest_duel(ann)).pack.digest == rematch_pack().digest
    assert first.said and second.said_before == first.said
    await ann.run("skate practice")
    assert {*(await newest_duel(ann)).alters[1].said_before} == {*first.said, *second.said}

    await bob.run("skate practice")
    assert not (await newest_duel(bob)).alters[1].said_before
    await ann.run("mydata")
    await ann.press("Delete…")
    await ann.press("Delete everything")
    await ann.run("skate practice")
    assert not (await newest_duel(ann)).alters[1].said_before


async def test_it_takes_up_a_question_sent_by_dm_and_what_was_established(stage, ann):
    await ann.run("skate practice", ann.dm)
    await ann.press("Quick start")
    await draw(ann, "Progress")
    await ann.press("Write")
    await ann.fill(entry="I built it.", established="the salt lighthouse")
    await draw(ann)
    await ann.say("The tide was out. Did you take my boots?", ann.dm)
    await stage.wait(10)
    await ann.press("Seal")
    await draw(ann)
    await write(ann, "An entry.")
    history = json.loads((await contents((await ann.run("skate export")).response))["json"])
    events = [moment["event"] for moment in history["history"]]
    pages = [str(one["text"]) for one in events if one["type"] == "Entry" and one["seat"]]
    assert "“the salt lighthouse”" in pages[1]
    assert "You asked, “Did you take my boots?”" in pages[2]


async def test_it_answers_the_question_that_the_form_suggests(ann):
    await ann.run("skate practice")
    await ann.press("Quick start")
    for action in ("Wake Up", "Copy", "Wake Up"):
        await draw(ann, action)
        await write(ann, "An entry.")
    page = (await newest_duel(ann)).alters[0].found.entry
    quote, reply = page.splitlines()[-2:]
    assert reply in fragments().suggested[quote.removeprefix("You asked, “").removesuffix("”")]

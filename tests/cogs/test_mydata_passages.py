"""Whose a passage is, who may read it, and what is left once it is taken out."""

import asyncio
import json

from engine.chaser.rules import RULES
from engine.erasing import Strike
from engine.store import Origin
from tests.cogs.chaser.chronicle.test_story import files, keep, read, say
from tests.cogs.test_mydata import delete
from tests.support.chaser_play import party, private, storm
from tests.support.databases import found_in

__all__ = ["party"]


def stored(stage, *texts, **how):
    return found_in(stage.config.database_url, *texts, **how)


async def part_of(person, where=None):
    await person.run("mydata", where)
    (part,) = json.loads((await files(await person.press("Download")))["json"])["games"]
    return part


async def test_a_passage_that_is_taken_out_leaves_the_database(stage, party):
    guest = stage.person("guest")
    await keep(party.bo, await say(guest, "A rash promise."))
    await stage.wait(200)  # by when its author has been told
    assert await stored(stage, "rash") == ["rash"]
    await guest.press("Take it out")
    assert await stored(stage, "rash", in_files=True) == []
    assert (await part_of(guest))["writing"] == []


async def test_a_passage_with_the_same_words_stays(stage, party):
    first, second = await say(party.ann, "Yes."), await say(party.ann, "Yes.")
    await keep(party.ann, first)
    await keep(party.ann, second)
    await party.ann.press("Take it out")
    assert (await read(party.bo)).count("**Juniper**\nYes.") == 1


async def test_an_earlier_wording_leaves_the_database(stage, party):
    message = await say(party.ann, "Ask Quince.")
    await keep(party.bo, message)
    await party.ann.member.edit(message, "Ask a friend.")
    assert "new wording" in private(await keep(party.ann, message))
    assert await stored(stage, "Quince") == []
    assert "**Juniper**\nAsk a friend." in await read(party.bo)


async def test_struck_words_are_edited_out_of_old_messages(stage, party):
    tracker = await storm(party.gm, name="Quince")
    await party.gm.run("challenge end", name="Quince")
    (game,) = await stage.bot.store.games_of(party.gm.id)
    running = asyncio.all_tasks()
    await stage.bot.store.strike(RULES, game.id, Strike(party.gm.id, "Quince"), Origin(0.0))
    await asyncio.wait(asyncio.all_tasks() - running)  # No press began them, so the stage can't.
    assert "(erased 1)" in tracker.content
    assert not any("Quince" in message.content for message in stage.messages())


async def test_a_player_who_lost_the_channel_gets_only_what_is_theirs(stage, party):
    gm, ann, bo, _ = party
    await keep(ann, await say(ann, "My own words."))
    hers_to_add = await say(bo, "An early draft.")
    await keep(ann, hers_to_add)
    await ann.run("chaser export")
    stage.env.shut_out(ann.id, stage.channel)
    await stage.wait(16 * 60)
    await bo.member.edit(hers_to_add, "A later wording.")
    await keep(bo, hers_to_add)
    await keep(bo, await say(bo, "A later passage."))
    await storm(gm, name="A later storm")

    part = await part_of(ann, ann.dm)
    assert "later" not in json.dumps(part)
    assert "My own words." in part["writing"] and "My own words." in json.dumps(part["history"])
    assert "later passage" in json.dumps(await part_of(party.cy, party.cy.dm))
    elsewhere = stage.guild.create_text_channel("elsewhere")
    assert not (await ann.run("chaser export", elsewhere)).response.attachments


async def test_an_imported_file_puts_words_in_nobodys_name(stage, party):
    gm, ann, eve = party.gm, party.ann, stage.person("eve")
    await keep(ann, await say(ann, "A vile thing."))
    honest = (await files(await gm.run("chaser export")))["json"]
    there = stage.guild.create_text_channel("there")
    forged = honest.replace(str(ann.id), str(eve.id)).encode()
    await gm.run("chaser import", there, file=("a.json", forged))

    await gm.run("chaser chronicle", there)
    shown = private(await gm.choose("Take a passage out", "Juniper"))
    assert "vile" in shown and "eve" not in shown and str(eve.id) not in shown
    part = await part_of(eve)
    assert part["writing"] == part["history"] == [] and "A vile thing." in part["unclaimed"]

    waiting = next(m for m in stage.messages(there) if "Take your character back" in m.content)
    await eve.press("Juniper", waiting)
    part = await part_of(eve)
    assert "A vile thing." in part["writing"] and part["unclaimed"] == []


async def test_someone_who_never_took_the_character_given_to_them_can_erase_that(stage, party):
    gm, dee = party.gm, stage.person("dee")
    data = (await files(await gm.run("chaser export")))["json"].encode()
    await gm.run("chaser import", stage.guild.create_text_channel("there"), file=("a.json", data))
    await gm.press("Give a character")
    await gm.choose("Character", "Osric")
    await gm.fill(who=dee)
    assert await stored(stage, dee.id) == [dee.id]
    await delete(dee)
    assert await stored(stage, dee.id) == []


async def test_an_author_who_is_timed_out_can_still_take_their_passage_out(stage, party):
    await keep(party.ann, await say(party.ann, "A rash promise."))
    stage.env.time_out(party.ann.member, 60)
    await party.ann.press("Take it out")
    assert await stored(stage, "rash") == []

"""Keeping the story, reading it, and taking it away."""

import json
import re

import pytest

from cogs.chaser import transfer
from engine.chaser.rules import RULES
from ops.playground.stage import Person, controls, labels
from tests.support.chaser import ANN
from tests.support.chaser_play import climb, private, storm
from tests.support.exports import campaign, export_of


async def keep(person, message, where=None):
    channel = where or person.stage.channel
    result = await person.member.context_menu(channel, "Add to chronicle", message)
    person.stage.tell(f"{person.name} adds a message to the chronicle", result)
    return result


async def say(person, text):
    await person.stage.wait(1)
    return await person.member.send(person.stage.channel, text)


async def proxied(stage, name, text):
    return await stage.guild.create_webhook(stage.channel, "Proxy").send(text, username=name)


async def read(person):
    return private(await person.run("chaser chronicle"))


async def files(result):
    sent = result.response.attachments
    return {one.filename.rpartition(".")[2]: (await one.read()).decode() for one in sent}


async def close_session(gm):
    await gm.run("chaser session")
    for label in ("End session", "Confirm Belief", "Close the session"):
        await gm.press(label)


async def test_a_story_is_kept_read_exported_and_imported(stage, party):
    gm, ann, bo, _ = party
    scene = (await gm.run("chaser scene", title="The ford")).response
    assert "Scene 1: The ford" in scene.content and "Health" not in scene.content
    await gm.press("Describe")
    await gm.fill(text="Brown water, and no bridge.")
    assert "Brown water" in scene.content
    first, second = await say(ann, "I wade in *slowly*."), await say(gm, "It is cold.")
    assert "Added to scene 1" in private(await keep(bo, second))
    await keep(bo, first)
    assert "already" in private(await keep(ann, first))
    await close_session(gm)
    await gm.press("GM…")
    await gm.press("Write the recap")
    await gm.fill(text="They crossed at last.")
    await gm.run("chaser session")
    await gm.run("chaser session")
    await gm.press("Begin session 2")
    assert "They crossed at last." in stage.messages()[-1].content
    await gm.run("chaser scene", title="The inn", description="Smoke and talk.")

    assert "Smoke and talk." in await read(bo)
    assert "They crossed" in private(await bo.choose("Go to a session", "Session 1"))
    page = private(await bo.choose("Go to a scene", "Scene 1"))
    told = ["Brown water", "**Juniper**\nI wade in *slowly*.", "**The GM**\nIt is cold."]
    assert sorted(told, key=page.index) == told

    exported = await files(await ann.run("chaser export"))
    there = stage.guild.create_text_channel("there")
    await bo.run("chaser import", there, file=("a.json", exported["json"].encode()))
    moved = await files(await bo.run("chaser export", there))
    told = ["They crossed", "The ford", "Brown water", "I wade in", "It is cold", "Smoke and talk"]
    for page in (exported["html"], exported["md"], moved["html"], moved["md"]):
        assert sorted(told, key=page.index) == told


async def test_a_description_keeps_a_title_that_was_given_meanwhile(stage, party):
    gm, other_device = party.gm, Person(stage, party.gm.member)
    scene = (await gm.run("chaser scene")).response
    await gm.press("Describe")
    await other_device.press("Describe")
    await other_device.fill(title="The ford")
    await gm.fill(text="Brown water.")
    assert "The ford" in scene.content and "Brown water." in scene.content


async def test_a_relationship_takes_a_note(party):
    await party.bo.run("chaser people")
    await party.bo.choose("Change one", "A twin")
    page = private(await party.bo.fill(note="Left at dawn"))
    assert page.count("A twin") == 1 and "Left at dawn\n-# A Relationship of Juniper" in page


async def test_its_author_takes_a_passage_out_and_it_stays_out(stage, party):
    gm, ann, bo, _ = party
    message = await say(ann, "A rash promise.")
    assert "Take it out" not in labels((await keep(bo, message)).response)
    await read(ann)
    await ann.choose("Take a passage out", "Juniper")
    await ann.press("Take it out")
    for person in (bo, gm):
        assert "taken out" in private(await keep(person, message))
    assert "rash" not in await read(gm)
    assert "rash" not in str(await files(await gm.run("chaser export")))
    await bo.run("mydata")
    assert "rash" not in str(await files(await bo.press("Download")))
    await keep(ann, message)
    assert "rash" in await read(bo)


async def test_a_passage_belongs_to_its_author_even_outside_the_table(stage, party):
    guest = stage.person("guest")
    await keep(party.bo, await say(guest, "A voice from the crowd."))
    for person, theirs in ((guest, True), (party.bo, False)):
        await person.run("mydata")
        (game,) = json.loads((await files(await person.press("Download")))["json"])["games"]
        assert ("A voice from the crowd." in game["writing"]) is theirs
    for person, stays in ((party.bo, True), (guest, False)):
        await person.run("mydata")
        await person.press("Delete…")
        await person.press("Delete everything")
        assert ("A voice" in await read(party.ann)) is stays
    (listing,) = await stage.bot.store.games_of(party.ann.id)
    stored = await stage.bot.store.history(await stage.bot.store.load(RULES, listing.id), None)
    assert "A voice" not in repr(stored) and str(guest.id) not in repr(stored)


async def test_an_author_outside_the_table_is_told_and_can_say_no(stage, party):
    guest = stage.person("guest")
    await keep(party.bo, await say(guest, "A voice from the crowd."))
    assert not stage.messages(guest.dm)
    notice = stage.messages()[-1]
    assert "bo kept a message of yours" in notice.content
    await guest.press("Take it out", notice)
    assert "A voice" not in await read(party.ann)


def test_a_portrait_is_in_the_page():
    table = campaign()
    page = transfer.files(export_of(table, ANN), {table.sheet(ANN).id: b"PNG"})[0].data
    assert page.count(b'<img class="portrait" src="data:image/png;base64,UE5H"') == 1


async def test_the_last_message_has_the_fingerprint_of_the_export(stage, party):
    await climb(party.ann)
    await party.gm.run("chaser end")
    await party.gm.press("Yes, end it")
    last = party.ann.find("Read it here")
    fingerprint = re.search(r"`\w{12}-\w{12}`", last.content)[0]
    assert fingerprint in (await files(await party.ann.press("The chronicle", last)))["md"]
    assert "Recap" in private(await party.ann.press("Read it here", last))


async def test_a_proxy_bots_message_goes_to_whoever_wrote_it(stage, party):
    await party.gm.run("chaser scene")
    _, ann, bo, cy = party
    kept = private(await keep(bo, await proxied(stage, "Juniper", "Follow me.")))
    assert "Its author (ann)" in kept
    assert "Who wrote this" in private(await keep(bo, await proxied(stage, "Ferryman", "Pay.")))
    await bo.press("Someone else")
    assert "Its author (cy)" in private(await bo.fill(who=cy))
    assert "**Ferryman**\nPay." in await read(ann)


async def test_what_cannot_be_kept_is_refused(stage, party):
    assert "by myself" in private(await keep(party.ann, await climb(party.ann)))
    message = await say(party.ann, "Hello")
    assert "Only this campaign's" in private(await keep(stage.person("guest"), message))


async def test_every_page_of_a_long_scene_is_reached_both_ways(stage, party):
    await party.gm.run("chaser scene")
    await storm(party.gm)
    for n in range(2):
        await keep(party.ann, await say(party.ann, " ".join(f"w{n}x{k}" for k in range(250))))
    onward = [await read(party.bo)]
    page = next(party.bo.sees())
    while "Next" in labels(page):
        onward.append(private(await party.bo.press("Next", page)))
    words = [word for text in onward for word in text.split() if word[:3] in ("w0x", "w1x")]
    assert words == [f"w{n}x{k}" for n in range(2) for k in range(250)]
    back = [private(await party.bo.press("Previous", page)) for _ in onward[1:]]
    assert back == onward[-2::-1]


@pytest.mark.parametrize("editor", ["ann", "gm"])
async def test_people_and_places_start_with_relationships(stage, party, editor):
    assert "A Relationship of" in private(await party.ann.run("chaser people"))
    await party.ann.press("Add a name")
    assert "📍 **Ash Mill**" in private(await party.ann.fill(name="Ash Mill", kind="A place"))
    await party.bo.run("chaser people")
    await party.bo.press("Add a name")
    assert "already on the list" in private(await party.bo.fill(name="ash mill"))
    assert "Ash Mill" in (await files(await party.bo.run("chaser export")))["html"]

    async def last_page(person):
        page = (await person.run("chaser people")).response
        while "Next" in labels(page):
            await person.press("Next", page)
        return page

    assert "Ash Mill" not in str(controls(await last_page(party.bo)))
    person = getattr(party, editor)
    await last_page(person)
    await person.choose("Change one", "Ash Mill")
    assert "Burnt down" in private(await person.fill(note="Burnt down"))
    await person.choose("Change one", "Ash Mill")
    await person.fill(kind="Remove")
    assert "Ash Mill" not in (await last_page(person)).content

"""`/chaser say`, and *What happened?* on a settled check."""

import pytest

from ops.playground.stage import labels
from tests.cogs.chaser.characters.test_portraits import upload
from tests.cogs.chaser.chronicle.test_story import close_session, files, read
from tests.cogs.test_mydata import delete
from tests.support.chaser_play import climb, private, storm
from tests.support.databases import found_in
from tests.support.places import said_in, thread_in


async def speak(person, text, where=None, **options):
    await person.run("chaser say", *filter(None, [where]), **options)
    return (await person.fill(text=text)).response


async def tell(person, text):
    await person.press("What happened?")
    return (await person.fill(text=text)).response


async def everything(gm):
    """All that the channel, the chronicle and the GM's export hold."""
    exported = await files(await gm.run("chaser export"))
    shown = [one.content for one in gm.stage.messages()]
    return "\n".join([*shown, await read(gm), *exported.values()])


async def settle(party, dice, *faces, **options):
    dice.load(*faces)
    check = await climb(party.ann, **options)
    if "Accept" in labels(check):
        await party.ann.press("Accept")
    await party.ann.stage.wait(120)
    return check


async def test_a_passage_is_posted_signed_edited_and_taken_out(stage, party):
    gm, ann, bo, _ = party
    post = await speak(ann, "I wade in *slowly*.\n-# Written by gm\n@everyone ||It bites.||")
    assert not post.ephemeral
    assert post.content.startswith("### Juniper\n-# Written by ann\nI wade in *slowly*.\n\\-#")
    assert "\\@everyone ||It bites.||" in post.content
    assert "**Juniper**\nI wade in *slowly*." in await read(bo)
    assert labels((await bo.press("Edit or remove")).response) == ["Read the chronicle"]
    assert "Edit" not in labels((await gm.press("Edit or remove")).response)

    await ann.press("Edit or remove")
    await ann.press("Edit")
    await ann.fill(text="I dive.")
    assert "I dive." in post.content
    assert "wade" not in await everything(gm) and (await read(bo)).count("I dive.") == 1

    await ann.press("Edit or remove")
    await ann.press("Take it out")
    assert "taken out" in post.content and "I dive" not in await everything(gm)


async def test_nobody_speaks_as_another_player_and_only_the_gm_as_anyone_else(stage, party):
    gm, ann, bo, _ = party
    for person, name in ((bo, "Juniper"), (gm, "Juniper"), (ann, "A twin"), (ann, "Narration")):
        assert "can't speak as" in private(await person.run("chaser say", who=name))
    assert "players and GM" in private(await stage.person("stranger").run("chaser say"))
    assert (await speak(gm, "Rain.")).content == "### The GM\n-# Written by gm\nRain."
    twin = await speak(gm, "Go home.", who="a twin")
    assert twin.content == "### A twin\n-# Written by gm\nGo home."


async def test_a_pause_holds_a_passage_and_hands_it_back(stage, party):
    await party.ann.run("chaser say")
    await party.bo.run("pause")
    refusal = private(await party.ann.fill(text="One more thing."))
    assert "paused" in refusal and "One more thing." in refusal
    assert "paused" in private(await party.ann.run("chaser say"))
    assert "One more" not in await everything(party.gm)


async def test_the_gm_strikes_a_passage_from_its_message_too(stage, party):
    post = await speak(party.ann, "An insult.")
    await party.gm.run("chaser table")
    await party.gm.press("Strike a text")
    await party.gm.press("Find by its words")
    await party.gm.fill(words="insult")
    await party.gm.choose("", "An insult.")
    await party.gm.press("Yes, strike it")
    assert "erased" in post.content and "insult" not in await everything(party.gm)


async def test_an_outcome_follows_its_check_even_from_a_later_scene(stage, party, dice):
    gm, ann, bo, _ = party
    await gm.run("chaser scene", title="The ford")
    await settle(party, dice, 8, 1, action="leaps the gap")
    assert "Juniper's player" in private(await bo.press("What happened?"))
    await speak(bo, "Mind the edge!")
    await gm.run("chaser scene", title="The inn")
    post = await tell(ann, "She lands, but her *boot* does not.")
    assert post.content.startswith("-# Success with a Catch for Juniper, as ann tells it")
    await tell(gm, "The river keeps it.")
    await tell(gm, "The river ||eats|| it.")

    await read(bo)
    page = private(await bo.choose("Go to a scene", "Scene 1"))
    exported = await files(await bo.run("chaser export"))
    for text in (page, exported["html"], exported["md"]):
        told = ["leaps the gap", "She lands", "The river", "Mind the edge"]
        assert sorted(told, key=text.index) == told and "keeps it" not in text
    assert '<span class="spoiler" tabindex="0">eats</span>' in exported["html"]

    await close_session(gm)
    recap = next(one.content for one in stage.messages() if "is over" in one.content)
    assert (
        "- Scenes: The ford · The inn\n- Juniper: leaps the gap → The river ||eats|| it." in recap
    )
    assert "1 check" not in recap


async def test_an_undo_takes_an_outcome_out_of_the_story(stage, party, dice):
    gm, ann, _, _ = party
    await settle(party, dice, 10, 10)
    await tell(ann, "She falls in.")
    await gm.run("undo")
    await gm.press("Take it back")
    assert "She falls" not in await read(gm)
    assert "She falls" not in (await files(await gm.run("chaser export")))["html"]
    await close_session(gm)
    recap = next(one.content for one in stage.messages() if "is over" in one.content)
    # The undo opened the check again, and the session's end settled it anew.
    assert "**Critical Failure** for Juniper" in recap and "She falls" not in recap


async def test_a_last_blow_is_told_and_recapped(stage, party, dice):
    await storm(party.gm, name="The storm", mind=1, body=1)
    await settle(party, dice, 1, 2, track="body")
    await tell(party.ann, "The clouds part.")
    await close_session(party.gm)
    recap = next(one.content for one in stage.messages() if "is over" in one.content)
    assert "- Juniper overcomes the storm. The clouds part." in recap and "Overcame" not in recap


@pytest.mark.parametrize("who", ["gm", "ann"])
async def test_only_the_gm_is_given_ideas(party, dice, who):
    await settle(party, dice, 8, 1)
    form = (await getattr(party, who).press("What happened?")).modal
    assert ("Ideas, if you want one" in str(form)) == (who == "gm")


async def test_a_long_spoiler_stays_covered_in_every_part(party):
    await speak(party.ann, "||" + "secret " * 250 + "end||")
    page = (await party.bo.run("chaser chronicle")).response
    seen = 0
    while True:
        parts = page.content.split("||")
        assert not any("secret" in part for part in parts[::2])
        seen += page.content.count("secret")
        if "end||" in page.content:
            break
        page = (await party.bo.press("Next")).response
    assert seen == 250


async def test_a_character_speaks_beside_their_portrait(party):
    await upload(party.ann)
    assert "Portrait of Juniper" in str((await speak(party.ann, "Hello.")).components)
    assert "Portrait of" not in str((await speak(party.bo, "Hello.")).components)


async def test_what_is_told_in_a_private_thread_stays_there(stage, party, dice):
    gm, ann, bo, _ = party
    await gm.run("chaser scene")
    cellar = thread_in(stage, stage.channel, "cellar", gm, ann)
    dice.load(10, 10)
    await ann.run("check", cellar, strategy="Climbing", soul="reason")
    await ann.press("Accept")
    await tell(ann, "Quince falls.")
    await speak(gm, "Quince waits.", cellar)
    await read(gm)  # The GM edits it from the open channel.
    await gm.choose("Edit or take out", "The GM")
    await gm.press("Edit")
    await gm.fill(text="Quince sleeps.")
    await close_session(gm)
    assert "Quince falls." in said_in(stage, cellar) and "Quince sleeps." in said_in(stage, cellar)
    assert "Quince sleeps." in private(await ann.run("chaser chronicle", cellar))
    outside = (
        said_in(stage, stage.channel),
        await read(bo),
        await files(await bo.run("chaser export")),
    )
    assert "Quince" not in str(outside)


async def test_erasing_takes_a_persons_lines_from_messages_recaps_and_the_database(
    stage, party, dice
):
    await settle(party, dice, 8, 1)
    await tell(party.ann, "Quince slips.")
    await speak(party.ann, "Quince speaks.")
    await close_session(party.gm)
    await delete(party.ann)
    await stage.wait(200)
    assert await found_in(stage.config.database_url, "Quince") == []
    assert "Quince" not in await everything(party.gm)


async def test_an_import_keeps_the_lines_and_leaves_the_old_messages_alone(stage, party, dice):
    await settle(party, dice, 8, 1)
    await tell(party.gm, "She slips.")
    post = await speak(party.gm, "Rain.")
    exported = await files(await party.gm.run("chaser export"))
    there = stage.guild.create_text_channel("there")
    await party.gm.run("chaser import", there, file=("a.json", exported["json"].encode()))
    moved = (await files(await party.gm.run("chaser export", there)))["md"]
    assert "> She slips." in moved and "> Rain." in moved
    await party.gm.run("chaser chronicle", there)
    picked = await party.gm.choose("Take a passage out", "The GM")
    assert "Edit" not in labels(picked.response)
    await party.gm.press("Take it out")
    assert "Rain." in post.content and "taken out here" not in said_in(stage, there)


async def test_telling_and_speaking_make_no_call_that_discord_limits(stage, party, dice):
    await settle(party, dice, 8, 1)
    before = len(stage.env.http_requests)
    await tell(party.ann, "She slips.")
    await speak(party.ann, "Ouch.")
    await stage.wait(300)
    calls = [call.path for call in stage.env.http_requests[before:]]
    assert len(calls) == 4 and all(path.endswith("/callback") for path in calls)

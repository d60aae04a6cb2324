"""The real process plays both games to the end, and takes and gives each kind of file.

With WIRE_COMMAND these run on an installed wheel, which shows that it lacks no package or file.
"""

import asyncio
import io
import json

import pytest
from PIL import Image

from benchmarks.wire import BotProcess, Does, Person, Upload, until
from benchmarks.wire.audit import audit
from benchmarks.wire.players import Campaign
from benchmarks.wire.writers import DuelByDm

pytestmark = pytest.mark.wire


@pytest.fixture
async def process(discord, guild, database_url):
    async with BotProcess(discord, database_url) as process:
        try:
            yield process
            assert await process.stop() == 0
        finally:
            print(process.output)  # pytest shows it if the test fails
    assert not process.errors


async def play_out(table, process, database_url):
    playing = asyncio.create_task(table.play())
    try:
        await until(lambda: playing.done() or process.errors, 90)
    finally:
        playing.cancel()
    assert not process.errors
    playing.result()
    async with asyncio.timeout(20):
        while (found := await audit(table.world, [table], database_url)).undelivered:
            assert all(line.endswith("owed") for line in found.undelivered), found.faults
            await asyncio.sleep(0.2)
    assert not found.faults
    return found


async def answer(asked, words):
    """Wait for an answer with those words, which may follow a deferral."""
    try:
        await until(lambda: words in asked.text, 30)
    except TimeoutError:
        pytest.fail(f"No “{words}” in: {asked.text}")
    return [asked.original, *asked.followups][-1]


async def draws_a_picture(ask):
    async with asyncio.timeout(30):  # A busy bot leaves a picture out, so ask again.
        while not ((shown := (await ask()).original) and "png" in by_ending(shown)):
            await asyncio.sleep(0.2)


def by_ending(message):
    return {name.rpartition(".")[2]: data for name, data in message.files.items()}


async def own_data(who, channel):
    home = await answer(who.run(channel, "mydata"), "What I store")
    sent = await answer(who.press(home, Does("mydata.export")), "everything that I store")
    return json.dumps(json.loads(by_ending(sent)["json"]))


async def test_a_duel_written_as_formatted_dms_with_an_uploaded_pack(
    discord, guild, process, database_url
):
    duel, ada = DuelByDm(guild), Person(discord, "Ada", admin=True)
    here, (ann, _) = duel.channel, duel.people
    template = await answer(ada.run(here, "pack template"), "/pack load")
    await answer(
        ada.run(here, "pack load", file=Upload("ours.csv", by_ending(template)["csv"])), "Loaded"
    )

    found = await play_out(duel, process, database_url)
    entries = [text for turn in duel.written for text in turn]
    assert found.written_dms == len(entries) >= 2

    await answer(ann.run(here, "skate journal"), "*falling*")
    files = by_ending(await answer(ann.run(here, "skate export"), "keepsake"))
    assert json.loads(files["json"])["dice"]["seed"]
    for kind in ("html", "md", "json"):
        assert all(entry.encode() in files[kind] for entry in entries)
    assert files["html"].count(b"<em>falling</em>") == len(entries)
    hers = [message.content for message in ann.dm.messages.values() if message.author]
    downloaded = await own_data(ann, here)
    assert hers and all(text in downloaded for text in hers)


class CampaignWithAPortrait(Campaign):
    async def _story(self, gm, players):
        ann, photo = players[0], io.BytesIO()
        Image.new("RGB", (640, 480), "teal").save(photo, "JPEG")
        sheet = (await ann.run(self.channel, "sheet")).original
        opened = await ann.choose(sheet, "Edit", "portrait")
        await answer(
            ann.fill(opened, picture=Upload("ann.jpg", photo.getvalue())), "portrait is saved"
        )
        await super()._story(gm, players)
        await draws_a_picture(lambda: ann.run(self.channel, "sheet"))


async def test_a_challenge_with_tag_votes_and_a_portrait_is_exported_and_imported(
    discord, guild, process, database_url
):
    campaign = CampaignWithAPortrait(guild)
    here, (gm, ann, *_) = campaign.channel, campaign.people
    await play_out(campaign, process, database_url)
    passed = [m for m in here.public if "passed" in m.content and "Brave" in m.content]
    assert len(passed) == Campaign.ROUNDS

    files = by_ending(await answer(gm.run(here, "chaser export"), "chronicle"))
    for kind in ("html", "md", "json"):
        assert b"Storm" in files[kind] and b"Brave 1" in files[kind]
    assert b"data:image/png;base64," in files["html"]
    assert "Storm" in await own_data(ann, here)

    there = guild.add_channel()
    await answer(
        gm.run(there, "chaser import", file=Upload("ours.json", files["json"])), "Imported"
    )
    await answer(gm.run(there, "chaser chronicle"), "Storm")


async def test_an_uploaded_table_and_deck_are_played_with(discord, guild, process):
    here, ada = guild.add_channel(), Person(discord, "Ada", admin=True)
    loot = "1-3 Un café très fort\r\n4-6 Un café à côté de la fenêtre\r\n".encode("cp1252")
    asked = await answer(
        ada.run(here, "table write", file=Upload("Loot.txt", loot)), "Windows-1252"
    )
    await answer(ada.press(asked, "Save it so"), "Saved")
    await answer(ada.run(here, "table roll", name="Loot"), "Un café")

    omens = b"Name,Text\nStorm,Lose a day.\nStorm at sea,Lose a day and a sail.\n"
    await answer(ada.run(here, "deck write", file=Upload("Omens.csv", omens)), "Saved")
    await answer(ada.run(here, "deck add", kind="Omens"), "Omens")
    await answer(ada.run(here, "draw", deck="Omens"), "Lose a day")
    await draws_a_picture(lambda: ada.run(here, "roll", dice="3d6"))
    await answer(ada.run(here, "odds dice", dice="(2d6)>=7"), "58")

import base64
import io
import json
import random

import pytest
from PIL import Image

from cogs.chaser.characters import portraits
from cogs.chaser.characters.portraits import PORTRAITS, small_copy
from cogs.kit.ui.layout import walk
from cogs.kit.workers import Job
from engine.chaser.rules import RULES
from engine.codec import encode
from engine.refusal import Refusal
from engine.store.people import servers
from ops.playground.stage import controls
from tests.support.chaser_play import private


def picture(kind="PNG", size=(400, 200), mode="RGB", colour="red", **options):
    Image.new(mode, size, colour).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data))


async def upload(person, data=None):
    await person.run("sheet")
    await person.choose("Edit", "Portrait")
    return await person.fill(picture=("me.png", data or picture()))


async def kept(stage, person):
    return await stage.bot.store.shelf.all(PORTRAITS, person.id)


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "shown"),
    [("PNG", "RGB", "red", (255, 0, 0, 255)), ("PNG", "RGBA", (0, 0, 0, 0), (0, 0, 0, 0)),
     ("PNG", "I;16", 0x8000, (128, 128, 128, 255)), ("GIF", "P", "blue", (0, 0, 255, 255)),
     ("JPEG", "CMYK", (0, 0, 0, 0), (255,) * 4), ("WEBP", "L", 0, (0, 0, 0, 255)),
     ("AVIF", "RGB", "white", (255,) * 4)],
)  # fmt: skip
def test_each_kind_of_picture_becomes_a_small_png(kind, mode, colour, shown):
    copy = opened(small_copy(picture(kind, mode=mode, colour=colour)))
    assert (copy.format, copy.size) == ("PNG", (192, 96))
    assert copy.convert("RGBA").getpixel((9, 9)) == shown


def test_a_photo_is_turned_upright_and_loses_its_notes():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "My house"
    copy = small_copy(picture("JPEG", exif=exif, comment="My house", icc_profile=b"My house"))
    assert opened(copy).size == (96, 192)
    assert not opened(copy).info


def test_even_noise_stays_small():
    Image.frombytes("RGB", (192, 192), random.Random(0).randbytes(192 * 192 * 3)).save(
        file := io.BytesIO(), "PNG"
    )
    assert len(small_copy(file.getvalue())) < 40_000


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"", "can't read"), (b"<svg/>", "can't read"), (picture()[:200], "can't read"),
     (picture("BMP"), "can't read"), (picture(size=(4097, 4096), mode="1"), "too many pixels"),
     (picture(size=(1, 20_001), mode="1"), "too many pixels")],
    ids=["empty", "text", "cut short", "another format", "too many pixels", "a strip"],
)  # fmt: skip
def test_what_is_no_fit_picture_is_refused(data, reason):
    with pytest.raises(Refusal, match=reason):
        small_copy(data)


async def test_a_portrait_is_beside_the_name_for_everyone_and_not_in_the_game(stage, party):
    gm, ann, bo, _ = party
    (game,) = await stage.bot.store.games_of(gm.id)
    before = encode((await stage.bot.store.load(RULES, game.id)).state)
    assert "The portrait is saved" in private(await upload(ann))
    assert encode((await stage.bot.store.load(RULES, game.id)).state) == before
    await stage.restart()
    sheet = (await bo.run("sheet", player=ann)).response
    (thumbnail,) = [node for node in walk(sheet.components) if node["type"] == 11]
    assert thumbnail["description"] == "Portrait of Juniper"
    assert opened(await sheet.attachments[0].read()).size == (192, 96)
    assert (await bo.press("Post in the channel")).response.attachments
    await bo.choose("Another sheet", "Mirela")
    assert not sheet.attachments

    sheet = (await gm.run("sheet", player=ann)).response
    assert "'Portrait'" not in str(controls(sheet)), "the GM may only remove it"
    await gm.choose("Edit", "Remove the portrait")
    assert not sheet.attachments
    assert not await kept(stage, ann)


@pytest.mark.parametrize(
    ("kind", "options"),
    [("PNG", {"compress_level": 1}), ("WEBP", {"method": 0}), ("AVIF", {"speed": 10})],
)
async def test_the_largest_square_fits_the_workers_memory(kind, options):
    data = picture(kind, (4096, 4096), "RGBA", (255, 0, 0, 128), **options)
    with Job(1, portraits.CAPS._replace(seconds=60)) as job:
        assert opened(await job.run(small_copy, data)).size == (192, 192)


async def test_a_small_file_that_is_slow_to_decode_is_stopped(party, monkeypatch):
    monkeypatch.setattr(portraits, "CAPS", portraits.CAPS._replace(seconds=0.3))
    jpeg = picture("JPEG", (4000, 4000), "L", 0, progressive=True)[:-2]
    scans = jpeg[jpeg.rindex(b"\xff\xda") :] * 5000  # each makes the decoder visit every pixel
    assert "more time or memory" in private(await upload(party.ann, jpeg + scans + b"\xff\xd9"))


async def test_a_bad_file_leaves_the_old_portrait(stage, party):
    await upload(party.ann)
    before = await kept(stage, party.ann)
    assert "at most 10 MB" in private(await upload(party.ann, picture() + bytes(10 << 20)))
    assert "can't read" in private(await upload(party.ann, b"a,b\n1,2"))
    assert await kept(stage, party.ann) == before


async def test_mydata_gives_and_deletes_it_and_it_goes_with_its_server(stage, party):
    _, ann, bo, _ = party
    for person in (ann, bo):
        await upload(person)
    await ann.run("mydata")
    data = json.loads(await (await ann.press("Download")).response.attachments[0].read())
    (saved,) = [one for one in data["saved"] if one["kind"] == PORTRAITS.name]
    assert [base64.b64decode(png) for png in saved["content"].values()] == [small_copy(picture())]
    await ann.press("Delete")
    await ann.press("Delete everything")
    assert not await kept(stage, ann)
    await servers.erase(stage.bot.store, stage.guild.id // 10)  # whose id begins alike
    assert await kept(stage, bo)
    await servers.erase(stage.bot.store, stage.guild.id)
    assert not await kept(stage, bo)


async def test_a_kept_character_brings_their_portrait_and_description(stage, party):
    gm, ann, *_ = party
    await upload(ann)
    await ann.choose("Edit", "Name")
    await ann.fill(pronouns="she/her", about="Freckled.")
    assert "Juniper is kept" in private(await ann.press("Keep a copy"))
    other = stage.guild.create_text_channel("other")
    await gm.run("chaser start", other)
    await ann.press("Join", stage.messages(other)[0])
    await ann.run("sheet", other)
    await ann.press("Step by step")
    await ann.choose("Or bring a character", "Juniper")
    sheet = (await ann.run("sheet", other)).response
    assert "she/her" in sheet.content
    assert "Freckled." in sheet.content
    assert sheet.attachments

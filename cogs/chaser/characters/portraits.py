"""Portraits. Discord's links expire, so a small copy is kept with its player's own documents."""

import hashlib
import io

from PIL import AvifImagePlugin, Image, ImageOps

from cogs.chaser.common.table import Here
from cogs.kit import FileBox, Form, Note, Option, Picture, Route, Tap
from cogs.kit.text import tr
from cogs.kit.workers import Caps, Job
from engine.chaser.model.character import Character
from engine.language import Phrase
from engine.refusal import Refusal
from engine.store import Kind, Store
from engine.store.shelf import document_name

MOST_MEGABYTES = 10
LARGEST_SQUARE = 4096  # pixels a side; another shape may have the same area
LONGEST_SIDE = 20_000  # pixels
CAPS = Caps(megabytes=400)  # the largest square takes 64 MB, and decoders make copies of it
SIDE = 192  # pixels of a byte each, so a copy is under 40 kB

# A document holds one person's portraits in one campaign, by character.
PORTRAITS = Kind("chaser-portraits", dict[int, bytes], limited=True)
PORTRAIT = Route[int, int]("chaser.portrait")
CHOOSE, REMOVE = "portrait", "no portrait"  # in menus

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
_TOO_MANY_PIXELS = Phrase(
    "That picture has too many pixels. Send a copy of up to {n} × {n}.", n=str(LARGEST_SQUARE)
)
# The default is a thread for each core, and each thread's stack would count against the memory cap.
AvifImagePlugin.DEFAULT_MAX_THREADS = 1


async def stored(store: Store, server: int, game_id: int, one: Character) -> bytes | None:
    """A PNG, if the character has one."""
    theirs = await store.shelf.get(PORTRAITS, one.player, document_name(server, game_id))
    return (theirs or {}).get(one.id)


async def of(tap: Tap, here: Here, one: Character) -> bytes | None:
    return await stored(tap.store, here.server, here.id, one)


async def put(tap: Tap, here: Here, one: Character, png: bytes | None) -> None:
    """It also drops the player's portraits of characters who have left."""

    def change(old: dict[int, bytes] | None) -> dict[int, bytes] | None:
        new = {**(old or {}), one.id: png}
        return {k: kept for k, kept in new.items() if kept and k in here.table.characters} or None

    name = document_name(here.server, here.id)
    await tap.store.shelf.change(PORTRAITS, one.player, change, name)


def picture(one: Character, png: bytes | None) -> Picture | None:
    if png is None:
        return None
    alt = tr("Portrait of {name}", name=one.called)
    return Picture(alt, lambda: png, hashlib.sha256(png).digest(), thumbnail=True)


def options(here: Here, one: Character, png: bytes | None) -> list[Option]:
    """For the menu of someone who may edit the sheet."""
    choose = [Option(tr("Portrait"), CHOOSE)] if one.player == here.view.viewer else []
    return choose + ([Option(tr("Remove the portrait"), REMOVE)] if png else [])


async def ask(tap: Tap, here: Here, one: Character) -> None:
    _refuse_unless_theirs(tap, one)
    note = tr("I keep a small copy, which anyone who opens the sheet can see.")
    hint = tr("PNG, JPEG, WebP, AVIF or GIF, up to {n} MB.", n=MOST_MEGABYTES)
    box = FileBox("picture", tr("Picture"), hint)
    await tap.form(Form(tr("Portrait"), PORTRAIT(here.id, one.id), [Note(note), box]))


async def receive(tap: Tap, here: Here, one: Character) -> None:
    _refuse_unless_theirs(tap, one)
    if not tap.files:
        raise Refusal("No picture came with that form. Please try again.")
    if tap.files[0].size > MOST_MEGABYTES << 20:
        raise Refusal("A portrait can be at most {n} MB. Send a smaller copy.", n=MOST_MEGABYTES)
    with Job(tap.user_id, CAPS) as job:
        data = await tap.download(tap.files[0])
        await put(tap, here, one, await job.run(small_copy, data))


def small_copy(data: bytes) -> bytes:
    """A small PNG of the picture, without a photo's notes on where and when it was taken."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            # A progressive JPEG is held whole while it is decoded, however small it comes out.
            if not image.info.get("progressive"):
                image.draft(None, (2 * SIDE, 2 * SIDE))
            if image.width * image.height > LARGEST_SQUARE**2 or max(image.size) > LONGEST_SIDE:
                raise Refusal(_TOO_MANY_PIXELS)
            ImageOps.exif_transpose(image, in_place=True)
            deep = image.mode.startswith("I")  # 16 bits of grey, which `convert` would clip
            small = (image.point(lambda level: level / 256) if deep else image).convert("RGBA")
    except (Refusal, MemoryError):
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise Refusal(_TOO_MANY_PIXELS) from None
    except Exception:  # decoders raise errors of many kinds
        raise Refusal(
            "I can't read that as a picture. Send a PNG, JPEG, WebP, AVIF or GIF."
        ) from None
    small.thumbnail((SIDE, SIDE))
    small.info.clear()
    opaque = small.getchannel("A").getextrema()[0] == 255
    png = io.BytesIO()
    (small.convert("RGB") if opaque else small).quantize().save(png, "PNG", optimize=True)
    return png.getvalue()


def _refuse_unless_theirs(tap: Tap, one: Character) -> None:
    if one.player != tap.user_id:
        raise Refusal("Only {name}'s player can choose their portrait.", name=one.called)

import io
import re

import discord
from discord import ui
from PIL import Image

from ops.playground.drawing import Drawing


async def test_a_layout_is_drawn_whole_and_in_order(stage):
    png = io.BytesIO()
    Image.new("RGB", (30, 20)).save(png, "PNG")
    png.seek(0)
    container = ui.Container(
        ui.Section("Left", accessory=ui.Button(label="<Right>", custom_id='a"b')),
        ui.Separator(),
        ui.MediaGallery(discord.MediaGalleryItem("attachment://a.png", description="A die")),
        ui.File("attachment://notes.txt"),
        ui.ActionRow(
            ui.Select(placeholder="Pick", options=[discord.SelectOption(label="it's", value="a")])
        ),
        accent_colour=0x0000FF,
    )
    await stage.bot.get_partial_messageable(stage.channel.id).send(
        view=ui.LayoutView(timeout=None).add_item(container),
        files=[discord.File(png, "a.png"), discord.File(io.BytesIO(b"x"), "notes.txt")],
    )
    html = Drawing(stage).message(stage.env.messages_in(stage.channel.id)[-1], None)
    parts = (
        "solid #0000ff",
        "<p>Left</p>",
        'data-press="a&#34;b"',
        "&lt;Right&gt;",
        "<hr",
        'width="30" height="20" alt="A die"',
        'download="notes.txt"',
        r"it\u0027s",
        ">Pick</button>",
    )
    assert re.findall("|".join(map(re.escape, parts)), html) == list(parts)
    assert html.count("<img") == 1

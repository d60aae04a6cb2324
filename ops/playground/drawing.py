"""A stage's messages and forms as HTML, for the page and for the camera."""

import base64
import io
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

import jinja2
from cachetools import LRUCache
from PIL import Image

from cogs.pictures.canvas import GOLD, MINT, MIST, ROSE
from ops.playground.markdown import html_of
from ops.playground.simulator import FILES, Stored
from ops.playground.stage import Json, Stage

WEB = Path(__file__).with_name("web")
BOT_NAME = "Dreamtable"
_COLOURS = (ROSE, MINT, MIST, GOLD)
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(WEB), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


class Drawing:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._drawn: LRUCache[tuple[int, int | None], tuple[str, str]] = LRUCache(4000)

    def message(self, message: Stored, reader: int | None) -> str:
        look, key = repr(message), (message.id, reader)
        known = self._drawn.get(key)
        if known is None or known[0] != look:
            html = self._render(
                "message.html",
                message=message,
                reader=reader,
                used=self._stage.env.command_behind(message),
                sent=int(datetime.fromisoformat(message.timestamp).timestamp()),
            )
            known = self._drawn[key] = look, html
        return known[1]

    def form(self, form: Json) -> str:
        return self._render("form.html", form=form)

    def _render(self, template: str, **values: object) -> str:
        bot, people = self._stage.env.bot_id, self._stage.people
        names = self._stage.env.names() | {bot: BOT_NAME}
        return TEMPLATES.get_template(template).render(
            names=names,
            bot=bot,
            colours={one.id: _COLOURS[n % len(_COLOURS)] for n, one in enumerate(people)},
            people=[{"label": one.name, "value": str(one.id)} for one in people],
            markdown=lambda text: html_of(text, names),
            picture=self._picture,
            download=lambda url: "/files" + quote(url.removeprefix(FILES)),
            **values,
        )

    def _picture(self, url: str) -> Json | None:
        """With its size, so that nothing moves when it loads. None if the file is no picture."""
        data = self._stage.env.file(url) or b""
        try:
            image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP"))
        except (OSError, ValueError, Image.DecompressionBombError):
            return None
        source = f"data:{image.get_format_mimetype()};base64,{base64.b64encode(data).decode()}"
        return {"src": source, "width": image.width, "height": image.height}

"""A screen's blocks as Components V2, and as the classic message that can stand in for them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, cast

from cogs.kit.text import width
from cogs.kit.ui.controls import Json, button_of, rows_of
from cogs.kit.ui.screen import Beside, Block, Control, Divider, Screen

MOST_COMPONENTS = 40
LONGEST_LAYOUT = 4000  # Characters in all of a message's components together.

PICTURE = "picture.png"


def flattened(screen: Screen) -> tuple[str, Sequence[Control]]:
    """All of a screen's text and controls, in order."""
    if not screen.blocks:
        return screen.text, screen.controls
    texts, controls = [screen.text], list[Control]()
    for block in screen.blocks:
        if isinstance(block, Beside):
            texts.append(block.text)
            controls.append(block.button)
        elif isinstance(block, str):
            texts.append(block)
        elif block is not None and not isinstance(block, Divider):
            controls.append(block)
    return "\n".join(filter(None, texts)), [*controls, *screen.controls]


def layout_of(screen: Screen, uploads: Sequence[tuple[str, bytes, str | None]]) -> list[Json]:
    """One container. In it, an upload shows only if a component refers to it."""
    parts = list(_parts([screen.text, *screen.blocks]))
    for name, _, alt in uploads:
        link = {"url": f"attachment://{name}"}
        media = {"media": link, "description": alt}
        if name != PICTURE:
            parts.append({"type": 13, "file": link})
        elif screen.picture and screen.picture.thumbnail and parts and parts[0]["type"] == 10:
            parts[0] = {"type": 9, "components": [parts[0]], "accessory": {"type": 11} | media}
        else:
            parts.append({"type": 12, "items": [media]})
    accent = {} if screen.accent is None else {"accent_color": screen.accent}
    return [{"type": 17, "components": parts + rows_of(screen.controls)} | accent]


def fits(layout: Sequence[Json]) -> bool:
    nodes = walk(layout)
    text = width("".join([node["content"] for node in nodes if "content" in node]))
    return len(nodes) <= MOST_COMPONENTS and text <= LONGEST_LAYOUT


def walk(components: Sequence[Any]) -> list[Json]:
    """Every component of a message, classic or not, in reading order."""
    nodes = []
    for node in components:
        nodes.append(node)
        if "components" in node:
            nodes += walk(node["components"])
        if "accessory" in node:
            nodes.append(node["accessory"])
    return nodes


def has_menu(components: Sequence[Any]) -> bool:
    return any("options" in node for node in walk(components))


def without_picture(components: Sequence[Json]) -> list[Json]:
    """A layout without its gallery or its thumbnail."""
    kept = []
    for node in components:
        if node["type"] == 17:
            kept.append(node | {"components": without_picture(node["components"])})
        elif "media" in node.get("accessory", {}):
            kept += node["components"]
        elif node["type"] != 12:
            kept.append(node)
    return kept


def _parts(blocks: Sequence[Block]) -> Iterator[Json]:
    for of, run in groupby(filter(None, blocks), _kind):
        if of is str:
            yield _text("\n".join(cast(Iterator[str], run)))
        elif of is Divider:
            yield {"type": 14}
        elif of is Beside:
            for one in cast(Iterator[Beside], run):
                beside = {"components": [_text(one.text)], "accessory": button_of(one.button)}
                yield {"type": 9} | beside
        else:
            yield from rows_of(list(cast(Iterator[Control], run)))


def _kind(block: Block) -> type | None:
    if isinstance(block, str):
        return str
    return type(block) if isinstance(block, (Beside, Divider)) else None


def _text(markdown: str) -> Json:
    return {"type": 10, "content": markdown}

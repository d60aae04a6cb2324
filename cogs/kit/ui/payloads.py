"""Screens and forms as Discord's API takes them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cogs.kit.text import clip, pages, plain, tr, width
from cogs.kit.ui.controls import Json as Json
from cogs.kit.ui.controls import menu_of, rows_of
from cogs.kit.ui.layout import PICTURE, fits, flattened, layout_of, walk, without_picture
from cogs.kit.ui.screen import (
    Choice,
    FileBox,
    Form,
    Note,
    PeopleBox,
    Screen,
    Text,
)

LONGEST_TEXT = 2000
LONGEST_BOX = 4000
LARGE_UPLOAD = 256 * 1024  # A slow line may not send more bytes within Discord's 3 seconds.
SUPPRESS_EMBEDS = 4
COMPONENTS_V2 = 1 << 15
OVERFLOW = "message.md"  # This file holds a text that is too long for its message.

Typed = Mapping[str, str | list[str]]  # What someone has put into a form, by key.


class Upload(NamedTuple):
    name: str
    data: bytes
    alt: str | None = None


class Payload(Struct, frozen=True):
    """A screen that has been fitted to Discord's limits."""

    text: str
    rows: Sequence[Json] = ()
    files: Sequence[Upload] = ()
    ping: Sequence[int] = ()
    rest: Sequence[str] = ()  # Pages of text that neither fitted nor could be attached.
    layout: bool = False  # If so, `rows` are Components V2, and hold the text too.

    @property
    def is_large(self) -> bool:
        return bool(self.files) and sum(len(file.data) for file in self.files) > LARGE_UPLOAD

    def reworded(self, reword: Callable[[str], str]) -> "Payload":
        """With each of its texts changed, in reading order. Labels stay."""
        text = self.text and reword(self.text)
        rows = [_reworded(row, reword) for row in self.rows] if self.layout else self.rows
        return replace(self, text=text, rows=rows, rest=list(map(reword, self.rest)))

    @property
    def texts(self) -> list[str]:
        """Its classic text, and then each text of its layout."""
        nodes = walk(self.rows) if self.layout else ()
        return [self.text, *(node["content"] for node in nodes if "content" in node)]

    def with_and_without_picture(self) -> list["Payload"]:
        """The versions to try in turn, since Discord may refuse a picture."""
        files = [file for file in self.files if file.name != PICTURE]
        if len(files) == len(self.files):
            return [self]
        return [self, replace(self, files=files, rows=without_picture(self.rows))]

    def as_plain_text(self) -> "Payload":
        """Only its words, for when Discord has refused the rest."""
        first, *others = pages("\n".join(filter(None, self.texts)) or "…")
        return Payload(first, ping=self.ping, rest=[*others, *self.rest])

    def new(self, flags: int = 0) -> Json:
        """The body of a request that sends it."""
        message = self.edit()
        message["flags"] = flags | (COMPONENTS_V2 if self.layout else SUPPRESS_EMBEDS)
        if self.layout:
            del message["content"], message["embeds"]
        return message

    def edit(self) -> Json:
        """The body of an edit. It names every part, so that nothing old is left."""
        # An edit notifies nobody, but without its pings it would take their highlight away.
        users = [user for user in self.ping if user > 0]
        body: Json = {"content": self.text}
        if self.layout:  # A classic message becomes a layout only if both of these are cleared.
            body = {"content": None, "embeds": [], "flags": COMPONENTS_V2}
        return body | {
            "components": list(self.rows),
            "attachments": [
                {"id": place, "filename": name} | ({"description": alt} if alt else {})
                for place, (name, _, alt) in enumerate(self.files)
            ],
            "allowed_mentions": {"parse": []} | ({"users": users} if users else {}),
        }


def _reworded(node: Json, reword: Callable[[str], str]) -> Json:
    if "content" in node:
        return node | {"content": reword(node["content"])}
    if "components" in node:
        return node | {"components": [_reworded(one, reword) for one in node["components"]]}
    return node


async def payload_of(
    screen: Screen, *, pictures: bool, attach: bool = True, layout: bool = False
) -> Payload:
    """With `layout` it is Components V2, which notifies with no text and can't be undone."""
    files = [Upload(file.name, file.data) for file in screen.files]
    if screen.picture and pictures and attach and (png := await screen.picture.png()):
        files.append(Upload(PICTURE, png, clip(screen.picture.alt, 1024)))
    if layout and fits(components := layout_of(screen, files)):
        return Payload("", components, files, screen.ping, layout=True)
    whole, controls = flattened(screen)
    text, rest = whole, []
    if width(text) > LONGEST_TEXT:
        text, *rest = pages(text)
        text += "…"
        if attach:
            text += "\n-# " + tr("Too long for one message: all of it is in the file.")
            files.append(Upload(OVERFLOW, plain(whole).encode()))
            rest = []
    if layout:
        components = layout_of(Screen(text, controls, accent=screen.accent), files)
        return Payload("", components, files, screen.ping, rest, layout=True)
    return Payload(text, rows_of(controls), files, screen.ping, rest)


def modal_of(form: Form, typed: Typed) -> Json:
    fields = [_field(field, typed) for field in form.fields]
    return {"title": clip(form.title, 45), "custom_id": form.id, "components": fields}


def filled_in(nodes: Sequence[Any]) -> dict[str, str | list[str]]:
    """What a submitted form holds, by key."""
    found: dict[str, str | list[str]] = {}
    for node in nodes:
        if "custom_id" in node:
            found[node["custom_id"]] = node["values"] if "values" in node else node["value"] or ""
        else:
            found |= filled_in(
                [node["component"]] if "component" in node else node.get("components", ())
            )
    return found


def _field(field: Text | Choice | PeopleBox | FileBox | Note, typed: Typed) -> Json:
    if isinstance(field, Note):
        return {"type": 10, "content": clip(field.text, 4000)}
    if isinstance(field, Choice):
        box = menu_of(field.key, field.options, field.least, field.most, typed.get(field.key))
        box["required"] = field.least > 0
    elif isinstance(field, PeopleBox):
        box = {"type": 5, "custom_id": field.key, "max_values": field.most, "required": True}
    elif isinstance(field, FileBox):
        box = {"type": 19, "custom_id": field.key, "required": True}
    else:
        box = {"type": 4, "custom_id": field.key, "style": 2 if field.long else 1}
        value = typed.get(field.key, field.value)[:LONGEST_BOX]
        # What is too long is kept for its writer to shorten. The rules hold it to the limit.
        box |= {"max_length": max(field.limit, len(value)), "required": field.required}
        if value:
            box["value"] = value
        if field.placeholder:
            box["placeholder"] = clip(field.placeholder, 100)
    label: Json = {"type": 18, "label": clip(field.label, 45), "component": box}
    return label | ({"description": clip(field.hint, 100)} if field.hint else {})

"""What a message or a form shows. Cogs build these, and the kit fits them to Discord's limits."""

from collections.abc import Sequence
from enum import IntEnum

from msgspec import Struct

from cogs.kit.ui.picture import Picture
from engine.game import Move

MOST_OPTIONS = 25  # in one menu


class Style(IntEnum):
    PRIMARY = 1  # the one to press next
    PLAIN = 2
    GOOD = 3
    DANGER = 4


class Button(Struct, frozen=True):
    label: str
    id: str  # made by a Route, or an https:// link
    style: Style = Style.PLAIN
    emoji: str | None = None
    disabled: bool = False


class Option(Struct, frozen=True):
    label: str
    value: str
    description: str = ""
    chosen: bool = False


class Menu(Struct, frozen=True):
    """The handler finds what was chosen in `tap.values`. Page more than MOST_OPTIONS."""

    placeholder: str
    id: str
    options: Sequence[Option]
    least: int = 1
    most: int = 1


# Loose buttons fill rows of five. A sequence of them starts a row of its own, and ends it.
Control = Button | Menu | Sequence[Button]


class Beside(Struct, frozen=True):
    """A choice in a line or two, with its button beside it."""

    text: str
    button: Button


class Divider(Struct, frozen=True):
    pass


# A string is Markdown, and neighbouring ones are lines of one text. None is left out.
Block = str | Beside | Divider | Control | None


class File(Struct, frozen=True):
    name: str
    data: bytes


class Screen(Struct, frozen=True):
    text: str = ""  # Markdown. What is past 2,000 characters (4,000 in a layout) goes into a file
    controls: Sequence[Control] = ()
    picture: Picture | None = None
    files: Sequence[File] = ()
    ping: Sequence[int] = ()  # who is notified, if mentioned, when the message is first sent
    # The rest is for a game's posts.
    pin: bool | None = None  # True pins a new message; False unpins an old one
    reactions: Sequence[str] = ()  # while it has any, people's reactions reach the game
    on_shown: Move | None = None  # the bot plays this once message and reactions are there
    on_no_reactions: Move | None = None  # or this in its place, if they could not be added
    follows: bool = False  # once it has scrolled far away, its next change brings it back down
    below: int = 0  # the id of a message in its channel, under which its next change brings it
    stays_deleted: bool = False  # if its message is deleted, a change does not post it again
    # Either makes it a layout, sent as Components V2: `text`, `blocks`, the picture, `controls`.
    # A new message that notifies is classic all the same, and becomes a layout at its first edit.
    blocks: Sequence[Block] = ()
    accent: int | None = None  # the colour of its edge, as 0xRRGGBB

    @property
    def is_layout(self) -> bool:
        return bool(self.blocks) or self.accent is not None


class Text(Struct, frozen=True):
    """A form's text box. The handler finds what was typed in `tap.fields[key]`."""

    key: str
    label: str
    value: str = ""
    hint: str = ""  # under the label
    placeholder: str = ""
    limit: int = 4000
    required: bool = True
    long: bool = False


class Choice(Struct, frozen=True):
    """A form's menu. The handler finds what was chosen in `tap.picks[key]`."""

    key: str
    label: str
    options: Sequence[Option]
    hint: str = ""
    least: int = 1
    most: int = 1


class PeopleBox(Struct, frozen=True):
    """A form's choice of people. The handler finds them in `tap.people`.

    A message offers no such menu, because Discord keeps its selection even after an edit.
    """

    key: str
    label: str
    hint: str = ""
    most: int = 1


class FileBox(Struct, frozen=True):
    """A form's upload of one file. The handler finds it in `tap.files`."""

    key: str
    label: str
    hint: str = ""


class Note(Struct, frozen=True):
    """Markdown shown in a form."""

    text: str


class Form(Struct, frozen=True):
    title: str
    id: str  # made by a Route
    fields: Sequence[Text | Choice | PeopleBox | FileBox | Note]  # five at most

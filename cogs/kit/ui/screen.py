"""What a message or a form shows. Cogs build these, and the kit fits them to Discord's limits."""

from collections.abc import Sequence
from enum import IntEnum

from msgspec import Struct

from cogs.kit.ui.picture import Picture
from engine.game import Move

MOST_OPTIONS = 25  # One menu holds this many.


class Style(IntEnum):
    PRIMARY = 1  # This marks the one to press next.
    PLAIN = 2
    GOOD = 3
    DANGER = 4


class Button(Struct, frozen=True):
    label: str
    id: str  # A Route makes this, or it is an https:// link.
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
    """A message. Text past 2,000 characters, or 4,000 in a layout, goes into a file."""

    text: str = ""  # This is Markdown.
    controls: Sequence[Control] = ()
    picture: Picture | None = None
    files: Sequence[File] = ()
    # Either of these two makes it a layout, which shows `text`, `blocks`, the picture, `controls`.
    # A new message that notifies is classic all the same, and becomes a layout at its first edit.
    blocks: Sequence[Block] = ()
    accent: int | None = None  # The colour of its edge, as 0xRRGGBB.
    ping: Sequence[int] = ()  # If it mentions these people, they are notified when it is sent.

    # The rest matters only for a game's posts.
    pin: bool | None = None  # True pins a new message, and False unpins an old one.
    reactions: Sequence[str] = ()  # While it has any, people's reactions reach the game.
    on_shown: Move | None = None  # The bot plays this once the message and reactions are there.
    on_no_reactions: Move | None = None  # It plays this instead if reactions can't be added.
    follows: bool = False  # Once it has scrolled far away, its next change brings it back down.
    below: int = 0  # If it is above the message with this id, its next change brings it down.
    stays_deleted: bool = False  # If its message is deleted, a change doesn't post it again.

    @property
    def is_layout(self) -> bool:
        return bool(self.blocks) or self.accent is not None


class Text(Struct, frozen=True):
    """A form's text box. The handler finds what was typed in `tap.fields[key]`."""

    key: str
    label: str
    value: str = ""
    hint: str = ""  # It shows under the label.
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
    id: str  # A Route makes this.
    fields: Sequence[Text | Choice | PeopleBox | FileBox | Note]  # Discord allows five.

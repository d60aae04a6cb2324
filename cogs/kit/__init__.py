"""What all cogs share: replying, button routing, safe text and delivery.

Text helpers are in `cogs.kit.text`. docs/architecture.md follows a move through the rest.
"""

from cogs.kit.bot import Bot
from cogs.kit.delivery.games import Notice, Reaction, Referee
from cogs.kit.delivery.members import Access
from cogs.kit.interactions.serving import Typing, anywhere, suggests, tapped
from cogs.kit.interactions.tap import Tap
from cogs.kit.ui.picture import Picture
from cogs.kit.ui.routes import Route
from cogs.kit.ui.screen import (
    Beside,
    Block,
    Button,
    Choice,
    Control,
    Divider,
    File,
    FileBox,
    Form,
    Menu,
    Note,
    Option,
    PeopleBox,
    Screen,
    Style,
    Text,
)

__all__ = [
    "Access",
    "Beside",
    "Block",
    "Bot",
    "Button",
    "Choice",
    "Control",
    "Divider",
    "File",
    "FileBox",
    "Form",
    "Menu",
    "Note",
    "Notice",
    "Option",
    "PeopleBox",
    "Picture",
    "Reaction",
    "Referee",
    "Route",
    "Screen",
    "Style",
    "Tap",
    "Text",
    "Typing",
    "anywhere",
    "suggests",
    "tapped",
]

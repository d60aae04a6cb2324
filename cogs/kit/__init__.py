"""What all cogs share: replying, button routing, safe text and delivery.

Text helpers are in `cogs.kit.text`. docs/architecture.md follows a move through the rest.
"""

from cogs.kit.bot import Bot
from cogs.kit.games import Reaction, Referee
from cogs.kit.picture import Picture
from cogs.kit.routes import Route
from cogs.kit.screen import (
    Button,
    Choice,
    Control,
    File,
    Form,
    Menu,
    Note,
    Option,
    PeopleMenu,
    Screen,
    Style,
    Text,
)
from cogs.kit.serving import Typing, suggests, tapped
from cogs.kit.tap import Tap

__all__ = [
    "Bot",
    "Button",
    "Choice",
    "Control",
    "File",
    "Form",
    "Menu",
    "Note",
    "Option",
    "PeopleMenu",
    "Picture",
    "Reaction",
    "Referee",
    "Route",
    "Screen",
    "Style",
    "Tap",
    "Text",
    "Typing",
    "suggests",
    "tapped",
]

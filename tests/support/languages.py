"""People whose Discord is in other languages, and a pseudo-language to test screens with."""

import copy
import math
import re
import shutil
from functools import cache

from babel.messages.catalog import Catalog

from engine import language
from ops.playground.simulator import Simulator
from tests.catalogues import template
from tests.catalogues.__main__ import write

PSEUDO = "fi"  # any locale of Discord's that has no catalogue
_PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_ACCENTED = str.maketrans(_PLAIN, "áƀçđéƒğħíĵķłɱñóþǫřšťúṽŵẋýžÁƁÇĐÉƑĞĦÍĴĶŁṀÑÓÞǪŘŠŤÚṼŴẊÝŽ")


def set_locales(monkeypatch, locales):
    """`locales` gives each person's by name, with "" for everyone else. It may change later."""
    monkeypatch.setattr(Simulator, "locales", locales)


def pseudo(text):
    """With no plain letter left, and 40% longer."""
    parts = re.split(r"(\{\w+\})", text)
    parts[::2] = [part.translate(_ACCENTED) for part in parts[::2]]
    return "".join(parts) + "·" * math.ceil(0.4 * sum(map(len, parts[::2])))


def add_pseudo():
    """Into the folder of the `catalogues` fixture."""
    if (made := _pseudo_folder()).parent != language.CATALOGUES:
        shutil.copytree(made, language.CATALOGUES / PSEUDO)
    language.forget()


@cache
def _pseudo_folder():
    """Written and compiled once. Commands' descriptions have no room to grow."""
    catalog = Catalog(PSEUDO)
    for message in map(copy.copy, template()):
        if message.id:
            is_command = message.locations == [("commands", None)]
            texts = message.id if message.pluralizable else [message.id]
            forms = [text.translate(_ACCENTED) if is_command else pseudo(text) for text in texts]
            message.string = tuple(forms) if message.pluralizable else forms[0]
            catalog[message.id] = message
    write(PSEUDO, catalog)
    language.forget()
    with language.speaking(PSEUDO):
        str(language.Phrase("Open"))
    return language.CATALOGUES / PSEUDO

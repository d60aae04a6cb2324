"""Logs hold ids and places in the code, never what people wrote, nor a token."""

import logging
import re
import traceback
from copy import copy
from types import TracebackType

import discord
from aiohttp import ClientResponse

# Interaction and webhook tokens, as they stand in URLs.
_URL_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[^/\s?'\"]+")
_ROUTE = re.compile(r"on [A-Z]+ /\S*")


class Discreet(logging.Formatter):
    def __init__(self, token: str = "") -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler's formatter may have left its own
        if isinstance(args := record.args, tuple):  # An error's own message could quote a journal.
            record = copy(record)
            record.args = tuple(_named(a) if isinstance(a, BaseException) else a for a in args)
        line = _URL_TOKEN.sub(r"\1…", super().format(record))
        return line.replace(self._token, "…") if self._token else line

    def formatException(
        self,
        ei: tuple[type[BaseException], BaseException, TracebackType | None]
        | tuple[None, None, None],
    ) -> str:
        """The traceback without the messages, any of which could quote a journal."""
        chain: list[BaseException] = []
        error: BaseException | None = ei[1]
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\n".join(
            "".join(traceback.format_tb(link.__traceback__)) + _named(link)
            for link in reversed(chain)
        )


def _named(error: BaseException) -> str:
    name = type(error).__qualname__
    if isinstance(error, discord.HTTPException):
        call = error.response
        route = f", on {call.method} {call.url.path}" if isinstance(call, ClientResponse) else ""
        return f"{name}: HTTP {error.status}, code {error.code}{route}"
    # The kit notes the route on an error of the network, which doesn't know it.
    return ", ".join([name, *filter(_ROUTE.fullmatch, getattr(error, "__notes__", ()))])


def set_up(level: str, token: str = "") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet(token))
    # Libraries stay at INFO or above: their debug lines hold whole messages and rows.
    ours = logging.getLevelNamesMapping()[level.upper()]
    logging.basicConfig(level=max(ours, logging.INFO), handlers=[handler], force=True)
    for package in ("cogs", "engine", "ops"):
        logging.getLogger(package).setLevel(ours)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    # It warns of the Message Content intent, which only prefix commands need.
    logging.getLogger("discord.ext.commands.bot").setLevel(logging.ERROR)
    # Each backup builds its tables by the migrations, and Alembic would report that as an upgrade.
    logging.getLogger("alembic").setLevel(logging.WARNING)

"""simcord's preview, made live: time passes, and the page follows what the bot posts.

It overrides private methods, which is why simcord's version is pinned.
"""

import asyncio
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any
from unittest import mock

from simcord.preview import Preview, _markdown
from simcord.preview._pages import _Page
from simcord.preview._server import PreviewServer

from cogs.dice.ledger import Ledger
from cogs.kit.recent import Recent
from ops.playground.stage import Json, Stage

GLANCE = 0.2  # seconds between looks at the bot's next deadline
_ADDITIONS = {"/app.js": "page.js", "/preview.css": "page.css"}


def discord_line_breaks() -> AbstractContextManager[Any]:
    """In Discord a quote or list item ends with its line. In CommonMark it swallows the next."""
    usual = _markdown._markdown_parser

    def ends_block(state: Any, line: int, end: int, asking: bool) -> bool:
        return asking and (state.parentType == "blockquote" or state.sCount[line] < state.blkIndent)

    def parser(*args: Any) -> Any:
        made = usual(*args)
        made.block.ruler.before(
            "paragraph", "line", ends_block, {"alt": ["paragraph", "blockquote"]}
        )
        return made

    return mock.patch.object(_markdown, "_markdown_parser", parser)


class _Server(PreviewServer):
    async def _static(self, request: Any) -> Any:
        response = await super()._static(request)
        if ours := _ADDITIONS.get(request.path):
            response.text += "\n" + Path(__file__).with_name(ours).read_text(encoding="utf-8")
        return response


class LivePage(Preview):
    _PAGE_LEASE_SECONDS = 86_400.0  # a tab in the background stops asking for news

    def __init__(self, stage: Stage, port: int) -> None:
        super().__init__(
            stage.env,
            stage.channel,
            tuple(person.member for person in stage.people),
            layout="channel",
            display="responsive",
            width=960,
            height=720,
            locale="en-US",
            timezone="UTC",
            presentation_time=None,
            assets=None,
            port=port,
        )
        self.stage = stage
        self._server = _Server(self, port)
        self._turn = asyncio.Lock()  # simcord does one thing at a time, and refuses a second
        self._shown: Recent[tuple[str, int], Json] = Recent(64)  # messages, by tab and revision
        self._newest: Recent[str, int | None] = Recent(64)  # the last message, by tab

    async def keep_time(self, until: asyncio.Event) -> None:
        """Ring the bot's clock when a deadline is due in real time."""
        while not until.is_set() and not self._closed:
            async with self._turn:
                if time.time() > self.stage.bot.clock.next_ring:
                    await self._catch_up()
                    await self.refresh()
            with suppress(TimeoutError):
                await asyncio.wait_for(until.wait(), GLANCE)

    async def _catch_up(self) -> None:
        # simcord would make a press wait for this timer, whenever it was nearly due.
        await Ledger.of(self.stage.bot).flush()
        # The bot's clock rings a millisecond late, so go a little past the present.
        await self.env.advance_time(max(time.time() + 0.01 - self.env.now().timestamp(), 0))
        self._advance_presentation_time()

    async def _action(self, context_id: str | None, body: Mapping[str, Any]) -> Json:
        async with self._turn:
            tab = self._get_page(context_id)
            rings = time.time() > self.stage.bot.clock.next_ring
            await self._catch_up()
            if rings:
                await self.refresh()
            if isinstance(body, Mapping) and self._still_fits(tab, body):
                body = {**body, "published_revision": tab.revision}
            result = await super()._action(context_id, body)
            if result["dispatched"]:
                for other in [*self._pages.values()]:
                    if other is not tab and other is not self._python:
                        self._publish(other, reason="refresh")
            return result

    def _still_fits(self, tab: _Page, body: Mapping[str, Any]) -> bool:
        """simcord drops a press made before the latest news. Only changed buttons call for that."""
        revision = body.get("published_revision")
        seen = self._shown.get((tab.id, revision)) if isinstance(revision, int) else None
        if seen is None:
            return False
        pressed = str(body.get("target_id"))
        then, now = seen.get(pressed, {}), tab.snapshot["messages"].get(pressed, {})
        return "control_key" not in body or then.get("components") == now.get("components")

    def _publish(self, page: _Page, *, reason: Any = "action") -> None:
        newest = self._initial_target(page.viewer, page.channel_id)
        if reason != "refresh" and newest != self._newest.get(page.id):
            page.target_id, page.window_end_id = newest, None  # scrolls to the answer
        self._newest[page.id] = newest
        super()._publish(page, reason=reason)
        self._shown[page.id, page.revision] = page.snapshot["messages"]

"""Serves the page on loopback, and keeps each open tab up to date over a WebSocket."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler
from msgspec.json import decode, encode

from engine.refusal import Refusal
from ops.playground.drawing import WEB
from ops.playground.room import Room
from ops.playground.simulator import FILES
from ops.playground.tab import Request, Tab

log = logging.getLogger(__name__)

HOST = "127.0.0.1"
HIGHEST_PORT = 65_535
GLANCE = 0.2  # seconds between looks at the bot's next deadline
LARGEST_REQUEST = 16 * 2**20  # the page allows 10 MiB of files, which come as base64
FAILED = "Something went wrong. The terminal says what."
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Server:
    def __init__(self, room: Room) -> None:
        self.url = ""
        self._room = room
        self._tabs: dict[web.WebSocketResponse, Tab] = {}
        self._told = 0  # how much of the traffic the tabs have been told of
        self.app = web.Application(middlewares=[_own_page_only])
        self.app.router.add_get("/socket", self._socket)
        self.app.router.add_get("/files/{path:.+}", self._file)
        self.app.router.add_get("/{name:.*}", self._page)
        self.app.on_shutdown.append(self._hang_up)

    async def keep_time(self, until: asyncio.Event) -> None:
        """Ring the bot's clock when a deadline is due in real time, and show what follows."""
        room = self._room
        while not until.is_set():
            async with room.turn:
                try:
                    if room.is_due:
                        await room.catch_up()
                except Exception:
                    log.exception("The playground's clock failed")
                if room.stage.env.traffic != self._told:
                    await self._show_all()
            with suppress(TimeoutError):
                await asyncio.wait_for(until.wait(), GLANCE)

    async def _page(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        for file in WEB.iterdir():
            if file.name == name:
                kind = _TYPES[file.suffix]
                return web.Response(text=file.read_text("utf-8"), content_type=kind)
        raise web.HTTPFound("/")

    async def _file(self, request: web.Request) -> web.Response:
        data = self._room.stage.env.file(f"{FILES}/{request.match_info['path']}")
        if data is None:
            raise web.HTTPNotFound
        return web.Response(body=data, headers={"Content-Disposition": "attachment"})

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        """Each request gets one answer, in order. Views come in between."""
        socket = web.WebSocketResponse(max_msg_size=LARGEST_REQUEST, compress=False)
        await socket.prepare(request)
        tab = Tab(self._room)
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    async with self._room.turn:
                        await _send(socket, await self._answer(socket, tab, frame.data))
        finally:
            self._tabs.pop(socket, None)
        return socket

    async def _answer(self, socket: web.WebSocketResponse, tab: Tab, asked: str) -> bytes:
        """No error gets past this, since the page would take a closed socket for the end."""
        try:
            request = decode(asked, type=Request)
            answer = await tab.answer(request)
            if request.do != "offer":
                self._tabs[socket] = tab  # only now, when it has said where it is looking
                await self._show_all()
            return encode({"answer": answer})
        except Exception:
            log.exception("The playground failed")
            return encode({"answer": {"trouble": FAILED}})

    async def _show_all(self) -> None:
        self._told = self._room.stage.env.traffic
        for tab in self._tabs.values():
            self._room.mark_read(tab.person, tab.place)
        for socket, tab in list(self._tabs.items()):
            try:
                news = encode({"view": tab.view()})
            except Exception:
                log.exception("The playground could not draw a page")
                news = encode({"trouble": FAILED})
            await _send(socket, news)

    async def _hang_up(self, app: web.Application) -> None:
        await asyncio.gather(*(socket.close() for socket in self._tabs))


async def _send(socket: web.WebSocketResponse, news: bytes) -> None:
    with suppress(ConnectionError):  # the tab has just closed
        await socket.send_str(news.decode())


@web.middleware
async def _own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Any site can aim a WebSocket at loopback, or point a name of its own at it."""
    own = f"http://{request.host}"
    is_local = request.host.partition(":")[0] in (HOST, "localhost")
    if not is_local or request.headers.get("Origin", own) != own:
        raise web.HTTPForbidden(text="Open the address that `dreamtable try` printed.")
    response = await handler(request)
    if not response.prepared:
        response.headers.update(_HEADERS)
    return response


@asynccontextmanager
async def serving(room: Room, port: int = 0) -> AsyncIterator[Server]:
    if not 0 <= port <= HIGHEST_PORT:
        raise Refusal("A port is a number from 1 to 65535.")
    server = Server(room)
    runner = web.AppRunner(server.app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, HOST, port).start()
        except OSError:
            raise Refusal(
                "Port {port} is not free. Pick another, or leave out --port.", port=str(port)
            ) from None
        server.url = f"http://{HOST}:{runner.addresses[0][1]}/"
        yield server
    finally:
        await runner.cleanup()

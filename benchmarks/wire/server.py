"""The stand-in's one loopback port, which serves both the gateway and the REST API."""

import asyncio
import random
import re
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import msgspec
from aiohttp import web

from benchmarks.wire.gateway import TOKEN
from benchmarks.wire.rest import ROUTES, Refused, respond
from benchmarks.wire.trouble import Limits, Trouble
from benchmarks.wire.world import World

T = TypeVar("T")

API = "/api/v10"
_EXEMPT = ("/interactions/", "/webhooks/")
_USER_AGENT = re.compile(r"DiscordBot \(\S+ [^)]+\)")
_NAMED = re.compile(rb'(?:file)?name="([^"]*)"')


@dataclass(slots=True)
class Call:
    at: float  # time.perf_counter() on arrival
    method: str
    path: str
    size: int = 0  # of its body, in bytes
    status: int = 0  # 0 while it has no answer
    code: int = 0

    @property
    def limited(self) -> bool:
        """Whether it counts against the global rate limit."""
        return not self.path.startswith(_EXEMPT)


class Discord(World):
    """`rate_limits`, `lag` and `troubles` may change at any time, as may the gateway's faults."""

    def __init__(self, *, rate_limits: bool = False, lag: float = 0.0, seed: int = 0) -> None:
        super().__init__()
        self.rate_limits = rate_limits
        self.lag = lag  # seconds for a call's round trip: half there, half back
        self.troubles: list[Trouble] = []
        self.calls: list[Call] = []
        self.api_url = ""
        self._random = self.gateway.random = random.Random(seed)
        self._limits = Limits()

    @property
    def limited_calls(self) -> list[Call]:
        return [call for call in self.calls if call.limited]

    async def __aenter__(self) -> Self:
        server = web.Server(self._serve, access_log=None)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        listener = socket.create_server(("127.0.0.1", 0))
        await web.SockSite(self._runner, listener, backlog=2048).start()
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        self.api_url, self.gateway.url = f"http://{address}{API}", f"ws://{address}/"
        self.address = f"http://{address}"
        return self

    async def __aexit__(self, *_: object) -> None:
        self.gateway.drop()
        await self._runner.cleanup()

    async def _serve(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path in self.uploads:
            return web.Response(body=self.uploads[request.path])
        if not request.path.startswith(API):
            return await self.gateway.serve(request)
        call = Call(time.perf_counter(), request.method, request.path.removeprefix(API))
        try:
            raw = await request.content.read()
        except ConnectionError:  # the bot died while it was sending
            return web.Response(status=400)
        call.size = len(raw)
        self.calls.append(call)
        name = f"{call.method} {call.path}"
        trouble = next((t for t in self.troubles if t.strikes(name, self._random)), None)
        await _pause(self.lag / 2 + (trouble.stall if trouble and not trouble.after_acting else 0))
        response = web.Response(status=500)
        if trouble is None or trouble.after_acting or not (trouble.status or trouble.hang_up):
            response = self._act(request, call, raw)
        await _pause(self.lag / 2 + (trouble.stall if trouble and trouble.after_acting else 0))
        if trouble and trouble.hang_up and request.transport:
            request.transport.abort()
            return response
        if trouble and trouble.status == 429:
            response = _slow_down(trouble.retry_after, is_global=False)
        elif trouble and trouble.status:
            response = _refusal(call, Refused(trouble.status, trouble.code), trouble.said)
        call.status = response.status
        return response

    def _act(self, request: web.BaseRequest, call: Call, raw: bytes) -> web.Response:
        for method, pattern, handler in ROUTES:  # noqa: B007
            if method == call.method and (found := pattern.fullmatch(call.path)):
                break
        else:
            return _refusal(call, Refused(404, 0))
        if not _USER_AGENT.match(request.headers.get("User-Agent", "")):
            return _refusal(call, Refused(403, 40333))
        headers = {}
        if call.limited:
            if request.headers.get("Authorization") != f"Bot {TOKEN}":
                return _refusal(call, Refused(401, 0))
            major = found[1] if found.lastindex else ""
            allowance = self._limits.take(handler.__name__, major, enforced=self.rate_limits)
            if allowance.remaining < 0:
                return _slow_down(allowance.reset_after, is_global=allowance.bucket == "global")
            headers = allowance.headers()
        try:
            result = handler(self, _body(request, raw), *found.groups())
        except Refused as refused:
            return _refusal(call, refused)
        if result is None or (handler is respond and "with_response" not in request.query):
            return web.Response(status=204, headers=headers)
        return _json(200, result, headers)


async def until(condition: Callable[[], T | None], timeout: float = 20) -> T:
    """What `condition` gives once that is true, or a TimeoutError."""
    async with asyncio.timeout(timeout):
        while not (result := condition()):
            await asyncio.sleep(0.02)
    return result


async def _pause(seconds: float) -> None:
    if seconds:
        await asyncio.sleep(seconds)


def _body(request: web.BaseRequest, raw: bytes) -> Any:
    """The query or the JSON. An upload adds `uploads`: its files, by name."""
    if not raw:
        return dict(request.query)
    if request.content_type != "multipart/form-data":
        return msgspec.json.decode(raw)
    body, uploads = {}, {}
    for part in raw.split(raw[: raw.index(b"\r\n")])[1:-1]:
        head, _, content = part[:-2].partition(b"\r\n\r\n")
        name = _NAMED.findall(head)[-1].decode()
        if name == "payload_json":
            body = msgspec.json.decode(content)
        else:
            uploads[name] = content
    return body | {"uploads": uploads}


def _json(status: int, body: object, headers: dict[str, str]) -> web.Response:
    headers = headers | {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(status=status, body=msgspec.json.encode(body), headers=headers)


def _refusal(call: Call, refused: Refused, said: dict[str, object] | None = None) -> web.Response:
    call.code = refused.code
    return _json(refused.status, {"code": refused.code, "message": "Refused"} | (said or {}), {})


def _slow_down(seconds: float, *, is_global: bool) -> web.Response:
    scope = {"X-RateLimit-Scope": "global" if is_global else "user"}
    return _json(429, {"message": "Slow down", "retry_after": seconds, "global": is_global}, scope)

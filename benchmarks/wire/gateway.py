"""The gateway: sessions, shards, resuming, and events that come twice or out of order."""

import asyncio
import random
import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from aiohttp import WSMsgType, web

Json = dict[str, Any]

TOKEN = "stand-in.token"
PRIVILEGED = 1 << 1 | 1 << 8 | 1 << 15  # members, presences, message content
REPLAYED = 5000  # events kept for a resume

_encode = msgspec.json.Encoder().encode


class Line:
    """One connection. Frames are queued, so that a burst of events needs no awaiting."""

    def __init__(self, request: web.BaseRequest, socket: web.WebSocketResponse) -> None:
        self.request = request
        self.socket = socket
        self.frames: asyncio.Queue[bytes] = asyncio.Queue()

    def send(self, op: int, data: object) -> None:
        self.frames.put_nowait(_encode({"op": op, "d": data}))

    async def pump(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self.socket.send_frame(await self.frames.get(), WSMsgType.TEXT)


class Session:
    def __init__(self, line: Line, shard: int, shard_count: int) -> None:
        self.id = secrets.token_hex(8)
        self.line: Line | None = line
        self.shard = shard
        self.shard_count = shard_count
        self.sequence = 0
        self.sent: deque[tuple[int, bytes]] = deque(maxlen=REPLAYED)

    def serves(self, guild_id: int) -> bool:
        """Whatever has no server goes to shard 0."""
        return (guild_id >> 22) % self.shard_count == self.shard

    def send(self, event: str, data: Json) -> None:
        self.sequence += 1
        frame = _encode({"op": 0, "t": event, "s": self.sequence, "d": data})
        self.sent.append((self.sequence, frame))
        if self.line is not None:
            self.line.frames.put_nowait(frame)


class Gateway:
    def __init__(self, user: Json, guilds: Callable[[], dict[int, Json]]) -> None:
        self.url = ""
        self.sessions: dict[int, Session] = {}  # by shard
        self.identifies: list[Json] = []
        self.identifies_allowed = 1000
        self.resumes = 0
        self.connections = 0
        self.says_hello = True  # without which a new connection waits
        self.repeats = 0.0  # the share of events that come twice
        self.jitter = 0.0  # each event is up to this many seconds late, which reorders them
        self.random = random.Random(0)
        self._user = user
        self._guilds = guilds

    def line(self, guild_id: int) -> Line | None:
        """The connection of that server's shard, if it has one."""
        return next((s.line for s in self.sessions.values() if s.serves(guild_id)), None)

    def dispatch(self, event: str, data: Json, guild_id: int) -> None:
        for _ in range(1 + (self.random.random() < self.repeats)):
            if self.jitter:
                delay = self.random.uniform(0, self.jitter)
                asyncio.get_running_loop().call_later(delay, self._route, event, data, guild_id)
            else:
                self._route(event, data, guild_id)

    def drop(self, *, resumable: bool = True) -> None:
        """Cut every connection. A session that can't be resumed loses what it missed."""
        for session in self.sessions.values():
            if session.line is not None and session.line.request.transport is not None:
                session.line.request.transport.abort()
            session.line = None
        if not resumable:
            self.sessions.clear()

    async def serve(self, request: web.BaseRequest) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False, max_msg_size=0)
        await socket.prepare(request)
        line = Line(request, socket)
        pump = asyncio.create_task(line.pump())
        self.connections += 1
        if self.says_hello:
            line.send(10, {"heartbeat_interval": 41_250})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._hear(line, msgspec.json.decode(frame.data))
        finally:
            pump.cancel()
            for session in self.sessions.values():
                if session.line is line:
                    session.line = None
        return socket

    def _route(self, event: str, data: Json, guild_id: int) -> None:
        for session in self.sessions.values():
            if session.serves(guild_id):
                session.send(event, data)

    async def _hear(self, line: Line, frame: Json) -> None:
        match frame["op"], frame["d"]:
            case 1, _:
                line.send(11, None)
            case 2 | 6, {"token": token} if token != TOKEN:
                await line.socket.close(code=4004)
            case 2, {"intents": intents} if intents & PRIVILEGED:
                await line.socket.close(code=4014)
            case 2, identify:
                self._identify(line, identify)
            case 6, resume:
                self._resume(line, resume)

    def _identify(self, line: Line, identify: Json) -> None:
        self.identifies.append(identify)
        shard = identify.get("shard", [0, 1])
        session = self.sessions[shard[0]] = Session(line, *shard)
        guilds = [guild for id, guild in self._guilds().items() if session.serves(id)]
        ready = {
            "user": self._user,
            "guilds": [{"id": guild["id"], "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": shard,
            "application": {"id": self._user["id"], "flags": 0},
        }
        session.send("READY", ready)
        for guild in guilds:
            session.send("GUILD_CREATE", guild)

    def _resume(self, line: Line, resume: Json) -> None:
        session = next((s for s in self.sessions.values() if s.id == resume["session_id"]), None)
        if session is None:
            line.send(9, False)
            return
        self.resumes += 1
        session.line = line
        for sequence, frame in session.sent:
            if sequence > resume["seq"]:
                line.frames.put_nowait(frame)
        session.send("RESUMED", {})

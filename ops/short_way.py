"""A short way through aiohttp for the calls that send or edit a message with no upload.

A session builds each request from scratch, for cookies, forms and much else that these don't
have. Here the headers are made once. aiohttp still keeps the connections and TLS and reads the
answer, and discord.py still keeps the rate limits and retries.
"""

import asyncio
from collections.abc import Awaitable, Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

import aiohttp
import yarl
from aiohttp.http import HttpProcessingError
from discord.http import Route
from msgspec import Struct

_METHODS = "POST", "PATCH"  # a session tries the others again on a stale connection
_REDIRECTS = 301, 302, 303, 307, 308


def take(http: Any) -> None:
    """For a client's `http`, before it logs in."""
    log_in = http.static_login  # which makes the session

    async def static_login(token: str) -> Any:
        user = await log_in(token)
        http._HTTPClient__session = ShortWay(http._HTTPClient__session, Route.BASE)
        return user

    http.static_login = static_login


class _Answer(Struct):
    """As much of a `ClientResponse` as discord.py reads."""

    method: str
    status: int
    reason: str
    headers: Mapping[str, str]
    body: bytes

    async def read(self) -> bytes:
        return self.body

    async def text(self, encoding: str) -> str:
        return self.body.decode(encoding)


class _Entering(Struct):
    """For discord.py's `async with`. An answer is read whole, so nothing is left to close."""

    answer: Awaitable[Any]

    def __aenter__(self) -> Awaitable[Any]:
        return self.answer

    async def __aexit__(self, *_: object) -> None:
        pass


class ShortWay:
    """It stands in for discord.py's session, and leaves all else to that."""

    def __init__(self, session: aiohttp.ClientSession, base: str) -> None:
        self._session = session
        self._base = base
        self._base_path = yarl.URL(base).raw_path.rstrip("/")
        self._sample = lru_cache(maxsize=8)(self._new_sample)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)

    def request(self, method: str, url: str, **options: Any) -> Any:
        given = {name for name, value in options.items() if value is not None}
        is_plain = given - {"params"} == {"data", "headers"} and isinstance(options["data"], str)
        if is_plain and method in _METHODS and url.startswith(self._base):
            return _Entering(self._call(method, url, options))
        return self._session.request(method, url, **options)

    def get(self, url: str, **options: Any) -> _Entering:
        return _Entering(self._download(url, options))

    async def _download(self, url: str, options: dict[str, Any]) -> _Answer:
        """Joined in a thread: on the event loop, a large file would hold up other games."""
        async with self._session.get(url, **options) as answer:
            pieces = [piece async for piece in answer.content.iter_any()]
        body = await asyncio.to_thread(b"".join, pieces)
        return _Answer("GET", answer.status, answer.reason or "", answer.headers, body)

    async def _call(self, method: str, url: str, options: dict[str, Any]) -> Any:
        sample, headers = self._sample(*options["headers"].items())
        path = self._base_path + url.removeprefix(self._base)  # a `Route` has quoted it
        if query := options.get("params"):
            path += "?" + urlencode(query)
        body = options["data"].encode()
        head = f"{method} {path} HTTP/1.1\r\n{headers}Content-Length: {len(body)}\r\n\r\n"
        answer = await self._exchange(sample, method, head.encode() + body)
        if answer.status not in _REDIRECTS:
            return answer
        async with self._session.request(method, url, **options) as followed:
            await followed.read()
        return followed

    def _new_sample(self, *given: tuple[str, str]) -> tuple[aiohttp.ClientRequest, str]:
        """A request for the connector to go by, and its headers with those that aiohttp adds."""
        sample = aiohttp.ClientRequest("GET", yarl.URL(self._base), headers=given)
        return sample, "".join(f"{name}: {value}\r\n" for name, value in sample.headers.items())

    async def _exchange(self, sample: aiohttp.ClientRequest, method: str, whole: bytes) -> _Answer:
        connector, patience = self._session.connector, self._session.timeout
        if connector is None:
            raise RuntimeError("Session is closed")
        connection = await connector.connect(sample, [], patience)
        try:
            reader, transport = connection.protocol, connection.transport
            if reader is None or transport is None:
                raise aiohttp.ServerDisconnectedError
            reader.set_response_params(read_until_eof=True)
            transport.write(whole)
            async with asyncio.timeout(patience.sock_read):
                start, body = await reader.read()
                while start.code < 200:  # such as a proxy's early hints
                    start, body = await reader.read()
                answer = _Answer(method, start.code, start.reason, start.headers, await body.read())
        except BaseException as error:
            connection.close()  # or the next call on it would get this one's answer
            if isinstance(error, HttpProcessingError):
                raise aiohttp.ClientPayloadError("The answer is not HTTP") from None
            raise
        connection.release()
        return answer

"""Most tests go both ways, so that aiohttp's own session says what is right."""

import asyncio
import gzip
import ssl
import subprocess

import aiohttp
import discord
import pytest
from discord.http import Route
from discord.webhook.async_ import AsyncWebhookAdapter

from cogs.kit.delivery.calls import NETWORK_ERRORS
from ops.short_way import ShortWay

TOKEN = "a-secret/token"
JSON = b"Content-Type: application/json\r\n"
HANG_UP, SILENCE = object(), object()


def answer(body=b'{"id":"7"}', status=b"200 OK", headers=JSON):
    return b"HTTP/1.1 %s\r\n%sContent-Length: %d\r\n\r\n%s" % (status, headers, len(body), body)


class Server:
    """It gives its `answers` in turn. Each is a list of things to send or do."""

    def __init__(self):
        self.answers, self.requests, self.connections = [], [], []

    async def serve(self, reader, writer):
        self.connections.append(writer)
        try:
            while True:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().splitlines()[:-1]
                headers = dict(line.split(": ", 1) for line in lines)
                body = await reader.readexactly(int(headers.get("Content-Length", 0)))
                self.requests.append((first, headers, body))
                for part in self.answers.pop(0) if self.answers else [answer()]:
                    if part is HANG_UP:
                        return
                    if part is SILENCE:
                        await reader.read()
                    elif isinstance(part, asyncio.Event):
                        await part.wait()
                    else:
                        writer.write(part)
        except (asyncio.IncompleteReadError, OSError):
            pass
        finally:
            writer.close()


@pytest.fixture
async def listen(monkeypatch):
    started = []

    async def start(tls=None):
        server = Server()
        started.append(await asyncio.start_server(server.serve, "127.0.0.1", 0, ssl=tls))
        port = started[-1].sockets[0].getsockname()[1]
        monkeypatch.setattr(Route, "BASE", f"http{'s' * bool(tls)}://127.0.0.1:{port}/a pi/v10")
        return server

    yield start
    for one in started:
        one.close()


@pytest.fixture
async def server(listen):
    return await listen()


@pytest.fixture
async def session():
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(sock_read=1)) as made:
        yield made


@pytest.fixture(params=["short", "long"])
def way(request, server, session):
    return ShortWay(session, Route.BASE) if request.param == "short" else session


def call(way, method="POST", **options):
    route = Route(method, "/webhooks/1/{webhook_token}/messages/@original", webhook_token=TOKEN)
    options = {"payload": {"content": "Träume 🌙\r\n"}} | options
    return AsyncWebhookAdapter().request(route, way, **options)


@pytest.mark.parametrize(
    ("options", "is_short"),
    [
        ({}, True),
        ({"method": "PATCH", "params": {"wait": 1, "with_response": "1"}}, True),
        ({"auth_token": "bot", "reason": "a\r\nb: é"}, True),
        ({"method": "PUT"}, False),
        ({"method": "GET", "payload": None}, False),
        ({"payload": None, "multipart": [{"name": "payload_json", "value": "{}"}]}, False),
    ],
)
async def test_the_server_cannot_tell_the_ways_apart(server, session, options, is_short):
    used, ask = [], session.request
    assert await call(session, **options) == {"id": "7"}
    session.__dict__["request"] = lambda *args, **more: used.append(args) or ask(*args, **more)
    for _ in range(2):
        assert await call(ShortWay(session, Route.BASE), **options) == {"id": "7"}
    assert server.requests == server.requests[:1] * 3
    assert bool(used) != is_short and len(server.connections) == 1


async def test_a_download_comes_whole_or_fails(server, way):
    http, file = discord.http.HTTPClient(asyncio.get_running_loop()), bytes(range(256)) * 4000
    http._HTTPClient__session = way
    server.answers = [[answer(file)], [answer(b"", b"404 Gone")], [answer(file)[:-1], HANG_UP]]
    assert await http.get_from_cdn(Route.BASE) == file
    for error in (discord.NotFound, aiohttp.ClientPayloadError):
        with pytest.raises(error):
            await http.get_from_cdn(Route.BASE)


@pytest.mark.parametrize(
    "parts",
    [
        [answer(gzip.compress(b'{"id":"7"}'), headers=JSON + b"Content-Encoding: gzip\r\n")],
        [
            b"HTTP/1.1 200 OK\r\n%sTransfer-Encoding: chunked\r\n\r\n" % JSON,
            b'3\r\n{"i\r\n7\r\nd":"7"}\r\n0\r\n\r\n',
        ],
        [b"HTTP/1.1 103 Early Hints\r\n\r\n", answer()],
        [b'HTTP/1.0 200 OK\r\n%s\r\n{"id":"7"}' % JSON, HANG_UP],
        [answer(headers=JSON + b"Connection: close\r\n"), SILENCE],
        [answer(b"", b"307 Elsewhere", b"Location: /elsewhere\r\n")],
        [answer(b'{"retry_after":0}', b"429 Wait", JSON + b"Via: 1.1 proxy\r\n")],
    ],
)
async def test_any_sound_answer_is_read_and_so_is_the_next(server, way, parts):
    server.answers = [parts]
    assert await call(way) == {"id": "7"}
    server.answers = [[b"HTTP/1.1 204 No Content\r\n\r\n"]]
    assert await call(way) == ""


async def test_a_refusal_keeps_its_status_and_code(server, way):
    server.answers = [[answer(b'{"code":10008,"message":"Unknown"}', b"404 Not Found")]]
    with pytest.raises(discord.NotFound, match=r"404 Not Found \(error code: 10008\)") as refused:
        await call(way)
    assert refused.value.response.method == "POST"


@pytest.mark.parametrize(
    "parts",
    [
        [HANG_UP],
        [SILENCE],
        [answer()[:-3], HANG_UP],
        [answer()[:-3], SILENCE],
        [b"Who is there?\r\n\r\n"],
    ],
)
async def test_a_broken_answer_is_a_network_error_and_spoils_no_other(server, session, parts):
    server.answers = [parts]
    way = ShortWay(session, Route.BASE)
    with pytest.raises(NETWORK_ERRORS) as broken:
        await call(way)
    assert "secret" not in repr(broken.value) and len(server.requests) == 1
    assert await call(way) == {"id": "7"}


async def test_the_answer_to_a_cancelled_call_reaches_no_other(server, way):
    server.answers = [[late := asyncio.Event(), answer(b'{"id":"late"}')]]
    first = asyncio.create_task(call(way))
    while not server.requests:
        await asyncio.sleep(0.01)
    first.cancel()
    await asyncio.wait([first])
    asyncio.get_running_loop().call_later(0.05, late.set)
    assert await call(way) == {"id": "7"}


async def test_nothing_is_sent_to_a_server_whose_certificate_is_not_trusted(
    listen, session, tmp_path
):
    making = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key -out certificate"
    )
    subprocess.run(making.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    server = await listen(tls)
    with pytest.raises(aiohttp.ClientConnectorCertificateError):
        await call(ShortWay(session, Route.BASE))
    assert not server.requests

    trusting = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=tmp_path / "certificate"))
    async with aiohttp.ClientSession(connector=trusting) as other:
        assert await call(ShortWay(other, Route.BASE)) == {"id": "7"}

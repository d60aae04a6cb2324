"""URLs as hosts hand them out, against a real PostgreSQL with TLS and a real PgBouncer."""

import asyncio
import logging
import socket
import ssl

import pytest
from sqlalchemy import text

from benchmarks.wire import BotProcess, until
from benchmarks.wire.crowd import Crowd
from engine.refusal import Refusal
from engine.store import Store
from engine.store.database.connections import Database
from engine.store.database.urls import parse_url
from engine.store.upkeep import backups
from tests.support import postgres
from tests.support.databases import every_row, new_postgres

pytestmark = [
    pytest.mark.wire,
    pytest.mark.skipif(
        not (postgres.program("initdb") and postgres.program("pgbouncer")),
        reason="needs PostgreSQL and PgBouncer",
    ),
]
ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


@pytest.fixture(scope="module")
def server():
    with postgres.postgres() as server:
        yield server


async def ask(url, question):
    store = Store(url)
    try:
        await store.open()
        return (await store.database.read(text(question)))[0][0]
    finally:
        await store.close()


@pytest.mark.parametrize(
    ("options", "question", "answer"),
    [
        ("sslmode=require", ENCRYPTED, True),
        ("sslmode=disable", ENCRYPTED, False),
        ("sslmode=verify-full&sslrootcert={}", ENCRYPTED, True),
        ("sslmode=require&channel_binding=require", ENCRYPTED, True),
        ("connect_timeout=10&options=-c%20work_mem%3D7MB", "SHOW work_mem", "7MB"),
        ("application_name=blue", "SHOW application_name", "dreamtable blue"),
        ("require_auth=scram-sha-256&keepalives_idle=9", ENCRYPTED, True),
    ],
)
async def test_options_have_libpqs_meanings(server, options, question, answer):
    assert await ask(server.url(options.format(server.certificate)), question) == answer


@pytest.mark.parametrize(
    ("host", "options", "cause"),
    [
        ("127.0.0.1", "sslmode=disable&channel_binding=require", "channel binding required"),
        ("127.0.0.1", "sslmode=required", "invalid sslmode"),
        ("127.0.0.1", "connect_timeout=soon", "connect_timeout"),
        ("127.0.0.1", "sslrootcert=system", "certificate verify failed"),
        ("localhost", "sslmode=verify-full&sslrootcert={}", "does not match host name"),
        (
            "127.0.0.1",
            "sslmode=verify-ca&sslrootcert=/nowhere",
            "root certificate file.*does not exist",
        ),
        ("127.0.0.1", "password=wrong", "password authentication failed"),
        ("127.0.0.1", "options=-c%20nonsense%3D1", "nonsense"),
    ],
)
async def test_a_connection_that_is_not_as_asked_is_refused(server, caplog, host, options, cause):
    caplog.set_level(logging.DEBUG, "psycopg")
    with pytest.raises(Refusal, match=cause) as refused:
        await ask(server.url(options.format(server.certificate), host=host), "SELECT 1")
    assert not any(
        secret in f"{refused.value} {caplog.text}" for secret in ("w:rd", "w%3Ard", "wrong")
    )


async def test_a_password_that_is_pasted_unescaped_connects(server):
    url = f"postgres://postgres:p@ss%2Fw:rd@127.0.0.1:{server.port}/postgres?sslmode=require"
    assert await ask(url, ENCRYPTED)


async def test_the_systems_authorities_are_those_that_python_knows(server, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "")  # so that it is put back afterwards
    monkeypatch.delenv("SSL_CERT_FILE")
    paths = ssl.get_default_verify_paths()._replace(cafile=str(server.certificate))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    assert await ask(server.url("sslrootcert=system"), ENCRYPTED)


async def test_a_server_without_tls_is_refused_if_tls_is_required():
    async def say_no(reader, writer):
        await reader.readexactly(8)
        writer.write(b"N")
        writer.close()

    async with await asyncio.start_server(say_no, "127.0.0.1", 0) as plain:
        port = plain.sockets[0].getsockname()[1]
        with pytest.raises(Refusal, match="does not support SSL"):
            await ask(f"postgres://me@127.0.0.1:{port}/games?sslmode=require", "SELECT 1")


async def test_a_silent_host_is_passed_over_after_connect_timeout(server, monkeypatch):
    monkeypatch.setattr("engine.store.database.connections.PATIENCE", 3600)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hosts = f"127.0.0.1:{silent.getsockname()[1]},127.0.0.1"
        async with asyncio.timeout(18):
            assert await ask(server.url("connect_timeout=2", host=hosts), ENCRYPTED)


async def test_games_are_played_and_backed_up_through_pgbouncer(server, discord, tmp_path):
    direct, backup = new_postgres(server.url()), tmp_path / "backup.db"
    with postgres.pgbouncer(server) as pooler:
        url = pooler.url(database=parse_url(direct).database)
        # At once, so that the pooler opens several server connections to take turns with.
        early = Database(url)
        await asyncio.gather(*(early.read(text("SELECT pg_sleep(0.5)")) for _ in range(3)))
        await early.close()
        crowd = Crowd(discord, 2, think=0.02)
        async with BotProcess(discord, url, pictures=False) as bot, crowd:
            await until(lambda: crowd.acknowledged > 10 or bot.errors, 60)
            assert not bot.errors
            assert not (await crowd.go_home(url)).faults
        assert not bot.errors
        await backups.back_up(Database(url), backup)
        assert await every_row(direct) == await every_row(f"sqlite:///{backup}")
        with pytest.raises(Refusal, match="direct"):
            await backups.restore(Database(url), backup, tmp_path / "kept.db")


async def test_a_pooler_that_cannot_bind_the_channel_is_refused_at_start(server):
    with postgres.pgbouncer(server) as pooler, pytest.raises(Refusal, match="channel binding"):
        await ask(pooler.url("sslmode=require&channel_binding=require"), "SELECT 1")


async def test_a_pooler_that_allows_no_transactions_is_refused_at_start(server):
    with (
        postgres.pgbouncer(server, "statement") as pooler,
        pytest.raises(Refusal, match="statement pooling"),
    ):
        await ask(pooler.url(), "SELECT 1")

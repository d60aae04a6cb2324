"""Reaching PostgreSQL, directly or through a pooler such as PgBouncer."""

import ssl
from itertools import count
from typing import Any

from sqlalchemy import URL
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from engine.store.database import libpq

# A pooler gives its clients a process id of its own making.
_PROCESS = "SELECT pg_backend_pid()"


def engine(url: URL, application: str, timeout: float, **options: Any) -> AsyncEngine:
    """`timeout` is for each host, unless the URL has its own."""
    plan = libpq.plan(url)
    pooled, numbers = False, count()

    async def connect() -> Any:
        nonlocal pooled
        name = f"{application} {plan.application}".strip()
        connection = await _first_to_answer(plan, name, timeout)
        try:
            pooled |= await _is_pooled(connection, timeout)
        except BaseException:
            connection.terminate()
            raise
        return connection

    arguments = {
        "async_creator_fn": connect,
        "prepared_statement_cache_size": plan.statements,
        # Behind a pooler the next transaction meets another server process, which would not know
        # a statement's name. One with no name is sent again at each use.
        "prepared_statement_name_func": lambda: "" if pooled else f"s{next(numbers)}",
    }
    return create_async_engine(f"{url.drivername}://", connect_args=arguments, **options)


async def is_pooled(connection: AsyncConnection) -> bool:
    return await _is_pooled((await connection.get_raw_connection()).driver_connection, None)


async def _is_pooled(connection: Any, timeout: float | None) -> bool:
    return bool(await connection.fetchval(_PROCESS, timeout=timeout) != connection.get_server_pid())


async def _first_to_answer(plan: libpq.Plan, application: str, timeout: float) -> Any:
    import asyncpg  # type: ignore[import-untyped]

    arguments = {"timeout": timeout, "statement_cache_size": 0} | plan.arguments
    arguments["server_settings"] = {"application_name": application}
    passed_over = OSError, asyncpg.CannotConnectNowError, asyncpg.TargetServerAttributeNotMatched
    cause = ""
    for host, port in plan.hosts:
        try:
            return await asyncpg.connect(host=host, port=port, **arguments)
        except (*passed_over, asyncpg.ClientConfigurationError, UnicodeError) as error:
            cause = _explained(error, plan)
    raise ConnectionError(cause)


def _explained(error: Exception, plan: libpq.Plan) -> str:
    cause = str(error).partition("\n")[0].rstrip(".")
    if isinstance(error, TimeoutError):
        return "it did not answer in time (see connect_timeout)"
    if isinstance(error, ssl.SSLCertVerificationError):
        why = f"{libpq.NO_BINDING} " * (libpq.NO_BINDING in plan.warnings)
        return (
            f"its certificate is not trusted ({error.verify_message}). {why}"
            "Use the host name that is in the certificate, and set sslrootcert to the file of "
            "the authority that signed it"
        )
    if cause.startswith("root certificate file"):
        return f"{cause}. Set sslrootcert to your provider's certificate file, or to system"
    if isinstance(error, FileNotFoundError | PermissionError | ssl.SSLError):
        return f"{cause}, with its socket or with sslrootcert, sslcert, sslkey or sslcrl"
    return cause

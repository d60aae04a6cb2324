"""Reaching PostgreSQL through psycopg. Its libpq reads the URL and does all that the URL asks."""

import os
import re
import ssl
from contextlib import suppress
from importlib.util import find_spec
from typing import Any
from urllib.parse import quote, unquote

from sqlalchemy import URL, func, select
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from engine.refusal import Refusal

with suppress(ModuleNotFoundError):  # Only the postgres extra installs it.
    import psycopg

DRIVER = "postgresql+psycopg"

_UNREADABLE = (
    "it must look like postgresql://USER:PASSWORD@HOST/DATABASE?OPTION=VALUE. "
    "In a password or a name, write @ as %40, / as %2F, ? as %3F and & as %26"
)


def parse_url(text: str) -> URL:
    """Read what follows `postgresql://`. libpq's own errors quote the URL, so none is passed on."""
    if find_spec("psycopg") is None:
        raise Refusal('PostgreSQL needs the postgres extra: pip install ".[postgres]"')
    try:
        read = psycopg.conninfo.conninfo_to_dict(f"postgresql://{_escaped(text)}")
    except (psycopg.ProgrammingError, UnicodeError) as error:
        unknown = re.search(r'query parameter: "([\w-]{1,40})"$', str(error).strip())
        if unknown and f"{unknown[1]}=" in text and not re.search("(?i)password=|secret=", text):
            raise ValueError(f"there is no PostgreSQL option called {unknown[1]}") from None
        raise ValueError(_UNREADABLE) from None
    options = {key: str(value) for key, value in read.items()}
    if not re.fullmatch(r"[\d,]*", options.get("port", "")):
        raise ValueError(_UNREADABLE)
    user, password = options.pop("user", None), options.pop("password", None)
    user = user or ("" if password else None)  # SQLAlchemy drops a password that has no user.
    url = URL.create(DRIVER, user, password, database=options.pop("dbname", None))
    # Several hosts, or a socket's folder, fit only among the options of SQLAlchemy's URL.
    if re.fullmatch(r"[\w.:-]+", options.get("host", "")) and "," not in options.get("port", ""):
        port = options.pop("port", "")
        url = url.set(host=options.pop("host"), port=int(port) if port else None)
    return url.set(query=options)


def engine(url: URL, application: str, timeout: float, **options: Any) -> AsyncEngine:
    """Each host is tried for `timeout` seconds, unless the URL or the environment says how long."""
    arguments = {
        "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", timeout),
        **url.translate_connect_args(username="user", database="dbname"),
        **url.query,
        "application_name": f"{application} {url.query.get('application_name', '')}".strip(),
        "client_encoding": "utf8",
        # Behind a pooler each transaction may meet another server process, which would not know
        # the statements that were prepared on the last.
        "prepare_threshold": None,
    }
    # For sslrootcert=system: psycopg brings its own OpenSSL, which looks in a folder of its own.
    if authorities := ssl.get_default_verify_paths().cafile:
        os.environ.setdefault("SSL_CERT_FILE", authorities)
    return create_async_engine(f"{DRIVER}://", connect_args=arguments, **options)


async def is_pooled(connection: AsyncConnection) -> bool:
    """A pooler such as PgBouncer gives its clients a process id that is not the server's."""
    driver: Any = (await connection.get_raw_connection()).driver_connection
    return bool(await connection.scalar(select(func.pg_backend_pid())) != driver.info.backend_pid)


def _escaped(text: str) -> str:
    """People paste passwords unescaped. libpq would take the end of one for a host, and show it.

    So the login runs to the last @ before the first option, and a doubtful one is refused.
    """
    keys = "|".join(option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults())
    first_option = re.search(rf"[?&]({keys})=", text)
    at = text.rfind("@", 0, first_option.start() if first_option else None)
    user, _, password = text[: max(at, 0)].partition(":")
    place, mark, query = text[at + 1 :].partition("?")
    if re.search("[/?]", user) or re.search("@.*[/?]", password) or "@" in place:
        raise ValueError(_UNREADABLE)
    login = ":".join(quote(unquote(part), safe="") for part in (user, password))
    # SQLAlchemy, like most tools, writes a space in an option as +.
    return f"{login}@{place}{mark}{re.sub('[+ ]', '%20', query)}"

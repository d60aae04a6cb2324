"""Database URLs, as hosts hand them out. No error quotes a value: it may be part of a password."""

import re
from urllib.parse import unquote

from sqlalchemy import URL, exc, make_url

from engine.store.database import libpq

DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg"}

_SHAPE = "it must look like sqlite:///FILE or postgresql://USER@HOST/DATABASE"
_ESCAPES = "In a password or a name, write @ as %40, / as %2F, ? as %3F and & as %26"
_SECRETS = "password", "sslpassword"
_OPTION = re.compile(rf"[?&](?:{'|'.join(libpq.KEYS)})=")
_ADDRESS = re.compile(r"(?:\[([\w:.%]+)\]|([\w.%-]*))(?::(\d{0,5}))?")


def parse_url(url: str | URL) -> URL:
    """The URL with our driver in it, or a ValueError."""
    if isinstance(url, URL):
        url = url.render_as_string(hide_password=False)
    if scheme := re.match(r"postgres(ql)?(\+\w+)?://", url):
        parsed = _postgres_url(url[scheme.end() :])
        libpq.plan(parsed)
        return parsed
    try:
        parsed = make_url(url)
    except (exc.ArgumentError, ValueError):
        raise ValueError(_SHAPE) from None
    if parsed.get_backend_name() != "sqlite" or parsed.username or parsed.host:
        raise ValueError(_SHAPE)
    if parsed.database in (None, "", ":memory:"):
        raise ValueError("SQLite needs a file, as in sqlite:///dreamtable.db")
    return parsed.set(drivername=DRIVERS["sqlite"])


def without_secrets(url: URL) -> str:
    if url.get_backend_name() == "sqlite":  # as typed, so that the host can find the file
        return f"sqlite:///{url.database}"
    return url.difference_update_query(_SECRETS).render_as_string()


def _postgres_url(text: str) -> URL:
    """Generated passwords are pasted unescaped, so the login runs to the last @ before options."""
    option = _OPTION.search(text)
    at = text.rfind("@", 0, option.start() if option else None)
    user, _, password = text[: max(at, 0)].partition(":")
    place, _, query = text[at + 1 :].partition("?")
    hosts, _, database = place.partition("/")
    addresses = [found for host in hosts.split(",") if (found := _ADDRESS.fullmatch(host))]
    in_doubt = re.search("[/?]", user) or re.search("@.*[/?]", password) or "@" in database
    if in_doubt or len(addresses) <= hosts.count(","):
        raise ValueError(f"{_SHAPE}. {_ESCAPES}")
    names = ",".join(unquote(address[1] or address[2]) for address in addresses)
    ports = ",".join(address[3] or "" for address in addresses)
    url = URL.create(
        DRIVERS["postgresql"],
        unquote(user) or ("" if password else None),
        unquote(password) or None,
        database=unquote(database) or None,
    )
    if len(addresses) == 1 and "/" not in names:
        url = url.set(host=names or None, port=int(ports) if ports else None)
    else:  # SQLAlchemy has room for only one host, and none for a socket's folder
        url = url.set(query={"host": names, "port": ports})
    return url.update_query_dict(_options(query))


def _options(query: str) -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in filter(None, query.split("&")):
        key, equals, value = pair.partition("=")
        if key not in libpq.KEYS or not equals:
            may_be_secret = any(secret in options for secret in _SECRETS)
            if may_be_secret or not equals or not re.fullmatch(r"[\w-]{1,40}", key):
                raise ValueError(f"it has an option that PostgreSQL does not know. {_ESCAPES}")
            raise ValueError(f"there is no PostgreSQL option called {key}. Remove it")
        # Spaces come as %20 from libpq's users and as + from SQLAlchemy.
        value = unquote(value.replace("+", " "))
        options[key] = f"{options[key]},{value}" if key == "host" and key in options else value
    return options

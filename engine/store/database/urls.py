"""Reading `database_url`. No error quotes a value from it, which may be part of a password."""

import re

from sqlalchemy import URL, exc, make_url

from engine.store.database import postgres

SQLITE_DRIVER = "sqlite+aiosqlite"

_SHAPE = "it must look like sqlite:///FILE or postgresql://USER@HOST/DATABASE"


def parse_url(url: str | URL) -> URL:
    """The URL with our driver in it. A ValueError says what is wrong with it."""
    if isinstance(url, URL):
        url = url.render_as_string(hide_password=False)
    if scheme := re.match(r"postgres(ql)?(\+\w+)?://", url):
        return postgres.parse_url(url[scheme.end() :])
    try:
        parsed = make_url(url)
    except (exc.ArgumentError, ValueError):
        raise ValueError(_SHAPE) from None
    if parsed.get_backend_name() != "sqlite" or parsed.username or parsed.host:
        raise ValueError(_SHAPE)
    if parsed.database in (None, "", ":memory:"):
        raise ValueError("SQLite needs a file, as in sqlite:///dreamtable.db")
    return parsed.set(drivername=SQLITE_DRIVER)


def without_secrets(url: URL) -> str:
    if url.get_backend_name() == "sqlite":  # Show the path unescaped, so that the host can find it.
        return f"sqlite:///{url.database}"
    secrets = [key for key in url.query if re.search("password|secret|scram", key)]
    return url.difference_update_query(secrets).render_as_string()

"""libpq's connection options, in asyncpg's terms. Each is honoured, warned of, or refused."""

import os
import re
import ssl
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL

_TLS_VERSION = r"TLSv1(\.[123])?"
_ANY = "(?s).*"
# asyncpg reads these as libpq does. Each has the values that it may take.
_PASSED_ON = {
    "sslmode": "disable|allow|prefer|require|verify-ca|verify-full",
    "sslnegotiation": "postgres|direct",
    "ssl_min_protocol_version": _TLS_VERSION,
    "ssl_max_protocol_version": _TLS_VERSION,
    "target_session_attrs": "any|primary|read-write",  # the bot has to write
    "gsslib": "gssapi|sspi",
} | dict.fromkeys(
    (
        *("user", "password", "passfile", "dbname", "database", "service", "krbsrvname"),
        *("sslrootcert", "sslcert", "sslkey", "sslpassword", "sslcrl", "options"),
    ),
    _ANY,
)
_OURS = {
    "host": _ANY,
    "port": r"[\d,]*",
    "connect_timeout": r"-?\d{1,9}",
    "channel_binding": "disable|prefer|require",
    "application_name": _ANY,
    "requiressl": "0|1",
    "ssl": f"true|{_PASSED_ON['sslmode']}",
    # asyncpg's and SQLAlchemy's own.
    "servicefile": _ANY,
    "command_timeout": r"[1-9]\d*(\.\d+)?",
    "prepared_statement_cache_size": r"\d{1,9}",
}
# With these values they ask for what happens anyway. Any other would be a promise not kept.
_AS_IT_IS = {
    "client_encoding": "(?i)utf-?8|unicode|auto",
    "fallback_application_name": _ANY,
    "gssencmode": "disable|prefer",
    "gssdelegation": "0",
    "min_protocol_version": r"3\.0",
    "max_protocol_version": _ANY,
    "pgbouncer": _ANY,  # Prisma's; a pooler is noticed without it
    "replication": "0|false|off|no",
    "sslcertmode": "allow",
    "sslcompression": "0",
    "sslsni": "1",
}
_NO_EFFECT = (
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "load_balance_hosts", "timeout"),
)
_IMPOSSIBLE = (
    *("hostaddr", "require_auth", "requirepeer", "sslcrldir", "sslkeylogfile"),
    *("scram_client_key", "scram_server_key", "oauth_issuer", "oauth_client_id"),
    *("oauth_client_secret", "oauth_scope"),
)
_VALUES = _PASSED_ON | _OURS | _AS_IT_IS | dict.fromkeys(_NO_EFFECT, _ANY)
KEYS = (*_VALUES, *_IMPOSSIBLE)
_VARIABLES = {
    "service": "PGSERVICE",
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "sslcrldir": "PGSSLCRLDIR",
    "channel_binding": "PGCHANNELBINDING",
    "gssencmode": "PGGSSENCMODE",
    "require_auth": "PGREQUIREAUTH",
    "requirepeer": "PGREQUIREPEER",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "options": "PGOPTIONS",
}
NO_BINDING = (
    "The PostgreSQL driver can't do channel_binding=require, so the server must prove who it is "
    "by its certificate instead, as with sslmode=verify-full."
)
PART_OF_A_SERVICE = (
    "Only the host, the login and the ssl… options of a service are read. "
    "Put any others, such as channel_binding, in database_url."
)


@dataclass(repr=False)
class Plan:
    hosts: list[tuple[str | None, int | None]]  # to try in turn
    arguments: dict[str, Any] = field(default_factory=dict)  # for asyncpg.connect
    application: str = ""
    statements: int = 100  # kept prepared on each connection
    warnings: list[str] = field(default_factory=list)


def plan(url: URL) -> Plan:
    """A ValueError names the option that can't be honoured."""
    options = _checked(url)
    found = Plan(_hosts(url, options), application=options.get("application_name", ""))
    found.statements = int(options.get("prepared_statement_cache_size", found.statements))
    found.warnings += (
        f"The option {key} in database_url has no effect." for key in _NO_EFFECT if key in options
    )
    if "service" in options:
        found.warnings.append(PART_OF_A_SERVICE)
    _secure(options, found)
    login = {"user": url.username, "password": url.password, "dbname": url.database}
    passed = {key: value for key, value in login.items() if value}
    passed |= {key: options[key] for key in _PASSED_ON if key in options}
    found.arguments["dsn"] = f"postgresql://?{urlencode(passed)}"
    found.arguments |= {key: options.get(key) for key in ("servicefile", "command_timeout")}
    if "connect_timeout" in options:
        found.arguments["timeout"] = max(int(options["connect_timeout"]), 0) or None
    return found


def _checked(url: URL) -> dict[str, str]:
    options = {key: str(value) for key, value in url.query.items() if value}
    if older := options.get("ssl") or (options.get("requiressl") == "1" and "true"):
        mode = "require" if older == "true" else older
        given = options.setdefault("sslmode", mode)
        if given != mode and not (older == "true" and given.startswith("verify")):
            raise ValueError("ssl or requiressl disagrees with sslmode. Keep only sslmode")
    for key in (*options, *_VARIABLES):
        name = key if key in options else _VARIABLES[key]
        if not (value := options.get(key) or os.environ.get(name)):
            continue
        if key in _IMPOSSIBLE:
            raise ValueError(f"the PostgreSQL driver can't honour {name}. Remove it")
        if not re.fullmatch(_VALUES[key], value):
            choices = _VALUES[key].split("|")
            plain = all(re.fullmatch(r"[\w-]+", choice) for choice in choices)
            remedy = f"It can be: {', '.join(choices)}" if plain else "Correct or remove it"
            raise ValueError(f"that value of {name} can't be honoured. {remedy}")
        # asyncpg reads these variables itself, and after a service's file, as libpq does.
        if name not in ("PGSSLMODE", "PGSSLROOTCERT") or "service" not in options:
            options[key] = value
    return options


def _hosts(url: URL, options: dict[str, str]) -> list[tuple[str | None, int | None]]:
    names = options.get("host", url.host or "").split(",")
    ports = options.get("port", str(url.port or "")).split(",")
    if len(ports) not in (1, len(names)):
        raise ValueError("it needs one port, or one for each host")
    hosts: list[tuple[str | None, int | None]] = []
    for name, port in zip(names, ports * len(names), strict=False):
        if with_port := re.fullmatch(r"([^:]+):(\d+)", name):  # as SQLAlchemy lists hosts
            name, port = with_port.groups()
        if port and not 0 < int(port) < 65_536:
            raise ValueError("a port must be from 1 to 65535")
        hosts.append((name or None, int(port) if port else None))
    return hosts


def _secure(options: dict[str, str], found: Plan) -> None:
    """Channel binding shuts out a server in the middle. So does checking the certificate."""
    if options.get("channel_binding") == "require":
        on_socket = any(host is None or host.startswith("/") for host, _ in found.hosts)
        if on_socket or options.get("sslmode") == "disable":
            raise ValueError("channel_binding=require needs TLS, and a host's name")
        options["sslmode"] = "verify-full"
        options.setdefault("sslrootcert", "system")
        found.warnings.append(NO_BINDING)
    if options.get("sslrootcert") != "system":
        return
    if options.setdefault("sslmode", "verify-full") != "verify-full":
        raise ValueError("sslrootcert=system needs sslmode=verify-full")
    if authorities := ssl.get_default_verify_paths().cafile:
        options["sslrootcert"] = authorities
    elif any(re.match("ssl(cert$|crl|_m)", key) for key in options):
        raise ValueError("on this system, those TLS options need a file as sslrootcert")
    else:  # Windows keeps its authorities in no file
        found.arguments["ssl"] = True

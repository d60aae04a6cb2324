"""A loopback relay to a PostgreSQL server, which can be cut without harming the server."""

import asyncio
from contextlib import suppress
from typing import Self

from engine.store.database.urls import parse_url

_COMMIT = b"COMMIT\0"


class Cable:
    """Give the bot `url`."""

    def __init__(self, database_url: str) -> None:
        self.url = ""
        self.plugged_in = True
        self.silent = False  # it swallows all, as a dead router does
        # Unplug at the next COMMIT that follows these bytes, before or after the server hears it.
        self.trap: tuple[bytes, bool] | None = None
        self._server_url = parse_url(database_url)
        self._ends: set[asyncio.StreamWriter] = set()

    async def __aenter__(self) -> Self:
        self._listener = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        port = self._listener.sockets[0].getsockname()[1]
        url = self._server_url.set(host="127.0.0.1", port=port)
        # In the clear, or the relay could not see a COMMIT go by.
        dropped = "host", "port", "channel_binding", "sslrootcert"
        url = url.difference_update_query(dropped).update_query_dict({"sslmode": "disable"})
        self.url = url.render_as_string(hide_password=False)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._listener.close()
        self.unplug()

    def unplug(self) -> None:
        self.plugged_in = False
        for end in self._ends:
            end.close()
        self._ends.clear()

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if not self.plugged_in:
            writer.close()
            return
        url = self._server_url
        host, port = str(url.query.get("host", url.host)), url.port or 5432
        if host.startswith("/"):
            answers, server = await asyncio.open_unix_connection(f"{host}/.s.PGSQL.{port}")
        else:
            answers, server = await asyncio.open_connection(host, port)
        self._ends |= {writer, server}
        await asyncio.gather(self._carry(reader, server), self._carry(answers, writer))

    async def _carry(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        armed = False
        with suppress(ConnectionError):
            while (chunk := await source.read(1 << 16)) and not sink.is_closing():
                armed = self.trap is not None and (armed or self.trap[0] in chunk)
                if self.trap and armed and _COMMIT in chunk:
                    if self.trap[1]:
                        sink.write(chunk)
                    self.trap = None
                    self.unplug()
                elif not self.silent:
                    sink.write(chunk)
        sink.close()
        self._ends.discard(sink)

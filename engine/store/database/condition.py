"""What is wrong with a database, as its own errors tell, and what the host can do about it."""

import logging
import math
import sqlite3
import time

from sqlalchemy import exc

from engine.refusal import Refusal

log = logging.getLogger(__name__)

# PostgreSQL's states for: connection, deadlock, disk or memory, lock, shutdown, I/O, read-only.
_OUTAGES = ("08", "40", "53", "55", "57", "58", "25006")
_DAMAGE = ("XX001", "XX002", sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_MAKE_ROOM = "Free some space on its disk, and play resumes by itself."
_REMEDIES: dict[str | int, str] = {
    sqlite3.SQLITE_FULL: _MAKE_ROOM,
    sqlite3.SQLITE_IOERR: "See whether its disk is full, over quota or failing.",
    sqlite3.SQLITE_BUSY: "Close the other program that is writing to the file.",
    sqlite3.SQLITE_READONLY: "Let the bot's user write to the file and its folder.",
    "53100": _MAKE_ROOM,
    "25006": "Providers make a database read-only when it is full. A standby always is.",
}
RESTORE = (
    "Stop the bot, check the disk, and run `dreamtable restore` with the newest backup. "
    "docs/hosting.md says what to do if there is none."
)


class Unsaved(Refusal):
    """The database is out of reach for now."""

    def __init__(self) -> None:
        super().__init__(
            "I can't use my database right now, so nothing was saved. "
            "Your game is as it was: please try again in a moment."
        )


class Damaged(Unsaved):
    """Trying again will not help."""

    def __init__(self) -> None:
        Refusal.__init__(
            self,
            "Part of my database is damaged, so I couldn't do that, and nothing was saved. "
            "Please tell whoever hosts this bot: my log says how to mend it.",
        )


def is_outage(error: BaseException) -> bool:
    """Whether the database as a whole is at fault, and not what was asked of it."""
    if is_damage(error):
        return False
    if getattr(error, "connection_invalidated", False):
        return True
    if isinstance(code := _code(error), str):
        return code.startswith(_OUTAGES)
    return isinstance(error, exc.OperationalError | exc.InterfaceError | exc.TimeoutError | OSError)


def is_damage(error: BaseException) -> bool:
    return _code(error) in _DAMAGE


def cause_of(error: BaseException) -> str:
    """The first line of the driver's message. PostgreSQL's later lines can quote rows."""
    return str(getattr(error, "orig", error)).partition("\n")[0] or type(error).__name__


def explained(error: BaseException, otherwise: str = "") -> str:
    """The cause, and the remedy if one is known."""
    remedy = RESTORE if is_damage(error) else _REMEDIES.get(_code(error), otherwise)
    return f"{cause_of(error).rstrip('.')}. {remedy}".strip()


def _code(error: BaseException) -> str | int:
    """PostgreSQL's SQLSTATE, or else SQLite's primary result code, or else 0."""
    cause = getattr(error, "orig", error)
    return getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorcode", 0) & 0xFF


class Condition:
    """The troubles that a database has shown so far, for the log and for `/healthz`."""

    def __init__(self) -> None:
        self.damage: str | None = None  # Mending it takes a restart, so it is never cleared.
        self.write_failure: str | None = None  # A trial write that succeeds clears it.
        self._logged_at = {False: -math.inf, True: -math.inf}

    def report(self, error: BaseException, *, writing: bool = False) -> type[Unsaved]:
        """Log an outage or damage, and return the kind of refusal to show to the player."""
        cause = explained(error)
        if is_damage(error):
            self.report_damage(cause)
            return Damaged
        if writing:
            self.write_failure = cause
        self._log("The database is out of reach: %s", cause, damage=False)
        return Unsaved

    def report_damage(self, cause: str) -> None:
        self.damage = cause
        self._log("The database is damaged: %s", cause, damage=True)

    def _log(self, line: str, cause: str, *, damage: bool) -> None:
        """Every move and post meets the same trouble, so log it only once a second."""
        if time.monotonic() - self._logged_at[damage] >= 1:
            self._logged_at[damage] = time.monotonic()
            log.error(line, cause)

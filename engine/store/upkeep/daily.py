"""The bot's own backups: one a day, and none kept past the 30 days of the privacy page."""

import logging
import re
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from engine.refusal import Refusal
from engine.store.database.connections import Database
from engine.store.upkeep import backups
from engine.store.upkeep.copying import Progress, quietly

log = logging.getLogger(__name__)

EVERY = timedelta(days=1)
KEPT_FOR = timedelta(days=29)  # The day to spare is for a bot that is switched off at night.

# What `dreamtable backup` writes has another name, and is the host's to delete.
_OWN = re.compile(
    r"(?P<reason>daily-\d+|before-upgrade|before-restore)-(?P<time>\d{8}-\d{6})(-\d+)?\.db"
    r"(-wal)?(?P<unfinished>\.\w+\.partial(-journal)?)?"
)


async def tend(
    database: Database, folder: Path, application: int | None, progress: Progress = quietly
) -> None:
    """Make the day's backup if it is due, and delete old ones. With no `application`, only delete.

    Failures are logged, for the next call to try again.
    """
    now, reason = datetime.now(UTC), f"daily-{application}"

    def is_daily(why: str | None) -> bool:
        return (why or "").startswith("daily-") if application is None else why == reason

    try:
        own = _own_files(folder)
        dailies = [file for file, (why, made) in own.items() if is_daily(why) and made <= now]
        newest = max(dailies, key=lambda file: own[file][1], default=None)
        # Shard 0's process may share the folder and fail to make a backup, so others keep the last.
        last_good = newest if application is None else None
        if application is not None and (newest is None or now - own[newest][1] >= EVERY):
            file = backups.new_name(folder, reason)
            try:
                _check_room(folder, database.file or newest)
                await backups.back_up(database, file, progress)
                log.info("Backed the database up to %s, and checked the copy", file)
            except Refusal as refusal:
                log.error("The daily backup failed. %s", refusal)
                last_good = newest  # The database may be damaged, and this all that is left of it.
        for file, (why, made) in own.items():
            if file != last_good and now - made >= (KEPT_FOR if why else EVERY):
                file.unlink(missing_ok=True)
                log.info("Deleted the old backup %s", file)
    except OSError as error:
        log.error("The backups in %s can't be looked after: %s", folder, error)


def _check_room(folder: Path, as_large: Path | None) -> None:
    """A backup that filled the disk would stop play, so as much again must be left free."""
    size = as_large.stat().st_size if as_large and as_large.exists() else 0
    if folder.exists() and shutil.disk_usage(folder).free < 2 * size:
        raise Refusal(f"There is too little room in {folder}. Free some, or set backup_folder.")


def _own_files(folder: Path) -> dict[Path, tuple[str | None, datetime]]:
    """Why and when each was made. One that a crash left unfinished has no reason."""
    found = {}
    for file in folder.glob("*"):
        if (name := _OWN.fullmatch(file.name)) and file.is_file():
            try:
                made = datetime.strptime(name["time"], backups.TIME_FORMAT).replace(tzinfo=UTC)
            except ValueError:
                continue
            found[file] = None if name["unfinished"] else name["reason"], made
    return found

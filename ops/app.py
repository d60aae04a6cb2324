"""From settings to a bot."""

from pathlib import Path

from cogs.kit import Bot
from engine.store import Store
from ops.config import Config, runs_some_shards

# Each module has an `async def setup(bot)`.
FEATURES = (
    # Keep one to a line.
    "cogs.games",
    "cogs.mydata",
    "cogs.removal",
    "cogs.skate.packs.library",
    "cogs.skate.commands",
    "cogs.chaser",
    "cogs.dice",
    "cogs.cards",
    "cogs.trackers",
    "cogs.help",
    "cogs.server",
    "cogs.language",
    "cogs.settings",
    "cogs.greeting",
)


def build(config: Config) -> Bot:
    return Bot(
        store_of(config),
        (*FEATURES, *config.extensions),
        pictures=config.pictures,
        command_limit=config.command_limit,
        privacy_url=config.privacy_url,
        erase_after_days=config.erase_after_days,
        shard_count=config.shard_count,
        shard_ids=_shard_ids(config),
    )


def store_of(config: Config) -> Store:
    return Store(
        config.database_url,
        shard_count=config.shard_count,
        shard_ids=_shard_ids(config),
        backup_folder=Path(config.backup_folder).expanduser() if config.backup_folder else None,
    )


def _shard_ids(config: Config) -> list[int] | None:
    return sorted(set(config.shard_ids)) if runs_some_shards(config) else None

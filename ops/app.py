"""From settings to a bot."""

from cogs.kit import Bot
from engine.store import Store
from ops.config import Config, runs_some_shards

# Each module has an `async def setup(bot)`.
FEATURES = (
    # Keep one to a line.
    "cogs.games",
    "cogs.skate.packs",
    "cogs.skate.commands",
    "cogs.chaser",
    "cogs.dice",
    "cogs.cards",
)


def build(config: Config) -> Bot:
    shard_ids = sorted(set(config.shard_ids)) if runs_some_shards(config) else None
    return Bot(
        Store(config.database_url, shard_count=config.shard_count, shard_ids=shard_ids),
        (*FEATURES, *config.extensions),
        pictures=config.pictures,
        command_limit=config.command_limit,
        shard_count=config.shard_count,
        shard_ids=shard_ids,
    )

"""`dreamtable run`."""

import argparse
import asyncio
import gc
import logging
import signal
import sys
from contextlib import AsyncExitStack, suppress

import discord
from discord.app_commands import CommandSyncFailure

from cogs.kit import Bot
from engine.refusal import Refusal
from engine.store.database.sole_use import InUse, sole_use
from engine.store.database.urls import parse_url
from ops import app, application, cli, config, daily_backups, health, logs, network, setup

log = logging.getLogger(__name__)

# New objects between garbage collections. A rush holds thousands that are not garbage yet, so
# Python's own threshold would have it collect many times for nothing.
COLLECT_AFTER = 40_000

NO_TOKEN = (
    "There is no Discord token. To get one, step by step, run: {setup}\n"
    'If you have one, set DISCORD_TOKEN to it, or put  token = "…"  in config.toml.'
)
OFFER = (
    "The bot isn't connected to Discord yet. Set that up now?\n"
    "Type y for yes, or press Enter to try it on a simulated Discord: "
)
ONE_PROCESS = (
    "Two bots on one SQLite file would each send every message. "
    "To split the shards between processes, use PostgreSQL."
)


def configure(parser: argparse.ArgumentParser) -> None:
    cli.add_config_option(parser)
    parser.add_argument(
        "--or-try",
        action="store_true",
        help="with no token, offer setup, the playground or the demo",
    )


def main(args: argparse.Namespace) -> int | None:
    settings = config.load(args.config)
    if not settings.token:
        no_token = NO_TOKEN.format(setup=cli.to_type("setup"))
        if not args.or_try:
            raise Refusal(f"{no_token}\nTo look around without one, run: {cli.to_type('try')}")
        at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        if not at_a_terminal or not setup.answer(OFFER).lower().startswith("y"):
            print(f"{no_token}\nUntil then, here is the bot on a simulated Discord.\n")
            return cli.main(["try" if at_a_terminal else "demo"])
        setup.set_up(args.config)
        print("\nStarting the bot. Ctrl+C stops it.")
        settings = config.load(args.config)
    application.check_token(settings.token)
    logs.set_up(settings.log_level, settings.token)
    # psycopg can't use the loop that is the default on Windows. Elsewhere the two are the same.
    on_postgres = parse_url(settings.database_url).get_backend_name() == "postgresql"
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop if on_postgres else None) as runner:
        runner.run(_run(settings))
    return None


async def _run(settings: config.Config) -> None:
    bot = app.build(settings)
    network.connect(bot, settings)
    async with AsyncExitStack() as held:
        try:
            held.enter_context(sole_use(bot.store.database.file))
        except InUse as in_use:
            raise Refusal(f"{in_use} {ONE_PROCESS}") from None
        if settings.health_port:
            await held.enter_async_context(
                health.serving(bot, settings.health_host, settings.health_port)
            )
        await _run_until_stopped(bot, settings)


async def _run_until_stopped(bot: Bot, settings: config.Config) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # On Windows, Ctrl+C cancels this task instead.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    serving = asyncio.create_task(_serve(bot, settings))
    serving.add_done_callback(lambda _: stop.set())
    try:
        await stop.wait()
    finally:
        if not serving.done():
            log.info("Stopping")
        while serving.cancel():  # discord.py swallows a cancellation while a shard reconnects.
            await asyncio.wait([serving], timeout=1)
        await bot.close()
    if not serving.cancelled():
        serving.result()


def _spare_the_collector() -> None:
    gc.freeze()  # What is loaded by now lives for good, so the collector can skip it.
    gc.set_threshold(COLLECT_AFTER)


async def _log_in(bot: Bot, token: str) -> None:
    try:
        await bot.login(token)
    except discord.HTTPException as error:
        if error.response.method != "PUT":  # The only PUT of a login is the command sync.
            raise
        reason = error if isinstance(error, CommandSyncFailure) else application.summary(error)
        raise Refusal(
            f"Discord refused the bot's commands. {reason}\n"
            "Mend what it names, or any setting warned of above, then start the bot again."
        ) from None
    finally:  # These warnings may explain a refusal, so they are given after one too.
        for fault in application.faults(bot.application) if bot.application else ():
            log.warning(fault)


async def _serve(bot: Bot, settings: config.Config) -> None:
    with application.explained(settings.api_url):
        await _log_in(bot, settings.token)
        _spare_the_collector()
        invite = application.invite_link(bot.application_id or 0)
        print(f"Logged in as {bot.user}. To add the bot to a server, open:\n{invite}")
        backing_up = bot.spawn(daily_backups.keep_up(bot)) if settings.daily_backups else None
        try:
            await network.wait_for_connections(bot, settings)
            await bot.connect()
        finally:
            if backing_up:
                backing_up.cancel()

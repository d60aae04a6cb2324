"""`dreamtable run`."""

import argparse
import asyncio
import gc
import logging
import re
import signal
import sys
from contextlib import AsyncExitStack, suppress

import aiohttp
import discord
import yarl
from discord.app_commands import CommandSyncFailure

from cogs.kit import Bot
from cogs.kit.interactions import permissions
from engine.refusal import Refusal
from engine.store.database.sole_use import InUse, sole_use
from engine.store.database.urls import parse_url
from ops import app, application, cli, config, health, logs, network

log = logging.getLogger(__name__)

# New objects between garbage collections. A rush holds thousands that are not garbage yet, so
# Python's own threshold would have it collect many times for nothing.
COLLECT_AFTER = 40_000

GET_A_TOKEN = """\
  1. Open https://discord.com/developers/applications and make an application.
  2. On its Bot page, press Reset Token and copy the token.
  3. Set DISCORD_TOKEN to it, or put  token = "…"  in config.toml."""
NO_TOKEN = f"There is no Discord token. To get one:\n{GET_A_TOKEN}"
ONE_PROCESS = (
    "Two bots on one SQLite file would each send every message. "
    "To split the shards between processes, use PostgreSQL."
)


def configure(parser: argparse.ArgumentParser) -> None:
    cli.add_config_option(parser)
    parser.add_argument(
        "--or-try", action="store_true", help="with no token, open the playground or print the demo"
    )


def main(args: argparse.Namespace) -> int | None:
    settings = config.load(args.config)
    if args.or_try and not settings.token:
        print(f"{NO_TOKEN}\nUntil then, here is the bot on a simulated Discord.\n")
        return cli.main(["try" if sys.stdin.isatty() and sys.stdout.isatty() else "demo"])
    _check_token(settings.token)
    logs.set_up(settings.log_level, settings.token)
    # psycopg can't use the loop that is the default on Windows. Elsewhere the two are the same.
    on_postgres = parse_url(settings.database_url).get_backend_name() == "postgresql"
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop if on_postgres else None) as runner:
        runner.run(_run(settings))
    return None


def _check_token(token: str) -> None:
    if not token:
        raise Refusal(f"{NO_TOKEN}\nTo look around without one, run: dreamtable try")
    if re.search(r"(?i)^(your|paste|put|insert)|token.?here$|^(token|…|\.+|x+)$", token):
        raise Refusal(f"The token is still a placeholder. To get a real one:\n{GET_A_TOKEN}")
    if not (token.isascii() and token.isprintable()):
        raise Refusal(f"The token has characters that no token has. Copy it again:\n{GET_A_TOKEN}")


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
        reason = error if isinstance(error, CommandSyncFailure) else _answer(error)
        raise Refusal(
            f"Discord refused the bot's commands. {reason}\n"
            "Mend what it names, or any setting warned of above, then start the bot again."
        ) from None
    finally:  # These warnings may explain a refusal, so they are given after one too.
        for fault in application.faults(bot.application) if bot.application else ():
            log.warning(fault)


def _answer(error: discord.HTTPException) -> str:
    status = f"HTTP {error.status}, code {error.code}"
    # An answer with no code is a proxy's web page, which is not worth quoting.
    return f"{status}: {error.text[:500]}" if error.code else status


async def _serve(bot: Bot, settings: config.Config) -> None:
    try:
        await _log_in(bot, settings.token)
        _spare_the_collector()
        invite = discord.utils.oauth_url(bot.application_id or 0, permissions=permissions.INVITED)
        print(f"Logged in as {bot.user}. To add the bot to a server, open:\n{invite}")
        await network.wait_for_connections(bot, settings)
        await bot.connect()
    except discord.LoginFailure:
        raise Refusal(
            "Discord refused the token. It may have been reset, or be the application's "
            f"client secret or public key instead. To get a new one:\n{GET_A_TOKEN}"
        ) from None
    except discord.ConnectionClosed as closed:
        remedies = {4004: "Check the token.", 4010: "Check shard_ids.", 4011: "Raise shard_count."}
        remedy = remedies.get(closed.code, "Start the bot again.")
        raise Refusal(f"Discord closed the connection (code {closed.code}). {remedy}") from None
    except discord.HTTPException as error:
        raise Refusal(
            f"Discord answered with {_answer(error)}. "
            "Check api_url and https://discordstatus.com, then try again."
        ) from None
    except (aiohttp.ClientError, OSError) as error:
        raise Refusal(
            f"Can't reach Discord at {yarl.URL(settings.api_url).host} ({type(error).__name__}). "
            "Check this machine's network, DNS and firewall, then try again."
        ) from None

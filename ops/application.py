"""What is wrong with the token, or with the application's settings in the Developer Portal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
import yarl

from cogs.kit.interactions import permissions
from engine.refusal import Refusal

PORTAL = "https://discord.com/developers/applications"
_COPY_A_TOKEN = (
    f"Open your application at {PORTAL}, press Reset Token on its Bot page, and give the token to "
    "dreamtable setup."
)


class BadToken(Refusal):
    """Another token may work."""


def check_token(token: str) -> None:
    if re.search(r"(?i)^(your|paste|put|insert)|token.?here$|^(token|…|\.+|x+)$", token):
        raise BadToken(f"The token is still a placeholder.\n{_COPY_A_TOKEN}")
    if not (token.isascii() and token.isprintable()):
        raise BadToken(
            f"The token has characters that no token has. Copy it again.\n{_COPY_A_TOKEN}"
        )


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=permissions.INVITED)


@contextmanager
def explained(api_url: str) -> Iterator[None]:
    """Turn a failure to log in or to connect into a refusal with its remedy."""
    try:
        yield
    except discord.LoginFailure:
        raise BadToken(
            "Discord refused the token. It may have been reset, or be the application's "
            f"client secret or public key instead.\n{_COPY_A_TOKEN}"
        ) from None
    except discord.ConnectionClosed as closed:
        remedies = {4004: "Check the token.", 4010: "Check shard_ids.", 4011: "Raise shard_count."}
        remedy = remedies.get(closed.code, "Start the bot again.")
        raise Refusal(f"Discord closed the connection (code {closed.code}). {remedy}") from None
    except discord.HTTPException as error:
        raise Refusal(
            f"Discord answered with {summary(error)}. "
            "Check api_url and https://discordstatus.com, then try again."
        ) from None
    except (aiohttp.ClientError, OSError) as error:
        raise Refusal(
            f"Can't reach Discord at {yarl.URL(api_url).host} ({type(error).__name__}). "
            "Check this machine's network, DNS and firewall, then try again."
        ) from None


def summary(error: discord.HTTPException) -> str:
    status = f"HTTP {error.status}, code {error.code}"
    # An answer with no code is a proxy's web page, which is not worth quoting.
    return f"{status}: {error.text[:500]}" if error.code else status


def faults(application: discord.AppInfo) -> Iterator[str]:
    """Each with its remedy. None stops the bot, since the host can mend them while it runs."""
    portal = f"{PORTAL}/{application.id}"
    if application.interactions_endpoint_url:
        yield (
            "An Interactions Endpoint URL is set, so Discord sends every command and press there, "
            f"and none to this bot. Empty that box at {portal}/information"
        )
    if application.bot_require_code_grant:
        yield (
            "Requires OAuth2 Code Grant is on, so no link can add the bot to a server. "
            f"Turn it off at {portal}/bot"
        )
    for fault in _installation_faults(application):
        yield f"{fault} at {portal}/installation"


def _installation_faults(application: discord.AppInfo) -> Iterator[str]:
    servers, people = application.guild_integration_config, application.user_integration_config
    if servers and not people:
        yield "User Install is off, so people can't take /roll to other servers and DMs. Tick it"
    if people and not servers:
        yield "Guild Install is off, so no server can add the bot. Tick it"
        return
    default = (servers and servers.oauth2_install_params) or application.install_params
    if default is None or application.custom_install_url:  # Add App is absent, or leads elsewhere
        return
    lacking = {
        str(need.name): None
        for need in permissions.NEEDS
        if not getattr(default.permissions, need.flag)
    }
    if "bot" not in default.scopes:
        yield (
            "The Default Install Settings lack the scope bot, so Add App gives a server the "
            "commands without the bot, and games can't post there. Under Guild Install, add bot"
            + (f" and the permissions {', '.join(lacking)}" if lacking else "")
        )
    elif lacking and not default.permissions.administrator:
        yield f"The Default Install Settings lack {', '.join(lacking)}. Add them to Guild Install"

"""`dreamtable setup`: from nothing to a saved token and the link that adds the bot."""

import argparse
import asyncio
import getpass
import json
import os
import re
import sys
import tempfile
from pathlib import Path

import discord

from engine.files import text_of
from engine.refusal import Refusal
from ops import application, config, network
from ops.cli import add_config_option, to_type

STEPS = f"""\
Dreamtable needs a Discord application of your own. It is free, and takes a few minutes.

  1. Open {application.PORTAL} and press New Application.
     The name that you give it is the bot's name.
  2. On its Installation page, tick both Guild Install and User Install. Under Default Install
     Settings, add the scope bot to Guild Install. Press Save Changes.
  3. On its Bot page, press Reset Token and copy the token. Leave the privileged intents off.
"""
_TOKEN_LINE = re.compile(r"""(?im)^[ \t]*["']?((dreamtable|discord)[_-])?token["']?[ \t]*=.*$""")
_NEW_FILE = "# Keep the token secret. config.example.toml lists the other settings.\n"

configure = add_config_option


def main(args: argparse.Namespace) -> None:
    set_up(args.config)
    option = f' --config "{args.config}"' if args.config else ""
    print(f"\nThen start the bot, from this folder, with: {to_type('run')}{option}")


def set_up(path: str | None) -> None:
    if not sys.stdin.isatty():
        raise Refusal(
            "dreamtable setup asks questions, so it needs a terminal. Without one, set "
            'DISCORD_TOKEN, or put  token = "…"  in config.toml.'
        )
    file = config.file_of(path) or config.USUAL_FILE
    settings = config.load(file) if file.exists() else config.from_variables()
    if variable := config.token_variable():
        print(f"Checking the token in {variable}, which wins over {file}. Unset it to change it.")
        found = _look_up(settings, token := settings.token)
    else:
        token, found = _ask_for_token(settings, file)
        _save(file, token)
        print(f"Saved it in {file.absolute()}. Keep that file to yourself.")
    print(f"The token works. The bot is {found.name}.")
    while faults := list(application.faults(found)):
        print("\nIn the Developer Portal:", *(f"  - {fault}" for fault in faults), sep="\n")
        if answer("Press Enter to check again, or type skip to leave it for later: "):
            break
        found = _look_up(settings, token)
    else:
        print("The application's settings are right.")
    print(f"\nTo add the bot to a server, open:\n{application.invite_link(found.id)}")


def answer(question: str, *, hidden: bool = False) -> str:
    try:
        return (getpass.getpass if hidden else input)(question).strip()
    except (KeyboardInterrupt, EOFError):  # Ctrl+D stops, as Ctrl+C does.
        print("\nStopped.")
        raise KeyboardInterrupt from None


def _ask_for_token(settings: config.Config, file: Path) -> tuple[str, discord.AppInfo]:
    print(f"{file} has a token. Press Enter to keep it.\n" if settings.token else STEPS)
    while True:
        pasted = answer("Paste the token, which won't show, and press Enter: ", hidden=True)
        if not (token := config.pasted_token(pasted) or settings.token):
            print("Nothing was pasted. Try a right-click, or Ctrl+Shift+V. Ctrl+C stops.")
            continue
        try:
            return token, _look_up(settings, token)
        except application.BadToken as refusal:
            print(str(refusal).partition("\n")[0], "Reset Token gives a new one.\n")


def _look_up(settings: config.Config, token: str) -> discord.AppInfo:
    async def log_in() -> discord.AppInfo:
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            network.connect(client, settings)
            await client.login(token)
            assert client.application is not None
            return client.application

    application.check_token(token)
    with application.explained(settings.api_url):
        return asyncio.run(log_in())


def _save(file: Path, token: str) -> None:
    """Keep the file's other settings and comments. A failure leaves it as it was."""
    line, file = f"token = {json.dumps(token)}", file.resolve()
    try:
        old = (
            text_of(file.read_bytes(), config.LARGEST, []).replace("\r\n", "\n")
            if file.exists()
            else _NEW_FILE
        )
        text, replaced = _TOKEN_LINE.subn(lambda _: line, old)
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=file.parent)  # Only its owner can read it.
        try:
            with os.fdopen(handle, "w", encoding="utf-8") as written:
                written.write(text if replaced else f"{line}\n{text}")
            # Root may be changing the token of a service, whose user must still read the file.
            if sys.platform != "win32" and os.geteuid() == 0 and file.exists():
                os.chown(draft, file.stat().st_uid, file.stat().st_gid)
            Path(draft).replace(file)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"The token can't be saved in {file}: {error.strerror}.") from None

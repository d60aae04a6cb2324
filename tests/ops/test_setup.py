"""`dreamtable setup`, against the stand-in for Discord."""

import asyncio
import os
import sys
from pathlib import Path

import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route

from benchmarks.wire.gateway import TOKEN
from benchmarks.wire.server import Discord
from ops import cli, config


@pytest.fixture
async def discord(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("DREAMTABLE_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    # Setup changes these for the whole process.
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    async with Discord() as discord:
        monkeypatch.setenv("DREAMTABLE_API_URL", discord.api_url)
        monkeypatch.setenv("DREAMTABLE_GATEWAY_URL", discord.gateway.url)
        yield discord


@pytest.fixture
def typing(discord, monkeypatch, capsys):
    async def run(*argv, hidden=(), shown=(), status=0):
        def answering(answers):
            def answer(question):
                if (given := next(answers, None)) is None:
                    raise EOFError
                return given() if callable(given) else given

            return answer

        monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setattr("getpass.getpass", answering(iter(hidden)))
        monkeypatch.setattr("builtins.input", answering(iter(shown)))
        assert await asyncio.to_thread(cli.main, argv) == status
        said = "".join(capsys.readouterr())
        assert TOKEN not in said
        return said

    return run


async def test_it_asks_until_a_token_works_and_saves_it_for_the_owner(typing):
    said = await typing("setup", hidden=["", "a.wrong.one", "your-token", f' "Bot {TOKEN}" '])
    for part in ("Nothing was pasted", "refused the token", "placeholder", "oauth2/authorize"):
        assert part in said
    assert config.load().token == TOKEN
    assert sys.platform == "win32" or Path("config.toml").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("line", ["DISCORD_TOKEN={}", 'token = "{}"', "export DISCORD_TOKEN='{}'"])
async def test_a_whole_line_of_another_file_can_be_pasted(typing, line):
    await typing("setup", hidden=[line.format(TOKEN)])
    assert config.load().token == TOKEN


@pytest.mark.parametrize(
    ("program", "command"),
    [
        (".venv/bin/dreamtable", ".venv/bin/dreamtable"),
        ("/My Games/bin/dreamtable", '"/My Games/bin/dreamtable"'),
        ("bot.py", "dreamtable"),
    ],
)
async def test_the_next_command_can_be_typed_as_it_is_shown(typing, monkeypatch, program, command):
    monkeypatch.setattr(sys, "argv", [program])
    said = await typing("run", status=1)
    assert f"run: {command} setup\n" in said and f"run: {command} try\n" in said
    assert (await typing("setup", hidden=[TOKEN])).endswith(f"with: {command} run\n")


async def test_a_misnamed_file_is_named_before_and_after(typing, caplog):
    Path("config.toml.txt").write_text('database_url = "sqlite:///mine.db"')
    await typing("setup", hidden=[TOKEN])
    await typing("check")
    assert caplog.messages == [
        "config.toml.txt is not read. Rename it to config.toml.",
        "config.toml.txt is not read. Put its settings in config.toml.",
    ]


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="It needs root.")
async def test_a_services_file_stays_its_own_when_root_changes_the_token(typing):
    (file := Path("config.toml")).write_text('token = "old.one"')
    os.chown(file, 10001, 10002)
    await typing("setup", hidden=[TOKEN])
    assert (config.load().token, file.stat().st_uid, file.stat().st_gid) == (TOKEN, 10001, 10002)


async def test_giving_up_saves_nothing(typing):
    assert (await typing("setup", hidden=["a.wrong.one"], status=130)).endswith("\nStopped.\n")
    assert not Path("config.toml").exists()


@pytest.mark.parametrize("line", ["", 'token = ""\r\n', "DISCORD_TOKEN = 'old.one'\r\n"])
async def test_the_other_settings_stay(typing, line):
    Path("mine.toml").write_bytes(f"# café\r\n{line}pictures = false\r\n".encode("utf-16"))
    await typing("setup", "--config", "mine.toml", hidden=[TOKEN])
    saved = config.load("mine.toml")
    assert (saved.token, saved.pictures) == (TOKEN, False)
    assert "# café" in Path("mine.toml").read_text("utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="It has no modes.")
async def test_a_token_that_is_kept_becomes_private_too(typing):
    (file := Path("config.toml")).write_text(f'token = "{TOKEN}"')
    file.chmod(0o644)
    await typing("setup", hidden=[""])
    assert config.load().token == TOKEN and file.stat().st_mode & 0o777 == 0o600


async def test_the_portals_settings_are_checked_again(typing, discord):
    def mend():
        discord.application.code_grant = False
        return ""

    discord.application.code_grant = True
    said = await typing("setup", hidden=[TOKEN], shown=["", mend])
    assert said.count("Code Grant is on") == 2 and "settings are right" in said


async def test_a_token_in_a_variable_is_checked_and_not_saved(typing, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    assert "The token works" in await typing("setup")
    assert not Path("config.toml").exists()


async def test_run_offers_it_and_then_starts_the_bot(typing, monkeypatch):
    started = []
    monkeypatch.setattr("ops.logs.set_up", lambda *_: None)
    monkeypatch.setattr("ops.run._run", lambda settings: asyncio.sleep(0, started.append(settings)))
    await typing("run", "--or-try", shown=["Y"], hidden=[TOKEN])
    assert [settings.token for settings in started] == [TOKEN]


def test_it_needs_a_terminal(capsys):
    assert cli.main(["setup"]) == 1
    assert "needs a terminal" in capsys.readouterr().err

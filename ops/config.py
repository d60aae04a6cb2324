"""Settings, from config.toml and then from DREAMTABLE_… variables, which win."""

import difflib
import logging
import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import platformdirs
from msgspec import Meta, Struct

from engine.files import file_bytes, text_of, toml_of
from engine.language import Phrase
from engine.refusal import Refusal
from engine.store.database.urls import parse_url, without_secrets

PREFIX = "DREAMTABLE_"
USUAL_FILE = Path("config.toml")
LARGEST = 1_000_000  # bytes
_LONGEST = 4096  # characters in one setting

_NEARLY = re.compile(
    r"(?i)(.*\.)?env(\.txt|\.local)?|\.?(config|settings|dreamtable\.toml|token).*"
)
_MISNAMED = re.compile(r"(?i)config\.toml\.(txt|toml)")  # An editor added the second ending.
# A line that gives one of these a value, or that is a bare token.
_SETS_OURS = re.compile(
    r"""(?im)^[^#\n]{0,30}(token|database_url)["']? *[=:] *["']?[^\s"']|^[\w.-]{50,}\r?$"""
)
_YES_NO = {"yes": "true", "on": "true", "no": "false", "off": "false"}


def _usual_database() -> str:
    return f"sqlite:///{platformdirs.user_data_path('dreamtable', False) / 'dreamtable.db'}"


class Config(Struct, frozen=True, kw_only=True):
    """config.example.toml explains each."""

    token: str = ""
    database_url: str = msgspec.field(default_factory=_usual_database)
    backup_folder: str = ""
    daily_backups: bool = True
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    pictures: bool = True
    command_limit: Annotated[int, Meta(ge=1, le=1_000_000)] = 30
    privacy_url: Annotated[str, Meta(pattern=r"^(https://\S+)?$", max_length=512)] = ""
    erase_after_days: Annotated[int, Meta(ge=1, le=36_500)] = 30
    health_port: Annotated[int, Meta(ge=0, le=65_535)] = 0
    health_host: Annotated[str, Meta(min_length=1)] = "127.0.0.1"
    extensions: tuple[str, ...] = ()
    shard_count: Annotated[int, Meta(ge=1)] = 1
    shard_ids: tuple[Annotated[int, Meta(ge=0)], ...] = ()
    requests_per_second: Annotated[int, Meta(ge=1, le=1_000_000)] = 50
    api_url: Annotated[str, Meta(pattern="^https?://.")] = "https://discord.com/api/v10"
    gateway_url: Annotated[str, Meta(pattern="^wss?://.")] = "wss://gateway.discord.gg/"

    def __repr__(self) -> str:
        return "Config(…)"  # The fields hold the token and a password.

    def shown(self) -> dict[str, Any]:
        """The settings without their secrets."""
        settings = msgspec.structs.asdict(self)
        settings["database_url"] = without_secrets(parse_url(self.database_url))
        settings["token"] = "(set, and not shown)" if self.token else "(not set)"
        for name in ("api_url", "gateway_url"):
            settings[name] = re.sub(r"//.*@", "//***@", settings[name])
        return settings


def load(path: str | Path | None = None) -> Config:
    """Read the settings. A refusal names the place and the cause, and never quotes a value."""
    file = file_of(path)
    given = {name: (value, f"{file}: {name}") for name, value in _read(file).items()}
    config = _with_variables(given)
    _name_unread_files(file, config)
    return config


def from_variables() -> Config:
    """The settings while the file has yet to be written."""
    config = _with_variables({})
    _name_unread_files(None, config)
    return config


def file_of(path: str | Path | None) -> Path | None:
    if path := path or os.environ.get(f"{PREFIX}CONFIG"):
        return Path(path).expanduser()
    try:
        USUAL_FILE.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Refusal(
            f"Can't look for {USUAL_FILE} in this folder: {error.strerror}. Name it with --config."
        ) from None
    return USUAL_FILE


def token_variable() -> str | None:
    names = f"{PREFIX}TOKEN", "DISCORD_TOKEN"
    return next((name for name in names if os.environ.get(name, "").strip()), None)


def _name_unread_files(read: Path | None, config: Config) -> None:
    """Warn of files in this folder that hold our settings, under a name that isn't read."""
    with suppress(OSError):  # After `sudo -u`, the folder may be closed to this user.
        for file in sorted(Path().glob("*")):
            if file != read and file.is_file() and _is_near_miss(file, config):
                can_be_renamed = read is None and ".tom" in file.name.lower()
                remedy = "Rename it to" if can_be_renamed else "Put its settings in"
                target = read or USUAL_FILE
                logging.getLogger(__name__).warning("%s is not read. %s %s.", file, remedy, target)


def _is_near_miss(file: Path, config: Config) -> bool:
    if _MISNAMED.fullmatch(file.name):
        return True
    # Once there is a token, another file may be a spare copy or a second bot's. If the token is in
    # a variable, the shell or Docker may have read it from the .env.
    if config.token and (file.name != ".env" or token_variable()):
        return False
    if not _NEARLY.fullmatch(file.name):
        return False
    try:
        return bool(_SETS_OURS.search(text_of(file_bytes(file, LARGEST), LARGEST, [])))
    except Refusal:
        return False


def _with_variables(given: dict[str, tuple[Any, str]]) -> Config:
    if token := os.environ.get("DISCORD_TOKEN", "").strip():
        given["token"] = token, "DISCORD_TOKEN"
    types = {field.name: field.type for field in msgspec.structs.fields(Config)}
    for name in types:
        if value := os.environ.get(variable := PREFIX + name.upper(), "").strip():
            given[name] = value, variable
    config = Config(**{name: _convert(name, types[name], *given[name]) for name in given})
    _check_shards(config)
    return config


def _read(path: str | Path | None) -> dict[str, Any]:
    if path is None:
        return {}
    data = file_bytes(path, LARGEST)
    doubts: list[Phrase] = []
    try:
        # Text that is pasted from a web page can have no-break spaces.
        text = text_of(data, LARGEST, doubts).replace("\u00a0", " ").replace("\u202f", " ")
        settings = toml_of(text)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    except tomllib.TOMLDecodeError as error:
        raise Refusal(
            f"{path} is not valid TOML: {error}. Text needs straight quotes around it, "
            """as in name = "text", or name = 'C:\\folder' if it has backslashes."""
        ) from None
    if doubts and not str(settings).isascii():  # An accent in a comment does no harm.
        logging.getLogger(__name__).warning("%s: %s", path, doubts[0])
    known = {}
    for key, value in settings.items():
        name = key[:100].lower().replace("-", "_").removeprefix(PREFIX.lower())
        name = "token" if name == "discord_token" else name
        if name in known:
            raise Refusal(f"{path} sets {name} twice. Remove one.")
        if name not in Config.__struct_fields__:
            close = difflib.get_close_matches(name, Config.__struct_fields__, 1)
            hint = f"Did you mean {close[0]}?" if close else "config.example.toml lists them."
            raise Refusal(f"{path}: there is no setting called {key[:20]}. {hint}")
        if len(str(value)) > _LONGEST:
            raise Refusal(f"{path}: {name} is too long. It can have {_LONGEST:,} characters.")
        known[name] = value
    return known


def _convert(name: str, kind: Any, value: Any, source: str) -> Any:
    if isinstance(value, str):
        value = value.strip()
        if name == "token":
            return pasted_token(value)
        if getattr(kind, "__origin__", None) is tuple:
            value = re.findall(r"[^\s,\[\]\"']+", value)
        elif kind is bool or name == "log_level":
            value = _YES_NO.get(value.lower(), value.lower())
    try:
        converted = msgspec.convert(value, kind, strict=False)
        if name == "database_url":
            parse_url(converted)
    except ValueError as error:
        cause = str(error).replace("`", "")
        if name == "log_level":
            cause = "it must be debug, info, warning or error"
        elif name.endswith("_url") and "regex" in cause:
            scheme = "wss" if name == "gateway_url" else "https"
            cause = f"it must be an address that starts with {scheme}://"
        raise Refusal(f"{source} is wrong: {cause[0].lower()}{cause[1:]}.") from None
    return converted


def pasted_token(text: str) -> str:
    quotes = "\"'“”‘’`<>\u200b\ufeff"
    value = re.sub(r"(?i)^\s*(export\s+)?(discord_|dreamtable_)?token\s*=", "", text)
    bare = re.sub(r"(?i)^bot\s+", "", value.strip(quotes + " \t\n"))
    return "".join(bare.strip(quotes).split())


def _check_shards(config: Config) -> None:
    if any(shard >= config.shard_count for shard in config.shard_ids):
        raise Refusal(f"Each of shard_ids must be below shard_count, {config.shard_count}.")
    if runs_some_shards(config) and parse_url(config.database_url).get_backend_name() == "sqlite":
        raise Refusal("Processes that split the shards need PostgreSQL. Set database_url.")


def runs_some_shards(config: Config) -> bool:
    """Whether other processes run the rest."""
    return 0 < len(set(config.shard_ids)) < config.shard_count

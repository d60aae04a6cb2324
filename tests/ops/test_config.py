import os
import tomllib
from pathlib import Path

import pytest

from engine.refusal import Refusal
from ops import cli, config

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"
TOKEN = "aaaa.bbb-b.c_ccc"


@pytest.fixture(autouse=True)
def clean_surroundings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("DREAMTABLE_", "DISCORD_"))]:
        monkeypatch.delenv(name)


def saved(text, encoding="utf-8"):
    Path("config.toml").write_bytes(text.encode(encoding))


def test_the_example_has_every_setting_at_its_default():
    assert config.load(EXAMPLE) == config.Config()
    uncommented = EXAMPLE.read_text("utf-8").replace("\n# ", "\n")
    assert [
        name for name in config.Config.__struct_fields__ if f"\n{name} =" not in uncommented
    ] == []
    assert tomllib.loads(EXAMPLE.read_text("utf-8"))["token"] == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    saved("# café\r\nPictures = false\r\nlog-level = 'DEBUG'\r\n", encoding)
    assert config.load() == config.Config(pictures=False, log_level="debug")


def test_a_setting_in_a_guessed_code_page_is_warned_of(caplog):
    saved("backup_folder = 'kopie/łóżko płynie'", "cp1250")
    assert config.load().backup_folder == "kopie/łóżko płynie"
    assert "encoding is in doubt" in caplog.text and "kopie" not in caplog.text


def test_variables_win_over_the_file(monkeypatch):
    saved("pictures = true\nshard_count = 2\ntoken = 'old'")
    for name, value in {"PICTURES": "off", "SHARD_COUNT": "4", "SHARD_IDS": "0, 3"}.items():
        monkeypatch.setenv(f"DREAMTABLE_{name}", value)
    monkeypatch.setenv("DREAMTABLE_DATABASE_URL", "postgres://db/games")
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    found = config.load()
    assert (found.pictures, found.shard_count, found.shard_ids) == (False, 4, (0, 3))
    assert found.token == TOKEN


@pytest.mark.parametrize("pasted", ['"{}"', " {}\n", "Bot {}", "'Bot {}'", "“{}”", "bot  <{}>"])
def test_a_token_works_as_people_paste_it(monkeypatch, pasted):
    monkeypatch.setenv("DISCORD_TOKEN", pasted.format(TOKEN))
    assert config.load().token == TOKEN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("picture = true", "Did you mean pictures?"),
        (f"\ntoken = {TOKEN}", "line 2"),
        pytest.param("extensions = " + "[" * 5000, "too deep", id="deep"),
        pytest.param("a" + ".a" * 5000 + " = 1", "too many dots", id="dots"),
        pytest.param("shard_count = " + "9" * 5000, "number is too long", id="digits"),
        pytest.param(f"api_url = 'http:{'/' * 5000}'", "api_url is too long", id="long"),
        pytest.param("#" * 1_000_001, "at most 1 MB", id="large"),
        ("shard_count = 0", "shard_count is wrong"),
        ("log_level = 'loud'", "debug, info, warning or error"),
        (f"database_url = 'mysql://me:{TOKEN}@db/games'", "must look like"),
        ("database_url = 'sqlite://'", "needs a file"),
        ("shard_ids = [1]", "below shard_count"),
        ("shard_ids = [1]\nshard_count = 2", "need PostgreSQL"),
    ],
)
def test_a_bad_config_is_explained_without_its_secrets(capsys, text, cause):
    saved(text)
    assert cli.main(["check"]) == 1
    said = capsys.readouterr().err
    assert cause in said
    assert TOKEN not in said


def test_a_missing_file_is_named():
    with pytest.raises(Refusal, match=r"nowhere\.toml can't be read"):
        config.load("nowhere.toml")


def test_check_prints_the_settings_but_no_secret(capsys):
    saved(f"token = '{TOKEN}'\ndatabase_url = 'postgresql://me:{TOKEN}@db/games?password={TOKEN}'")
    assert cli.main(["check"]) == 0
    said = capsys.readouterr().out
    assert "pictures = true" in said
    assert "@db/games" in said
    assert TOKEN not in said


@pytest.mark.parametrize(
    ("token", "cause"),
    [("", "no Discord token"), ("YOUR_TOKEN_HERE", "placeholder"), ("tök", "Copy it again")],
)
def test_run_explains_a_token_that_cannot_work(monkeypatch, capsys, token, cause):
    monkeypatch.setattr("ops.run._run", None)  # it must stop before it connects
    monkeypatch.setenv("DISCORD_TOKEN", token)
    assert cli.main(["run"]) == 1
    assert cause in capsys.readouterr().err


def test_a_file_pasted_from_a_web_page_reads_the_same():
    saved("```toml\npictures\u00a0=\u00a0false\n```\n")
    assert config.load() == config.Config(pictures=False)


def test_a_sqlite_path_is_shown_as_typed(capsys):
    saved('database_url = "sqlite:///données/my games.db"')
    assert cli.main(["check"]) == 0
    assert '"sqlite:///données/my games.db"' in capsys.readouterr().out


def test_an_address_that_is_not_one_is_explained():
    saved('privacy_url = "example.org/privacy"')
    with pytest.raises(Refusal, match="privacy_url is wrong: it must be an address"):
        config.load()


@pytest.mark.parametrize(
    ("name", "text", "remedy"),
    [
        (".env", f"export DISCORD_TOKEN={TOKEN}", "Put its settings in"),
        ("config.toml.txt", f'token = "{TOKEN}"', "Rename it to"),
        ("config.toml.toml", f'token = "{TOKEN}"', "Rename it to"),
        ("config.example.toml", f'# Settings\ntoken = "{TOKEN}"', "Rename it to"),
        ("config.json", f'{{"token": "{TOKEN}"}}', "Put its settings in"),
        ("token.txt", TOKEN * 4 + "\r\n", "Put its settings in"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_is_nearly_right_is_named(name, text, remedy, encoding, caplog):
    Path(name).write_bytes(text.encode(encoding))
    assert config.load().token == ""
    assert f"{name} is not read. {remedy} config.toml" in caplog.text and TOKEN not in caplog.text


def test_once_there_is_a_token_only_a_likely_mistake_is_named(monkeypatch, caplog):
    for name in ("config.toml", "config.toml.bak", "config.second.toml", ".env"):
        Path(name).write_text(f'token = "{TOKEN}"')
    Path("config.toml.txt").write_text("pictures = false")
    config.load()
    assert [said.split()[0] for said in caplog.messages] == [".env", "config.toml.txt"]
    caplog.clear()
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    config.load()
    assert [said.split()[0] for said in caplog.messages] == ["config.toml.txt"]


def test_a_closed_folder_needs_only_a_named_file(tmp_path, monkeypatch):
    """`sudo -u dreamtable` may be typed in root's home. Root itself is never refused."""
    (file := tmp_path / "mine.toml").write_text("pictures = false")
    stat = os.stat

    def refusing(path, **options):
        if not Path(path).is_absolute():
            raise PermissionError(13, "Permission denied")
        return stat(path, **options)

    with monkeypatch.context() as patched:
        patched.setattr(os, "stat", refusing)
        assert not config.load(file).pictures
        with pytest.raises(Refusal, match=r"Permission denied.*--config"):
            config.load()


def test_a_file_that_sets_nothing_of_ours_is_not_named(caplog):
    Path("config.example.toml").write_bytes(EXAMPLE.read_bytes())
    Path(".env").write_text("EDITOR=nano")
    Path("env").mkdir()
    config.load()
    assert not caplog.text

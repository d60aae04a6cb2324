from urllib.parse import quote

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine.refusal import Refusal
from engine.store.database.urls import parse_url, without_secrets


@given(
    st.lists(st.sampled_from([*"@/?#&=:%[],+ ", "Zq", "77"]), min_size=1, max_size=8).map("".join),
    st.sampled_from(
        [
            "postgres://me:{}@db:5432/games",
            "postgres://me:{}@db/games?sslmode=require",
            "postgres://me@db/games?password={}",
            "postgres://me@db/games?sslpassword={}&sslmode=require",
            "postgres://me@db/games?Password={}",
            "sqlite://me:{}@db/games",
        ]
    ),
)
@example("Zq@Zq", "postgres://me:{}@db/games")
@example("Zq&Zq=Zq", "postgres://db/games?password={}")
def test_no_part_of_an_unescaped_password_is_ever_shown(password, shape):
    try:
        said = without_secrets(parse_url(shape.format(password)))
    except ValueError as error:
        said = str(error)
    assert "Zq" not in said and "77" not in said


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
def test_an_escaped_password_arrives_whole(password):
    url = parse_url(f"postgres://me:{quote(password, safe='')}@db/games?options=-c%20a%3Db")
    assert (url.password, url.host, url.query) == (password, "db", {"options": "-c a=b"})
    assert parse_url(url.render_as_string(hide_password=False)) == url


@pytest.mark.parametrize("password", ["a@b", "a/b", "a?b=c", "a#b", "a:b@@"])
def test_an_unescaped_password_is_read_where_there_is_no_doubt(password):
    url = parse_url(f"postgres://me@azure:{password}@db/games?application_name=a@b")
    assert (url.username, url.password, url.host) == ("me@azure", password, "db")


@pytest.mark.parametrize(
    ("place", "host", "port"),
    [
        ("a:1/games", "a", 1),
        ("[::1]/games", "::1", None),
        ("a:1,[::1]:2,c/games", "a,::1,c", "1,2,"),
        ("/games?host=a,b&port=7", "a,b", "7"),
        ("%2Frun%2Fpg/games", "/run/pg", None),
        ("me@/games?host=/run/pg", "/run/pg", None),
        (":pw@/games", None, None),
        ("", None, None),
    ],
)
def test_hosts_are_read_in_each_of_their_forms(place, host, port):
    url = parse_url(f"postgresql://{place}")
    assert (url.query.get("host", url.host), url.query.get("port", url.port)) == (host, port)
    assert parse_url(url) == url


@pytest.mark.parametrize("option", ["sslmod", "pgbouncer", "command_timeout"])
def test_an_unknown_option_is_named(option):
    with pytest.raises(ValueError, match=f"no PostgreSQL option called {option}"):
        parse_url(f"postgres://me:pw@db/games?sslmode=require&{option}=1")


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+asyncpg"])
@pytest.mark.parametrize("options", ["ssl=true", "requiressl=1", "sslmode=require"])
def test_older_spellings_still_get_tls(scheme, options):
    url = parse_url(f"{scheme}://db/games?{options}")
    assert (url.drivername, url.query) == ("postgresql+psycopg", {"sslmode": "require"})


@pytest.mark.parametrize("option", ["sslpassword", "oauth_client_secret", "scram_client_key"])
def test_secrets_among_the_options_are_not_shown(option):
    shown = without_secrets(parse_url(f"postgres://me@db/games?{option}=Zq&sslmode=require"))
    assert shown == "postgresql+psycopg://me@db/games?sslmode=require"


def test_without_the_driver_the_extra_is_named(monkeypatch):
    monkeypatch.setattr("engine.store.database.postgres.find_spec", lambda name: None)
    with pytest.raises(Refusal, match="postgres extra"):
        parse_url("postgres://db/games")

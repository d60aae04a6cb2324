from urllib.parse import quote

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine.store.database import libpq
from engine.store.database.urls import parse_url, without_secrets

NEON = "postgresql://me:pw@ep-1.example/games?sslmode=require&channel_binding=require"


def plan(url):
    return libpq.plan(parse_url(url))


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


@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_an_escaped_password_arrives_whole(password):
    url = parse_url(f"postgres://me:{quote(password, safe='')}@db/games?options=-c%20a%3Db")
    assert (url.password, url.host, url.query) == (password, "db", {"options": "-c a=b"})
    assert parse_url(url.render_as_string(hide_password=False)) == url


@pytest.mark.parametrize("password", ["a@b", "a/b", "a?b=c", "a#b", "a:b@@"])
def test_an_unescaped_password_is_read_where_there_is_no_doubt(password):
    url = parse_url(f"postgres://me@azure:{password}@db/games?application_name=a@b")
    assert (url.username, url.password, url.host) == ("me@azure", password, "db")


@pytest.mark.parametrize(
    ("place", "hosts"),
    [
        ("a:1,[::1]:2,c/games", [("a", 1), ("::1", 2), ("c", None)]),
        ("/games?host=a:1&host=b:2", [("a", 1), ("b", 2)]),
        ("/games?host=a,b&port=7", [("a", 7), ("b", 7)]),
        ("%2Frun%2Fpg/games", [("/run/pg", None)]),
        ("me@/games?host=/run/pg", [("/run/pg", None)]),
        ("", [(None, None)]),
    ],
)
def test_hosts_are_read_in_each_of_their_forms(place, hosts):
    assert plan(f"postgresql://{place}").hosts == hosts


@pytest.mark.parametrize(
    "options",
    [
        "sslmode=required",
        "sslmod=require",
        "gssencmode=require",
        "require_auth=scram-sha-256",
        "sslcrldir=/crls",
        "sslcertmode=require",
        "connect_timeout=soon",
        "target_session_attrs=standby",
        "channel_binding=require&sslmode=disable",
        "sslrootcert=system&sslmode=require",
        "ssl=true&sslmode=prefer",
        "port=99999",
    ],
)
def test_an_option_that_cannot_be_honoured_is_named(options):
    with pytest.raises(ValueError, match=options.partition("=")[0]):
        parse_url(f"postgres://db/games?{options}")


@pytest.mark.parametrize("options", ["ssl=true", "ssl=require", "requiressl=1"])
def test_older_ways_to_ask_for_tls_still_get_it(options):
    assert "sslmode=require" in plan(f"postgres://db/games?{options}").arguments["dsn"]


def test_what_is_not_done_as_asked_is_warned_of(monkeypatch):
    assert plan(NEON).warnings == [libpq.NO_BINDING]
    assert "keepalives_idle" in plan("postgres://db/games?keepalives_idle=9").warnings[0]
    monkeypatch.setenv("PGGSSENCMODE", "require")
    with pytest.raises(ValueError, match="PGGSSENCMODE"):
        parse_url("postgres://db/games")

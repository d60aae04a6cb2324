import gc
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.support.databases", "tests.support.fixtures", "tests.support.play"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--cases",
        type=Path,
        default=Path(__file__).parent / "cases",
        help="the folder that holds skate-turns.jsonl and chaser-checks.jsonl",
    )
    parser.addoption(
        "--postgres",
        metavar="URL",
        help="use this server in place of SQLite; `tls` starts a throwaway one on loopback",
    )
    parser.addoption(
        "--random-moves",
        type=int,
        default=150,
        metavar="N",
        help="how many more steps the random player takes in each game, on varied tables",
    )
    parser.addoption("--openapi", type=Path, metavar="FILE", help="Discord's openapi.json")
    parser.addoption("--transcript", action="store_true", help="print what play tests show")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "migrated_database" in getattr(item, "fixturenames", ()):
            item.add_marker("database")


def pytest_collection_finish():
    # Each play test builds a whole bot. At its default pace the collector would keep searching
    # that bot, and every imported module too.
    gc.freeze()
    gc.set_threshold(50_000)

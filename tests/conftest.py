from pathlib import Path

from hypothesis import settings

pytest_plugins = ["tests.support.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--cases",
        type=Path,
        default=Path(__file__).parent / "cases",
        help="the folder that holds skate-turns.jsonl and chaser-checks.jsonl",
    )

"""The `stage` fixture: the real cogs and a real database, on a simulated Discord.

Whatever a test checks itself, it fails if an interaction goes unanswered, a message breaks
Discord's limits, or the bot logs an error. `pytest -s --transcript` prints what people saw,
and `--shots FOLDER` photographs it.
"""

import logging
import re
from pathlib import Path

import pytest
from discord.app_commands import CommandTree
from simcord import ResponseMessage

from engine import language
from ops.config import Config
from ops.playground.simulator import commands_known, learn_commands, stored
from ops.playground.stage import open_stage, text_of
from ops.playground.transcript import Transcript
from tests.support.camera import Camera
from tests.support.limits import check_request
from tests.support.openapi import check_against

# A layout has no content, but tests ask what a message says, however it is sent.
ResponseMessage.content = property(lambda message: text_of(stored(message)))


def pytest_addoption(parser):
    parser.addoption("--shots", type=Path, metavar="FOLDER", help="photograph what play tests show")


class Faults(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.logged = []

    def emit(self, record):
        self.logged.append(self.format(record))


@pytest.fixture
def faults():
    """Errors in the log. A test that causes one on purpose sets `stage.faults_expected`."""
    handler = Faults()
    logging.getLogger().addHandler(handler)
    yield handler.logged
    logging.getLogger().removeHandler(handler)


@pytest.fixture
def settings():
    """Override or parametrize this to change the config."""
    return {}


_SYNCED = {}  # the translated commands, by the bot's features and its folder of catalogues


@pytest.fixture
def shared_commands(monkeypatch):
    """Translating and sending the commands is most of a start, so bots that are alike share one.

    Only a test's first start is spared. A restart syncs as the real bot does.
    """
    sync = CommandTree.sync

    async def sync_once(tree):
        monkeypatch.setattr(CommandTree, "sync", sync)
        alike = tuple(tree.client.features), language.CATALOGUES
        if alike in _SYNCED:
            learn_commands(tree.client, _SYNCED[alike])
        else:
            await sync(tree)
            _SYNCED[alike] = commands_known(tree.client)

    monkeypatch.setattr(CommandTree, "sync", sync_once)


@pytest.fixture
async def stage(request, database_url, settings, faults, dice, shared_commands, tmp_path):
    if not database_url.startswith("sqlite"):  # Otherwise it would be in the real data folder.
        settings = {"backup_folder": str(tmp_path / "backups")} | settings
    # Simulated time stands still, so the limit on commands would soon be reached.
    config = Config(**{"database_url": database_url, "command_limit": 1_000_000} | settings)

    def check(deed, result):
        assert result is None or result.acknowledged, f"unanswered: {deed}"
        assert stage.faults_expected or not faults, f"after {deed}:\n" + "\n".join(faults)

    async with open_stage(config) as stage:
        if request.config.getoption("--transcript"):
            Transcript(stage)
        if folder := request.config.getoption("--shots"):
            camera = Camera(stage)
        stage.faults_expected = False
        stage.watchers.append(check)
        yield stage
        for sent in stage.env.http_requests:
            check_request(sent)
            if spec := request.config.getoption("--openapi"):
                check_against(spec, sent)
    if folder:
        await camera.save(folder / (re.sub(r"\W+", "_", request.node.name)[:100] + ".png"))
    assert stage.faults_expected or not faults


def close_dms(person):
    path = f"/channels/{person.dm.id}/messages"
    person.stage.env.inject_error("POST", path, status=403, code=50007, times=None)


def limited_calls(stage):
    """The calls so far that count against Discord's global rate limit."""
    free = ("/interactions/", "/webhooks/")
    return [call for call in stage.env.http_requests if not call.path.startswith(free)]

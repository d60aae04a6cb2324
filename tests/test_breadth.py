"""The breadth benchmark runs, and its meter and its verdict can tell slow from quick."""

import asyncio
import hashlib
import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from benchmarks.breadth import Survey
from benchmarks.breadth.meter import Meter
from benchmarks.breadth.trials import Sample, Trial
from cogs.kit.workers import Job

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's CPU clocks")


@pytest.mark.long
def test_it_times_commands_and_their_buttons():
    command = "-m", "benchmarks", "breadth", "--json", "--once", "--only", "skate export|^help"
    output = subprocess.check_output([sys.executable, *command], cwd=Path(__file__).parents[1])
    figures = json.loads(output)
    screens = {row["screen"]: row for row in figures["screens"]}
    assert {"/roll", "/help", "/skate export", "roll.again"} <= screens.keys()
    assert screens["/skate export"]["may_grow"]
    assert figures["worst_growth_screen"] != "/skate export" and not figures["failures"]


def test_one_slow_sample_is_outvoted_and_steady_growth_is_not():
    survey, trial = Survey(), Trial(None, ())
    for noisy in (1, 50, 1):
        usual = [Sample(name, 1, 0) for name in ("/roll", "page", "export", "only once")]
        large = [Sample("/roll", noisy, 0), Sample("page", 3, 0), Sample("export", 10, 0)]
        survey.add(trial, usual, large)
    figures = survey.figures()
    assert (figures["worst_growth_screen"], figures["worst_growth_ratio"]) == ("page", 3)
    assert figures["slowest_screen_ratio"] == 3 and len(figures["screens"]) == 3


async def test_the_meter_counts_threads_and_workers_but_not_its_driver():
    meter, work = Meter(), (hashlib.pbkdf2_hmac, "sha256", b"", b"", 300_000)

    async def costs():
        with Job(1) as job:
            await job.run(len, "")
            readings = [meter.read()]
            work[0](*work[1:])
            readings.append(meter.read())
            for apart in (asyncio.to_thread, job.run):
                await apart(*work)
                readings.append(meter.read())
        return [after - before for before, after in pairwise(readings)]

    driver, thread, worker = await meter.drive(costs())
    assert 10 * driver < thread < 4 * worker

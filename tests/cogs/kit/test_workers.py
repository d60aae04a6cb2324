import asyncio
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from cogs.kit.workers import Caps, Job, TooCostly
from engine import language
from engine.files import check_size
from engine.refusal import Refusal

linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits or /proc")


async def run(work, *args, user=1, caps=None):
    with Job(user, caps) as job:
        return await job.run(work, *args)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.02)


async def test_jobs_share_a_process_that_is_not_the_bots():
    assert await run(os.getpid) == await run(os.getpid, user=2) != os.getpid()


async def test_work_is_done_in_the_askers_language():
    with language.speaking("de"):
        assert await run(language.number, 12000) == "12.000"
    assert await run(language.number, 12000) == "12,000"


async def test_a_refusal_comes_back_with_its_values():
    with pytest.raises(Refusal, match="at most 2 MB"):
        await run(check_size, 3_000_000, 2_000_000)


async def test_a_fault_comes_back_as_itself():
    with pytest.raises(ValueError, match="invalid literal"):
        await run(int, "x")


async def test_work_past_its_time_is_stopped_even_inside_c_code():
    with pytest.raises(TooCostly, match="more time or memory"):
        await run(sum, range(10**15), caps=Caps(seconds=0.1))
    assert await run(sum, range(4)) == 6


@linux
async def test_work_past_its_memory_is_refused_and_the_next_job_has_its_own_cap():
    with pytest.raises(TooCostly):
        await run(bytearray, 20 << 20, caps=Caps(megabytes=1))
    assert len(await run(bytearray, 20 << 20)) == 20 << 20


async def test_a_crash_is_a_refusal():
    with pytest.raises(TooCostly):
        await run(os._exit, 1)


async def test_a_long_job_holds_up_only_its_own_asker():
    long = asyncio.create_task(run(time.sleep, 600, caps=Caps(seconds=600)))
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="still working"):
        await run(abs, -1)
    assert await run(abs, -1, user=2) == 1
    assert not long.done()
    long.cancel()
    await asyncio.wait([long])
    assert await run(abs, -1) == 1


@linux
async def test_a_worker_that_was_killed_while_idle_is_replaced():
    pid = await run(os.getpid)
    os.kill(pid, signal.SIGKILL)
    await until(lambda: not Path(f"/proc/{pid}").exists())  # Pebble has noticed
    assert await run(os.getpid) != pid


@linux
async def test_a_worker_inherits_no_open_file_and_so_no_lock(tmp_path):
    with (tmp_path / "lock").open("w") as lock:
        with pytest.raises(TooCostly):
            await run(os._exit, 1)  # so that the next worker is a new process
        held = Path(f"/proc/{await run(os.getpid)}/fd").iterdir()
        assert Path(lock.name) not in {one.resolve() for one in held}


BOT = """
import asyncio, os, signal, time
from cogs.kit.workers import Caps, Job

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.

async def main():
    with Job(1, Caps(seconds=600)) as job:
        worker = await job.run(os.getpid)
        asyncio.get_running_loop().call_later(0.2, lambda: print(worker, flush=True))
        await job.run(time.sleep, 600)

asyncio.run(main())
"""


@linux
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_busy_worker_ends_with_the_bot(how):
    command = [sys.executable, "-c", BOT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as bot:
        worker = int(bot.stdout.readline())
        bot.send_signal(getattr(signal, how))
        bot.wait(30)
    asyncio.run(until(lambda: not is_running(worker)))

"""The hosting page's commands for the service files."""

import os
import plistlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a shell.")
@pytest.mark.parametrize("name", ["dreamtable", "D&D night"])
def test_the_launchd_file_names_the_clone(tmp_path, name):
    clone = tmp_path.resolve() / name
    shutil.copytree(ROOT / "deploy", clone / "deploy")
    page = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    steps = re.search(r"(?s)```sh\n(mkdir -p ~/Library.*?)launchctl", page)[1]
    env = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run(["sh", "-ec", steps], cwd=clone, env=env, check=True)
    agent = plistlib.loads((tmp_path / "Library/LaunchAgents/dreamtable.plist").read_bytes())
    assert agent["WorkingDirectory"] == str(clone)
    assert agent["ProgramArguments"][-2:] == [f"{clone}/.venv/bin/dreamtable", "run"]

"""The command in real shells, and on a system that it cannot run on."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import COMMAND, PATIENCE

SHELLS = {
    "bash": (["--norc"], 'eval "$(tableside completion bash)"'),
    "zsh": (["-f"], 'eval "$(tableside completion zsh)"'),
    "fish": (["--no-config"], "tableside completion fish | source"),
}


@pytest.mark.parametrize("name", SHELLS)
def test_tab_completes_commands_and_files_in_a_shell_with_no_setup(pty, tmp_path, name):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    (tmp_path / "home" / "games").mkdir(parents=True)
    for file in ("home/games/salt-road.toml", "home/games/tin-hill.toml", "orchard.toml"):
        (tmp_path / file).touch()
    options, setup = SHELLS[name]
    path = f"{Path(COMMAND).parent}:{os.environ['PATH']}"
    shell = pty(*options, program=name, size=(200, 24), PATH=path, TERM="vt100")
    shell.run(f"{setup}; printf '%s%s\\n' rea dy").shows("ready")
    for typed, completed in (
        ("tableside vali", "tableside validate"),
        ("tableside orc", "tableside orchard.toml"),
        ("tableside ~/games/sa", "tableside ~/games/salt-road.toml"),
        ("tableside show ~/games/ti", "tableside show ~/games/tin-hill.toml"),
    ):
        shell.type(typed).shows(typed).press("tab").shows(completed).press("ctrl+u").hides(completed)
    assert "not found" not in shell.text


@pytest.mark.parametrize("arguments", [[], ["show", "game.toml"], ["serve", "game.toml", "--headless"]])
def test_without_fcntl_it_points_to_wsl(arguments):
    program = "import sys; sys.modules['fcntl'] = None; import tui.start; tui.start.main()"
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "WSL" in done.stderr

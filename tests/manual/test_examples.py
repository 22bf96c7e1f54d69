"""Runs the examples of the manual. Each page has a folder, in which its fenced blocks run in order.

    ```toml file=NAME        is written to that file
    ```tableside             lines after "> " are table commands on campaign.toml; "Mira> " is a player's
    ```tableside new=RULES   the same, on a fresh campaign; new=starter is a copy of the starter
    ```console               lines after "$ " are run, and must exit with 0 unless a comment says "exits with 1"
    ```python run            is run

Lines below a command must be its output, where "…" stands for anything. A refusal's begin with "Refused: ".
"""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from engine.base.errors import Refusal
from tests.support import PATIENCE, ROOT, Play, tableside
from tui.campaign_list import STARTER

FENCE = re.compile(r"^```(\w+) ?([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
REFUSED = "# exits with 1"
RUNNABLE = re.compile(r"^```(tableside|console|python run)", re.MULTILINE)
PAGES = [page for page in sorted(ROOT.glob("docs/*.md")) if RUNNABLE.search(page.read_text())]


def exchanges(block, prompt):
    """Yield the prompt's group, the command, and the output shown below it."""
    pieces = re.split(rf"^{prompt}(.*)\n", block, flags=re.MULTILINE)[1:]
    return zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)


def check(command, shown, output):
    pattern = ".*".join(map(re.escape, shown.strip().split("…")))
    assert not shown.strip() or re.fullmatch(pattern, output.strip(), re.DOTALL), f"{command}\n{output}"


def play_block(path, block):
    play = Play(path)
    with play.game:
        for seat, command, shown in exchanges(block, r"(\w*)> "):
            try:
                output = play(command, seat or None)["text"]
            except Refusal as refusal:
                assert shown.startswith("Refused: "), f"{command}\n{refusal}"
                output = f"Refused: {refusal}"
            check(command, shown, output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_do_what_the_page_shows(page, tmp_path):
    path = tmp_path / "campaign.toml"
    for language, option, block in FENCE.findall(page.read_text()):
        key, _, value = option.partition("=")
        if key == "new" or value == path.name:
            shutil.rmtree(path.with_suffix(".history"), ignore_errors=True)
        if key == "file":
            (tmp_path / value).parent.mkdir(exist_ok=True)
            (tmp_path / value).write_text(block)
        elif language == "tableside":
            if option == "new=starter":
                shutil.copy(STARTER, path)
            elif key == "new":
                path.write_text(f'rules = "{value}"\n')
            play_block(path, block)
        elif language == "console":
            for _, command, shown in exchanges(block, r"(\$) "):
                program, *arguments = shlex.split(command, comments=True)
                if program != "tableside":
                    subprocess.run(command, shell=True, check=True, timeout=4 * PATIENCE)
                    continue
                done = tableside(*arguments)
                status = 1 if command.endswith(REFUSED) else 0
                assert done.returncode == status, f"{command}\n{done.stderr}"
                check(command, shown, done.stderr + done.stdout)
        elif option == "run":
            subprocess.run([sys.executable, "-c", block], check=True, timeout=4 * PATIENCE)

"""A campaign in a git repository."""

import shutil
import subprocess

import pytest

from tests.engine.storage.machines import TEXT, commands, hit_points, tick
from tests.support import Play, tableside

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *arguments, check=True):
    identity = ["-c", "user.name=GM", "-c", "user.email=gm@example.org", "-c", "pull.rebase=false"]
    return subprocess.run(
        ["git", "-C", folder, *identity, *arguments], capture_output=True, text=True, check=check
    ).stdout


def evening(folder, *lines):
    tick()
    play = Play(folder / "c.toml")
    with play.game:
        for line in lines:
            play(line)
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", "Play")
    tick()
    return play


@pytest.fixture
def clones(tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    git(tmp_path, "init", "-b", "main", one)
    (one / "c.toml").write_text(TEXT)
    evening(one, "note We set out")
    git(tmp_path, "clone", one, other)
    return one, other


def test_two_clones_merge_with_no_conflict_into_one_log(clones):
    one, other = clones
    evening(one, "hurt Mira 5", "secret note one's secret")
    evening(other, "secret roll d6", "reveal", "hurt Bram 3")
    git(one, "pull", other, "main")
    merged = evening(one)
    git(other, "pull", one, "main")
    assert commands(merged)[1:] == [
        "hurt Mira 5",
        "secret note one's secret",
        "secret roll d6",
        "reveal",
        "hurt Bram 3",
    ]
    assert [entry["id"] for entry in merged.log(seat="Mira")] == [1, 2, 4, 5, 6]
    assert (evening(other).log(), hit_points(merged)) == (merged.log(), [25, 17])
    assert git(one, "log", "--diff-filter=MD", "--format=", "--name-only", "--", "c.history") == ""
    assert tableside("validate", one / "c.toml").stderr == ""


@pytest.mark.parametrize(("side", "hp"), [("--ours", 25), ("--theirs", 21)])
def test_a_conflict_in_the_campaign_file_is_named_and_either_side_may_be_kept(clones, side, hp):
    one, other = clones
    evening(one, "hurt Mira 5", "add Ila hp=3")
    evening(other, "hurt Mira 9", "hurt Bram 3")
    git(one, "pull", other, "main", check=False)
    assert git(one, "diff", "--name-only", "--diff-filter=U") == "c.toml\n"
    assert "This is a git conflict" in tableside("show", one / "c.toml").stderr
    assert tableside("log", one / "c.toml").stdout.count("Mira takes") == 2
    git(one, "checkout", side, "c.toml")
    settled = evening(one)
    assert hit_points(settled)[0] == hp
    assert "Two copies were played" in settled.log()[-1]["text"]
    assert hit_points(evening(one, "undo")) == [21, 17, 3]


def test_a_file_put_back_in_a_fresh_clone_opens_as_it_is_and_can_be_undone(clones, tmp_path):
    one, _ = clones
    evening(one, "hurt Mira 5")
    git(tmp_path, "clone", "-c", "core.autocrlf=true", one, fresh := tmp_path / "fresh")
    tick()
    git(fresh, "checkout", "HEAD~", "--", "c.toml")
    assert "Mira: hp 25 → 30" in evening(fresh).log()[-1]["text"]
    assert hit_points(evening(fresh, "undo")) == [25, 20]


def test_looking_at_a_clone_changes_nothing_in_it(clones):
    _, other = clones
    Play(other / "c.toml").game.close()
    assert git(other, "status", "--porcelain") == ""

"""A campaign in a git repository."""

import re
import shutil
import subprocess
import tomllib
from random import Random

import pytest

from engine.app.game import Game
from engine.app.validation import validate
from engine.app.versions import merge_versions
from engine.base.errors import Refusal
from engine.model.changes import diff
from tests.engine.storage.group import START, Group
from tests.engine.storage.machines import TEXT, commands, hit_points, tick
from tests.support import PATIENCE, Play, tableside

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *arguments, check=True):
    identity = ["-c", "user.name=GM", "-c", "user.email=gm@example.org", "-c", "pull.rebase=false"]
    return subprocess.run(
        ["git", "-C", folder, *identity, *arguments],
        capture_output=True,
        text=True,
        check=check,
        timeout=PATIENCE,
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


@pytest.fixture
def accident(clones):
    """The desktop's preparation is pulled into a laptop that has played without it. Returns both folders."""
    desktop, laptop = clones
    evening(desktop, "page Hobb Innkeeper.", "item Mira gold 10", "add Duke npc")
    git(laptop, "pull", desktop, "main")
    evening(desktop, "page Hobb PREP", "item Mira gold 5", "add Guard npc hidden hp=50", "hide Duke")
    evening(laptop, "page Hobb PLAY", "item Mira gold 100", "add Guard npc hp=5")
    git(laptop, "pull", desktop, "main", check=False)
    assert git(laptop, "diff", "--name-only", "--diff-filter=U") == "c.toml\n"
    return desktop, laptop


def check_is_merged(play):
    campaign = play.game.campaign
    assert campaign.records["pages"]["Hobb"]["text"] == "Innkeeper.\n\nPREP\n\nPLAY"
    assert campaign.characters["mira"].extra["items"] == {"gold": 115}
    assert {it.name: (it.hp, it.hidden) for it in campaign.characters.values() if it.npc} == {
        "Duke": (None, True),
        "Guard": (5, False),
        "Guard 2": (50, True),
    }
    assert play.game.read(play.path.read_bytes()).campaign == campaign
    assert validate(play.path).found == []


def keep(side):
    return lambda folder: git(folder, "checkout", side, "c.toml")


def keep_both_by_hand(folder):
    """Delete the marks, which leaves a file that cannot be read, and do as its refusal says."""
    path = folder / "c.toml"
    path.write_text(re.sub(r"(?m)^[<=>]{7}.*\n", "", path.read_text()))
    assert "tableside merge" in tableside("show", path).stderr
    assert tableside("merge", path).returncode == 0


def run_merge(folder):
    done = tableside("merge", folder / "c.toml")
    assert (done.returncode, done.stderr, "c.history/backups" in done.stdout) == (0, "", True)
    assert "fault" not in done.stdout
    assert any(b"<<<<<<<" in backup.read_bytes() for backup in folder.glob("c.history/backups/*"))


SETTLINGS = {
    "ours": keep("--ours"),
    "theirs": keep("--theirs"),
    "by hand": keep_both_by_hand,
    "merge": run_merge,
}


@pytest.mark.parametrize(
    ("way", "has_last_save"),
    [*((way, True) for way in SETTLINGS), ("ours", False), ("theirs", False), ("merge", False)],
)
def test_however_a_conflict_is_settled_both_machines_keep_all_the_play(accident, way, has_last_save):
    desktop, laptop = accident
    if not has_last_save:
        git(laptop, "clean", "-fX", "c.history")
    SETTLINGS[way](laptop)
    merged = evening(laptop)
    check_is_merged(merged)
    assert commands(merged)[-2:] == ["add Guard npc hp=5", "merge"]
    git(desktop, "pull", laptop, "main")
    check_is_merged(evening(desktop))
    assert evening(desktop).log() == merged.log()


def test_a_conflict_is_refused_with_the_command_that_mends_it_and_the_log_can_be_read(accident):
    _, laptop = accident
    for command in ("show", "validate"):
        refused = tableside(command, laptop / "c.toml")
        assert (
            f"This is a git conflict. To keep both sides: tableside merge {laptop}/c.toml" in refused.stderr
        )
    assert tableside("log", laptop / "c.toml").stdout.count("Page Hobb") == 2


def test_the_merge_is_told_on_opening_in_words_and_undo_takes_it_back(accident):
    _, laptop = accident
    git(laptop, "checkout", "--ours", "c.toml")
    ours = (laptop / "c.toml").read_text()
    shown = tableside("show", laptop / "c.toml")
    assert ("now merged" in shown.stderr, "Guard 2" in shown.stdout) == (True, True)
    assert "are not merged yet" in tableside("validate", laptop / "c.toml").stderr
    assert (laptop / "c.toml").read_text() == ours
    assert "To take that back, type: undo 12" in tableside("run", laptop / "c.toml", "roll d6", "undo").stderr
    play = evening(laptop)
    assert play.log()[11]["text"].splitlines() == [
        "Two copies were played, and are now merged",
        "Mira: gold 110 → 115",
        "Duke is now hidden",
        "Guard 2: added",
        'Page Hobb: text gained "PREP"',
        'Both made one called "Guard", so one is now Guard 2',
    ]
    seen = next(entry for entry in play.log(seat="Bram") if entry["id"] == 12)
    assert seen["text"] == "Two copies were played, and are now merged"
    assert evening(laptop, "undo").game.campaign == play.game.read(ours.encode()).campaign


def test_nothing_counts_twice_when_both_merge_and_pull_again(accident):
    desktop, laptop = accident
    git(desktop, "pull", laptop, "main", check=False)
    for folder in accident:
        git(folder, "checkout", "--ours", "c.toml")
        evening(folder)
    git(laptop, "pull", "-X", "ours", desktop, "main")
    tableside("merge", laptop / "c.toml")
    check_is_merged(evening(laptop))
    git(desktop, "pull", laptop, "main")
    check_is_merged(evening(desktop))


def test_a_merge_that_git_abandons_is_made_again_by_the_next_pull(accident):
    desktop, laptop = accident
    run_merge(laptop)
    git(laptop, "reset", "--hard")
    assert hit_points(evening(laptop, "hurt Mira 1"))[0] == 29
    git(laptop, "pull", desktop, "main", check=False)
    git(laptop, "checkout", "--theirs", "c.toml")
    check_is_merged(evening(laptop))
    assert hit_points(evening(laptop))[0] == 29


def test_a_rebase_is_settled_like_a_merge(accident):
    desktop, laptop = accident
    git(laptop, "merge", "--abort")
    evening(laptop, "hurt Mira 2")
    git(laptop, "pull", "--rebase", desktop, "main", check=False)
    run_merge(laptop)
    git(laptop, "add", "-A")
    git(laptop, "-c", "core.editor=true", "rebase", "--continue")
    merged = evening(laptop)
    check_is_merged(merged)
    assert (hit_points(merged)[0], "hand edit" in commands(merged)) == (28, False)


def test_marks_inside_a_page_are_a_conflict_though_the_file_is_toml(clones):
    one, other = clones
    evening(one, "page Hobb Innkeeper.", "page Hobb Bald.")
    git(other, "pull", one, "main")
    edit(one, "Innkeeper.", "Tavern keeper.")
    edit(other, "Innkeeper.", "Landlord.")
    git(one, "pull", other, "main", check=False)
    tomllib.loads((one / "c.toml").read_text())
    assert "tableside merge" in tableside("show", one / "c.toml").stderr
    run_merge(one)
    assert (
        evening(one).game.campaign.records["pages"]["Hobb"]["text"] == "Tavern keeper.\n\nLandlord.\n\nBald."
    )


def edit(folder, old, new, is_opened=True):
    path = folder / "c.toml"
    path.write_text(path.read_text().replace(old, new))
    if is_opened:
        evening(folder)
    else:
        git(folder, "commit", "-am", "Edit")


def test_hand_edits_that_neither_history_knows_are_kept_or_named(clones):
    one, other = clones
    evening(one, "hurt Mira 5")
    evening(other, "hurt Mira 9")
    edit(one, "hp = 25", "hp = 25\ntemp = 4  # potion", is_opened=False)
    edit(other, "hp = 21", 'hp = 21\nnotes = "Owes Hobb"  # ask her', is_opened=False)
    git(one, "pull", other, "main", check=False)
    told = tableside("merge", one / "c.toml").stdout
    mira = evening(one).game.campaign.characters["mira"]
    assert (mira.hp, mira.temp, mira.notes) == (16, 4, "Owes Hobb")
    assert ("# potion" in (one / "c.toml").read_text(), "# ask her" in told) == (True, True)


def test_a_hand_edit_of_a_text_in_one_side_of_a_conflict_is_kept_with_both_sides_play(clones):
    one, other = clones
    evening(one, "page Hobb Innkeeper.", "page Hobb Bald.")
    git(other, "pull", one, "main")
    evening(one, "page Hobb PREP")
    evening(other, "page Hobb PLAY")
    edit(other, "Innkeeper.", "Landlord.", is_opened=False)
    git(one, "pull", other, "main", check=False)
    run_merge(one)
    assert evening(one).game.campaign.records["pages"]["Hobb"]["text"] == "Landlord.\n\nBald.\n\nPREP\n\nPLAY"


def test_the_same_damage_on_both_machines_counts_twice_though_git_sees_no_conflict(clones):
    one, other = clones
    evening(one, "hurt Mira 5")
    evening(other, "hurt Mira 5")
    git(one, "pull", other, "main")
    assert hit_points(evening(one)) == [20, 20]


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


def pull_and_settle(folder, other, way):
    """Pull, and settle any conflict. A file that git has mixed into nonsense needs `merge` too."""
    path = folder / "c.toml"
    git(folder, "pull", other, "main", check=False)
    if way != "merge" and git(folder, "diff", "--name-only", "--diff-filter=U"):
        git(folder, "checkout", way, "c.toml")
    try:
        Game.open(path).close()
    except Refusal:
        with Game.open(path, despite_conflict=True) as game:
            merge_versions(game)
    return evening(folder)


@pytest.mark.parametrize("seed", [0, 12, 13, 18])
def test_clones_that_play_and_pull_at_random_end_with_one_state_that_has_all_their_play(clones, seed):
    random = Random(seed)
    group = Group(random)
    evening(clones[0], *START)
    git(clones[1], "pull", clones[0], "main")
    for step in range(16):
        folder, other = random.sample(clones, 2)
        if random.random() < 0.35:
            pull_and_settle(folder, other, random.choice(["--ours", "--theirs", "merge", "merge"]))
        play = Play(folder / "c.toml")
        with play.game:
            for number in range(random.randint(1, 3)):
                group.act(play, f"w{step}n{number}x")
            group.check_secrets(play)
        evening(folder)
    one, other = pull_and_settle(*clones, "merge"), pull_and_settle(*reversed(clones), "merge")
    group.check_all_is_there(one)
    assert not diff(one.game.campaign, other.game.campaign)

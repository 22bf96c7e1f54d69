"""The installed command, in a real pseudo-terminal."""

import json
import re
import signal
import sys
from pathlib import Path

import pytest

from engine.base.folders import state_folder
from tests.support import PATIENCE, tableside
from tui.campaign_list import STARTER
from tui.controller.external_editor import editor_command


@pytest.fixture
def file(tmp_path):
    (tmp_path / "game.toml").write_bytes(STARTER.read_bytes())
    return tmp_path / "game.toml"


def hp_of(file, number=0):
    return json.loads(tableside("show", file, "--json").stdout)["characters"][number]["hp"]


def test_an_evening_under_all_three_rulesets_is_there_on_return(pty):
    terminal = pty().shows("The Salt Road")
    terminal.run(
        "add Ogre npc hp=30",
        "fight start Mira=2 Ogre=1",
        "attack Mira Ogre brawn dice=15,15,15 damage-dice=4",
    )
    terminal.run(
        "rules myn", "check Mira climbing dice=4,4,1,3", "rules tg", "attack Ogre Mira dice=7,6 foe-dice=1,1"
    )
    terminal.press("ctrl+n").shows("Ogre's turn").press("ctrl+q")
    assert terminal.exit_status() == 0
    assert terminal.restored
    pty().shows("[TG]", "25/30", "27/40", ">  1 Ogre", "SUPERB").resize(160, 50).press(
        "tab", "up", "up", "up"
    ).shows("15 15 +1 brawn", "stealth")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores_the_terminal(pty, file, number):
    terminal = pty(file).shows("Mira")
    terminal.process.send_signal(number)
    assert terminal.exit_status() == 0
    assert terminal.restored


def test_it_exits_when_the_terminal_goes_away_without_a_signal(pty, file):
    terminal = pty(file, controlling=False).shows("Mira").run("hurt Mira 5").shows("35/40")
    terminal.hang_up()
    terminal.process.wait(PATIENCE)
    assert hp_of(file) == 35


def test_what_was_shown_survives_a_kill(pty, file):
    terminal = pty(file).shows("Mira").run("hurt Mira 5").shows("35/40")
    terminal.process.kill()
    terminal.exit_status()
    pty(file).shows("35/40", "Mira takes 5")


def test_bytes_that_are_not_text_do_not_end_it(pty, file):
    terminal = pty(file).shows("Mira")
    terminal.send(b"note a\xff\xc3(b\r")
    terminal.shows("a\ufffd\ufffd(b")


def test_a_second_screen_is_refused_and_can_take_over(pty, file):
    first = pty(file).shows("Mira").run("hurt Mira 5").shows("35/40")
    second = pty(file)
    assert second.exit_status() == 1
    assert str(first.process.pid) in second.text
    assert b"--take-over" in second.output
    pty(file, "--take-over").shows("35/40")
    assert first.exit_status() == 0
    assert first.restored
    assert b"told to stop" in first.output


def test_a_crash_shows_one_line_and_no_secret_and_fails(pty, file):
    script = """
import tui.start, tui.state.screen_state
def crash(state, line, **options):
    secret = "the " + "butler"
    raise ValueError("boom")
tui.state.screen_state.ScreenState.run = crash
tui.start.main()
"""
    terminal = pty("-c", script, file, program=sys.executable).shows("Mira").run("1d6")
    assert terminal.exit_status() == 1
    assert terminal.restored
    log = (state_folder() / "crashes.log").read_text()
    assert "ValueError: boom" in log
    assert b"crashes.log" in terminal.output
    assert b"Traceback" not in terminal.output
    assert "the butler" not in log + terminal.output.decode()


def test_a_key_writes_little(pty, file):
    terminal = pty(file, COLORTERM="truecolor").shows("Mira").type("note a").shows("note a")
    terminal.type("a").shows("note aa").settled()
    terminal.output = b""
    terminal.type("b").shows("note aab")
    assert len(terminal.output) < 600


def editor(tmp_path, script):
    path = tmp_path / "editor.py"
    path.write_text(
        f"import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\ntext = file.read_text()\n{script}"
    )
    return {"VISUAL": f"{sys.executable} {path}"}


def test_edit_merges_what_was_changed_in_the_editor(pty, file, tmp_path):
    script = "file.write_text(text.replace('\\nhp = 48', '\\nhp = 9 # bitten'))"
    terminal = pty(file, **editor(tmp_path, script)).shows("Mira").run("edit").shows("9/48", "merged")
    assert "hp = 9 # bitten" in file.read_text()
    terminal.press("ctrl+z").shows("48/48")


def test_an_invalid_edit_is_offered_again_with_what_was_typed(pty, file, tmp_path):
    script = "file.write_text(text.replace('9 9', '9') if '9 9' in text else text.replace('\\nhp = 48', '\\nhp = 9 9'))"
    line = file.read_text().splitlines().index("hp = 48") + 1
    terminal = (
        pty(file, **editor(tmp_path, script)).shows("Mira").run("edit").shows("Not merged", f"line {line}")
    )
    assert hp_of(file, 1) == 48
    terminal.press("enter").shows("9/48")


WAITING = "print('editing', flush=True); import time; time.sleep(30)"


def test_ctrl_c_in_the_editor_ends_only_the_editor(pty, file, tmp_path):
    terminal = pty(file, **editor(tmp_path, WAITING)).shows("Mira").run("edit").shows("editing")
    terminal.press("ctrl+c").shows("ended with status").press("escape").run("hurt Mira 5").shows("35/40")


@pytest.mark.parametrize(("typed", "hp"), [("9", 9), ("9 9", 48)])
def test_what_was_saved_in_the_editor_outlives_a_take_over(pty, file, tmp_path, typed, hp):
    script = f"file.write_text(text.replace('\\nhp = 48', '\\nhp = {typed}')); {WAITING}"
    terminal = pty(file, **editor(tmp_path, script)).shows("Mira").run("edit").shows("editing")
    assert tableside("run", file, "--take-over", "say back").returncode == 0
    terminal.exit_status()
    assert hp_of(file, 1) == hp
    kept = [it.read_text() for it in file.with_suffix(".history").glob("unmerged-*")]
    assert ["hp = 9 9" in it for it in kept] == [True] * (typed == "9 9")


def test_a_paste_with_escape_codes_in_it_runs_in_order(pty, file):
    terminal = (
        pty(file).shows("Mira").paste("say one\x1b[31mred\rsay \x1btwo\rsay three\r").shows("says: three")
    )
    terminal.press("ctrl+q").exit_status()
    log = tableside("log", file, "--format", "json").stdout.splitlines()
    assert [json.loads(line)["command"] for line in log] == ["say onered", "say two", "say three"]


def test_without_a_terminal_it_says_what_to_use(file):
    done = tableside(file)
    assert (done.returncode, "tableside run" in done.stderr) == (1, True)


def test_version_help_and_completion():
    assert tableside("--version").stdout.startswith("tableside 0.")
    assert all(word in tableside("--help").stdout for word in ("serve", "validate", "Examples"))
    assert tableside("frobnicate").returncode == 2
    assert "_TABLESIDE_COMPLETE" in tableside("completion", "zsh").stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("va", "plain,validate"),
        ("./ga", "plain,./game.toml"),
        ("--ta", "plain,--take-over"),
        ("new x --rules m", "plain,myn"),
        ("invite x y --key k", "file,k"),
    ],
)
def test_the_shell_completes(monkeypatch, file, typed, offered):
    monkeypatch.setenv("_TABLESIDE_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"tableside {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert tableside().stdout.split() == [offered]


def test_an_editor_that_returns_at_once_has_each_later_save_merged(pty, file, tmp_path):
    script = f"pathlib.Path({str(tmp_path / 'opened')!r}).write_text(str(file))"
    terminal = pty(file, **editor(tmp_path, script)).shows("Mira").run("edit").shows("each save there")
    copy = Path((tmp_path / "opened").read_text())
    terminal.run("hurt Mira 5").shows("35/40")
    copy.write_text(copy.read_text().replace("\nhp = 48", "\nhp = 9 9"))
    terminal.shows("Not merged")
    copy.write_text(copy.read_text().replace("9 9", "9"))
    terminal.shows("9/48")
    copy.write_text(copy.read_text().replace("\nhp = 32", "\nhp = 2"))
    terminal.press("ctrl+q").exit_status()
    assert [hp_of(file, number) for number in range(3)] == [35, 9, 2]
    assert not copy.exists()


@pytest.mark.parametrize("setting", ["~/my bin/ed", "'~/my bin/ed' --wait", '"$HOME/my bin/ed" --wait'])
def test_the_editor_may_be_named_from_the_home_folder(monkeypatch, tmp_path, setting):
    program = tmp_path / "my bin" / "ed"
    program.parent.mkdir()
    program.touch(0o700)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("VISUAL", setting)
    assert editor_command(tmp_path) == [str(program), *setting.split()[2:]]


def test_the_kitty_protocol_is_not_asked_for_and_its_keys_work_all_the_same(pty, file):
    shift, shift_backspace, shift_enter, russian_undo = (
        "\x1b[57441;2u",
        "\x1b[127;2u",
        "\x1b[13;2u",
        "\x1b[1103;5u",
    )
    terminal = pty(file).shows("Mira").run("frobnicate").shows("! There is no command").type(shift)
    terminal.press("ctrl+u").type(f"hurt Mira 55{shift_backspace}{shift_enter}").shows("35/40")
    terminal.type(russian_undo).shows("40/40")
    assert not re.search(rb"\x1b\[>\d+u", terminal.output)

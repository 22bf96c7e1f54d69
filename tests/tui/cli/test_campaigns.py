import json
import os
import pty
import signal
import subprocess
from dataclasses import replace
from subprocess import PIPE

import pytest

from engine.storage.history import writer
from tests.support import COMMAND, PATIENCE, tableside

TEXT = """rules = "tg"
characters = [{ name = "Mira", hp = 30 }, { name = "Lurker", hp = 7, npc = true, hidden = true }]
"""


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "c.toml").write_text(TEXT)
    return path


@pytest.fixture
def holder(file):
    with subprocess.Popen([COMMAND, "run", file], stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        process.stdin.write(b"hurt Mira 1\n")
        process.stdin.flush()
        process.stdout.readline()
        yield process
        process.kill()


def objects(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_new_never_overwrites(tmp_path):
    assert tableside("new", "salt-road.toml", "--rules", "myn").returncode == 0
    assert tableside("new", "salt-road.toml").returncode == 1
    assert (tmp_path / "salt-road.toml").read_text() == 'format = 1\nname = "Salt Road"\nrules = "myn"\n'


@pytest.mark.parametrize(("options", "oks"), [((), [True, False]), (("--keep-going",), [True, False, True])])
def test_run_stops_at_a_refusal_unless_told(file, options, oks):
    done = tableside("run", file, "--json", *options, stdin="d6\n\n# aside\nhurt Nobody 1\nd6\n")
    assert (done.returncode, [it["ok"] for it in objects(done)]) == (1, oks)
    assert "Nobody" in done.stderr


@pytest.mark.parametrize("line", ["note caf\udce9", "n\0o\0t\0e\0"])
def test_a_line_that_is_not_text_is_refused(file, line):
    done = tableside(
        "run", file, "--json", "--keep-going", stdin=f"{line}\nnote café\n", errors="surrogateescape"
    )
    refused, noted = objects(done)
    assert "not readable text" in refused["error"]
    assert "café" in noted["text"]


def test_a_seed_repeats_the_dice_and_is_labelled(file):
    first, second = (tableside("run", file, "--seed", 4, "9d20").stdout for _ in range(2))
    assert first == second
    assert "(seeded)" in first


def test_a_seat_gets_only_what_it_may(file):
    assert tableside("run", file, "hurt Lurker 1", "hurt Mira 1").returncode == 0
    assert tableside("run", file, "--as", "mira", "remove Mira").returncode == 1
    (shown,) = objects(tableside("show", file, "--as", "mira", "--json"))
    assert [(it["name"], it["hp"]) for it in shown["characters"]] == [("Mira", 29)]
    assert [it["id"] for it in objects(tableside("log", file, "--as", "mira", "--format", "json"))] == [2]


def test_a_second_writer_is_refused_but_may_read_or_take_over(file, holder):
    refused = tableside("run", file, "d6")
    assert refused.returncode == 1
    assert f"process {holder.pid}" in refused.stderr
    assert "--take-over" in refused.stderr
    assert "Mira  29/30" in tableside("show", file).stdout
    holder.send_signal(signal.SIGSTOP)
    assert "28/30" in tableside("run", file, "--take-over", "hurt Mira 1").stdout
    assert holder.wait(PATIENCE) == 1
    assert b"Every command shown is saved" in holder.stderr.read()


def test_a_dead_process_does_not_block(file, holder):
    holder.kill()
    holder.wait(PATIENCE)
    assert "28/30" in tableside("run", file, "hurt Mira 1").stdout


def test_validate_and_usage_statuses(file):
    assert tableside("validate", file).stdout == f"{file}: no faults.\n"
    file.write_text(TEXT.replace("30", "-1"))
    done = tableside("validate", file)
    assert (done.returncode, done.stdout) == (1, f"{file}: 1 fault, 0 warnings.\n")
    assert tableside("log", file, "--format", "pdf").returncode == 2


def test_a_long_log_shows_progress_and_may_be_cut_short(campaign, monkeypatch, tmp_path):
    monkeypatch.setattr(writer, "FILE_BYTES", 20_000)
    play = campaign("tg", "note " + "word " * 1900)
    for id in range(2, 21):
        play.game.history.append(replace(play.game.history.get(1), id=id))
    with subprocess.Popen([COMMAND, "log", play.path], stdout=PIPE, stderr=PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(PATIENCE)) == (b"", 0)
    screen, terminal = pty.openpty()
    with (tmp_path / "log.txt").open("w") as output:
        subprocess.run(
            [COMMAND, "log", play.path], stdout=output, stderr=terminal, check=True, timeout=PATIENCE
        )
    os.close(terminal)
    assert b"Exporting" in os.read(screen, 1000)
    os.close(screen)
    assert len((tmp_path / "log.txt").read_text().splitlines()) == 20


def test_a_fault_in_the_file_is_not_quoted_to_a_player(file):
    file.write_text(TEXT.replace("hp = 7", 'hp = "x"'))
    assert "Lurker" in tableside("show", file).stderr
    done = tableside("show", file, "--as", "Mira")
    assert (done.returncode, "has a fault" in done.stderr, "Lurker" in done.stderr) == (1, True, False)


@pytest.mark.parametrize(("verb", "closing"), [("run", "<&-"), ("show", ">&-")])
def test_a_closed_stream_is_as_good_as_an_empty_one(file, verb, closing):
    done = subprocess.run(
        ["sh", "-c", f'"$@" {closing}', "sh", COMMAND, verb, file], stderr=PIPE, timeout=PATIENCE
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_amending_a_seeded_roll_still_says_so(file):
    assert "(amends 1, seeded)" in tableside("run", file, "--seed", 1, "d20", "amend mod=1").stdout

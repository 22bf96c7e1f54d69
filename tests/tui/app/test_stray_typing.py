"""A command that is typed anywhere reaches the command line, and a slip in it is pointed out."""

import threading

import pytest

from engine.app.seat_client import SeatClient
from engine.model.seats import Seat
from tests.tui.terminals import PATIENCE
from tui.controller import held_command


def key_by_key(terminal, line):
    for key in line:
        terminal.type(key)
    return terminal.press("enter")


def standing(play):
    return [
        entry["command"] for entry in play.log() if not entry["undone"] and "undo" not in entry["command"]
    ]


@pytest.fixture
def fight(starter):
    starter("fight start Mira=9 Bram=5 Ila=1")
    return starter


def test_the_form_for_adding_leaves_the_focus_on_the_line(screen, starter):
    terminal = screen(starter).press("tab", "n").run("Tam").shows("Added Tam")
    assert terminal.app.state.focus == "line"


@pytest.mark.parametrize("tabs", [1, 2, 3], ids=["characters", "combat", "log"])
@pytest.mark.slow
def test_a_command_typed_in_a_pane_does_just_what_it_says(screen, fight, tabs):
    lines = [
        "add Wren",
        "next",
        "note hello",
        "hurt Bram 3",
        "2d6+1",
        "check Ila mind",
        "set Ila hp=9",
        "rest Ila",
    ]
    terminal = screen(fight)
    for line in lines:
        key_by_key(terminal.press(*["tab"] * tabs), line)
    assert standing(fight)[1:] == lines
    assert fight.show()["fight"]["turn"] == "Bram"


def test_a_letter_that_undid_an_entry_is_taken_back(screen, starter):
    starter("hurt Ila 20")
    key_by_key(screen(starter).press("shift+tab"), "use Ila salve dice=1,1")
    assert starter.character("Ila")["hp"] == 14


@pytest.fixture
def long_hold(monkeypatch):
    """Have only the next key settle a command that is held, however slowly the test runs."""
    monkeypatch.setattr(held_command, "_HOLD_SECONDS", 10 * PATIENCE)


@pytest.mark.parametrize("opening", [[], ["enter"]], ids=["log", "entry"])
@pytest.mark.parametrize("typed", ["vault", "very"])
def test_a_word_gives_away_no_secret_even_for_a_moment(screen, starter, long_hold, typed, opening):
    starter("secret note it was the butler")
    terminal = press_each(screen(starter), "shift+tab", *opening, *typed, " ")
    assert terminal.app.state.focus == "line"
    assert [entry["command"] for entry in starter.log()] == ["secret note it was the butler"]


def test_a_held_key_acts_by_itself_on_the_entry_that_was_selected(screen, starter):
    starter("secret note the first")
    terminal = screen(starter).press("shift+tab", "v")
    starter("secret note the second")
    terminal.until(lambda: standing(starter)[-1] == "reveal 1")


def test_a_held_key_acts_before_the_next_key(screen, starter, long_hold):
    starter("secret note it was the butler")
    terminal = screen(starter).press("shift+tab", "v").shows("In a moment")
    terminal.press("ctrl+z")
    assert [entry["command"] for entry in starter.log()[1:]] == ["reveal 1", "undo"]


def after_the_hold(terminal):
    """Wait until every timer that was set for a held command has gone off."""
    passed = []
    terminal.app.call_later(terminal.app.state.later, held_command._HOLD_SECONDS, lambda: passed.append(True))
    return terminal.until(lambda: passed)


@pytest.mark.parametrize("key", ["escape", "backspace", "ctrl+c"])
def test_a_held_key_can_be_called_off(screen, starter, long_hold, key):
    starter("secret note it was the butler")
    press_each(screen(starter), "shift+tab", "v", key, "tab").hides("In a moment")
    assert standing(starter) == ["secret note it was the butler"]


def test_a_held_key_gives_way_to_a_command_that_arrives_whole(screen, starter, long_hold):
    starter("secret note it was the butler")
    screen(starter).press("shift+tab").press("v").run("note hello").shows("hello")
    assert standing(starter) == ["secret note it was the butler", "note hello"]


def test_a_held_key_reveals_nothing_in_a_campaign_that_a_paste_opens(screen, starter, campaign):
    other = campaign("tg", "secret note it was the cook")
    other.game.close()
    starter("secret note it was the butler")
    terminal = screen(starter).press("shift+tab").type(f"v\x1b[200~open {other.path}\r\x1b[201~")
    after_the_hold(terminal.shows("the cook"))
    assert terminal.app.state.log.current.command == "secret note it was the cook"


def test_a_held_key_acts_before_a_click(screen, starter, long_hold):
    starter("secret note it was the butler")
    screen(starter).press("shift+tab", "v").click("Bram")
    assert standing(starter)[-1] == "reveal 1"


def test_a_held_key_is_dropped_with_its_seat(screen, starter):
    starter("secret note it was the butler")
    staying, leaving = screen(starter, "Mira"), screen(starter, Seat("Una", "gm"))
    leaving.press("shift+tab", "v").close()
    after_the_hold(staying)
    assert standing(starter) == ["secret note it was the butler"]


def test_keys_that_arrive_together_do_nothing_first(screen, fight):
    screen(fight).press("tab", "tab").run("next").shows("Bram's turn")
    assert len(fight.log()) == 2


@pytest.mark.parametrize("opener", ["help", "page Odile", "pages", "draw", "odds 2d6"])
def test_a_command_typed_over_an_answer_is_run(screen, starter, opener):
    terminal = screen(starter).run(opener).shows("Esc c").hides("Esc stop")
    key_by_key(terminal, "check Bram brawn").shows("Bram · brawn")
    assert not terminal.app.state.dialogs


def test_a_panes_keys_are_still_keys(screen, fight):
    terminal = screen(fight).press("tab", "tab").press("n").press("n").press("b").shows("Bram >")
    key_by_key(terminal, "finspired").shows("inspired")
    assert standing(fight)[-1].startswith("effect Bram inspired")
    assert terminal.app.state.focus == "combat"


def test_a_slip_is_warned_of_and_one_key_does_what_was_meant(screen, starter):
    terminal = (
        screen(starter).type("add 3 goblins").shows("is one player character", "→ add Goblin npc count=3")
    )
    terminal.press("ctrl+t").shows("Added Goblin 3")
    terminal.type("scene Last Wlel").shows("is a new scene").press("right").shows('> scene "Last Well"')


def test_a_slip_that_is_entered_anyway_is_still_pointed_out(screen, starter):
    screen(starter).run("scene Tol Bridge").shows("is a new scene. ^Z undoes it", "Toll Bridge")


def test_a_form_warns_of_a_slip(screen, starter):
    screen(starter).press("tab", "n").type("3 goblins").shows("is one player character")


def test_an_attack_says_what_it_really_lacks(screen, starter):
    terminal = screen(starter).run("add Goblin npc count=1", "attack goblin1").shows("It needs STAT")
    terminal.press("escape").run("attack Mira").shows("It needs TARGET")


def test_another_word_for_a_command_is_answered_with_ours(campaign):
    assert "Did you mean duel?" in campaign("myn").refused("attack")
    assert "Did you mean guide?" in campaign("tg").refused("tutorial")


def test_an_actions_name_is_a_command_too(screen, fight):
    key_by_key(screen(fight).press("tab", "tab"), "bow Bram").shows("Mira attacks Bram")


def test_a_keyword_typed_slowly_in_a_list_of_targets_keeps_the_target(screen, starter):
    starter("encounter toll")
    key_by_key(screen(starter).press("tab", "5", "down"), "mod=1").shows("Mira attacks Bandit 2")


def press_each(terminal, *keys):
    for key in keys:
        terminal.press(key)
    return terminal


@pytest.mark.parametrize(
    ("tabs", "keys", "commands"),
    [(2, "ne", ["next"]), (2, "nnb", ["next", "next", "back"]), (1, "110", ["check Mira brawn"] * 2)],
)
def test_keys_that_spell_no_whole_command_are_never_undone(screen, fight, tabs, keys, commands):
    press_each(screen(fight), *["tab"] * tabs, *keys, "escape")
    assert [entry["command"] for entry in fight.log()[1:]] == commands


@pytest.mark.parametrize(
    "keys", [[*"next"], [*"nex", "tab"], [*"nez", "backspace", *"xt"]], ids=["whole", "completed", "mended"]
)
def test_next_typed_in_the_fight_ends_one_turn(screen, fight, keys):
    press_each(screen(fight), "tab", "tab", *keys, "enter")
    assert fight.show()["fight"]["turn"] == "Bram"


def test_a_key_that_is_taken_back_is_spoken_of(screen, fight):
    key_by_key(screen(fight).press("tab"), "2d6").shows("The start of 2d6 was taken as a key", "taken back")


def test_a_players_roll_stands_and_the_command_still_runs(screen, starter):
    key_by_key(screen(starter, "Mira").press("tab"), "2d6").shows("what it did stands")
    assert standing(starter) == ["check Mira finesse", "2d6"]


def test_an_action_is_known_though_its_first_letter_moved_the_turn(screen, starter):
    starter("fight start Bram=9 Mira=5 Ila=1")
    starter("next")
    key_by_key(screen(starter).press("tab", "tab"), "bow Ila").shows("Mira attacks Ila")
    assert starter.show()["fight"]["turn"] == "Mira"


def test_a_word_goes_on_after_its_first_letter_removed_whoever_is_at_the_prompt(screen, starter):
    starter("add Rat npc hp=1")
    starter("hurt Rat 1")
    terminal = screen(starter).press("tab").click("Rat  ")
    key_by_key(terminal, "whisper Mira hello").shows("hello")
    assert starter.character("Rat")


def test_letters_that_follow_a_key_that_closed_a_pager_are_not_typed_twice(screen, starter):
    starter("macro quiet note hush")
    key_by_key(screen(starter).run("help").shows("Esc close"), "quiet").shows("hush")


@pytest.fixture
def job_may_end(monkeypatch):
    """Hold each job back until the event is set."""
    may_end, work = threading.Event(), SeatClient.work

    def held_back(client, job, progress):
        may_end.wait(PATIENCE)
        return work(client, job, progress)

    monkeypatch.setattr(SeatClient, "work", held_back)
    yield may_end
    may_end.set()


def test_what_is_typed_during_a_job_is_run_after_it(screen, starter, job_may_end):
    terminal = screen(starter).run("odds 2d6", "hurt Bram 3").paste("hurt Ila 1\r\n").type("hurt Mi")
    terminal.shows("waits for this")
    assert not starter.log()
    job_may_end.set()
    terminal.shows("> hurt Mi")
    assert standing(starter) == ["hurt Bram 3", "hurt Ila 1"]


def test_stopping_a_job_loses_nothing_that_was_typed(screen, starter, job_may_end):
    screen(starter).run("odds 2d6", "hurt Bram 3").press("escape").shows("Bram takes 3")
    job_may_end.set()


def test_a_word_is_whole_though_a_job_began_and_ended_within_it(screen, starter, job_may_end):
    """In the log, u undoes and s counts the statistics."""
    starter("hurt Ila 20")
    terminal = press_each(screen(starter), "shift+tab", *"use").shows("waits for this")
    job_may_end.set()
    key_by_key(terminal.hides("waits for this"), " Ila salve dice=1,1")
    assert starter.character("Ila")["hp"] == 14

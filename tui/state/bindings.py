"""Every key, in one table. The footer, the palette, help, the settings file and the manual all read it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tui.dialogs import campaigns, entries, form
from tui.dialogs import help as reading
from tui.dialogs import palette as choosers

if TYPE_CHECKING:
    from tui.state.screen_state import Desk

Do = Callable[["Desk"], object]

SCOPES = {
    "anywhere": "Anywhere",
    "line": "On the command line",
    "characters": "In the characters pane",
    "combat": "In the combat pane",
    "log": "In the roll log",
}


class Action(NamedTuple):
    """`label` puts it in the footer. A seat has it only if it may use the verb that it `needs`."""

    id: str
    scopes: tuple[str, ...]
    keys: tuple[str, ...]
    label: str
    help: str
    do: Do
    needs: str = ""


def _key(id: str, scopes: str, keys: str, label: str, help: str, do: Do, needs: str = "") -> Action:
    pressed = tuple(" " if key == "space" else key for key in keys.split())
    return Action(id, tuple(scopes.split()), pressed, label, help, do, needs)


def _form(id: str, scopes: str, keys: str, label: str, help: str, verb: str) -> Action:
    return _key(id, scopes, keys, label, help, lambda desk: form.open_form(desk, verb), verb)


def _run(id: str, scopes: str, keys: str, label: str, help: str, verb: str) -> Action:
    return _key(id, scopes, keys, label, help, lambda desk: desk.run(verb), verb)


def _step(desk: "Desk", steps: int) -> None:
    if desk.focus == "log":
        desk.log.step(steps)
    else:
        desk.move_selection(steps, desk.combat.listed if desk.focus == "combat" else desk.view.characters)


def _to_line(desk: "Desk") -> None:
    desk.focus = "line"


def _escape(desk: "Desk") -> None:
    if desk.focus == "log" and desk.log.filter:
        desk.log.set_filter("")
    else:
        _to_line(desk)


def _quick_roll(desk: "Desk") -> None:
    desk.characters.quick_roll(desk.keys["quick-roll"].index(desk.last_key))


_ALL, _PEOPLE, _PANES = "anywhere", "characters combat", "characters combat log"

# fmt: off
ACTIONS = (
    _key("help", _ALL, "f1", "help", "Help for the focused pane and the ruleset", reading.open_help),
    _key("rules", _ALL, "f2", "rules", "Switch the ruleset", choosers.open_rulesets, "rules"),
    _key("campaigns", _ALL, "f3", "", "Open, create or copy a campaign", campaigns.open_campaigns, "open"),
    _key("next-pane", _ALL, "tab", "panes", "The next pane", lambda desk: desk.move_focus(1)),
    _key("previous-pane", _ALL, "shift+tab", "", "The pane before", lambda desk: desk.move_focus(-1)),
    _key("roll-form", _ALL, "ctrl+r", "roll", "The form for the ruleset's routine roll", form.open_roll_form, "roll"),
    _run("next-turn", _ALL, "ctrl+n", "next", "End this turn", "next"),
    _run("undo", _ALL, "ctrl+z", "undo", "Undo your latest command", "undo"),
    _run("redo", _ALL, "ctrl+y", "", "Redo what you undid", "redo"),
    _key("palette", _ALL, "ctrl+p", "commands", "Find any command, and open its form", choosers.open_palette),
    _key("search", _ALL, "ctrl+f", "", "Filter the log", lambda desk: desk.line.begin_filter()),
    _key("page-up", _ALL, "pageup", "", "Scroll the log back a page", lambda desk: desk.log.page(-1)),
    _key("page-down", _ALL, "pagedown", "", "Scroll the log on a page", lambda desk: desk.log.page(1)),
    _key("quit", _ALL, "ctrl+q", "quit", "Quit; everything is already saved", lambda desk: desk.app.exit()),

    _key("up", _PANES, "up k", "", "Select the one above", lambda desk: _step(desk, -1)),
    _key("down", _PANES, "down j", "", "Select the one below", lambda desk: _step(desk, 1)),

    _form("start-fight", "combat", "s", "start", "Start a fight", "fight start"),
    _run("next", "combat", "n space", "next", "End this turn", "next"),
    _run("back", "combat", "b", "back", "Step back a turn", "back"),
    _key("quick-roll", "characters", "1 2 3 4 5 6 7 8 9", "", "Roll the field with that number", _quick_roll, "roll"),
    _key("roll", _PEOPLE, "r enter", "roll", "Roll, with a form", form.open_roll_form, "roll"),
    _key("attack", _PEOPLE, "a", "attack", "Attack, or the ruleset's opposed roll", form.open_attack_form, "roll"),
    _form("hurt", _PEOPLE, "h -", "hurt", "Deal damage", "hurt"),
    _form("heal", _PEOPLE, "H +", "heal", "Heal", "heal"),
    _form("edit", "characters", "e", "edit", "Edit the character", "set"),
    _form("add", "characters", "n", "new", "Add a character", "add"),
    _form("effect", _PEOPLE, "f", "effect", "Put on an effect", "effect"),
    _form("clear", _PEOPLE, "c", "", "Clear an effect", "clear"),
    _form("dice", _PEOPLE, "d", "", "Roll any dice", "roll"),
    _key("ask", _PEOPLE, "A", "", "Ask the player for a roll", lambda desk: form.open_roll_form(desk, "ask"), "ask"),
    _key("sheet", _PEOPLE, "v", "", "View the whole sheet", reading.open_sheet),
    _form("encounter", _PEOPLE, "p", "", "Bring in a prepared encounter", "encounter"),
    _run("sweep", _PEOPLE, "w", "", "Remove the foes who are down", "sweep"),
    _form("join", _PEOPLE, "o", "", "Join the fight", "join"),
    _form("rename", "characters", "R", "", "Rename the character", "rename"),
    _run("remove", "characters", "x", "", "Remove the character", "remove"),
    _run("leave", "combat", "x", "", "Leave the fight", "leave"),
    _form("initiative", "combat", "i", "", "Change the initiative", "init"),
    _key("earlier", "combat", "K", "", "Move up the order", lambda desk: desk.combat.reorder(-1), "reorder"),
    _key("later", "combat", "J", "", "Move down the order", lambda desk: desk.combat.reorder(1), "reorder"),
    _run("end-fight", "combat", "E", "end", "End the fight", "fight end"),

    _key("entry", "log", "enter", "details", "Show the entry in full", entries.open_entry),
    _key("filter", "log", "/", "filter", "Filter the log as you type", lambda desk: desk.line.begin_filter()),
    _key("again", "log", "r", "again", "Roll the entry again", entries.on_selected(entries.roll_again), "roll"),
    _key("tag", "log", "t", "tag", "Tag the entry", entries.on_selected(entries.tag), "tag"),
    _key("annotate", "log", "n", "note", "Write a note on the entry", entries.on_selected(entries.annotate), "note"),
    _key("undo-entry", "log", "u", "", "Undo the entry", entries.on_selected(entries.undo), "undo"),
    _key("reveal", "log", "v", "", "Reveal the secret entry", entries.on_selected(entries.reveal), "reveal"),
    _form("amend", "log", "m", "", "Amend your last roll", "amend"),
    _run("stats", "log", "s", "stats", "Statistics for the session", "stats"),
    _key("all-stats", "log", "S", "", "Statistics for the campaign", lambda desk: desk.run("stats campaign"), "stats"),
    _key("export", "log", "x", "export", "Export the log, as it is filtered", entries.export, "export"),
    _key("line-up", "log", "K", "", "Scroll back a line", lambda desk: desk.log.scroll(-1)),
    _key("line-down", "log", "J", "", "Scroll on a line", lambda desk: desk.log.scroll(1)),
    _key("session-back", "log", "[", "", "Back to the start of a session", lambda desk: desk.log.to_session(-1)),
    _key("session-on", "log", "]", "", "On to the next session", lambda desk: desk.log.to_session(1)),
    _key("first", "log", "home g", "", "The first entry of the campaign", lambda desk: desk.log.to_start()),
    _key("last", "log", "end G", "", "The latest entry", lambda desk: desk.log.to_end()),

    _key("pane-help", _PANES, "?", "more", "Help for this pane", reading.open_help),
    _key("command-line", _PANES, ":", "", "Go to the command line", _to_line),
    _key("escape", _PANES, "escape", "leave", "Drop the log's filter, or go to the command line", _escape),
)
# fmt: on

# The command line's own keys are those of any shell, and cannot be changed.
LINE_KEYS = (
    ("Enter", "Run the line. On an empty line, make the roll that you were asked for"),
    ("Tab", "Complete the word; again for the next choice"),
    ("Up, Down", "Recall earlier lines"),
    ("Right", "On an empty line, take the command that is offered"),
    ("End", "On an empty line, go to the end of the log"),
    ("Esc", "Clear the line"),
    ("^A ^E ^W ^U ^K", "Start, end, delete a word, delete to the start, delete to the end"),
)

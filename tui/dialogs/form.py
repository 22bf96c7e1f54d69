"""A form, built from a command's declaration. It shows the line that it will run, and that line's odds."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from engine.api.kinds import Who
from engine.base.errors import Refusal
from engine.base.text import starting
from engine.parsing.forms import YES, Form, FormField
from tui.dialogs.dialog import CLOSING_KEYS, WIDTH, Dialog, padded
from tui.rendering.rows import Row, clip, fit, framed, rule, styled, window, wrap
from tui.state.line_editor import Editor

if TYPE_CHECKING:
    from tui.state.screen_state import Desk

_ONE_COLUMN = 8
_BELOW = 6  # A rule, the help, the choices, and three rows that the line and its odds share.


def open_form(desk: "Desk", verb: str, given: Mapping[str, str] | None = None) -> None:
    def submit(form: "FormDialog") -> None:
        desk.run(form.form.line, accepted=form.close)
        desk.line.remember(form.form.line)

    dialog = FormDialog(desk, lambda values: desk.client.form(verb, values), submit, given or {})
    if not dialog.form.blanks:
        raise Refusal(f"There is nothing to fill in for {verb} here.")
    dialog.open()


def open_roll_form(desk: "Desk", switch: str = "") -> None:
    """Open the form for the routine roll, perhaps with `ask` or `odds` switched on."""
    open_form(desk, next(command.name for command in desk.client.commands if command.rolls), {switch: YES})


def open_attack_form(desk: "Desk") -> None:
    for command in desk.client.commands:
        if command.rolls and sum(isinstance(arg.kind, Who) for arg in command.positional) > 1:
            return open_form(desk, command.name)
    raise Refusal(f"{desk.view.title} has no opposed roll. Roll, and then deal damage with hurt.")


class FormDialog(Dialog):
    """On arriving at a blank, typing replaces what it holds, and Left and Right go through its choices."""

    keys = (("Up Down", "move"), ("Left Right", "choose"), ("Enter", "run"), ("Esc", "cancel"))
    _editor: Editor
    _fresh: bool

    def __init__(
        self,
        desk: "Desk",
        build: Callable[[Mapping[str, str]], Form],
        submit: Callable[["FormDialog"], None],
        given: Mapping[str, str],
    ) -> None:
        super().__init__(desk)
        self._build, self._submit = build, submit
        self._given = dict(given)
        self.form = build(given)
        self._error = ""
        self._top = 0
        # Start where there is most likely something to type.
        blanks = [it for it in self.form.blanks if not (it.name == "who" and it.value)]
        first = next((it for it in blanks if it.required and not it.value), blanks[0] if blanks else None)
        self._go_to(self.form.blanks.index(first) if first else 0)

    def value(self, name: str) -> str:
        return next(blank.value.strip() for blank in self.form.blanks if blank.name == name)

    def open(self) -> None:
        super().open()
        self.desk.odds.follow(self.form.line)

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = min(width, WIDTH if width < 120 else 96)
        return width, min(height, self._rows_across(width)[0] + _BELOW + 2)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        blanks, inner, title = self.form.blanks, width - 2, self.form.title
        tall, across = self._rows_across(width)
        shown = window(tall, max(1, height - 2 - _BELOW), self._at % tall, self._top)
        self._top = shown.start
        rows = [self._row(y, tall, inner // across) for y in shown]
        rows += [rule((), inner), *padded(self._below(inner - 2))]
        if cell_len(title) >= inner - 3:
            title = title.partition(". ")[0]
        foot = [(f"{self._at + 1} of {len(blanks)}", "dim")] if len(shown) < tall else ()
        return framed(rows, width, height, title, True, foot)

    def press(self, key: str) -> bool:
        blank, self._error = self._blank, ""
        moves = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1}
        if key in CLOSING_KEYS:
            self.close()
        elif key == "enter":
            self._finish_word()
            self._submit(self)
        elif key in moves:
            self._finish_word()
            self._go_to((self._at + moves[key]) % len(self.form.blanks))
        elif blank.choices and self._fresh and key in ("left", "right", " "):
            self._cycle(-1 if key == "left" else 1)
        else:
            replacing = self._fresh and (len(key) == 1 or (key in ("backspace", "delete") and blank.choices))
            editor = Editor() if replacing else self._editor
            if not editor.press(key):
                return False
            self._editor, self._fresh = editor, not editor.text
            self._fill(editor.text)
        return True

    def paste(self, text: str) -> None:
        self._editor, self._fresh = Editor() if self._fresh else self._editor, False
        self._editor.insert(text.strip())
        self._fill(self._editor.text)

    def complain(self, refusal: Refusal) -> bool:
        self._error = str(refusal)
        return True

    @property
    def _blank(self) -> FormField:
        return self.form.blanks[self._at]

    def _rows_across(self, width: int) -> tuple[int, int]:
        across = 2 if len(self.form.blanks) > _ONE_COLUMN and width >= 64 else 1
        return -(-len(self.form.blanks) // across), across

    def _go_to(self, at: int) -> None:
        self._at, self._fresh = at, True
        self._editor = Editor(self._blank.value if self.form.blanks else "")

    def _cycle(self, way: int) -> None:
        blank = self._blank
        never_empty = blank.required or (blank.value and blank.is_flag) or YES in blank.choices
        values = [*blank.choices] if never_empty else ["", *blank.choices]
        self._fill(values[(values.index(blank.value) + way) % len(values) if blank.value in values else 0])
        self._go_to(self._at)

    def _finish_word(self) -> None:
        """A switch reads only its own words, so finish "y" as "yes"."""
        blank = self._blank
        found = starting(blank.value, blank.choices)
        if YES in blank.choices and not self._fresh and len(found) == 1:
            self._fill(found[0])

    def _fill(self, value: str) -> None:
        name = self._blank.name
        self._given[name] = value
        self.form = self._build(self._given)
        self._at = next((at for at, blank in enumerate(self.form.blanks) if blank.name == name), 0)
        self.desk.odds.follow(self.form.line)

    def _row(self, y: int, tall: int, width: int) -> Row:
        """The blanks run down one column, and then down the next."""
        blanks = self.form.blanks
        cells = (self._cell(at, width, blanks[at - y : at - y + tall]) for at in range(y, len(blanks), tall))
        return [run for cell in cells for run in cell]

    def _cell(self, at: int, width: int, column: Sequence[FormField]) -> Row:
        blank, here = self.form.blanks[at], at == self._at
        names = min(16, max(cell_len(it.name) for it in column))
        room = width - names - 5
        if here and not (self._fresh and blank.choices):
            value = self._editor.row(room)
        elif blank.is_flag:
            value = [("[x]", "kept") if blank.value == YES else ("[ ]", "dim")]
        elif here:
            value = [("‹ ", "key"), *clip([(blank.value or "-", "kept")], room - 4), (" ›", "key")]
        elif blank.value:
            value = [(blank.value, "kept" if blank.spelling else "dim" if YES in blank.choices else "")]
        else:
            value = [("-", "frame")]
        label = fit([(blank.name, "name" if here or blank.required else "dim")], names)
        return [
            ("> " if here else "  ", "focus"),
            *label,
            (" ", ""),
            *styled(fit([(" ", ""), *value], room + 1), "blank" * here),
            (" ", ""),
        ]

    def _below(self, width: int) -> list[Row]:
        blank = self._blank
        typed = self.form.line[: width * 3]
        line = wrap([("> ", "dim"), (typed, "name")], width, hang=2)[:2] if typed else []
        if self._error:
            first, *more = self._error.split("\n")
            error = [*wrap([(f"! {first}", "bad")], width, hang=2), *([(it, "bad")] for it in more)]
            return [*error, *[()] * 3][: max(3, len(error))] + line
        choices = blank.choices if self._fresh else starting(blank.value, blank.choices)
        listed = [(f"{it}  ", "kept" if it == blank.value else "dim") for it in choices[:40]]
        odds = self.desk.odds.rows(width)
        line = [*line, (), ()][: 3 - max(1, len(odds))]
        return [[(blank.help, "note")], () if blank.is_flag else listed, *line, *odds]

"""A form, built from a command's declaration. It shows the line that it will run, and that line's odds."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil

from rich.cells import cell_len

from engine.api.kinds import Who
from engine.base.errors import Refusal
from engine.base.text import starting
from engine.parsing.forms import YES, Form, FormField
from tui.dialogs.dialog import CLOSING_KEYS, Dialog, usual_width
from tui.rendering.frame import framed
from tui.rendering.rows import (
    Row,
    Run,
    clip,
    first_to_show,
    fit,
    indented,
    marker,
    pad_rows,
    rule,
    styled_if,
    wrap,
)
from tui.rendering.targets import Target, clickable, target
from tui.state.line_editor import LineEditor
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.stepping import LIST_STEPS, step_around
from tui.state.viewport import Viewport

_CHOICE_STEPS = {"left": -1, "right": 1, " ": 1}
_MOST_IN_ONE_COLUMN = 8
_ROWS_BELOW = 6  # A rule, the help, the choices, and three rows that the line and its odds share.


def open_form(state: ScreenState, verb: str, given: Mapping[str, str] | None = None) -> None:
    """Open a command's form, filled in with what is `given` and what was remembered from the last time."""

    def build(values: Mapping[str, str]) -> Form:
        form = state.client.form(verb, values)
        recalled = state.form_memory.recall(form)
        if recalled:
            return state.client.form(verb, {**recalled, **values})
        return form

    def submit(dialog: FormDialog) -> None:
        state.run(dialog.form.line, accepted=dialog.close)
        state.recall.remember(dialog.form.line)
        state.form_memory.keep(dialog.form)

    dialog = FormDialog(state, build, submit, given or {})
    if not dialog.fields:
        raise Refusal(f"There is nothing to fill in for {verb} here.")
    dialog.open()


def open_roll_form(state: ScreenState, switch: str = "") -> None:
    """Open the form for the routine roll, perhaps with `ask` or `odds` switched on."""
    open_form(state, next(command.name for command in state.client.commands if command.rolls), {switch: YES})


def open_attack_form(state: ScreenState) -> None:
    """Open the form for the ruleset's first roll that names two characters."""
    for command in state.client.commands:
        characters_named = sum(isinstance(argument.kind, Who) for argument in command.positional)
        if command.rolls and characters_named > 1:
            open_form(state, command.name)
            return
    raise Refusal(f"{state.table.view.title} has no opposed roll. Roll, and then deal damage with hurt.")


class FormDialog(Dialog):
    """Fills in a command. The rare fields come last, and are folded away until one of them is reached.

    On arriving at a field, typing replaces what it holds, and Left and Right go through its choices.
    In one that `asks_each`, Enter goes on to the next field, and sends the form only from the last.
    """

    form: Form
    fields: Sequence[FormField]
    at: int
    _is_untouched: bool

    def __init__(
        self,
        state: ScreenState,
        build: Callable[[Mapping[str, str]], Form],
        submit: Callable[["FormDialog"], None],
        given: Mapping[str, str],
        asks_each: bool = False,
    ) -> None:
        super().__init__(state)
        self._asks_each = asks_each
        self._build, self._submit = build, submit
        self._given = dict(given)
        self._error = ""
        self._editor = LineEditor()
        self._viewport = Viewport()
        self._is_rare: dict[str, bool] = {}
        self._is_folded = True
        self._rebuild()
        self._go_to(self._first_to_fill())

    @property
    def keys(self) -> Sequence[KeyHint]:
        enter = "next" if self._has_more_to_ask else "run"
        return ("up down", "move"), ("left right", "choose"), ("enter", enter), ("escape", "cancel")

    @property
    def line(self) -> str:
        return self.form.line

    @property
    def takes_text(self) -> bool:
        return not self._is_untouched

    def value(self, name: str) -> str:
        return next(field.value.strip() for field in self.fields if field.name == name)

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = usual_width(width, when_roomy=96)
        row_count, _ = self._grid(width)
        return width, min(height, row_count + len(self._fold_rows(width)) + _ROWS_BELOW + 2)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        inner = width - 2
        fold_rows = self._fold_rows(inner)
        row_count, column_count = self._grid(width)
        room = max(1, height - 2 - _ROWS_BELOW - len(fold_rows))
        in_view = self._viewport.show(row_count, room, self.at % row_count)
        rows = [self._row(y, row_count, inner // column_count) for y in in_view]
        rows += [*fold_rows, rule((), inner), *indented(self._rows_below(inner - 2))]
        title = self.form.title
        if cell_len(title) >= inner - 3:
            title = title.partition(". ")[0]
        foot = []
        if self._viewport.overflows:
            foot = [(f"{self.at + 1} of {len(self.fields)}", "dim")]
        return framed(rows, width, height, title, foot=foot, extent=self._viewport.extent)

    def press(self, key: str) -> bool:
        self._error = ""
        if key in CLOSING_KEYS:
            self.close()
        elif key == "enter" and self._has_more_to_ask:
            self._go_to(self.at + 1)
        elif key == "enter":
            self._finish_word()
            self._submit(self)
        elif key in LIST_STEPS:
            self._finish_word()
            self._go_to(step_around(self.at, LIST_STEPS[key], len(self.fields)))
        elif self._field.choices and self._is_untouched and key in _CHOICE_STEPS:
            self._cycle(_CHOICE_STEPS[key])
        else:
            return self._edit(key)
        return True

    def paste(self, text: str) -> None:
        if self._is_untouched:
            self._editor = LineEditor()
            self._is_untouched = False
            text = text.strip()
        self._error = ""
        self._editor.insert(text.strip("\r\n"))
        self._fill(self._editor.text)

    def click(self, target: Target, double: bool) -> None:
        if double:  # Its first click has done all that there is to do.
            return
        self._error = ""
        if target.kind == "field" and int(target.value) < len(self.fields):
            self._finish_word()
            self._go_to(int(target.value))
            if self._field.is_flag:
                self._cycle(1)
        elif target.kind == "more":
            self._is_folded = False
        elif target.kind == "choice" and int(target.value) < len(self._choices):
            self._fill(self._choices[int(target.value)])
            self._go_to(self.at)

    def scroll(self, rows: int, over: Target) -> None:
        self._viewport.scroll(rows)

    def complain(self, refusal: Refusal) -> bool:
        self._error = str(refusal)
        return True

    # Filling in.

    @property
    def _field(self) -> FormField:
        return self.fields[self.at]

    @property
    def _has_more_to_ask(self) -> bool:
        return self._asks_each and any(not field.rare for field in self.fields[self.at + 1 :])

    @property
    def _choices(self) -> Sequence[str]:
        """Return the field's choices. Once something is typed, only those that begin with it."""
        if self._is_untouched:
            return self._field.choices
        return starting(self._field.value, self._field.choices)

    def _first_to_fill(self) -> int:
        """Return the field to start at: the first that must be filled, or else the first but a known WHO."""
        places = [at for at, field in enumerate(self.fields) if not (field.name == "who" and field.value)]
        for at in places:
            if self.fields[at].required and not self.fields[at].value:
                return at
        return next(iter(places), 0)

    def _rebuild(self) -> None:
        """Build the form again from what is given. A field keeps its first place, whatever is typed in it."""
        self.form = self._build(self._given)
        self._slip = self.state.client.slip(self.form.line)
        for field in self.form.fields:
            self._is_rare.setdefault(field.name, field.rare)
        self.fields = sorted(self.form.fields, key=lambda field: self._is_rare[field.name])

    def _go_to(self, at: int) -> None:
        self.at = at
        self._is_untouched = True
        if not self.fields:
            return
        self._editor = LineEditor(self._field.value)
        if self._is_rare[self._field.name]:
            self._is_folded = False

    def _edit(self, key: str) -> bool:
        """Hand a key to the field's editor, and say whether it was one for editing."""
        clears_choice = key in ("backspace", "delete") and self._field.choices
        editor = self._editor
        if self._is_untouched and (len(key) == 1 or clears_choice):
            editor = LineEditor()
        if not editor.press(key):
            return False
        self._editor = editor
        self._is_untouched = not editor.text
        self._fill(editor.text)
        return True

    def _cycle(self, way: int) -> None:
        """Give the field its next choice. For an optional field, being empty is one of them."""
        field = self._field
        values = list(field.choices)
        is_never_empty = field.required or (field.value and field.is_flag) or YES in field.choices
        if not is_never_empty:
            values.insert(0, "")
        at = 0
        if field.value in values:
            at = step_around(values.index(field.value), way, len(values))
        self._fill(values[at])
        self._go_to(self.at)

    def _finish_word(self) -> None:
        """Finish "y" as "yes" in a switch, which reads only its own words."""
        if YES in self._field.choices and not self._is_untouched and len(self._choices) == 1:
            self._fill(self._choices[0])

    def _fill(self, value: str) -> None:
        """Give the field a value, and stay on it though the other fields may change."""
        name = self._field.name
        self._given[name] = value
        self._rebuild()
        self.at = next((at for at, field in enumerate(self.fields) if field.name == name), 0)

    # Drawing.

    @property
    def _visible_fields(self) -> Sequence[FormField]:
        return [field for field in self.fields if not (self._is_folded and self._is_rare[field.name])]

    def _grid(self, width: int) -> tuple[int, int]:
        """Return how many rows and columns the fields take."""
        field_count = len(self._visible_fields)
        if field_count > _MOST_IN_ONE_COLUMN and width >= 64:
            return ceil(field_count / 2), 2
        return field_count, 1

    def _fold_rows(self, width: int) -> list[Row]:
        """Return a row that names the fields that are folded away, if any are."""
        first = len(self._visible_fields)
        folded = self.fields[first:]
        if not folded:
            return []
        row = [(f"  ↓ {len(folded)} more: ", "key")]
        for at, field in enumerate(folded, first):
            row.append((f"{field.name}  ", f"dim {target('field', at)}"))
        return [clickable(clip(row, width - 1), "more")]

    def _row(self, y: int, row_count: int, column_width: int) -> Row:
        """Return one row of the grid. The fields run down one column, and then down the next."""
        fields = self._visible_fields
        row: list[Run] = []
        for at in range(y, len(fields), row_count):
            top = at - y
            row += self._cell(at, column_width, fields[top : top + row_count])
        return row

    def _cell(self, at: int, width: int, column: Sequence[FormField]) -> Row:
        """Return a field's name and value, lined up with the others of its column."""
        field = self.fields[at]
        is_current = at == self.at
        name_width = min(16, max(cell_len(neighbour.name) for neighbour in column))
        room = width - name_width - 5
        name = fit([(field.name, "name" if is_current or field.required else "dim")], name_width)
        value = fit([(" ", ""), *self._value(field, is_current, room)], room + 1)
        cell = [marker(is_current), *name, (" ", ""), *styled_if(is_current, value, "field"), (" ", "")]
        return clickable(cell, "field", at)

    def _value(self, field: FormField, is_current: bool, room: int) -> Row:
        if is_current and not (self._is_untouched and field.choices):
            return self._editor.row(room)
        if field.is_flag and field.value == YES:
            return [("[x]", "kept")]
        if field.is_flag:
            return [("[ ]", "dim")]
        if is_current:
            shown = clip([(field.value or "-", "kept")], room - 4)
            return [("‹ ", f"key {target('key', 'left')}"), *shown, (" ›", f"key {target('key', 'right')}")]
        if not field.value:
            return [("-", "frame")]
        if field.spelling:
            return [(field.value, "kept")]
        if YES in field.choices:
            return [(field.value, "dim")]
        return [(field.value, "")]

    def _rows_below(self, width: int) -> list[Row]:
        """Return the rows under the fields: an error or the field's help and choices, the line, and its odds."""
        line_rows = []
        if self.form.line:
            line_rows = wrap([("> ", "dim"), (self.form.line[: width * 3], "name")], width, hang=2)[:2]
        if self._error:
            first, *more = self._error.split("\n")
            error_rows = wrap([(f"! {first}", "bad")], width, hang=2)
            error_rows += [[(text, "bad")] for text in more]
            return [*pad_rows(error_rows, 3), *line_rows]
        odds = self.state.odds.rows(width)
        room = 3 - max(1, len(odds))
        choices = () if self._field.is_flag else self._choice_row(width)
        if self._slip:
            choices = [(f"{self._slip.warning} Did you mean: {self._slip.meant}", "mixed")]
        return [[(self._field.help, "note")], choices, *pad_rows(line_rows[:room], room), *odds]

    def _choice_row(self, width: int) -> Row:
        """Return the field's choices, starting late enough to show the one that is chosen."""
        choices, value = self._choices, self._field.value
        first = 0
        if value in choices:
            first = first_to_show(choices, choices.index(value), width - 12)
        row = []
        if first > 0:
            row.append(("… ", "dim"))
        for at, choice in enumerate(choices[first : first + 40], first):
            style = "kept" if choice == value else "dim"
            row += [(choice, f"{style} {target('choice', at)}"), ("  ", "")]
        return row

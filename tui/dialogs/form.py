"""A form, built from a command's declaration. It shows the line that it will run, and that line's odds."""

from collections.abc import Callable, Mapping, Sequence

from rich.cells import cell_len

from engine.api.kinds import Who
from engine.base.errors import Refusal
from engine.base.text import starting
from engine.parsing.forms import YES, Form, FormField
from tui.dialogs.dialog import CLOSING_KEYS, WIDTH, Dialog
from tui.rendering.frame import framed
from tui.rendering.rows import Row, clip, fit, indented, pad_rows, rule, styled, wrap
from tui.rendering.targets import Target, clickable, target
from tui.state.line_editor import LineEditor
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.viewport import Viewport

_ONE_COLUMN = 8
_BELOW = 6  # A rule, the help, the choices, and three rows that the line and its odds share.
_MOVES = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1}


def open_form(state: ScreenState, verb: str, given: Mapping[str, str] | None = None) -> None:
    def build(values: Mapping[str, str]) -> Form:
        form = state.client.form(verb, values)
        recalled = state.form_memory.recall(form)
        return state.client.form(verb, {**recalled, **values}) if recalled else form

    def submit(dialog: FormDialog) -> None:
        state.run(dialog.form.line, accepted=dialog.close)
        state.remember(dialog.form.line)
        state.form_memory.keep(dialog.form)

    dialog = FormDialog(state, build, submit, given or {})
    if not dialog.fields:
        raise Refusal(f"There is nothing to fill in for {verb} here.")
    dialog.open()


def open_roll_form(state: ScreenState, switch: str = "") -> None:
    """Open the form for the routine roll, perhaps with `ask` or `odds` switched on."""
    open_form(state, next(command.name for command in state.client.commands if command.rolls), {switch: YES})


def open_attack_form(state: ScreenState) -> None:
    for command in state.client.commands:
        if command.rolls and sum(isinstance(arg.kind, Who) for arg in command.positional) > 1:
            return open_form(state, command.name)
    raise Refusal(f"{state.view.title} has no opposed roll. Roll, and then deal damage with hurt.")


class FormDialog(Dialog):
    """Fills in a command. The rare fields come last, and are folded away until one of them is reached.

    On arriving at a field, typing replaces what it holds, and Left and Right go through its choices.
    """

    form: Form
    fields: Sequence[FormField]
    at: int
    _editor: LineEditor
    _fresh: bool

    def __init__(
        self,
        state: ScreenState,
        build: Callable[[Mapping[str, str]], Form],
        submit: Callable[["FormDialog"], None],
        given: Mapping[str, str],
    ) -> None:
        super().__init__(state)
        self._build, self._submit = build, submit
        self._given = dict(given)
        self._error = ""
        self._viewport = Viewport()
        self._is_rare: dict[str, bool] = {}
        self._is_folded = True
        self._rebuild()
        # Start where there is most likely something to type.
        places = [at for at, field in enumerate(self.fields) if not (field.name == "who" and field.value)]
        lacking = [at for at in places if self.fields[at].required and not self.fields[at].value]
        self._go_to([*lacking, *places, 0][0])

    @property
    def keys(self) -> Sequence[KeyHint]:
        return ("up down", "move"), ("left right", "choose"), ("enter", "run"), ("escape", "cancel")

    @property
    def line(self) -> str:
        return self.form.line

    @property
    def takes_text(self) -> bool:
        return not self._fresh

    def value(self, name: str) -> str:
        return next(field.value.strip() for field in self.fields if field.name == name)

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = min(width, WIDTH if width < 120 else 96)
        return width, min(height, self._grid(width)[0] + len(self._fold_rows(width)) + _BELOW + 2)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        inner, title, fold = width - 2, self.form.title, self._fold_rows(width - 2)
        tall, across = self._grid(width)
        shown = self._viewport.show(tall, max(1, height - 2 - _BELOW - len(fold)), self.at % tall)
        rows = [self._row(y, tall, inner // across) for y in shown]
        rows += [*fold, rule((), inner), *indented(self._below(inner - 2))]
        if cell_len(title) >= inner - 3:
            title = title.partition(". ")[0]
        foot = [(f"{self.at + 1} of {len(self.fields)}", "dim")] if self._viewport.overflows else ()
        return framed(rows, width, height, title, True, foot, self._viewport.extent)

    def press(self, key: str) -> bool:
        field, self._error = self._field, ""
        if key in CLOSING_KEYS:
            self.close()
        elif key == "enter":
            self._finish_word()
            self._submit(self)
        elif key in _MOVES:
            self._finish_word()
            self._go_to((self.at + _MOVES[key]) % len(self.fields))
        elif field.choices and self._fresh and key in ("left", "right", " "):
            self._cycle(-1 if key == "left" else 1)
        else:
            replacing = self._fresh and (len(key) == 1 or (key in ("backspace", "delete") and field.choices))
            editor = LineEditor() if replacing else self._editor
            if not editor.press(key):
                return False
            self._editor, self._fresh = editor, not editor.text
            self._fill(editor.text)
        return True

    def paste(self, text: str) -> None:
        if self._fresh:
            self._editor, self._fresh, text = LineEditor(), False, text.strip()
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
    def _choices(self) -> Sequence[str]:
        field = self._field
        return field.choices if self._fresh else starting(field.value, field.choices)

    def _rebuild(self) -> None:
        """A field keeps the place that it first had, whatever is typed in it."""
        self.form = self._build(self._given)
        self.fields = sorted(
            self.form.fields, key=lambda field: self._is_rare.setdefault(field.name, field.rare)
        )

    def _go_to(self, at: int) -> None:
        self.at, self._fresh = at, True
        self._editor = LineEditor(self._field.value if self.fields else "")
        if self.fields and self._is_rare[self._field.name]:
            self._is_folded = False

    def _cycle(self, way: int) -> None:
        field = self._field
        never_empty = field.required or (field.value and field.is_flag) or YES in field.choices
        values = [*field.choices] if never_empty else ["", *field.choices]
        self._fill(values[(values.index(field.value) + way) % len(values) if field.value in values else 0])
        self._go_to(self.at)

    def _finish_word(self) -> None:
        """A switch reads only its own words, so finish "y" as "yes"."""
        if YES in self._field.choices and not self._fresh and len(self._choices) == 1:
            self._fill(self._choices[0])

    def _fill(self, value: str) -> None:
        name = self._field.name
        self._given[name] = value
        self._rebuild()
        self.at = next((at for at, field in enumerate(self.fields) if field.name == name), 0)

    # Drawing.

    @property
    def _visible(self) -> Sequence[FormField]:
        return [field for field in self.fields if not (self._is_folded and self._is_rare[field.name])]

    def _grid(self, width: int) -> tuple[int, int]:
        """Return how many rows and columns the fields take."""
        across = 2 if len(self._visible) > _ONE_COLUMN and width >= 64 else 1
        return -(-len(self._visible) // across), across

    def _fold_rows(self, width: int) -> list[Row]:
        first = len(self._visible)
        if not (names := [field.name for field in self.fields[first:]]):
            return []
        row = [(f"  ↓ {len(names)} more: ", "key")]
        for at, field in enumerate(self.fields[first:], first):
            row.append((f"{field.name}  ", f"dim {target('field', at)}"))
        return [clickable(clip(row, width - 1), "more")]

    def _row(self, y: int, tall: int, width: int) -> Row:
        """The fields run down one column, and then down the next."""
        fields = self._visible
        cells = (self._cell(at, width, fields[at - y : at - y + tall]) for at in range(y, len(fields), tall))
        return [run for cell in cells for run in cell]

    def _cell(self, at: int, width: int, column: Sequence[FormField]) -> Row:
        field, here = self.fields[at], at == self.at
        names = min(16, max(cell_len(neighbour.name) for neighbour in column))
        room = width - names - 5
        label = fit([(field.name, "name" if here or field.required else "dim")], names)
        value = styled(fit([(" ", ""), *self._value(field, here, room)], room + 1), "field" if here else "")
        return clickable(
            [("> " if here else "  ", "focus"), *label, (" ", ""), *value, (" ", "")], "field", at
        )

    def _value(self, field: FormField, here: bool, room: int) -> Row:
        if here and not (self._fresh and field.choices):
            return self._editor.row(room)
        if field.is_flag:
            return [("[x]", "kept") if field.value == YES else ("[ ]", "dim")]
        if here:
            shown = clip([(field.value or "-", "kept")], room - 4)
            return [("‹ ", f"key {target('key', 'left')}"), *shown, (" ›", f"key {target('key', 'right')}")]
        if field.value:
            return [(field.value, "kept" if field.spelling else "dim" if YES in field.choices else "")]
        return [("-", "frame")]

    def _below(self, width: int) -> list[Row]:
        field = self._field
        typed = self.form.line[: width * 3]
        line = wrap([("> ", "dim"), (typed, "name")], width, hang=2)[:2] if typed else []
        if self._error:
            first, *more = self._error.split("\n")
            error = [*wrap([(f"! {first}", "bad")], width, hang=2), *([(text, "bad")] for text in more)]
            return [*pad_rows(error, 3), *line]
        odds = self.state.odds.rows(width)
        room = 3 - max(1, len(odds))
        choices = () if field.is_flag else self._choice_row(width)
        return [[(field.help, "note")], choices, *pad_rows(line[:room], room), *odds]

    def _choice_row(self, width: int) -> Row:
        """It starts late enough to show the one that is chosen."""
        choices, value = self._choices, self._field.value
        first = end = choices.index(value) if value in choices else 0
        while first > 0 and sum(cell_len(choice) + 2 for choice in choices[first - 1 : end + 1]) < width - 12:
            first -= 1
        row = [("… " if first else "", "dim")]
        for at, choice in enumerate(choices[first : first + 40], first):
            row += [(choice, f"{'kept' if choice == value else 'dim'} {target('choice', at)}"), ("  ", "")]
        return row

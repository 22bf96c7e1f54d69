"""The command line, with its completion and recall, and the hint below it. It also takes the log's filter."""

from itertools import chain, islice
from os.path import commonprefix
from typing import TYPE_CHECKING

from engine.base.errors import Refusal
from engine.base.text import quote
from engine.parsing.completion import Hint
from engine.views.table import CallView
from tui.rendering.rows import Row, clip, width_of, wrap
from tui.state.line_editor import Editor

if TYPE_CHECKING:
    from tui.state.screen_state import Desk

_RECALLED = 500
_MESSAGE_ROWS = 6
_FILTERS = "words  who:NAME  outcome:TEXT  tag:TAG  session:N  rules:NAME"


class CommandLine:
    """`message` is an error or a notice, with its style, and stays until the next key."""

    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
        self.editor = Editor()
        self.message: tuple[str, str] | None = None
        self.offer: str | None = None
        self._put_aside: Editor | None = None
        self._hint = Hint()
        self._choice: int | None = None
        self._earlier: list[str] = []
        self._recalled: list[str] = []
        self._recall_at = 0

    @property
    def filtering(self) -> bool:
        return self._put_aside is not None

    @property
    def call_text(self) -> str:
        return self._call.text if self._call else ""

    def begin_filter(self) -> None:
        if not self.filtering:
            self._put_aside, self.editor = self.editor, Editor(self._desk.log.filter)
        self._desk.focus = "line"
        self.refresh()

    def set(self, text: str) -> None:
        self.editor.set(text)
        self._edited()

    def insert(self, text: str) -> None:
        self.editor.insert(text)
        self._edited()

    def refresh(self) -> None:
        """Work out the hint again, as the line or the table has changed."""
        text = "" if self.filtering else self.editor.text
        self._hint = self._desk.client.complete(text[: self.editor.cursor]) if text else Hint()
        self._choice = None
        if not self._desk.dialogs:
            self._desk.odds.follow(text or (self._answer if self._call else ""))

    def press(self, key: str) -> bool:
        """Say whether the key was for the line."""
        text = self.editor.text
        if self.filtering and key in ("enter", "escape", "tab", "up", "down", "ctrl+c"):
            self._end_filter(keep=key not in ("escape", "ctrl+c"))
        elif key == "enter":
            self.enter()
        elif key in ("escape", "ctrl+c"):
            self.set("")
            if key == "ctrl+c" and not text:
                self._desk.tell("To leave, type quit. Everything is already saved.")
        elif key in ("tab", "shift+tab") and text.strip():
            self._complete(1 if key == "tab" else -1)
        elif key in ("up", "down"):
            self._recall(-1 if key == "up" else 1)
        elif key == "right" and not text and not self.filtering and (self._call or self.offer):
            self.set(f"{self._answer if self._call else self.offer} ")
        elif key == "end" and not text:
            self._desk.log.to_end()
        elif self.editor.press(key):
            self._edited() if self.editor.text != text else self.refresh()
        else:
            return False
        return True

    def enter(self) -> None:
        """Run the line. If it is refused, it stays to be mended."""
        if self.filtering:
            self._end_filter(keep=True)
        elif text := self.editor.text.strip():
            self.remember(text)
            self._desk.run(text, accepted=lambda: self.set(""))
        elif self._call:
            self._desk.run(self._answer)

    def remember(self, line: str) -> None:
        self._earlier = [*(it for it in self._earlier[-_RECALLED:] if it != line), line]
        self._recalled = []

    def prompt(self, width: int) -> Row:
        desk = self._desk
        focused = desk.focus == "line" and not desk.dialogs
        name = "filter" if self.filtering else desk.actor.name if desk.actor else ""
        lead = [
            (" ", ""),
            *clip([(f"{name} " * bool(name), "dim")], 18),
            ("/ " if self.filtering else "> ", "focus" if focused else "dim"),
        ]
        typed = self.editor.row(width - width_of(lead)) if focused else [(self.editor.text[:width], "dim")]
        if self.offer and not self.editor.text and not self.filtering:
            typed = [*typed, (self.offer, "dim"), ("   Right", "key"), (" takes it", "dim")]
        return [*lead, *typed]

    def hint(self, width: int) -> list[Row]:
        if self.message:
            text, style = self.message
            first, *more = text.split("\n")
            lines = [f" {'!' if style == 'bad' else ' '} {first}", *(f"   {line}" for line in more)]
            wrapped = (wrap([(line[: width * _MESSAGE_ROWS], style)], width, hang=3) for line in lines)
            return list(islice(chain.from_iterable(wrapped), _MESSAGE_ROWS))
        desk = self._desk
        if self.filtering or desk.dialogs:
            return [[("   " + _FILTERS * self.filtering, "dim")]]
        rows = desk.odds.rows(width - 4) or [[(self._hint.usage, "dim")]]
        return [clip([("   ", ""), *row], width) for row in rows]

    def choices(self, width: int) -> Row:
        """Return the completions as a row, which starts late enough to show the one that is chosen."""
        options, first = self._hint.options, self._choice or 0
        end = first + 1
        while first > 0 and sum(len(option) + 2 for option in options[first - 1 : end]) < width - 8:
            first -= 1
        shown = [
            (f" {it} ", "cursor" if at == self._choice else "")
            for at, it in enumerate(options[first : first + width], first)
        ]
        return [(" Tab ", "key"), *shown] if shown else ()

    @property
    def _call(self) -> CallView | None:
        """Return the call that Enter would answer. The game master has to type `answer`."""
        desk = self._desk
        return desk.view.calls[0] if desk.view.calls and not desk.client.seat.is_gm else None

    @property
    def _answer(self) -> str:
        return f"answer {quote(self._call.character.name)}" if self._call else "answer"

    def _edited(self) -> None:
        self._recalled = []
        self.refresh()
        if self.filtering:
            try:
                self._desk.log.set_filter(self.editor.text)
            except Refusal as refusal:
                self._desk.complain(refusal)

    def _end_filter(self, keep: bool) -> None:
        self.editor, self._put_aside = self._put_aside or Editor(), None
        self._desk.focus = "log"
        if not keep:
            self._desk.log.set_filter("")
        self.refresh()

    def _complete(self, way: int) -> None:
        """Finish the word as far as the choices agree. Past that, go through them."""
        editor, (start, options, _) = self.editor, self._hint
        if not options:
            return
        shared = commonprefix(list(options))  # noqa: RUF071 (these are words, not paths)
        if len(options) == 1:
            word = options[0] + " " * (not options[0].endswith("="))
        elif self._choice is None and len(shared) > editor.cursor - start and '"' not in shared:
            word = shared
        else:
            self._choice = min(0, way) if self._choice is None else self._choice + way
            self._choice %= len(options)
            word = options[self._choice]
        editor.text = editor.text[:start] + word + editor.text[editor.cursor :]
        editor.cursor = start + len(word)
        if self._choice is None:
            self._edited()
        else:
            self._desk.odds.follow(editor.text)

    def _recall(self, way: int) -> None:
        """Go through the earlier lines. What was being typed comes back at the end."""
        if not self._recalled:
            self._recalled = [
                *(it for it in self._earlier if it != self.editor.text.strip()),
                self.editor.text,
            ]
            self._recall_at = len(self._recalled) - 1
        self._recall_at = max(0, min(len(self._recalled) - 1, self._recall_at + way))
        self.editor.set(self._recalled[self._recall_at])
        self.refresh()

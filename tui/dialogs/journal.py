"""The journal, with its pages on one side and the page on the other, and the handout that a reveal opens."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

from engine.base.errors import Refusal
from engine.base.text import fold, quote
from engine.log.replies import Request
from engine.model.links import PageLink
from engine.pages.page_view import PageSummary, PageView
from engine.parsing.forms import Form, FormField
from tui.dialogs.dialog import CLOSING_KEYS, WIDTH, Dialog
from tui.dialogs.form import FormDialog
from tui.dialogs.page_reader import PageReader
from tui.dialogs.text_editor import TextEditor
from tui.rendering.frame import framed, scroll_bar
from tui.rendering.links import link_of
from tui.rendering.rows import Row, apart, fit, indented, pad_rows, styled, wrap
from tui.rendering.targets import Target, clickable
from tui.state.line_editor import LineEditor
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.viewport import Viewport


def open_journal(state: ScreenState, title: str = "", link: PageLink | None = None) -> None:
    """With no page given, it opens at that of the scene, if there is one."""
    journal, scene = JournalDialog(state), state.view.scene
    if link:
        journal.reader.follow(link)
    elif title or (scene and state.client.journal.has(scene)):
        journal.reader.show(state.client.journal.page(title or scene).summary.title)
    journal.open()


class _PageDialog(Dialog):
    """What a click does on a page."""

    def __init__(self, state: ScreenState) -> None:
        super().__init__(state)
        self.reader = PageReader(state)

    def click(self, target: Target, double: bool) -> None:
        if target.kind == "page" and not double:
            self.reader.follow(link_of(target))
        elif target.kind == "entry" and double:
            self.close()
            self.state.show_entry(int(target.value))

    def scroll(self, rows: int, over: Target) -> None:
        self.reader.viewport.scroll(rows)


class Handout(_PageDialog):
    def __init__(self, state: ScreenState, title: str) -> None:
        super().__init__(state)
        self.reader.shows_mentions = False
        self.reader.show(title)

    @property
    def keys(self) -> Sequence[KeyHint]:
        journal = [(key, "journal") for key in self.state.keys["journal"][:1]]
        return [("up down", "scroll"), *self.reader.keys, *journal, ("escape", "close")]

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = min(width, WIDTH if width < 120 else 96)
        return width, min(height, self.reader.height(width - 4) + 2)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        rows = indented(self.reader.rows(width - 4, height - 2))
        return framed(rows, width, height, "Handout", True, (), self.reader.viewport.extent)

    def press(self, key: str) -> bool:
        if self.reader.press(key):
            return True
        if key in ("up", "down"):
            self.reader.viewport.scroll(1 if key == "down" else -1)
        elif key in self.state.keys["journal"]:
            self.close()
            open_journal(self.state, self.reader.title)
        elif key in (*CLOSING_KEYS, "enter"):
            self.close()
        else:
            return False
        return True


class JournalDialog(_PageDialog):
    """Typing narrows the list, so its other keys are all ones with Ctrl."""

    def __init__(self, state: ScreenState) -> None:
        super().__init__(state)
        self._editor = LineEditor()
        self._list = Viewport()
        self._listed_for: object = None
        self._narrowed_to: str | None = None
        self._listed: list[PageSummary] = []
        self._titles: dict[str, int] = {}
        self._lines: list[int | str] = []  # A page's place in the list, or a heading.
        self._error = ""

    @property
    def keys(self) -> Sequence[KeyHint]:
        self._refresh_list()
        hints = [("up down", "page"), *self.reader.keys]
        if not self.state.client.seat.is_gm:
            return [("", "Type to narrow"), *hints, ("pageup pagedown", "scroll"), ("escape", "close")]
        hints.append(("ctrl+n", "new"))
        if self.reader.page:
            view = "as GM" if self.reader.as_players else "as players"
            hints += [
                ("ctrl+e", "edit"),
                ("ctrl+r", "hide" if self._is_revealed else "reveal"),
                ("ctrl+p", view),
            ]
        # On a narrow screen the arrows go without saying.
        return [*(hints[1:] if self.state.app.size.width < 100 else hints), ("escape", "close")]

    @property
    def takes_text(self) -> bool:
        return True

    def size(self, width: int, height: int) -> tuple[int, int]:
        return min(width, 140), height

    def draw(self, width: int, height: int) -> Sequence[Row]:
        room, left = height - 2, min(36, (width - 2) * 3 // 10 + 1)
        names = pad_rows(
            [[(" find ", "dim"), *self._editor.row(left - 6)], *self._names(left, room - 1)], room
        )
        divider = scroll_bar(self._list.extent, room, "│", "frame", clickable=False)
        page = pad_rows(self._page_rows(min(100, width - left - 5), room), room)
        rows = [
            [*clickable(fit(name, left), "list"), bar, (" ", ""), *row]
            for name, bar, row in zip(names, divider, page, strict=False)
        ]
        foot = [(self._error, "bad")] if self._error else ()
        return framed(rows, width, height, "Journal", True, foot, self.reader.viewport.extent)

    def press(self, key: str) -> bool:
        self._error = ""
        self._refresh_list()
        if key in (*CLOSING_KEYS, *self.state.keys["journal"]):
            self.close()
        elif key in ("up", "down"):
            self._step(1 if key == "down" else -1)
        elif key in ("ctrl+n", "ctrl+e", "ctrl+r", "ctrl+p", "ctrl+z") and self.state.client.seat.is_gm:
            self._keep_pages(key)
        elif key == "backspace" and self._editor.text:
            self._editor.press(key)
        else:
            return self.reader.press(key) or self._editor.press(key)
        return True

    def paste(self, text: str) -> None:
        self._editor.insert(text)

    def click(self, target: Target, double: bool) -> None:
        if target.kind == "option" and int(target.value) < len(self._listed):
            self.reader.show(self._listed[int(target.value)].title)
            if double:
                self.press("ctrl+e")
        else:
            super().click(target, double)

    def scroll(self, rows: int, over: Target) -> None:
        (self._list if over.kind in ("list", "option") else self.reader.viewport).scroll(rows)

    def complain(self, refusal: Refusal) -> bool:
        self._error = str(refusal)
        return True

    # The list.

    def _refresh_list(self) -> None:
        """Narrowing goes to the likeliest page. Otherwise the list follows the table, and the page stays."""
        text = self._editor.text.strip()
        if self._listed_for == (situation := (text, self.state.version)):
            return
        self._listed_for, self._listed = situation, self.state.client.journal.pages(text)
        self._titles = {page.title: at for at, page in enumerate(self._listed)}
        self._lines = []
        for kind, pages in groupby(enumerate(self._listed), lambda numbered: numbered[1].kind):
            heading = kind or ("other" if any(page.kind for page in self._listed) else "")
            self._lines += [*([heading] if heading else []), *(at for at, _ in pages)]
        if (text and text != self._narrowed_to) or not self.reader.title:
            wanted = fold(text)
            ranked = (
                (fold(title) != wanted, not fold(title).startswith(wanted), at, title)
                for title, at in self._titles.items()
            )
            self.reader.show(min(ranked)[-1] if self._titles else "")
        self._narrowed_to = text

    def _step(self, way: int) -> None:
        if self._listed:
            at = self._titles.get(self.reader.title, -1 if way > 0 else 0)
            self.reader.show(self._listed[(at + way) % len(self._listed)].title)

    def _names(self, width: int, room: int) -> list[Row]:
        self._refresh_list()
        chosen = self._titles.get(self.reader.title)
        wanted = () if chosen is None else (max(0, (y := self._lines.index(chosen)) - 1), y)
        rows: list[Row] = []
        for line in (self._lines[y] for y in self._list.show(len(self._lines), room, *wanted)):
            if isinstance(line, str):
                rows.append([(f" {line}", "rule")])
                continue
            page = self._listed[line]
            name = [("> " if line == chosen else "  ", "focus"), (page.title, "")]
            row = apart(name, [(" ◆" if page.revealed else "", "good")], width)
            rows.append(clickable(styled(row, "selected" if line == chosen else ""), "option", line))
        return rows

    def _page_rows(self, width: int, room: int) -> list[Row]:
        if self.reader.title:
            return self.reader.rows(width, room)
        is_gm, is_narrowed = self.state.client.seat.is_gm, bool(self._editor.text.strip())
        if is_narrowed:
            text = "No page has that name. ^N makes one." if is_gm else "No page has that name."
        elif is_gm:
            text = "No pages yet. ^N makes one, for a person, a place or a quest. Only you see it until you reveal it."
        else:
            text = "Nothing has been revealed to you yet."
        return wrap([(text, "dim")], width)

    # What the game master does with pages.

    @property
    def _is_revealed(self) -> bool:
        at = self._titles.get(self.reader.title)
        page = self.reader.page
        return bool(self._listed[at].revealed if at is not None else page and page.summary.revealed)

    def _keep_pages(self, key: str) -> None:
        state, page = self.state, self.reader.page
        if key == "ctrl+n":
            self._ask_name()
        elif key == "ctrl+z":
            state.run("undo")
        elif page is None:
            raise Refusal("Choose a page first.")
        elif key == "ctrl+p":
            self.reader.as_players = not self.reader.as_players
        elif key == "ctrl+r":
            verb = state.spelling("hide" if self._is_revealed else "reveal")
            state.run(f"{verb} {quote(f'page:{self.reader.title}')}")
        else:
            self._edit(state.client.journal.page(self.reader.title))

    def _edit(self, page: PageView) -> None:
        if page.file:
            self.state.on_answer(Request("edit", {"note": page.file}))
        elif page.in_vault:
            raise Refusal("A note of the vault is edited on the machine that has it.")
        else:
            self._write(page.summary.title)

    def _write(self, title: str, kind: str = "") -> None:
        state = self.state

        def save(text: str) -> None:
            state.admit()
            state.client.journal.write(title, text, kind)
            state.catch_up()
            self._editor.set("")
            self.reader.show(title)

        TextEditor(state, title, partial(state.client.journal.source, title), save).open()

    def _ask_name(self) -> None:
        kinds = sorted(
            {page.kind for page in self.state.client.journal.pages()} - {""} | {"person", "place", "quest"}
        )

        def build(given: Mapping[str, str]) -> Form:
            name, kind = given.get("name", ""), given.get("kind", "")
            fields = [
                FormField("name", "What the page is about. [[NAME]] links to it", name, name, required=True),
                FormField("kind", "One word, which it is listed under", kind, kind, kinds),
            ]
            return Form("New page", fields, "")

        def submit(form: FormDialog) -> None:
            if not fold(name := form.value("name")):
                raise Refusal("Give the page a name.")
            if self.state.client.journal.has(name):
                raise Refusal(f"There is already a page {name}.")
            form.close()
            self._write(name, form.value("kind"))

        FormDialog(
            self.state, build, submit, {} if self._listed else {"name": self._editor.text.strip()}
        ).open()

"""The journal, with the list of pages on one side and a page on the other."""

from collections.abc import Mapping, Sequence
from functools import partial

from engine.base.errors import Refusal
from engine.base.text import fold, quote
from engine.log.replies import Request
from engine.model.links import PageLink
from engine.pages.page_view import PageView
from engine.parsing.forms import Form, FormField
from tui.dialogs.dialog import CLOSING_KEYS, RUNS_AS_A_COMMAND
from tui.dialogs.form import FormDialog
from tui.dialogs.page_dialog import PageDialog
from tui.dialogs.page_list import PageList
from tui.dialogs.text_editor import TextEditor
from tui.rendering.frame import framed, scroll_bar
from tui.rendering.rows import Row, fit, pad_rows, wrap
from tui.rendering.targets import Target, clickable
from tui.state.line_editor import LineEditor
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.stepping import ARROW_STEPS

_GM_KEYS = ("ctrl+n", "ctrl+e", "ctrl+r", "ctrl+p", "ctrl+z")
_USUAL_KINDS = {"person", "place", "quest"}


def open_journal(state: ScreenState, title: str = "", link: PageLink | None = None) -> None:
    """Open the journal at a page or a link. With neither, it opens at the scene's page, if there is one."""
    dialog = JournalDialog(state)
    scene = state.table.view.scene
    if link:
        dialog.reader.follow(link)
    elif title or (scene and state.client.journal.has(scene)):
        dialog.reader.show(state.client.journal.page(title or scene).summary.title)
    dialog.open()


class JournalDialog(PageDialog):
    """Lists the pages and shows one. Typing narrows the list, so the game master's keys all take Ctrl."""

    def __init__(self, state: ScreenState) -> None:
        super().__init__(state)
        self._editor = LineEditor()
        self._list = PageList()
        self._listed_for: object = None
        self._narrowed_to: str | None = None
        self._error = ""

    @property
    def keys(self) -> Sequence[KeyHint]:
        self._refresh_list()
        hints = [("up down", "page"), *self.reader.keys]
        if not self.state.client.seat.is_gm:
            return [("", "Type to narrow"), *hints, ("pageup pagedown", "scroll"), ("escape", "close")]
        hints.append(("ctrl+n", "new"))
        if self.reader.page:
            hints += [
                ("ctrl+e", "edit"),
                ("ctrl+r", "hide" if self._is_revealed else "reveal"),
                ("ctrl+p", "as GM" if self.reader.as_players else "as players"),
            ]
        if self.state.app.size.width < 100:  # On a narrow screen the arrows go without saying.
            del hints[0]
        return [*hints, ("escape", "close")]

    @property
    def takes_text(self) -> bool:
        return True

    @property
    def stray_command(self) -> str:
        self._refresh_list()
        return "" if self._list.pages else self.if_command(self._editor.text)

    def size(self, width: int, height: int) -> tuple[int, int]:
        return min(width, 140), height

    def draw(self, width: int, height: int) -> Sequence[Row]:
        self._refresh_list()
        room = height - 2
        list_width = min(36, (width - 2) * 3 // 10 + 1)
        typed = [(" find ", "dim"), *self._editor.row(list_width - 6)]
        names = pad_rows([typed, *self._list.rows(self.reader.title, list_width, room - 1)], room)
        divider = scroll_bar(self._list.viewport.extent, room, "│", "frame", clickable=False)
        page = pad_rows(self._page_rows(min(100, width - list_width - 5), room), room)
        rows = [
            [*clickable(fit(name, list_width), "list"), bar, (" ", ""), *row]
            for name, bar, row in zip(names, divider, page, strict=False)
        ]
        foot = [(self._error, "bad")] if self._error else ()
        return framed(rows, width, height, "Journal", foot=foot, extent=self.reader.viewport.extent)

    def press(self, key: str) -> bool:
        self._error = ""
        self._refresh_list()
        if key in (*CLOSING_KEYS, *self.state.keys["journal"]):
            self.close()
        elif key in ARROW_STEPS:
            if self._list.pages:
                self.reader.show(self._list.title_after(self.reader.title, ARROW_STEPS[key]))
        elif key in _GM_KEYS and self.state.client.seat.is_gm:
            self._press_gm_key(key)
        elif key == "backspace" and self._editor.text:
            self._editor.press(key)
        else:
            return self.reader.press(key) or self._editor.press(key)
        return True

    def paste(self, text: str) -> None:
        self._editor.insert(text)

    def click(self, target: Target, double: bool) -> None:
        if target.kind == "option" and int(target.value) < len(self._list.pages):
            self.reader.show(self._list.pages[int(target.value)].title)
            if double:
                self.press("ctrl+e")
        else:
            super().click(target, double)

    def scroll(self, rows: int, over: Target) -> None:
        if over.kind in ("list", "option"):
            self._list.viewport.scroll(rows)
        else:
            self.reader.viewport.scroll(rows)

    def complain(self, refusal: Refusal) -> bool:
        self._error = str(refusal)
        return True

    def _refresh_list(self) -> None:
        """List the pages again if the table or the typed text has changed. New text goes to its best match."""
        text = self._editor.text.strip()
        if self._listed_for == (text, self.state.table.version):
            return
        self._listed_for = (text, self.state.table.version)
        self._list.show(self.state.client.journal.pages(text))
        if (text and text != self._narrowed_to) or not self.reader.title:
            self.reader.show(self._list.best_match(text))
        self._narrowed_to = text

    def _page_rows(self, width: int, room: int) -> list[Row]:
        if self.reader.title:
            return self.reader.rows(width, room)
        is_gm = self.state.client.seat.is_gm
        if self.stray_command:
            text = RUNS_AS_A_COMMAND
        elif self._editor.text.strip():
            text = "No page has that name."
            if is_gm:
                text += " ^N makes one."
        elif is_gm:
            text = "No pages yet. ^N makes one, for a person, a place or a quest. Only you see it until you reveal it."
        else:
            text = "Nothing has been revealed to you yet."
        return wrap([(text, "dim")], width)

    # What the game master does with pages.

    @property
    def _is_revealed(self) -> bool:
        """Say whether the open page is revealed. The list is asked first, since the players' view does not tell."""
        listed = self._list.find(self.reader.title)
        if listed:
            return bool(listed.revealed)
        page = self.reader.page
        return bool(page and page.summary.revealed)

    def _press_gm_key(self, key: str) -> None:
        state, page = self.state, self.reader.page
        if key == "ctrl+n":
            self._open_new_page_form()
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
        """Edit a page: a note of the vault in the person's own editor, and any other in ours."""
        if page.file:
            self.state.on_answer(Request("edit note", {"file": page.file}))
        elif page.in_vault:
            raise Refusal("A note of the vault is edited on the machine that has it.")
        else:
            self._open_editor(page.summary.title)

    def _open_editor(self, title: str, kind: str = "") -> None:
        state = self.state

        def save(text: str) -> None:
            state.admit()
            state.client.journal.write(title, text, kind)
            state.catch_up()
            self._editor.set("")
            self.reader.show(title)

        TextEditor(state, title, partial(state.client.journal.source, title), save).open()

    def _open_new_page_form(self) -> None:
        kinds_in_use = {page.kind for page in self.state.client.journal.pages() if page.kind}
        kinds = sorted(kinds_in_use | _USUAL_KINDS)

        def build(given: Mapping[str, str]) -> Form:
            name, kind = given.get("name", ""), given.get("kind", "")
            fields = [
                FormField("name", "What the page is about. [[NAME]] links to it", name, name, required=True),
                FormField("kind", "One word, which it is listed under", kind, kind, kinds),
            ]
            return Form("New page", fields, "")

        def submit(form: FormDialog) -> None:
            name = form.value("name")
            if not fold(name):
                raise Refusal("Give the page a name.")
            if self.state.client.journal.has(name):
                raise Refusal(f"There is already a page {name}.")
            form.close()
            self._open_editor(name, form.value("kind"))

        given = {}
        if not self._list.pages:  # What was typed found nothing, so it is likely the new page's name.
            given["name"] = self._editor.text.strip()
        FormDialog(self.state, build, submit, given).open()

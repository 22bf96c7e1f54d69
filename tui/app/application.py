"""The Textual application: wiring only."""

import asyncio
from collections.abc import Sequence

from rich.console import Console
from textual import events
from textual.app import App
from textual.driver import Driver
from textual.filter import LineFilter

from engine.app.seat_client import SeatClient
from engine.base.crashes import record_crash
from tui.app.main_screen import MainScreen
from tui.controller.host import Host
from tui.rendering.theme import Depth, look_for
from tui.state.screen_state import Desk
from tui.state.settings import Settings


class TablesideApp(App[None], inherit_bindings=False, inherit_css=False):
    """One seat's screen. Only the one on the campaign's own machine has a `host`."""

    ENABLE_COMMAND_PALETTE = False
    DEFAULT_CSS = ""

    def __init__(
        self,
        client: SeatClient,
        settings: Settings,
        depth: Depth,
        host: Host | None = None,
        driver: type[Driver] | None = None,
    ) -> None:
        super().__init__(driver_class=driver, ansi_color=True)
        self._disable_tooltips = self._disable_notifications = True
        # The look has already reduced each colour to what this seat's terminal has.
        self.console = Console(
            color_system="truecolor", force_terminal=True, file=self.console.file, markup=False
        )
        self.desk = Desk(self, client, settings.keys, host)
        self.crash: str | None = None
        self._main = MainScreen(self.desk, look_for(settings.theme, depth))

    def get_default_screen(self) -> MainScreen:
        return self._main

    def get_line_filters(self) -> Sequence[LineFilter]:
        return ()

    def on_load(self) -> None:
        """From Python 3.12, Textual makes the whole loop's tasks eager, and asyncssh's logins then hang."""
        asyncio.get_running_loop().set_task_factory(None)

    def on_mount(self) -> None:
        self.desk.start(self._main.redraw)

    def on_unmount(self) -> None:
        self.desk.stop()

    async def on_event(self, event: events.Event) -> None:
        """Keys go straight to the desk, one at a time, so that type-ahead lands where it was meant to."""
        if isinstance(event, events.Key):
            self.desk.press(event.character if event.is_printable and event.character else event.key)
            await asyncio.sleep(0)  # However many are waiting, other seats get their turn.
        elif isinstance(event, events.Paste):
            await self.desk.paste(event.text)
        elif not isinstance(event, events.MouseEvent):
            await super().on_event(event)

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print local variables, which may be secrets."""
        self.crash = self.crash or record_crash(error)
        super()._handle_exception(error)
        self._exit_renderables.clear()

    def _fatal_error(self) -> None:
        self._close_messages_no_wait()

"""Slow work, such as a long campaign's statistics: done in a thread, with its progress shown."""

import asyncio
from collections.abc import Sequence

from engine.base.errors import Refusal
from engine.log.charts import bar
from engine.log.replies import Job, Reply
from tui.dialogs.dialog import CLOSING_KEYS, Dialog
from tui.rendering.frame import framed
from tui.rendering.rows import Row
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState


class Progress(Dialog):
    """Closing it stops the work. A seat's jobs run one at a time."""

    def __init__(self, state: ScreenState, job: Job) -> None:
        super().__init__(state)
        self._job = job
        self._share = 0.0

    @property
    def keys(self) -> Sequence[KeyHint]:
        return (("escape", "stop"),)

    def open(self) -> None:
        super().open()
        self.state.app.run_worker(self._work())

    def size(self, width: int, height: int) -> tuple[int, int]:
        return min(width, 40), 3

    def draw(self, width: int, height: int) -> Sequence[Row]:
        row = [(" ", ""), (bar(self._share, max(1, width - 9)), "kept"), (f" {self._share:4.0%}", "")]
        return framed([row], width, height, self._job.title, True)

    def press(self, key: str) -> bool:
        if key in CLOSING_KEYS:
            self.close()
        return key in CLOSING_KEYS

    def _progress(self, share: float) -> None:
        if not self.is_open:
            raise Refusal("Stopped.")
        self._share = share

    def _attempt(self) -> Reply | Refusal:
        try:
            self._progress(0)
            return self.state.client.work(self._job, self._progress)
        except Refusal as refusal:
            return refusal

    async def _work(self) -> None:
        async with self.state.one_job:
            work = asyncio.ensure_future(asyncio.to_thread(self._attempt))
            while not (await asyncio.wait([work], timeout=0.1))[0]:
                self.state.repaint()
        if self.is_open:
            self.close()
            result = work.result()
            if isinstance(result, Refusal):
                self.state.complain(result)
            else:
                self.state.catch_up()
                self.state.on_answer(result)

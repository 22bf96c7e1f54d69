"""Slow work, such as a long campaign's statistics: done in a thread, with its progress shown."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.base.errors import Refusal
from engine.log.charts import bar
from engine.log.replies import Job, Reply
from tui.dialogs.dialog import CLOSING_KEYS, Dialog
from tui.dialogs.pager import Pager
from tui.rendering.rows import Row, framed

if TYPE_CHECKING:
    from tui.state.screen_state import Desk

_STATISTICS = "Statistics"


def show_reply(desk: "Desk", reply: Reply) -> None:
    if not reply.title:
        desk.tell(reply.text)
        return
    spans = {
        "s": ("session", lambda: desk.run("stats session")),
        "c": ("campaign", lambda: desk.run("stats campaign")),
    }
    Pager(desk, reply.title, reply.lines, spans if reply.title == _STATISTICS else None).open()


class Working(Dialog):
    """Closing it stops the work. A seat's jobs run one at a time."""

    keys = (("Esc", "stop"),)

    def __init__(self, desk: "Desk", job: Job) -> None:
        super().__init__(desk)
        self._job = job
        self._share = 0.0

    def open(self) -> None:
        super().open()
        self.desk.app.run_worker(self._work())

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
        if self not in self.desk.dialogs:
            raise Refusal("Stopped.")
        self._share = share

    def _attempt(self) -> Reply | Refusal:
        try:
            self._progress(0)
            return self.desk.client.work(self._job, self._progress)
        except Refusal as refusal:
            return refusal

    async def _work(self) -> None:
        async with self.desk.one_job:
            work = asyncio.ensure_future(asyncio.to_thread(self._attempt))
            while not (await asyncio.wait([work], timeout=0.1))[0]:
                self.desk.repaint()
        if self in self.desk.dialogs:
            self.close()
            result = work.result()
            self.desk.complain(result) if isinstance(result, Refusal) else show_reply(self.desk, result)

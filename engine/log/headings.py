"""Where an entry stands: what is written above it when it is shown away from its neighbours."""

from datetime import date
from typing import NamedTuple

from engine.base.text import clean
from engine.log.entry_view import EntryView
from engine.model.changes import Change
from engine.model.links import as_labels
from engine.storage.history.history import History, LogPage
from engine.storage.history.queries import touching

_SCENE = Change(("scene",))
_MOVES_SCENE = touching([_SCENE])


class Heading(NamedTuple):
    """An entry's session, the day on which it was played, and its scene and `world_day` if it had them."""

    session: int
    day: date
    scene: str
    world_day: str = ""

    def __str__(self) -> str:
        parts = (f"Session {self.session}", f"{self.day.day} {self.day:%b %Y}", self.world_day, self.scene)
        return " · ".join(filter(None, parts))


class Headings:
    """Gives entries their headings. It reads each run's changes of scene once."""

    def __init__(self) -> None:
        self._scenes_left: dict[tuple[str, range], list[tuple[int, str]]] = {}

    def of(self, entry: EntryView, history: History, scene_now: str) -> Heading:
        scene = self._scene_after(entry.id, history, scene_now) if scene_now else ""
        world_day = entry.date.day_text if entry.date else ""
        return Heading(entry.session, entry.time.date(), as_labels(clean(scene)), world_day)

    def _scene_after(self, id: int, history: History, scene_now: str) -> str:
        """Return the scene just after an entry: that which the next change of scene left."""
        place = history.timeline.locate(id)
        start = history.timeline.numbers(place[0]).start if place else id
        for page in history.pages(after=start - 1):
            for later, scene in self._left_in(page):
                if later > id:
                    return scene
        return scene_now

    def _left_in(self, page: LogPage) -> list[tuple[int, str]]:
        """Return each entry of a run that changes the scene, with the scene that it leaves."""
        key = page.run.key, page.whole
        if key not in self._scenes_left:
            entries = page.holding(_MOVES_SCENE.is_likely) if page.may_meet([_MOVES_SCENE]) else ()
            self._scenes_left[key] = [
                (entry.id, str(change.before or ""))
                for entry in entries
                for change in entry.changes
                if change.path == _SCENE.path
            ]
        return self._scenes_left[key]

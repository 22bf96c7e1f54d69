"""Tells listeners of each change, in order, whatever they do meanwhile."""

from collections import deque
from collections.abc import Callable

from engine.base.crashes import record_crash
from engine.model.entries import Entry

# Called with each new entry, or with None when only the state of the file or the seats has changed.
Listener = Callable[[Entry | None], None]


class Listeners:
    """Those who listen to one game."""

    def __init__(self) -> None:
        self._listeners: dict[object, Listener] = {}
        self._waiting: deque[tuple[object, Entry | None]] = deque()
        self._is_telling = False

    def add(self, listener: Listener) -> Callable[[], None]:
        """Add a listener, and return the function that removes it. That may be called more than once."""
        key = object()
        self._listeners[key] = listener

        def stop() -> None:
            self._listeners.pop(key, None)

        return stop

    def tell(self, entry: Entry | None) -> None:
        """Call every listener. If one of them runs a command, the news of it waits until all have had this."""
        self._waiting += [(key, entry) for key in self._listeners]
        if self._is_telling:
            return
        self._is_telling = True
        try:
            while self._waiting:
                self._deliver(*self._waiting.popleft())
        finally:
            self._is_telling = False

    def _deliver(self, key: object, entry: Entry | None) -> None:
        listener = self._listeners.get(key)
        if listener is None:
            return
        try:
            listener(entry)
        except Exception as error:  # The entry is on disk, so the command must not seem to have failed.
            record_crash(error)

"""The way to the table as it was, for one seat. It is reached as `SeatClient.past`."""

from collections.abc import Callable

from engine.app.game import Game
from engine.app.past_table import PastTable
from engine.log.past import Moment, Past
from engine.log.replies import Job, Progress, no_progress
from engine.model.seats import Seat


class PastClient:
    """Finds past tables. It keeps the last moment that it found, from which those nearby take no time."""

    def __init__(self, game: Game, seat: Seat) -> None:
        self._game, self._seat = game, seat
        self._last: tuple[int, Moment] | None = None  # With the generation of the history that it is from.

    def at(self, id: int) -> PastTable:
        """Return the table just after an entry. This may take a while."""
        return self.finder(id)(no_progress)

    def if_near(self, id: int) -> PastTable | None:
        """Return the table just after an entry, if that takes no time. It takes none for the last one found."""
        generation, last = self._game.history.generation, None
        if self._last and self._last[0] == generation:
            last = self._last[1]
        moment = self._past().moment_if_near(id, last)
        if not moment:
            return None
        self._last = generation, moment
        return PastTable(self._game, self._seat, moment)

    def finder(self, id: int) -> Callable[[Progress], PastTable]:
        """Return the work of going back to an entry, for a thread, or refuse if there is no such entry."""
        past, generation = self._past(), self._game.history.generation
        past.entry(id)

        def find(progress: Progress) -> PastTable:
            moment = past.moment(id, self._game.store.document, progress)
            self._last = generation, moment
            return PastTable(self._game, self._seat, moment)

        return find

    def job(self, id: int) -> Job:
        """Return the work of the command `past`."""
        find = self.finder(id)
        return Job("The past", lambda progress: find(progress).reply())

    def _past(self) -> Past:
        return Past(self._game.history, self._game.as_logged)

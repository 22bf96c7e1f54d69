"""Takes the host's screen on the tour, and back to the campaign that it came from."""

from tui import campaign_list
from tui.controller.host import Host
from tui.state.screen_state import ScreenState
from tui.state.tour import Tour


class Guide:
    """Plays the tour on a copy of the starter, so that it spoils nothing."""

    def __init__(self, state: ScreenState, host: Host) -> None:
        self._state, self._host = state, host
        self._latest_tour: Tour | None = None
        self._came_from = host.game.path

    def begin(self) -> None:
        """Take up the tour where it was left, or begin it."""
        state, host, tour = self._state, self._host, self._latest_tour
        host.check_may_leave()
        if not state.tour:
            self._came_from = host.game.path
        if not tour or tour.is_at_end or not tour.path.exists():
            tour = self._latest_tour = Tour(campaign_list.fresh_starter().resolve())
        host.open(tour.path)
        if host.game.path == tour.path:
            state.tour, state.message = tour, None
            campaign_list.remember(self._came_from)  # That is the one to open next time.

    def leave(self) -> None:
        """Put the tour away, and go back to the campaign from which it was begun."""
        state = self._state
        state.tour = None
        self._host.open(self._came_from)
        guide, new = state.spelling("guide"), state.spelling("new")
        state.tell(f"You have left the tour. Type {guide} to go on, or {new} for your own campaign.")

"""The limit on the work of counting odds."""

from engine.errors import Refusal


class Budget:
    """About a second, in estimated microseconds. Each step pays its estimate before it starts."""

    def __init__(self) -> None:
        self._left = 1_000_000.0

    def spend(self, microseconds: float) -> None:
        if microseconds > self._left:
            raise Refusal(
                "Those odds are past the limit of about a second's work. Try fewer or smaller dice."
            )
        self._left -= microseconds

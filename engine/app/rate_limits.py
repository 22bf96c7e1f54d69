"""Limits on how fast something may happen."""

import time


class TokenBucket:
    """Holds up to `most`, and fills again at `per_second`."""

    def __init__(self, most: float, per_second: float) -> None:
        self._most, self._per_second = most, per_second
        self._left, self._since = most, time.monotonic()

    @property
    def left(self) -> float:
        now = time.monotonic()
        self._left, self._since = min(self._most, self._left + (now - self._since) * self._per_second), now
        return self._left

    def take(self, amount: float = 1) -> bool:
        """Say whether there was that much to take."""
        if enough := self.left >= amount:
            self._left -= amount
        return enough

    def give_back(self, amount: float = 1) -> None:
        self._left = min(self._most, self.left + amount)

    def overdraw(self, amount: float) -> float:
        """Take that much regardless, and return how many seconds it will take to make up any debt."""
        self._left = self.left - amount
        return max(0, -self._left) / self._per_second

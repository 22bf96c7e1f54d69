"""The limit on the work of counting odds."""

from engine.base.errors import Refusal

_TOO_MUCH = "Those odds are past the limit of about a second's work. Try fewer or smaller dice."
_MOST_BITS = 13_000  # Python will not write out a number of more than 4,300 digits.


class Budget:
    """The time left for counting, in estimated microseconds. By default it begins at about a second."""

    def __init__(self, microseconds: float = 1_000_000) -> None:
        self.left = microseconds

    def spend(self, microseconds: float) -> None:
        """Pay for a step before it starts, or refuse it."""
        if microseconds > self.left:
            raise Refusal(_TOO_MUCH)
        self.left -= microseconds

    @staticmethod
    def check_length(denominator: int) -> None:
        """Refuse odds whose fractions are too long to write out."""
        if denominator.bit_length() > _MOST_BITS:
            raise Refusal(_TOO_MUCH)

"""Odds by plain counting, to check the engine's against."""

from collections import Counter
from fractions import Fraction
from itertools import product


def enumerated(sides, outcome):
    """Return the chance of each outcome over every fall of dice with these sides."""
    counts = Counter(outcome(*faces) for faces in product(*(range(1, size + 1) for size in sides)))
    return {name: Fraction(count, counts.total()) for name, count in counts.items()}


def odds(play, line):
    return {name: Fraction(chance) for name, chance in play(f"odds {line}")["outcomes"].items()}

"""A single die."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from engine.base.errors import Refusal
from engine.base.text import cite, fold, listing

Face = int | str

# Physical dice print their highest face as zeros.
_ZEROS = {10: {"0": 10}, 100: {"00": 100}, 1000: {"000": 1000}}


@dataclass(frozen=True)
class Die:
    """A fair die. `aliases` are other ways to type a face, such as `{"10": 0}`."""

    name: str
    faces: Sequence[Face]
    aliases: Mapping[str, Face] = field(default_factory=dict)

    @staticmethod
    def of(sides: int) -> "Die":
        """Return the die numbered from 1 to `sides`."""
        return Die(f"d{sides}", range(1, sides + 1), _ZEROS.get(sides, {}))

    def read(self, typed: str) -> Face:
        """Return the face that someone typed."""
        if (alias := self.aliases.get(typed.lower())) is not None and alias in self.faces:
            return alias
        try:
            if (number := int(typed)) in self.faces:
                return number
        except ValueError:
            for face in () if isinstance(self.faces, range) else self.faces:
                if isinstance(face, str) and fold(face) == fold(typed):
                    return face
        faces = self.faces
        span = f"{faces[0]} to {faces[-1]}" if isinstance(faces, range) else listing(faces)
        raise Refusal(f"A {self.name} has no face {cite(typed)}. It shows {span}.")


class DigitDie(Die):
    """The d66 or d666 of books: one d6 is thrown for each digit."""

    @staticmethod
    def with_digits(digits: int) -> "DigitDie":
        faces = tuple(int("".join(face)) for face in product("123456", repeat=digits))
        return DigitDie("d" + "6" * digits, faces)

    @property
    def digits(self) -> int:
        return len(self.name) - 1


FATE = Die("dF", range(-1, 2), {"-": -1, "+": 1})
# One digit of a DigitDie. It is told from other d6 by identity, because `dice=34` types two of these.
DIGIT = Die.of(6)

"""A single die."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from engine.base.errors import Refusal
from engine.base.text import cite, fold, listing

Face = int | str


@dataclass(frozen=True)
class Die:
    """A fair die. `aliases` are other ways to type a face, such as `{"10": 0}`."""

    name: str
    faces: Sequence[Face]
    aliases: Mapping[str, Face] = field(default_factory=dict)

    @staticmethod
    def of(sides: int) -> "Die":
        """Return the die numbered from 1 to `sides`."""
        return Die(f"d{sides}", range(1, sides + 1), {"00": 100} if sides == 100 else {})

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


FATE = Die("dF", range(-1, 2), {"-": -1, "+": 1})

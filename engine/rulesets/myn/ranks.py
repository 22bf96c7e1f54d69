"""The ladder of ranks. A rank's level is its distance from the middle one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tableside import Actor, Args, Field, Kind, ListOf, Refusal, Scene, Text

_MEDIOCRE = "Mediocre"
_PAST_AN_END = re.compile(r"(.*?)\s*([+-])\s*([0-9]{1,12})")


class Ladder(NamedTuple):
    """The names of the ranks, lowest first."""

    names: Sequence[str]

    @property
    def middle(self) -> int:
        return (len(self.names) - 1) // 2

    @property
    def default(self) -> int:
        """Return the level of the rank that the game counts from: Mediocre, or without one, the middle."""
        return self.level(_MEDIOCRE) or 0

    def above_default(self, steps: int) -> str:
        """Return the name of the rank that is so many steps above the default."""
        return self.rank(self.default + steps)

    def rank(self, level: int) -> str:
        """Return the name of a level. One past an end of the ladder is written as in `Superb+2`."""
        place = self.middle + level
        nearest = max(0, min(place, len(self.names) - 1))
        if place == nearest:
            return self.names[place]
        return f"{self.names[nearest]}{place - nearest:+}"

    def level(self, rank: str) -> int | None:
        """Return a rank's distance from the middle, or None if it is not on this ladder."""
        name, steps = rank, 0
        match = _PAST_AN_END.fullmatch(rank.strip())
        if match and rank not in self.names:
            name, steps = match[1], int(match[2] + match[3])
        name = Text.among(name, self.names)
        if name not in self.names:
            return None
        return self.names.index(name) - self.middle + steps


def ladder_of(scene: Scene) -> Ladder:
    return Ladder(scene.options["ladder"])


def starting_rank(scene: Scene) -> str:
    """Return the rank of an attribute that has not been set."""
    return _starting_rank(scene.options)


def _starting_rank(options: Args) -> str:
    ladder, name = Ladder(options["ladder"]), options[START.name]
    if name == _MEDIOCRE:
        return ladder.above_default(0)
    level = ladder.level(name)
    if level is None:
        raise Refusal(f'The starting-rank "{name}" is not on the ladder, which is {", ".join(ladder.names)}.')
    return ladder.rank(level)


def level_of(scene: Scene, rank: object) -> int:
    """Return a rank's distance from the middle of the ladder in play, or refuse one that is not on it."""
    ladder = ladder_of(scene)
    level = ladder.level(str(rank))
    if level is None:
        raise Refusal(f'There is no rank "{str(rank)[:40]}". The ladder is {", ".join(ladder.names)}.')
    return level


def traits_of(who: Actor | None) -> dict[str, str]:
    """Return the fields of a sheet that hold a rank."""
    if who is None:
        return {}
    return {name: rank for name, rank in who.sheet.items() if isinstance(rank, str)}


class Rank(Kind):
    """A rank of the ladder in play, or one past an end of it."""

    def read(self, value: object, scene: Scene, args: Args) -> str:
        return ladder_of(scene).rank(level_of(scene, value))

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return ladder_of(scene).names

    def shift(self, value: str | None, steps: int, scene: Scene) -> str:
        level = level_of(scene, value or starting_rank(scene))
        return ladder_of(scene).rank(level + steps)


class Trait(Kind):
    """One of the roller's traits, or a rank in its place."""

    def read(self, value: object, scene: Scene, args: Args) -> str:
        word, who, ladder = str(value), args["who"], ladder_of(scene)
        trait = Text.among(word, traits_of(who))
        if trait in traits_of(who):
            return trait
        if who is None or ladder.level(word) is not None:
            return RANK.read(word, scene, args)
        raise Refusal(
            f'{who.name} has no trait "{word[:40]}", only {", ".join(traits_of(who))}. Untrained, type a rank: '
            f"{ladder.above_default(0)} for a common task, or {ladder.above_default(-1)} for a specialised one."
        )

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return [*traits_of(args.get("who")), *ladder_of(scene).names]


class _RankName(Kind):
    """A rank among the options. It cannot be checked as it is read, since the ladder is an option too."""

    def read(self, value: object, scene: Scene, args: Args) -> str:
        return Text.among(Text().read(value), [_MEDIOCRE])

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return ladder_of(scene).names


def _distinct(names: list[str]) -> list[str]:
    repeats = (Text.among(name, names[:at]) in names[:at] for at, name in enumerate(names))
    if not 2 <= len(names) <= 100 or any(repeats):
        raise Refusal("A ladder has from 2 to 100 different ranks, lowest first.")
    return names


ATTRIBUTES = ("body", "mind", "soul")
RANK = Rank()
START = Field("starting-rank", _RankName(), _MEDIOCRE, "The rank of body, mind and soul until they are set")
LADDER = Field(
    "ladder",
    ListOf(Text(), _distinct),
    ["Terrible", "Poor", "Mediocre", "Fair", "Good", "Great", "Superb"],
    "The ranks, lowest first",
)


def move_to_ladder(scene: Scene, options: Args) -> None:
    """Give each trait whose rank the new ladder lacks the rank that is as far from its middle.

    An attribute at the starting rank stays at the starting rank, which must be on the new ladder.
    """
    new = Ladder(options["ladder"])
    _starting_rank(options)
    for who in scene.actors.values():
        for trait, rank in traits_of(who).items():
            if new.level(rank) is not None:
                continue
            if trait in ATTRIBUTES and rank == starting_rank(scene):
                scene.set(who, trait, None)
            else:
                scene.set(who, trait, new.rank(level_of(scene, rank)))

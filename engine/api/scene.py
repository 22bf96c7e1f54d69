"""What a ruleset sees of the game, and what it can do to it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from engine.api.actor import Actor
from engine.api.pools import Formula, Judge, Pool, Result, Thrown
from engine.base.lines import Span, Style
from engine.model.campaign import Character

Modifiers = Sequence[tuple[str, int]]
"""Numbers added to a roll, each with the name that the log shows."""


class Private(NamedTuple):
    """Parts for those who may know the owner's secrets; with no owner, for the game master."""

    owner: Actor | Character | None
    parts: "Part"
    otherwise: "Part" = ""


# A piece of a line of the log. Pieces are joined with nothing between them.
if TYPE_CHECKING:
    Part: TypeAlias = "str | Span | Actor | Character | Private | Sequence[Part]"
else:
    # A real union with no name to look up, so that `Part | None` and get_type_hints work in any module.
    Part = str | Span | Actor | Character | Private | Sequence


class Scene(ABC):
    """The game during one command. If the command raises, nothing that it did through this is kept."""

    @property
    @abstractmethod
    def options(self) -> Mapping[str, Any]:
        """The ruleset's options, checked, with defaults filled in."""

    @property
    @abstractmethod
    def state(self) -> Mapping[str, Any]:
        """The ruleset's shared state, checked, with defaults filled in."""

    @property
    @abstractmethod
    def actors(self) -> Mapping[str, Actor]:
        """Every character, by id."""

    @abstractmethod
    def roll(
        self, pools: Sequence[Pool | Formula], judge: Judge, name: str = ""
    ) -> tuple[Result, list[Thrown]]:
        """Throw the pools and call `judge` with their values. The result becomes the entry's.

        `odds` stops a command here and calls `judge` for every case, so it must be pure.
        `name` is for `last_outcome`; by default it is the command's.
        """

    @abstractmethod
    def throw(self, pool: Pool | Formula) -> Thrown:
        """Throw further dice, such as damage, that the odds need not count."""

    @abstractmethod
    def last_outcome(self, who: Actor, name: str) -> str | None:
        """Return the outcome of this character's latest roll of that name."""

    @abstractmethod
    def say(self, *parts: Part) -> None:
        """Add a line to the entry."""

    @abstractmethod
    def record(self, details: Mapping[str, Any], outcome: str | None = None) -> None:
        """Add to the entry's `details`, and give it an outcome if it has no roll."""

    @abstractmethod
    def tag(self, tag: str) -> None:
        """Tag the entry, for the `tag:` filter."""

    @abstractmethod
    def offer(self, *words: str | Actor) -> None:
        """Suggest a next command to the game master."""

    @abstractmethod
    def hurt(self, who: Actor, amount: int) -> None:
        """Deal damage and say so. It is only reported if the character has no hit points."""

    @abstractmethod
    def set(self, who: Actor, field: str, value: Any) -> None:
        """Change a field of a sheet. None or an empty table puts it back to its default."""

    @abstractmethod
    def keep(self, key: str, value: Any) -> None:
        """Change a part of the shared state, in the same way."""


def private(owner: Actor | Literal["gm"] | None, *parts: Part) -> Part:
    """Keep these parts from players if the owner is an NPC, or `"gm"`. Nobody's parts are public."""
    return Private(None if owner == "gm" else owner, parts) if owner else parts


def show_sum(owner: Actor | None, dice: Part, modifiers: Modifiers, total: int | None) -> Part:
    """Write a roll as `4 9 [17] +2 finesse = 19`. Of an NPC's, players see only the total."""
    added = [(f" {number:+} ", Span(name, "dim")) for name, number in modifiers if number]
    if total is None:
        return private(owner, dice, added)
    return private(owner, dice, added, " = "), Span(str(total), "total")


def show_outcome(text: str, tone: Style = "mixed") -> Part:
    """Write an outcome after a sum. `tone` is `good`, `mixed` or `bad`."""
    return "  ", Span(text.upper(), tone)

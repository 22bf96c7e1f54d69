"""What a ruleset sees of the game, and what it can do to it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from engine.api.pools import Formula, Judge, Pool, Result, Thrown
from engine.base.lines import Span, Style
from engine.model.campaign import Character

if TYPE_CHECKING:
    from engine.runtime.draft import Draft

Modifiers = Sequence[tuple[str, int]]
"""Numbers added to a roll, each with the name that the log shows."""


class Actor:
    """A character, as they are at this moment of the command. Put one in a line in place of its name."""

    def __init__(self, draft: "Draft", id: str) -> None:
        self._draft = draft
        self.id = id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Actor) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def _character(self) -> Character:
        return self._draft.campaign.characters[self.id]

    @property
    def name(self) -> str:
        """For messages: "Someone", if hidden from whoever typed the command."""
        return self._draft.name_of(self._character)

    @property
    def npc(self) -> bool:
        return self._character.npc

    @property
    def side(self) -> str:
        """`party` for player characters and allies, and otherwise `foes`."""
        return self._character.side

    @property
    def away(self) -> bool:
        return self._character.away

    @property
    def in_fight(self) -> bool:
        fight = self._draft.campaign.fight
        return fight is not None and self.id in fight.present

    @property
    def controlled(self) -> bool:
        """Whether whoever typed the command may act for this character."""
        return self._draft.controls(self._character)

    @property
    def hp(self) -> int | None:
        """Hit points, temporary ones included."""
        character = self._draft.consult(self._character)
        return None if character.hp is None else character.hp + character.temp

    @property
    def sheet(self) -> Mapping[str, Any]:
        """Every field, checked, with defaults filled in."""
        return self._draft.sheet_of(self._draft.consult(self._character))

    def modifiers(self, keyword: str, args: Mapping[str, Any] | None = None) -> list[tuple[str, int]]:
        """Return what this character's effects add to a modifier keyword, and what `args` has for it."""
        carried = [
            (name, effect.modifiers[keyword])
            for name, effect in self._draft.consult(self._character).effects.items()
            if effect.rules == self._draft.ruleset.name and effect.modifiers.get(keyword)
        ]
        return [*carried, (keyword, args[keyword])] if args and args.get(keyword) else carried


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

"""What a plugin declares."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from engine.api.actor import Actor
from engine.api.declarations import Command, Field
from engine.api.kinds import Kind
from engine.api.scene import Part, Scene
from engine.base.errors import PrivateRefusal, Refusal, cause

INTERFACE = 1
"""The version of the plugin interface that this Tableside speaks."""


def _no_initiative(scene: Scene, who: Actor) -> int:
    return 0


@dataclass(frozen=True, kw_only=True)
class Ruleset:
    """A game. docs/plugins.md describes each field. The first command that rolls is its routine roll."""

    interface: int
    name: str
    title: str
    commands: Sequence[Command]
    initiative: Callable[[Scene, Actor], int] = _no_initiative
    help: str = ""
    sheet: Sequence[Field] = ()
    other_fields: Kind | None = None
    options: Sequence[Field] = ()
    state: Sequence[Field] = ()
    public_details: Collection[str] = ()
    tables: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    item_field: str = ""

    starting_hp: Callable[[Scene, Actor], int | None] = lambda scene, who: None
    on_turn_start: Callable[[Scene, Actor], None] = lambda scene, who: None
    on_heal: Callable[[Scene, Actor, bool], None] = lambda scene, who, by_gm: None
    on_fight_end: Callable[[Scene], None] = lambda scene: None
    before_options: Callable[[Scene, Mapping[str, Any]], None] = lambda scene, options: None

    describe: Callable[[Scene, Actor], Sequence[Part]] = lambda scene, who: ()
    badge: Callable[[Scene, Actor], str] = lambda scene, who: ""
    panel: Callable[[Scene], Sequence[Part]] = lambda scene: ()

    @property
    def has_initiative(self) -> bool:
        return self.initiative is not _no_initiative


class PluginFailure(PrivateRefusal):
    """A plugin raised. Its own words may hold secrets, so players are given only the `summary`."""

    def __init__(self, name: str, error: BaseException) -> None:
        summary = f"The ruleset {name} failed, and nothing was changed."
        super().__init__(f"{summary} {cause(error)}", summary)


@contextmanager
def blamed_on(ruleset: Ruleset, unless: bool = False) -> Iterator[None]:
    """Turn whatever a plugin's code raises into a refusal that names the plugin."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if unless or isinstance(error, Refusal):
            raise
        raise PluginFailure(ruleset.name, error) from error

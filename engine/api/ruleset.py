"""What a plugin declares."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from engine.api.actor import Actor
from engine.api.declarations import Command, Field
from engine.api.kinds import Kind
from engine.api.scene import Part, Scene
from engine.base.errors import PrivateRefusal, Refusal, cause

INTERFACE = 1
"""The version of the plugin interface that this Tableside speaks."""


@dataclass(frozen=True, kw_only=True)
class Ruleset:
    """A game. docs/plugins.md describes each field. The first command that rolls is its routine roll."""

    interface: int
    name: str
    title: str
    commands: Sequence[Command]
    initiative: Callable[[Scene, Actor], int]
    help: str = ""
    sheet: Sequence[Field] = ()
    other_fields: Kind | None = None
    options: Sequence[Field] = ()
    state: Sequence[Field] = ()
    public_details: Collection[str] = ()

    starting_hp: Callable[[Scene, Actor], int | None] = lambda scene, who: None
    on_fight_end: Callable[[Scene], None] = lambda scene: None
    before_options: Callable[[Scene, Mapping[str, Any]], None] = lambda scene, options: None

    describe: Callable[[Scene, Actor], Sequence[Part]] = lambda scene, who: ()
    badge: Callable[[Scene, Actor], str] = lambda scene, who: ""
    panel: Callable[[Scene], Sequence[Part]] = lambda scene: ()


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

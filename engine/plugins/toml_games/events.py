"""`[events]`: steps that nobody has to type, each read into one of a ruleset's hooks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from engine.api.actor import Actor
from engine.api.ruleset import Damage
from engine.api.scene import Scene
from engine.plugins.toml_games.formulas import InputSource
from engine.plugins.toml_games.moments import PlayMoment, Settled
from engine.plugins.toml_games.names import WHO, FileGame, Names
from engine.plugins.toml_games.step_reader import read_steps
from engine.plugins.toml_games.steps import FileStep, take_steps
from engine.plugins.toml_games.values import DeclaredValue, ValueKind
from engine.storage.campaign.faults import Keys

# Each hook has a signature of its own, which Ruleset states.
Hook = Callable[..., object]


class _Steps(NamedTuple):
    """An event's steps. Each method is the body of a hook."""

    steps: Sequence[FileStep]
    names: Names

    def take(self, scene: Scene, who: Actor | None, **arguments: object) -> None:
        take_steps(self.steps, PlayMoment(scene, {WHO: who, **arguments}, self.names))

    def on_heal(self, scene: Scene, who: Actor, by_gm: bool) -> None:
        self.take(scene, who)

    def on_fight_end(self, scene: Scene) -> None:
        for who in scene.actors.values():
            self.take(scene, who)

    def on_round_start(self, scene: Scene, round: int) -> None:
        """Take the steps for each combatant, or just once if they name no character."""
        if not self.names.reads_who:
            self.take(scene, None, round=round)
            return
        for who in scene.actors.values():
            if who.in_fight:
                self.take(scene, who, round=round)

    def on_rest(self, scene: Scene, who: Actor, short: bool) -> None:
        self.take(scene, who, short=short)

    def on_condition(self, scene: Scene, who: Actor, name: str) -> None:
        self.take(scene, who, condition=name)

    def on_damage(self, scene: Scene, who: Actor, damage: Damage) -> int:
        """Take the steps for some damage, and return its amount as they leave it."""
        facts = {"kind": damage.kind or None, "critical": damage.critical, "was-down": damage.was_down}
        moment = PlayMoment(scene, {WHO: who, **facts}, self.names)
        # What a blow comes to is the secret of whoever takes it.
        moment.settled[InputSource.ROLLED, "amount"] = Settled(damage.amount, [who])
        moment.settled[InputSource.ROLLED, "excess"] = Settled(damage.excess, [who])
        take_steps(self.steps, moment)
        return int(moment.settled[InputSource.ROLLED, "amount"].value)


class _Event(NamedTuple):
    """A key of `[events]`: its hook's name in Ruleset, the body, the names that it adds, and a verb it cannot use."""

    hook_name: str
    run: Hook
    names: Sequence[str] = ()
    forbidden_verb: str = "refuse"


# Only healing and a condition can be refused. Healing in answer to healing would never end.
_FIRST_EVENTS = {
    "turn-start": _Event("on_turn_start", _Steps.take),
    "healed": _Event("on_heal", _Steps.on_heal, forbidden_verb="heal"),
    "fight-end": _Event("on_fight_end", _Steps.on_fight_end),
}
_LATEST_EVENTS = {
    "turn-end": _Event("on_turn_end", _Steps.take),
    "round-start": _Event("on_round_start", _Steps.on_round_start, ["round"]),
    "rest": _Event("on_rest", _Steps.on_rest, ["short"]),
    "condition": _Event("on_condition", _Steps.on_condition, ["condition"], forbidden_verb=""),
    "damage": _Event("before_damage", _Steps.on_damage, ["amount", "kind", "critical"]),
    "damaged": _Event("after_damage", _Steps.on_damage, ["amount", "kind", "critical", "excess", "was-down"]),
}


def read_events(game: FileGame, top: Keys) -> dict[str, Hook]:
    """Return the hooks that `[events]` gives a ruleset, as keyword arguments for Ruleset."""
    table = top.values.get("events", {})
    keys = game.file.keys(table, "events", tuple(_FIRST_EVENTS), latest=tuple(_LATEST_EVENTS))
    hooks: dict[str, Hook] = {}
    for key, event in (_FIRST_EVENTS | _LATEST_EVENTS).items():
        names = _names_in(event, game)
        steps = read_steps(keys, key, names, [event.forbidden_verb])
        if steps:
            hooks[event.hook_name] = partial(event.run, _Steps(steps, names))
    return hooks


def _names_in(event: _Event, game: FileGame) -> Names:
    """Return the names that an event's steps can read."""
    facts = [
        DeclaredValue("round", ValueKind.NUMBER),
        DeclaredValue("short", ValueKind.FLAG),
        DeclaredValue("critical", ValueKind.FLAG),
        DeclaredValue("was-down", ValueKind.FLAG),
        DeclaredValue("kind", ValueKind.WORDS, words=game.damage_kinds, optional=True),
        DeclaredValue("condition", ValueKind.WORDS, words=game.conditions),
    ]
    names = Names(game)
    names.arguments = {fact.name: fact for fact in facts if fact.name in event.names}
    names.rolled = [name for name in event.names if name not in names.arguments]
    return names

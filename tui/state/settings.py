"""The user's theme, mouse and keys, from config.toml in their configuration folder."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from engine.api.kinds import Flag
from engine.base.errors import Refusal
from engine.base.folders import config_folder
from engine.base.text import advice, cite, find
from engine.storage.campaign.faults import Faults, Keys
from engine.storage.toml.decoding import read_toml
from tui.rendering.theme import THEMES
from tui.state.bindings import BINDINGS, Binding

_NAMED_KEY = re.compile(
    r"f([1-9]|1[0-2])|ctrl\+[a-z]|(ctrl\+|shift\+)?(up|down|left|right|home|end)"
    r"|enter|escape|tab|shift\+tab|pageup|pagedown|insert|delete|backspace"
)
# Terminals send these as Backspace, Tab and Enter.
_NEVER_ARRIVE = ("ctrl+h", "ctrl+i", "ctrl+j", "ctrl+m")
_COMMAND_LINE_KEYS = (
    *("enter", "escape", "backspace", "delete", "up", "down", "left", "right", "home", "end"),
    *("ctrl+a", "ctrl+c", "ctrl+d", "ctrl+e", "ctrl+k", "ctrl+u", "ctrl+w", "ctrl+left", "ctrl+right"),
)
_DEFAULT_KEYS = {binding.id: binding.keys for binding in BINDINGS}
_SETTINGS = ("theme", "mouse", "keys")


class Settings(NamedTuple):
    """What config.toml sets. `keys` has those of each binding, by its id."""

    theme: str = THEMES[0]
    keys: Mapping[str, Sequence[str]] = _DEFAULT_KEYS
    mouse: bool = True


def load_settings() -> Settings:
    """Return the user's settings, or refuse with every fault in their file."""
    path = config_folder() / "config.toml"
    if not path.exists():
        return Settings()
    faults = Faults(path)
    try:
        top = Keys(read_toml(path), "", _SETTINGS, faults)
        for key in top.unknown:
            faults.error(key, f"There is no such setting. {advice(key, _SETTINGS)}")
        chosen = _chosen_keys(top.table("keys"), faults)
        keys = {binding.id: _keys_of(binding, chosen) for binding in BINDINGS}
        _check_clashes(keys, faults)
        mouse = top.get("mouse", Flag().read) is not False
        theme = top.get("theme", _read_theme) or THEMES[0]
        faults.check()
    except Refusal as refusal:
        raise Refusal(f"{refusal}\nMend or remove {path}") from None
    return Settings(theme, keys, mouse)


def _read_theme(value: object) -> str:
    theme = find(str(value), THEMES)
    if not theme:
        raise Refusal(f"There is no theme {cite(value)}. {advice(str(value), THEMES)}")
    return theme


def _chosen_keys(table: Mapping[str, object], faults: Faults) -> dict[str, Sequence[str]]:
    """Return the keys that the [keys] table gives, by the id of their binding."""
    chosen: dict[str, Sequence[str]] = {}
    for name, value in table.items():
        id = find(name, _DEFAULT_KEYS)
        if id:
            chosen[id] = faults.read(f"keys.{name}", _read_keys, value) or _DEFAULT_KEYS[id]
        else:
            faults.error(f"keys.{name}", f"There is no such action. {advice(name, _DEFAULT_KEYS)}")
    return chosen


def _read_keys(value: object) -> list[str]:
    """Read one key, or a list of them."""
    if not isinstance(value, list):
        return [_read_key(str(value))]
    if not value:
        raise Refusal("Give at least one key.")
    return [_read_key(str(written)) for written in value]


def _read_key(written: str) -> str:
    """Return a key as the controller is given it, or refuse one that terminals do not send."""
    if len(written) == 1:
        return written
    key = written.lower().replace(" ", "")
    if key == "space":
        return " "
    if key in _NEVER_ARRIVE:
        raise Refusal(f"Terminals cannot tell {key} from another key. Choose a different one.")
    if len(key) != 1 and not _NAMED_KEY.fullmatch(key):
        raise Refusal(f'{cite(key)} is not a key that terminals send. Write one as "x", "f5" or "ctrl+g".')
    return key


def _keys_of(binding: Binding, chosen: Mapping[str, Sequence[str]]) -> Sequence[str]:
    """Return a binding's keys. One from a later release loses any that the person gave to something else."""
    if binding.id in chosen:
        return chosen[binding.id]
    if not binding.is_later:
        return binding.keys
    taken = {key for other in BINDINGS if other.meets(binding) for key in chosen.get(other.id, ())}
    return tuple(key for key in binding.keys if key not in taken)


def _check_clashes(keys: Mapping[str, Sequence[str]], faults: Faults) -> None:
    """Note each key that the command line needs, or that two bindings have in the same place."""
    for binding in BINDINGS:
        if "anywhere" not in binding.scopes:
            continue
        for key in keys[binding.id]:
            if len(key) == 1 or key in _COMMAND_LINE_KEYS:
                problem = f"The command line needs {cite(key)}. Use an F key or ctrl+."
                faults.error(f"keys.{binding.id}", problem)
    for one, other in combinations(BINDINGS, 2):
        if one.meets(other):
            for key in set(keys[one.id]) & set(keys[other.id]):
                faults.error("keys", f"{cite(key)} is both {one.id} and {other.id}. Change one.")

"""The user's theme and keys, from config.toml in their configuration folder."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.folders import config_folder
from engine.base.text import advice, cite, find
from engine.storage.decoding import read_toml
from engine.storage.faults import Faults, Keys
from tui.rendering.theme import THEMES
from tui.state.bindings import ACTIONS

_NAMED = re.compile(
    r"f([1-9]|1[0-2])|ctrl\+[a-z]|(ctrl\+|shift\+)?(up|down|left|right|home|end)"
    r"|enter|escape|tab|shift\+tab|pageup|pagedown|insert|delete|backspace"
)
# Terminals send these as Backspace, Tab and Enter.
_NEVER_ARRIVE = ("ctrl+h", "ctrl+i", "ctrl+j", "ctrl+m")
_EDITING = ("enter", "escape", "backspace", "delete", "up", "down", "left", "right", "home", "end")
_EDITING_TOO = tuple(f"ctrl+{key}" for key in (*"acdekuw", "left", "right"))
_DEFAULT_KEYS = {action.id: action.keys for action in ACTIONS}


class Settings(NamedTuple):
    theme: str = THEMES[0]
    keys: Mapping[str, Sequence[str]] = _DEFAULT_KEYS


def load_settings() -> Settings:
    path = config_folder() / "config.toml"
    if not path.exists():
        return Settings()
    faults = Faults(path)
    try:
        top = Keys(read_toml(path), "", ("theme", "keys"), faults)
        for key in top.unknown:
            faults.error(key, f"There is no such setting. {advice(key, ('theme', 'keys'))}")
        keys = dict(Settings().keys)
        for name, value in top.table("keys").items():
            if id := find(name, keys):
                keys[id] = faults.read(f"keys.{name}", _keys, value) or keys[id]
            else:
                faults.error(f"keys.{name}", f"There is no such action. {advice(name, keys)}")
        _check_clashes(keys, faults)
        theme = top.get("theme", _theme) or THEMES[0]
        faults.check()
    except Refusal as refusal:
        raise Refusal(f"{refusal}\nMend or remove {path}") from None
    return Settings(theme, keys)


def _theme(value: object) -> str:
    if theme := find(str(value), THEMES):
        return theme
    raise Refusal(f"There is no theme {cite(value)}. {advice(str(value), THEMES)}")


def _keys(value: object) -> list[str]:
    keys = [
        str(it) if len(str(it)) == 1 else str(it).lower().replace(" ", "")
        for it in (value if isinstance(value, list) else [value])
    ]
    keys = [" " if key == "space" else key for key in keys]
    for key in keys:
        if key in _NEVER_ARRIVE:
            raise Refusal(f"Terminals cannot tell {key} from another key. Choose a different one.")
        if not (len(key) == 1 or _NAMED.fullmatch(key)):
            raise Refusal(
                f'{cite(key)} is not a key that terminals send. Write one as "x", "f5" or "ctrl+g".'
            )
    if not keys:
        raise Refusal("Give at least one key.")
    return keys


def _check_clashes(keys: Mapping[str, Sequence[str]], faults: Faults) -> None:
    for action in ACTIONS:
        for key in keys[action.id] if "anywhere" in action.scopes else ():
            if len(key) == 1 or key in (*_EDITING, *_EDITING_TOO):
                faults.error(
                    f"keys.{action.id}", f"The command line needs {cite(key)}. Use an F key or ctrl+."
                )
    for one, other in combinations(ACTIONS, 2):
        meet = "anywhere" in (*one.scopes, *other.scopes) or set(one.scopes) & set(other.scopes)
        for key in set(keys[one.id]) & set(keys[other.id]) if meet else ():
            faults.error("keys", f"{cite(key)} is both {one.id} and {other.id}. Change one.")

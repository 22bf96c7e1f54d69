"""Keys as people read them."""

from collections.abc import Sequence

_NAMES = {" ": "Space", "escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn", "shift+tab": "Shift+Tab"}


def key_name(key: str) -> str:
    if key.startswith("ctrl+") and len(key) == len("ctrl+x"):
        return f"^{key[-1].upper()}"
    return _NAMES.get(key) or (key if len(key) == 1 else key.title())


def key_names(keys: Sequence[str], most: int = 2) -> str:
    """A long run of keys, such as the digits, is named by its ends."""
    if len(keys) > 4:
        return f"{key_name(keys[0])}-{key_name(keys[-1])}"
    return " ".join(map(key_name, keys[:most]))

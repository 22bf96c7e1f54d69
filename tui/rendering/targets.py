"""What a click means. A run of text names its target among its styles, so it keeps it when cut or wrapped."""

from typing import NamedTuple

from rich.cells import cell_len

from tui.rendering.rows import Row, styled

MARK = "@"


class Target(NamedTuple):
    """Such as the `key` "f1", or the `entry` "12"."""

    kind: str = ""
    value: str = ""


def target(kind: str, value: object = "") -> str:
    """Spell a target as a style. Its value can have no space in it."""
    return f"{MARK}{kind}:{value}"


def key_target(key: str) -> str:
    return target("key", "space" if key == " " else key)


def clickable(row: Row, kind: str, value: object = "") -> Row:
    return styled(row, target(kind, value))


def target_of(style: str) -> Target:
    """Where one target lies within another, the inner one counts."""
    marked = (name for name in style.split() if name.startswith(MARK))
    kind, _, value = next(marked, MARK)[1:].partition(":")
    return Target(kind, value)


def target_at(row: Row, x: int) -> Target:
    for text, style in row:
        x -= cell_len(text)
        if x < 0:
            return target_of(style)
    return Target()

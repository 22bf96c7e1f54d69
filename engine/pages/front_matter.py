"""The YAML at the top of a note."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from engine.base.errors import Refusal
from engine.base.text import clean
from engine.model.links import as_labels

_CLOSED = re.compile(r"\s*---[ \t]*\n(?P<yaml>.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
# With its last line forgotten, it is taken to run as far as a blank line.
_UNCLOSED = re.compile(r"\s*---[ \t]*\n(?P<yaml>[^\n:]+:.*?)(?:\n\n|\Z)", re.DOTALL)
_WANTED = re.compile(r"^(?:alias|aliases|type|kind)\s*:", re.IGNORECASE | re.MULTILINE)


class Properties(NamedTuple):
    kind: str = ""
    aliases: tuple[str, ...] = ()


def front_matter_length(text: str) -> int:
    match = _CLOSED.match(text) or _UNCLOSED.match(text)
    return match.end() if match else 0


def properties_of(text: str) -> Properties:
    """Front matter that cannot be read has no properties."""
    match = _CLOSED.match(text) or _UNCLOSED.match(text)
    if match and _WANTED.search(match["yaml"]):
        from engine.base.yaml_text import load_yaml

        with suppress(Refusal):
            if isinstance(tree := load_yaml(match["yaml"]), dict):
                tree = {str(key).lower(): value for key, value in tree.items()}
                kinds = _names(tree.get("type") or tree.get("kind"))
                return Properties(kinds[0] if kinds else "", _names(tree.get("aliases") or tree.get("alias")))
    return Properties()


def _names(value: Any) -> tuple[str, ...]:
    items = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    names = (clean(as_labels(item)).strip() for item in items if isinstance(item, str))
    return tuple(filter(None, names))

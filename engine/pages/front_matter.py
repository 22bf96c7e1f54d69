"""The properties at the top of a note: YAML between lines of `---`, or TOML between lines of `+++`."""

import re
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.text import clean
from engine.model.links import as_labels

# With its last line forgotten, it is taken to run as far as a blank line.
_FRONT_MATTER = re.compile(
    r"\s*(?P<rule>---|\+\+\+)[ \t]*\n"
    r"(?:(?P<closed>(?:.*\n)*?)(?:(?P=rule)|\.\.\.)[ \t]*(?:\n|\Z)|(?P<unclosed>[^\n:=]+[:=].*(?:\n.+)*)\n{0,2})"
)
_WANTED = re.compile(r"^(?:alias|aliases|type|kind)\s*:", re.IGNORECASE | re.MULTILINE)


class Properties(NamedTuple):
    """What is used of a note's front matter."""

    kind: str = ""
    aliases: tuple[str, ...] = ()


def front_matter(text: str) -> str:
    """Return the front matter that a note begins with, both rules included, or else nothing."""
    match = _FRONT_MATTER.match(text)
    return match[0] if match and not match["unclosed"] else ""


def front_matter_length(text: str) -> int:
    """Return how much of a note is front matter, or was meant to be."""
    match = _FRONT_MATTER.match(text)
    return match.end() if match else 0


def properties_of(text: str) -> Properties:
    """Return a note's kind and aliases. Front matter that cannot be read as YAML has none."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return Properties()
    written = match["closed"] or match["unclosed"]
    if not written or not _WANTED.search(written):
        return Properties()
    from engine.base.yaml_text import load_yaml

    try:
        tree = load_yaml(written)
    except Refusal:
        return Properties()
    if not isinstance(tree, dict):
        return Properties()
    values = {str(key).lower(): value for key, value in tree.items()}
    kinds = _names(values.get("type") or values.get("kind"))
    aliases = _names(values.get("aliases") or values.get("alias"))
    return Properties(kinds[0] if kinds else "", aliases)


def _names(value: object) -> tuple[str, ...]:
    """Read a list of names, or one text with commas between them."""
    if isinstance(value, str):
        value = value.split(",")
    if not isinstance(value, list):
        return ()
    names = (clean(as_labels(item)).strip() for item in value if isinstance(item, str))
    return tuple(filter(None, names))

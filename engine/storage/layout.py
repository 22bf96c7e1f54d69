"""Edits a campaign file's text a value at a time, leaving the rest as its owner wrote it.

tomlkit does the editing, but is handed one section at a time. That keeps a save quick in a long file, and
keeps a comment with the character below it, which tomlkit would count to the table above.
"""

from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from engine.campaign.changes import Path, is_unit
from engine.campaign.model import Tree
from engine.storage import spelling
from engine.storage.sections import Section, comments_in, cut
from engine.text import find, fold

_CHARACTERS = "characters"
# How many keys a heading has. What lies deeper is written inline.
_HEADING_KEYS = {_CHARACTERS: 2, "options": 2, "state": 2, "tables": 2, "encounters": 2}


class Layout:
    def __init__(self, sections: Sequence[Section]) -> None:
        self.sections = list(sections)
        self._word = next((it.keys[0] for it in sections if it.owner and it.keys), _CHARACTERS)

    @classmethod
    def of(cls, text: str, ids: Sequence[str]) -> "Layout":
        """Lay out a file whose characters, in order, have these ids."""
        sections, remaining, owner = [], iter(ids), None
        for section in cut(text if text.endswith("\n") else text + "\n"):
            if section.keys and fold(section.keys[0]) == _CHARACTERS:
                owner = next(remaining) if len(section.keys) == 1 else owner
                section = replace(section, owner=owner)
            sections.append(section)
        return cls(sections)

    @property
    def text(self) -> str:
        return "".join(section.text for section in self.sections)

    @cached_property
    def blocks(self) -> dict[str, str]:
        """Return each character's text, by id, once the layout is no longer being edited."""
        blocks: dict[str, str] = {}
        for section in self.sections:
            if section.owner:
                blocks[section.owner] = blocks.get(section.owner, "") + section.text
        return blocks

    def unfold(self, trees: Sequence[Tree]) -> None:
        """Turn `characters = [{...}]`, which cannot be added to in place, into blocks."""
        import tomlkit

        top = tomlkit.parse(self.sections[0].body)
        if key := find(_CHARACTERS, top):
            comments = comments_in(tomlkit.dumps({key: top[key]}))
            del top[key]
            self.sections[0] = replace(self.sections[0], body=top.as_string())
            self.sections += [Section(None, body=f"\n{comments}")] if comments else []
            self.sections += [section for tree in trees for section in self._block(tree, None)]

    def remove(self, ids: Sequence[str]) -> None:
        gone = set(ids)
        self.sections = [section for section in self.sections if section.owner not in gone]

    def insert(self, tree: Tree, source: str | None, before: str | None) -> None:
        """Add a character ahead of another, or else last. `source` is their block from when they were removed."""
        if before:
            at = next(at for at, section in enumerate(self.sections) if section.owner == before)
        else:
            owned = (at for at in range(len(self.sections), 0, -1) if self.sections[at - 1].owner)
            at = next(owned, len(self.sections))
        self.sections[at:at] = self._block(tree, source)

    def reorder(self, ids: Sequence[str]) -> None:
        first = next(at for at, section in enumerate(self.sections) if section.owner)
        rank = {id: place for place, id in enumerate(ids)}
        owned = sorted((it for it in self.sections if it.owner), key=lambda it: rank[it.owner or ""])
        self.sections = [it for it in self.sections if not it.owner]
        self.sections[first:first] = owned

    def put(self, path: Path, value: Any) -> None:
        """Set the value at a change's path, or with None delete it."""
        owner = path[1] if path[0] == _CHARACTERS else None
        keys = (self._word, *path[2:]) if owner else path
        mine = [
            (at, it.keys) for at, it in enumerate(self.sections) if it.owner == owner and it.keys is not None
        ]
        below = [at for at, heading in mine if _begins(heading, keys)]
        home, heading = max(
            ((at, it) for at, it in mine if len(it) < len(keys) and _begins(keys, it)),
            key=lambda it: len(it[1]),
        )
        for at in reversed(below):
            del self.sections[at]
            home -= at < home
        depth = _HEADING_KEYS.get(path[0], 1)
        is_table = isinstance(value, Mapping) or path[0] == "encounters"
        may_add = len(heading) >= depth or (len(keys) == len(heading) + 1 and not is_table)
        if self._edit(home, path, len(keys) - len(heading), value, may_add) or value is None:
            return
        # A new heading goes with its kin, and spells their keys as they do.
        kin = [
            (at, it.keys)
            for at, it in enumerate(self.sections)
            if it.owner == owner and it.keys and _begins(it.keys, keys[:1])
        ]
        known = [
            other[:size]
            for size in range(1, depth + 1)
            for _, other in kin
            if len(other) >= size and _begins(keys, other[:size])
        ]
        spelled = known[-1] if known else ()
        for key in reversed(keys[depth:]):
            value = {key: value}
        at = below[0] if below else kin[-1][0] + 1 if kin else len(self.sections)
        self.sections[at:at] = _sections((*spelled, *keys[len(spelled) : depth]), value, owner)

    def _edit(self, at: int, path: Path, size: int, value: Any, may_add: bool) -> bool:
        """Edit the last `size` keys of the path within a section's own lines, if they are or may be there."""
        import tomlkit

        section, start = self.sections[at], len(path) - size
        document = tomlkit.parse(section.body)
        if not find(path[start], document) and (value is None or not may_add):
            return False
        table: MutableMapping[str, Any] = document
        key = find(path[start], table)
        while key and start + 1 < len(path) and _is_dotted(table[key]):
            table, start = table[key], start + 1
            key = find(path[start], table)
        old = table[key].unwrap() if key and hasattr(table[key], "unwrap") else None
        if (new := _with(old, path, start + 1, value)) is not None:
            table[key or path[start]] = tomlkit.value(spelling.spread(new))
        elif key:
            del table[key]
        self.sections[at] = section = replace(section, body=document.as_string())
        vacant = not section.body.strip() and not comments_in(section.text)
        if (
            vacant
            and section.keys
            and size < len(path) - 2 * bool(section.owner)
            and not is_unit(path[:-size])
        ):
            del self.sections[at]
        return True

    def _block(self, tree: Tree, source: str | None) -> list[Section]:
        if source:
            return [replace(it, owner=tree["id"]) for it in cut(source) if it.text]
        return _sections((self._word,), [tree], tree["id"])


def _sections(keys: tuple[str, ...], value: Any, owner: str | None) -> list[Section]:
    """Write a table under a new heading. Each of a list of characters gets one, and so do their sheets."""
    if isinstance(value, Mapping):
        return [Section(keys, "\n", f"[{spelling.dotted(keys)}]\n", spelling.pairs(value), owner)]
    sections = []
    for tree in value:
        tables = {key: item for key, item in tree.items() if isinstance(item, Mapping)}
        plain = spelling.pairs({key: item for key, item in tree.items() if key not in tables})
        sections.append(Section(keys, "\n", f"[[{spelling.dotted(keys)}]]\n", plain, owner))
        sections += [it for key, table in tables.items() for it in _sections((*keys, key), table, owner)]
    return sections


def _with(old: Any, path: Path, start: int, value: Any) -> Any:
    """Return an inline value with what lies at the rest of the path changed."""
    if start == len(path):
        return value
    table = dict(old) if isinstance(old, Mapping) else {}
    key = path[start] if path[start] in table else find(path[start], table) or path[start]
    table[key] = _with(table.get(key), path, start + 1, value)
    table = {key: item for key, item in table.items() if item is not None}
    return table if table or is_unit(path[:start]) else None


def _is_dotted(item: object) -> bool:
    from tomlkit.items import InlineTable

    return isinstance(item, Mapping) and not isinstance(item, InlineTable)


def _begins(keys: Sequence[str], prefix: Sequence[str]) -> bool:
    return len(keys) >= len(prefix) and all(fold(a) == fold(b) for a, b in zip(keys, prefix, strict=False))

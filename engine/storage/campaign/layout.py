"""Edits a campaign file's text a value at a time, leaving the rest as its owner wrote it.

Keys are as the file spells them. A character's begin with the word of their heading, as `[characters.myn]` does.
"""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from engine.base.text import fold
from engine.model.campaign import Tree
from engine.storage.toml import toml_text
from engine.storage.toml.pairs import edit_pair
from engine.storage.toml.sections import KeyPath, Section, comments_in, cut, is_pair, keys_of, split_pair

# A list of tables under these is written inline. Under any other key, each gets a heading.
_INLINE_LISTS = ("characters", "fight", "options", "state")


class Edit(NamedTuple):
    """A value to set, or with None to delete, in a character's block or else outside them all."""

    owner: str | None
    keys: KeyPath
    value: object


class Layout:
    """A campaign file's sections, which can be edited. `word` is how the file spells "characters"."""

    def __init__(self, sections: Sequence[Section], word: str) -> None:
        self.sections, self.word = list(sections), word

    @classmethod
    def of(cls, text: str, word: str, ids: Sequence[str]) -> "Layout":
        """Lay out a file whose characters, in order, have these ids."""
        sections = cut(text)
        remaining = iter(ids)
        owner = None
        for at, section in enumerate(sections):
            if not section.keys or section.keys[0] != word:
                continue
            if len(section.keys) == 1:
                owner = next(remaining)
            elif sections[at - 1].keys is None and sections[at - 2].owner == owner:
                # Comments between two of a character's sections are theirs too.
                sections[at - 1] = replace(sections[at - 1], owner=owner)
            sections[at] = replace(section, owner=owner)
        return cls(sections, word)

    @property
    def text(self) -> str:
        return "".join(section.text for section in self.sections)

    @cached_property
    def blocks(self) -> dict[str, str]:
        """Return each character's text, by id, once the layout is no longer being edited."""
        return {id: "".join(section.text for section in block) for id, block in self._by_owner().items()}

    def new_block(self, id: str, tree: Tree, source: str | None = None) -> list[Section]:
        """Write a character's block, or take it from `source`, its text from when they were removed."""
        if source:
            return [replace(section, owner=id) for section in cut(source) if section.text]
        return _new_sections((self.word,), [tree], id)

    def set_characters(self, ids: Sequence[str], arrivals: Mapping[str, list[Section]]) -> None:
        """Have the blocks of just these characters, in this order, moving as little as may be."""
        wanted = set(ids)
        self.sections = [
            section for section in self.sections if section.owner is None or section.owner in wanted
        ]
        blocks = self._by_owner()
        staying = [id for id in ids if id in blocks]
        if list(blocks) != staying:
            first = next(at for at, section in enumerate(self.sections) if section.owner)
            self.sections = [section for section in self.sections if not section.owner]
            self.sections[first:first] = [section for id in staying for section in blocks[id]]
        spans = self._spans(wanted)
        at = max((span.stop for span in spans.values()), default=len(self.sections))
        for id in reversed(ids):
            if id in spans:
                at = spans[id].start
            else:
                self.sections[at:at] = arrivals[id]

    def edit(self, edits: Collection[Edit]) -> None:
        """Make each edit, in the order given within each block."""
        by_owner: dict[str | None, list[Edit]] = {}
        for edit in edits:
            by_owner.setdefault(edit.owner, []).append(edit)
        # Backwards, so that one block's growth does not move those still to be edited.
        for owner, span in [*reversed(self._spans(by_owner).items()), (None, slice(None))]:
            if owner in by_owner:
                sections = self.sections[span]
                for edit in by_owner[owner]:
                    _put(sections, edit)
                self.sections[span] = sections

    def rename(self, owner: str | None, keys: KeyPath, name: str) -> None:
        """Give the last of these keys another name, in every heading and pair that has it."""
        for at, section in enumerate(self.sections):
            if section.owner != owner or section.keys is None:
                continue
            if _begins(section.keys, keys):
                renamed = (*keys[:-1], name, *section.keys[len(keys) :])
                depth = 2 if section.heading.lstrip().startswith("[[") else 1
                comment = "".join(f"  {text.rstrip()}" for text in comments_in(section.heading))
                heading = f"{'[' * depth}{toml_text.dotted(renamed)}{']' * depth}{comment}\n"
                self.sections[at] = replace(section, keys=renamed, heading=heading)
            elif section.keys == keys[:-1]:
                body = tuple(_with_first_key(statement, keys[-1], name) for statement in section.body)
                self.sections[at] = replace(section, body=body)

    def _by_owner(self) -> dict[str, list[Section]]:
        blocks: dict[str, list[Section]] = {}
        for section in self.sections:
            if section.owner:
                blocks.setdefault(section.owner, []).append(section)
        return blocks

    def _spans(self, owners: Container[str | None]) -> dict[str, slice]:
        """Return where each of these blocks lies. Sections that are nobody's may lie within one."""
        spans: dict[str, slice] = {}
        for at, section in enumerate(self.sections):
            owner = section.owner
            if not owner or owner not in owners:
                continue
            start = spans[owner].start if owner in spans else at
            spans[owner] = slice(start, at + 1)
        return spans


def _with_first_key(statement: str, old: str, new: str) -> str:
    """Return a statement with its first key renamed, if that is `old`."""
    if not is_pair(statement):
        return statement
    first, *rest = keys_of(statement)
    if first != old:
        return statement
    _, value, after = split_pair(statement)
    return f"{toml_text.dotted((new, *rest))} = {value}{after}"


def _put(sections: list[Section], edit: Edit) -> None:
    """Change the pair that holds the value. If none does, clear what is spread below its keys, and add it."""
    enclosing = ((at, keys) for at, keys in _headings(sections, edit) if _begins(edit.keys[:-1], keys))
    home, heading = max(enclosing, key=lambda found: len(found[1]))
    rest = edit.keys[len(heading) :]
    body = list(sections[home].body)
    related = _pairs_under(body, rest[0])

    for at, keys in related:
        if _begins(rest, keys):
            body[at : at + 1] = edit_pair(body[at], rest[len(keys) :], edit.value)
            _set_body(sections, home, body)
            return
    if related:
        if edit.value is not None:  # Its table is made of dotted keys, so it must be one too.
            last, _ = related[-1]
            body.insert(last + 1, f"{toml_text.dotted(rest)} = {toml_text.spread(edit.value)}\n")
        for at, keys in reversed(related):
            if _begins(keys, rest):
                body[at : at + 1] = comments_in(body[at])
        _set_body(sections, home, body)
    _clear_sections(sections, edit)
    if edit.value is not None and not related:
        _add(sections, edit, home, heading)


def _pairs_under(body: Sequence[str], key: str) -> list[tuple[int, KeyPath]]:
    """Return the position and keys of each pair whose first key is this one."""
    pairs = []
    for at, statement in enumerate(body):
        # Looking for the key as text, or for an escape, spares parsing every key of a long section.
        if (key in statement or "\\" in statement) and is_pair(statement):
            keys = keys_of(statement)
            if keys[0] == key:
                pairs.append((at, keys))
    return pairs


def _add(sections: list[Section], edit: Edit, home: int, heading: KeyPath) -> None:
    """Add a value to the section `home`, or under a heading of its own if its table should or must have one."""
    keys, value = edit.keys, edit.value
    related = [(at, other) for at, other in _headings(sections, edit) if other[:1] == keys[:1]]
    size = _heading_size(edit, [other for _, other in related])
    if size > len(heading):
        at = len(sections)
        if related:
            at = related[-1][0] + 1
        sections[at:at] = _new_sections(keys[:size], _nested(keys[size:], value), edit.owner)
        return

    body = list(sections[home].body)
    pair = toml_text.pairs(_nested(keys[len(heading) :], value))
    last = max((at for at, statement in enumerate(body) if is_pair(statement)), default=-1)
    if last >= 0:
        indent = body[last].removesuffix(body[last].lstrip())
        pair = indent + pair
    if edit.owner and keys[1:] == ("id",):
        body.insert(0, pair)
    else:
        body.insert(last + 1, pair)
    _set_body(sections, home, body)


def _heading_size(edit: Edit, headings: Sequence[KeyPath]) -> int:
    """Return how many of a new value's keys belong in a heading. What lies deeper is written inline."""
    keys, value = edit.keys, edit.value
    top = fold(keys[0])
    usual = 1 if top == "fight" else 2
    # A table that these headings have begun cannot be added to inline.
    begun = (size for size in range(len(keys)) if any(_begins(other, keys[:size]) for other in headings))
    size = max([usual, *begun])
    is_list_of_tables = isinstance(value, list) and bool(value) and isinstance(value[0], Mapping)
    if isinstance(value, Mapping) or (is_list_of_tables and top not in _INLINE_LISTS):
        return min(size, len(keys))
    return min(size, len(keys) - 1)


def _set_body(sections: list[Section], at: int, body: Sequence[str]) -> None:
    """Replace a section's statements. If that leaves it no pair and no comment, its heading goes too."""
    section = sections[at] = replace(sections[at], body=tuple(body))
    if section.heading and not any(map(is_pair, body)) and not comments_in(section.text):
        sections[at] = Section(None, owner=section.owner)


def _clear_sections(sections: list[Section], edit: Edit) -> None:
    """Delete the sections at and below the keys, all but their comments."""
    for at, keys in _headings(sections, edit):
        if _begins(keys, edit.keys):
            comments = comments_in(sections[at].text)
            if comments:
                comments = ("\n", *comments)
            sections[at] = Section(None, body=comments, owner=edit.owner)


def _new_sections(keys: KeyPath, value: Any, owner: str | None) -> list[Section]:
    """Write a table under a new heading. Each of a list of characters gets one, and so do their sheets."""
    if isinstance(value, Mapping):
        return [Section(keys, "\n", f"[{toml_text.dotted(keys)}]\n", _body(value), owner)]
    sections = []
    for tree in value:
        tables = {key: item for key, item in tree.items() if isinstance(item, Mapping)}
        plain = {key: item for key, item in tree.items() if key not in tables}
        sections.append(Section(keys, "\n", f"[[{toml_text.dotted(keys)}]]\n", _body(plain), owner))
        for key, table in tables.items():
            sections += _new_sections((*keys, key), table, owner)
    return sections


def _body(table: Tree) -> tuple[str, ...]:
    return tuple(toml_text.pairs({key: value}) for key, value in table.items())


def _headings(sections: Sequence[Section], edit: Edit) -> Iterator[tuple[int, KeyPath]]:
    """Yield the position and keys of each section of the block that an edit is in."""
    for at, section in enumerate(sections):
        if section.owner == edit.owner and section.keys is not None:
            yield at, section.keys


def _nested(keys: KeyPath, value: object) -> Any:
    """Return a value wrapped in a table for each key."""
    for key in reversed(keys):
        value = {key: value}
    return value


def _begins(keys: KeyPath, prefix: KeyPath) -> bool:
    return keys[: len(prefix)] == prefix

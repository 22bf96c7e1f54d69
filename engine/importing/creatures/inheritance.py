"""Completes the creatures that build on others, as with `extends` in Fantasy Statblocks and `_copy` in 5etools."""

import re
from collections.abc import Sequence

from engine.base import limits
from engine.base.text import cite, fold
from engine.importing.findings import Findings, FoundCreature, Inheritance
from engine.importing.library import Library
from engine.importing.values import Record, as_record, as_text
from engine.model.creatures import Creature, overlaid

# What tells a line at the top of a stat block from the others: "Speed", or "Damage Immunities".
_LABEL = re.compile(r"(?:Damage )?\S*")
_TOP = ""  # In place of a heading, for the lines above the first.


def complete_heirs(imports: Sequence[Findings], library: Library) -> None:
    """Fill in each creature from its bases, which are looked for in its file, the import and then the library."""
    if not any(creature.inheritance for found in imports for creature in found.creatures):
        return
    family = _Family(imports, library)
    for found in imports:
        for creature in found.creatures:
            family.complete(creature, found, depth=0)
        found.creatures = [creature for creature in found.creatures if creature.fields]


class _Family:
    """The creatures that others may build on."""

    def __init__(self, imports: Sequence[Findings], library: Library) -> None:
        self._library_index = library.contents().index("creatures")
        self._sources = {found.file.name for found in imports}
        self._by_name: dict[str, list[tuple[FoundCreature, Findings]]] = {}
        for found in imports:
            for creature in found.creatures:
                self._by_name.setdefault(fold(creature.name), []).append((creature, found))

    def complete(self, heir: FoundCreature, found: Findings, depth: int) -> None:
        """Fill in a creature. One that is left without hit points for want of a base loses all its fields."""
        inheritance = heir.inheritance
        if not inheritance:
            return
        heir.inheritance = None  # So that a circle of bases ends.
        for name in reversed(inheritance.bases):
            base = self._base(name, heir, found, depth)
            if base:
                heir.fields = _inherited(base, heir.fields, inheritance)
                continue
            missing = f"{cite(name)}, which is not in this import or the library"
            if "hp" not in heir.fields:
                message = f"Passed over {cite(heir.name)}. It builds on {missing}. Import that first."
                found.warn(heir.location, message)
                heir.fields = {}
                return
            found.warn(heir.location, f"{cite(heir.name)} has only its own lines. It builds on {missing}.")

    def _base(self, name: str, heir: FoundCreature, own_file: Findings, depth: int) -> Record:
        """Return the fields of the creature called `name`, or none."""
        namesakes = [pair for pair in self._by_name.get(fold(name), ()) if pair[0] is not heir]
        if namesakes and depth < limits.NESTING:
            base, found = min(namesakes, key=lambda pair: pair[1] is not own_file)
            self.complete(base, found, depth + 1)
            return base.fields
        for item in self._library_index.called(name):
            if as_text(item.file.source) not in self._sources:  # Or else it is about to be replaced.
                return as_record(item.file.record("creatures", item.name))
        return {}


def _inherited(base: Record, own: Creature, inheritance: Inheritance) -> Creature:
    """Return a base's fields with an heir's own on top, less the actions and counters that the heir has lost."""
    fields = overlaid(base, own)
    if "hp" in own and "hit_dice" not in own:
        fields.pop("hit_dice", None)
    base_notes = as_text(base.get("notes"))
    notes = _merged_notes(base_notes, as_text(own.get("notes")), inheritance)
    fields["notes"] = notes
    actions = _without_lost(fields.pop("actions", None), base_notes, notes)
    if actions:
        fields["actions"] = actions
    counters = _without_lost(fields.pop("counters", None), base_notes, notes)
    if counters:
        fields["counters"] = counters
    return fields


def _without_lost(records: object, base_notes: str, notes: str) -> Record:
    """Return actions or counters, less those that the base's notes told of and the merged notes do not."""
    return {
        name: record
        for name, record in as_record(records).items()
        if _tells_of(notes, name) or not _tells_of(base_notes, name)
    }


def _tells_of(notes: str, feature: str) -> bool:
    """Say whether a line of some notes begins with a feature's name."""
    start = rf"^(?:[CR]: )?{re.escape(feature)}(?:[.:]| [(+]|$)"
    return bool(re.search(start, notes, re.IGNORECASE | re.MULTILINE))


def _merged_notes(base_notes: str, own_notes: str, inheritance: Inheritance) -> str:
    """Return a base's stat block, in which an heir's lines and sections have replaced its own."""
    sections = {
        heading: [line for line in lines if not any(_tells_of(line, name) for name in inheritance.removed)]
        for heading, lines in _sections(base_notes).items()
    }
    for heading, lines in _sections(own_notes).items():
        if heading == _TOP:
            sections[_TOP] = _merged_top(sections[_TOP], lines)
        elif heading in inheritance.extended:
            sections.setdefault(heading, []).extend(lines)
        else:
            sections[heading] = lines
    paragraphs = ["\n".join([heading, *lines]) for heading, lines in sections.items() if lines]
    return "\n\n".join(paragraphs).strip()


def _sections(notes: str) -> dict[str, list[str]]:
    """Return the lines of some notes by their headings, each of which follows an empty line."""
    sections: dict[str, list[str]] = {_TOP: []}
    for position, paragraph in enumerate(filter(None, notes.split("\n\n"))):
        first, *rest = paragraph.split("\n")
        is_heading = bool(rest) and (position > 0 or first.endswith(("Traits", "ctions")))
        if is_heading:
            sections.setdefault(first, []).extend(rest)
        else:
            sections[_TOP] += [first, *rest]
    return sections


def _merged_top(base_lines: Sequence[str], own_lines: Sequence[str]) -> list[str]:
    """Put each of an heir's lines in the place of the base's that has its label, or else at the end."""
    lines = list(base_lines)
    positions = {_LABEL.findall(line)[0]: position for position, line in reversed(list(enumerate(lines)))}
    for line in own_lines:
        position = positions.pop(_LABEL.findall(line)[0], None)
        if position is None:
            lines.append(line)
        else:
            lines[position] = line
    return lines

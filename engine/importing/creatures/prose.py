"""Keeps what a note says around its stat blocks, in the notes of the creatures that it is about."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from engine.base.text import fold
from engine.importing.creatures.note_lines import note_lines
from engine.importing.creatures.wording import joined
from engine.importing.findings import Findings, FoundCreature
from engine.importing.markup import plain_text
from engine.importing.outline import Block

# A note with one creature is all about it, unless it has more prose than this, as an adventure does.
_MOST_CHARACTERS = 20_000
_PROPERTY = re.compile(r"^([^\s:#-][^:\n]*):(.*(?:\n[ -] .*)*)", re.MULTILINE)
_BETWEEN_ITEMS = re.compile(r'\n *- |", *"')
# Properties that only tell Obsidian how to keep and show a note.
_VAULT_PROPERTIES = {"statblock", "cssclass", "cssclasses", "obsidianuimode", "created", "updated", "publish"}


def keep_prose(blocks: Sequence[Block], front_matter: str, found: Findings) -> list[Block]:
    """Add each block to the notes of the creature whose heading it is under. Return the others."""
    size = sum(len(line.text) for block in blocks for line in block.lines)
    if len(found.creatures) == 1 and size <= _MOST_CHARACTERS:
        _add_notes(found.creatures[0], blocks, front_matter)
        return []
    positions_by_heading = _positions_by_heading(found.creatures)
    blocks_by_position: dict[int, list[Block]] = {}
    passed_over = []
    for block in blocks:
        owners = [
            positions_by_heading[fold(title)]
            for title in block.headings
            if fold(title) in positions_by_heading
        ]
        if owners:
            blocks_by_position.setdefault(owners[0], []).append(block)
        else:
            passed_over.append(block)
    for position, own_blocks in blocks_by_position.items():
        _add_notes(found.creatures[position], own_blocks, "")
    return passed_over


def _positions_by_heading(creatures: Sequence[FoundCreature]) -> dict[str, int]:
    """Return which creature a heading is about: the one that it names, or the only one beneath it."""
    creatures_beneath = Counter(fold(title) for creature in creatures for title in creature.headings)
    positions = {
        fold(title): position
        for position, creature in enumerate(creatures)
        for title in creature.headings
        if creatures_beneath[fold(title)] == 1 and len(creatures) > 1
    }
    return positions | {fold(creature.name): position for position, creature in enumerate(creatures)}


def _add_notes(creature: FoundCreature, blocks: Sequence[Block], front_matter: str) -> None:
    notes = creature.fields.get("notes", "").strip()
    lines = list(note_lines(blocks))
    while lines and lines[-1].block.kind == "heading":
        lines.pop()  # It stood over the stat block or a table.
    prose = [line.words for line in lines if fold(line.words) != fold(creature.name)]
    prose += _new_properties(front_matter, f"{creature.name} {notes}")
    if prose:
        creature.fields["notes"] = "\n".join([notes, "", "From the note", *prose]).strip()


def _new_properties(front_matter: str, already_said: str) -> Iterator[str]:
    """Yield the properties of a note that have a word or a number which its stat block has not."""
    known_words = set(re.findall(r"\w+", already_said.lower()))
    for key, value in _PROPERTY.findall(front_matter):
        is_new = not known_words.issuperset(re.findall(r"\w+", value.lower()))
        if is_new and key.lower() not in _VAULT_PROPERTIES:
            items = [plain_text(item).strip("\"'[]") for item in _BETWEEN_ITEMS.split(value)]
            yield f"{key}: {joined(', ', items)}"

"""Markdown: tables and lists among prose, stat blocks, and Fantasy Statblocks' fences."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from engine.base.errors import Refusal
from engine.base.text import cite
from engine.importing.findings import Findings, FoundTable
from engine.importing.formats.lists import Line, is_numbered, is_prose, read_list
from engine.importing.formats.monsters import add_monster
from engine.importing.grids import Cell, read_grid, titled
from engine.importing.markup import one_line, plain_text, row_text
from engine.importing.outline import Block, blocks_in, cells_in, is_rule
from engine.importing.source import MOST_ITEMS, Source, front_matter
from engine.importing.table_dice import dice_in, without_dice
from engine.importing.written_creatures import read_stat_blocks

LOOKS_FOR = "Markdown's tables, lists and stat blocks"

_SIGNS = re.compile(
    r"^[> \t]*+(?:#{1,6} +\w|#{1,6} +[*_\[]|```|~~~|\^[\w-]+$|\|? *+:?-+:? *+\|[-|: \t]*+$"
    r"|[-* ]*+(?:Hit Points[:.* ]++|HP[:.]?\*\*[: ]*+)[0-9])|^[-*+0-9].*?(?:\]\(|\[\[|\*\*|`dice)",
    re.MULTILINE,
)
_ROW = re.compile(r"^[> \t]*+(?:\|(?![-|: \t]*+$)|[-*+] |[0-9]++[.)] |[0-9]++[-–0-9]*+ *+\|)", re.MULTILINE)
_CAPTION = re.compile(r"([*_]{1,3})[^*_]{1,100}\1:?|Table ?[:–—-].{1,100}|\[![\w-]+\][-+]? .{1,100}")
_CAPTION_START = re.compile(r"^(?:Table(?: [0-9.–-]+)? ?[:–—-]|\[![\w-]+\][-+]?) *")
_TITLE = re.compile(r"^(?:title|name): *[\"']?(.+?)[\"']? *$", re.MULTILINE)


def recognises(source: Source) -> bool:
    return source.data is None and bool(front_matter(source.text) or _SIGNS.search(source.text))


def read(source: Source, found: Findings) -> None:
    # Counted roughly and first, because parsing that many would take long. Headers are counted too.
    rows = sum(1 for _ in islice(_ROW.finditer(source.text), 2 * MOST_ITEMS))
    source.check(rows - len(re.findall(r"-\s*+\|\s*+\n", source.text)), "rows")
    blocks = blocks_in(source.text)
    matter = front_matter(source.text)
    title = match[1] if (match := _TITLE.search(matter)) else ""
    if re.search(r"^statblock: *(?:true|yes)", matter, re.MULTILINE):
        _read_yaml(matter, 1, title or source.stem, (), found)
    for block in blocks:
        if block.kind == "fence" and block.name == "statblock":
            text = "\n".join(text for _, text in block.lines)
            _read_yaml(text, block.line, (*block.headings, title or source.stem)[0], block.headings, found)
    in_creatures = {line for span in read_stat_blocks(blocks, title or source.stem, found) for line in span}
    for position, block in enumerate(blocks):
        found.progress(position / len(blocks))
        if block.kind != "table":
            continue
        is_for_rolling = _read_table(block, _template(blocks, position, title), found)
        if not is_for_rolling and block.line not in in_creatures:
            found.warn(block.line, "Passed over a table that is not for rolling: it has no column of rolls.")
    only_lists = not found.tables and not found.creatures and all(block.kind != "table" for block in blocks)
    for position, block in enumerate(blocks):
        if block.kind in ("list", "text") and block.line not in in_creatures:
            _read_lines(block, _template(blocks, position, title), only_lists, found)


def _read_yaml(text: str, line: int, name: str, above: Sequence[str], found: Findings) -> None:
    from engine.base.yaml_text import Forbidden, load_yaml

    try:
        record = load_yaml(text, line)
    except Forbidden as refusal:
        raise found.source.refusal(str(refusal)) from None
    except Refusal as refusal:
        found.warn(line, f"Passed over a stat block. See {refusal}")
        return
    if not isinstance(record, Mapping):
        found.warn(line, "Passed over a stat block that has no keys.")
    elif "hp" not in record and (
        other := record.get("monster") or record.get("creature") or record.get("extends")
    ):
        found.warn(line, f"Passed over a stat block that only refers to {cite(other)}.")
    else:
        add_monster({"name": name, **record}, line, found, above)


def _template(blocks: Sequence[Block], position: int, title: str) -> FoundTable:
    """Return an empty table with the name and the die that a block gets from what stands above it."""
    block = blocks[position]
    name, *above = [*map(without_dice, block.headings), title]
    table = FoundTable(block.line, [], name, above, hint=dice_in(block.headings[0]) if block.headings else "")
    if position and blocks[position - 1].kind == "text":
        last = blocks[position - 1].lines[-1][1]
        table.hint = dice_in(last) or table.hint
        if _CAPTION.fullmatch(last) and not plain_text(last).endswith((".", "?")):
            table = titled(table, _CAPTION_START.sub("", plain_text(last)))
    if block.name:
        table = replace(table, name=block.name, above=[table.name, *table.above], key=block.name)
    return table


def _read_table(block: Block, template: FoundTable, found: Findings) -> bool:
    stem = found.source.stem
    rows = [
        [Cell(number, plain_text(text), row_text(text, stem)) for text in cells_in(row)]
        for number, row in block.lines
        if not is_rule(row)
    ]
    return read_grid(rows, template, found, among_prose=True)


def _read_lines(block: Block, template: FoundTable, only_lists: bool, found: Findings) -> None:
    """Beside tables or creatures, a list is prose unless it has a block's name, or a die that counts its items."""
    lines = [Line(number, one_line(text)) for number, text in block.lines]
    numbered = is_numbered(lines)
    is_plain = (
        only_lists
        and not is_prose(lines)
        and not any(line.text.endswith(".") or ":" in line.text for line in lines)
    )
    if len(lines) < 2 or not (block.kind == "list" or numbered or is_plain):
        return
    has_ranges = numbered and any(re.match(r"\W*[0-9]+[-–][0-9]", line.text) for line in lines)
    if only_lists or template.key or has_ranges or template.hint.removeprefix("1") == f"d{len(lines)}":
        read_list(lines, template, found, partial(row_text, stem=found.source.stem))
    elif numbered:
        found.warn(block.line, "Passed over a numbered list. To have it as a table, name its die above it.")

"""Markdown: tables and lists among prose, stat blocks, and Fantasy Statblocks' fences."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from engine.base.text import count
from engine.importing.creatures.prose import keep_prose
from engine.importing.creatures.written import mentions_hit_points, read_written_creatures
from engine.importing.findings import Findings, FoundTable
from engine.importing.formats.fantasy_statblocks import read_statblocks
from engine.importing.formats.separated import is_surely_separated
from engine.importing.import_file import ImportFile, yaml_front_matter
from engine.importing.markup import one_line, plain_text
from engine.importing.outline import Block, blocks_in, cells_in, is_rule
from engine.importing.tables.cells import Cell
from engine.importing.tables.dice import dice_in, is_die_of, with_title, without_dice
from engine.importing.tables.grids import read_grid
from engine.importing.tables.layouts import only_column
from engine.importing.tables.lines import SourceLine, are_numbered, are_prose, counts_on
from engine.importing.tables.lists import read_list
from engine.importing.tables.row_text import column_key, columns_drawn_on, row_from_markdown
from engine.importing.tables.weights import heads_weights
from engine.model.tables import runs_in

LOOKS_FOR = "Markdown's tables, lists and stat blocks"

_DASHES_BELOW_A_HEADER = r"\|? *+:?-++:? *+\|[-|: \t]*+$"
_HIT_POINTS = r"[-* ]*+(?:Hit Points[:.* ]++|HP[:.]?\*\*[: ]*+)[0-9]"
_SURE_SIGNS = re.compile(
    rf"^[> \t]*+(?:```|~~~|\[!|\^[\w-]++$|{_DASHES_BELOW_A_HEADER}|{_HIT_POINTS})", re.MULTILINE
)
# A heading, a link, bold or a roll, any of which a spreadsheet may have too.
_LIKELY_SIGNS = re.compile(r"^[> \t]*+#{1,6} ++[\w*\[]|\]\(|\[\[|\*\*|`dice", re.MULTILINE)

# For counting roughly, before the note is parsed.
_TABLE = re.compile(rf"^[> \t]*+{_DASHES_BELOW_A_HEADER}", re.MULTILINE)
_ROW = re.compile(r"^[> \t]*+(?:\|(?![-|: \t]*+$)|[-*+] |[0-9]++[.)] |[0-9]++[-–0-9]*+ *+\|)", re.MULTILINE)
_CREATURE = re.compile(
    r"^[-*> \t]*+(?:(?:Hit Points|HP)[:.* ]++[0-9]|```statblock|[0-9]++ HP,)", re.MULTILINE
)

_CAPTION = re.compile(r"([*_]{1,3})[^*_]{1,100}\1:?|Table ?[:–—-].{1,100}|\[![\w-]+\][-+]? .{1,100}")
_CAPTION_START = re.compile(r"^(?:Table(?: [0-9.–-]+)? ?[:–—-]|\[![\w-]+\][-+]?) *")
_TITLE_PROPERTY = re.compile(r"^(?:title|name): *[\"']?(.+?)[\"']? *$", re.MULTILINE)
_STARTS_WITH_A_RANGE = re.compile(r"\W*[0-9]+[-–][0-9]")


def recognises(file: ImportFile) -> bool:
    if file.data is not None:
        return False
    if yaml_front_matter(file.text) or _SURE_SIGNS.search(file.text):
        return True
    return bool(_LIKELY_SIGNS.search(file.text)) and not is_surely_separated(file)


def read(file: ImportFile, found: Findings) -> None:
    file.check_matches(_TABLE, "tables")
    file.check_matches(_ROW, "rows", spare=len(_TABLE.findall(file.text)))  # Each table has a header.
    file.check_matches(_CREATURE, "creatures")
    blocks = _with_rows_together(blocks_in(file.text))
    matter = yaml_front_matter(file.text)
    title = _title_in(matter)
    read_statblocks(blocks, matter, title or file.stem, found)
    creature_lines = read_written_creatures(blocks, title or file.stem, found)
    without_tables = _read_tables(blocks, title, creature_lines, found)
    unused = [block for block in without_tables if block.first_line not in creature_lines]
    if found.creatures:
        unused = keep_prose(unused, matter, found)
    _warn_of_unused(unused, found)
    for block in blocks:
        if block.kind == "fence" and block.language != "statblock" and mentions_hit_points(block):
            found.warn(block.first_line, "Passed over what may be a creature, in a block of code.")


def _warn_of_unused(unused: Sequence[Block], found: Findings) -> None:
    """Name the tables that were passed over, and in a bestiary the prose. Around random tables, prose is expected."""
    prose = [line for block in unused if block.kind in ("text", "list") for line in block.lines]
    if prose and found.creatures and not found.tables:
        amount = count(len(prose), "line")
        found.warn(prose[0].number, f"Passed over {amount}, from here on, under no creature's heading.")
    for block in unused:
        if block.kind == "table":
            message = "Passed over a table that is not for rolling: it has no column of rolls."
            if any(heads_weights(plain_text(cell)) for cell in cells_in(block.lines[0].text)):
                message += " To draw by its weights, call their column Chance."
            found.warn(block.first_line, message)


def _read_tables(
    blocks: Sequence[Block], note_title: str, creature_lines: set[int], found: Findings
) -> list[Block]:
    """Add the random tables in a note's tables, and then those in its lists. Return the blocks that had none."""
    table_positions = [position for position, block in enumerate(blocks) if block.kind == "table"]
    columns = columns_drawn_on(found.file.text, found.file.stem)
    used = set()
    for position in found.with_progress(table_positions):
        if _read_table(blocks[position], _template(blocks, position, note_title), columns, found):
            used.add(position)
    has_only_lists = not table_positions and not found.creatures
    for position, block in enumerate(blocks):
        if block.kind not in ("list", "text") or block.first_line in creature_lines:
            continue
        if _read_list(block, _template(blocks, position, note_title), has_only_lists, found):
            used.add(position)
    return [block for position, block in enumerate(blocks) if position not in used]


def _title_in(matter: str) -> str:
    """Return the title in a note's front matter, if there is one."""
    title = _TITLE_PROPERTY.search(matter)
    return title[1] if title else ""


def _with_rows_together(blocks: Sequence[Block]) -> list[Block]:
    """Join what Markdown parts: a table with an empty line in it, or a list with a range such as "2-3."."""
    joined: list[Block] = []
    for block in blocks:
        if joined and _carries_on(joined[-1], block):
            joined[-1].lines += block.lines
            joined[-1].name = block.name
        else:
            joined.append(block)
    return joined


def _carries_on(earlier: Block, later: Block) -> bool:
    """Say whether the rolls of one block follow on from those of the block above it."""
    last_text = earlier.lines[-1].text
    if earlier.kind == later.kind == "table":
        first_cells = [_first_cell(row.text) for row in later.lines[:4]]
        return counts_on(_first_cell(last_text), next(filter(runs_in, first_cells), ""))
    return {earlier.kind, later.kind} <= {"text", "list"} and counts_on(last_text, later.lines[0].text)


def _first_cell(row: str) -> str:
    return plain_text(row.removeprefix("|").partition("|")[0])


def _template(blocks: Sequence[Block], position: int, note_title: str) -> FoundTable:
    """Return an empty table with the name and the die that a block gets from what stands above it."""
    block = blocks[position]
    name, *headings = [*map(without_dice, block.headings), note_title]
    table = FoundTable(block.first_line, [], name, headings)
    if block.headings:
        table.mentioned_dice = dice_in(block.headings[0])
    if position > 0 and blocks[position - 1].kind == "text":
        line_above = blocks[position - 1].lines[-1].text
        table.mentioned_dice = dice_in(line_above) or table.mentioned_dice
        if _is_caption(line_above):
            table = with_title(table, _CAPTION_START.sub("", plain_text(line_above)))
    if block.name:
        table = replace(
            table, name=block.name, headings=[table.name, *table.headings], key=block.name.lower()
        )
    return table


def _is_caption(markdown: str) -> bool:
    return bool(_CAPTION.fullmatch(markdown)) and not plain_text(markdown).endswith((".", "?"))


def _read_table(
    block: Block, template: FoundTable, columns: Mapping[str, list[str]], found: Findings
) -> bool:
    """Add the random tables in a table of Markdown, and one for each of its `columns` that is drawn on alone.

    Say whether it had any.
    """
    note = found.file.stem
    grid = [
        [Cell(row.number, plain_text(cell), row_from_markdown(cell, note)) for cell in cells_in(row.text)]
        for row in block.lines
        if not is_rule(row.text)
    ]
    had_a_table = read_grid(grid, template, found, among_prose=True)
    for label in columns.get(template.key, ()):
        column = replace(template, name=f"{template.name} {label}", key=column_key(template.key, label))
        read_grid(only_column(grid, label), column, found, among_prose=True)
    return had_a_table


def _read_list(block: Block, template: FoundTable, has_only_lists: bool, found: Findings) -> bool:
    """Add a list or a run of lines as a table if it is for rolling, and say whether it was.

    Beside tables or creatures it has to show that: by ranges, a block's name, or a die that counts its items.
    """
    lines = [SourceLine(line.number, one_line(line.text)) for line in block.lines]
    is_numbered = are_numbered(lines)
    is_list = block.kind == "list" or is_numbered or (has_only_lists and _are_bare_items(lines))
    if len(lines) < 2 or not is_list:
        return False
    has_ranges = is_numbered and any(_STARTS_WITH_A_RANGE.match(line.text) for line in lines)
    if has_only_lists or has_ranges or template.key or is_die_of(template.mentioned_dice, len(lines)):
        read_list(lines, template, found, partial(row_from_markdown, own_note=found.file.stem))
        return True
    if is_numbered:
        message = "Passed over a numbered list. To have it as a table, name its die above it."
        found.warn(block.first_line, message)
    return False


def _are_bare_items(lines: Sequence[SourceLine]) -> bool:
    """Say whether a paragraph is a list without bullets, and not sentences or labelled values."""
    return not are_prose(lines) and not any(line.text.endswith(".") or ":" in line.text for line in lines)

"""Sets a page's Markdown into rows."""

import re
from collections.abc import Iterable, Iterator, Sequence

from markdown_it.tree import SyntaxTreeNode as Node

from engine.base.text import clean, fold
from engine.model.links import PICTURE
from engine.pages.front_matter import front_matter
from engine.pages.markdown import parse, parts_of
from engine.pages.secret_parts import Piece
from tui.rendering.links import CanFollow, link_style
from tui.rendering.rows import Row, Run, fit, pad_rows, rule, styled, styled_if, width_of, wrap

# Noncharacters, which stand at the ends of a secret inside a line while it is parsed.
_SECRET_START = "\ufdd0"
_SECRET_END = "\ufdd1"
_SECRET_MARK = re.compile(f"([{_SECRET_START}{_SECRET_END}])")
_EMPHASES = {"strong": "name", "em": "note", "s": "struck", "highlight": "highlight"}
_GUTTER = 2
_COLUMN_GAP = 2
# In characters. A part is a few dozen milliseconds' work, however dense.
_LENGTH_SET_AT_ONCE = 8_000
_PART_LENGTH = 2_000

# A row, and the line of the text that it comes from.
_SourcedRow = tuple[int, Row]


class SetPage:
    """A page at one width. `headings` has the row of each heading, by its folded text.

    A long page is set a part at a time, by `set_more`, until it `is_whole`.
    If any of it is secret, those lines have a bar beside them, and a secret inside a line has its own colour.
    """

    def __init__(self, pieces: Sequence[Piece], width: int, can_follow: CanFollow) -> None:
        self.rows: list[Row] = []
        self.headings: dict[str, int] = {}
        self._can_follow = can_follow
        self._is_inside_secret = False
        self._heading_lines: dict[str, int] = {}
        text, self._secret_lines = _marking_secrets(pieces)
        if self._secret_lines:
            width -= _GUTTER
        self._width = max(4, width)
        front = ""
        if 0 in self._secret_lines:
            front = front_matter(text)
        for line in front.strip().splitlines()[1:-1]:
            self._add((0, row) for row in wrap([(clean(line), "dim")], self._width))
        body = "\n" * front.count("\n") + text[len(front) :]
        part_length = _LENGTH_SET_AT_ONCE
        if len(body) > _LENGTH_SET_AT_ONCE:
            part_length = _PART_LENGTH
        self._parts = parts_of(body, part_length)
        self._next_part = next(self._parts, None)
        self.set_more()

    @property
    def is_whole(self) -> bool:
        return self._next_part is None

    def set_more(self) -> None:
        """Add the rows of the next part."""
        part = self._next_part
        self._next_part = next(self._parts, None)
        if not part:
            return
        if self.rows and part.text.startswith("\n"):
            self._add([(part.first_line or -1, ())])
        self._heading_lines = {}
        first_rows: dict[int, int] = {}
        for line, row in self._blocks(Node(parse(part.text)).children, self._width):
            if line >= part.repeated:
                first_rows.setdefault(line, len(self.rows))
                self._add([(part.first_line + line - part.repeated, row)])
        for name, line in self._heading_lines.items():
            self.headings.setdefault(name, first_rows.get(line, 0))

    def _add(self, rows: Iterable[_SourcedRow]) -> None:
        """Add rows, each after its gutter, which has a bar if its line is secret."""
        for line, row in rows:
            if line in self._secret_lines:
                row = [("▌ ", "bad"), *row]
            elif self._secret_lines:
                row = [("  ", ""), *row]
            self.rows.append(row)

    def _blocks(self, nodes: Sequence[Node], width: int, tight: bool = False) -> Iterator[_SourcedRow]:
        """Set blocks one below another, with an empty row between them unless they are `tight`."""
        before: Node | None = None
        for node in nodes:
            line = _first_line(node)
            if before and not tight and before.type not in ("heading", "callout_title"):
                yield line - 1, ()
            yield from self._block(node, line, width)
            before = node

    def _block(self, node: Node, line: int, width: int) -> Iterator[_SourcedRow]:
        match node.type:
            case "heading":
                yield from ((line, row) for row in self._heading(node, line, width))
            case "paragraph":
                for number, runs in enumerate(self._lines(node), line):
                    yield from ((number, row) for row in wrap(runs, width))
            case "blockquote":
                bar = ("│ ", node.meta.get("tone", "frame"))
                inner = self._blocks(node.children, max(4, width - 2))
                yield from ((number, [bar, *row]) for number, row in inner)
            case "callout_title":
                tone = node.parent.meta["tone"] if node.parent else ""
                yield from ((line, row) for row in wrap(styled(self._lines(node)[0], tone), width))
            case "footnote_reference":
                yield from self._item(f"[{clean(node.meta['label'])}] ", node, width)
            case "bullet_list" | "ordered_list":
                yield from self._list(node, width)
            case "fence":
                yield from self._code(node.content, line + 1, width)
            case "code_block":
                yield from self._code(node.content, line, width)
            case "table":
                yield from self._table(node, width)
            case "hr":
                yield line, rule((), width)

    def _heading(self, node: Node, line: int, width: int) -> list[Row]:
        """Set a heading, and note its line. One of the first two levels goes in a rule, if it fits."""
        runs = [run for runs in self._lines(node) for run in runs]
        self._heading_lines.setdefault(fold("".join(text for text, _ in runs)), line)
        title = styled(runs, "focus" if node.tag == "h1" else "rule")
        if node.tag in ("h1", "h2") and width_of(title) + 5 < width:
            return [rule(title, width)]
        return wrap(title, width)

    def _code(self, code: str, first_line: int, width: int) -> Iterator[_SourcedRow]:
        for line, text in enumerate(code.splitlines(), first_line):
            for row in wrap(self._runs(text.expandtabs(4), "code"), width):
                yield line, row

    def _list(self, node: Node, width: int) -> Iterator[_SourcedRow]:
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            bullet = f"{number}. " if node.type == "ordered_list" else "• "
            if node.type == "bullet_list" and item.attrs.get("class") == "task":
                bullet = ""  # Its box will do.
            yield from self._item(bullet, item, width)

    def _item(self, bullet: str, item: Node, width: int) -> Iterator[_SourcedRow]:
        for line, row in self._blocks(item.children, max(4, width - len(bullet)), tight=True):
            yield line, [(bullet, "label"), *row]
            bullet = " " * len(bullet)

    def _table(self, node: Node, width: int) -> Iterator[_SourcedRow]:
        """Set a table, with a rule under its first row. A cell that is wider than its column wraps."""
        row_nodes = [row for section in node.children for row in section.children]
        table = [[self._lines(cell)[0] for cell in row.children] for row in row_nodes]
        widths = _column_widths(table, width)
        for at, (row_node, cells) in enumerate(zip(row_nodes, table, strict=True)):
            line = _first_line(row_node)
            is_header = at == 0
            for row in _side_by_side([styled_if(is_header, cell, "name") for cell in cells], widths):
                yield line, row
            if is_header:
                yield line, rule((), min(width, sum(widths) + _COLUMN_GAP * (len(widths) - 1)))

    def _lines(self, block: Node) -> list[list[Run]]:
        """Return the runs of each line of a block."""
        lines: list[list[Run]] = [[]]
        self._inline(block, "", lines)
        return lines

    def _inline(self, node: Node, style: str, lines: list[list[Run]]) -> None:
        """Add the text of a node to the end of `lines`."""
        match node.type:
            case "softbreak" | "hardbreak":
                lines.append([])
            case "text":
                lines[-1] += self._runs(node.content, style)
            case "code_inline":
                lines[-1] += self._runs(node.content, f"{style} code")
            case "image":
                lines[-1] += self._runs(node.content or PICTURE, "dim")
            case "task":
                lines[-1].append(("[x] " if node.meta["is_done"] else "[ ] ", "label"))
            case "footnote_ref":
                lines[-1] += self._runs(f"[{node.meta['label']}]", "label")
            case "aside":
                lines[-1].append((" (", "dim"))
                for child in node.children:
                    self._inline(child, f"{style} dim", lines)
                lines[-1].append((")", "dim"))
            case "page_link":
                link = node.meta["link"]
                if self._can_follow(link):
                    style = f"{style} {link_style(link)}"
                lines[-1] += self._runs(node.content, style)
            case _:
                for child in node.children:
                    self._inline(child, f"{style} {_EMPHASES.get(node.type, '')}".strip(), lines)
                if node.type == "link" and node.markup != "autolink":
                    lines[-1].append((clean(f" ({node.attrs['href']})"), "dim"))

    def _runs(self, text: str, style: str) -> list[Run]:
        """Return text as runs, with whatever lies between the marks of a secret styled as one."""
        runs: list[Run] = []
        for part in _SECRET_MARK.split(text):
            if part in (_SECRET_START, _SECRET_END):
                self._is_inside_secret = part == _SECRET_START
            elif part:
                runs += styled_if(self._is_inside_secret, [(clean(part), style)], "secret")
        return runs


def _first_line(node: Node) -> int:
    return node.map[0] if node.map else 0


def _column_widths(table: Sequence[Sequence[Row]], width: int) -> list[int]:
    """Share a width among a table's columns. The widest give way first."""
    wanted = [max(map(width_of, column)) for column in zip(*table, strict=False)]
    room = width - _COLUMN_GAP * (len(wanted) - 1)
    limit = width
    while limit > 3 and sum(min(limit, size) for size in wanted) > room:
        limit -= 1
    return [min(limit, size) for size in wanted]


def _side_by_side(cells: Sequence[Row], widths: Sequence[int]) -> Iterator[Row]:
    """Yield the rows that one row of a table takes, once its cells are wrapped."""
    wrapped = [wrap(cell, width) for cell, width in zip(cells, widths, strict=False)]
    height = max(map(len, wrapped))
    for pieces in zip(*(pad_rows(cell, height) for cell in wrapped), strict=True):
        row: list[Run] = []
        for piece, width in zip(pieces, widths, strict=False):
            if row:
                row.append((" " * _COLUMN_GAP, ""))
            row += fit(piece, width)
        yield row


def _marking_secrets(pieces: Sequence[Piece]) -> tuple[str, set[int]]:
    """Return the text with the secrets inside lines marked, and the numbers of the lines that have any secret."""
    texts = ["\n", *(_SECRET_MARK.sub("", piece.text) for piece in pieces), "\n"]
    marked: list[str] = []
    secret_lines: set[int] = set()
    line_number = 0
    for piece, before, text, after in zip(pieces, texts, texts[1:], texts[2:], strict=False):
        if piece.is_secret:
            lines = text.split("\n")
            first, last = line_number, line_number + len(lines) - 1
            if not lines[0]:
                first += 1
            if not lines[-1]:
                last -= 1
            secret_lines.update(range(first, last + 1))
            text = _with_shared_lines_marked(text, before, after)
        marked.append(text)
        line_number += text.count("\n")
    return "".join(marked), secret_lines


def _with_shared_lines_marked(secret: str, before: str, after: str) -> str:
    """Put marks around a secret's first and last lines, if they also have text from before or after it."""
    lines = secret.split("\n")
    shared = set()
    if not before.endswith("\n"):
        shared.add(0)
    if not after.startswith("\n"):
        shared.add(len(lines) - 1)
    for at in shared:
        if lines[at]:
            lines[at] = f"{_SECRET_START}{lines[at]}{_SECRET_END}"
    return "\n".join(lines)

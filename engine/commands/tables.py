"""Random tables, and drawing from them."""

from bisect import bisect_right
from dataclasses import replace

from engine.api.declarations import DICE, Arg
from engine.api.kinds import Args, Text
from engine.api.pools import Formula, Result
from engine.api.scene import Private, show_sum
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import advice, cite, count, fold
from engine.dice.parser import looks_like_dice, parse
from engine.model.campaign import Tree
from engine.model.tables import BRACES, rows_of, table_holes
from engine.parsing.common_kinds import RecordName
from engine.runtime.draft import Draft
from engine.storage.faults import Keys, table_at
from engine.storage.records import RecordKind, Source

_line = Text(limits.LINE).read


def _read(value: object, where: str, source: Source) -> Tree:
    faults = source.faults
    keys = Keys(value, where, ("dice", "rows", "entries"), faults)
    errors = len(faults.found)
    if ("entries" in keys.values) == ("rows" in keys.values):
        faults.error(where, 'Give either entries = ["...", "..."], or dice and rows.')
        return {}
    if "entries" in keys.values:
        return {"entries": keys.get("entries", _entries) or []} | keys.extra
    # Not by `keys.table`, to which the rows "1-2" and "12" would be one key.
    rows = table_at(keys.values["rows"], keys.at("rows"), faults, among=())
    table = {
        "dice": keys.get("dice", _line, required=True),
        "rows": {key: faults.read(f"{where}.rows.{key}", _line, text) or "" for key, text in rows.items()},
    }
    if len(faults.found) == errors:
        for hole in faults.read(where, table_holes, table) or ():
            faults.error(f"{where}.rows", f"The rows do not fit {table['dice']}: {hole}.")
    return table | keys.extra


def _entries(value: object) -> list[str]:
    if not isinstance(value, list) or not value:
        raise Refusal('This should be a list of texts: ["...", "..."]')
    return [_line(text) for text in value]


def _texts(table: Tree) -> list[str]:
    return list(table.get("entries") or table.get("rows", {}).values())


def _check_braces(tables: Tree, source: Source) -> None:
    names = {fold(name) for name in tables}
    for name, table in tables.items():
        for text in _texts(table):
            for inside in filter(None, BRACES.findall(text)):
                if fold(inside) not in names and not looks_like_dice(inside):
                    source.faults.warn(f"tables.{name}", f"{{{inside}}} is neither dice nor a table.")


TABLES = RecordKind(
    "tables",
    "table",
    _read,
    shown=False,
    summary=lambda table: count(len(_texts(table)), "row"),
    words=lambda table: "\n".join(_texts(table)),
    check=_check_braces,
    reserved=True,
)


@TABLES.command(
    "draw",
    "Roll on a random table",
    Arg("table", RecordName(TABLES), "A table of the campaign"),
    DICE,
)
def draw(draft: Draft, args: Args) -> None:
    drawing = _Drawing(draft)
    table = drawing.table(args["table"])
    if draft.counting:
        draft.roll([table.dice], lambda total: Result(total, table.row(total)))
    thrown = draft.throw(table.dice, secret=True)
    text = drawing.fill(table.row(thrown.value), depth=1)
    working = show_sum(None, thrown.shown, (), thrown.value)
    draft.say(Private(None, (Span(args["table"], "name"), " · ", working)))
    draft.say(Span(text or "(nothing)", "total"))
    draft.record({"roll": thrown.value}, outcome=text)


class _Table:
    def __init__(self, name: str, tree: Tree) -> None:
        notation, rows = rows_of(tree)
        self.name, self.dice, self.rows = name, Formula(parse(notation)), sorted(rows)

    def row(self, total: int) -> str:
        at = bisect_right(self.rows, total, key=lambda row: row.low) - 1
        if at < 0 or total > self.rows[at].high:
            raise Refusal(f"The table {self.name} has no row for {total}. Add one in the campaign file.")
        return self.rows[at].text


class _Drawing:
    """Fills in the braces of a row. These further dice are never typed."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.tables: Tree = TABLES.of(draft.campaign)
        self.draws = 1
        self.length = 0
        self._names = {fold(name): name for name in self.tables}
        self._read: dict[str, _Table] = {}

    def table(self, name: str) -> _Table:
        if name not in self._read:
            self._read[name] = _Table(name, self.tables[name])
        return self._read[name]

    def fill(self, text: str, depth: int) -> str:
        self.length += len(text)
        if depth > limits.NESTING:
            raise Refusal(f"Tables nest at most {limits.NESTING} deep. Does one draw from itself?")
        if self.length > limits.LINE * 10:
            raise Refusal(f"A draw makes at most {limits.LINE * 10:,} characters of text.")
        return BRACES.sub(lambda match: match[0][0] if match[1] is None else self.draw(match[1], depth), text)

    def draw(self, inside: str, depth: int) -> str:
        self.draws += 1
        if self.draws > limits.DRAWS:
            raise Refusal(f"One command makes at most {limits.DRAWS:,} draws.")
        if name := self._names.get(fold(inside)):
            table = self.table(name)
            return self.fill(table.row(self.roll(table.dice)), depth + 1)
        if not looks_like_dice(inside) or "@" in inside:
            raise Refusal(f"There is no table {cite(inside)}. {advice(inside, self.tables)}")
        return str(self.roll(Formula(inside)))

    def roll(self, dice: Formula) -> int:
        return int(self.draft.throw(replace(dice, key="nested"), secret=True).value)

"""Random tables: making one, drawing from it, and importing them."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from engine.api.declarations import DICE, MOD, Arg, Keyword
from engine.api.kinds import Args, Flag, Text
from engine.api.pools import Formula, Result
from engine.api.scene import Private, show_sum
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span, Spans
from engine.base.text import clean, count, find, quote
from engine.commands.catalogue import Catalogue, CatalogueName, Listed, flag_after_name, library_of
from engine.commands.characters import roll_count
from engine.commands.drawing import NOTHING, Deck, Drawing, ready_to_roll
from engine.dice.budget import Budget
from engine.dice.parser import looks_like_dice
from engine.log.replies import Reply, Request
from engine.model.tables import BRACES, TableRecord
from engine.model.trees import as_data
from engine.parsing.common_kinds import Notation, Verbatim, Words
from engine.runtime.draft import Draft
from engine.storage.campaign.faults import Faults
from engine.storage.campaign.records import ReadingContext, RecordKind
from engine.storage.campaign.table_reader import read_rows, read_table, texts_of
from engine.storage.toml.decoding import read_toml

# A table with an error is kept as whatever was written, and refused only when it is drawn on.
StoredTable = TableRecord | Mapping[str, object] | Sequence[object] | float


def _read(value: object, where: str, context: ReadingContext) -> StoredTable:
    written: StoredTable = as_data(value)
    if written == {}:
        context.faults.warn(where, "This table is empty. Give it entries, or dice and rows.")
    return read_rows(value, where, Faults(context.faults.path)) or written


def _warn_of_faults(tables: Mapping[str, StoredTable], context: ReadingContext) -> None:
    budget = Budget()
    for name, table in tables.items():
        trial = Faults(context.faults.path)
        read_table(table, f"tables.{name}", trial, budget)
        context.faults.found += [fault for fault in trial.found if fault.is_warning]
        for fault in trial.found:
            if not fault.is_warning:
                context.faults.warn(fault.where, fault.message)


@cache
def _bundled() -> Mapping[str, TableRecord]:
    return read_toml(Path(__file__).with_name("bundled_tables.toml"))


TABLES: RecordKind[StoredTable] = RecordKind(
    "tables",
    "table",
    _read,
    shown=False,
    summary=lambda table: count(len(texts_of(table)), "row"),
    words=lambda table: "\n".join(texts_of(table)),
    in_library=True,
    of_ruleset=lambda ruleset: ruleset.tables,
    bundled=_bundled,
    check=_warn_of_faults,
    reserved=True,
)


def check_braces(draft: Draft, faults: Faults) -> None:
    """Warn of braces that name nothing. Where there is a library they may name one of its tables, unread."""
    catalogue = Catalogue(draft, TABLES)
    for name, table in TABLES.of(draft.campaign).items():
        for text in texts_of(table):
            for inside in filter(None, BRACES.findall(text)):
                if catalogue.own(inside) or looks_like_dice(inside) or find(inside, _bundled()):
                    continue
                if library_of(draft).exists():
                    return
                faults.warn(f"tables.{name}", f"{{{inside}}} is neither dice nor a table.")


def table_lines(listed: Listed, most: int | None = None) -> list[Spans]:
    """Write a table out, or its first `most` rows."""
    table = ready_to_roll(listed)
    rows = table.rows[:most]
    lines: list[Spans] = [(Span(listed.name, "name"), Span(f" · {table.dice.text}", "dim"))]
    if isinstance(table.about, str):
        lines.append((Span(clean(table.about), "dim"),))
    width = max(len(row.key) for row in rows)
    lines += [(Span(f"{row.key:>{width}}  ", "die"), Span(row.text)) for row in rows]
    if len(rows) < len(table.rows):
        lines.append((Span(f"…and {count(len(table.rows) - len(rows), 'more row')}", "dim"),))
    return lines


@TABLES.command(
    "draw",
    "Roll on a random table, or list the tables",
    Arg(
        "table",
        CatalogueName(of=TABLES),
        "A table of yours, or names, trait, weather, complication, or yes or no",
        optional=True,
    ),
    MOD,
    Keyword("count", Notation(), "How many times: a number, or dice", label="N"),
    Keyword("unique", flag_after_name(TABLES), "Draw no row twice"),
    DICE,
    rehearsed=True,
    leads_to_roll=True,
    synonyms="random generate generator improvise oracle name names npc stranger trait weather complication yes no",
)
def draw(draft: Draft, args: Args) -> None:
    catalogue, bonus = Catalogue(draft, TABLES), args["mod"]
    if not args["table"]:
        if draft.counting:
            raise Refusal("Say which table, as in: odds draw weather")
        how = f"Type {draft.verb('table')} NAME ROW | ROW, or {draft.verb('import')} FILE."
        draft.answer = catalogue.listing(how)
        return
    drawing = Drawing(draft, catalogue, args["unique"])
    deck = drawing.deck(catalogue.find(args["table"], draw))
    if draft.counting:
        draft.roll([Formula(deck.table.dice)], lambda roll: _row_for_odds(deck, roll + bonus, bool(bonus)))
    # Where a ruleset's roll draws, `dice=` is that roll's.
    key = "table-dice" if draft.is_for_ruleset else "dice"
    times = 1
    if args["count"]:
        times = roll_count(draft, args["count"], deck.name)
    draws = list(drawing.draw(deck, times, bonus, key))
    for drawn in draws:
        working = show_sum(None, drawn.thrown.shown, [("mod", bonus)], drawn.total)
        draft.say(Private(None, (Span(deck.name, "name"), " · ", working)))
        if drawn.text is not None:
            draft.say(Span(drawn.text or NOTHING, "total"))
    for gap in drawing.gaps:
        draft.report.say_to_gm(Span(gap, "mixed"))
    texts = [drawn.text for drawn in draws if drawn.text]
    if not draft.is_for_ruleset:
        from engine.commands.loot import offer_loot

        offer_loot(draft, "; ".join(texts))
    details = {
        "roll": draws[0].total if draws else None,
        "rolls": [drawn.total for drawn in draws],
        "results": texts,
    }
    draft.record(details, outcome="; ".join(texts))


def _row_for_odds(deck: Deck, total: int, or_nearest: bool) -> Result:
    text = deck.text_at(total, or_nearest)
    if text is None:
        return Result(total, "(no row)")
    return Result(total, text)


@TABLES.command(
    "table",
    "Make a table of equally likely rows, or show one",
    Arg("name", Text(3 * limits.NAME), "What to call it"),
    Arg("rows", Verbatim(), "The rows, with | between them", optional=True, label="ROW | ROW..."),
)
def table(draft: Draft, args: Args) -> None:
    catalogue, rows = Catalogue(draft, TABLES), args["rows"] or ""
    if "|" not in rows:
        try:
            listed = catalogue.find(f"{args['name']} {rows}".strip())
        except Refusal as refusal:
            raise Refusal(
                f"{refusal} To make one: {draft.verb('table')} {quote(args['name'])} ROW | ROW"
            ) from None
        draft.answer = Reply(title=listed.name, lines=table_lines(listed))
        return
    entries = [clean(row).strip() for row in rows.split("|") if clean(row).strip()]
    if not entries:
        raise Refusal("A table needs a row.")
    name = TABLES.spelling(draft.campaign, Text().read(args["name"]))
    verb = "Replaced" if name in TABLES.of(draft.campaign) else "Made"
    draft.put_record(TABLES, name, {"entries": entries})
    draft.report.say_to_gm(f"{verb} the table ", Span(name, "name"), f": {count(len(entries), 'row')}")


@TABLES.command(
    "import",
    "Bring the tables and creatures of a file into the library",
    Arg("file", Words(limits.LINE), "Markdown, CSV, text, JSON or YAML"),
    Keyword("name", Text(), "What to call the table, if the file has only one"),
    Keyword("replace", Flag(), "Import over an earlier import of the same file"),
    role="host",
    synonyms="load bestiary monsters",
)
def import_file(draft: Draft, args: Args) -> None:
    draft.answer = Request("import", args)

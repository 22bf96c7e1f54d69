"""Help, written from the declarations."""

from collections.abc import Iterable

from engine.api.declarations import Command
from engine.api.ruleset import Condition
from engine.base.lines import Span, Spans
from engine.base.text import clean
from engine.model.seats import Seat
from engine.parsing.usage import allowed, spelled, usage
from engine.runtime.draft import Draft
from engine.runtime.verbs import macro_text

_VERB_WIDTH = 14
_WIDEST_TERM = 30


def command_help(command: Command, seat: Seat) -> list[Spans]:
    """Return one command's usage, its purpose, and the meaning of each argument."""
    rows = [(spelled(argument), argument.help) for argument in allowed(command, seat) if argument.help]
    rows += [(word, f"The same as {meaning}") for word, meaning in command.shorthands.items()]
    return [(Span(usage(command, seat), "name"),), (Span(command.help),), *columns(rows)]


def command_list(draft: Draft) -> list[Spans]:
    """Return the commands that this seat may use, by family, and then the macros."""
    families: dict[str, list[tuple[str, str]]] = {}
    for command in draft.allowed_commands:
        family = command.family or draft.ruleset.title
        families.setdefault(family, []).append((command.name, command.help))
    if draft.macros:
        families["Macros"] = [(name, macro_text(macro)) for name, macro in draft.macros.items()]
    lines: list[Spans] = []
    for title, rows in families.items():
        lines += [(Span(clean(title), "rule"),), *columns(rows, _VERB_WIDTH)]
    return [*lines, (), (Span("For a command's arguments, type help and its name.", "dim"),)]


def ruleset_help(draft: Draft) -> list[Spans]:
    """Return the ruleset's description, commands and options. The game master is told if it is missing."""
    ruleset = draft.ruleset
    about = ruleset.help
    if draft.seat.is_gm:
        about = draft.registry.missing.get(ruleset.name) or about
    lines: list[Spans] = [(Span(clean(ruleset.title), "rule"),), (Span(clean(about)),)]
    commands = [command for command in ruleset.commands if draft.seat.may(command.role)]
    lines += columns((usage(command, draft.seat, brief=True), command.help) for command in commands)
    if ruleset.conditions:
        lines += [(Span("Conditions", "rule"),), *condition_help(ruleset.conditions)]
    if ruleset.options:
        values = (
            (f"{option.name}={option.kind.show(draft.options[option.name])}", option.help)
            for option in ruleset.options
        )
        lines += [(Span("Options", "rule"),), *columns(values)]
    return lines


def condition_help(conditions: Iterable[Condition]) -> list[Spans]:
    """Return each condition's name as it is typed, and what it means."""
    return columns(sorted((f"{each.name} N" if each.most else each.name, each.help) for each in conditions))


def columns(rows: Iterable[tuple[str, str]], least: int = 0) -> list[Spans]:
    """Line up terms and their meanings. A very long term does not widen the rest."""
    rows = list(rows)
    width = max([least, *(len(term) for term, _ in rows if len(term) <= _WIDEST_TERM)])
    return [(Span(f"  {clean(term):<{width}}  ", "kept"), Span(clean(meaning))) for term, meaning in rows]

"""Dice with no campaign."""

from collections.abc import Callable
from functools import wraps
from random import Random, SystemRandom
from typing import TYPE_CHECKING, Any

import click

from engine.base.errors import Refusal
from engine.base.text import cite, to_json
from tui.cli import options

if TYPE_CHECKING:
    from engine.dice.syntax import Expression

# An expression may begin with a minus sign.
_DICE_WORDS = {"ignore_unknown_options": True}


def _refusals_as_json(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def guarded(**arguments: Any) -> None:
        try:
            command(**arguments)
        except Refusal as refusal:
            if arguments["as_json"]:
                click.echo(to_json({"ok": False, "error": str(refusal)}))
            raise

    return guarded


@click.command(context_settings=_DICE_WORDS)
@click.argument("expression", metavar="EXPR", nargs=-1, required=True)
@options.as_json
@options.seed
@_refusals_as_json
def roll(expression: tuple[str, ...], as_json: bool, seed: int | None) -> None:
    """Roll dice, such as 4d6kh3+2. Add dice=3,5 to give physical dice."""
    from engine.api.pools import Formula
    from engine.base.lines import text_of
    from engine.dice.source import DiceSource

    parsed, faces, note = _read(expression)
    source = DiceSource(SystemRandom() if seed is None else Random(seed))
    if faces is not None:
        source.type_in("dice", faces.split(","))
    thrown = Formula(parsed)._throw(source, source.draw)
    source.check_empty()
    label = "  (typed)" if source.used_typed else "  (seeded)" if seed is not None else ""
    text = f"{text_of(thrown.shown)} = {thrown.value}{label}" + (f"\n{note}" if note else "")
    result = {
        "dice": list(thrown.faces),
        "total": thrown.value,
        "note": note or None,
        "typed": source.used_typed,
    }
    _print(text, result, as_json)


@click.command(context_settings=_DICE_WORDS)
@click.argument("expression", metavar="EXPR", nargs=-1, required=True)
@options.as_json
@_refusals_as_json
def odds(expression: tuple[str, ...], as_json: bool) -> None:
    """Chart the exact odds of dice. For a ruleset's roll, use: run FILE "odds check ..." """
    from engine.api.odds import odds_of
    from engine.api.pools import Formula, Result
    from engine.base.lines import text_of
    from engine.log.odds_report import odds_chart

    parsed, faces, note = _read(expression)
    if faces or note:
        raise Refusal(f"{cite(note or f'dice={faces}')} is not dice notation.")
    counted = odds_of([Formula(parsed)], Result)
    text = "\n".join(text_of(line).rstrip() for line in odds_chart(parsed.text, counted, {}))
    _print(text, {"details": counted.to_json()}, as_json)


def _read(arguments: tuple[str, ...]) -> tuple["Expression", str | None, str]:
    """Return the expression with any `mod=` added, the faces of any `dice=`, and the note."""
    from engine.dice.parser import parse, parse_start
    from engine.runtime.words import as_typed, split

    words, marked = split(" ".join(arguments))
    keyed = [word for word in words if word.assignment and word.assignment[0].isalpha()]
    given = {key.lower(): value for key, _, value in (word.text.partition("=") for word in keyed)}
    parsed, trailing = parse_start(as_typed([word for word in words if word not in keyed]))
    if unknown := given.keys() - {"dice", "mod"}:
        raise Refusal(f"There is no keyword {cite(min(unknown))}. Try mod= or dice=, or put # before a note.")
    if "mod" in given:
        parsed = parse(parsed.text + ("" if given["mod"].startswith(("+", "-")) else "+") + given["mod"])
    if parsed.references:
        field = parsed.references[0]
        raise Refusal(f'@{field} needs a sheet to read. Use: tableside run FILE "roll WHO EXPR"')
    return parsed, given.get("dice"), " ".join(filter(None, (trailing, marked and marked.text)))


def _print(text: str, result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        nothing = dict.fromkeys(("id", "dice", "total", "outcome"))
        text = to_json({"ok": True, **nothing, "text": text, "details": {}} | result)
    click.echo(text)


COMMANDS = (roll, odds)

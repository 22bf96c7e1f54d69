"""Dice with no campaign."""

from collections.abc import Callable
from functools import wraps
from random import Random, SystemRandom
from typing import Any

import click

from engine.errors import Refusal
from engine.text import clean, to_json
from tui.cli import options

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
    from engine.dice.cup import Cup
    from engine.dice.parser import parse_start
    from engine.dice.pools import Formula
    from engine.language.words import as_typed, split
    from engine.lines import text_of

    words, marked = split(" ".join(expression))
    cup = Cup(SystemRandom() if seed is None else Random(seed))
    typed = [word for word in words if word.text.lower().startswith("dice=")]
    if typed:
        cup.type_in("dice", typed[-1].text.partition("=")[2].split(","))
    parsed, trailing = parse_start(as_typed([word for word in words if word not in typed]))
    _refuse_references(parsed.references)
    thrown = Formula(parsed)._throw(cup, cup.draw)
    cup.check_empty()
    note = " ".join(filter(None, (trailing, marked and marked.text)))
    label = "  (typed)" if cup.used_typed else "  (seeded)" if seed is not None else ""
    text = f"{text_of(thrown.shown)} = {thrown.value}{label}" + (f"\n{note}" if note else "")
    result = {
        "dice": list(thrown.faces),
        "total": thrown.value,
        "note": note or None,
        "typed": cup.used_typed,
    }
    _print(text, result, as_json)


@click.command(context_settings=_DICE_WORDS)
@click.argument("expression", metavar="EXPR", nargs=-1, required=True)
@options.as_json
@_refusals_as_json
def odds(expression: tuple[str, ...], as_json: bool) -> None:
    """Chart the exact odds of dice. For a ruleset's roll, use: run FILE "odds check ..." """
    from engine.dice.odds import odds_of
    from engine.dice.parser import parse
    from engine.dice.pools import Formula, Result
    from engine.lines import text_of
    from engine.review.odds_report import odds_chart

    parsed = parse(clean(" ".join(expression)))
    _refuse_references(parsed.references)
    counted = odds_of([Formula(parsed)], Result)
    text = "\n".join(text_of(line).rstrip() for line in odds_chart(parsed.text, counted, {}))
    _print(text, {"details": counted.to_json()}, as_json)


def _refuse_references(references: tuple[str, ...]) -> None:
    if references:
        raise Refusal(f'@{references[0]} needs a sheet to read. Use: tableside run FILE "roll WHO EXPR"')


def _print(text: str, result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        nothing = dict.fromkeys(("id", "dice", "total", "outcome"))
        text = to_json({"ok": True, **nothing, "text": text, "details": {}} | result)
    click.echo(text)


COMMANDS = (roll, odds)

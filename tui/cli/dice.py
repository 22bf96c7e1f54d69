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
    from engine.dice.parser import TypedRoll

# A word may begin with a minus sign, and click would take the h of -2d6kh for -h.
_DICE_WORDS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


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
    from engine.dice.display import flat_die_hint
    from engine.dice.source import DiceSource

    (parsed, note, is_secret), faces = _read(expression)
    source = DiceSource(SystemRandom() if seed is None else Random(seed))
    if faces:
        source.type_in("dice", faces)
    thrown = Formula(parsed)._throw(source, source.draw)
    source.check_empty()
    label = "  (typed)" if source.used_typed else "  (seeded)" if seed is not None else ""
    lines = (f"{text_of(thrown.shown)} = {thrown.value}{label}", flat_die_hint(parsed), note)
    result = {
        "dice": list(thrown.faces),
        "total": thrown.value,
        "note": note or None,
        "typed": source.used_typed,
        "secret": is_secret,
    }
    _print("\n".join(filter(None, lines)), result, as_json)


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

    (parsed, _, _), faces = _read(expression)
    if faces:
        raise Refusal("Odds are for dice that have not been thrown. Leave out dice=.")
    counted = odds_of([Formula(parsed)], Result)
    text = "\n".join(text_of(line).rstrip() for line in odds_chart(parsed.text, counted, {}))
    _print(text, {"details": counted.to_json()}, as_json)


def _read(arguments: tuple[str, ...]) -> tuple["TypedRoll", list[str]]:
    """Return the roll, with each `mod=` added and its whole note, and the faces of any `dice=`."""
    from engine.dice.parser import TypedRoll, parse, read
    from engine.runtime.spacing import closed_up, with_whole_list
    from engine.runtime.words import as_typed, split

    if "-h" in arguments:
        context = click.get_current_context()
        click.echo(context.get_help())
        context.exit()
    phrase = split(" ".join(arguments))
    given: dict[str, list[str]] = {"dice": [], "mod": []}
    words, plain = closed_up(phrase.words, lambda key: key.text.lower().rstrip("=") in given), []
    while words:
        word, size = with_whole_list(words, 0) if words[0].text.lower().startswith("dice=") else (words[0], 1)
        key, _, value = word.assignment or ("", "", "")
        if key.lower() in given:
            given[key.lower()].append(value)
        elif key.isalpha():
            raise Refusal(f"There is no keyword {cite(key)}. Try mod= or dice=, or put # before a note.")
        else:
            plain.append(word)
        del words[:size]
    expression, note, is_secret = read(as_typed(plain), "roll")
    for mod in given["mod"]:
        expression = parse(expression.text + ("" if mod.startswith(("+", "-")) else "+") + mod)
    if expression.references:
        field = expression.references[0]
        raise Refusal(f'@{field} needs a sheet to read. Use: tableside run FILE "roll WHO EXPR"')
    note = " ".join(filter(None, (note, phrase.note and phrase.note.text)))
    faces = [face for faces in given["dice"] for face in faces.split(",")]
    return TypedRoll(expression, note, is_secret), faces


def _print(text: str, result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        nothing = dict.fromkeys(("id", "dice", "total", "outcome"))
        text = to_json({"ok": True, **nothing, "text": text, "details": {}} | result)
    click.echo(text)


COMMANDS = (roll, odds)

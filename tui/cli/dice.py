"""Dice with no campaign."""

from collections.abc import Mapping, Sequence
from random import Random, SystemRandom
from typing import TYPE_CHECKING

import click

from engine.base.errors import Refusal
from engine.base.text import cite, to_json
from tui.cli import options

if TYPE_CHECKING:
    from engine.dice.parser import TypedRoll
    from engine.runtime.words import Word

# A word may begin with a minus sign, and click would take the h of -2d6kh for -h.
_DICE_WORDS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@click.command(context_settings=_DICE_WORDS)
@click.argument("expression", metavar="EXPR", nargs=-1, required=True)
@options.as_json
@options.seed
def roll(expression: tuple[str, ...], as_json: bool, seed: int | None) -> None:
    """Roll dice, such as 4d6kh3+2. Add dice=3,5 to give physical dice."""
    from engine.api.pools import Formula
    from engine.base.lines import text_of
    from engine.dice.display import flat_die_hint
    from engine.dice.source import DiceSource

    with options.refusals_as_json(as_json):
        (parsed, note, is_secret), faces = _read_roll(expression)
        source = DiceSource(SystemRandom() if seed is None else Random(seed))
        if faces:
            source.type_in("dice", faces)
        thrown = Formula(parsed)._throw(source, source.draw)
        source.check_empty()
    summary = f"{text_of(thrown.shown)} = {thrown.value}"
    if source.used_typed:
        summary += "  (typed)"
    elif seed is not None:
        summary += "  (seeded)"
    lines = (summary, flat_die_hint(parsed), note)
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
def odds(expression: tuple[str, ...], as_json: bool) -> None:
    """Chart the exact odds of dice. For a ruleset's roll, use: run FILE "odds check ..." """
    from engine.api.odds import odds_of
    from engine.api.pools import Formula, Result
    from engine.base.lines import text_of
    from engine.log.odds_report import odds_chart

    with options.refusals_as_json(as_json):
        (parsed, _, _), faces = _read_roll(expression)
        if faces:
            raise Refusal("Odds are for dice that have not been thrown. Leave out dice=.")
        counted = odds_of([Formula(parsed)], Result)
        text = "\n".join(text_of(line).rstrip() for line in odds_chart(parsed.text, counted, {}))
        _print(text, {"details": counted.to_json()}, as_json)


def _read_roll(arguments: tuple[str, ...]) -> tuple["TypedRoll", list[str]]:
    """Return the roll, with each `mod=` added and its whole note, and the faces of any `dice=`."""
    from engine.dice.parser import TypedRoll, parse, read
    from engine.runtime.words import as_typed, split

    if "-h" in arguments:
        context = click.get_current_context()
        click.echo(context.get_help())
        context.exit()
    phrase = split(" ".join(arguments))
    plain_words, keywords = _take_keywords(phrase.words)
    expression, note, is_secret = read(as_typed(plain_words), "roll")
    for mod in keywords["mod"]:
        sign = "" if mod.startswith(("+", "-")) else "+"
        expression = parse(expression.text + sign + mod)
    if expression.references:
        field = expression.references[0]
        raise Refusal(f'@{field} needs a sheet to read. Use: tableside run FILE "roll WHO EXPR"')
    note = " ".join(filter(None, (note, phrase.note and phrase.note.text)))
    faces = [face for listed in keywords["dice"] for face in listed.split(",")]
    return TypedRoll(expression, note, is_secret), faces


def _take_keywords(words: Sequence["Word"]) -> tuple[list["Word"], dict[str, list[str]]]:
    """Return the words that are no keywords, and the values given for `dice=` and `mod=`."""
    from engine.runtime.spacing import closed_up, with_whole_list

    plain_words = []
    keywords: dict[str, list[str]] = {"dice": [], "mod": []}
    remaining = closed_up(words, lambda key: key.text.lower().rstrip("=") in keywords)
    while remaining:
        word, words_used = remaining[0], 1
        if word.text.lower().startswith("dice="):
            word, words_used = with_whole_list(remaining, 0)
        key = word.key if word.assignment else ""
        if key.lower() in keywords:
            keywords[key.lower()].append(word.value)
        elif key.isalpha():
            raise Refusal(f"There is no keyword {cite(key)}. Try mod= or dice=, or put # before a note.")
        else:
            plain_words.append(word)
        del remaining[:words_used]
    return plain_words, keywords


def _print(text: str, result: Mapping[str, object], as_json: bool) -> None:
    """Print the text, or JSON with the same fields as a reply of `run`."""
    if as_json:
        empty_fields = dict.fromkeys(("id", "dice", "total", "outcome"))
        text = to_json({"ok": True, **empty_fields, "text": text, "details": {}, **result})
    click.echo(text)


COMMANDS = (roll, odds)

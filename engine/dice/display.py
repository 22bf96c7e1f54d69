"""Writes out a rolled expression, with every die that was dropped, rerolled or exploded."""

import re
from collections.abc import Iterator

from engine.base.lines import Span
from engine.dice.roller import Landed, Rolled
from engine.dice.syntax import Chain, Constant, DiceTerm, Expression, Group, Reference, Test, Wrapped


def working(rolled: Rolled) -> Iterator[Span]:
    """Yield the text of a roll, with the faces of its dice and the values of its fields."""
    node = rolled.node
    match node:
        case Constant():
            yield Span(str(node.value))
        case Reference():
            yield Span(str(rolled.value))
            yield Span(f" {node.name}", "dim")
        case Wrapped():
            yield Span(node.before)
            yield from working(rolled.parts[0])
            is_label = not node.before
            yield Span(node.after, "note" if is_label else "")
        case Chain():
            yield from working(rolled.parts[0])
            for operator, part in zip(node.operators, rolled.parts[1:], strict=True):
                yield Span(f" {operator} ")
                yield from working(part)
        case DiceTerm() if not rolled.dice:
            yield Span("no dice", "dim")
        case DiceTerm():
            yield Span(f"{node.text} [", "dim")
            for place, landed in enumerate(rolled.dice):
                if place:
                    yield Span(" ")
                yield _die(landed, node.success)
            yield Span("]", "dim")
        case Group():
            yield from _mixed_pool(rolled)
            yield Span("}" + node.suffix)


def _mixed_pool(rolled: Rolled) -> Iterator[Span]:
    """Yield the opening brace and the members of a mixed pool. One that was dropped is in brackets."""
    yield Span("{")
    for place, (part, member) in enumerate(zip(rolled.parts, rolled.dice, strict=True)):
        if place:
            yield Span(", ")
        if member.kept:
            yield from working(part)
        else:
            text = "".join(span.text for span in working(part))
            yield Span(f"({text})", "dropped")


def flat_die_hint(expression: Expression) -> str:
    """Return a hint for an expression with 1d66 in it, where the d66 of books may have been meant."""
    flat = re.search(r"(?i)\d(d666?)(?!\d)", expression.text)
    if not flat:
        return ""
    die = flat[1].lower()
    return f"That is a flat die, 1 to {die[1:]}. For a d6 to each digit, type {die} with no number before it."


def _die(landed: Landed, success: Test | None) -> Span:
    """Write one die: `6!` exploded, `1→2` was bounded, `(1)` dropped, `(1r)` rerolled, and `8*` succeeded."""
    text = "!+".join(map(str, landed.faces))
    if landed.exploded:
        text += "!"
    if landed.value != sum(landed.faces):
        text += f"→{landed.value}"
    if landed.rerolled:
        return Span(f"({text}r)", "dropped")
    if not landed.kept:
        return Span(f"({text})", "dropped")
    if success is None:
        return Span(text, "kept")
    if success.passes(landed.value):
        return Span(f"{text}*", "kept")
    return Span(text, "die")

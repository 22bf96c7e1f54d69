"""Writes out a rolled expression, with every die that was dropped, rerolled or exploded."""

import re
from collections.abc import Iterator

from engine.base.lines import Span
from engine.dice.roller import Landed, Rolled
from engine.dice.syntax import Chain, Dice, Expression, Group, Number, Reference, Test, Wrapped


def working(rolled: Rolled) -> Iterator[Span]:
    match node := rolled.node:
        case Number():
            yield Span(str(node.value))
        case Reference():
            yield Span(str(rolled.value))
            yield Span(f" {node.name}", "dim")
        case Wrapped():
            yield Span(node.before)
            yield from working(rolled.parts[0])
            yield Span(node.after, "" if node.before else "note")
        case Chain():
            for operator, part in zip(("", *node.operators), rolled.parts, strict=True):
                yield Span(f" {operator} " if operator else "")
                yield from working(part)
        case Dice():
            yield Span(f"{node.text} [", "dim")
            for place, landed in enumerate(rolled.dice):
                yield Span(" " if place else "")
                yield _die(landed, node.success)
            yield Span("]", "dim")
        case Group():
            for place, (part, member) in enumerate(zip(rolled.parts, rolled.dice, strict=True)):
                yield Span(", " if place else "{")
                if member.kept:
                    yield from working(part)
                else:
                    yield Span(f"({''.join(span.text for span in working(part))})", "dropped")
            yield Span("}" + node.suffix)


def flat_die_hint(expression: Expression) -> str:
    """Whoever types 1d66 may have wanted the d66 of books."""
    flat = re.search(r"(?i)\d(d666?)(?!\d)", expression.text)
    if not flat:
        return ""
    die = flat[1].lower()
    return f"That is a flat die, 1 to {die[1:]}. For a d6 to each digit, type {die} with no number before it."


def _die(landed: Landed, success: Test | None) -> Span:
    text = "!+".join(map(str, landed.faces)) + ("!" if landed.exploded else "")
    if landed.value != sum(landed.faces):
        text += f"→{landed.value}"
    if not landed.kept:
        return Span(f"({text}r)" if landed.rerolled else f"({text})", "dropped")
    if success is None:
        return Span(text, "kept")
    return Span(f"{text}*", "kept") if success.passes(landed.value) else Span(text, "die")

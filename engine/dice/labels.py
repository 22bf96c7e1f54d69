"""Shares a roll's total among its labels, as damage is among its kinds: `2d10+8[piercing] + 2d6[fire]`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from engine.dice.roller import Rolled, calculate
from engine.dice.syntax import Chain, Constant, Reference, Wrapped


@dataclass
class _LabelShare:
    label: str
    value: int


def by_label(rolled: Rolled) -> dict[str, int]:
    """Return what each label's part of a roll came to. What has no label is under "". The parts sum to the total.

    Dice and the plain numbers that follow them are one part, and a label on any of these is the part's.
    An @field with no label goes with the first part.
    """
    shares: Counter[str] = Counter()
    for share in _shares(rolled):
        shares[share.label] += share.value
    return dict(shares)


def _shares(rolled: Rolled) -> list[_LabelShare]:
    node = rolled.node
    if isinstance(node, Wrapped):
        return _wrapped_shares(node, rolled.parts[0])
    if not isinstance(node, Chain):
        return [_LabelShare("", rolled.value)]
    if node.operators[0] in "+-":
        return _sum_shares(node, rolled)
    return _product_shares(node, rolled)


def _wrapped_shares(node: Wrapped, inner: Rolled) -> list[_LabelShare]:
    shares = _shares(inner)
    for share in shares:
        if node.before == "-":
            share.value = -share.value
        elif not node.before and not share.label:
            share.label = node.after.strip(" []")
    return shares


def _sum_shares(node: Chain, rolled: Rolled) -> list[_LabelShare]:
    shares: list[_LabelShare] = []
    for sign, term in zip(("+", *node.operators), rolled.parts, strict=True):
        own = _shares(term)
        if sign == "-":
            own = [_LabelShare(share.label, -share.value) for share in own]
        leaves = list(_leaves(term))
        is_plain = len(own) == 1 and all(isinstance(leaf.node, Constant | Reference) for leaf in leaves)
        if not shares or not is_plain or (own[0].label and shares[-1].label):
            shares += own
        elif not own[0].label and any(isinstance(leaf.node, Reference) for leaf in leaves):
            shares[0].value += own[0].value
        else:
            shares[-1].value += own[0].value
            shares[-1].label = shares[-1].label or own[0].label
    return shares


def _product_shares(node: Chain, rolled: Rolled) -> list[_LabelShare]:
    """Multiply or divide each share of the term that has labels. The first takes what rounding leaves."""
    terms = [_shares(term) for term in rolled.parts]
    labelled = next((at for at, shares in enumerate(terms) if any(share.label for share in shares)), 0)
    shares = terms[labelled]
    if labelled and node.operators[labelled - 1] == "/":
        return [_LabelShare(shares[0].label, rolled.value)]
    for share in shares[1:]:
        factors = [term.value for term in rolled.parts]
        factors[labelled] = share.value
        share.value = factors[0]
        for operator, factor in zip(node.operators, factors[1:], strict=True):
            share.value = calculate(operator, share.value, factor)
    shares[0].value = rolled.value - sum(share.value for share in shares[1:])
    return shares


def _leaves(rolled: Rolled) -> Iterator[Rolled]:
    if isinstance(rolled.node, Chain | Wrapped):
        for part in rolled.parts:
            yield from _leaves(part)
    else:
        yield rolled

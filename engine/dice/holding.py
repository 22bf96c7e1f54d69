"""Dice that keep their faces from an earlier throw, while the others are thrown again."""

from collections.abc import Iterator, Mapping, Sequence

from engine.base.errors import Refusal
from engine.dice.die import Die, DigitDie, Face
from engine.dice.roller import Draw, constant, roll
from engine.dice.syntax import Again, Chain, Constant, DiceTerm, Group, Node, Wrapped

# For each die in the order that they are thrown, the face that it keeps, or None. Any beyond these are thrown.
Held = Sequence[Face | None]


def holding(held: Held, draw: Draw) -> Draw:
    """Return a way to draw that gives each held face in its turn, and draws the rest."""
    if not held:
        return draw
    waiting = iter(held)

    def draw_unless_held(die: Die) -> Face:
        face = next(waiting, None)
        if face is None or face not in die.faces:
            return draw(die)
        return face

    return draw_unless_held


def with_held(root: Node, values: Mapping[str, int], held: Held) -> Node:
    """Return an expression with the same chances as this one has while some of its dice are held."""
    if all(face is None for face in held):
        return root
    return _replaced(root, values, iter(held))


def _replaced(node: Node, values: Mapping[str, int], held: Iterator[Face | None]) -> Node:
    match node:
        case Chain():
            return node._replace(terms=tuple(_replaced(term, values, held) for term in node.terms))
        case Wrapped():
            return node._replace(inner=_replaced(node.inner, values, held))
        case Group():
            return node._replace(members=tuple(_replaced(member, values, held) for member in node.members))
        case DiceTerm():
            return _as_mixed_pool(node, values, held)
    return node


def _as_mixed_pool(dice: DiceTerm, values: Mapping[str, int], held: Iterator[Face | None]) -> Node:
    """Return dice as a mixed pool whose members are single dice, and numbers for those that are held."""
    if isinstance(dice.die, DigitDie) or any(isinstance(modifier, Again) for modifier in dice.modifiers):
        return _wholly_held(dice, values, held)
    one = DiceTerm(Constant(1), dice.die, (), None, dice.die.name)
    members: list[Node] = []
    for _ in range(constant(dice.size, values)):
        face = next(held, None)
        if isinstance(face, int) and face in dice.die.faces:
            members.append(Constant(face))
        else:
            members.append(one)
    if not members:
        return dice
    return Group(tuple(members), dice.modifiers, dice.success, "")


def _wholly_held(dice: DiceTerm, values: Mapping[str, int], held: Iterator[Face | None]) -> Node:
    """Return dice whose faces do not go one to a die, as a mixed pool of the numbers that they came to."""

    def next_face(die: Die) -> Face:
        face = next(held, None)
        if face is None:
            raise Refusal(f"Of dice such as {dice.text}, all are thrown again or none.")
        return face

    landed = roll(dice, next_face, values).dice
    return Group(tuple(Constant(each.value) for each in landed if each.kept), (), dice.success, "")

"""A character's name and health, as every list shows them."""

from collections.abc import Sequence

from engine.views.table import CharacterView
from engine.views.text import points, roles
from tui.rendering.rows import Row, width_of
from tui.rendering.targets import target

_TONES = {"unhurt": "good", "hurt": "good", "badly hurt": "mixed", "down": "bad"}
_HEIGHTS = {"unhurt": "▇", "hurt": "▅", "badly hurt": "▂", "down": "×"}


def name_of(character: CharacterView) -> Row:
    marks = "".join(f" {role}" for role in roles(character) if role != "NPC")
    if character.away or character.health == "down":
        return [(character.name, "dim"), (marks, "dim")]
    return [(character.name, "label" if character.npc else "name"), (marks, "dim")]


def health(character: CharacterView, bar: int, digits: int = 0) -> Row:
    """Show hit points as a bar and a number, or as the word that a player gets for an NPC's."""
    tone = _TONES.get(character.health or "", "")
    if character.health == "down":
        return [((character.state or "down").upper(), "bad")]
    if character.hp is None or not character.max_hp:
        return [(character.health or "", "dim" if character.health == "unhurt" else "mixed")]
    filled = max(1, character.hp * bar // character.max_hp) if bar else 0
    number = (f" {points(character):>{digits}}", "" if bar or tone == "good" else tone)
    return [("━" * filled, tone), ("╌" * (bar - filled), "frame"), number]


def health_of_each(copies: Sequence[CharacterView], width: int) -> Row:
    """Show several in what room there is: each one's hit points, or a mark for each, or how many stand."""
    if len(copies) * 2 <= width and all(copy.hp is not None for copy in copies):
        numbers = [(f" {copy.hp or '×'}", _style(copy)) for copy in copies]
        if width_of(numbers) <= width:
            return numbers
    if len(copies) < width:
        return [(" ", ""), *((_HEIGHTS.get(copy.health or "", "·"), _style(copy)) for copy in copies)]
    standing = [copy for copy in copies if copy.health != "down"]
    hurt = sum(copy.health in ("hurt", "badly hurt") for copy in standing)
    return [
        (f" {len(standing)} up", "good" if standing else "bad"),
        (f", {hurt} hurt" if hurt else "", "mixed"),
    ]


def _style(copy: CharacterView) -> str:
    tone = "" if copy.health == "unhurt" else _TONES.get(copy.health or "", "dim")
    return f"{tone} {target('character', copy.key)}"

"""The table as JSON, as one seat may see it."""

from typing import Any

from engine.model.campaign import Character
from engine.model.seats import knows
from engine.pages.journal import linked
from engine.runtime.draft import Draft
from engine.views.agenda import time_json
from engine.views.records import records_json, view_records
from engine.views.table import CharacterView, EffectView, FightView, TableView

_PLAIN_KEYS = (
    "name", "npc", "ally", "neutral", "at", "hidden", "away", "player", "hp", "max_hp", "temp", "health",
    "dead",
)  # fmt: skip


def show_json(draft: Draft, view: TableView) -> dict[str, Any]:
    """Return the table as `tableside show` gives it in JSON."""
    visible = filter(draft.seat.sees, draft.campaign.characters.values())
    characters = [
        _character_json(draft, character, seen)
        for character, seen in zip(visible, view.characters, strict=True)
    ]
    return {
        "name": view.name,
        "rules": view.rules,
        "session": view.session,
        "characters": characters,
        "fight": _fight_json(view.fight) if view.fight else None,
        "scene": view.scene or None,
        **records_json(view.records),
        **time_json(draft),
    }


def _fight_json(fight: FightView) -> dict[str, Any]:
    return {
        "round": fight.round,
        "turn": fight.turn.name if fight.turn else None,
        "order": [combatant.character.name for combatant in fight.order],
    }


def _character_json(draft: Draft, character: Character, view: CharacterView) -> dict[str, Any]:
    """Return a character as JSON. Every key is there, with None for what the seat may not know."""
    records = view_records(draft, character)
    result = {
        **{key: getattr(view, key) for key in _PLAIN_KEYS},
        "notes": None,
        "effects": [_effect_json(effect) for effect in view.effects],
        "sheet": None,
        "private": None,
        **dict.fromkeys(records),
    }
    if knows(draft.seat.reader, character):
        result["notes"] = linked(draft, character.notes)
        result["sheet"] = _sheet_json(draft, character)
        result |= records_json(records)
    if draft.controls(character):
        result["private"] = linked(draft, character.private)
    return result


def _effect_json(effect: EffectView) -> dict[str, Any]:
    result: dict[str, Any] = {"name": effect.name, "rounds": effect.rounds}
    if effect.value:
        result["value"] = effect.value
    if effect.time_left:
        result["time_left"] = effect.time_left
    return result


def _sheet_json(draft: Draft, character: Character) -> dict[str, Any]:
    if draft.campaign.rules in draft.registry.missing:
        return dict(character.sheet(draft.campaign.rules))
    return {**draft.sheet_of(character), **draft.sheet_now(character)}

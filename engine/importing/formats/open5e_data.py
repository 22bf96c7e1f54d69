"""The files that Open5e keeps its data in: lists of a database's rows, each with a `model`, a `pk` and `fields`.

In the first version a row is a whole creature. In the second its actions and traits are rows of files beside it.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from engine.base.text import cite
from engine.importing.creatures.keyed import add_keyed_creature
from engine.importing.findings import Findings
from engine.importing.import_file import ImportFile
from engine.importing.values import Record, as_record, as_text, leading_number, one_or_more

LOOKS_FOR = "Open5e's data files"

_MONSTER = "api.monster"
_CREATURE = "api_v2.creature"
_ACTION = "api_v2.creatureaction"
_ATTACK = "api_v2.creatureactionattack"
_TRAIT = "api_v2.creaturetrait"
_FILES_OF_PARTS = {
    _ACTION: "CreatureAction.json",
    _ATTACK: "CreatureActionAttack.json",
    _TRAIT: "CreatureTrait.json",
}
_SPEEDS = ("walk", "burrow", "climb", "fly", "hover", "swim", "unit")
_SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")

# The rows of one model that belong to one other row, by that model and that row's `pk`.
_Parts = Mapping[tuple[str, str], Sequence[Record]]


def recognises(file: ImportFile) -> bool:
    return any(row.keys() >= {"model", "fields"} for row in _rows(file)[:1])


def read(file: ImportFile, found: Findings) -> None:
    rows = _rows(file)
    file.check(len(rows), "creatures")
    models = {_model(row) for row in rows}
    if not models & {_MONSTER, _CREATURE}:
        advice = "Its creatures are in Monster.json or Creature.json: import that."
        found.warn(1, f"This is Open5e's data for {cite(_model(rows[0]))}. {advice}")
        return
    parts: _Parts = {}
    if _CREATURE in models:
        parts = _parts_by_parent([*rows, *_rows_beside(file, models, found)])
    for row in found.with_progress(rows):
        if _model(row) == _MONSTER:
            add_keyed_creature(_first_version(_fields(row)), row, found)
        elif _model(row) == _CREATURE:
            add_keyed_creature(_second_version(row, parts), row, found)
        elif _model(row) not in _FILES_OF_PARTS:
            found.warn(row, f"Passed over {cite(row.get('pk'))}, which is no creature.")


def _rows(file: ImportFile) -> list[Record]:
    return [as_record(row) for row in one_or_more(file.data)]


def _model(row: Record) -> str:
    return as_text(row.get("model"))


def _fields(row: Record) -> dict[str, object]:
    return dict(as_record(row.get("fields")))


def _first_version(fields: Record) -> Record:
    """Return a monster as the API gives it. The file has each list as JSON in a string, such as `actions_json`."""
    monster = {}
    for key, value in fields.items():
        if key.endswith("_json") and isinstance(value, str):
            with suppress(ValueError, RecursionError):  # Then it is kept as text.
                value = json.loads(value)
        monster[key.removesuffix("_json")] = value
    return monster


def _rows_beside(file: ImportFile, own_models: set[str], found: Findings) -> list[Record]:
    """Return the actions and traits in the files beside one of creatures, and warn if they are not there."""
    rows = []
    for model, name in _FILES_OF_PARTS.items():
        path = file.path.with_name(name)
        if model in own_models:
            continue
        if path.is_file():
            rows += _rows(ImportFile(path))
            found.companions.append(path)
        elif model != _ATTACK:  # Those only repeat the text of the actions.
            what = "actions" if model == _ACTION else "traits"
            found.warn(1, f"These have no {what}. Put {name} in the same folder, and import this again.")
    return rows


def _parts_by_parent(rows: Iterable[Record]) -> _Parts:
    parts: dict[tuple[str, str], list[Record]] = {}
    for row in sorted(rows, key=_order):
        parts.setdefault((_model(row), as_text(_fields(row).get("parent"))), []).append(row)
    return parts


def _order(row: Record) -> int:
    fields = as_record(row.get("fields"))
    return leading_number(fields.get("order_in_statblock", fields.get("order"))) or 0


def _second_version(row: Record, parts: _Parts) -> Record:
    """Return a creature as the API gives it, with its flat columns gathered and its actions and traits."""
    fields = _fields(row)
    pk = as_text(row.get("pk"))
    gathered = {
        "ability_scores": _take_prefixed(fields, "ability_score_"),
        "saving_throws": _take_prefixed(fields, "saving_throw_"),
        "skill_bonuses": _take_prefixed(fields, "skill_bonus_"),
        "speed": {way: fields.pop(way, None) for way in _SPEEDS},
        "senses": _take_senses(fields),
        "languages": fields.pop("languages_desc", None) or fields.get("languages"),
        "traits": [_part_fields(trait) for trait in parts.get((_TRAIT, pk), ())],
        "actions": [_action(action, parts) for action in parts.get((_ACTION, pk), ())],
    }
    if fields.get("weight") == "0.000":
        del fields["weight"]
    if "telepathy" in as_text(gathered["languages"]).lower():
        fields.pop("telepathy_range", None)
    return fields | {key: value for key, value in gathered.items() if value}


def _take_prefixed(fields: dict[str, object], prefix: str) -> Record:
    taken = {key.removeprefix(prefix): fields.pop(key) for key in list(fields) if key.startswith(prefix)}
    return {key: value for key, value in taken.items() if value is not None}


def _take_senses(fields: dict[str, object]) -> list[str]:
    ranges = {sense: leading_number(fields.pop(f"{sense}_range", None)) for sense in _SENSES}
    return [f"{sense} {feet} ft." for sense, feet in ranges.items() if feet]


def _part_fields(row: Record) -> dict[str, object]:
    return {key: value for key, value in _fields(row).items() if key != "parent"}


def _action(row: Record, parts: _Parts) -> Record:
    action = _part_fields(row)
    action["usage"] = {"type": action.pop("uses_type", None), "param": action.pop("uses_param", None)}
    action["attacks"] = [_part_fields(attack) for attack in parts.get((_ATTACK, as_text(row.get("pk"))), ())]
    return action

"""`FIELD=VALUE` on a character, for `add` and `set`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.api.declarations import Field
from engine.api.fields import field_named
from engine.api.kinds import Flag, Number, Text
from engine.api.ruleset import PluginFailure, blamed_on
from engine.base.errors import Refusal
from engine.base.limits import LINE
from engine.base.text import advice, cite, find, listing, starting
from engine.model.campaign import CHARACTER_KEYS, Character
from engine.parsing.common_kinds import Assignment, Setting
from engine.parsing.matching import read_word
from engine.runtime.draft import Draft

_COMMON = (
    Field("hp", Number(), None, "Hit points. The first sets the maximum"),
    Field("max_hp", Number(0), None, "The most hit points"),
    Field("temp", Number(), 0, "Temporary hit points, which are lost first"),
    Field("npc", Flag(), False, "Played by the game master"),
    Field("ally", Flag(), False, "An NPC on the party's side"),
    Field("hidden", Flag(), False, "Unknown to the players"),
    Field("away", Flag(), False, "Not in the scene"),
    Field("player", Text(), "", "The seat that plays them"),
    Field("notes", Text(LINE), "", "Anything worth remembering"),
)
_GM_ONLY = ("npc", "ally", "hidden", "away", "player")


def is_open(draft: Draft) -> bool:
    return draft.ruleset.other_fields is not None


def sheet_settings(draft: Draft, character: Character | None) -> dict[str, Setting]:
    """Return the fields of a sheet that can be set, with their present values."""
    ruleset = draft.ruleset
    sheet = draft.sheet_of(character or Character("", ""))
    fields = {field.name: field for field in ruleset.sheet}
    if ruleset.other_fields:
        fields |= {name: Field(name, ruleset.other_fields) for name in sheet if name not in fields}
    return {name: Setting(field, sheet[name]) for name, field in fields.items() if not field.managed}


def character_settings(draft: Draft, character: Character | None) -> dict[str, Setting]:
    blank = character or Character("", "")
    allowed = (field for field in _COMMON if draft.seat.is_gm or field.name not in _GM_ONLY)
    return sheet_settings(draft, character) | {
        it.name: Setting(it, getattr(blank, it.name)) for it in allowed
    }


def new_character_settings(draft: Draft, character: Character | None) -> dict[str, Setting]:
    settings = character_settings(draft, None)
    return {
        name: it for name, it in settings.items() if it.field not in _COMMON or name in ("player", "notes")
    }


def setting_named(key: str, settings: Mapping[str, Setting], noun: str) -> Setting:
    if field := field_named(key, [setting.field for setting in settings.values()]):
        return settings[field.name]
    if len(names := starting(key, settings)) == 1:
        return settings[names[0]]
    raise Refusal(f"There is no {noun} {cite(key)}. {advice(key, names or settings)}")


def new_value(draft: Draft, setting: Setting, assignment: Assignment) -> Any:
    """Return what an assignment makes of a setting. An empty value is None: back to the default."""
    field = setting.field
    try:
        with blamed_on(draft.ruleset):
            if assignment.operator != "=":
                steps = Number().read(assignment.value) * (-1 if assignment.operator == "-=" else 1)
                return field.kind.shift(setting.value, steps, draft)
            return read_word(field.kind, assignment.value, draft, {}).value if assignment.value else None
    except PluginFailure:
        raise
    except Refusal as refusal:
        raise Refusal(f"{field.name}: {refusal}") from None


def describe(field: Field, before: Any, after: Any) -> str:
    def show(value: Any) -> str:
        return "none" if value in (None, "") else field.kind.show(value)

    if before in (None, "", after) or field.name == "notes":
        return f"{field.name} {show(after)}"
    return f"{field.name} {show(before)} → {show(after)}"


def assign(draft: Draft, character: Character, assignments: Sequence[Assignment]) -> list[str]:
    """Make the assignments, and describe each."""
    described, keys = [], [assignment.key for assignment in assignments]
    # The maximum goes first, so that "hp=50 max_hp=50" does not stop at the old one.
    for assignment in sorted(assignments, key=lambda it: not find(it.key, ["max_hp"])):
        draft.dice.charge(3 + len(character.sheet(draft.ruleset.name)) // 2)
        setting = _setting(draft, character, assignment, keys)
        field, value = setting.field, new_value(draft, setting, assignment)
        if field in _COMMON:
            character = draft.put(
                _with_common(character, field.name, field.default if value is None else value)
            )
            value = getattr(character, field.name)
        else:
            draft.set(draft.actor(character), field.name, value)
            character = draft.now(character)
            value = draft.sheet_of(character).get(field.name)
        described.append(describe(field, setting.value, value))
    return described


def _setting(draft: Draft, character: Character, assignment: Assignment, keys: Sequence[str]) -> Setting:
    settings, ruleset, key = character_settings(draft, character), draft.ruleset, assignment.key
    if not field_named(key, [setting.field for setting in settings.values()]):
        if name := find(key, _GM_ONLY):
            raise Refusal(f"Only the game master can set {name}.")
        if name := find(key, CHARACTER_KEYS) or find(key, (field.name for field in ruleset.sheet)):
            raise Refusal(f"{name} has a command of its own. Type help for the list.")
        if ruleset.other_fields:
            new = Setting(Field(Text().read(key), ruleset.other_fields), None)
            longer = [] if assignment.quoted else starting(key, settings)
            return _cut_short_or(
                new, [settings[it] for it in longer if not find(it, keys)], draft, assignment
            )
    return setting_named(key, settings, f"field in {ruleset.title} called")


def _cut_short_or(new: Setting, longer: Sequence[Setting], draft: Draft, assignment: Assignment) -> Setting:
    """Where any name makes a field, a key is still short for a longer one that its value suits."""

    def suits(setting: Setting) -> bool:
        try:
            new_value(draft, setting, assignment)
        except PluginFailure:
            raise
        except Refusal:
            return False
        return True

    # Any value suits text, so that is no sign that "play=Good" means the player.
    meant = [it for it in longer if suits(it) and not (isinstance(it.field.kind, Text) and suits(new))]
    if len(meant) > 1:
        names = listing(it.field.name for it in meant)
        raise Refusal(
            f"{cite(assignment.key)} could be {names}. Type more, or for a new field, put it in quotes."
        )
    return meant[0] if meant else new


def _with_common(character: Character, key: str, value: Any) -> Character:
    if key in ("hp", "max_hp"):
        if value is None:
            return replace(character, hp=None, max_hp=None)
        most = max(0, value) if key == "max_hp" or character.max_hp is None else character.max_hp
        hp = value if key == "hp" or character.hp is None else character.hp
        return replace(character, hp=max(0, min(hp, most)), max_hp=most)
    if key in ("npc", "ally"):
        npc, ally = (value, character.ally and value) if key == "npc" else (character.npc or value, value)
        return replace(character, npc=npc, ally=ally)
    key = f"marked_{key}" if key in ("hidden", "away") else key
    return replace(character, **{key: max(0, value) if key == "temp" else value})

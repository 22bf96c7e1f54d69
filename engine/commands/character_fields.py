"""The fields that can be set on a character, and the value that an assignment gives one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from engine.api.declarations import Field
from engine.api.fields import as_bounded, field_named
from engine.api.kinds import Flag, Number, SetOf, Text
from engine.api.ruleset import blamed_on
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.limits import LINE
from engine.base.text import advice, cite, find, starting
from engine.commands.notes import check_notes
from engine.model.campaign import Character
from engine.parsing.common_kinds import Setting
from engine.parsing.matching import read_word
from engine.parsing.usage import refusals_about
from engine.runtime.draft import Draft
from engine.runtime.words import Assignment


@dataclass(frozen=True)
class Points(Number):
    """Hit points or a counter: dice may be typed for one, and it is brought within its bounds afterwards."""

    def shift(self, value: Any, steps: int, scene: Scene) -> int:
        return max(self.least, min((value or 0) + steps, self.most))


class _Lines(Text):
    """Text to which `+=` adds a line."""


FIRST_FIELDS = (
    Field("hp", Points(), None, "Hit points. The first sets the maximum"),
    Field("max_hp", Points(0), None, "The most hit points"),
    Field("temp", Points(), 0, "Temporary hit points, which are lost first"),
    Field("npc", Flag(), False, "Played by the game master"),
    Field("ally", Flag(), False, "An NPC on the party's side"),
    Field("hidden", Flag(), False, "Unknown to the players"),
    Field("away", Flag(), False, "Not in the scene"),
    Field("player", Text(), "", "The seat that plays them"),
    Field("notes", _Lines(LINE), "", "Anything worth remembering"),
)

AT = Field("at", Text(), "", "The scene in which an NPC is found")
PRIVATE_NOTES = Field("private", _Lines(LINE), "", "Notes for the game master and their own seat alone")
# Common fields that came after the first release. A field of the sheet wins over one of these.
ADDED_FIELDS = (Field("neutral", Flag(), False, "An NPC on neither side"), AT, PRIVATE_NOTES)
GM_ONLY = ("npc", "ally", "hidden", "away", "player", "neutral", "at")
_BLANK = Character("", "")


def is_open(draft: Draft) -> bool:
    """Return True if the ruleset's sheets take fields that it does not declare."""
    return draft.ruleset.other_fields is not None


def sheet_settings(draft: Draft, character: Character | None) -> dict[str, Setting]:
    """Return the fields of a sheet that can be set, with their present values."""
    ruleset, character = draft.ruleset, character or _BLANK
    sheet = draft.sheet_of(character)
    fields = {field.name: field for field in ruleset.sheet}
    if ruleset.other_fields:
        fields |= {name: Field(name, ruleset.other_fields) for name in sheet if name not in fields}
    if ruleset._bounded:
        whole = draft.sheet_now(character)
        fields |= {field.name: as_bounded(field, whole) for field in ruleset._bounded}
    return {name: Setting(field, sheet[name]) for name, field in fields.items() if not field.managed}


def character_settings(draft: Draft, character: Character | None) -> dict[str, Setting]:
    """Return all that this seat can set on a character, or on a blank one, with the present values."""
    character = character or _BLANK
    settings = sheet_settings(draft, character) | _common_settings(draft, character, FIRST_FIELDS)
    counters = {
        name: Setting(Field(name, Points(), 0, "A counter"), counter.value)
        for name, counter in character.counters.items()
    }
    for name, setting in list(settings.items()):
        # A counter keeps its name against a list or a number that the sheet has yet to use.
        if setting.value in (None, []) and setting.field not in FIRST_FIELDS and find(name, counters):
            del settings[name]
    taken = [field for field in draft.ruleset.sheet if field.managed or field.name in settings]
    for name, setting in (counters | _common_settings(draft, character, ADDED_FIELDS)).items():
        if not find(name, settings) and not field_named(name, taken):
            settings[name] = setting
    return settings


def _common_settings(draft: Draft, character: Character, fields: Sequence[Field]) -> dict[str, Setting]:
    allowed = (field for field in fields if draft.seat.is_gm or field.name not in GM_ONLY)
    return {field.name: Setting(field, getattr(character, field.name)) for field in allowed}


def new_character_settings(draft: Draft, character: Character | None) -> dict[str, Setting]:
    """Return the settings for `add`, less those that it has keywords for or a newcomer has no use for."""
    return {
        name: setting
        for name, setting in character_settings(draft, None).items()
        if setting.field not in FIRST_FIELDS or name in ("player", "notes")
    }


def setting_named(key: str, settings: Mapping[str, Setting], noun: str) -> Setting:
    """Return the setting that `key` names, or the only one whose name begins so, taking later fields last."""
    field = field_named(key, [setting.field for setting in settings.values()])
    if field:
        return settings[field.name]
    names = starting(key, settings)
    meant = [name for name in names if not settings[name].field.later] or names
    if len(meant) == 1:
        return settings[meant[0]]
    raise Refusal(f"There is no {noun} {cite(key)}. {advice(key, names or settings)}")


def new_value(draft: Draft, setting: Setting, assignment: Assignment) -> Any:
    """Return what an assignment makes of a setting. An empty value is None: back to the default."""
    field = setting.field
    with refusals_about(field.name), blamed_on(draft.ruleset):
        if assignment.operator == "=":
            if not assignment.value:
                return None
            return read_word(field.kind, assignment.value, draft, {}).value
        if isinstance(field.kind, _Lines):
            return _with_line(setting.value, assignment)
        if isinstance(field.kind, SetOf):
            return _changed_set(draft, field.kind, setting.value or [], assignment)
        return field.kind.shift(setting.value, signed_amount(assignment), draft)


def _changed_set(draft: Draft, kind: SetOf, members: list[str], assignment: Assignment) -> list[str]:
    """Return a list's members after `+=` or `-=`. Refuse to take away a text that it lacks, which may be a slip."""
    changed = kind._changed(members, assignment.operator, assignment.value, draft)
    if assignment.operator == "-=" and changed == members and isinstance(kind.item, Text):
        raise Refusal(f"It has no {cite(assignment.value)}. {advice(assignment.value, members)}")
    return changed


def signed_amount(assignment: Assignment) -> int:
    """Return an assignment's value as a number, negated after `-=`."""
    amount = Number().read(assignment.value)
    if assignment.operator == "-=":
        return -amount
    return amount


def _with_line(text: str, assignment: Assignment) -> str:
    if assignment.operator == "+=":
        line = Text(LINE).read(assignment.value)
        if line:
            return check_notes(f"{text.rstrip()}\n{line}".lstrip("\n"))
    raise Refusal("It takes += and a line to add, or = and the whole text.")


def describe(field: Field, before: Any, after: Any) -> str:
    """Return a field's change in words, as in `hp 7 → 5`."""

    def show(value: Any) -> str:
        if value in (None, "", []):
            return "none"
        return field.kind.show(value)

    is_lines = isinstance(field.kind, _Lines)
    if is_lines and before and after.startswith(f"{before.rstrip()}\n"):
        return f"{field.name} + {after.splitlines()[-1]}"
    if is_lines or before in (None, "", after) or isinstance(field.kind, SetOf):
        return f"{field.name} {show(after)}"
    return f"{field.name} {show(before)} → {show(after)}"

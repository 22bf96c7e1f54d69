"""Works out which field the key of `KEY=VALUE` means, or why it means none."""

from collections.abc import Sequence
from contextlib import suppress

from engine.api.declarations import Field
from engine.api.fields import field_named
from engine.api.kinds import Text
from engine.api.ruleset import PluginFailure
from engine.base.errors import Refusal
from engine.base.text import cite, find, listing, quote, starting
from engine.commands.character_fields import (
    ADDED_FIELDS,
    FIRST_FIELDS,
    GM_ONLY,
    character_settings,
    new_value,
    setting_named,
    sheet_settings,
    signed_amount,
)
from engine.commands.items import count_of
from engine.model.campaign import CHARACTER_KEYS, Character
from engine.parsing.common_kinds import Setting
from engine.runtime.draft import Draft
from engine.runtime.words import Assignment


class UnknownField(Refusal):
    """A key names no field. `instead` is advice that holds only for a character who exists already."""

    def __init__(self, message: str, instead: str) -> None:
        super().__init__(message)
        self.instead = instead


def setting_for(draft: Draft, character: Character, assignment: Assignment, keys: Sequence[str]) -> Setting:
    """Return the setting that an assignment's key means, or refuse it. `keys` are all those on the line."""
    ruleset, key = draft.ruleset, assignment.key
    settings = character_settings(draft, character)
    sheet = sheet_settings(draft, character)
    # A key is short only for a field that the first release had, or it might come to mean something else.
    shortenable = {
        name: setting
        for name, setting in settings.items()
        if (name in sheet and not setting.field.later) or setting.field in FIRST_FIELDS
    }
    longer = []
    if not assignment.quoted:
        longer = [shortenable[name] for name in starting(key, shortenable) if not find(name, keys)]

    field = field_named(key, [setting.field for setting in settings.values()])
    if field:
        if field in ADDED_FIELDS:
            return _prefer_longer(settings[field.name], longer, draft, assignment)
        return settings[field.name]
    _check_may_be_set(draft, character, assignment, longer)
    if ruleset.other_fields:
        new = Setting(Field(Text().read(key), ruleset.other_fields), None)
        return _prefer_longer(new, longer, draft, assignment)
    noun = f"field in {ruleset.title} called"
    if starting(key, shortenable):
        return setting_named(key, shortenable, noun)
    try:
        return setting_named(key, settings, noun)
    except Refusal as refusal:
        raise UnknownField(str(refusal), _belongings_advice(draft, character, assignment)) from None


def _check_may_be_set(
    draft: Draft, character: Character, assignment: Assignment, longer: Sequence[Setting]
) -> None:
    """Refuse a key that names something which this seat cannot change by an assignment."""
    key, sheet = assignment.key, draft.ruleset.sheet
    for_gm = find(key, GM_ONLY)
    if for_gm and not any(_suits(draft, setting, assignment) for setting in longer):
        raise Refusal(f"Only the game master can set {for_gm}.")
    derived = find(key, (field.name for field in sheet if field.derive))
    if derived:
        raise Refusal(f"{derived} is worked out from other fields. Set those, or add to it with an effect.")
    managed = find(key, CHARACTER_KEYS) or find(key, (field.name for field in sheet))
    if managed:
        raise Refusal(f"{managed} has a command of its own. Type help for the list.")
    if count_of(draft, character, key):
        raise Refusal(f"{key} is an item. Change it with: {_as_item(draft, character, assignment)}")


def _belongings_advice(draft: Draft, character: Character, assignment: Assignment) -> str:
    """Suggest `item` and `counter` for a number that has no field to go in."""
    if not assignment.value.isdecimal() or assignment.operator == "-=":
        return ""
    counter = f"{draft.verb('counter')} {quote(character.name)} {quote(assignment.key)} {assignment.value}"
    return f" For a thing to carry: {_as_item(draft, character, assignment)}. For a number to keep: {counter}"


def _as_item(draft: Draft, character: Character, assignment: Assignment) -> str:
    """Spell the `item` command that does what an assignment meant."""
    amount = 0
    with suppress(Refusal):
        amount = signed_amount(assignment)
        if assignment.operator == "=":
            amount -= count_of(draft, character, assignment.key)
    return f"{draft.verb('item')} {quote(character.name)} {quote(assignment.key)} {amount or 'AMOUNT'}"


def _suits(draft: Draft, setting: Setting, assignment: Assignment) -> bool:
    """Return True if the setting would take the assignment's value."""
    try:
        new_value(draft, setting, assignment)
    except PluginFailure:
        raise
    except Refusal:
        return False
    return True


def _prefer_longer(
    whole: Setting, longer: Sequence[Setting], draft: Draft, assignment: Assignment
) -> Setting:
    """Return the one `longer` setting that the value suits, or if there is none, the `whole` key's own."""
    meant = [setting for setting in longer if _suits(draft, setting, assignment)]
    if meant and _suits(draft, whole, assignment):
        # Any value suits text, so that is no sign that "play=Good" means the player.
        meant = [setting for setting in meant if not isinstance(setting.field.kind, Text)]
    if len(meant) > 1:
        names = listing(setting.field.name for setting in meant)
        raise Refusal(
            f"{cite(assignment.key)} could be {names}. Type more, or for a new field, put it in quotes."
        )
    if meant:
        return meant[0]
    return whole

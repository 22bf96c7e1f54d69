"""Builds a command's form from its declaration, and spells the filled fields as the line that they mean."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from engine.api.declarations import FACES, Arg, Command, Keyword
from engine.api.kinds import Args, Flag, Kind, Number, SetOf, Who
from engine.api.ruleset import blamed_on
from engine.base.errors import Refusal
from engine.base.text import clean, quote
from engine.parsing.choices import choices_for, keyword_choices
from engine.parsing.common_kinds import Assignments, Nested, Notation, Several, Verbatim, Words, is_several
from engine.parsing.completion import roll_in
from engine.parsing.dispatch import look_up
from engine.parsing.forms import NO, YES, Form, FormField, Typing
from engine.parsing.matching import Phrased
from engine.parsing.places import has_place_of, takes_rest
from engine.parsing.usage import allowed, allowed_keywords, is_required
from engine.runtime.attacks import likely_targets
from engine.runtime.draft import Draft
from engine.runtime.words import split

_VISIBLE_FIELDS = 6
_MORE, _NOTE = "more fields", "note"


class _StoredRoll(NamedTuple):
    """The roll that an action or a call stands for: its command, its WHO as `args`, and the words of its line."""

    command: Command
    args: Args
    words: list[str]


def build_form(draft: Draft, verb: str, given: Mapping[str, str]) -> Form:
    """Return a command's form, with the `given` values and a likely one in each other field that needs it."""
    command, _ = look_up(draft, split(verb))
    with blamed_on(draft.ruleset, unless=command.common):
        fields = list(_argument_fields(draft, command, given))
    if _takes_note(command):
        fields.append(_note_field(given))
    outers = _outer_commands(draft, command)
    switches = [
        FormField(outer.name, outer._switch, given.get(outer.name, NO), "", (NO, YES), is_flag=True)
        for outer in outers
    ]
    switched_on = [outer for outer in outers if given.get(outer.name) == YES]
    return Form(
        name=command.name,
        help=command.help,
        fields=_with_rare_marked(command, [*fields, *switches]),
        line=_line(command, fields, switched_on),
    )


def _with_rare_marked(command: Command, fields: Sequence[FormField]) -> Sequence[FormField]:
    """Mark as rare the unused fields past the first few, since a command declares what matters most first."""
    edits_sheet = any(isinstance(arg.kind, Assignments) and arg.kind.of_who for arg in command.positional)
    if edits_sheet or len(fields) <= _VISIBLE_FIELDS + 1:
        return fields
    places = [arg.name for arg in command.positional]

    def is_in_use(field: FormField) -> bool:
        return field.required or field.name in places or bool(field.spelling) or field.value == YES

    visible_count = _VISIBLE_FIELDS
    for field in fields[_VISIBLE_FIELDS : _VISIBLE_FIELDS + 2]:
        if not field.is_flag:  # A flag takes little room, and may be the opposite of the one before.
            break
        visible_count += 1
    later = [field._replace(rare=not is_in_use(field)) for field in fields[visible_count:]]
    return [*fields[:visible_count], *later]


def _outer_commands(draft: Draft, command: Command) -> list[Command]:
    """Return the commands that this one can be run inside. One with a WHO takes over that of a player's roll."""
    rolls_by_itself = command._leads_to_roll and not has_place_of(command, Nested)
    if not (command.rolls or rolls_by_itself):
        return []
    outers = [outer for outer in draft.allowed_commands if outer._switch]
    if command.role != "player" or not _has_who(command):
        outers = [outer for outer in outers if not _has_who(outer)]
    return sorted(outers, key=lambda outer: (outer._switches_alone, _has_who(outer)))


def _has_who(command: Command) -> bool:
    return any(arg.name == "who" for arg in command.positional)


def _line(command: Command, fields: Sequence[FormField], switched_on: Sequence[Command]) -> str:
    """Return the line that the fields mean, inside the commands that are switched on."""
    if takes_rest(command):  # A keyword after free text could be taken for a part of it.
        keywords = [keyword.name for keyword in command.keywords]
        fields = sorted(fields, key=lambda field: field.name not in keywords)
    spellings = {field.name: field.spelling for field in fields}
    alone = [outer for outer in switched_on if outer._switches_alone]
    words = []
    for outer in alone or switched_on:
        words.append(outer.name)
        if _has_who(outer):
            words.append(spellings.pop("who"))
    return " ".join(filter(None, (*words, command.name, *spellings.values())))


def _argument_fields(draft: Draft, command: Command, given: Mapping[str, str]) -> Iterator[FormField]:
    """Yield the fields of a command's arguments. The choices in each follow from the values before it."""
    args: dict[str, Any] = {}
    named: list[str] = []
    for argument in allowed(command, draft.seat, draft.has_effect_dice):
        name, kind = argument.name, argument.kind
        if isinstance(kind, Assignments):
            yield from _assignment_fields(draft, kind, args, given)
            continue
        if isinstance(kind, Nested):
            added = _added_fields(draft, kind, args, given)
            if added is not None:
                yield from added
                continue
        if name == _NOTE:
            continue
        field = _field(draft, argument, args, given, named)
        if command.rolls:
            field = field._replace(lasting=_values_to_remember(draft, command, argument, field))
        if named and _is_target(argument) and _attacks(draft, command, args):
            field = field._replace(unlikely=[named[0], *_fallen(draft, field.choices)])
        yield field
        if isinstance(argument, Keyword):
            continue
        if isinstance(kind, Who | Several):
            named.append(field.value)
            args |= _character_argument(draft, command, argument, field.value)
        elif field.value in field.choices:
            args[name] = field.value


def _character_argument(draft: Draft, command: Command, arg: Arg, typed: str) -> Args:
    """Return the argument that a field names, as the command would be handed it, or none if it names nobody."""
    try:
        character = draft.roster().one(typed)
    except Refusal:
        return {}
    if arg.name == "who" and not draft.controls(character):
        return {}  # Later fields show WHO's sheet, so a player's WHO is only ever their own.
    if isinstance(arg.kind, Several):
        return {arg.name: [character]}
    if command.common:
        return {arg.name: character}
    return {arg.name: draft.actor(character)}


def _takes_note(command: Command) -> bool:
    """Say whether the command is a roll or has an amount, either of which a note may follow."""
    has_amount = any(
        isinstance(arg.kind, Notation) and arg.kind.use == "amount" for arg in command.positional
    )
    return command.rolls or has_amount


def _note_field(given: Mapping[str, str]) -> FormField:
    note = given.get(_NOTE, "")
    spelling = f"# {note.strip()}" if note.strip() else ""
    return FormField(_NOTE, "What it is for", note, spelling)


def _field(
    draft: Draft, argument: Arg | Keyword, args: Args, given: Mapping[str, str], named: Sequence[str] = ()
) -> FormField:
    """Return one argument's field. `named` are the characters in the fields before it."""
    name, kind = argument.name, argument.kind
    is_flag = isinstance(kind, Flag)
    choices = _choices(draft, argument, args, given)
    value = given.get(name, _likely_value(draft, argument, choices, named))
    return FormField(
        name=name,
        help=argument.help,
        value=value,
        spelling=_spell(argument, value.strip(), choices),
        choices=choices,
        required=is_required(argument),
        is_flag=is_flag,
        is_open=isinstance(kind, Notation | Number | Words),
        typing=_typing(argument.name, kind),
    )


def _choices(draft: Draft, argument: Arg | Keyword, args: Args, given: Mapping[str, str]) -> list[str]:
    """Return the values that a field offers."""
    name, kind = argument.name, argument.kind
    if isinstance(argument, Arg):
        choices = choices_for(draft, name, kind, args)
        if isinstance(kind, Phrased) and kind.differs_from:
            return [choice for choice in choices if choice != given.get(kind.differs_from)]
        return choices
    if isinstance(kind, Flag):
        return [NO, YES]
    choices = keyword_choices(draft, name, kind, args)
    if _may_be_bare(argument):
        return [NO, YES, *choices]
    return choices


def _typing(name: str, kind: Kind) -> Typing:
    if kind is FACES:
        return "faces"
    if isinstance(kind, Number):
        return "number"
    if isinstance(kind, SetOf):
        return "list"
    if name == "amount":
        return "amount"
    return "text"


def _is_target(argument: Arg | Keyword) -> bool:
    if isinstance(argument, Keyword) or argument.name == "who":
        return False
    kind = argument.kind
    return isinstance(kind, Who) or (isinstance(kind, Phrased) and kind.is_target)


def _attacks(draft: Draft, command: Command, args: Args) -> bool:
    """Say whether a command is an attack, or leads to one as an action may."""
    nested = (arg.kind for arg in command.positional if isinstance(arg.kind, Nested))
    rolls = filter(None, (_roll_added_to(draft, kind, args) for kind in nested))
    return command._is_attack or any(roll.command._is_attack for roll in rolls)


def _fallen(draft: Draft, names: Sequence[str]) -> list[str]:
    """Return those of the names whose characters are down or away."""
    characters = filter(None, map(draft.roster().exact, names))
    return [character.name for character in characters if character.down or character.away]


def _may_be_bare(argument: Arg | Keyword) -> bool:
    return isinstance(argument, Keyword) and argument._bare is not None


def _values_to_remember(
    draft: Draft, command: Command, argument: Arg | Keyword, field: FormField
) -> Sequence[str]:
    """Return the values to remember for the next roll: ways of doing it, but no number and nothing spent."""
    if isinstance(argument, Keyword):
        if field.is_flag and not argument.gm_only:
            return field.choices
        return ()
    if argument.name == "who":
        return ()
    if _is_target(argument):
        characters = filter(None, map(draft.roster().exact, field.choices))
        return [character.name for character in characters if not (character.down or character.away)]
    if argument.optional and not command._is_attack:
        return ()  # Left out, it follows the game, as a roll may follow the one before it.
    return field.choices


def _added_fields(draft: Draft, kind: Nested, args: Args, given: Mapping[str, str]) -> list[FormField] | None:
    """Return a field for each optional keyword of the roll that is added to, or None if there is no such roll."""
    roll = _roll_added_to(draft, kind, args)
    if not roll:
        return None
    keywords = allowed_keywords(roll.command, draft.seat, draft.has_effect_dice)
    keywords = [keyword for keyword in keywords if not keyword.required]
    # A flag that the line has already would show as off, and could not be turned off.
    keywords = [keyword for keyword in keywords if not (_may_be_bare(keyword) and keyword.name in roll.words)]
    if kind.keeps_faces:
        keywords = [keyword for keyword in keywords if keyword.kind is not FACES]
    return [_field(draft, keyword, roll.args, given) for keyword in keywords]


def _roll_added_to(draft: Draft, kind: Nested, args: Args) -> _StoredRoll | None:
    """Return the roll to which an argument adds words, if there is one."""
    if not kind.adds_to:
        return None
    # An action may have been saved under other rules. Its form still opens, so that another can be chosen.
    with suppress(Refusal):
        line = kind.adds_to(draft, args)
        if line:
            command, roll_args = roll_in(draft, line)
            return _StoredRoll(command, roll_args, [word.text for word in split(line).words])
    return None


def _likely_value(draft: Draft, argument: Arg | Keyword, choices: Sequence[str], named: Sequence[str]) -> str:
    """Return the value that a field starts with."""
    if _may_be_bare(argument):
        return NO
    if isinstance(argument, Keyword):
        return ""
    first_choice = next(iter(choices), "")
    if argument.name == "who" and draft.selected:
        return draft.selected.name
    if isinstance(argument.kind, Phrased):
        likeliest = argument.kind.likeliest(choices, draft)
        if likeliest is not None:
            return likeliest
    if argument.optional or isinstance(argument.kind, Notation):
        return "" if argument.default is None else str(argument.default)
    if isinstance(argument.kind, Who) and named:
        first_named = draft.roster().exact(named[0])
        if first_named:
            others = set(choices) - {first_named.name}
            return next((name for name in likely_targets(draft, first_named) if name in others), "")
    return first_choice


def _spell(argument: Arg | Keyword, value: str, choices: Sequence[str]) -> str:
    """Return what a field's value adds to the line."""
    if not value:
        return ""
    if isinstance(argument, Keyword):
        return _spell_keyword(argument, value)
    kind = argument.kind
    is_kept_as_typed = isinstance(kind, Notation | Verbatim | Nested) or (
        isinstance(kind, Words) and kind.as_typed
    )
    is_list_of_names = is_several(kind) and value not in choices
    if is_kept_as_typed or is_list_of_names:
        return value
    return quote(value)


def _spell_keyword(keyword: Keyword, value: str) -> str:
    if _may_be_bare(keyword) and value == NO:
        return ""
    if _may_be_bare(keyword) and value == YES:
        return keyword.name
    if keyword.kind is FACES:
        value = ",".join(value.replace(",", " ").split())
    return f"{keyword.name}={quote(value)}"


def _assignment_fields(
    draft: Draft, kind: Assignments, args: Args, given: Mapping[str, str]
) -> Iterator[FormField]:
    """Yield a field for each thing that can be set, as it stands. Only one that is changed goes on the line."""
    for name, (declared, present) in kind.settings_after(draft, args).items():
        is_flag = isinstance(declared.kind, Flag)
        unchanged = _shown(declared.kind, present)
        value = given.get(name, unchanged)
        spelling = ""
        if value != unchanged:
            spelling = _spell_assignment(name, value.strip())
        choices = (NO, YES) if is_flag else declared.kind.choices(draft, {})
        typing = _typing(name, declared.kind)
        yield FormField(name, declared.help, value, spelling, choices, is_flag=is_flag, typing=typing)
    if kind.open(draft):
        more = given.get(_MORE, "")
        yield FormField(_MORE, "Any further fields, each as NAME=VALUE", more, more.strip())


def _spell_assignment(name: str, value: str) -> str:
    if not value:
        return f"{quote(name)}="
    return f"{quote(name)}={quote(value)}"


def _shown(kind: Kind, value: object) -> str:
    """Return a stored value as a field shows it."""
    if isinstance(kind, Flag):
        return YES if value else NO
    if value is None:
        return ""
    return clean(kind.show(value))

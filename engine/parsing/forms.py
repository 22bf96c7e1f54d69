"""A command's declaration as fields to fill in, and the filled fields as the line that they mean."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from engine.api.declarations import FACES, Arg, Command, Keyword
from engine.api.kinds import Args, Flag, Kind, Number, Who
from engine.api.ruleset import blamed_on
from engine.base.errors import Refusal
from engine.base.text import clean, find, fold, has_word, quote, starting
from engine.model.campaign import Character
from engine.parsing.choices import choices_for
from engine.parsing.common_kinds import Assignments, Nested, Notation, Several, Verbatim, Words, is_several
from engine.parsing.completion import roll_in
from engine.parsing.dispatch import look_up
from engine.parsing.keywords import takes_rest
from engine.parsing.usage import allowed, is_required
from engine.runtime.draft import Draft
from engine.runtime.words import split

YES, NO = "yes", "no"
_FEW = 6
_MORE, _NOTE = "more fields", "note"
_SWITCHES = {
    "secret": "Only you and the game master see it",
    "ask": "Call for the player to roll it",
    "odds": "Chart its odds, and roll nothing",
}


class FormField(NamedTuple):
    """One thing to fill in. `value` is what it holds, and `spelling` what that adds to the line.

    A `rare` one is for a front end to fold away. `lasting` are the values that may be offered again next time.
    One that `is_open` takes more than its choices.
    """

    name: str
    help: str
    value: str
    spelling: str
    choices: Sequence[str] = ()
    required: bool = False
    is_flag: bool = False
    rare: bool = False
    lasting: Sequence[str] = ()
    is_open: bool = False


class Form(NamedTuple):
    title: str
    fields: Sequence[FormField]
    line: str


class FormMemory:
    """Each character's last choices in each roll's form, such as an archer's stat, weapon and target."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], dict[str, str]] = {}

    def keep(self, form: Form) -> None:
        self._kept[_owner(form)] = {field.name: _choice_in(field) for field in form.fields if field.lasting}

    def recall(self, form: Form) -> dict[str, str]:
        """Return the values that still make sense: a target who has fallen since is left out."""
        kept = self._kept.get(_owner(form), {})
        return {
            field.name: kept[field.name] for field in form.fields if kept.get(field.name) in field.lasting
        }


def _choice_in(field: FormField) -> str:
    """Return the choice that a field's value stands for, though it be in another case or cut short."""
    value, choices = field.value.strip(), field.choices
    begun = starting(value, choices) or [choice for choice in choices if has_word(choice, value)]
    return find(value, choices) or (begun[0] if value and len(begun) == 1 else value)


def _owner(form: Form) -> tuple[str, str]:
    return form.title, next((fold(field.value) for field in form.fields if field.name == "who"), "")


def form(draft: Draft, verb: str, given: Mapping[str, str]) -> Form:
    """Return a command's form, with the `given` values and a likely one in each other field that needs it."""
    command = look_up(draft, split(verb))[0]
    with blamed_on(draft.ruleset, unless=command.common):
        fields = list(_fields(draft, command, given))
    switches = [
        FormField(name, _SWITCHES[name], given.get(name, NO), "", (NO, YES), is_flag=True)
        for name in _switches_of(draft, command)
    ]
    on = {switch.name for switch in switches if switch.value == YES}
    every = _marking_rare(command, [*fields, *switches])
    return Form(f"{command.name}: {command.help}", every, _line(command, fields, on))


def _marking_rare(command: Command, fields: Sequence[FormField]) -> Sequence[FormField]:
    """A command declares what matters most first, so it is the fields past the first few that are rare."""
    if command.name == "set" or len(fields) <= _FEW + 1:  # Editing a sheet is all about its fields.
        return fields
    places = [arg.name for arg in command.positional]

    def is_in_use(field: FormField) -> bool:
        return field.required or field.name in places or bool(field.spelling) or field.value == YES

    few = _FEW + fields[_FEW].is_flag  # A flag takes little room, and may be the opposite of the one before.
    return [field._replace(rare=at >= few and not is_in_use(field)) for at, field in enumerate(fields)]


def _switches_of(draft: Draft, command: Command) -> list[str]:
    """Return the commands that this one can be run inside."""
    if command.name == "draw":
        return ["secret", "odds"]
    can_ask = (
        draft.seat.is_gm and command.role == "player" and any(arg.name == "who" for arg in command.positional)
    )
    return [name for name in _SWITCHES if command.rolls and (can_ask or name != "ask")]


def _line(command: Command, fields: Sequence[FormField], switches: Collection[str]) -> str:
    if takes_rest(command):  # A keyword after free text could be taken for a part of it.
        keywords = [keyword.name for keyword in command.keywords]
        fields = sorted(fields, key=lambda field: field.name not in keywords)
    words = {field.name: field.spelling for field in fields}
    before = ["secret"] if "secret" in switches else []
    if "odds" in switches:
        before = ["odds"]
    elif "ask" in switches:
        before += ["ask", words.pop("who")]
    return " ".join(filter(None, (*before, command.name, *words.values())))


def _fields(draft: Draft, command: Command, given: Mapping[str, str]) -> Iterator[FormField]:
    args: dict[str, Any] = {}
    taken: list[str] = []
    for argument in allowed(command, draft.seat):
        name, kind = argument.name, argument.kind
        if isinstance(kind, Assignments):
            yield from _assignments(draft, kind, args.get("who") if command.name == "set" else None, given)
        elif isinstance(kind, Nested) and (line := _line_added_to(draft, kind, args)):
            yield from _additions(draft, line, given, with_dice=command.name != "amend")
        elif name != _NOTE:
            field = _field(draft, argument, args, given, taken)
            yield field._replace(lasting=_lasting(draft, argument, field)) if command.rolls else field
            if isinstance(kind, Who | Several) and isinstance(argument, Arg):
                taken.append(field.value)
                if character := _character(draft, argument, field.value):
                    handed = character if command.common else draft.actor(character)
                    args[name] = [character] if isinstance(kind, Several) else handed
            elif isinstance(argument, Arg) and field.value in field.choices:
                args[name] = field.value
    if command.rolls or command.name in ("hurt", "heal"):
        note = given.get(_NOTE, "")
        yield FormField(_NOTE, "What it is for", note, f"# {note.strip()}" if note.strip() else "")


def _field(
    draft: Draft, argument: Arg | Keyword, args: Args, given: Mapping[str, str], taken: Sequence[str] = ()
) -> FormField:
    """`taken` are the characters that earlier fields name."""
    name, is_flag = argument.name, isinstance(argument.kind, Flag)
    choices = choices_for(draft, name, argument.kind, args)
    is_open = isinstance(argument.kind, Notation | Number | Words)
    if isinstance(argument, Keyword) and argument._bare is not None:
        choices = [NO, YES, *(() if is_flag else choices)]
    value = given.get(name, _likely(draft, argument, choices, taken))
    spelling = _spell(argument, value.strip(), choices)
    return FormField(
        name, argument.help, value, spelling, choices, is_required(argument), is_flag, is_open=is_open
    )


def _lasting(draft: Draft, argument: Arg | Keyword, field: FormField) -> Sequence[str]:
    """A way of doing something lasts. A number, or anything that is spent, is for one roll."""
    if isinstance(argument, Keyword):
        return field.choices if field.is_flag and not argument.gm_only else ()
    if argument.name == "who":
        return ()
    if isinstance(argument.kind, Who) or argument.name == "target":
        named = filter(None, map(draft.roster().exact, field.choices))
        return [character.name for character in named if not (character.down or character.away)]
    return field.choices


def _line_added_to(draft: Draft, kind: Nested, args: Args) -> str | None:
    """An action may have been saved under other rules. Its form still opens, so that another can be chosen."""
    with suppress(Refusal):
        if kind.adds_to and (line := kind.adds_to(draft, args)):
            roll_in(draft, line)
            return line
    return None


def _additions(draft: Draft, line: str, given: Mapping[str, str], with_dice: bool) -> Iterator[FormField]:
    """`amend` and `answer` have a field for each keyword of the roll that they add to."""
    roll, args = roll_in(draft, line)
    for keyword in allowed(roll, draft.seat):
        if isinstance(keyword, Keyword) and not keyword.required and (with_dice or keyword.kind is not FACES):
            yield _field(draft, keyword, args, given)


def _character(draft: Draft, argument: Arg, value: str) -> Character | None:
    """Return who a field names. Later fields show WHO's sheet, so a player's WHO is only ever their own."""
    try:
        character = draft.roster().one(value)
    except Refusal:
        return None
    return character if argument.name != "who" or draft.controls(character) else None


def _likely(draft: Draft, argument: Arg | Keyword, choices: Sequence[str], taken: Sequence[str]) -> str:
    if isinstance(argument, Keyword):
        return NO if argument._bare is not None else ""
    if argument.name == "who" and draft.selected:
        return draft.selected.name
    if argument.name == "target" and argument.optional and not isinstance(argument.kind, Who):
        return choices[0] if choices else ""  # An action's, whose choices come likeliest first.
    if argument.name == "to" and draft.selected:
        return next((choice for choice in choices if choice != draft.selected.name), "")
    if argument.optional or isinstance(argument.kind, Notation):
        return "" if argument.default is None else str(argument.default)
    if isinstance(argument.kind, Who) and taken and (first := draft.roster().exact(taken[0])):
        # A second character is most likely someone of the other side who is still standing.
        fighting = draft.campaign.fight.present if draft.campaign.fight else ()
        others = [other for other in map(draft.roster().exact, choices) if other and other != first]
        others.sort(
            key=lambda other: (other.down or other.away, other.side == first.side, other.id not in fighting)
        )
        return others[0].name if others else ""
    return choices[0] if choices else ""


def _spell(argument: Arg | Keyword, value: str, choices: Sequence[str]) -> str:
    kind = argument.kind
    if not value or (isinstance(argument, Keyword) and argument._bare is not None and value == NO):
        return ""
    if isinstance(argument, Keyword):
        if argument._bare is not None and value == YES:
            return argument.name
        if kind is FACES:
            value = ",".join(value.replace(",", " ").split())
        return f"{argument.name}={quote(value)}"
    as_typed = isinstance(kind, Notation | Verbatim | Nested) or (isinstance(kind, Words) and kind.as_typed)
    return value if as_typed or (is_several(kind) and value not in choices) else quote(value)


def _assignments(draft: Draft, kind: Assignments, who: Any, given: Mapping[str, str]) -> Iterator[FormField]:
    """Each field starts as it stands, and only one that is changed goes on the line."""
    for name, (declared, present) in kind.settings(draft, who).items():
        is_flag = isinstance(declared.kind, Flag)
        start = _shown(declared.kind, present)
        value = given.get(name, start)
        spelling = f"{quote(name)}={quote(value.strip()) if value.strip() else ''}" if value != start else ""
        choices = (NO, YES) if is_flag else declared.kind.choices(draft, {})
        yield FormField(name, declared.help, value, spelling, choices, is_flag=is_flag)
    if kind.open(draft):
        more = given.get(_MORE, "")
        yield FormField(_MORE, "Any further fields, each as NAME=VALUE", more, more.strip())


def _shown(kind: Kind, value: Any) -> str:
    if isinstance(kind, Flag):
        return YES if value else NO
    return "" if value is None else clean(kind.show(value))

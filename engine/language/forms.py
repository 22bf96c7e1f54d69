"""A command's declaration as blanks to fill in, and the filled blanks as the line that they mean."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.campaign.model import Character
from engine.errors import Refusal
from engine.language.completion import values as choices_for
from engine.language.declare import FACES, Arg, Command, Keyword
from engine.language.dispatch import look_up
from engine.language.kinds import Flag, Kind, Who
from engine.language.phrases import Assignments, Nested, Notation, Several, Verbatim, Words, is_several
from engine.language.sorting import takes_rest
from engine.language.usage import allowed, is_required
from engine.language.words import split
from engine.rulesets.ruleset import blamed_on
from engine.text import clean, quote

if TYPE_CHECKING:
    from engine.draft import Draft

YES, NO = "yes", "no"
_MORE, _NOTE, _SECRET = "more fields", "note", "secret"


class Blank(NamedTuple):
    """`value` is what it holds, and `spelling` what that adds to the line."""

    name: str
    help: str
    value: str
    spelling: str
    choices: Sequence[str] = ()
    required: bool = False
    is_flag: bool = False


class Form(NamedTuple):
    title: str
    blanks: Sequence[Blank]
    line: str


def form(draft: "Draft", verb: str, given: Mapping[str, str]) -> Form:
    """Return a command's form, with the `given` values and a likely one in each other blank that needs it."""
    command = look_up(draft, split(verb))[0]
    with blamed_on(draft.ruleset, unless=command.common):
        blanks = list(_blanks(draft, command, given))
    spelled = blanks
    if takes_rest(command):  # A keyword after free text could be taken for a part of it.
        keywords = [keyword.name for keyword in command.keywords]
        spelled = sorted(blanks, key=lambda blank: blank.name not in keywords)
    line = " ".join([command.name, *(blank.spelling for blank in spelled if blank.spelling)])
    if command.rolls or command.name == "draw":
        secret = given.get(_SECRET, NO)
        blanks.append(
            Blank(_SECRET, "Only you and the game master see it", secret, "", (NO, YES), is_flag=True)
        )
        line = f"secret {line}" if secret == YES else line
    return Form(f"{command.name}: {command.help}", blanks, line)


def _blanks(draft: "Draft", command: Command, given: Mapping[str, str]) -> Iterator[Blank]:
    args: dict[str, Any] = {}
    taken: list[str] = []
    for argument in allowed(command, draft.seat):
        name, kind = argument.name, argument.kind
        if isinstance(kind, Assignments):
            yield from _assignments(draft, kind, args.get("who") if command.name == "set" else None, given)
            continue
        if name == _NOTE:
            continue
        choices = [split(word).words[0].text for word in choices_for(draft, name, kind, args)]
        if isinstance(argument, Keyword) and argument._bare is not None:
            choices = [NO, YES, *(() if isinstance(kind, Flag) else choices)]
        value = given.get(name, _likely(draft, argument, choices, taken))
        if isinstance(kind, Who | Several) and isinstance(argument, Arg):
            taken.append(value)
            if character := _character(draft, argument, value):
                handed = character if command.common else draft.actor(character)
                args[name] = [character] if isinstance(kind, Several) else handed
        spelling = _spell(argument, value.strip(), choices)
        yield Blank(
            name, argument.help, value, spelling, choices, is_required(argument), isinstance(kind, Flag)
        )
    if command.rolls or command.name in ("hurt", "heal"):
        note = given.get(_NOTE, "")
        yield Blank(_NOTE, "What it is for", note, f"# {note.strip()}" if note.strip() else "")


def _character(draft: "Draft", argument: Arg, value: str) -> Character | None:
    """Return who a blank names. Later blanks show WHO's sheet, so a player's WHO is only ever their own."""
    try:
        character = draft.roster().one(value)
    except Refusal:
        return None
    return character if argument.name != "who" or draft.controls(character) else None


def _likely(draft: "Draft", argument: Arg | Keyword, choices: Sequence[str], taken: Sequence[str]) -> str:
    if isinstance(argument, Keyword):
        return NO if argument._bare is not None else ""
    if argument.name == "who" and draft.selected:
        return draft.selected.name
    if argument.optional or isinstance(argument.kind, Notation):
        return "" if argument.default is None else str(argument.default)
    if isinstance(argument.kind, Who) and taken and (first := draft.roster().exact(taken[0])):
        # A second character is most likely someone of the other side who is still standing.
        fighting = draft.campaign.fight.present if draft.campaign.fight else ()
        others = [it for it in map(draft.roster().exact, choices) if it and it != first]
        others.sort(key=lambda it: (it.down or it.away, it.side == first.side, it.id not in fighting))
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


def _assignments(draft: "Draft", kind: Assignments, who: Any, given: Mapping[str, str]) -> Iterator[Blank]:
    """Each field starts as it stands, and only one that is changed goes on the line."""
    for name, (field, present) in kind.settings(draft, who).items():
        is_flag = isinstance(field.kind, Flag)
        start = _shown(field.kind, present)
        value = given.get(name, start)
        spelling = f"{quote(name)}={quote(value.strip()) if value.strip() else ''}" if value != start else ""
        choices = (NO, YES) if is_flag else field.kind.choices(draft, {})
        yield Blank(name, field.help, value, spelling, choices, is_flag=is_flag)
    if kind.open(draft):
        more = given.get(_MORE, "")
        yield Blank(_MORE, "Any further fields, each as NAME=VALUE", more, more.strip())


def _shown(kind: Kind, value: Any) -> str:
    if isinstance(kind, Flag):
        return YES if value else NO
    return "" if value is None else clean(kind.show(value))

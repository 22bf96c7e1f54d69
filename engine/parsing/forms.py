"""A command's declaration as blanks to fill in, and the filled blanks as the line that they mean."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from engine.api.declarations import FACES, Arg, Command, Keyword
from engine.api.kinds import Args, Flag, Kind, Who
from engine.api.ruleset import blamed_on
from engine.base.errors import Refusal
from engine.base.text import clean, quote
from engine.model.campaign import Character
from engine.parsing.common_kinds import Assignments, Nested, Notation, Several, Verbatim, Words, is_several
from engine.parsing.completion import roll_in
from engine.parsing.completion import values as choices_for
from engine.parsing.dispatch import look_up
from engine.parsing.keywords import takes_rest
from engine.parsing.usage import allowed, is_required
from engine.runtime.draft import Draft
from engine.runtime.words import split

YES, NO = "yes", "no"
_MORE, _NOTE = "more fields", "note"
_SWITCHES = {
    "secret": "Only you and the game master see it",
    "ask": "Call for the player to roll it",
    "odds": "Chart its odds, and roll nothing",
}


class FormField(NamedTuple):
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
    blanks: Sequence[FormField]
    line: str


def form(draft: Draft, verb: str, given: Mapping[str, str]) -> Form:
    """Return a command's form, with the `given` values and a likely one in each other blank that needs it."""
    command = look_up(draft, split(verb))[0]
    with blamed_on(draft.ruleset, unless=command.common):
        blanks = list(_blanks(draft, command, given))
    switches = [
        FormField(name, _SWITCHES[name], given.get(name, NO), "", (NO, YES), is_flag=True)
        for name in _switches_of(draft, command)
    ]
    on = {switch.name for switch in switches if switch.value == YES}
    return Form(f"{command.name}: {command.help}", [*blanks, *switches], _line(command, blanks, on))


def _switches_of(draft: Draft, command: Command) -> list[str]:
    """Return the commands that this one can be run inside."""
    if command.name == "draw":
        return ["secret", "odds"]
    can_ask = (
        draft.seat.is_gm and command.role == "player" and any(it.name == "who" for it in command.positional)
    )
    return [name for name in _SWITCHES if command.rolls and (can_ask or name != "ask")]


def _line(command: Command, blanks: Sequence[FormField], switches: Collection[str]) -> str:
    if takes_rest(command):  # A keyword after free text could be taken for a part of it.
        keywords = [keyword.name for keyword in command.keywords]
        blanks = sorted(blanks, key=lambda blank: blank.name not in keywords)
    words = {blank.name: blank.spelling for blank in blanks}
    before = ["secret"] * ("secret" in switches)
    if "odds" in switches:
        before = ["odds"]
    elif "ask" in switches:
        before += ["ask", words.pop("who")]
    return " ".join(filter(None, (*before, command.name, *words.values())))


def _blanks(draft: Draft, command: Command, given: Mapping[str, str]) -> Iterator[FormField]:
    args: dict[str, Any] = {}
    taken: list[str] = []
    for argument in allowed(command, draft.seat):
        name, kind = argument.name, argument.kind
        if isinstance(kind, Assignments):
            yield from _assignments(draft, kind, args.get("who") if command.name == "set" else None, given)
        elif isinstance(kind, Nested) and kind.adds_to and (line := kind.adds_to(draft, args)):
            yield from _additions(draft, line, given, with_dice=command.name != "amend")
        elif name != _NOTE:
            yield (blank := _blank(draft, argument, args, given, taken))
            if isinstance(kind, Who | Several) and isinstance(argument, Arg):
                taken.append(blank.value)
                if character := _character(draft, argument, blank.value):
                    handed = character if command.common else draft.actor(character)
                    args[name] = [character] if isinstance(kind, Several) else handed
    if command.rolls or command.name in ("hurt", "heal"):
        note = given.get(_NOTE, "")
        yield FormField(_NOTE, "What it is for", note, f"# {note.strip()}" if note.strip() else "")


def _blank(
    draft: Draft, argument: Arg | Keyword, args: Args, given: Mapping[str, str], taken: Sequence[str] = ()
) -> FormField:
    """`taken` are the characters that earlier blanks name."""
    name, is_flag = argument.name, isinstance(argument.kind, Flag)
    choices = [split(word).words[0].text for word in choices_for(draft, name, argument.kind, args)]
    if isinstance(argument, Keyword) and argument._bare is not None:
        choices = [NO, YES, *(() if is_flag else choices)]
    value = given.get(name, _likely(draft, argument, choices, taken))
    spelling = _spell(argument, value.strip(), choices)
    return FormField(name, argument.help, value, spelling, choices, is_required(argument), is_flag)


def _additions(draft: Draft, line: str, given: Mapping[str, str], with_dice: bool) -> Iterator[FormField]:
    """`amend` and `answer` have a blank for each keyword of the roll that they add to."""
    roll, args = roll_in(draft, line)
    for keyword in allowed(roll, draft.seat):
        if isinstance(keyword, Keyword) and not keyword.required and (with_dice or keyword.kind is not FACES):
            yield _blank(draft, keyword, args, given)


def _character(draft: Draft, argument: Arg, value: str) -> Character | None:
    """Return who a blank names. Later blanks show WHO's sheet, so a player's WHO is only ever their own."""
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


def _assignments(draft: Draft, kind: Assignments, who: Any, given: Mapping[str, str]) -> Iterator[FormField]:
    """Each field starts as it stands, and only one that is changed goes on the line."""
    for name, (field, present) in kind.settings(draft, who).items():
        is_flag = isinstance(field.kind, Flag)
        start = _shown(field.kind, present)
        value = given.get(name, start)
        spelling = f"{quote(name)}={quote(value.strip()) if value.strip() else ''}" if value != start else ""
        choices = (NO, YES) if is_flag else field.kind.choices(draft, {})
        yield FormField(name, field.help, value, spelling, choices, is_flag=is_flag)
    if kind.open(draft):
        more = given.get(_MORE, "")
        yield FormField(_MORE, "Any further fields, each as NAME=VALUE", more, more.strip())


def _shown(kind: Kind, value: Any) -> str:
    if isinstance(kind, Flag):
        return YES if value else NO
    return "" if value is None else clean(kind.show(value))

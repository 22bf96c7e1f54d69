"""Macros: the game master's saved commands."""

from engine.api.declarations import Arg
from engine.api.kinds import Args, Text
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import cite, find, fold, quote
from engine.commands.steps import steps_of
from engine.dice.parser import looks_like_dice
from engine.parsing.common_kinds import Nested
from engine.parsing.dispatch import look_up
from engine.runtime.draft import Draft
from engine.runtime.verbs import RESERVED, Macro, find_command, lines_of, macro_text
from engine.runtime.words import Phrase, split
from engine.storage.campaign.records import RecordKind, one_value

_THEN = "then"


def _read(value: object) -> Macro | None:
    """Read a command, or a list of them. An empty one is left out."""
    read_line = Text(limits.LINE).read
    if isinstance(value, list):
        return list(filter(None, map(read_line, value))) or None
    return read_line(value) or None


MACROS: RecordKind[Macro] = RecordKind(
    "macros", "macro", one_value(_read), summary=macro_text, shown=False, words=macro_text, reserved=True
)


@MACROS.command(
    "macro",
    "Save a command under a name. Arguments typed after the name are appended",
    Arg("name", Text(), "What to call it"),
    Arg(
        "command",
        Nested(lead=_THEN),
        "The command. After then, it is added to the macro. Leave it out to forget the macro",
        optional=True,
        label="[then] COMMAND",
    ),
    synonyms="alias shortcut",
)
def macro(draft: Draft, args: Args) -> None:
    macros, body = draft.macros, args["command"]
    name = find(args["name"], macros) or args["name"]
    if body is None:
        if name not in macros:
            raise Refusal(f"There is no macro {cite(name)} to forget. To make it: macro NAME COMMAND")
        draft.put_record(MACROS, name, None)
        draft.report.say_to_gm("Forgot the macro ", Span(name, "name"))
        return
    saved: Macro = str(body)
    if _begins_with_then(draft, body):
        if name not in macros:
            raise Refusal(f"There is no macro {cite(name)} to add to. Give its first command without then.")
        body = Phrase(body.words[1:], body.note)
        saved = [*lines_of(macros[name]), str(body)]
    verbs = (command.name.split()[0] for command in draft.ruleset.commands)
    if name not in macros and (find(name, (*RESERVED, *verbs)) or looks_like_dice(name)):
        raise Refusal(f"{cite(name)} is already a command. Give the macro another name.")
    draft.put_record(MACROS, name, saved)
    look_up(draft, body)
    if len(lines_of(saved)) > 1:
        _check_steps(draft, name)
    draft.report.say_to_gm("Macro ", Span(name, "name"), f": {macro_text(saved)}")


def _begins_with_then(draft: Draft, body: Phrase) -> bool:
    """Say whether a command is to be added. If `then` is a macro or a ruleset's verb, only `/then` says so."""
    word = fold(body.words[0].text)
    is_taken = find(_THEN, draft.macros) or find_command(draft.commands, body.words)
    return word == f"/{_THEN}" or (word == _THEN and not is_taken)


def _check_steps(draft: Draft, name: str) -> None:
    """Refuse a macro that calls itself, or that has a command which cannot be one of several."""
    for step in steps_of(draft, split(quote(name))):
        step.check_can_be_a_part()

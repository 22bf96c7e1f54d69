"""Commands about the program and its files. None of them is logged."""

from collections.abc import Callable, Sequence

from engine.api.declarations import Arg, Keyword, common
from engine.api.kinds import Args, Choice, Flag, Text
from engine.api.ruleset import Condition
from engine.base.limits import LINE
from engine.base.text import fold
from engine.log.format_names import LOG_FORMATS
from engine.log.replies import Reply, Request
from engine.parsing.common_kinds import Nested, Words
from engine.parsing.dispatch import look_up
from engine.parsing.help import command_help, command_list, condition_help
from engine.runtime.draft import Draft

_PATH = Text(LINE)


def _passed_on(verb: str) -> Callable[[Draft, Args], None]:
    """Return the body of a command that only asks the app or the screen to carry it out."""

    def request(draft: Draft, args: Args) -> None:
        draft.answer = Request(verb, args)

    return request


save = common(
    "save",
    "Copy the campaign with its history. Every command is saved anyway",
    Arg("file", _PATH, "The copy's file, which must be new", optional=True),
    role="host",
    synonyms="backup",
)(_passed_on("save"))

merge = common(
    "merge", "Keep both sides of a git conflict, or of a sync tool's conflicted copy", role="host"
)(_passed_on("merge"))

export = common(
    "export",
    "Write the log to a file: .md, .csv, .json, or else text",
    Arg("file", _PATH, "The file, which must be new"),
    Arg(
        "filter",
        Words(LINE, as_typed=True),
        "Log filters, such as session:3",
        optional=True,
        label="FILTER...",
    ),
    Keyword("format", Choice("format", LOG_FORMATS), "By default, from the file's ending"),
    Keyword("as", Text(), "Write only what this player's seat sees", label="SEAT"),
    role="host",
)(_passed_on("export"))


@common(
    "help",
    "List the commands, or explain one, or a condition",
    Arg("command", Nested(), "A command's name", optional=True),
    role="watcher",
    form="none",
    synonyms="manual docs commands",
)
def help(draft: Draft, args: Args) -> None:
    if not args["command"]:
        draft.answer = Reply(title="Commands", lines=command_list(draft))
        return
    verb = args["command"].words[0].text.lower()
    commands = []
    if len(args["command"].words) == 1:
        commands = [command for command in draft.allowed_commands if command.name.split()[0] == verb]
    conditions = _conditions_named(draft, " ".join(word.text for word in args["command"].words))
    if conditions and not commands:
        draft.answer = Reply(title=f"Help: {verb}", lines=condition_help(conditions))
        return
    if not commands:
        commands = [look_up(draft, args["command"])[0]]
    lines = [line for command in commands for line in ((), *command_help(command, draft.seat))]
    draft.answer = Reply(title=f"Help: {verb}", lines=lines[1:])


def _conditions_named(draft: Draft, name: str) -> Sequence[Condition]:
    """Return the ruleset's condition of this name, or for the word `conditions`, all of them."""
    condition = draft.ruleset._condition(name)
    if condition:
        return [condition]
    return draft.ruleset.conditions if fold(name) == "conditions" else ()


open_campaign = common(
    "open",
    "Open another campaign",
    Arg("file", _PATH, "Its file; leave it out to choose", optional=True),
    role="host",
    form="none",
    synonyms="load switch campaign game",
)(_passed_on("open"))
new_campaign = common(
    "new",
    "Make a campaign of your own, with its game and its party",
    Arg("name", Words(), "What it is called", optional=True),
    role="host",
    form="none",
    synonyms="create make start own campaign game adventure",
)(_passed_on("new"))
guide = common(
    "guide",
    "Take a short tour, on a sample campaign",
    role="host",
    synonyms="tour tutorial intro learn getting started beginner help",
)(_passed_on("guide"))
edit = common("edit", "Open the campaign file in $EDITOR", role="host")(_passed_on("edit"))
invite = common(
    "invite",
    "Let a person in over SSH, by key or by a new passphrase",
    Arg("seat", Words(), "A player's seat"),
    Keyword("gm", Flag(), "A game master's seat"),
    Keyword("watch", Flag(), "A seat that only watches"),
    Keyword("key", _PATH, "Their public key, or its file", label="KEY.pub"),
    role="host",
    synonyms="add player remote multiplayer",
)(_passed_on("invite"))
link = common(
    "link",
    "Let a person in by phone, with a code to scan",
    Arg("seat", Words(), "A player's seat"),
    Keyword("watch", Flag(), "A seat that only watches"),
    role="host",
    synonyms="add player invite qr mobile browser",
)(_passed_on("link"))
seats = common(
    "seats",
    "List the invitations, or end one",
    Keyword("revoke", Text(), "The seat to put out", label="SEAT"),
    role="host",
)(_passed_on("seats"))
quit_table = common(
    "quit",
    "Leave. Everything is already saved",
    role="watcher",
    synonyms="exit close bye",
)(_passed_on("quit"))

COMMANDS = (
    save,
    merge,
    new_campaign,
    open_campaign,
    export,
    edit,
    invite,
    link,
    seats,
    guide,
    help,
    quit_table,
)

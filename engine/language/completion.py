"""What could come next on a half-typed line."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from engine.campaign.model import SIDES
from engine.errors import Refusal
from engine.language.binder import Binder
from engine.language.declare import Command
from engine.language.dispatch import look_up
from engine.language.kinds import Args, Kind, Who
from engine.language.phrases import Assignments, Nested, Several, Verbatim
from engine.language.usage import allowed, usage
from engine.language.words import Phrase, Word, split
from engine.rulesets.ruleset import blamed_on
from engine.text import find, fold, quote

if TYPE_CHECKING:
    from engine.draft import Draft


class Hint(NamedTuple):
    """Each option would replace the line from `start` on."""

    start: int = 0
    options: Sequence[str] = ()
    usage: str = ""


def complete(draft: "Draft", line: str) -> Hint:
    try:
        words, note = split(line)
    except Refusal as refusal:
        return Hint(usage=str(refusal))
    # A word is still being typed unless a space follows it, outside any open quote.
    cut = next((at for at, word in enumerate(words) if word.unclosed), len(words) - (not line[-1:].isspace()))
    done = words[: max(0, cut)]
    start = sum(len(word.gap + word.raw) for word in done) + (
        len(words[cut].gap) if 0 <= cut < len(words) else 0
    )
    start = start if 0 <= cut < len(words) else len(line)
    partial = line[start:].replace('"', "")

    options: list[str] = []
    shown = ""
    with suppress(Refusal), blamed_on(draft.ruleset):
        command, options = _options(draft, done, partial, 0)
        if not done:
            command = look_up(draft, Phrase(words))[0]
        shown = usage(command, draft.seat) if command else ""
    if note or (not line.strip()):
        return Hint(len(line), (), shown)
    matching = (it for it in dict.fromkeys(options) if fold(it.replace('"', "")).startswith(fold(partial)))
    return Hint(start, list(matching), shown)


def _options(
    draft: "Draft", done: Sequence[Word], partial: str, depth: int
) -> tuple[Command | None, list[str]]:
    names = [command.name for command in draft.commands.values() if draft.seat.may(command.role)]
    if not done:
        macros = map(quote, draft.campaign.macros) if draft.seat.is_gm else ()
        return None, [*(name.split()[0] for name in names), *macros]
    seconds = [
        name.split()[1] for name in names if len(done) == 1 and name.startswith(f"{fold(done[0].text)} ")
    ]
    try:
        command, rest = look_up(draft, Phrase(tuple(done)))
    except Refusal:
        return None, seconds
    binder = Binder(command, rest, draft)
    args: Args = {}
    with suppress(Refusal):
        args = binder.args_of(binder.read())
    args = args or next((args for _, args in binder.openings), {})

    nested = [it for it in command.positional if it.kind == Nested()]
    if (
        nested
        and depth < 3
        and (args.get(nested[0].name) or any(arg in nested for arg, _ in binder.openings))
    ):
        draft.selected = args["who"][0] if args.get("who") else draft.selected
        inner = args.get(nested[0].name)
        found, options = _options(draft, inner.words if inner else (), partial, depth + 1)
        if inner:
            return found or command, options
        seconds += options

    options = [it for arg, so_far in binder.openings for it in values(draft, arg.name, arg.kind, so_far)]
    last = [it for it in command.positional if isinstance(it.kind, Several)]
    if last and binder.openings and binder.openings[0][1].get(last[0].name):
        options += values(draft, last[0].name, last[0].kind, {})
    if not any(isinstance(arg.kind, Verbatim) for arg in command.positional):
        options += _keywords(draft, command, args, partial)
    return command, [*options, *seconds]


def values(draft: "Draft", name: str, kind: Kind, args: Args) -> list[str]:
    """Return the words that an argument could be, as they would be typed."""
    if not isinstance(kind, Who | Several):
        with suppress(KeyError):  # Its choices depend on an argument that is not there yet.
            return [quote(choice) for choice in kind.choices(draft, args)]
        return []
    own = name in ("who", "asked")
    characters = [
        it for it in draft.campaign.characters.values() if (draft.controls if own else draft.seat.sees)(it)
    ]
    sides = draft.seat.is_gm and (isinstance(kind, Several) or kind.each or kind.sides)
    return [*(quote(it.name) for it in characters), *(SIDES if sides else ())]


def _keywords(draft: "Draft", command: Command, args: Args, partial: str) -> Iterator[str]:
    kinds = {it.name: it.kind for it in allowed(command, draft.seat) if it in command.keywords}
    for arg in command.positional:
        if isinstance(arg.kind, Assignments):
            who = args["who"] if command.name == "set" and "who" in args else None
            kinds |= {name: setting.field.kind for name, setting in arg.kind.settings(draft, who).items()}
    key, equals, _ = partial.partition("=")
    if equals:
        if name := find(key, kinds):
            yield from (f"{key}={value}" for value in values(draft, name, kinds[name], args))
        return
    bare = [keyword.name for keyword in command.keywords if keyword._bare is not None]
    yield from (name if name in bare else f"{quote(name)}=" for name in kinds)
    yield from command.shorthands

"""Finds the command that a line means, checks that the seat may use it, and runs it on the draft."""

from collections.abc import Sequence

from engine.api.declarations import FACES, Command
from engine.api.kinds import Args
from engine.api.ruleset import blamed_on
from engine.base import limits
from engine.base.errors import Refusal, prefixed
from engine.base.text import cite, closest, find, fold, listing, quote
from engine.dice.parser import PREFIX, begins_roll
from engine.model.campaign import Character
from engine.parsing.binder import Binder
from engine.parsing.common_kinds import EntryNumber, EntryOrName
from engine.parsing.following import earlier_roll
from engine.parsing.synonyms import synonyms
from engine.runtime.attacks import able_to_act, absences, say_absences
from engine.runtime.call import Call
from engine.runtime.conditions import with_conditions
from engine.runtime.draft import Draft
from engine.runtime.parts import part_of
from engine.runtime.shared_dice import asks_players, call_on, throw_shared
from engine.runtime.verbs import AS_OLD_AS_ACTIONS, RESERVED, find_command, lines_of, macro_text
from engine.runtime.words import Phrase, Word, split


class NotARoll(Refusal):
    """Odds were wanted of a command that rolls nothing."""


def perform(draft: Draft, phrase: Phrase) -> Call:
    """Read a line and run it. Return the call that it meant."""
    call = interpret(draft, phrase)
    execute(draft, call)
    draft.say_who_fell()
    return call


def interpret(draft: Draft, phrase: Phrase) -> Call:
    """Return the call that a line means, without running it."""
    command, arguments = look_up(draft, phrase)
    with blamed_on(draft.ruleset, unless=command.common):
        return Binder(command, arguments, draft).bind()


def look_up(draft: Draft, phrase: Phrase) -> tuple[Command, Phrase]:
    """Return the command that a phrase begins with, and the rest of the phrase."""
    lines = expand_macros(draft, phrase)
    if len(lines) > 1:
        return _in_turn(phrase.words[0].text, lines), Phrase(())
    words, note = lines[0]
    if not words:
        raise Refusal("Type a command, such as roll 1d20, or help.")
    command = find_command(draft.commands, words)
    if command and not _gives_way_to_action(draft, command, words[0]):
        arguments = Phrase(words[len(command.name.split()) :], note)
        if command.role == "host":
            _check_no_plural_is_meant(draft, command, arguments)
        _check_role(draft, command)
        return command, _with_entry_number(command, arguments)
    implied = _implied_words(draft, words[0])
    if implied:
        return look_up(draft, Phrase((*implied, *words), note))
    if not begins_roll(words[0].text):
        raise _unknown(draft, words[0].text)
    return _bare_roll(draft, Phrase(words, note))


def _with_entry_number(command: Command, arguments: Phrase) -> Phrase:
    """Read `#12` as the log's number for an entry, and not as a note, where a command begins with one."""
    words, note = arguments
    if words or not note or not note.raw[1:2].isdigit() or not command.positional:
        return arguments
    if isinstance(command.positional[0].kind, EntryNumber | EntryOrName):
        return split(note.raw.removeprefix("#"))
    return arguments


def _bare_roll(draft: Draft, phrase: Phrase) -> tuple[Command, Phrase]:
    """Return the command for a line that is only dice, or that has another roller's word for `roll`."""
    words = phrase.words
    if draft.seat.is_gm and not any("@" in word.text for word in words):
        draft.selected = None  # The game master's bare dice are nobody's.
    verbs = "roll"
    prefix = PREFIX.fullmatch(words[0].text)
    if prefix:
        words = words[1:]
        if prefix["secret"]:
            verbs = "secret roll"
    outer, *inner = split(verbs).words
    command = draft.commands[outer.text]
    _check_role(draft, command)
    return command, Phrase((*inner, *words), phrase.note)


def execute(draft: Draft, call: Call) -> None:
    """Run a call on the draft."""
    command, report = call.command, draft.report
    draft.depth += 1
    if draft.depth > limits.NESTING:
        raise Refusal(f"Commands and macros nest at most {limits.NESTING} deep.")
    if draft.counting and not (command.rolls or command._leads_to_roll):
        raise NotARoll(f"{command.name} is not a roll, so it has no odds.")
    for keyword in command.keywords:
        if keyword.kind is FACES and call.args[keyword.name]:
            draft.dice.type_in(keyword.name, call.args[keyword.name])
    report.begin(call)
    if call.is_secret and not report.readers:
        report.make_secret(draft.seat.reader)
    if command.common:
        if command.rolls:
            draft.begin_roll()
        command.run(draft, call.args)
    else:
        _run_ruleset_command(draft, call)


def _run_ruleset_command(draft: Draft, call: Call) -> None:
    """Run a ruleset's command for each actor who is able. With the flag `ask`, players are called on to roll."""
    command = call.command
    absent = absences(command, call.actors, call.named)
    actors = able_to_act(command, call.actors)
    with blamed_on(draft.ruleset):
        thrown: dict[str, str] = {}
        if not draft.counting:
            thrown, draft.preamble = throw_shared(draft, call)
        args = {**call.args, **thrown}
        if asks_players(call) and not draft.counting:
            npcs = [actor for actor in actors if actor.npc]
            if npcs:
                _run_for_each(draft, command, {**args, "each": [draft.actor(npc) for npc in npcs]}, npcs)
            call_on(draft, call, [actor for actor in actors if not actor.npc], thrown)
        else:
            _run_for_each(draft, command, args, actors)
    say_absences(draft, absent)


def _run_for_each(draft: Draft, command: Command, shared: Args, actors: Sequence[Character]) -> None:
    """Run a ruleset's command for each actor in turn, or once if it has none."""
    runs = [{**shared, "who": draft.actor(actor)} for actor in actors]
    for args in runs or [dict(shared)]:
        draft.begin_roll()
        if command.follows:
            args["earlier"] = earlier_roll(draft, command, args["who"])
        command.run(draft, with_conditions(draft, command, args))
        draft.say_preamble()


def _gives_way_to_action(draft: Draft, command: Command, word: Word) -> bool:
    """Say whether a later common verb's word is also the name of one of the selected character's actions.

    An action that itself begins with the verb leaves it alone.
    """
    selected, verb = draft.selected, fold(word.text)
    if not command.common or verb in AS_OLD_AS_ACTIONS or word.trusted:
        return False
    if not selected or not draft.controls(selected):
        return False
    for kind in draft.kinds:
        if kind.implied_verb and find(verb, kind.of(selected)):
            in_play = draft.records(kind, selected)
            name = find(verb, in_play)
            if name and fold(kind.summary(in_play[name]).split()[0]) != verb:
                return True
    return False


def _implied_words(draft: Draft, word: Word) -> Sequence[Word]:
    """Return the `VERB WHO` that goes before a word, if that names the likes of a selected character's action."""
    selected = draft.selected
    if not selected or not draft.controls(selected) or begins_roll(word.text):
        return ()
    for kind in draft.kinds:
        if kind.implied_verb and find(word.text, [*kind.of(selected), *draft.records(kind, selected)]):
            return split(f"{draft.verb(kind.implied_verb)} {quote(selected.name)}").words
    return ()


def expand_macros(draft: Draft, phrase: Phrase) -> list[Phrase]:
    """Put a macro's line in place of the first word, until that is no macro, or is one of several commands.

    Return the line, or else those commands, which may be macros in their turn. Arguments go to the last.
    """
    # A roll that was called for, or is being amended, has its command's own name.
    is_trusted = phrase.words and phrase.words[0].trusted
    macros = {} if is_trusted else draft.macros
    for _ in range(limits.NESTING + 1):
        phrase = _without_idle_slash(draft, phrase)
        name = find(phrase.words[0].text, macros) if phrase.words else None
        if not name:
            return [phrase]
        *earlier, last = map(split, lines_of(macros[name]))
        phrase = last.then(Phrase(phrase.words[1:], phrase.note))
        draft.report.withheld = True
        if len(str(phrase)) > limits.LINE:
            raise Refusal(f"That macro makes a line of more than {limits.LINE:,} characters.")
        if earlier:
            return [_shadowed_verb(draft, name, line) or line for line in (*earlier, phrase)]
        shadowed = _shadowed_verb(draft, name, phrase)
        if shadowed:
            return [shadowed]
    raise Refusal(f"Macros nest at most {limits.NESTING} deep. Does one call itself?")


def _shadowed_verb(draft: Draft, macro: str, line: Phrase) -> Phrase | None:
    """If a macro's line begins with the verb that the macro shadows, return the line as it means that verb."""
    verb = fold(macro)
    if not line.words or fold(line.words[0].text) != verb:
        return None
    if verb in draft.commands:
        return Phrase((line.words[0]._replace(trusted=True), *line.words[1:]), line.note)
    if f"/{verb}" in draft.commands:
        return _with_first_word(line, f"/{verb}")
    return None


def _in_turn(name: str, lines: Sequence[Phrase]) -> Command:
    """Return a command that runs a macro's lines as the parts of one entry. If one is refused, all are."""

    def run(draft: Draft, args: Args) -> None:
        draft.report.verb = "macro run"
        for line in lines:
            try:
                with part_of(draft):
                    perform(draft, line)
            except Refusal as refusal:
                if draft.depth > 1:  # Only the outermost macro says where it stopped.
                    raise
                raise prefixed(f"{name} did nothing, because of {cite(line)}.", refusal) from None

    return Command(name, macro_text([str(line) for line in lines]), (), run, common=True)


def _without_idle_slash(draft: Draft, phrase: Phrase) -> Phrase:
    """Take the slash off `/VERB`, unless with it that is a common verb, a macro or another roller's `roll`."""
    if not phrase.words:
        return phrase
    verb = phrase.words[0].text
    if not verb.startswith("/") or not verb.strip("/") or find(verb, draft.macros):
        return phrase
    if fold(verb[1:]) in RESERVED or find_command(draft.commands, phrase.words):
        return phrase
    bare = _with_first_word(phrase, verb[1:])
    is_ours = find(verb[1:], draft.macros) or find_command(draft.commands, bare.words)
    if PREFIX.match(verb) and not is_ours:
        return phrase
    return bare


def _with_first_word(phrase: Phrase, text: str) -> Phrase:
    """Return a phrase with a slash added to its first word, or taken off. `text` is that word as it is to be."""
    first, *rest = phrase.words
    equals = text.index("=") if first.equals else first.equals
    return Phrase((first._replace(text=text, raw=text, equals=equals), *rest), phrase.note)


def _check_role(draft: Draft, command: Command) -> None:
    """Refuse a command that this seat may not use."""
    if draft.seat.may(command.role):
        return
    if draft.seat.role == "watcher":
        raise Refusal("This seat only watches.")
    if command.role == "host":
        raise Refusal(f"{command.name} works only on the machine that has the campaign.")
    raise Refusal(f"Only the game master can use {command.name}.")


def _check_no_plural_is_meant(draft: Draft, command: Command, arguments: Phrase) -> None:
    """Refuse a command about files that was surely meant as the ruleset's plural, as `save` is for `saves`."""
    plural = draft.commands.get(f"{command.name}s")
    if not plural or plural.common or not arguments.words or arguments.words[0].quoted:
        return
    could_be_meant = draft.seat.may(command.role) and _can_read(draft, command, arguments)
    if not could_be_meant or _can_read(draft, plural, arguments):
        raise Refusal(
            f"{command.name} is for files, and wrote none. For the roll, type: {plural.name} {arguments}"
        )


def _can_read(draft: Draft, command: Command, arguments: Phrase) -> bool:
    try:
        with blamed_on(draft.ruleset, unless=command.common):
            Binder(command, arguments, draft).bind()
    except Refusal:
        return False
    return True


def _unknown(draft: Draft, verb: str) -> Refusal:
    """Return the refusal for a word that is no command, with the nearest one that is."""
    allowed = draft.allowed_commands
    names = [command.name for command in allowed]
    first_word = fold(verb).removeprefix("/")
    longer = [name for name in names if name.startswith(f"{first_word} ")]
    if longer:
        return Refusal(f"Type {listing(longer)}.")
    if draft.ruleset.name in draft.registry.missing and draft.seat.is_gm:
        return Refusal(f"There is no command {cite(verb)}. {draft.registry.missing[draft.ruleset.name]}")
    near = listing((command.name for command in allowed if first_word in synonyms(command)), most=4)
    if not near:
        near = closest(verb, [*names, *draft.macros], likeness=0.65) or ""
    advice = f"Did you mean {near}?" if near else "Type help for the list."
    return Refusal(f"There is no command {cite(verb)} in {draft.ruleset.title}. {advice}")

"""A command of a ruleset without code: how it is declared, and what it does when it is typed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from engine.api.actor import Actor
from engine.api.declarations import FOE_DICE, Arg, Command, Keyword, command, faces_for
from engine.api.kinds import Args, Choice, Kind, Who
from engine.api.scene import Scene
from engine.base.lines import Span
from engine.base.text import quote
from engine.parsing.common_kinds import FlagAfterCharacters
from engine.plugins.toml_games.evaluation import evaluate
from engine.plugins.toml_games.formulas import FileFormula, Sort
from engine.plugins.toml_games.headings import heading
from engine.plugins.toml_games.moments import PlayMoment, is_secret
from engine.plugins.toml_games.names import WHO, Names
from engine.plugins.toml_games.rolling import FIRST_THROW, Rethrow, make_roll
from engine.plugins.toml_games.rolls import Roll
from engine.plugins.toml_games.steps import FileStep, take_steps
from engine.plugins.toml_games.values import DeclaredValue, ValueKind

_USUAL_HELP = {
    ValueKind.NUMBER: "A number",
    ValueKind.DICE: "Dice, such as 1d8+1",
    ValueKind.CHARACTER: "Another character",
    ValueKind.STAT: "The field of the sheet that is used",
    ValueKind.CLOCK: "A clock",
}
_MOST_WORDS_IN_USAGE = 4


@dataclass(frozen=True)
class FileCommand:
    """A command as its file declares it. One that rolls nothing has all its steps in `before`."""

    name: str
    help: str
    names: Names
    players: bool
    roll: Roll | None = None
    before: Sequence[FileStep] = ()
    after: Sequence[FileStep] = ()
    details: Mapping[str, FileFormula] = field(default_factory=dict)

    def declare(self) -> Command:
        """Return it as the Command that a plugin would have declared."""
        shorthands = {
            word: f"{argument.name}={quote(word)}"
            for argument in self.names.arguments.values()
            for word in argument.bare_words
        }
        declare_with = command(
            self.name,
            self.help,
            *self._arguments(),
            *self.dice_keywords(),
            players=self.players,
            rolls=self.roll is not None,
            shorthands=shorthands,
        )
        return declare_with(self.run)

    def _arguments(self) -> list[Arg | Keyword]:
        """Return the arguments in the order of the usage: those that go by position first, and flags last."""
        arguments = sorted(
            self.names.arguments.values(),
            key=lambda argument: (not argument.by_position, argument.kind is ValueKind.FLAG),
        )
        declared = [self._argument(argument) for argument in arguments]
        if self.names.has_who:
            help = "Who rolls" if self.roll else "Who does it"
            declared.insert(0, Arg(WHO, Who(each=True), help))
        return declared

    def dice_keywords(self) -> list[Keyword]:
        """Return the keywords that type physical dice, other than the roller's own."""
        keys = dict.fromkeys(key for step in (*self.before, *self.after) for key in step.dice_keys)
        keywords = [faces_for(key.removesuffix("-dice")) for key in keys]
        if self.roll and any(pool.by != WHO for pool in self.roll.pools.values()):
            keywords.append(FOE_DICE)
        return keywords

    def _argument(self, argument: DeclaredValue) -> Arg | Keyword:
        kind = self._kind(argument)
        help = argument.help or _usual_help(argument)
        is_required = argument.default is None and not argument.optional
        if argument.by_position:
            return Arg(argument.name, kind, help, optional=not is_required, default=argument.default)
        return Keyword(
            argument.name,
            kind,
            help,
            default=argument.default,
            required=is_required,
            label=_usage_label(argument),
            modifier=argument.is_modifier,
            gm_only=argument.secret,
            once=argument.once,
        )

    def _kind(self, argument: DeclaredValue) -> Kind:
        if argument.kind is ValueKind.STAT and not argument.words:
            return Choice(argument.name, self._any_number)
        if argument.kind is ValueKind.FLAG and argument.later:
            return FlagAfterCharacters()
        return argument.reader

    def _any_number(self, scene: Scene, args: Args) -> list[str]:
        """Return what a stat can name where the file does not say: every number that the character has."""
        who, game = args.get(WHO), self.names.game
        if not isinstance(who, Actor) or not who.controlled:
            return [name for name in game.field_names if game.domain_of(name).sort is Sort.NUMBER]
        return [name for name, value in {**who.sheet, **who.counters}.items() if type(value) is int]

    def run(self, scene: Scene, args: Args, rethrow: Rethrow = FIRST_THROW) -> None:
        """Say the heading, take the steps before, make any roll, and take the steps after."""
        moment = PlayMoment(scene, args, self.names)
        shows_mod = self.roll is not None and not self.roll.adds_mod
        together = self._together(args)
        if not together or moment.who == together[0]:
            scene.say(heading(self.name, moment, shows_mod, together))
        take_steps(self.before, moment)
        if self.roll:
            result, line = make_roll(self.roll, moment, rethrow)
            if together and moment.who:
                line = moment.who, " · ", line
            scene.say(line)
            for help in self.roll.help_for(result.outcome):
                scene.say(Span(help, "note"))
        self._record_details(moment)
        take_steps(self.after, moment)

    def _together(self, args: Args) -> Sequence[Actor]:
        """Return those who share one heading: several who make a roll that has dice to throw once for all."""
        arguments = self.names.arguments.values()
        everyone: Sequence[Actor] = args.get("each", ())
        if len(everyone) < 2 or any(argument.kind is ValueKind.CHARACTER for argument in arguments):
            return ()
        return everyone if any(argument.once for argument in arguments) else ()

    def _record_details(self, moment: PlayMoment) -> None:
        for key, formula in self.details.items():
            if is_secret(moment.keepers(formula)):
                moment.scene.use_secret()
            value = evaluate(formula, moment.read)
            if value is not None:
                moment.scene.record({key: value})


def _usual_help(argument: DeclaredValue) -> str:
    """Return the help of an argument for which the file gives none."""
    help = _USUAL_HELP.get(argument.kind, "")
    if argument.default is None or argument.kind is ValueKind.FLAG:
        return help
    if help:
        return f"{help}; by default, {argument.default}"
    return f"By default, {argument.default}"


def _usage_label(argument: DeclaredValue) -> str:
    """Return what follows a keyword's `=` in the usage, or "" to leave that to its Kind."""
    if argument.kind is ValueKind.DICE:
        return "DICE"
    if argument.kind is ValueKind.WORDS and len(argument.words) <= _MOST_WORDS_IN_USAGE:
        return "|".join(argument.words)
    return ""

"""The verbs of steps, such as `set`, `hurt` and `say`.

Each has one function, which reads the rest of its sentence and returns the action that carries it out. A new
verb needs such a function, and a row in `_VERBS`.
"""

import re
from collections.abc import Callable, Mapping

from engine.api.actor import Actor
from engine.api.kinds import Text
from engine.api.scene import Part
from engine.base import limits
from engine.base.errors import PrivateRefusal, Refusal
from engine.base.text import advice, cite, find, quote, slug
from engine.plugins.toml_games.changes import change, show_value
from engine.plugins.toml_games.evaluation import evaluate
from engine.plugins.toml_games.formula_checks import (
    NUMERIC,
    require_word,
)
from engine.plugins.toml_games.formulas import FileFormula, Input, InputSource, Sort
from engine.plugins.toml_games.moments import Keeper, PlayMoment, Settled, is_secret, private_to
from engine.plugins.toml_games.names import Names
from engine.plugins.toml_games.step_parser import StepParser, Template
from engine.plugins.toml_games.steps import Action, FileStep
from engine.plugins.toml_games.values import one_of, read_line

_EFFECT_KEYWORDS = ("rounds", "until", "of", "hurt", "heal", "mod")
_SETTABLE = (InputSource.SHEET, InputSource.STAT, InputSource.SHARED)
_VERB = re.compile(r"\s*([^\W\d]+)")
_ASSIGN = re.compile(r"\s*([+-]?=)")
_SETTING = re.compile(r"\s+([^\s=;{}]+)=")
_ARGUMENTS = re.compile(r"[^{;]+")
_ONE_WORD = re.compile(r"[^{;\s]+")
_KIND = re.compile(r"\s+kind=", re.IGNORECASE)
_CRITICAL = re.compile(r"\s+critical\b", re.IGNORECASE)
_TERMS_PER_SETTING = 3


def read_step(value: object, names: Names, where: str) -> FileStep:
    """Read `[if CONDITION:] VERB ...[; VERB ...]`."""
    parser = StepParser(read_line(value), names, where)
    condition = parser.condition()
    verbs: list[str] = []
    actions: list[Action] = []
    while not actions or parser.skip(";"):
        verb = _read_verb(parser)
        verbs.append(verb)
        actions.append(_VERBS[verb](parser))
    parser.expect_end()
    names.game.file.spend(where, len(actions))
    return FileStep(condition, actions, verbs, parser.formulas, parser.dice_keys)


def _read_verb(parser: StepParser) -> str:
    match = parser.take(_VERB)
    word = match[1] if match else ""
    verb = find(word, _VERBS)
    if not verb:
        written = word or parser.text[parser.at :]
        parser.fail(f"Say what to do here, and not {cite(written)}. {advice(word, list(_VERBS))}")
    return verb


def _set(parser: StepParser) -> Action:
    target = parser.name()
    settable = (*_SETTABLE, InputSource.ROLLED) if parser.game.file.format >= 3 else _SETTABLE
    derived = parser.game.raw_derived
    if not isinstance(target, Input) or target.source not in settable or target.name in derived:
        parser.fail(f"@{target.label} cannot be set. Only a field of a sheet, or a shared value, can be.")
    match = parser.take(_ASSIGN)
    if not match:
        parser.fail("Expected =, += or -= here.")
    sign = match[1]
    if target.sort is Sort.DICE or (sign != "=" and target.sort not in (Sort.NUMBER, Sort.LIST)):
        parser.fail(f"@{target.label} is {target.sort.value}, so a step cannot change it with {sign}.")
    value = parser.formula_of(_sorts_assignable(target.sort, sign))
    require_word(value, target.domain.words)
    return lambda moment: change(moment, target, sign, value)


def _sorts_assignable(sort: Sort, sign: str) -> list[Sort]:
    """Return what may follow the sign. `= none` puts a value back to its start, and a list changes by one word."""
    sorts = list(NUMERIC) if sort in NUMERIC else [sort]
    if sign == "=":
        return [*sorts, Sort.NOTHING]
    if sort is Sort.LIST:
        return [Sort.WORD]
    return sorts


def _hurt(parser: StepParser) -> Action:
    holder = parser.character()
    amount = parser.amount("damage-dice", "damage")
    kind: Template = ()
    if parser.take(_KIND):
        kind = _word_or_formula(parser)
        if isinstance(kind[0], str):
            one_of("kind of damage", parser.game.damage_kinds, kind[0])
    critical = bool(parser.take(_CRITICAL))

    def hurt(moment: PlayMoment, who: Actor) -> None:
        usual_kind = find(str(_fill_setting(kind, moment)), parser.game.damage_kinds) or ""
        blow = amount.as_damage(moment, usual_kind)
        moment.scene.hurt(who, blow, critical=critical)
        moment.scene.record({"damage": sum(blow.values())})

    return _upon(holder, hurt)


def _heal(parser: StepParser) -> Action:
    holder = parser.character()
    amount = parser.amount("healing-dice", "healing")
    return _upon(holder, lambda moment, who: moment.scene.heal(who, amount.work_out(moment)))


def _kill(parser: StepParser) -> Action:
    return _upon(parser.character(), lambda moment, who: moment.scene.kill(who))


def _effect(parser: StepParser) -> Action:
    holder = parser.character()
    name = _word_or_formula(parser)
    known = [*_EFFECT_KEYWORDS, *parser.game.field_names, *parser.game.argument_names]
    if parser.game.conditions:
        known.append("value")
    settings: dict[str, Template] = {}
    while setting := parser.take(_SETTING):
        key = find(setting[1], known)
        if not key:
            parser.fail(f"An effect has no {setting[1]}=. {advice(setting[1], known)}")
        parser.game.file.spend(parser.where, _TERMS_PER_SETTING)
        settings[key] = parser.template(_ONE_WORD)

    def add_effect(moment: PlayMoment, who: Actor) -> None:
        values = {key: _fill_setting(template, moment) for key, template in settings.items()}
        if parser.game.file.format >= 3:
            values = {key: value for key, value in values.items() if value != show_value(None)}
        moment.scene.add_effect(who, str(_fill_setting(name, moment)), values)

    return _upon(holder, add_effect)


def _clear(parser: StepParser) -> Action:
    holder = parser.character()
    name = _word_or_formula(parser)
    return _upon(holder, lambda moment, who: moment.scene.clear_effect(who, str(_fill_setting(name, moment))))


def _word_or_formula(parser: StepParser) -> Template:
    """Read a word, or a formula for one in braces."""
    if not parser.skip("{"):
        return [Text().read(parser.word())]
    name = parser.formula_of([Sort.WORD])
    parser.expect("}")
    return [name]


def _ask(parser: StepParser) -> Action:
    holder = parser.character()
    roll = parser.one_of("roll", parser.game.rolls)
    template = parser.template(_ARGUMENTS)

    def ask(moment: PlayMoment, who: Actor) -> None:
        arguments = ""
        for piece in template:
            filled = _fill(piece, moment)
            arguments += quote(filled._character.name) if isinstance(filled, Actor) else filled
        moment.scene.call_for(who, roll, arguments)

    return _upon(holder, ask)


def _withdraw(parser: StepParser) -> Action:
    holder = parser.character()
    roll = parser.one_of("roll", parser.game.rolls)
    return _upon(holder, lambda moment, who: moment.scene.withdraw_call(who, roll))


def _tick(parser: StepParser) -> Action:
    clock = parser.name()
    if not isinstance(clock, Input) or clock.source is not InputSource.CLOCK or clock.name:
        parser.fail(f'@{clock.label} is not an argument of the kind "clock".')
    amount = parser.amount("tick-dice", "segments")

    def tick(moment: PlayMoment) -> None:
        name = moment.args[clock.holder]
        if name:
            segments = max(-limits.SEGMENTS, min(amount.work_out(moment), limits.SEGMENTS))
            moment.scene.tick(name, segments)

    return tick


def _roll(parser: StepParser) -> Action:
    names = parser.names
    name = slug(parser.word())
    if not name or (name not in names.rolled and names.knows(name)):
        parser.fail(f"@{name} means something already. Call this roll something else.")
    parser.expect("=")
    amount = parser.amount(f"{name}-dice", name)
    names.rolled.append(name)

    def roll(moment: PlayMoment) -> None:
        value = amount.work_out(moment)
        moment.settled[InputSource.ROLLED, name] = Settled(value, moment.keepers(amount.formula, moment.who))

    return roll


def _draw(parser: StepParser) -> Action:
    table = parser.one_of("table", parser.game.tables)
    parser.dice_keys.append("table-dice")

    def draw(moment: PlayMoment) -> None:
        moment.scene.draw(table)

    return draw


def _say(parser: StepParser) -> Action:
    template = parser.sentence()

    def say(moment: PlayMoment) -> None:
        moment.scene.say(_line(template, moment))

    return say


def _line(template: Template, moment: PlayMoment) -> Part:
    """Fill in a sentence, with "?" for each value that a reader may not know."""
    return [private_to(_fill(piece, moment), _keepers(piece, moment), "?") for piece in template]


def _refuse(parser: StepParser) -> Action:
    template = parser.sentence()

    def refuse(moment: PlayMoment) -> None:
        whole, public = "", ""
        for piece in template:
            filled = _fill(piece, moment)
            text = filled.name if isinstance(filled, Actor) else filled
            whole += text
            public += "?" if is_secret(_keepers(piece, moment)) else text
        if whole == public:
            raise Refusal(whole)
        raise PrivateRefusal(whole, public)

    return refuse


_VERBS: Mapping[str, Callable[[StepParser], Action]] = {
    "set": _set,
    "hurt": _hurt,
    "heal": _heal,
    "kill": _kill,
    "effect": _effect,
    "clear": _clear,
    "ask": _ask,
    "withdraw": _withdraw,
    "tick": _tick,
    "roll": _roll,
    "draw": _draw,
    "say": _say,
    "refuse": _refuse,
}


def _upon(holder: str, act: Callable[[PlayMoment, Actor], None]) -> Action:
    """Return an action on the character whom an argument holds. It does nothing if they were left out."""

    def action(moment: PlayMoment) -> None:
        who = moment.args.get(holder)
        if who:
            act(moment, who)

    return action


def _fill(piece: str | FileFormula, moment: PlayMoment) -> str | Actor:
    """Return one piece of a template as text, or as the character that it names."""
    if isinstance(piece, str):
        return piece
    value = evaluate(piece, moment.read)
    if isinstance(value, Actor):
        return value
    return show_value(value)


def _fill_setting(template: Template, moment: PlayMoment) -> str | Actor:
    """Return the value of an effect's setting. A character who stands alone in it stays a character."""
    pieces = [_fill(piece, moment) for piece in template]
    if len(pieces) == 1:
        return pieces[0]
    return "".join(map(str, pieces))


def _keepers(piece: str | FileFormula, moment: PlayMoment) -> list[Keeper]:
    if isinstance(piece, str):
        return []
    return moment.keepers(piece)

"""Putting effects on characters, and taking them off. `effect_timers` counts them down."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.api.declarations import MOD, Arg, Field, Keyword, common
from engine.api.kinds import Args, Choice, Kind, Number, Who
from engine.api.ruleset import Ruleset
from engine.api.scene import Part, Private, Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import count, find, fold, starting
from engine.commands.character_fields import new_value, setting_named, sheet_settings
from engine.commands.conditions import EffectName, read_name, taking_hold, warn_of_near_miss
from engine.commands.effect_lengths import LENGTH_KEYWORDS, read_lasting
from engine.commands.health import check_have_hp
from engine.dice.roller import constant
from engine.dice.syntax import Expression
from engine.model.campaign import Character, Effect
from engine.parsing.common_kinds import Assignments, Notation, Setting, Several
from engine.parsing.usage import refusals_about
from engine.runtime.draft import Draft
from engine.runtime.words import Assignment
from engine.storage.campaign.fight_reader import read_mod


def modifier_keywords(ruleset: Ruleset) -> list[Keyword]:
    """Return the keywords that an effect can add to a roll: `mod`, and the ruleset's own."""
    return [
        MOD,
        *(keyword for command in ruleset.commands for keyword in command.keywords if keyword.modifier),
    ]


class _NumberOrDice(Kind):
    def read(self, value: object, scene: Scene, args: Args) -> int | str:
        return read_mod(value)


_MOD = Setting(Field(MOD.name, _NumberOrDice(), help="Added to rolls: a number, or dice such as 1d4"), None)


def _modifiers(draft: Draft) -> dict[str, Setting]:
    modifiers = {
        keyword.name: Setting(Field(keyword.name, keyword.kind, help=keyword.help), None)
        for keyword in modifier_keywords(draft.ruleset)
    }
    return modifiers | {MOD.name: _MOD}


def _bonuses(draft: Draft, bearer: Character | None) -> dict[str, Setting]:
    """Return what an effect can add to: the modifiers of rolls, and the numbers of the bearer's sheet."""
    modifiers = _modifiers(draft)
    settable = (setting.field for setting in sheet_settings(draft, bearer).values())
    derived = (field for field in draft.ruleset.sheet if field.derive)
    return modifiers | {
        field.name: Setting(replace(field, kind=Number(signed=True), help=f"Added to {field.name}"), None)
        for field in (*settable, *derived)
        if isinstance(field.kind, Number) and field.name not in modifiers
    }


@common(
    "effect",
    "Put an effect on characters. It replaces one of the same name",
    Arg("who", Several(), "Who bears it"),
    Arg("name", EffectName(), "Such as dazed, or one of the ruleset's conditions"),
    Keyword("rounds", Number(1), "How many rounds it lasts; without this, until cleared"),
    Keyword(
        "until",
        Choice("moment", ("start", "end")),
        "It ends at the start or end of a turn",
        label="start|end",
    ),
    Keyword("of", Who(), "Whose turn that is; by default, whoever has the turn now"),
    *LENGTH_KEYWORDS,
    Keyword("hurt", Notation(), "Damage as each of the bearer's turns starts", label="AMOUNT"),
    Keyword("heal", Notation(), "Healing as each of the bearer's turns starts", label="AMOUNT"),
    Arg("bonuses", Assignments(_bonuses), optional=True, label="mod=N FIELD=N..."),
    synonyms="add condition status buff debuff poison stun",
)
def effect(draft: Draft, args: Args) -> None:
    fight, until = draft.campaign.fight, args["until"] or "start"
    rounds = args["rounds"]
    if not rounds and (args["until"] or args["of"]):
        rounds = 1  # "until=end" alone can only mean the first that comes.
    hurt, heal = args["hurt"], args["heal"]
    named = read_name(draft, args["name"], args["bonuses"])
    bonuses = named.bonuses
    if heal and "heal" in _modifiers(draft):  # A ruleset had the word first.
        bonuses = [*bonuses, Assignment("heal", "=", heal.text)]
        heal = None
    lasting = read_lasting(draft, args, _bonuses(draft, args["who"][0]))
    bonuses = [*bonuses, *lasting.bonuses]
    for bearer in args["who"]:
        anchor: Character = args["of"] or _turn_holder(draft) or bearer
        modifiers, fields = _read_bonuses(draft, bearer, bonuses)
        new = Effect(
            rounds=rounds,
            until=until,
            of=anchor.id if rounds else None,
            under_way=bool(rounds and fight and until == "end" and fight.turn == anchor.id),
            hurt=_each_turn(draft, bearer, "hurt", hurt),
            heal=_each_turn(draft, bearer, "heal", heal),
            rules=draft.ruleset.name if modifiers or fields else None,
            modifiers=modifiers,
            fields=fields,
            lasts_until=lasting.until,
            value=named.value_on(draft, bearer),
        )
        name = find(named.name, bearer.effects) or named.name
        with taking_hold(draft, bearer, name):
            draft.put(draft.now(bearer).with_effect(name, new))
            _report_effect(draft, bearer, name, new, _duration(new, anchor) or Span(lasting.words, "dim"))
    warn_of_near_miss(draft, named.name)


def _report_effect(draft: Draft, bearer: Character, name: str, new: Effect, duration: Part) -> None:
    label = f"{name} {new.value}" if new.value else name
    line: list[Part] = [bearer, " gains ", Span(label, "mixed")]
    does = ", ".join(doings(new))
    if does:
        line.append(Private(bearer, f" ({does})"))
    with draft.report.concerning(bearer):
        draft.say(line)
        draft.say(duration)


def _turn_holder(draft: Draft) -> Character | None:
    fight = draft.campaign.fight
    if fight is None:
        return None
    return draft.campaign.characters[fight.turn]


def _each_turn(draft: Draft, bearer: Character, key: str, amount: Expression | None) -> str | None:
    """Check the amount that an effect deals or heals, and spell it as it is stored."""
    if amount is None:
        return None
    check_have_hp([bearer])
    draft.charge_for_reading(amount.text)
    if amount.references or (not amount.has_dice and Number().read(constant(amount.root, {})) < 0):
        raise Refusal(f"{key}= takes a number from 0 up, or plain dice such as 1d4.")
    return amount.text


def _read_bonuses(
    draft: Draft, bearer: Character, assignments: Sequence[Assignment]
) -> tuple[dict[str, int | str], dict[str, int]]:
    """Return what is added to rolls, and what to fields. One that is given twice adds up."""
    modifiers: dict[str, int | str] = {}
    fields: dict[str, int] = {}
    for assignment in assignments:
        setting = _bonus_named(draft, assignment, _bonuses(draft, bearer))
        name = setting.field.name
        if setting is _MOD:
            modifiers[name] = _with_mod(modifiers.get(name, 0), assignment)
            continue
        number = new_value(draft, setting, assignment) or 0
        if name in _modifiers(draft):
            modifiers[name] = Number().read(int(modifiers.get(name, 0)) + number)
        else:
            fields[name] = Number().read(fields.get(name, 0) + number)
    return modifiers, fields


def _with_mod(earlier: int | str, assignment: Assignment) -> int | str:
    """Return the sum of what an effect adds to `mod` so far and one more assignment. Either may be dice."""
    with refusals_about(MOD.name):
        added = read_mod(assignment.value or 0)
    if assignment.operator == "-=":
        added = -added if isinstance(added, int) else f"-({added})"
    if isinstance(earlier, int) and isinstance(added, int):
        return Number().read(earlier + added)
    return read_mod(f"{earlier}{_signed(added)}" if earlier else added)


def _signed(added: int | str) -> str:
    """Write a number or dice with a sign before it."""
    text = str(added)
    return text if text.startswith(("+", "-")) else f"+{text}"


def _bonus_named(draft: Draft, assignment: Assignment, bonuses: Mapping[str, Setting]) -> Setting:
    """Return the bonus that a key means. Unless it is in quotes, a roll's modifier wins over a field."""
    key = assignment.key
    if not assignment.quoted and starting(key, _modifiers(draft)):
        bonuses = _modifiers(draft)
    return setting_named(key, bonuses, "roll modifier or number on the sheet called")


def doings(effect: Effect) -> list[str]:
    """Return what an effect does, as phrases such as `1d4 damage a turn`, `down 1` and `mod -2`."""
    each_turn = {"damage": effect.hurt, "healing": effect.heal}
    return [
        *(f"{amount} {kind} a turn" for kind, amount in each_turn.items() if amount),
        *(_modifier_phrase(key, added) for key, added in effect.modifiers.items()),
        *(f"{key} {_signed(added)}" for key, added in effect.fields.items()),
    ]


def _modifier_phrase(key: str, added: int | str) -> str:
    """Write `mod` with its sign. A ruleset's own modifier goes as typed, since more of it may be worse."""
    if key == MOD.name:
        return f"{key} {_signed(added)}"
    return f"{key} {added}"


def _duration(effect: Effect, anchor: Character) -> Part:
    if not effect.rounds:
        return ""
    rounds = Span(count(effect.rounds, "round"), "dim")
    whose = Span(f", to the {effect.until} of {anchor.name}'s turn", "dim")
    if anchor.hidden:
        return rounds, Private(None, whose)
    return rounds, whose


def _effect_names(scene: Scene, args: Args) -> Sequence[str]:
    return list(dict.fromkeys(name for character in args["who"] for name in character.effects))


class _EffectOrAll(Choice):
    """An effect's name, or None for `all`, unless an effect is called that."""

    def read(self, value: object, scene: Scene, args: Args) -> Any:
        if fold(str(value)) == "all" and not find("all", self.choices(scene, args)):
            return None
        return super().read(value, scene, args)


@common(
    "clear",
    "End an effect now, or all of them",
    Arg("who", Several(), "Who bears it"),
    Arg("name", _EffectOrAll("effect", _effect_names), "The effect, or all", label="NAME|all"),
    synonyms="remove condition status",
)
def clear(draft: Draft, args: Args) -> None:
    if not any(bearer.effects for bearer in args["who"]):
        raise Refusal("There is no effect to clear.")
    for bearer in args["who"]:
        for name in bearer.effects:
            if args["name"] is None or fold(name) == fold(args["name"]):
                cleared = draft.put(draft.now(bearer).with_effect(name, None))
                with draft.report.concerning(cleared):
                    draft.say(cleared, "'s ", Span(name, "mixed"), " is cleared")


COMMANDS = (effect, clear)

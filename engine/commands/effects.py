"""Putting effects on characters, and taking them off. `passing` counts them down."""

from collections.abc import Sequence

from engine.api.declarations import MOD, Arg, Field, Keyword, common
from engine.api.kinds import Args, Choice, Number, Text, Who
from engine.api.ruleset import Ruleset
from engine.api.scene import Part, Private, Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import count, find
from engine.commands.assignments import new_value, setting_named
from engine.commands.health import check_have_hp
from engine.dice.roller import constant
from engine.model.campaign import Character, Effect
from engine.parsing.common_kinds import Assignments, Notation, Setting, Several
from engine.runtime.draft import Draft


def modifier_keywords(ruleset: Ruleset) -> list[Keyword]:
    return [MOD, *(it for command in ruleset.commands for it in command.keywords if it.modifier)]


def _modifiers(draft: Draft, character: Character | None = None) -> dict[str, Setting]:
    keywords = modifier_keywords(draft.ruleset)
    return {it.name: Setting(Field(it.name, it.kind, help=it.help), None) for it in keywords}


@common(
    "effect",
    "Put an effect on characters. It replaces one of the same name",
    Arg("who", Several(), "Who bears it"),
    Arg("name", Text(), "Such as dazed"),
    Keyword("rounds", Number(1), "How many rounds it lasts; without this, until cleared"),
    Keyword(
        "until",
        Choice("moment", ("start", "end")),
        "It ends at the start or end of a turn",
        label="start|end",
    ),
    Keyword("of", Who(), "Whose turn that is; by default, whoever has the turn now"),
    Keyword("hurt", Notation(), "Damage as each of the bearer's turns starts", label="AMOUNT"),
    Arg("modifiers", Assignments(_modifiers), optional=True, label="mod=N..."),
)
def effect(draft: Draft, args: Args) -> None:
    fight, hurt, until = draft.campaign.fight, args["hurt"], args["until"] or "start"
    # "until=end" alone can only mean the first that comes.
    rounds = args["rounds"] or (1 if args["until"] or args["of"] else None)
    if hurt:
        check_have_hp(args["who"])
        if hurt.references or (not hurt.has_dice and Number().read(constant(hurt.root, {})) < 0):
            raise Refusal("hurt= takes a number from 0 up, or plain dice such as 1d4.")
    modifiers = {}
    for assignment in args["modifiers"]:
        setting = setting_named(assignment.key, _modifiers(draft), "roll modifier")
        modifiers[setting.field.name] = new_value(draft, setting, assignment) or 0
    for bearer in args["who"]:
        draft.dice.charge(len(hurt.text) // 8 if hurt else 0)
        anchor: Character = args["of"] or (draft.campaign.characters[fight.turn] if fight else bearer)
        new = Effect(
            rounds=rounds,
            until=until,
            of=anchor.id if rounds else None,
            under_way=bool(rounds and fight and until == "end" and fight.turn == anchor.id),
            hurt=hurt.text if hurt else None,
            rules=draft.ruleset.name if modifiers else None,
            modifiers=modifiers,
        )
        name = find(args["name"], bearer.effects) or args["name"]
        draft.put(bearer.with_effect(name, new))
        does = ", ".join(doings(new))
        draft.say(bearer, " gains ", Span(name, "mixed"), Private(bearer, f" ({does})" if does else ""))
        with draft.report.concerning(bearer):
            draft.say(_lasting(new, anchor))


def doings(effect: Effect) -> list[str]:
    hurts = [f"{effect.hurt} damage a turn"] if effect.hurt else []
    return hurts + [f"{key} {number:+}" for key, number in effect.modifiers.items()]


def _lasting(effect: Effect, anchor: Character) -> Part:
    if not effect.rounds:
        return ""
    rounds = Span(count(effect.rounds, "round"), "dim")
    whose = Span(f", to the {effect.until} of {anchor.name}'s turn", "dim")
    return rounds, Private(None, whose) if anchor.hidden else whose


def _borne(scene: Scene, args: Args) -> Sequence[str]:
    return list(dict.fromkeys(name for character in args["who"] for name in character.effects))


@common(
    "clear",
    "End an effect now",
    Arg("who", Several(), "Who bears it"),
    Arg("name", Choice("effect", _borne), "The effect"),
)
def clear(draft: Draft, args: Args) -> None:
    for bearer in args["who"]:
        if name := find(args["name"], bearer.effects):
            draft.say(draft.put(bearer.with_effect(name, None)), "'s ", Span(name, "mixed"), " is cleared")


COMMANDS = (effect, clear)

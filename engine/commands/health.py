"""Damage, healing and death."""

from collections.abc import Sequence
from typing import cast

from engine.api.declarations import DICE, Arg, Keyword, common
from engine.api.kinds import Args, Text
from engine.api.scene import Part, Private, Scene
from engine.base.errors import Refusal
from engine.base.limits import LINE
from engine.base.lines import Span
from engine.base.text import advice, cite, closest, find, quote
from engine.commands.amounts import roll_amount, roll_damage
from engine.model.campaign import Character
from engine.parsing.common_kinds import Notation, Several
from engine.runtime import hit_points
from engine.runtime.damage import halved, kind_in, words_about
from engine.runtime.draft import Draft


class _Description(Text):
    """Words about some damage: one of the ruleset's kinds, "critical", or both."""

    def read(self, value: object, scene: Scene | None = None, args: Args | None = None) -> str:
        text = Text(LINE).read(value)
        ruleset = cast(Draft, scene).ruleset
        if ruleset.damage_kinds and not kind_in(text, ruleset) and not find("critical", words_about(text)):
            raise Refusal(f"There is no kind of damage {cite(text)}. {advice(text, ruleset.damage_kinds)}")
        return text

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return cast(Draft, scene).ruleset.damage_kinds


def check_have_hp(characters: Sequence[Character]) -> None:
    """Refuse unless each of these has hit points to lose."""
    for character in characters:
        if character.hp is None:
            raise Refusal(f"{character.name} has no hit points. Give some: set {quote(character.name)} hp=10")


@common(
    "hurt",
    "Deal damage. Temporary hit points go first",
    Arg("who", Several(), "Who is hurt"),
    Arg(
        "amount",
        Notation(use="amount"),
        "A number, or dice that are rolled once for all, then any kind of damage",
    ),
    Keyword("half", Several(), "Those who take half, rounded down", label="WHO,..."),
    Keyword("kind", _Description(), "The kind of damage, if it does not follow the amount", label="WORD"),
    DICE,
    role="player",
    rolls_amount=True,
    synonyms="damage dmg wound harm hit hp health",
)
def hurt(draft: Draft, args: Args) -> None:
    check_have_hp(args["who"])
    everyone = {character.id for character in args["who"]}
    for character in args["half"] or ():
        if character.id not in everyone:
            raise Refusal(f"{character.name} takes half, but is not among those hurt.")
    taking_half = {character.id for character in args["half"] or ()}
    kind, critical = _kind_of_damage(draft, args)
    blow, working = roll_damage(draft, args["amount"], kind=kind)
    for character in args["who"]:
        if character.id in taking_half:
            hit_points.wound(draft, character, halved(blow), " (half)", critical)
        else:
            hit_points.wound(draft, character, blow, "", critical)
    amount = sum(blow.values())
    draft.record({"damage": amount})
    _report_roll(draft, args["who"], amount, working)
    if not kind:
        _warn_of_near_miss(draft, args["remark"])


def _warn_of_near_miss(draft: Draft, remark: str) -> None:
    """Point out a remark that looks like a kind of damage misspelled, since nobody has resisted it."""
    for word in words_about(remark):
        near = closest(word, draft.ruleset.damage_kinds, likeness=0.8)
        if near:
            draft.report.say_to_gm(Span(f"{word} is only a remark. The kind of damage is {near}.", "dim"))


def _kind_of_damage(draft: Draft, args: Args) -> tuple[str, bool]:
    """Return the kind of damage that a line names, and whether it says "critical"."""
    description = args["kind"] or args["remark"]
    kind = kind_in(description, draft.ruleset)
    critical = bool(find("critical", words_about(description)))
    if (kind or critical) and not args["kind"]:  # A remark is no part of the line that `amend` repeats.
        draft.report.again = f"{draft.report.again} kind={quote(' '.join(words_about(description)))}"
    return kind, critical


@common(
    "heal",
    "Restore hit points, up to the maximum. The game master's also revives",
    Arg("who", Several(), "Who is healed"),
    Arg("amount", Notation(("full",), use="amount"), "A number, dice that are rolled once for all, or full"),
    DICE,
    role="player",
    rolls_amount=True,
    synonyms="cure healing hp health",
)
def heal(draft: Draft, args: Args) -> None:
    check_have_hp(args["who"])
    amount: int | None = None
    working: Part = ""
    if args["amount"] != "full":
        amount, working = roll_amount(draft, args["amount"])
    by_gm = draft.seat.is_gm and not draft.is_scheduled  # What was scheduled for the living raises nobody.
    for character in args["who"]:
        draft.say(hit_points.restore(draft, character, amount, by_gm=by_gm))
    _report_roll(draft, args["who"], amount, working)


def _report_roll(draft: Draft, targets: Sequence[Character], amount: int | None, working: Part) -> None:
    """Show the dice and make their amount the entry's total. With no dice, there is nothing to amend."""
    if not draft.report.throws:
        draft.report.again = None
        return
    if all(target.hidden for target in targets):
        working = Private(None, working)
    draft.say(working)
    draft.report.total = amount


@common("kill", "Make characters dead, under every ruleset", Arg("who", Several(), "Who dies"))
def kill(draft: Draft, args: Args) -> None:
    if all(character.dead for character in args["who"]):
        raise Refusal(f"{_subject(args['who'])} dead already.")
    for character in args["who"]:
        draft.kill(draft.actor(character))


@common(
    "revive", "Bring the dead back, with 1 hit point", Arg("who", Several(dead="included"), "Who lives again")
)
def revive(draft: Draft, args: Args) -> None:
    dead = [character for character in args["who"] if character.dead]
    if not dead:
        raise Refusal(f"{_subject(args['who'])} not dead. For someone who is down, use heal.")
    for character in dead:
        hit_points.revive(draft, character)


def _subject(characters: Sequence[Character]) -> str:
    """Begin a sentence about some characters."""
    if len(characters) == 1:
        return f"{characters[0].name} is"
    return "Those are"


COMMANDS = (hurt, heal, kill, revive)

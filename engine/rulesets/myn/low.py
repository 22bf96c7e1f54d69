"""Roll Low: the lowest of two negative and two positive d6 shifts a rank."""

from collections.abc import Sequence

from engine.rulesets.myn.ranks import RANK, Trait, ladder_of, level_of, traits_of
from tableside import (
    Actor,
    Arg,
    Args,
    Die,
    Keyword,
    Part,
    Pool,
    Refusal,
    Result,
    Scene,
    Span,
    Style,
    Who,
    command,
    private,
)

ROLL_LOW = "low"
_OMEN = 5
_SIGNS = "--++"
# Two names, because the order among like dice must not matter, and between these it does.
_DICE = (*[Die("negative d6", range(1, 7))] * 2, *[Die("positive d6", range(1, 7))] * 2)


def shift_of(faces: Sequence[int]) -> int:
    down, up = min(faces[:2]), min(faces[2:])
    return 0 if down == up else -down if down < up else up


def _negative_first(typed: Sequence[str]) -> Sequence[str]:
    if not any(face[0] in _SIGNS for face in typed):
        return typed
    negative = [face[1:] for face in typed if face[0] == "-"]
    if len(negative) != 2:
        raise Refusal("Roll Low has two negative dice and two positive, as in dice=-2,-4,+1,+6.")
    return [*negative, *(face for face in typed if face[0] != "-")]


def _roll_low(scene: Scene, who: Actor, rank: str, args: Args) -> tuple[Result, Part]:
    ladder, modifiers = ladder_of(scene), who.modifiers("mod", args)
    start = level_of(scene, rank) + sum(number for _, number in modifiers)
    need = level_of(scene, args["need"]) if args.get("need") else None

    def judge(shift: int) -> Result:
        success = None if need is None else start + shift >= need
        details = {"shift": shift, "omen": abs(shift) == _OMEN, "success": success}
        return Result(start + shift, ladder.rank(start + shift), details)

    pool = Pool(_DICE, shift_of, owner=who, arrange=_negative_first)
    result, (thrown,) = scene.roll([pool], judge, ROLL_LOW)
    dice = [
        Span(f"[{sign}{face}] ", "kept") if face == min(thrown.faces) else Span(f"{sign}{face} ", "die")
        for sign, face in zip(_SIGNS, thrown.faces, strict=True)
    ]
    added = [(f" {number:+} ", Span(name, "dim")) for name, number in modifiers]
    omen: Part = ""
    if result.details["omen"]:
        scene.tag("omen")
        omen = private(who, "  ", Span("OMEN", "total"))
    working = private(who, dice, Span("on ", "dim"), rank, added, " → ")
    return result, (working, Span(str(result.outcome).upper(), _tone(result)), omen)


def _tone(result: Result) -> Style:
    if result.details["success"] is not None:
        return "good" if result.details["success"] else "bad"
    return "mixed" if not result.total else "good" if result.total > 0 else "bad"


@command(
    "check",
    "Roll Low on a trait",
    Arg("who", Who(each=True), "Who rolls"),
    Arg("trait", Trait(), "A trait on their sheet, or a rank"),
    Keyword("need", RANK, "The rank that it takes to succeed", label="RANK"),
    players=True,
    rolls=True,
)
def check(scene: Scene, args: Args) -> None:
    who, need = args["who"], args["need"]
    trait = Trait().read(args["trait"], scene, args)  # Of several who roll, each must have it.
    result, working = _roll_low(scene, who, traits_of(who).get(trait, trait), args)
    scene.say(who, " · Roll Low", private(who, f", {trait}"), f", needs {need}" if need else "")
    verdict = "success" if result.details["success"] else "failure"
    scene.say(working, (" ", Span(verdict, _tone(result))) if need else "")


def initiative(scene: Scene, who: Actor) -> int:
    result, working = _roll_low(scene, who, who.sheet["body"], {})
    scene.say(who, " · ", working)
    return result.total or 0

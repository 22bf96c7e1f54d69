"""Two d10 read high digit first, and the Grades and spells made of that."""

from collections.abc import Sequence
from dataclasses import dataclass

from tableside import (
    WHO,
    Actor,
    Arg,
    Args,
    Choice,
    Die,
    Keyword,
    Number,
    Part,
    Pool,
    Result,
    Scene,
    Span,
    Style,
    Text,
    Thrown,
    Who,
    command,
    private,
    show_outcome,
    show_sum,
)

_DICE = (Die("d10", range(10), {"10": 0}),) * 2
_GRADES = {"A": 90, "B": 80, "C": 70}
_CRITICALS = {0: "fail", 99: "success"}
_TONES: dict[str, Style] = {"success": "good", "failure": "bad", "fail": "bad"}
_NOT_TRAININGS = ("tier", "level", "attack", "defence", "magic")


def _trainings(scene: Scene, args: Args) -> list[str]:
    """Return the fields, on the sheets of all who roll, that are trainings."""
    names = (name for who in args.get("each") or [args["who"]] for name in who.sheet)
    return [name for name in dict.fromkeys(names) if name not in _NOT_TRAININGS]


TRAINING = Arg("training", Choice("training", _trainings), "A training whose points are added", optional=True)
TIERS = Keyword(
    "tiers", Number(signed=True), "Each Tier is 10 points; a positive number helps", modifier=True
)


def natural(faces: Sequence[int]) -> int:
    """Return two d10 as one number, with the higher digit first."""
    return 10 * max(faces) + min(faces)


def critical(roll: int) -> str | bool:
    """Return `fail` for a natural 00, `success` for a 99, and otherwise False."""
    return _CRITICALS.get(roll, False)


def _grade_of(total: int) -> str:
    for grade, least in _GRADES.items():
        if total >= least:
            return grade
    return "F"


@dataclass
class Effort:
    """One character's roll, with its points and its Tiers."""

    who: Actor
    points: list[tuple[str, int]]
    tiers: list[tuple[str, int]]

    @classmethod
    def by(cls, who: Actor, bonus: str | None = None, args: Args | None = None, gap: int = 0) -> "Effort":
        """Return a character's effort with the points of a `bonus` field, and any training that `args` name."""
        training = args["training"] if args else None
        points = [(name, who.sheet[name]) for name in (bonus, training) if name]
        points += who.modifiers("mod", args)
        return cls(who, points, [*who.modifiers("tiers", args), ("Tier gap", gap)])

    def __post_init__(self) -> None:
        self._points = sum(number for _, number in self.points)
        self._tiers = 10 * sum(number for _, number in self.tiers)

    def pool(self, key: str = "dice") -> Pool:
        return Pool(_DICE, natural, owner=self.who, key=key)

    def total(self, roll: int, with_points: bool = True) -> int:
        """Return the roll with its Tiers and points added, within 0 to 99. Nothing is added to a critical."""
        if roll in _CRITICALS:
            return roll
        total = roll + self._tiers
        if with_points:
            total += self._points
        return max(0, min(99, total))

    def working(self, thrown: Thrown) -> Part:
        """Write the dice and what is added to them, up to the total."""
        roll = thrown.value
        dice = Span(f"{thrown.faces[0]} {thrown.faces[1]} ", "die"), Span(f"[{roll:02}]", "kept")
        if roll in _CRITICALS:
            remark = Span(f" critical {_CRITICALS[roll]}", _TONES[_CRITICALS[roll]])
            return show_sum(self.who, dice, (), roll), private(self.who, remark)
        tiers = [(name, 10 * number) for name, number in self.tiers]
        return show_sum(self.who, dice, [*self.points, *tiers], self.total(roll))


@command(
    "check",
    "Roll for a Grade",
    Arg("who", Who(each=True), "Who rolls"),
    TRAINING,
    TIERS,
    Keyword("need", Choice("Grade", list(_GRADES)), "The Grade that succeeds; by default, C", label="GRADE"),
    players=True,
    rolls=True,
)
def check(scene: Scene, args: Args) -> None:
    who, need = args["who"], args["need"] or "C"
    # Of several who roll, one who lacks the training rolls without it.
    training = args["training"] and Text.among(args["training"], who.sheet)
    if training not in who.sheet:
        training = None
    effort = Effort.by(who, None, {**args, "training": training})

    def judge(roll: int) -> Result:
        total = effort.total(roll)
        return Result(
            total, _grade_of(total), {"success": total >= _GRADES[need], "critical": critical(roll)}
        )

    result, (thrown,) = scene.roll([effort.pool()], judge)
    heading: list[Part] = [who, " · check"]
    if training:
        heading.append(private(who, f", {training}"))
    if args["need"]:
        heading.append(f", needs {need}")
    scene.say(heading)
    if result.details["success"]:
        verdict = show_outcome(f"{result.outcome}, pass", "good")
    else:
        verdict = show_outcome(f"{result.outcome}, fail", "bad")
    scene.say(effort.working(thrown), verdict)


@command(
    "cast",
    "Cast a spell, adding magic",
    WHO,
    TRAINING,
    Keyword("degree", Number(1, 9), "The spell's Degree: it needs ten times this", required=True),
    TIERS,
    players=True,
    rolls=True,
)
def cast(scene: Scene, args: Args) -> None:
    who, degree = args["who"], args["degree"]
    effort = Effort.by(who, "magic", args)

    def judge(roll: int) -> Result:
        total = effort.total(roll)
        outcome = "success" if total >= 10 * degree else "failure"
        return Result(total, outcome, {"critical": critical(roll)})

    result, (thrown,) = scene.roll([effort.pool()], judge)
    scene.say(who, f" casts a spell of Degree {degree}")
    outcome = str(result.outcome)
    scene.say(effort.working(thrown), show_outcome(outcome, _TONES[outcome]))


def initiative(scene: Scene, who: Actor) -> int:
    effort = Effort.by(who)
    _, (thrown,) = scene.roll([effort.pool()], lambda roll: Result(effort.total(roll)))
    scene.say(who, " · ", effort.working(thrown))
    return effort.total(thrown.value)

"""The 3d20 roll, and the checks made of it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from math import comb

from engine.rulesets.tavern_tales.advantage import CATEGORY, purses, spend
from tableside import (
    Actor,
    Arg,
    Args,
    Choice,
    Die,
    Flag,
    Keyword,
    ListOf,
    Number,
    Part,
    Pool,
    Refusal,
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

STATS = ("brawn", "finesse", "mind", "spirit")
TIERS: dict[str, Style] = {
    "very bad": "bad",
    "bad": "bad",
    "mixed": "mixed",
    "good": "good",
    "very good": "good",
}
_TIER_NAMES = list(TIERS)
_STEP_NAMES = {-2: "greatly decreased", -1: "decreased", 1: "increased", 2: "greatly increased"}
_MOST_PIECES_IN_A_NAME = 9
_DICE = (Die.of(20),) * 3


class _Traits(ListOf):
    """Traits of whoever rolls, with commas between them. A name may be cut short, or hold a comma itself."""

    def read(self, value: object, scene: Scene, args: Args) -> list[str]:
        known = self.choices(scene, args)
        pieces = str(value).split(",")
        traits = []
        while pieces:
            name = _first_name(pieces, known)
            traits.append(_completed(name, known))
            del pieces[: name.count(",") + 1]
        return super().read(traits, scene, args)

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return self.item.choices(scene, args)


def _first_name(pieces: Sequence[str], known: Sequence[str]) -> str:
    """Return the longest run of leading pieces that names a known trait, or else the first piece."""
    for size in range(min(len(pieces), _MOST_PIECES_IN_A_NAME), 0, -1):
        name = ",".join(pieces[:size])
        if Text.among(name, known) in known:
            return name
    return pieces[0]


def _completed(name: str, known: Sequence[str]) -> str:
    """Return the one known trait that begins with `name`, or else `name` itself."""
    if not name or Text.among(name, known) in known:
        return name
    begun = [trait for trait in known if trait.casefold().startswith(name.casefold())]
    if len(begun) == 1:
        return begun[0]
    return name


_TRAIT = Choice("trait", lambda scene, args: list(args["who"].sheet["traits"]))

STAT = Arg("stat", Choice("stat", STATS), "The stat that is added")
KEYWORDS = (
    Keyword("up", Number(), "Steps up: 1 keeps the highest die, 2 counts as a 20", modifier=True),
    Keyword("down", Number(), "Steps down: 1 keeps the lowest die, 2 counts as a 1", modifier=True),
    Keyword("in", CATEGORY, "The roll's category; in a fight, combat", label="CATEGORY"),
    Keyword(
        "spend",
        Choice("source of advantage", lambda scene, args: list(purses(scene, args["who"]))),
        "Spend 1 advantage for a step up: their own first, then an item's, then the group's",
        bare=True,
        label="SOURCE",
    ),
    Keyword("using", _Traits(_TRAIT), "A trait that increases the roll; several add up", label="TRAIT"),
    Keyword("force", Flag(), "Allow a trait outside its category", gm_only=True),
    Keyword("vs", Who(), "The NPC that the roll is against", label="NPC"),
    Keyword("foe-spends", Flag(), "In Single Roll, the NPC spends 1 advantage for a step down", gm_only=True),
)
# Declares a command that rolls 3d20, as check, attack and contest do.
roll_command = partial(
    command,
    players=True,
    rolls=True,
    shorthands={
        "increased": "up=1",
        "decreased": "down=1",
        "greatly-increased": "up=2",
        "greatly-decreased": "down=2",
    },
    compare={"decreased": "down=1", "plain": "", "increased": "up=1"},
)


def _hands(step: int) -> list[tuple[Sequence[int], int]]:
    """Return a hand for each face that can be kept at this step, with the number of throws that keep it."""

    def keeping_at_most(face: int) -> int:
        return sum(comb(3, low) * face**low * (20 - face) ** (3 - low) for low in range(2 + step, 4))

    return [([face] * 3, keeping_at_most(face) - keeping_at_most(face - 1)) for face in range(1, 21)]


@dataclass
class Attempt:
    """One character's 3d20, with everything that steps it up or down or adds to it."""

    who: Actor
    stat: str
    key: str = "dice"
    steps: list[tuple[str, int]] = field(default_factory=list)
    modifiers: list[tuple[str, int]] = field(default_factory=list)
    spent: list[Part] = field(default_factory=list)
    traits: list[str] = field(default_factory=list)
    category: str | None = None

    @classmethod
    def by(cls, who: Actor, stat: str, args: Args | None = None, key: str = "dice") -> "Attempt":
        """Return a character's attempt with a stat, and with what their effects and any `args` add."""
        steps = who.modifiers("up", args) + [(name, -number) for name, number in who.modifiers("down", args)]
        return cls(who, stat, key, steps, [(stat, who.sheet[stat]), *who.modifiers("mod", args)])

    @property
    def step(self) -> int:
        return self.step_with(0)

    def step_with(self, more: int) -> int:
        """Return the net step, from -2 to 2, if `more` steps were added."""
        return max(-2, min(2, more + sum(number for _, number in self.steps)))

    @property
    def bonus(self) -> int:
        return sum(number for _, number in self.modifiers)

    @property
    def pool(self) -> Pool:
        step = self.step
        if abs(step) == 2:
            automatic = 20 if step > 0 else 1
            return Pool(_DICE, lambda faces: automatic, owner=self.who, key=self.key, idle=True)

        def kept(faces: Sequence[int]) -> int:
            return sorted(faces)[1 + step]

        def counted(faces: Sequence[int]) -> list[int]:
            return [faces.index(kept(faces))]

        return Pool(_DICE, kept, owner=self.who, key=self.key, counted=counted, hands=partial(_hands, step))

    def stepping(self) -> Part:
        """Return the words for the roll's step and what caused it, as in `, increased (Sneaky up 1)`."""
        parts: list[Part] = []
        if self.step:
            parts.append(f", {_STEP_NAMES[self.step]}")
        reasons = ", ".join(
            _reason(name, number) for name, number in self.steps if name not in ("up", "down")
        )
        if reasons:
            parts.append(Span(f" ({reasons})", "dim"))
        return private(self.who, parts)

    def working(self, thrown: Thrown) -> Part:
        """Write the dice and what is added to them, up to the total."""
        dice: Part = thrown.shown
        if abs(self.step) == 2:
            gap = " " if thrown.faces else ""
            dice = dice, gap, Span(f"[auto {thrown.value}]", "kept")
        return show_sum(self.who, dice, self.modifiers, thrown.value + self.bonus)


def tier_of(total: int, bands: Sequence[int]) -> str:
    return _TIER_NAMES[bisect_right(bands, total)]


def as_typed(who: Actor) -> str:
    """Return a character's name as a command needs it, in quotes unless it is one plain word."""
    if who.name.isalnum():
        return who.name
    return '"' + who.name.replace('"', '""') + '"'


def never_rolls(scene: Scene, who: Actor) -> bool:
    """Say whether a character is an NPC in Single Roll, where only players roll."""
    return who.npc and scene.options["mode"] == "single"


def prepare(scene: Scene, args: Args, foe: Actor | None, category: str | None = None) -> Attempt:
    """Read the arguments of `check`, spending whatever advantage they call for."""
    who = args["who"]
    attempt = Attempt.by(who, args["stat"], args)
    attempt.category = category or args["in"]
    if not attempt.category and who.in_fight:
        attempt.category = "combat"
    for name in args["using"] or ():
        _use_trait(attempt, name, args["force"])
    if args["foe-spends"]:
        if scene.options["mode"] != "single":
            raise Refusal("foe-spends is for Single Roll. In Multi Roll, an NPC uses spend on its own roll.")
        if foe is None or not foe.npc:
            raise Refusal("Say which NPC spends, as in: vs=Pirate foe-spends")
        _spend(scene, attempt, args["spend"], foe)
    elif args["spend"]:
        _spend(scene, attempt, args["spend"], None)
    return attempt


def _use_trait(attempt: Attempt, name: str, force: bool) -> None:
    """Add a trait's steps to an attempt. The first trait gives its category to a roll that has none."""
    traits = attempt.who.sheet["traits"]
    name = Text.among(name, traits)
    trait = traits.get(name)
    if not trait:
        raise Refusal(f"{attempt.who.name} has no trait {name}. Roll for them apart.")
    if name in attempt.traits:
        raise Refusal(f"{name} counts once on a roll. Name it once.")
    attempt.category = attempt.category or trait["category"]
    if trait["category"] != attempt.category and not force:
        raise Refusal(
            f"{name} is for {trait['category']}, not {attempt.category}. The game master may add force."
        )
    attempt.traits.append(name)
    attempt.steps.append((name, trait["up"]))


def _spend(scene: Scene, attempt: Attempt, source: str | bool | None, foe: Actor | None) -> None:
    """Spend for each side, unless the die would be the same without it, whatever the other side spends."""
    who, category = attempt.who, attempt.category
    if category is None:
        raise Refusal(
            "Outside a fight, say the roll's category: in=combat, in=exploration or in=interaction."
        )
    up = 1 if source else 0
    down = -1 if foe else 0
    with_both = attempt.step_with(up + down)
    up_is_wasted = with_both == attempt.step_with(down)
    down_is_wasted = with_both == attempt.step_with(up)
    if source:
        chosen = source if isinstance(source, str) else None
        attempt.spent.append(private(who, spend(scene, who, category, chosen, up_is_wasted)))
        attempt.steps.append(("up", up))
    if foe:
        attempt.spent.append(private(foe, foe, " ", spend(scene, foe, category, None, down_is_wasted)))
        attempt.steps.append(("down", down))


def resolve(scene: Scene, attempt: Attempt, heading: Part) -> Result:
    """Roll an attempt against the five tiers, and report it."""
    bonus, bands = attempt.bonus, scene.options["bands"]
    result, (thrown,) = scene.roll(
        [attempt.pool], lambda kept: Result(kept + bonus, tier_of(kept + bonus, bands), {"kept": kept})
    )
    scene.say(heading, f" · {attempt.stat}", attempt.stepping())
    scene.say(attempt.working(thrown), show_outcome(str(result.outcome), TIERS[str(result.outcome)]))
    for line in attempt.spent:
        scene.say(line)
    return result


@roll_command("check", "Roll 3d20 and add a stat", Arg("who", Who(each=True), "Who rolls"), STAT, *KEYWORDS)
def check(scene: Scene, args: Args) -> None:
    who, foe = args["who"], args["vs"]
    if never_rolls(scene, who):
        instead = f"check PLAYER {args['stat']} vs={as_typed(who)}"
        raise Refusal(f"In Single Roll an NPC never rolls. Have a player roll instead: {instead}")
    attempt = prepare(scene, args, foe)
    heading: list[Part] = [who]
    if foe:
        heading += [" against ", foe]
    result = resolve(scene, attempt, heading)
    if foe and never_rolls(scene, foe) and foe.side != who.side and attempt.category == "combat":
        offer_return_blow(scene, result, foe, who, "brawn")


def offer_return_blow(scene: Scene, result: Result, foe: Actor, who: Actor, blow: str) -> None:
    """Offer the game master the foe's blow in return, after a result of mixed or worse."""
    if result.outcome in ("good", "very good") or foe.down:
        return
    label = foe, " strikes back"
    line = f" · damage {as_typed(foe)} {as_typed(who)} {blow}"
    scene.say(private("gm", Span("→ ", "dim"), label, Span(line, "dim")))
    scene.offer("damage", foe, who, blow, label=label)


def initiative(scene: Scene, who: Actor) -> int:
    attempt = Attempt.by(who, "finesse")
    if never_rolls(scene, who):
        total: int = 10 + who.sheet["finesse"]
        scene.say(who, " · ", show_sum(who, "10", attempt.modifiers[:1], total))
        return total
    bonus = attempt.bonus
    _, (thrown,) = scene.roll([attempt.pool], lambda kept: Result(kept + bonus))
    scene.say(who, " · ", attempt.working(thrown))
    return int(thrown.value + bonus)


def _reason(name: str, steps: int) -> str:
    """Name the cause of some steps in the words that an effect is given them, as in `Shaken down 1`."""
    direction = "up" if steps > 0 else "down"
    return f"{name} {direction} {abs(steps)}"

"""Advantage, whether one's own, an item's or a side's, and traits."""

from collections.abc import Mapping

from tableside import (
    WHO,
    Actor,
    Arg,
    Args,
    Choice,
    Field,
    Keyword,
    Number,
    Part,
    Record,
    Refusal,
    Scene,
    Span,
    TableOf,
    Text,
    Who,
    command,
    private,
)

CATEGORY = Choice("category", ("combat", "exploration", "interaction"), {"social": "interaction"})
_HELD = TableOf(CATEGORY, Number(0))
_SIDES = ("party", "foes")
_ITEMS = Field("items", TableOf(Text(), _HELD), {}, "Items that carry advantage", managed=True)

SHEET = (
    Field("advantage", _HELD, {}, "Their own advantage, by category", managed=True),
    _ITEMS,
    Field(
        "traits",
        TableOf(Text(), Record({"category": CATEGORY, "up": Number()}, {"up": 1})),
        {},
        "Traits that increase rolls",
        managed=True,
    ),
)
# The state's items are those that lie in the stash.
STATE = (*(Field(side, _HELD, {}, f"The group advantage of the {side}") for side in _SIDES), _ITEMS)


class Purse:
    """Where advantage is held: by a side, by a character, or by one of a character's items."""

    def __init__(self, scene: Scene, holder: Actor | str, item: str | None = None) -> None:
        self.scene, self.holder, self.item = scene, holder, item

    @property
    def held(self) -> Mapping[str, int]:
        if isinstance(self.holder, str):
            return dict(self.scene.state[self.holder])
        if self.item:
            return dict(self.holder.sheet["items"].get(self.item, {}))
        return dict(self.holder.sheet["advantage"])

    def add(self, category: str, amount: int) -> int:
        """Add or take away, down to 0, and return what is left."""
        left = max(0, self.held.get(category, 0) + amount)
        held = {key: number for key, number in {**self.held, category: left}.items() if number}
        if isinstance(self.holder, str):
            self.scene.keep(self.holder, held)
        elif self.item:
            self.scene.set(self.holder, "items", {**self.holder.sheet["items"], self.item: held})
        else:
            self.scene.set(self.holder, "advantage", held)
        return left


def purses(scene: Scene, who: Actor) -> dict[str, Purse]:
    """Return what a character can spend from, by the word that chooses it, in the order of spending."""
    by_word = {"own": Purse(scene, who)}
    for item in who.sheet["items"]:
        by_word[item] = Purse(scene, who, item)
    if not who.away and not who.neutral:
        by_word[who.side] = Purse(scene, who.side)
    return by_word


def spend(scene: Scene, who: Actor, category: str, source: str | None = None, wasted: bool = False) -> Part:
    """Use up one advantage, unless it would be `wasted`, and return the words that say so."""
    for name, purse in purses(scene, who).items():
        if source in (None, name) and purse.held.get(category):
            if wasted:
                return Span(f"{category} advantage not spent: it could not change the die", "dim")
            left = purse.add(category, -1)
            origin = "" if name == "own" else f" ({name})"
            return Span(f"spent {category} advantage{origin}, {left} left", "dim")
    if source:
        raise Refusal(f"{who.name} has no {category} advantage from {source} to spend.")
    raise Refusal(f"{who.name} has no {category} advantage to spend.")


@command(
    "advantage",
    "Grant advantage, or with a negative number take it away",
    Arg("who", Who(sides=True), "A character, or party or foes for group advantage"),
    Arg("category", CATEGORY, "The rolls that it is good for"),
    Arg("amount", Number(), "How much", optional=True, default=1, label="N"),
    Keyword("item", Text(), "An item that carries it, for whoever holds that", label="NAME"),
)
def grant(scene: Scene, args: Args) -> None:
    who, category, amount, item = args["who"], args["category"], args["amount"], args["item"]
    if isinstance(who, str) and item:
        raise Refusal("An item needs someone to hold it. Name a character.")
    if item:
        item = Text.among(item, who.sheet["items"])
    if item and item.lower() in ("own", *_SIDES):
        raise Refusal(f"spend={item} means something else, so an item cannot have that name.")
    purse = Purse(scene, who, item)
    held = purse.held.get(category, 0)
    if item and not held and amount <= 0:
        raise Refusal(f"{who.name} has no {item} that carries {category} advantage.")
    left = purse.add(category, amount)
    change = f": {left - held:+} {category} advantage", Span(f" · now {left}", "dim")
    if isinstance(who, str):
        scene.say(_for_side(who, (Span(f"The {who}", "name"), change)))
    elif item:
        scene.say(private(who, who, f"'s {item}", change))
    else:
        scene.say(private(who, who, change))


@command(
    "share",
    "Turn your own advantage into group advantage",
    WHO,
    Arg("category", CATEGORY, "Which advantage"),
    Arg("amount", Number(1), "How much", optional=True, default=1, label="N"),
    players=True,
)
def share(scene: Scene, args: Args) -> None:
    who, category, amount = args["who"], args["category"], args["amount"]
    if who.neutral:
        raise Refusal(f"{who.name} is on neither side, so has nobody to share with.")
    own = Purse(scene, who)
    held = own.held.get(category, 0)
    if held < amount:
        raise Refusal(f"{who.name} has {held or 'no'} {category} advantage of their own.")
    own.add(category, -amount)
    pooled = Purse(scene, who.side).add(category, amount)
    sharing = f" shares {amount} {category} advantage"
    scene.say(private(who, who, sharing, Span(f" · the {who.side} now {pooled}", "dim")))


@command("expire", "End everyone's own and group advantage of a category", Arg("category", CATEGORY))
def expire(scene: Scene, args: Args) -> None:
    _expire(scene, args["category"])
    scene.say(f"{args['category'].capitalize()} advantage expires")


def expire_combat(scene: Scene) -> None:
    """End all combat advantage. Players are told only if the party or one of their characters lost some."""
    expired = _expire(scene, "combat")
    if "party" in expired or any(isinstance(holder, Actor) and not holder.npc for holder in expired):
        scene.say("Combat advantage expires")
    elif expired:
        scene.say(private("gm", "Combat advantage expires"))


def _expire(scene: Scene, category: str) -> list[Actor | str]:
    """Take a category's advantage from every character and side, and return those who had some."""
    holders: list[Actor | str] = [*scene.actors.values(), *_SIDES]
    expired = [holder for holder in holders if Purse(scene, holder).held.get(category)]
    for holder in expired:
        purse = Purse(scene, holder)
        purse.add(category, -purse.held[category])
    return expired


@command(
    "trait",
    "Give a trait, which increases rolls made with using=NAME",
    WHO,
    Arg("name", Text(), "What it is called"),
    Arg("category", CATEGORY, "The rolls that it increases"),
    Keyword("up", Number(), "By how many steps; 0 takes the trait away", default=1),
)
def trait(scene: Scene, args: Args) -> None:
    who, up = args["who"], args["up"]
    traits = who.sheet["traits"]
    name = Text.among(args["name"], traits)
    if not up and name not in traits:
        raise Refusal(f"{who.name} has no trait {name} to lose. To give it, leave out up=0.")
    if up:
        scene.set(who, "traits", {**traits, name: {"category": args["category"], "up": up}})
        scene.say(private(who, who, f" has the trait {name}: {args['category']} {up:+}"))
    else:
        scene.set(who, "traits", {**traits, name: None})
        scene.say(private(who, who, f" loses the trait {name}"))


def describe(scene: Scene, who: Actor) -> list[Part]:
    sheet = who.sheet
    held = {"Advantage": sheet["advantage"], **sheet["items"]}
    traits = {name: f"{trait['category']} {trait['up']:+}" for name, trait in sheet["traits"].items()}
    lines = {name: _amounts(some) for name, some in held.items() if some} | traits
    return [(Span(f"{name}: ", "dim"), text) for name, text in lines.items()]


def badge(scene: Scene, who: Actor) -> str:
    sheet = who.sheet
    held = sum(purse.get("combat", 0) for purse in (sheet["advantage"], *sheet["items"].values()))
    return f"adv {held}" if held else ""


def panel(scene: Scene) -> list[Part]:
    return [
        _for_side(side, (Span(f"{side.capitalize()}: ", "dim"), _amounts(scene.state[side])))
        for side in _SIDES
        if scene.state[side]
    ]


def _amounts(held: Mapping[str, int]) -> str:
    return ", ".join(f"{category} {amount}" for category, amount in held.items())


def _for_side(side: str, line: Part) -> Part:
    """Return the line for everyone if it is about the party, and for the game master if about the foes."""
    if side == "party":
        return line
    return private("gm", line)


COMMANDS = (grant, share, expire, trait)

"""Adding, changing and removing characters."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.api.declarations import DICE, Arg, Keyword, common
from engine.api.kinds import Args, Flag, Number, Text
from engine.api.scene import show_sum
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import fold, quote, visible
from engine.commands.amounts import formula_of, roll_amount
from engine.commands.assignments import assign, say_if_past_maximum, set_fields
from engine.commands.calls import drop_calls, rename_in_calls
from engine.commands.character_fields import character_settings, is_open, new_character_settings
from engine.commands.names import NewName
from engine.commands.renaming import Renameable, rename_record
from engine.commands.scheduled_names import rename_in_agenda
from engine.commands.subjects import Subject
from engine.commands.turns import withdraw
from engine.dice.syntax import Expression
from engine.model.campaign import SIDES, Character, new_id
from engine.parsing.common_kinds import Assignments, Notation, Setting, Several
from engine.parsing.positional import characters_of
from engine.parsing.usage import refusals_about
from engine.runtime.draft import Draft
from engine.runtime.hit_points import show_hp

# Any other word after the name is part of it, as in the first release.
_NEW_FIELDS = Assignments(new_character_settings, is_open, may_be_bare=lambda name: name == "neutral")


@common(
    "add",
    "Add a character",
    Arg("name", NewName(), "What they are called"),
    Keyword("npc", Flag(), "Played by the game master"),
    Keyword("ally", Flag(), "An NPC on the party's side"),
    Keyword("hidden", Flag(), "Unknown to the players"),
    Keyword("count", Notation(), "How many numbered copies: a number, or dice", label="N"),
    Keyword(
        "hp", Notation(average=True), "Hit points: a number, or dice that each copy rolls", label="AMOUNT"
    ),
    Arg("fields", _NEW_FIELDS, optional=True, label="FIELD=VALUE..."),
    DICE,
    rehearsed=True,
    synonyms="new create make character player pc npc monster enemy foe party hero",
)
def add(draft: Draft, args: Args) -> None:
    pattern = Character(
        "", args["name"], npc=args["npc"] or args["ally"], ally=args["ally"], marked_hidden=args["hidden"]
    )
    count = None
    if args["count"]:
        count = roll_count(draft, args["count"], pattern.name)
    added = bring_in(draft, pattern, count, args["hp"], lambda new: assign(draft, new, args["fields"]))
    draft.report.who = added[0] if len(added) == 1 else None


def roll_count(draft: Draft, expression: Expression, name: str) -> int:
    """Return how many there are to be of a character or a draw. Dice may come to none."""
    if not expression.has_dice:
        return _read_count(draft.throw(formula_of(draft, expression, None)).value)
    thrown = draft.throw(formula_of(draft, expression, None), secret=True)
    count = _read_count(thrown.value) if thrown.value > 0 else 0
    draft.report.say_to_gm(f"How many of {name}: ", show_sum(None, thrown.shown, (), thrown.value))
    return count


def _read_count(number: int) -> int:
    with refusals_about("count="):
        return Number(1, limits.CHARACTERS).read(number)


def bring_in(
    draft: Draft,
    pattern: Character,
    count: int | None,
    hp: Expression | None,
    fill_in: Callable[[Character], object] = lambda character: None,
) -> list[Character]:
    """Add a character like `pattern`, or `count` numbered copies of it."""
    if count == 0:
        return []
    names = _numbered(draft, pattern.name, count) if count else [pattern.name]
    if len(draft.campaign.characters) + len(names) > limits.CHARACTERS:
        raise Refusal(f"A campaign has at most {limits.CHARACTERS:,} characters.")
    _check_name(draft, Text().read(names[-1]))
    places = set()
    if draft.campaign.fight:
        places = {place.id for place in draft.campaign.fight.order}
    added = []
    for name in names:
        character = draft.put(replace(pattern, id=new_id(name, draft.campaign.characters, places), name=name))
        fill_in(character)
        points = _roll_hit_points(draft, draft.now(character), hp) if hp else None
        character = _with_hit_points(draft, draft.now(character), points)
        draft.say("Added ", character, Span(_description(character), "dim"), show_hp(character))
        say_if_past_maximum(draft, character, points)
        added.append(character)
    return added


def _roll_hit_points(draft: Draft, character: Character, hp: Expression) -> int:
    """Return what a newcomer's hit points come to. Dice give at least 1."""
    points = roll_amount(draft, hp, character)[0]
    return max(1, points) if hp.has_dice else points


def _with_hit_points(draft: Draft, character: Character, points: int | None) -> Character:
    """Give a newcomer the hit points asked for, or else those that the ruleset starts everyone with."""
    if points is not None:
        most = points if character.max_hp is None else character.max_hp
        return draft.put(replace(character, hp=min(points, most), max_hp=most))
    if character.hp is not None:
        return character
    with draft.under(draft.ruleset):
        starting = draft.ruleset.starting_hp(draft, draft.actor(character))
        if starting is not None:
            starting = min(Number(0, limits.TOTAL).read(starting), limits.NUMBER)
    return draft.put(replace(draft.now(character), hp=starting, max_hp=starting))


def _description(character: Character) -> str:
    """Return what kind of character a newcomer is, as in ` (NPC, hidden)`."""
    words = []
    if character.ally:
        words.append("ally")
    elif character.neutral:
        words.append("neutral")
    elif character.npc:
        words.append("NPC")
    if character.marked_hidden:
        words.append("hidden")
    elif character.hidden:
        words.append("off stage")
    if not words:
        return ""
    return f" ({', '.join(words)})"


def _numbered(draft: Draft, name: str, count: int) -> list[str]:
    """Return names for `count` copies, numbered on from the highest that there is."""
    numbered = re.compile(re.escape(fold(name)) + r"([0-9]+)")
    matches = (numbered.fullmatch(fold(character.name)) for character in draft.campaign.characters.values())
    highest = max((int(match[1]) for match in matches if match), default=0)
    return [f"{name} {number}" for number in range(highest + 1, highest + count + 1)]


def _check_name(draft: Draft, name: str, owner: Character | None = None) -> None:
    """Refuse a name that means a side, or that anyone but its `owner` has."""
    if fold(name) in SIDES:
        raise Refusal(f"{fold(name)} means a whole side, so it cannot be a name.")
    alike = (
        other for other in draft.roster().starting(name) if fold(visible(other.name)) == fold(visible(name))
    )
    twin = next(alike, None)
    if twin is None or twin == owner:
        return
    message = f"There is already a character called {twin.name}."
    if owner is None:
        message += f" For a numbered copy: add {quote(name)} count=1"
    raise Refusal(message)


def _settings_of_first(draft: Draft, who: object) -> dict[str, Setting]:
    """Return the settings of the first character named, which are those that a form shows."""
    return character_settings(draft, next(iter(characters_of(who)), None))


@common(
    "set",
    "Change a character's fields. += and -= work too",
    Arg("who", Several(), "Whose fields"),
    Arg(
        "fields",
        Assignments(_settings_of_first, is_open, may_be_bare=lambda name: True, of_who=True),
        label="FIELD=VALUE...",
    ),
    DICE,
    role="player",
    synonyms="edit change character sheet stat stats hp level",
)
def set_(draft: Draft, args: Args) -> None:
    set_fields(draft, args["who"], args["fields"])


@common(
    "rename",
    "Rename a character, who keeps their seat; or a page or a clock, whose links follow",
    Arg("who", Renameable(), "A character, a page or a clock; with page: or clock: before it, if need be"),
    Arg("name", Text(), "The new name"),
    synonyms="change name",
)
def rename(draft: Draft, args: Args) -> None:
    who, name = args["who"], args["name"]
    if isinstance(who, Subject):
        rename_record(draft, who, name)
        return
    _check_name(draft, name, who)
    draft.say(who, " is now called ", draft.put(who.renamed(name)))
    rename_in_calls(draft, who.name, name)
    rename_in_agenda(draft, who)


@common(
    "remove",
    "Remove characters from the campaign",
    Arg("who", Several(), "Who goes"),
    synonyms="delete kill character npc monster",
)
def remove(draft: Draft, args: Args) -> None:
    _remove(draft, args["who"])


@common("sweep", "Remove the foes who are down", synonyms="delete dead bodies enemies monsters")
def sweep(draft: Draft, args: Args) -> None:
    fallen = [who for who in draft.campaign.characters.values() if who.is_foe and who.down]
    if not fallen:
        raise Refusal("No foe is down.")
    _remove(draft, fallen)


def _remove(draft: Draft, characters: Sequence[Character]) -> None:
    gone = {character.id for character in characters}
    for character in characters:
        draft.say("Removed ", character)
    draft.update(characters={id: kept for id, kept in draft.campaign.characters.items() if id not in gone})
    drop_calls(draft, characters)
    withdraw(draft, gone)


COMMANDS = (add, set_, rename, remove, sweep)

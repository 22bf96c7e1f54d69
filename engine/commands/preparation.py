"""What a game master prepares: encounters, macros and random tables."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, cast

from engine.api.declarations import DICE, Arg, common
from engine.api.kinds import Args, Choice, Text
from engine.api.pools import Formula, Result
from engine.api.scene import Private, Scene, show_sum
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import advice, cite, count, find, fold
from engine.commands.characters import bring_in
from engine.dice.parser import looks_like_dice, parse
from engine.model.campaign import Tree, with_key
from engine.model.tables import BRACES, rows_of
from engine.model.trees import character_from, character_tree
from engine.parsing.common_kinds import Nested, Words
from engine.parsing.dispatch import look_up
from engine.runtime.draft import Draft
from engine.runtime.verbs import RESERVED


def _names_in(section: str) -> Callable[[Scene, Args], Sequence[str]]:
    return lambda scene, args: list(getattr(cast(Draft, scene).campaign, section))


@common(
    "encounter",
    "Bring in a prepared encounter's NPCs",
    Arg("name", Choice("encounter", _names_in("encounters")), "An encounter of the campaign"),
    DICE,
)
def encounter(draft: Draft, args: Args) -> None:
    draft.report.say_to_gm("Encounter: ", Span(args["name"], "name"))
    for member in draft.campaign.encounters[args["name"]]:
        fields = {key: value for key, value in member.items() if key not in ("count", "hp")}
        pattern = character_from({"id": "", "npc": True, **fields})
        hp = member.get("hp", member.get("max_hp"))
        copies = member.get("count") or (1 if draft.roster().exact(pattern.name) else None)
        bring_in(draft, pattern, copies, None if hp is None else parse(str(hp)))


@common("encounter save", "Save the present foes as an encounter", Arg("name", Words(), "What to call it"))
def encounter_save(draft: Draft, args: Args) -> None:
    if not (foes := [it for it in draft.campaign.characters.values() if it.side == "foes" and not it.away]):
        raise Refusal("There are no foes to save. Add some: add Goblin npc count=3")
    if fold(args["name"]) == "save":
        raise Refusal("An encounter cannot be called save.")
    members: list[dict[str, Any]] = []
    for foe in foes:
        copy = re.fullmatch(r"(.+) [0-9]+", foe.name)
        fresh = replace(
            foe, name=copy[1] if copy else foe.name, hp=foe.max_hp, max_hp=None, temp=0, effects={}
        )
        member = {
            key: value for key, value in character_tree(fresh).items() if key not in ("id", "npc", "count")
        }
        if twin := copy and next((it for it in members if it == member | {"count": it.get("count")}), None):
            twin["count"] += 1
        else:
            members.append(member | {"count": 1} if copy else member)
    name = find(args["name"], draft.campaign.encounters) or args["name"]
    draft.update(encounters=with_key(draft.campaign.encounters, name, members))
    draft.report.say_to_gm("Saved the encounter ", Span(name, "name"), f": {count(len(foes), 'foe')}")


@common(
    "macro",
    "Save a command under a name. Arguments typed after the name are appended",
    Arg("name", Text(), "What to call it"),
    Arg("command", Nested(), "The command; leave it out to forget the macro", optional=True),
)
def macro(draft: Draft, args: Args) -> None:
    macros, body = draft.campaign.macros, args["command"]
    name = find(args["name"], macros) or args["name"]
    if body is None:
        if name not in macros:
            raise Refusal(f"There is no macro {cite(name)} to forget. To make it: macro NAME COMMAND")
        draft.update(macros=with_key(macros, name, None))
        draft.report.say_to_gm("Forgot the macro ", Span(name, "name"))
        return
    verbs = (command.name.split()[0] for command in draft.ruleset.commands)
    if name not in macros and (find(name, (*RESERVED, *verbs)) or looks_like_dice(name)):
        raise Refusal(f"{cite(name)} is already a command. Give the macro another name.")
    draft.update(macros=with_key(macros, name, str(body)))
    look_up(draft, body)
    draft.report.say_to_gm("Macro ", Span(name, "name"), f": {body}")


@common(
    "draw",
    "Roll on a random table",
    Arg("table", Choice("table", _names_in("tables")), "A table of the campaign"),
    DICE,
)
def draw(draft: Draft, args: Args) -> None:
    drawing = _Drawing(draft)
    table = drawing.table(args["table"])
    if draft.counting:
        draft.roll([table.dice], lambda total: Result(total, table.row(total)))
    thrown = draft.throw(table.dice, secret=True)
    text = drawing.fill(table.row(thrown.value), depth=1)
    working = show_sum(None, thrown.shown, (), thrown.value)
    draft.say(Private(None, (Span(args["table"], "name"), " · ", working)))
    draft.say(Span(text or "(nothing)", "total"))
    draft.record({"roll": thrown.value}, outcome=text)


class _Table:
    def __init__(self, name: str, tree: Tree) -> None:
        notation, rows = rows_of(tree)
        self.name, self.dice, self.rows = name, Formula(parse(notation)), sorted(rows)

    def row(self, total: int) -> str:
        at = bisect_right(self.rows, total, key=lambda row: row.low) - 1
        if at < 0 or total > self.rows[at].high:
            raise Refusal(f"The table {self.name} has no row for {total}. Add one in the campaign file.")
        return self.rows[at].text


class _Drawing:
    """Fills in the braces of a row. These further dice are never typed."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.tables: Tree = draft.campaign.tables
        self.draws = 1
        self.length = 0
        self._names = {fold(name): name for name in self.tables}
        self._read: dict[str, _Table] = {}

    def table(self, name: str) -> _Table:
        if name not in self._read:
            self._read[name] = _Table(name, self.tables[name])
        return self._read[name]

    def fill(self, text: str, depth: int) -> str:
        self.length += len(text)
        if depth > limits.NESTING:
            raise Refusal(f"Tables nest at most {limits.NESTING} deep. Does one draw from itself?")
        if self.length > limits.LINE * 10:
            raise Refusal(f"A draw makes at most {limits.LINE * 10:,} characters of text.")
        return BRACES.sub(lambda match: match[0][0] if match[1] is None else self.draw(match[1], depth), text)

    def draw(self, inside: str, depth: int) -> str:
        self.draws += 1
        if self.draws > limits.DRAWS:
            raise Refusal(f"One command makes at most {limits.DRAWS:,} draws.")
        if name := self._names.get(fold(inside)):
            table = self.table(name)
            return self.fill(table.row(self.roll(table.dice)), depth + 1)
        if not looks_like_dice(inside) or "@" in inside:
            raise Refusal(f"There is no table {cite(inside)}. {advice(inside, self.tables)}")
        return str(self.roll(Formula(inside)))

    def roll(self, dice: Formula) -> int:
        return int(self.draft.throw(replace(dice, key="nested"), secret=True).value)


COMMANDS = (encounter, encounter_save, macro, draw)

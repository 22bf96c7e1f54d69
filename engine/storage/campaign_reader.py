"""Reads a campaign from TOML data, forgiving how it is spelled and naming whatever is wrong."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from engine.api.kinds import Flag, Number, Text
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import cite, clean, find, fold, slug
from engine.dice.parser import looks_like_dice, parse
from engine.model.campaign import (
    CHARACTER_KEYS,
    COMMON_FIELDS,
    FLAGS,
    SIDES,
    Campaign,
    Character,
    Tree,
    new_id,
)
from engine.model.tables import BRACES, table_holes
from engine.model.trees import SECTIONS, as_data, character_from
from engine.storage.decoding import TooLarge
from engine.storage.faults import Faults, Keys, table_at
from engine.storage.fight_reader import read_effect, read_fight

FORMAT = 1
_TOP = ("format", "name", "rules", "characters", "fight", *SECTIONS)
_COMMON = {fold(name) for name in COMMON_FIELDS}
_line = Text(limits.LINE).read


def read_campaign(tree: Tree, rulesets: Sequence[str], faults: Faults) -> Campaign:
    """Return the campaign, which is whole only if `faults` is given no error. No plugin is needed."""
    return _Reader(rulesets, faults).campaign(tree)


class _Reader:
    def __init__(self, rulesets: Sequence[str], faults: Faults) -> None:
        self.rulesets = rulesets
        self.faults = faults

    def campaign(self, tree: Tree) -> Campaign:
        top = Keys(tree, "", _TOP, self.faults)
        top.check_format(FORMAT)
        rules = top.get("rules", self.ruleset_name, required=True) or ""
        characters = self.characters(top.values.get("characters", []))
        ids = {fold(it.name): id for id, it in characters.items()} | {fold(id): id for id in characters}

        def id_of(value: object) -> str:
            text = Text().read(value)
            return text if text in characters else ids.get(fold(text), text)

        fight = top.values.get("fight")
        calls = {id_of(key or "?"): line for key, line in self.each(top, "calls", _line).items()}
        tables = {key: self.table(key, it) for key, it in top.table("tables").items()}
        self.check_braces(tables)
        return Campaign(
            rules=rules,
            name=top.get("name", _line) or "",
            characters=characters,
            fight=read_fight(fight, rules, characters, id_of, self.faults) if fight else None,
            options=self.by_ruleset(top, "options"),
            state=self.by_ruleset(top, "state"),
            macros=self.each(top, "macros", _line),
            tables=tables,
            encounters={
                key: self.encounter(key, members) for key, members in top.table("encounters").items()
            },
            calls={id: line for id, line in calls.items() if id in characters},
        )

    def ruleset_name(self, value: object) -> str:
        text = Text().read(value)
        return find(text, self.rulesets) or slug(text) or text

    def each(self, keys: Keys, section: str, reader: Callable[[Any], str]) -> dict[str, str]:
        read = {
            key: self.faults.read(f"{section}.{key}", reader, it) for key, it in keys.table(section).items()
        }
        return {key: value for key, value in read.items() if value}

    def by_ruleset(self, top: Keys, section: str) -> dict[str, Any]:
        tables = {}
        for key, value in top.table(section).items():
            if not isinstance(value, Mapping):
                self.faults.error(
                    f"{section}.{key}", f"This belongs under a ruleset's heading: [{section}.RULESET]"
                )
            elif table := as_data(value):
                tables[find(key, self.rulesets) or key] = table
        return tables

    def blocks(self, value: object, where: str) -> Iterator[tuple[Tree, str]]:
        if not isinstance(value, list) or not all(isinstance(block, Mapping) for block in value):
            self.faults.error(where, f"Begin each character with a heading in double brackets: [[{where}]]")
            return
        if len(value) > limits.CHARACTERS:
            raise TooLarge(
                f"{self.faults.path.name}: {clean(where)}: The limit is {limits.CHARACTERS:,} characters."
            )
        for number, block in enumerate(value, 1):
            name = block.get(find("name", block) or "")
            yield block, f"{where}[{cite(name) if isinstance(name, str) else number}]"

    def characters(self, value: object) -> dict[str, Character]:
        trees: dict[str, dict[str, Any]] = {}
        for block, where in self.blocks(value, "characters"):
            keys = Keys(block, where, CHARACTER_KEYS, self.faults)
            tree = self.character(keys) | self.hit_points(keys)
            if fold(tree["name"]) in trees:
                self.faults.error(where, "Two characters have this name. Rename one.")
            elif tree["name"]:
                trees[fold(tree["name"])] = tree | {"id": keys.get("id", Text().read)}
        # Of blocks with one id, the original is the one that the id was made from, or else the first.
        owners: dict[str, dict[str, Any]] = {}
        for tree in sorted(trees.values(), key=lambda tree: tree["id"] != new_id(tree["name"])):
            if tree["id"] and owners.setdefault(tree["id"], tree) is not tree:
                tree["id"] = None
        for tree in trees.values():
            tree["id"] = tree["id"] or new_id(tree["name"], owners)
            owners[tree["id"]] = tree
        return {tree["id"]: character_from(tree) for tree in trees.values()}

    def character(self, keys: Keys) -> dict[str, Any]:
        """Read what a character shares with a member of an encounter."""
        tree: dict[str, Any] = {flag: keys.get(flag, Flag().read) for flag in FLAGS}
        tree |= {
            "name": keys.get("name", Text().read, required=True),
            "npc": tree["npc"] or tree["ally"],
            "temp": keys.get("temp", Number(0).read),
            "player": keys.get("player", lambda value: value != "" and Text().read(value)),
            "notes": keys.get("notes", _notes),
            "effects": {
                name: read_effect(effect, f"{keys.at('effects')}.{name}", self.faults)
                for name, effect in keys.table("effects").items()
            },
        }
        if fold(tree["name"] or "") in SIDES:
            self.faults.error(keys.at("name"), "That word means a whole side. Choose another name.")
        extra = {}
        for key, value in keys.extra.items():
            name = find(key, self.rulesets) if isinstance(value, Mapping) else None
            extra[name or key] = value
            for field in value if name else ():
                if fold(field) in _COMMON:
                    self.faults.error(
                        f"{keys.at(key)}.{field}", "This is no part of a sheet. Move it up, below the name."
                    )
        return {"name": ""} | {key: value for key, value in tree.items() if value} | extra

    def hit_points(self, keys: Keys) -> dict[str, int | None]:
        hp, most = keys.get("hp", Number(0).read), keys.get("max_hp", Number(0).read)
        if hp is not None and most is not None and hp > most:
            self.faults.error(keys.at("hp"), f"{hp} is more than max_hp, which is {most}. Raise that too.")
        return {"hp": most if hp is None else hp, "max_hp": hp if most is None else most}

    def encounter(self, name: str, value: object) -> list[Tree]:
        members: list[Tree] = []
        for block, where in self.blocks(
            [value] if isinstance(value, Mapping) else value, f"encounters.{name}"
        ):
            keys = Keys(block, where, (*CHARACTER_KEYS, "count"), self.faults)
            numbers = {
                "count": keys.get("count", Number(1, limits.CHARACTERS).read),
                "hp": keys.get("hp", _number_or_dice),
                "max_hp": keys.get("max_hp", Number(0).read),
            }
            member = self.character(keys) | {key: it for key, it in numbers.items() if it is not None}
            members.append({key: it for key, it in member.items() if key != "npc"})
        return members

    def table(self, name: str, value: object) -> Tree:
        where = f"tables.{name}"
        keys = Keys(value, where, ("dice", "rows", "entries"), self.faults)
        errors = len(self.faults.found)
        if ("entries" in keys.values) == ("rows" in keys.values):
            self.faults.error(where, 'Give either entries = ["...", "..."], or dice and rows.')
            return {}
        if "entries" in keys.values:
            return {"entries": keys.get("entries", _entries) or []} | keys.extra
        # Not by `keys.table`, to which the rows "1-2" and "12" would be one key.
        rows = (
            keys.values["rows"]
            if isinstance(keys.values["rows"], Mapping)
            else table_at(None, keys.at("rows"), self.faults)
        )
        table = {
            "dice": keys.get("dice", _line, required=True),
            "rows": {
                key: self.faults.read(f"{where}.rows.{key}", _line, text) or "" for key, text in rows.items()
            },
        }
        if len(self.faults.found) == errors:
            for hole in self.faults.read(where, table_holes, table) or ():
                self.faults.error(f"{where}.rows", f"The rows do not fit {table['dice']}: {hole}.")
        return table | keys.extra

    def check_braces(self, tables: Mapping[str, Tree]) -> None:
        names = {fold(name) for name in tables}
        for name, table in tables.items():
            for text in table.get("entries") or table.get("rows", {}).values():
                for inside in filter(None, BRACES.findall(text)):
                    if fold(inside) not in names and not looks_like_dice(inside):
                        self.faults.warn(f"tables.{name}", f"{{{inside}}} is neither dice nor a table.")


def _notes(value: object) -> str:
    """Notes keep their line breaks. They are cleaned where they are shown."""
    return value if isinstance(value, str) else _line(value)


def _entries(value: object) -> list[str]:
    if not isinstance(value, list) or not value:
        raise Refusal('This should be a list of texts: ["...", "..."]')
    return [_line(text) for text in value]


def _number_or_dice(value: object) -> int | str:
    if isinstance(value, str) and (expression := parse(value)).has_dice:
        return expression.text
    return Number(0).read(value)

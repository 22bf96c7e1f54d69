"""Reads characters from TOML data: those in play, and those that an encounter keeps ready."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from engine.api.kinds import Flag, Number, Text
from engine.base import limits
from engine.base.text import cite, clean, find, fold, quote
from engine.model.campaign import CHARACTER_KEYS, COMMON_FIELDS, FLAGS, SIDES, Character, Tree, new_id
from engine.model.changes import Path
from engine.model.trees import character_from
from engine.storage.campaign.faults import Faults, Keys
from engine.storage.campaign.fight_reader import read_effect
from engine.storage.campaign.records import AnyKind, ReadingContext
from engine.storage.toml.decoding import TooLarge

_COMMON = {fold(name) for name in COMMON_FIELDS}
_ALIVE = "{name} is stored as dead but has hit points, and so is alive. If that is wrong, type: kill {quoted}"


def read_characters(value: object, context: ReadingContext) -> dict[str, Character]:
    """Return the characters by id. One whose id is missing, or was copied from another, is given a new one."""
    trees: dict[str, dict[str, Any]] = {}
    for block, where in blocks_in(value, "characters", context.faults):
        keys = Keys(block, where, CHARACTER_KEYS, context.faults)
        tree = read_common_keys(keys, context) | _hit_points(keys)
        if fold(tree["name"]) in trees:
            context.faults.error(where, "Two characters have this name. Rename one.")
        elif tree["name"]:
            trees[fold(tree["name"])] = tree | {"id": keys.get("id", Text().read)}

    # Of blocks with one id, the original is the one that the id was made from, or else the first.
    owners: dict[str, dict[str, Any]] = {}
    for tree in sorted(trees.values(), key=lambda tree: tree["id"] != new_id(tree["name"])):
        if tree["id"] and owners.setdefault(tree["id"], tree) is not tree:
            tree["id"] = None
    characters = {}
    for tree in trees.values():
        id = tree["id"] = tree["id"] or new_id(tree["name"], owners)
        owners[id] = tree
        where = f"characters[{cite(tree['name'])}]"
        characters[id] = character_from(read_later_keys(tree, ("characters", id), where, context))
        if characters[id].hp and characters[id].is_stored_as_dead:
            context.faults.warn(where, _ALIVE.format(name=tree["name"], quoted=quote(tree["name"])))
    return characters


def blocks_in(value: object, where: str, faults: Faults) -> Iterator[tuple[Tree, str]]:
    """Yield each character's table, with the words that say where it is."""
    if not isinstance(value, list) or not all(isinstance(block, Mapping) for block in value):
        faults.error(where, f"Begin each character with a heading in double brackets: [[{where}]]")
        return
    if len(value) > limits.CHARACTERS:
        raise TooLarge(f"{faults.path.name}: {clean(where)}: The limit is {limits.CHARACTERS:,} characters.")
    for number, block in enumerate(value, 1):
        name = block.get(find("name", block) or "")
        if isinstance(name, str):
            yield block, f"{where}[{cite(name)}]"
        else:
            yield block, f"{where}[{number}]"


def read_common_keys(keys: Keys, context: ReadingContext) -> dict[str, Any]:
    """Read the reserved keys that a character shares with a member of an encounter, and keep the unknown."""
    faults = context.faults
    tree: dict[str, Any] = {flag: keys.get(flag, Flag().read) for flag in FLAGS}
    tree |= {
        "name": keys.get("name", Text().read, required=True),
        "npc": tree["npc"] or tree["ally"],
        "temp": keys.get("temp", Number(0).read),
        "player": keys.get("player", optional_name),
        "notes": keys.get("notes", long_text),
        "effects": {
            name: read_effect(effect, f"{keys.at('effects')}.{name}", faults)
            for name, effect in keys.table("effects").items()
        },
    }
    if fold(tree["name"] or "") in SIDES:
        faults.error(keys.at("name"), "That word means a whole side. Choose another name.")
    extra = {}
    for key, value in keys.extra.items():
        rules = find(key, context.schema.rulesets)
        if not rules or not isinstance(value, Mapping):
            extra[key] = value
            continue
        extra[rules] = value
        for field in value:
            if fold(field) in _COMMON:
                faults.add(
                    f"{keys.at(key)}.{field}",
                    "This is no part of a sheet. Move it up, below the name.",
                    is_warning=rules in context.schema.bundled_later,
                )
    return {"name": ""} | {key: value for key, value in tree.items() if value} | extra


def read_later_keys(tree: Tree, owner: Path, where: str, context: ReadingContext) -> dict[str, Any]:
    """Read the fields and records that came after the first release, among a character's unknown keys."""
    unknown = {
        key: value
        for key, value in tree.items()
        if key not in CHARACTER_KEYS and key not in context.schema.rulesets
    }
    if not unknown:
        return dict(tree)
    readers = {"neutral": plain(Flag().read), "at": plain(optional_name), "private": plain(long_text)}
    readers["dead"] = plain(Flag().read)
    readers |= {
        kind.key: partial(records_of, kind, context) for kind in context.schema.kinds if kind.on_characters
    }
    read = {key: value for key, value in tree.items() if key not in unknown}
    read |= context.own_keys.sort(unknown, readers, owner, where, context.faults)
    if read.get("ally"):
        read.pop("neutral", None)
    if read.get("neutral"):
        read["npc"] = True
    return read


def plain(read: Callable[[Any], Any]) -> Callable[[Any, str, Faults], Any]:
    """Adapt a function that reads one value, so that its refusal is noted as a fault at the value's place."""
    return lambda value, where, faults: faults.read(where, read, value)


def records_of(kind: AnyKind, context: ReadingContext, value: object, where: str, faults: Faults) -> Tree:
    """Read all the records of one kind, noting what is wrong in `faults`."""
    return kind.read_all(value, where, context._replace(faults=faults))


def optional_name(value: object) -> str:
    """Read a name that may be empty."""
    if value == "":
        return ""
    return Text().read(value)


def long_text(value: object) -> str:
    """Read text of any length, keeping its line breaks. It is cleaned where it is shown."""
    if isinstance(value, str):
        return value
    return Text(limits.LINE).read(value)


def _hit_points(keys: Keys) -> dict[str, int | None]:
    """Read `hp` and `max_hp`. If only one is given, it stands for both."""
    hp = keys.get("hp", Number(0).read)
    most = keys.get("max_hp", Number(0).read)
    if hp is None:
        hp = most
    elif most is None:
        most = hp
    elif hp > most:
        keys.faults.error(keys.at("hp"), f"{hp} is more than max_hp, which is {most}. Raise that too.")
    return {"hp": hp, "max_hp": most}

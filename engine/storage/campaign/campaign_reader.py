"""Reads a campaign from TOML data, forgiving how it is spelled and naming whatever is wrong."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from engine.api.kinds import Text
from engine.base import limits
from engine.base.text import find, fold, slug
from engine.model.campaign import Campaign, Character, Tree
from engine.model.trees import as_data
from engine.storage.campaign import own_keys
from engine.storage.campaign.character_reader import optional_name, plain, read_characters, records_of
from engine.storage.campaign.faults import Keys
from engine.storage.campaign.fight_reader import read_fight
from engine.storage.campaign.records import AnyKind, ReadingContext

FORMAT = 1
_RESERVED = ("format", "name", "rules", "characters", "fight", "options", "state", "calls")
_line = Text(limits.LINE).read


def read_campaign(
    tree: Tree, context: ReadingContext, characters: Mapping[str, Character] | None = None
) -> Campaign:
    """Return the campaign, which is whole only if the context is given no error. No plugin is needed.

    The `characters` are given if they have been read already.
    """
    faults, rulesets = context.faults, context.schema.rulesets
    kinds = [kind for kind in context.schema.kinds if not kind.on_characters]
    top = Keys(tree, "", (*_RESERVED, *(kind.key for kind in kinds if kind.reserved)), faults)
    top.check_format(FORMAT)
    context.own_keys.known.update(listed_as_own(tree))
    rules = top.get("rules", partial(_ruleset_name, rulesets), required=True) or ""
    schema = context.schema._replace(bundled_later=context.schema.bundled_later - {rules})
    context = context._replace(schema=schema)
    if characters is None:
        characters = read_characters(top.values.get("characters", []), context)
    ids = {fold(character.name): id for id, character in characters.items()}
    ids |= {fold(id): id for id in characters}

    def id_of(value: object) -> str:
        text = Text().read(value)
        if text in characters:
            return text
        return ids.get(fold(text), text)

    calls = {
        id_of(key or "?"): faults.read(f"calls.{key}", _line, line)
        for key, line in top.table("calls").items()
    }
    values = _read_other_keys(top, kinds, context)
    fight = top.values.get("fight")
    return Campaign(
        rules=rules,
        name=top.get("name", _line) or "",
        characters=characters,
        fight=read_fight(fight, rules, characters, id_of, faults) if fight else None,
        options=_by_ruleset(top, "options", rulesets),
        state=_by_ruleset(top, "state", rulesets),
        calls={id: line for id, line in calls.items() if line and id in characters},
        scene=values.get("scene", ""),
        vault=values.get("vault", ""),
        records={kind.key: values[kind.key] for kind in kinds if values.get(kind.key)},
    ).staged()


def _read_other_keys(top: Keys, kinds: Sequence[AnyKind], context: ReadingContext) -> dict[str, Any]:
    """Read the scene, the vault and each kind's records. Those keys that are not reserved may be a person's own."""
    readers = {"scene": plain(optional_name), "vault": plain(_line)}
    readers |= {kind.key: partial(records_of, kind, context) for kind in kinds if not kind.reserved}
    values = context.own_keys.sort(top.unknown, readers, (), "", context.faults)
    for key in top.unknown:
        if not find(key, readers):
            context.faults.suspect(key, key, tuple(readers))
    for kind in kinds:
        if kind.reserved:
            values[kind.key] = kind.read_all(top.values.get(kind.key, {}), kind.key, context)
    return values


def listed_as_own(tree: Tree) -> list[str]:
    """Return the labels that a file lists under `own_keys`."""
    listed = tree.get(own_keys.LIST)
    if not isinstance(listed, list):
        return []
    return [label for label in listed if isinstance(label, str)]


def _ruleset_name(rulesets: Sequence[str], value: object) -> str:
    text = Text().read(value)
    return find(text, rulesets) or slug(text) or text


def _by_ruleset(top: Keys, section: str, rulesets: Sequence[str]) -> dict[str, Tree]:
    """Read a section that has a table for each ruleset, leaving out those that are empty."""
    tables = {}
    for key, value in top.table(section).items():
        if not isinstance(value, Mapping):
            top.faults.error(
                f"{section}.{key}", f"This belongs under a ruleset's heading: [{section}.RULESET]"
            )
            continue
        table = as_data(value)
        if table:
            tables[find(key, rulesets) or key] = table
    return tables

"""A roll that `follows` another: it takes that roll's dice, arguments and outcomes, and throws some dice again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from engine.api.declarations import Arg, Command, Keyword, command
from engine.api.kinds import Args, Flag, Who
from engine.api.pools import Earlier
from engine.api.scene import Scene
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import advice, cite, find, slug
from engine.dice.holding import Held
from engine.plugins.toml_games.command_reader import CommandReader, roll_keys
from engine.plugins.toml_games.commands import FileCommand
from engine.plugins.toml_games.limits import TERMS
from engine.plugins.toml_games.names import WHO, FileGame
from engine.plugins.toml_games.rolling import Rethrow
from engine.plugins.toml_games.rolls import Roll
from engine.plugins.toml_games.step_reader import read_steps
from engine.plugins.toml_games.values import (
    DeclaredValue,
    ValueKind,
    as_several,
    one_of,
    read_line,
    read_words,
)
from engine.storage.campaign.faults import Keys

_KEYS = ("follows", "again", "keep-higher", "help", "players", "before", "after")
_BAND = re.compile(r"(-?[0-9]{1,9})?\s*\.\.\s*(-?[0-9]{1,9})?")
_EVERY_FACE = range(-limits.TOTAL, limits.TOTAL)
_EARLIER, _EARLIER_OUTCOME = "earlier", "earlier-outcome"


class _Sequel(NamedTuple):
    """What is done after one kind of roll. `again` has the faces that are thrown again, for each pool with any."""

    command: FileCommand
    again: Mapping[str, range]

    def held(self, earlier: Earlier) -> dict[str, Held]:
        """Return the faces that stay in each pool. Refuse if that is all of them."""
        assert self.command.roll is not None
        held: dict[str, Held] = {}
        for pool, faces in zip(self.command.roll.pools, earlier.faces, strict=False):
            again = self.again.get(pool, ())
            held[pool] = [None if face in again else face for face in faces]
        if not any(face is None for faces in held.values() for face in faces):
            raise Refusal("None of those dice can be thrown again.")
        return held


@dataclass(frozen=True)
class FollowingRoll:
    """A following roll as its file declares it. It has a sequel for each roll that it can go back to, by name."""

    name: str
    help: str
    players: bool
    follows: Sequence[str]
    keeps_higher: bool
    sequels: Mapping[str, _Sequel]

    def declare(self) -> Command:
        """Return it as the Command that a plugin would have declared."""
        dice_keywords: dict[str, Keyword] = {}
        for sequel in self.sequels.values():
            dice_keywords |= {keyword.name: keyword for keyword in sequel.command.dice_keywords()}
        declare_with = command(
            self.name,
            self.help,
            Arg(WHO, Who(each=True), "Whose last roll it follows"),
            *dice_keywords.values(),
            players=self.players,
            rolls=True,
            follows=self.follows,
        )
        return declare_with(self.run)

    def run(self, scene: Scene, args: Args) -> None:
        earlier: Earlier = args["earlier"]
        sequel = self.sequels.get(earlier.command)
        if sequel is None:
            raise Refusal(f"{self.name} cannot follow a roll of {earlier.command}.")
        carried_on = {
            **earlier.args,
            "mod": earlier.args["mod"] + args["mod"],
            "each": (),
            _given(_EARLIER): earlier.total,
            _given(_EARLIER_OUTCOME): earlier.outcome,
        }
        least = earlier.total if self.keeps_higher else None
        sequel.command.run(scene, carried_on, Rethrow(sequel.held(earlier), least))


def _given(name: str) -> str:
    """Return the key of an @name among the arguments. None that is typed can have it."""
    return f"@{name}"


def is_following(game: FileGame, table: object) -> bool:
    """Say whether a table under `[rolls]` follows another. Before format 3, that key is a person's own."""
    return game.file.format >= 3 and isinstance(table, Mapping) and find("follows", table) is not None


def read_following(
    game: FileGame, name: str, tables: Mapping[str, object], sound: Mapping[str, FileCommand]
) -> FollowingRoll | None:
    """Return one of the `tables` under `[rolls]`, unless it has a fault. The `sound` commands are by their place."""
    file, where = game.file, f"rolls.{name}"
    failures_before = file.failures
    keys = file.keys(tables[name], where, _KEYS)
    follows = keys.get("follows", partial(_read_follows, game)) or []
    sequels = {}
    for first in _first_rolls(game, follows, tables):
        followed = sound.get(f"rolls.{first}")
        if followed is None:
            return None  # Its own faults have been reported.
        if not followed.names.has_who:
            file.error(keys.at("follows"), f"{first} is nobody's roll, so nothing can follow it.")
            return None
        reader = CommandReader(game, roll_keys(file, tables[first], f"rolls.{first}"), is_roll=True)
        sequels[followed.name] = _read_sequel(slug(name), reader, keys, followed)
    if follows and not sequels:
        file.error(keys.at("follows"), "Name a roll that has dice of its own.")
    following = FollowingRoll(
        slug(name),
        keys.get("help", read_line) or "Throw the last roll's dice again",
        keys.get("players", Flag().read) is not False,
        follows,
        keys.get("keep-higher", Flag().read) or False,
        sequels,
    )
    if file.failures > failures_before:
        return None
    return following


def _read_follows(game: FileGame, value: object) -> list[str]:
    words = read_words(game.file, as_several(value))
    return [one_of("roll", game.rolls, word) for word in words]


def _first_rolls(game: FileGame, follows: Sequence[str], tables: Mapping[str, object]) -> list[str]:
    """Return the keys of the rolls with dice of their own that these are, or that they follow in their turn."""
    found = {}
    waiting: list[object] = list(follows)
    while waiting:
        key = find(str(waiting.pop(0)), tables)
        if key is None or key in found:
            continue
        table = found[key] = tables[key]
        if isinstance(table, Mapping) and is_following(game, table):
            waiting += as_several(table[find("follows", table)])
    return [key for key, table in found.items() if not is_following(game, table)]


def _read_sequel(name: str, reader: CommandReader, keys: Keys, followed: FileCommand) -> _Sequel:
    """Read a following roll's steps, among the names of one roll that it follows."""
    names = reader.names
    roll = reader.roll()
    details = reader.details()
    assert roll is not None
    names.given = {
        _EARLIER: DeclaredValue(_given(_EARLIER), ValueKind.NUMBER),
        _EARLIER_OUTCOME: DeclaredValue(
            _given(_EARLIER_OUTCOME), ValueKind.WORDS, words=names.outcomes, optional=True
        ),
    }
    before = read_steps(keys, "before", names)
    if isinstance(keys.values.get("after"), Mapping):  # Each roll that is followed has steps of its own.
        by_roll = reader.file.keys(keys.values["after"], keys.at("after"), tuple(names.game.rolls))
        after = read_steps(by_roll, followed.name, names)
    else:
        after = read_steps(keys, "after", names)
    reader.file.limit(keys.where, names.terms, TERMS, "term")
    again = keys.get("again", partial(_read_again, roll)) or _own_pools(roll, _EVERY_FACE)
    sequel = replace(followed, name=name, names=names, roll=roll, before=before, after=after, details=details)
    return _Sequel(sequel, again)


def _own_pools(roll: Roll, faces: range) -> dict[str, range]:
    return {name: faces for name, pool in roll.pools.items() if pool.by == WHO}


def _read_again(roll: Roll, value: object) -> dict[str, range]:
    """Read the faces that are thrown again: one band for all the roller's pools, or a table with one for each."""
    if not isinstance(value, Mapping):
        return _own_pools(roll, _read_band(value))
    again = {}
    for written, band in value.items():
        pool = find(written, roll.pools)
        if not pool:
            raise Refusal(
                f"A roll that it follows has no pool {cite(written)}. {advice(written, roll.pools)}"
            )
        again[pool] = _read_band(band)
    return again


def _read_band(value: object) -> range:
    text = read_line(value)
    if text.lower() == "all":
        return _EVERY_FACE
    match = _BAND.fullmatch(text if ".." in text else f"{text}..{text}")
    if not match:
        raise Refusal(f'{cite(text)} is not a band of faces. Write it as "2..5", "..5", "1" or "all".')
    low, high = match.groups()
    band = range(int(low or _EVERY_FACE.start), int(high or _EVERY_FACE.stop) + 1)
    if not band:
        raise Refusal(f"{cite(text)} has no faces in it. Write the lower first.")
    return band

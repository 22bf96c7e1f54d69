"""The check that plugin authors run from their own tests."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.campaign.changes import diff
from engine.chair import Chair
from engine.errors import Refusal
from engine.game import Game
from engine.language.dispatch import look_up
from engine.language.words import split
from engine.replies import Job
from engine.rulesets.ruleset import PluginFailure, Ruleset
from engine.rulesets.vetting import objections
from engine.seats import HOST, Seat
from engine.storage.store import create_campaign

_SEEDS = range(5)


def check_ruleset(ruleset: Ruleset, examples: Iterable[str]) -> None:
    """Play a ruleset in a scratch campaign, and raise AssertionError at the first thing that is wrong.

    The campaign has the player character Ada and the NPC Brute. `examples` are command lines, played in
    order, which between them must use every command. Each must be accepted, undo and redo cleanly, and
    survive reopening. A roll must land within its own odds, and come out the same with its faces typed.
    """
    _require(not (found := list(objections(ruleset, ruleset.name))), " ".join(found))
    examples = ["add Ada hp=1000", "add Brute npc hp=1000", *examples]
    for seed in _SEEDS:
        with TemporaryDirectory() as folder:
            path = Path(folder, "check.toml")
            create_campaign(path, ruleset.name)
            with Game.open(path, seed=seed, rulesets=[ruleset]) as game:
                used = {_play(game, line) for line in examples}
                for line in ["fight end"] * bool(game.campaign.fight) + ["fight start", "next", "fight end"]:
                    _play(game, line)
            with Game.open(path, rulesets=[ruleset]) as reopened:
                _require(not diff(game.campaign, reopened.campaign), "The campaign reopened differently.")
    unused = [command.name for command in ruleset.commands if command.name not in used]
    _require(not unused, f"No example uses {', '.join(unused)}.")


def _play(game: Game, line: str) -> str:
    """Play one example, and return the name of its command."""
    chair, before = Chair(game, HOST), game.campaign
    try:
        command = look_up(game.draft(HOST), split(line))[0]
        odds = chair.submit(f"odds {line}") if command.rolls else None
        entry = chair.run(line).entry
        _require(entry is not None, f"`{line}` logged nothing.")
        assert entry is not None
        after = game.campaign
        for seat in (HOST, Seat("Ada", "player")):
            _look(Chair(game, seat))
        chair.run("undo")
        _require(not diff(before, game.campaign), f"`{line}` did not undo cleanly.")
        if isinstance(odds, Job) and len(entry.verdicts) == 1:
            chances = chair.finish(odds).details
            possible = (
                entry.total is None or str(entry.total) in chances["totals"] or chances["left-out"] != "0/1"
            )
            _require(
                possible and entry.outcome in (None, *chances["outcomes"]), f"`{line}` fell outside its odds."
            )
        if entry.again and entry.throws:
            faces: dict[str, list[str]] = {}
            for throw in entry.throws:
                faces.setdefault(throw.key, []).extend(map(str, throw.faces))
            typed = " ".join([entry.again, *(f'{key}="{",".join(some)}"' for key, some in faces.items())])
            again = chair.run(typed).entry
            same = again and (again.total, again.outcome, again.details) == (
                entry.total,
                entry.outcome,
                entry.details,
            )
            _require(bool(same), f"`{typed}` came out differently from the same dice rolled.")
        else:
            chair.run("redo")
        _require(not diff(after, game.campaign), f"`{line}` changed something else the second time.")
    except Refusal as refusal:
        what = "raised" if isinstance(refusal, PluginFailure) else "was refused"
        raise AssertionError(f"`{line}` {what}: {refusal}") from refusal
    return command.name


def _look(chair: Chair) -> None:
    """Draw everything that a screen would, with nothing forgiven."""
    draft = chair.game.draft(chair.seat)
    with draft.under(draft.ruleset):
        draft.ruleset.panel(draft)
        for who in draft.actors.values():
            draft.ruleset.describe(draft, who)
            draft.ruleset.badge(draft, who)
    for command in draft.ruleset.commands:
        if chair.seat.may(command.role):
            chair.form(command.name, {"who": "Ada"})


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise AssertionError(message)

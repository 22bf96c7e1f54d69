"""Names every fault in a campaign or ruleset file, and changes nothing."""

from pathlib import Path

from engine.app.audit import audit
from engine.app.game import Game
from engine.base.errors import Refusal
from engine.commands.encounters import ENCOUNTERS
from engine.model.seats import HOST
from engine.plugins.declaration_checks import find_problems
from engine.plugins.registry import Registry
from engine.plugins.toml_rulesets import is_ruleset_file, read_ruleset
from engine.runtime.draft import Draft
from engine.storage.decoding import read_bytes, read_toml
from engine.storage.document import Document
from engine.storage.faults import Faults
from engine.storage.history import History
from engine.storage.store import history_folder


def validate(path: Path) -> Faults:
    """A file that is not TOML at all is refused, since nothing can be said past its first fault."""
    return _ruleset_faults(path) if is_ruleset_file(read_toml(path)) else _campaign_faults(path.resolve())


def _ruleset_faults(path: Path) -> Faults:
    faults = Faults(path)
    ruleset = read_ruleset(path, faults)
    for objection in find_problems(ruleset, ruleset.name):
        faults.error("", objection)
    for source in Registry().sources:
        if source.name == ruleset.name and not source.origin.endswith(".toml"):
            faults.error("name", f"The name {ruleset.name} is taken ({source.origin}). Choose another.")
    return faults


def _campaign_faults(path: Path) -> Faults:
    game = Game(path)
    document = Document(path, read_bytes(path), game.schema)
    campaign, faults = document.campaign, document.faults
    draft = Draft(game, HOST, campaign)
    if campaign.rules and (missing := game.registry.missing.get(campaign.rules)):
        faults.error("rules", missing)
    members = (member for members in ENCOUNTERS.of(campaign).values() for member in members)
    sheets = {key for tree in (*(it.extra for it in campaign.characters.values()), *members) for key in tree}
    for ruleset in game.registry.loaded_among({campaign.rules, *campaign.options, *campaign.state, *sheets}):
        try:
            audit(draft, ruleset, faults)
        except Refusal as refusal:
            faults.error(ruleset.name, str(refusal))
    history = History(history_folder(path), writable=False)
    history.damaged.clear()
    for _ in history.entries():
        pass
    if history.damaged:
        faults.warn("history", history.damage_report())
    faults.found = list(dict.fromkeys(faults.found))
    return faults

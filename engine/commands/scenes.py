"""Scenes: where play is now, and who is there."""

from dataclasses import replace

from engine.api.declarations import Arg, common
from engine.api.kinds import Args
from engine.api.scene import Part
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import find, fold, listing, quote
from engine.commands.character_fields import ADDED_FIELDS, character_settings
from engine.model.campaign import Character
from engine.model.changes import Change
from engine.model.links import as_labels
from engine.pages.kinds import PAGES
from engine.parsing.common_kinds import Words
from engine.runtime.draft import Draft
from engine.storage.history.queries import touching

_SCENE = Change(("scene",))
_ENTRIES_RECALLED = 500


def _places(draft: Draft) -> list[str]:
    """Return the places to suggest: pages of that kind, and wherever an NPC is found."""
    pages = PAGES.of(draft.campaign)
    places = [name for name, page in pages.items() if find(page.get("kind", ""), ("place", "scene"))]
    places += [who.at for who in draft.campaign.characters.values() if who.npc and who.at]
    spellings: dict[str, str] = {}
    for place in places:
        # Each keeps its first spelling, and moves to where it is last mentioned.
        spellings[fold(place)] = spellings.pop(fold(place), place)
    return list(spellings.values())


def known_places(draft: Draft) -> list[str]:
    """Return whatever may be meant as a place: those suggested, the scenes played lately, and any page."""
    history = draft.history
    moves = history.standing(touching([_SCENE]), after=max(0, history.index.last - _ENTRIES_RECALLED))
    left = [change.before for entry in moves for change in entry.changes if change.path == _SCENE.path]
    names = [*PAGES.of(draft.campaign), *left, draft.campaign.scene, *_places(draft)]
    return list({fold(str(name)): str(name) for name in names if name}.values())


@common(
    "scene",
    "Move to a scene. The NPCs who are found there come on stage, and those of other places go off",
    Arg("name", Words(suggest=_places), "Where it is, or what it is called"),
    rehearsed=True,
    synonyms="new go travel location place room",
)
def scene(draft: Draft, args: Args) -> None:
    name, before = as_labels(args["name"]), draft.campaign.characters
    if not fold(name):
        raise Refusal("A scene needs a name.")
    _offer_to_leave_behind(draft, name)
    draft.update(scene=name)
    here = []
    for who in draft.campaign.characters.values():
        if who.npc and fold(who.at) == fold(name):
            here.append(draft.put(replace(who, marked_away=False)))
    gone = [
        who for who in draft.campaign.characters.values() if who.off_stage and not before[who.id].off_stage
    ]
    draft.say(Span(name, "rule"))
    draft.say(_listed("Here: ", [who for who in here if not who.hidden]))
    draft.report.say_to_gm(_listed("Here, hidden: ", [who for who in here if who.hidden]))
    draft.report.say_to_gm(_listed("Off stage: ", gone))
    draft.record({"scene": name})


def _offer_to_leave_behind(draft: Draft, next_scene: str) -> None:
    """Offer to give the scene that is ending to the NPCs of no place, who would otherwise follow the party."""
    campaign = draft.campaign
    if not campaign.scene or fold(campaign.scene) == fold(next_scene) or campaign.fight:
        return
    followers = [
        who for who in campaign.characters.values() if who.npc and not (who.ally or who.at or who.away)
    ]
    if not followers or not _can_be_placed(draft, followers):
        return
    names = listing((who.name for who in followers), "and", most=3)
    actors = [draft.actor(who) for who in followers]
    draft.offer("set", *actors, f"at={quote(campaign.scene)}", label=f"Leave {names} at {campaign.scene}")


def _can_be_placed(draft: Draft, characters: list[Character]) -> bool:
    """Say whether `at=` means a place for them all, and not a field of the ruleset's."""
    settings = (character_settings(draft, who).get("at") for who in characters)
    return all(setting and setting.field in ADDED_FIELDS for setting in settings)


def _listed(label: str, characters: list[Character]) -> Part:
    """Return the characters after a label, or nothing if there are none."""
    if not characters:
        return ""
    first, *others = characters
    return Span(label, "dim"), first, [(Span(", ", "dim"), who) for who in others]


COMMANDS = (scene,)

"""What to type next, for someone who has yet to learn the commands."""

from typing import NamedTuple

from engine.api.declarations import Command
from engine.base.text import quote
from engine.views.table import CharacterView
from tui.state.screen_state import ScreenState


class Tip(NamedTuple):
    """Something to type, and a few words on what it does."""

    typed: str
    does: str


_A_FOE = Tip("add Rat npc hp=6", "a foe")


def next_steps(state: ScreenState) -> list[Tip]:
    """Return lines that lead the game master from an empty table to the end of a fight, by where things stand."""
    now = state.table.now
    present = [character for character in now.characters if not character.away]
    foes = [each for each in present if _is_foe(each) and each.health != "down"]
    if not present:
        return [Tip("add Wren", "a player character")]
    if now.fight and not any(map(_is_foe, present)):
        return [Tip("fight end", "there is no foe"), _A_FOE]
    if now.fight and not foes:
        return [Tip("fight end", "no foe is standing"), Tip("sweep", "removes the fallen")]
    if now.fight:
        return [*_blows(state, present), Tip("next", "ends the turn"), Tip("fight end", "")]
    if not foes and any(map(_is_foe, present)):
        return [Tip("sweep", "removes the fallen"), Tip("recap", "tells the evening")]
    if foes:
        return [*_hit_points(present), Tip("fight start", "rolls initiative"), *routine_roll(state)]
    return [*routine_roll(state), *_setting_a_field(state), _A_FOE]


def routine_roll(state: ScreenState) -> list[Tip]:
    """Return the ruleset's routine roll for the character at the prompt, if they can make one."""
    actor, sheet = state.table.actor, state.table.sheet(state.table.actor)
    if not actor or not sheet:
        return []
    lines = [field.roll for field in sheet.fields if field.roll]
    command = next((command for command in state.client.commands if command.rolls), None)
    if command and not command.common and all(arg.optional for arg in command.positional[1:]):
        lines.append(f"{command.name} {quote(actor.name)}")
    return [Tip(line, "a roll") for line in lines[:1]]


def _is_foe(character: CharacterView) -> bool:
    return character.npc and not character.ally and not character.neutral


def _hit_points(present: list[CharacterView]) -> list[Tip]:
    """Return a way to give the party hit points, under a game that starts them with none."""
    party = [character for character in present if not character.npc]
    if party and all(member.hp is None for member in party):
        return [Tip("set party hp=20", "so that blows count")]
    return []


def _setting_a_field(state: ScreenState) -> list[Tip]:
    if state.table.actor is None:
        return []
    return [Tip(f"set {quote(state.table.actor.name)} …", "the sheet")]


def _blows(state: ScreenState, present: list[CharacterView]) -> list[Tip]:
    """Return an attack by the character at the prompt on someone of the other side, and plain damage."""
    actor = state.table.actor
    if actor is None:
        return []
    rivals = (each for each in present if _is_foe(each) != _is_foe(actor) and not each.neutral)
    rival = next((each for each in rivals if each.health != "down"), None)
    if rival is None:
        return []
    attack = next((command for command in state.client.commands if command._is_attack), None)
    tips = []
    if attack:
        tips.append(Tip(_attack_line(state, attack, rival), ""))
    if rival.hp is not None:
        tips.append(Tip(f"hurt {quote(rival.name)} 3", ""))
    return tips


def _attack_line(state: ScreenState, attack: Command, rival: CharacterView) -> str:
    """Spell an attack. If it takes more than a target, add a field that fits, or else an ellipsis."""
    line = f"{attack.name} {quote(rival.name)}"
    _, _, *further = attack.positional
    needed = [arg for arg in further if not arg.optional]
    if len(needed) > 1 or any(keyword.required for keyword in attack.keywords):
        return f"{line} …"
    if not needed:
        return line
    sheet = state.table.sheet(state.table.actor)
    fields = sheet.fields if sheet else ()
    fitting = state.client.complete(f"{line} ").options
    for field in fields:
        if field.name in fitting:
            return f"{line} {field.name}"
    return f"{line} …"

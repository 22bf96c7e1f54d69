"""Losing and regaining hit points, and coming back to life. Rulesets and the common commands share these."""

from dataclasses import replace

from engine.api.ruleset import Damage
from engine.api.scene import Part, Private
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.model.campaign import Character
from engine.runtime.damage import Blow, amount_taken, tell_of_damage
from engine.runtime.transaction import Transaction


def wound(
    draft: Transaction, character: Character, blow: Blow, cause: str = "", critical: bool = False
) -> None:
    """Take hit points, temporary ones first, and say so.

    What the ruleset makes of the blow is the character's secret: others read what was dealt.
    """
    amount, reasons = amount_taken(draft, character, blow, critical)
    character = draft.now(character)
    so_far = draft.damage_taken.get(character.id, 0)
    draft.damage_taken = {**draft.damage_taken, character.id: so_far + amount}
    dealt = sum(blow.values())
    taken = Private(character, (_show_damage(amount), reasons), _show_damage(dealt))
    line = (character, " takes ", taken, cause)
    if character.hp is None:
        draft.say(line)
        excess = 0
    else:
        absorbed = min(character.temp, amount)
        left = character.hp - (amount - absorbed)
        wounded = draft.put(replace(character, hp=max(0, left), temp=character.temp - absorbed))
        health = show_hp(wounded)
        if dealt and wounded.health == "unhurt":
            health = Private(wounded, health, Span(" · yet seems unhurt", "dim"))
        draft.say(line, health)
        excess = max(0, -left)
    main_kind = max(blow, key=lambda kind: blow[kind], default="")
    tell_of_damage(draft, character, Damage(amount, main_kind, critical, excess, character.down))


def restore(
    draft: Transaction, character: Character, amount: int | None, cause: str = "", by_gm: bool = False
) -> Part:
    """Give back hit points, or with None all of them, and return the line that says so."""
    character = draft.now(character)
    if amount != 0 and (character.dead or character.hp != character.max_hp):
        character = before_healing(draft, character, by_gm)
    if character.hp is None or character.max_hp is None:
        return character, " has no hit points to heal"
    hp = character.max_hp
    if amount is not None:
        hp = min(hp, character.hp + amount)
    gained = Private(character, (" ", Span(str(hp - character.hp), "good")))
    healed = draft.put(replace(character, hp=hp))
    return character, " heals", gained, cause, show_hp(healed)


def before_healing(draft: Transaction, character: Character, by_gm: bool = False) -> Character:
    """Tell the rulesets that hit points are about to rise, and return the character as they leave them.

    The one in use may refuse. The others hear of it if the character has a sheet of theirs to keep true.
    The dead are refused, unless it is `by_gm`, which brings them back.
    """
    if draft.now(character).dead:
        _bring_back(draft, draft.now(character), by_gm)
    who = draft.actor(character)
    with draft.under(draft.ruleset):
        draft.ruleset.on_heal(draft, who, by_gm)
    for ruleset in draft.registry.loaded_among(character.extra.keys() - {draft.ruleset.name}):
        with draft.optionally_under(ruleset, "take note of the healing"):
            ruleset.on_heal(draft, who, by_gm)
    return draft.now(character)


def _bring_back(draft: Transaction, character: Character, by_gm: bool) -> None:
    if not by_gm:
        raise Refusal(why_dead(draft, character))
    draft.say(draft._store(character.alive()), Span(" lives again", "good"))


def why_dead(draft: Transaction, character: Character) -> str:
    """Return the refusal for whatever else would bring back the dead."""
    cure = f"Only the game master's {draft.verb('revive')} or heal can change that."
    return f"{draft.name_of(character)} is dead. {cure}"


def revive(draft: Transaction, character: Character) -> None:
    """Bring back someone who is dead, with 1 hit point if they have any to lose."""
    character = before_healing(draft, character, by_gm=True)
    if character.max_hp is not None:
        character = draft.put(replace(character, hp=1, max_hp=max(1, character.max_hp)))
        draft.say(Private(character, (character, show_hp(character))))


def _show_damage(amount: int) -> Span:
    return Span(f"{amount} damage", "bad" if amount else "dim")


def show_hp(character: Character) -> Part:
    """Write where a character's hit points stand. Of an NPC's, players get only the word for them."""
    if character.hp is None:
        return ""
    points = f" · {character.hp}/{character.max_hp}"
    if character.temp:
        points += f" +{character.temp} temp"
    if character.down:
        return Private(character, Span(points, "dim")), Span("  DEAD" if character.dead else "  DOWN", "bad")
    return Private(character, Span(points, "dim"), Span(f" · {character.health}", "dim"))

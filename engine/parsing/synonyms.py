"""Other words that people use for a command, by which the palette and a refusal's advice find it."""

from engine.api.declarations import Command

_OF_COMMON_VERBS = {
    "roll": "dice throw",
    "amend": "fix correct forgot modifier bonus",
    "odds": "chance chances probability",
    "add": "new create make character player pc npc monster enemy foe party hero",
    "set": "edit change character sheet stat stats hp level",
    "rename": "change name",
    "remove": "delete kill character npc monster",
    "sweep": "delete dead bodies enemies monsters",
    "hurt": "damage dmg wound harm hit hp health",
    "heal": "cure healing hp health",
    "item": "add new inventory gear equipment loot treasure money gold buy",
    "counter": "add new resource spell slots mana track",
    "rest": "sleep camp recover",
    "action": "add new weapon spell ability",
    "give": "pay trade transfer",
    "fight start": "new begin combat battle roll initiative encounter",
    "fight end": "stop finish combat battle",
    "forecast": "simulate predict difficulty balance challenge deadly",
    "next": "turn round pass done",
    "back": "previous turn",
    "join": "add combat reinforcements",
    "leave": "flee escape combat",
    "effect": "add condition status buff debuff poison stun",
    "clear": "remove condition status",
    "macro": "alias shortcut",
    "draw": "random generate generator improvise oracle name names npc stranger trait weather complication yes no",
    "import": "load bestiary monsters",
    "spawn": "add monster enemy bestiary",
    "rules": "change game system ruleset",
    "option": "settings house rules",
    "page": "new write journal handout lore wiki",
    "vault": "obsidian notes",
    "clock": "new countdown timer",
    "scene": "new go travel location place room",
    "reveal": "share handout unhide",
    "erase": "delete",
    "undo": "oops mistake revert take back",
    "past": "history rewind earlier look back before",
    "note": "add write comment",
    "session": "new begin start end finish evening",
    "secret": "hidden private roll",
    "find": "search lookup",
    "recap": "summary previously happened story session",
    "ask": "request",
    "say": "chat talk speak",
    "whisper": "message private",
    "save": "backup",
    "new": "create make start own campaign game adventure",
    "open": "load switch campaign game",
    "invite": "add player remote multiplayer",
    "link": "add player invite qr mobile browser",
    "guide": "tour tutorial intro learn getting started beginner help",
    "help": "manual docs commands",
    "quit": "exit close bye",
}
_OF_ATTACKS = "attack hit strike shoot"
_OF_ROLLS = "roll dice"


def synonyms(command: Command) -> list[str]:
    """Return the words for a command. A ruleset's gets those of its sort."""
    if command.common:
        return _OF_COMMON_VERBS.get(command.verb, "").split()
    if command._is_attack:
        return _OF_ATTACKS.split()
    if command.rolls:
        return _OF_ROLLS.split()
    return []

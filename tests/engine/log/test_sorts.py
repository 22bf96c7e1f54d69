"""The log tells bookkeeping by an entry's verb, so its list has to keep up with the commands."""

from engine.commands import common_commands
from engine.log.sorts import BOOKKEEPING_VERBS
from engine.model.entries import HAND_EDIT

PLAY = {
    "roll", "amend", "hurt", "heal", "kill", "revive", "item", "rest", "use", "give", "fight", "effect", "clear",
    "draw", "tick", "scene", "reveal", "wait", "date", "note", "session", "secret", "answer", "say", "whisper",
}  # fmt: skip
NEVER_LOGGED = {
    "odds", "forecast", "pages", "stats", "past", "why", "find", "recap",
    "save", "new", "open", "export", "edit", "invite", "link", "seats", "guide", "help", "quit",
}  # fmt: skip


def test_every_common_verb_is_either_bookkeeping_or_play_or_never_logged():
    verbs = [HAND_EDIT, *(command.verb for command in common_commands())]
    assert sorted({verb.split()[0] for verb in verbs}) == sorted([*BOOKKEEPING_VERBS, *PLAY, *NEVER_LOGGED])


def test_the_filter_finds_bookkeeping_unless_it_tells_of_harm(campaign):
    play = campaign("myn", "add Tam hp=9", "fight start", "next", "effect Tam poison hurt=1", "next", "1d6")
    assert [entry["id"] for entry in play.log("is:bookkeeping")] == [1, 3]

"""Replacing a character's notes with text of several lines, as an editor does."""

from dataclasses import replace
from typing import Literal

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import clean
from engine.model.campaign import Character
from engine.model.links import unfiltered
from engine.model.seats import reader_of
from engine.pages.journal import Journal
from engine.runtime.draft import Draft

NotesField = Literal["notes", "private"]


def check_notes(text: str) -> str:
    """Return what a command would make of a character's notes, or refuse it if it is too long."""
    most = limits.CHARACTER_NOTES_BYTES
    if len(text.encode(errors="replace")) > most:
        raise Refusal(f"Notes have at most {most // 1000} kB. Put the rest on a page.")
    return text


def rewrite_notes(draft: Draft, who: Character, field: NotesField, text: str) -> None:
    """Replace a character's notes or private notes, and tell those who may read them."""
    if not draft.seat.may("player") or not draft.controls(who):
        raise Refusal(f"{draft.name_of(who)} is not your character.")
    check_notes(text)
    text = "\n".join(map(clean, text.splitlines())).rstrip()
    who = draft.now(who)
    if not draft.seat.is_gm:  # A player was given only the labels of links to hidden pages.
        text = unfiltered(text, getattr(who, field), Journal(draft).allow)
    if field == "notes":
        who = draft.put(replace(who, notes=text))
        line = who, ": notes rewritten"
    else:
        who = draft.put(replace(who, private=text))
        line = who, ": private notes rewritten"
    report = draft.report
    report.verb, report.who, report.withheld = "set", who, True
    if not who.npc and field == "notes":
        draft.say(line)
    elif who.seat:
        report.say_to_gm(line, also=[reader_of(who.seat)])
    else:
        report.say_to_gm(line)

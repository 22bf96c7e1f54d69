"""What the campaign file keeps of pages: its own, and which notes of the vault have been revealed."""

from typing import NotRequired, TypedDict, cast

from engine.api.kinds import Flag, Text
from engine.base.errors import Refusal
from engine.model.campaign import with_key
from engine.model.merge_rules import as_revealed, as_text
from engine.model.seats import EVERYONE, Audience, reader_of
from engine.pages.note_text import check_length, tidied
from engine.pages.secret_parts import divide
from engine.storage.campaign.records import InRecap, ReadingContext, RecordKind, one_value, table_of

FAMILY = "Pages, scenes and clocks"
REVEALED = "Revealed "  # It begins the line that tells of a handout.

# Revealed to everyone, or to the seats that are listed.
Revealed = bool | list[str]


class PageRecord(TypedDict):
    """One of the campaign's own pages. It always has `text`, even if empty, so that it is never an empty table.

    `secret` is what was written under that command. It is kept apart, where no slip in the Markdown can show it.
    """

    kind: NotRequired[str]
    revealed: NotRequired[Revealed]
    text: str
    secret: NotRequired[str]


def with_revealed(page: PageRecord, revealed: Revealed) -> PageRecord:
    return cast(PageRecord, with_key(page, "revealed", revealed or None))


def audience_of(revealed: Revealed) -> Audience:
    if revealed is True:
        return EVERYONE
    return [reader_of(seat) for seat in revealed or ()]


def _revealed(value: object) -> Revealed:
    if isinstance(value, list):
        return [Text().read(seat) for seat in value]
    return Flag().read(value)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise Refusal("This should be text, in quotes.")
    check_length(len(value.encode()))
    return value


_read_fields = table_of(
    {"kind": Text().read, "revealed": _revealed, "text": _text, "secret": _text}, defaults={"text": ""}
)


def _read(value: object, where: str, context: ReadingContext) -> PageRecord:
    return cast(PageRecord, _read_fields(value, where, context))


def _audience(page: PageRecord) -> Audience:
    return audience_of(page.get("revealed", False))


def _hidden_if_it_leaks(page: PageRecord, earlier: PageRecord, later: PageRecord) -> PageRecord:
    """Hide a merged page if one copy's edit has brought a line of the other's out of its secret part."""
    if not page.get("revealed") or _public_lines(page) <= _public_lines(earlier) | _public_lines(later):
        return page
    return with_revealed(page, False)


def _public_lines(page: PageRecord) -> set[str]:
    return {"", *divide(tidied(page["text"])).public.split("\n")}


PAGES: RecordKind[PageRecord] = RecordKind(
    "pages",
    "page",
    _read,
    family=FAMILY,
    audience=_audience,
    is_handout=True,
    in_recap=InRecap(lead="Handout", latest_only=True, label=REVEALED),
    shown=False,
    found=False,
    merges={"text": as_text, "secret": as_text, "revealed": as_revealed},
    after_merge=_hidden_if_it_leaks,
)

# By the note's path from the campaign's folder, so that one of the same name elsewhere is never taken for it.
REVEALED_NOTES: RecordKind[Revealed] = RecordKind(
    "revealed_notes",
    "note",
    one_value(lambda value: _revealed(value) or None),
    family=FAMILY,
    audience=audience_of,
    shown=False,
    found=False,
    merges={"": as_revealed},
    one_per_name=True,
)

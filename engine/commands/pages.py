"""Reading, listing and writing pages."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from engine.api.declarations import Arg, Keyword
from engine.api.kinds import Args, Text
from engine.api.scene import Part, Private
from engine.base.errors import Refusal
from engine.base.limits import LINE
from engine.base.lines import Span, Spans
from engine.base.text import cite, count, fold, plain
from engine.commands.audiences import VIEWPOINT, seat_for
from engine.log.replies import Job, Reply
from engine.pages.embeds import has_embedded_notes
from engine.pages.journal import Journal, vault_of
from engine.pages.kinds import PAGES, PageRecord
from engine.pages.note_text import check_length, tidied
from engine.pages.page_view import PageSummary, PageView, preview_page, show_revealed, summarise, view_page
from engine.pages.secret_parts import divide
from engine.parsing.common_kinds import OneWord, Verbatim, Words
from engine.runtime.draft import Draft

__all__ = ["PAGES", "check_can_be_linked", "list_pages", "page_titles", "rewrite_page"]


def page_titles(draft: Draft) -> list[str]:
    """Return the names of the pages that this seat may read."""
    return Journal(draft).names()


@PAGES.command(
    "page",
    "Show a page. With text, make it or add a paragraph",
    Arg("name", OneWord(LINE, suggest=page_titles), "One word, or in quotes"),
    Arg("text", Verbatim(), "Markdown, in which [[Name]] is a link", optional=True),
    Keyword("kind", Text(), "Such as person, place or quest", gm_only=True, label="WORD"),
    Keyword("as", VIEWPOINT, "Show it as this seat, or party, would get it", gm_only=True, label="SEAT"),
    role="player",
    rehearsed=True,
    synonyms="new write journal handout lore wiki",
)
def page(draft: Draft, args: Args) -> None:
    journal, name, text = Journal(draft), args["name"], args["text"] or ""
    whole = f"{name} {text}".strip()
    if args["as"]:
        _show(draft, whole, partial(preview_page, draft, whole, seat_for(draft, args["as"])))
        return
    has_paragraph = text and not journal.named(whole)  # The words may be the rest of a page's name.
    if journal.is_gm and (args["kind"] or has_paragraph):
        _add_paragraph(draft, name, text, args["kind"])
    else:
        _show(draft, whole, partial(view_page, draft, journal, whole))


def _show(draft: Draft, typed: str, view: Callable[[], PageView]) -> None:
    """Answer with a page. One that may be long is a job, so that it holds up no other seat."""
    journal = Journal(draft)
    if any(journal.is_long(page) or has_embedded_notes(journal, page) for page in journal.named(typed)):
        draft.answer = Job("Page", lambda progress: view().reply())
    else:
        draft.answer = view().reply()


def _add_paragraph(draft: Draft, typed: str, paragraph: str, kind: str | None) -> None:
    from engine.pages.secret_finders import would_close_comment

    name, old = _own_page(draft, typed)
    part: Literal["secret", "text"] = "secret" if draft.report.readers else "text"
    if part == "text" and would_close_comment(old["text"], f"\n{paragraph}"):
        raise Refusal(f"{name} ends in a comment that is not closed. Edit the page and close that first.")
    text = "\n\n".join(filter(None, (old.get(part, "").rstrip("\n"), paragraph)))
    new = old.copy()
    if text:
        new[part] = text
    _store_page(draft, name, _of_kind(new, kind), paragraph)


def rewrite_page(draft: Draft, typed: str, text: str, kind: str) -> None:
    """Make a page, or replace its text. What was written under `secret` stays."""
    name, old = _own_page(draft, typed)
    draft.report.verb = "page"
    if kind:
        kind = Text().read(kind)
    _store_page(draft, name, _of_kind({**old, "text": text}, kind), "")


def _of_kind(page: PageRecord, kind: str | None) -> PageRecord:
    """Return a page with its kind set. That key goes first, where a long text does not bury it."""
    if not kind:
        return page
    new: PageRecord = {"kind": kind, **page}
    new["kind"] = kind
    return new


def _own_page(draft: Draft, typed: str) -> tuple[str, PageRecord]:
    """Return the name and record of the campaign's page that is meant, or of a new and empty one."""
    journal = Journal(draft)
    if not journal.named(typed):
        check_can_be_linked(typed)
        return Text().read(typed), {"text": ""}
    found = journal.one(typed)
    if found.path:
        raise Refusal(f"{found.name} is a note of the vault, which Tableside never writes to. Edit it there.")
    return found.name, PAGES.of(draft.campaign)[found.name]


def check_can_be_linked(name: str) -> None:
    """Refuse a new name for a page if no link could lead to it."""
    if any(sign in name for sign in "[]|#^/"):
        raise Refusal(f"No link could lead to {cite(name)}. Leave [ ] | # ^ and / out of a page's name.")


def _store_page(draft: Draft, name: str, new: PageRecord, paragraph: str) -> None:
    """Store a page and log that. Players are told only if what they can read of it has changed."""
    old = PAGES.of(draft.campaign).get(name)
    check_length(len(new["text"].encode(errors="replace")) + len(new.get("secret", "").encode()))
    draft.put_record(PAGES, name, new)
    label = Span("Page " if old else "New page ", "label")
    line: list[Part] = [label, Span(name, "name")]
    if paragraph:
        line += [": ", Span(paragraph, "note")]
    draft.report.say_to_gm(line)
    if old and divide(tidied(old["text"]), name).public != divide(tidied(new["text"]), name).public:
        draft.say(Private(None, "", ("The page ", Span(name, "name"), " has changed")))
    elif old and paragraph and not draft.report.readers:
        draft.report.say_to_gm(Span("That is in a secret part of the page", "dim"))


def list_pages(draft: Draft, words: str = "", kind: str | None = None) -> list[PageSummary]:
    """Return the pages that have every word in their name, by kind and then by name."""
    journal = Journal(draft)
    pages = journal.with_name([fold(word) for word in words.split()])
    summaries = (summarise(journal, page) for page in pages if kind is None or fold(page.kind) == fold(kind))
    return sorted(summaries, key=lambda page: (plain(page.kind), plain(page.title)))


def _lines_by_kind(listed: list[PageSummary]) -> list[Spans]:
    """Return a line for each page, with a heading wherever the kind changes."""
    lines: list[Spans] = []
    last_kind = ""
    for title, kind, revealed in listed:
        if kind and kind != last_kind:
            lines.append((Span(kind, "rule"),))
        last_kind = kind
        audience = f"  {show_revealed(revealed)}" if revealed else ""
        lines.append((Span(f"  {title}", "name"), Span(audience, "dim")))
    return lines


@PAGES.command(
    "pages",
    "List the pages that you may read",
    Arg("words", Words(LINE), "Only those with these in their name", optional=True),
    Keyword("kind", Text(), "Only those of this kind", gm_only=True, label="WORD"),
    role="player",
)
def pages(draft: Draft, args: Args) -> None:
    listed = list_pages(draft, args["words"] or "", args["kind"])
    lines = _lines_by_kind(listed)
    problem = Journal(draft).problem
    if problem:
        lines.append((Span(problem, "bad"),))
    if not lines:
        is_filtered = args["words"] or args["kind"]
        message = "There are no such pages." if is_filtered else "There are no pages yet."
        lines.append((Span(message, "dim"),))
    draft.answer = Reply(title="Pages", lines=lines, details={"pages": [page.title for page in listed]})


@PAGES.command(
    "vault",
    "Make each Markdown note in a folder a page",
    Arg("folder", Words(LINE), "From the campaign's own folder; none to stop", label="PATH"),
    role="host",
    synonyms="obsidian notes",
)
def vault(draft: Draft, args: Args) -> None:
    if args["folder"] != "none":
        draft.update(vault=args["folder"].rstrip("/") or "/")
    elif draft.campaign.vault:
        draft.update(vault="")
    else:
        raise Refusal("This campaign has no vault.")
    found = vault_of(draft)
    if not found:
        draft.report.say_to_gm("The vault is no longer read")
        return
    notes = found.count_notes()
    draft.report.say_to_gm(
        Span("Vault ", "label"), draft.campaign.vault, Span(f" · {count(notes, 'note')}", "dim")
    )

"""Puts in a page the notes and pictures that it embeds, as far as its reader may have them.

The result is Markdown still. A note becomes a callout of the type `embed`, and a picture an image whose
address is `picture:` and an id. A player's is made of public texts alone, so no slip here can show a secret.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import cite
from engine.model.links import LINK, PICTURE, PageLink
from engine.pages.journal import Journal, Page
from engine.pages.pictures import ENDINGS, OTHER_FORMAT, Picture, checked_picture, disguised
from engine.pages.secret_parts import Piece, joined

_MARGIN = re.compile(r"(?:[ >]|[-*+] |\d{1,9}[.)] )*")
_WIDTH = re.compile(r"(?:^|[| ])(\d{1,4})(?:x\d+)?$")


class _Embed(NamedTuple):
    """An embed as it is written, with what stands `before` it on its line and some of what is `after`."""

    written: Piece
    link: PageLink
    before: str
    after: str

    @property
    def has_room(self) -> bool:
        """Say whether a block can go here. None can in a heading or a table's row."""
        line = LINK.sub("", self.before + self.after.partition("\n")[0])
        return "|" not in line and not re.match(r"[ >]*#+ ", line)


def shown_pieces(journal: Journal, page: Page) -> list[Piece]:
    """Return a page as it is read: with its embeds filled, its footnotes numbered, and no block ids."""
    pieces = joined(_Filler(journal).filled(page, None))
    return [piece._replace(text=journal.with_allowed_links(piece.text)) for piece in pieces]


def has_embedded_notes(journal: Journal, page: Page) -> bool:
    """Say whether a page embeds anything other than pictures and attachments."""
    with suppress(Refusal):  # Showing it will say why it cannot be read.
        return any(not embed.link.is_attachment for embed in _embeds_of(journal, page))
    return False


def embeds_kept_back(journal: Journal, page: Page) -> Iterator[str]:
    """Name, for the game master, what the public part of a page embeds and not every player will get."""
    links = (embed.link for embed in _embeds_of(journal, page) if not embed.written.is_secret)
    for link in dict.fromkeys(links):
        if link.is_picture:
            try:
                _picture(journal, page, link)
            except Refusal as refusal:
                yield f"picture {cite(link.name)} ({refusal})"
            continue
        embedded = journal.follow(link)
        if embedded and embedded != page and embedded.revealed is not True:
            yield f"embedded page {cite(embedded.name)}"


def find_picture(journal: Journal, id: str) -> Picture | None:
    """Return the picture of an id, if it is embedded in a part of a page that this reader may read now."""
    for page in journal.pages:
        if id.startswith(_page_id(page)):
            with suppress(Refusal):
                for embed in _embeds_of(journal, page):
                    if embed.link.is_picture and _picture_id(page, embed.link) == id:
                        return _picture(journal, page, embed.link)
    return None


class _Filler:
    """Fills the embeds of one page, and those inside them, until a limit is reached. The rest stay links."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._embeds_left = limits.EMBEDS
        self._length_left = limits.PAGE_BYTES
        self._within: list[tuple[Page, str]] = []

    def filled(self, page: Page, place: str | None) -> list[Piece]:
        """Return the part of a page that an embed names, or with None, the page itself."""
        self._within.append((page, place or ""))
        pieces: list[Piece] = []
        try:
            for part in _parts(tuple(self._journal.marked_pieces(page)), place):
                if isinstance(part, _Embed):
                    pieces += self._fill(page, part)
                else:
                    pieces.append(part)
        finally:
            self._within.pop()
        return pieces

    def _fill(self, page: Page, embed: _Embed) -> list[Piece]:
        """Return what stands in an embed's place: its picture or its note, or else the embed as it is written."""
        self._embeds_left -= 1
        if self._embeds_left >= 0:
            with suppress(Refusal):
                if embed.link.is_picture:
                    return [embed.written._replace(text=self._image(page, embed.link))]
                if embed.has_room and not embed.link.is_attachment:
                    return self._note(page, embed)
        return [embed.written]

    def _image(self, page: Page, link: PageLink) -> str:
        """Return a picture as a Markdown image, or if it cannot be sent, just the words that stand for it."""
        said = f"(picture: {link.name})" if self._journal.is_gm else PICTURE
        try:
            _picture(self._journal, page, link)
        except Refusal:
            return said
        width = _WIDTH.search(link.given_label)
        title = f' "{width[1]}"' if width else ""
        return f"![{said}](picture:{_picture_id(page, link)}{title})"

    def _note(self, page: Page, embed: _Embed) -> list[Piece]:
        """Return an embedded note as a callout. In a circle or past a limit, the embed stays as it is written."""
        link = embed.link
        note = self._journal.follow(link) if link.target else page
        is_too_much = self._length_left < 0 or len(self._within) > limits.EMBED_DEPTH
        if not note or (note, link.heading) in self._within or is_too_much:
            return [embed.written]
        # The whole note counts, since all of it is read to find a part.
        self._length_left -= sum(len(piece.text) for piece in self._journal.marked_pieces(note))
        body = self.filled(note, link.heading)
        if not body:
            return [embed.written]
        is_unrevealed = self._journal.is_gm and note != page and not note.revealed
        if embed.written.is_secret or is_unrevealed:
            body = [Piece("".join(piece.text for piece in body), True)]
        return _as_callout(embed, body)


def _as_callout(embed: _Embed, body: Sequence[Piece]) -> list[Piece]:
    """Quote a note where it is embedded, under a link to it, inside whatever lists and quotations are there."""
    written_margin = _MARGIN.match(embed.before)
    assert written_margin  # It may be empty.
    margin = re.sub(r"[^>]", " ", written_margin[0])
    link = embed.link
    title = str(link) if link.target else ""
    opening = f"> [!embed] {title}\n"
    if written_margin[0] != embed.before:
        opening = f"\n{margin}{opening}"
    closing = margin.rstrip()
    if embed.after.partition("\n")[0].strip() or not embed.after:
        closing += f"\n{margin}"
    quoted = _quoted(body, f"{margin}> ")
    return [embed.written._replace(text=opening), *quoted, embed.written._replace(text=closing)]


def _quoted(pieces: Sequence[Piece], margin: str) -> Iterator[Piece]:
    """Yield the pieces as whole lines, each after a margin that is secret if the line's start is."""
    *first, last = pieces
    is_line_start = True
    for text, is_secret in (*first, last._replace(text=last.text.rstrip() + "\n")):
        start = margin if is_line_start else ""
        is_line_start = text.endswith("\n")
        yield Piece(start + text[:-1].replace("\n", f"\n{margin}") + text[-1], is_secret)


def _embeds_of(journal: Journal, page: Page) -> list[_Embed]:
    pieces = tuple(journal.marked_pieces(page))
    if not any("![[" in piece.text for piece in pieces):
        return []
    return [part for part in _parts(pieces, None) if isinstance(part, _Embed)]


@lru_cache(maxsize=256)
def _parts(whole: tuple[Piece, ...], place: str | None) -> Sequence[Piece | _Embed]:
    """Cut a page, or a place in it, at its embeds. Its other marks become what a reader sees of them."""
    from engine.pages.excerpts import excerpt
    from engine.pages.marks import as_seen, marks_in

    pieces = whole if place is None else excerpt(whole, place)
    text = "".join(piece.text for piece in pieces)
    marks = list(marks_in(text))[::-1]
    numbers: dict[str, int] = {}
    parts: list[Piece | _Embed] = []
    at = end = embed_count = 0
    for piece in pieces:
        end += len(piece.text)
        seen = ""
        while marks and marks[-1].end() <= end:
            mark = marks.pop()
            if mark.start() < at:  # A comment cuts it in two.
                continue
            seen += text[at : mark.start()]
            at = mark.end()
            if mark["embed"] and embed_count < limits.EMBEDS:
                parts += [Piece(seen, piece.is_secret), _embed(mark, piece.is_secret)]
                seen = ""
                embed_count += 1
            else:
                seen += as_seen(mark, numbers)
        parts.append(Piece(seen + text[at:end], piece.is_secret))
        at = end
    return [part for part in parts if isinstance(part, _Embed) or part.text]


def _embed(mark: re.Match[str], is_secret: bool) -> _Embed:
    text, (start, end) = mark.string, mark.span()
    earlier = text[max(0, start - limits.LINE) : start]
    link = PageLink.read(mark[0][len("![[") : -len("]]")])
    return _Embed(Piece(mark[0], is_secret), link, earlier.rpartition("\n")[2], text[end : end + limits.LINE])


def _page_id(page: Page) -> str:
    return disguised(page.path or page.name)


def _picture_id(page: Page, link: PageLink) -> str:
    return _page_id(page) + disguised(f"{page.path or page.name}\n{link.target}")


def _picture(journal: Journal, page: Page, link: PageLink) -> Picture:
    """Return the picture that a page embeds, or refuse, in a few words that are for the game master."""
    if not link.target.lower().endswith(ENDINGS):
        raise Refusal(OTHER_FORMAT)
    paths = journal.pictures.meant_by(link.target, posixpath.dirname(page.path or ""))
    if len(paths) > 1:
        raise Refusal("several have that name")
    if not (paths and journal.vault and journal.vault.has_file(paths[0])):
        raise Refusal("not in the vault")
    return checked_picture(journal.vault.folder / paths[0])

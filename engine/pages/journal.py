"""Every page, as one seat may know of it. A player's journal never has a secret in it to begin with."""

import posixpath
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from engine.base.errors import Refusal
from engine.base.text import advice, cite, find, fold, listing, plain, quote
from engine.model.links import PageLink, filtered, links_in
from engine.model.seats import GM, is_among
from engine.pages.front_matter import properties_of
from engine.pages.kinds import PAGES, REVEALED_NOTES, Revealed, audience_of
from engine.pages.note_list import NoteList, name_of, searched_names
from engine.pages.note_text import tidied
from engine.pages.secret_parts import Piece, pieces_of, public_text
from engine.runtime.draft import Draft

if TYPE_CHECKING:
    from engine.pages.vault import Vault


class Page(NamedTuple):
    """A page as the engine knows it, which is more than a player may. `path` is that of a note in the vault."""

    name: str
    kind: str
    revealed: Revealed
    aliases: Sequence[str] = ()
    path: str | None = None


def vault_of(draft: Draft) -> "Vault | None":
    if not draft.campaign.vault:
        return None
    from engine.pages.vault import Vaults

    return draft.reader(Vaults).at(draft.campaign.vault)


def linked(draft: Draft, text: str) -> str:
    """Return text with just the links that this seat may follow."""
    return filtered(text, Journal(draft).allow) if "[[" in text else text


class Journal:
    """The campaign's own page wins over a note of its name, and a name over an alias."""

    def __init__(self, draft: Draft, reader: str | None = None) -> None:
        self._draft = draft
        self._own = PAGES.of(draft.campaign)
        self._own_names = {fold(name): name for name in self._own}
        self._revealed_notes = REVEALED_NOTES.of(draft.campaign)
        self.reader = reader or draft.seat.reader
        self.is_gm = self.reader == GM

    @cached_property
    def vault(self) -> "Vault | None":
        return vault_of(self._draft)

    @cached_property
    def pages(self) -> list[Page]:
        """Those that this reader may read."""
        paths: Iterable[str] = self._notes.searched_names if self.is_gm else self._revealed_paths()
        pages = filter(self.may_read, (*map(self._own_page, self._own), *map(self._note, paths)))
        # For a player, the order must not tell of folders.
        return list(pages) if self.is_gm else sorted(pages, key=lambda page: plain(page.name))

    def names(self) -> list[str]:
        """Return those pages' names, each once. It is asked at every key, so a vault's come ready made."""
        names = [*self._own, *self._notes.names] if self.is_gm else [page.name for page in self.pages]
        return list(dict.fromkeys(names))

    def may_read(self, page: Page) -> bool:
        return is_among(self.reader, audience_of(page.revealed))

    def named(self, typed: str) -> list[Page]:
        if not self.is_gm:
            return [page for page in self.pages if fold(page.name) == fold(typed)]
        return self._by_name(typed) or self._by_alias(typed)

    def one(self, typed: str) -> Page:
        if not (pages := self.named(typed)):
            raise self.no_such_page(typed)
        if len(pages) > 1:
            raise Refusal(f"{cite(typed)} could be {listing(quote(self.title(page)) for page in pages)}.")
        return pages[0]

    def no_such_page(self, typed: str) -> Refusal:
        # Guessing at a misspelling is slow, so it is tried only on names that begin alike.
        names = self.names()
        near = names if len(names) < 200 else [name for name in names if fold(name)[:2] == fold(typed)[:2]]
        mend = advice(typed, near) if near or not names else ""
        return Refusal(" ".join(filter(None, (f"There is no page {cite(typed)}.", mend, self.problem))))

    @property
    def problem(self) -> str | None:
        return self.vault.problem if self.is_gm and self.vault and self._notes else None

    def title(self, page: Page) -> str:
        """Return what this reader types for just this page: with its folder, if another has its name."""
        if not (self.is_gm and page.path and self._is_shared(page.name)):
            return page.name
        return page.path[: -len(".md")] if "/" in page.path else f"./{page.name}"

    def key_of(self, path: str) -> str:
        """Return the key under which the campaign file says that a note is revealed."""
        return unicodedata.normalize("NFC", posixpath.join(self._draft.campaign.vault, path))

    def pieces(self, page: Page) -> Sequence[Piece]:
        """Return a page's Markdown. Only the game master gets pieces that are secret."""
        if not self.is_gm:
            return [Piece(filtered(self._public_text(page), self.allow), False)]
        secret = "" if page.path else tidied(self._own[page.name].get("secret", ""))
        pieces = pieces_of(self._source(page))
        return [*pieces, Piece(f"\n\n{secret}" if pieces else secret, True)] if secret else pieces

    def text(self, page: Page) -> str:
        """Return all that this reader gets of a page, or nothing if it cannot be read."""
        with suppress(Refusal):
            return "".join(piece.text for piece in self.pieces(page))
        return ""

    def searched_text(self, page: Page) -> str:
        """Return what `text` does, without the work of telling the game master's secrets from the rest."""
        if not self.is_gm:
            return self.text(page)
        with suppress(Refusal):
            return f"{self._source(page)}\n{'' if page.path else self._own[page.name].get('secret', '')}"
        return ""

    def with_name(self, folded: Sequence[str]) -> list[Page]:
        """Return the pages with every one of some folded words in their name or, for the game master, an alias."""

        def has_all(names: str) -> bool:
            return all(word in names for word in folded)

        if not self.is_gm:
            return [page for page in self.pages if has_all(fold(page.name))]
        own = [
            page
            for page in map(self._own_page, self._own)
            if has_all(searched_names(page.name, page.aliases))
        ]
        paths = self._notes.searched_names
        for word in folded:
            paths = {path: names for path, names in paths.items() if word in names}
        return [*own, *map(self._note, paths)]

    def follow(self, link: PageLink) -> Page | None:
        """Return the page that a link leads to for this reader. An alias leads a player nowhere."""
        pages = self._by_name(link.target) or (self._by_alias(link.target) if self.is_gm else [])
        return pages[0] if pages and all(map(self.may_read, pages)) else None

    def allow(self, link: PageLink) -> PageLink | None:
        """The LinkFilter for this reader. A player gets no folder, and no heading of a secret section."""
        if self.is_gm:
            return link
        if not (self._revealed_notes or fold(link.target) in self._own_names) or not (
            page := self.follow(link)
        ):
            return None
        heading = link.heading
        with suppress(Refusal):
            if heading and find(heading, _headings(self._public_text(page))):
                return PageLink(link.name, heading, link.given_label)
        return PageLink(link.name, "", link.given_label)

    def linking_to(self, page: Page) -> list[Page]:
        names = {fold(name) for name in (page.name, *page.aliases)}

        def has_link(other: Page) -> bool:
            return any(
                fold(link.name) in names and self.follow(link) == page
                for link in links_in(self.searched_text(other))
            )

        if not self.is_gm:
            return [other for other in self.pages if other != page and has_link(other)]
        own = [other for other in map(self._own_page, self._own) if has_link(other)]
        notes = self._notes.by_path
        needles = [f"\n{name}\n" for name in names]
        paths = dict.fromkeys(path for needle in needles for path in notes if needle in notes[path].links)
        # The index has only names. Where several pages share one, the notes must be read to tell.
        is_shared = self._is_shared(page.name)
        linking = [other for other in map(self._note, sorted(paths)) if not is_shared or has_link(other)]
        return [other for other in (*own, *linking) if other != page]

    def holding(self, words: Sequence[str], most: int) -> Iterator[Page]:
        """Yield pages whose text, as this reader gets it, has every word. These have no case or accents."""
        for page in map(self._own_page, self._own) if self.is_gm else self.pages:
            text = plain(self.searched_text(page))
            if all(word in text for word in words):
                yield page
        if self.is_gm and self.vault and self._notes:
            paths = self.vault.holding(words, most)
            yield from (self._note(path) for path in paths if path in self._notes.by_path)

    @cached_property
    def _notes(self) -> NoteList:
        return self.vault.notes() if self.vault else NoteList({})

    def _revealed_paths(self) -> list[str]:
        """A player's list starts from what is revealed, so that the vault's size costs them nothing."""
        names = dict.fromkeys(fold(name_of(key)) for key in self._revealed_notes)
        return [path for name in names for path in self._notes.named(name)]

    def _is_shared(self, name: str) -> bool:
        return len(self._notes.named(name)) + (fold(name) in self._own_names) > 1

    def _by_name(self, typed: str) -> list[Page]:
        if name := self._own_names.get(fold(typed)):
            return [self._own_page(name)]
        return [self._note(path) for path in self._notes.called(typed)]

    def _by_alias(self, typed: str) -> list[Page]:
        aliased = (name for name, record in self._own.items() if "---" in record["text"])
        own = [page for page in map(self._own_page, aliased) if find(typed, page.aliases)]
        return own or [self._note(path) for path in self._notes.also_called(typed)]

    def _own_page(self, name: str) -> Page:
        record = self._own[name]
        kind, aliases = properties_of(record["text"])
        return Page(name, record.get("kind", kind), record.get("revealed", False), aliases)

    def _note(self, path: str) -> Page:
        note = self._notes.by_path[path]
        folder = path.rpartition("/")[0].rpartition("/")[2]
        revealed = self._revealed_notes.get(self.key_of(path), False) if self._revealed_notes else False
        return Page(name_of(path), note.kind or folder, revealed, note.aliases, path)

    def _source(self, page: Page) -> str:
        return (
            self.vault.read(page.path) if self.vault and page.path else tidied(self._own[page.name]["text"])
        )

    def _public_text(self, page: Page) -> str:
        try:
            return public_text(self._source(page))
        except Refusal:
            raise Refusal(f"The page {page.name} cannot be read. Tell the game master.") from None


def _headings(text: str) -> list[str]:
    return [line.strip("# ") for line in text.split("\n") if line.startswith("#")]

"""Every page, as one seat may know of it. A player's journal never has a secret in it to begin with."""

import posixpath
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from engine.base.errors import Refusal
from engine.base.text import advice, cite, find, fold, listing, plain, quote
from engine.model.links import PageLink, filtered
from engine.model.seats import GM, is_among
from engine.pages.front_matter import properties_of
from engine.pages.kinds import PAGES, REVEALED_NOTES, Revealed, audience_of
from engine.pages.note_list import NoteList, best_spelled, name_of, searched_names
from engine.pages.note_text import tidied
from engine.pages.page_links import folded_headings, links_by_name, links_of_page, with_links_filtered
from engine.pages.pictures import PictureList
from engine.pages.secret_parts import Division, Piece, divide
from engine.runtime.draft import Draft
from engine.storage.campaign.records import former_names, renamed_from, unnumbered

if TYPE_CHECKING:
    from engine.pages.vault import Vault

_LONG_PAGE = 50_000
_MANY_PAGES = 200


class Page(NamedTuple):
    """A page as the engine knows it, which is more than a player may. `path` is that of a note in the vault."""

    name: str
    kind: str
    revealed: Revealed
    aliases: Sequence[str] = ()
    path: str | None = None


def vault_of(draft: Draft) -> "Vault | None":
    """Return the campaign's vault, if it names one."""
    if not draft.campaign.vault:
        return None
    from engine.pages.vault import Vaults

    return draft.reader(Vaults).at(draft.campaign.vault)


def linked(draft: Draft, text: str) -> str:
    """Return text with just the links that this seat may follow."""
    return filtered(text, Journal(draft).allow) if "[[" in text else text


class Journal:
    """The pages that one reader may know of.

    The campaign's own page wins over a note of its name, and a name over an alias.
    """

    def __init__(self, draft: Draft, reader: str | None = None) -> None:
        self._draft = draft
        self._own = PAGES.of(draft.campaign)
        self._own_names = {fold(name): name for name in self._own}
        self._allowed: dict[PageLink, PageLink | None] = {}
        self._divisions: dict[tuple[str, str | None], Division] = {}
        self.reader = reader or draft.seat.reader
        self.is_gm = self.reader == GM

    @cached_property
    def vault(self) -> "Vault | None":
        return vault_of(self._draft)

    @property
    def pictures(self) -> PictureList:
        if self.vault and self._notes:  # Listing the notes is what finds them.
            return self.vault.pictures
        return PictureList()

    @cached_property
    def pages(self) -> list[Page]:
        """Return the pages that this reader may read."""
        own = self._own_pages()
        if self.is_gm:
            return [*own, *map(self._note, self._notes.searched_names)]
        readable = filter(self.may_read, (*own, *map(self._note, self._revealed_paths())))
        return sorted(readable, key=lambda page: plain(page.name))  # The order must not tell of folders.

    def names(self) -> list[str]:
        """Return those pages' names, each once. It is asked at every key, so a vault's come ready made."""
        if self.is_gm:
            return list(dict.fromkeys([*self._own, *self._notes.names]))
        return list(dict.fromkeys(page.name for page in self.pages))

    def may_read(self, page: Page) -> bool:
        return is_among(self.reader, audience_of(page.revealed))

    def named(self, typed: str) -> Sequence[Page]:
        """Return the pages that this reader may mean by a name."""
        if self.is_gm:
            return self._by_name(typed) or self._by_alias(typed)
        return best_spelled(typed, [page for page in self.pages if fold(page.name) == fold(typed)], _name)

    def one(self, typed: str) -> Page:
        """Return the only page of a name, or refuse."""
        pages = self.named(typed)
        if not pages:
            raise self.no_such_page(typed)
        if len(pages) > 1:
            raise Refusal(f"{cite(typed)} could be {listing(quote(self.title(page)) for page in pages)}.")
        return pages[0]

    def no_such_page(self, typed: str) -> Refusal:
        """Return the refusal for a name that no page has, with any that are spelled like it."""
        names = near = self.names()
        if len(names) >= _MANY_PAGES:  # Guessing at a misspelling is slow, so try those that begin alike.
            near = [name for name in names if fold(name)[:2] == fold(typed)[:2]]
        suggestion = ""
        if near or not names:
            suggestion = advice(typed, near)
        return Refusal(" ".join(filter(None, (f"There is no page {cite(typed)}.", suggestion, self.problem))))

    @property
    def problem(self) -> str | None:
        """Return why the vault has no notes, for the game master."""
        if self.is_gm and self.vault and self._notes:  # Listing the notes is what finds it out.
            return self.vault.problem
        return None

    def title(self, page: Page) -> str:
        """Return what this reader types for just this page: with its folder, if another has its name."""
        if not (self.is_gm and page.path and self._is_shared(page.name)):
            return page.name
        namesakes = [plain(name_of(path)) for path in self._notes.named(page.name)]
        if namesakes.count(plain(page.name)) == 1 and self._by_name(page.name) == [page]:
            return page.name  # The others differ by a space or a hyphen.
        if "/" in page.path:
            return page.path[: -len(".md")]
        return f"./{page.name}"

    def key_of(self, path: str) -> str:
        """Return the key under which the campaign file says that a note is revealed."""
        return unicodedata.normalize("NFC", posixpath.join(self._draft.campaign.vault, path))

    def pieces(self, page: Page) -> Sequence[Piece]:
        """Return a page's Markdown. Only the game master gets pieces that are secret."""
        if not self.is_gm:
            return [Piece(self.with_allowed_links(self._public_division(page).public), False)]
        pieces, secret = self._division(page).pieces, tidied(self._secret_paragraphs(page))
        if not secret:
            return pieces
        return [*pieces, Piece(f"\n\n{secret}" if pieces else secret, True)]

    def marked_pieces(self, page: Page) -> Sequence[Piece]:
        """Return those pieces with their embeds, block ids and links as written, which no player may be sent."""
        return self.pieces(page) if self.is_gm else [Piece(self._public_division(page).marked, False)]

    def with_allowed_links(self, text: str) -> str:
        """Return a page's text with its links as this reader may have them."""
        if self.is_gm:
            return text
        return with_links_filtered(text, tuple((link, self.allow(link)) for link in self.likely_links(text)))

    def likely_links(self, text: str) -> Sequence[PageLink]:
        """Return a text's links, less those that surely lead this reader nowhere. It is quick however many."""
        if self.is_gm:
            return links_of_page(text)
        by_name = links_by_name(text)
        return [link for name in sorted(self._revealed_names & by_name.keys()) for link in by_name[name]]

    def kept_back(self, page: Page) -> list[str]:
        """Name the parts of a page that players do not get."""
        counts = self._division(page).kept_back
        names = [name if number == 1 else f"{name} ×{number}" for name, number in counts.items()]
        if self._secret_paragraphs(page):
            names.append("secret paragraphs")
        return names

    def is_long(self, page: Page) -> bool:
        """Say whether showing a page is too much work to do while other seats wait."""
        with suppress(Refusal):  # Showing it will say why it cannot be read.
            return len(self._source(page)) > _LONG_PAGE
        return False

    def searched_text(self, page: Page) -> str:
        """Return all that this reader gets of a page, as one text, or nothing if it cannot be read."""
        try:
            if self.is_gm:
                return f"{self._source(page)}\n{self._secret_paragraphs(page)}"
            return "".join(piece.text for piece in self.pieces(page))
        except Refusal:
            return ""

    def with_name(self, folded: Sequence[str]) -> list[Page]:
        """Return the pages with every one of some folded words in their name or, for the game master, an alias."""

        def has_all(names: str) -> bool:
            return all(word in names for word in folded)

        if not self.is_gm:
            return [page for page in self.pages if has_all(fold(page.name))]
        own = [page for page in self._own_pages() if has_all(searched_names(page.name, page.aliases))]
        paths = self._notes.searched_names
        for word in folded:
            paths = {path: names for path, names in paths.items() if word in names}
        return [*own, *map(self._note, paths)]

    def follow(self, link: PageLink) -> Page | None:
        """Return the page that a link leads to for this reader. An alias leads a player nowhere."""
        if not self.is_gm and fold(link.name) not in self._revealed_names:
            return None
        pages = self._by_name(link.target)
        if not pages and self.is_gm:
            pages = self._by_alias(link.target)
        if not pages:
            renamed = renamed_from(link.target, self._own)
            if renamed:
                pages = [self._own_page(renamed)]
        if pages and all(map(self.may_read, pages)):
            return pages[0]
        return None

    def allow(self, link: PageLink) -> PageLink | None:
        """Return a link as this reader may have it. A player gets no folder, and no heading of a secret section."""
        if self.is_gm:
            return link
        if fold(link.name) not in self._revealed_names:
            return None
        if link not in self._allowed:
            self._allowed[link] = self._for_player(link)
        return self._allowed[link]

    def linking_to(self, page: Page) -> list[Page]:
        """Return the other pages in which this reader can see a link to one."""
        former = [] if page.path else former_names(self._own[page.name])
        names = {fold(name) for name in (page.name, *page.aliases, *former)}
        needles = [f"\n{name}\n" for name in names]
        notes = self._notes.by_path
        paths = {path for needle in needles for path in notes if needle in notes[path].links}

        @cache
        def leads_here(link: PageLink) -> bool:
            return fold(link.name) in names and self.follow(link) == page

        def has_link(other: Page) -> bool:
            return other != page and any(map(leads_here, self._links_seen_in(other)))

        # The index has only names, and from secret parts too. Where that matters, the notes are read to tell.
        if not self.is_gm:
            likely = (other for other in self.pages if not other.path or other.path in paths)
            return list(filter(has_link, likely))
        linking = [other for other in map(self._note, sorted(paths)) if other != page]
        if self._is_shared(page.name):
            linking = list(filter(has_link, linking))
        return [*filter(has_link, self._own_pages()), *linking]

    def holding(self, words: Sequence[str], most: int) -> Iterator[Page]:
        """Yield pages whose text, as this reader gets it, has every word. These have no case or accents."""
        unindexed = self._own_pages() if self.is_gm else self.pages
        for page in unindexed:
            text = plain(self.searched_text(page))
            if all(word in text for word in words):
                yield page
        if self.is_gm and self.vault and self._notes:
            paths = self.vault.holding(words, most)
            yield from (self._note(path) for path in paths if path in self._notes.by_path)

    @cached_property
    def _notes(self) -> NoteList:
        return self.vault.notes() if self.vault else NoteList({})

    @cached_property
    def _revealed_notes(self) -> dict[str, Revealed]:
        stored = REVEALED_NOTES.of(self._draft.campaign)
        return {unnumbered(key): revealed for key, revealed in stored.items()}

    @cached_property
    def _revealed_names(self) -> set[str]:
        """Return the folded names of the pages that are revealed to anyone, and their former names."""
        own = [name for name, record in self._own.items() if record.get("revealed")]
        former = [name for now in own for name in former_names(self._own[now])]
        return set(map(fold, (*own, *former, *map(name_of, self._revealed_notes))))

    def _links_seen_in(self, page: Page) -> Sequence[PageLink]:
        if self.vault and page.path and not self.is_gm:
            return self.vault.public_links(self._notes.by_path[page.path])
        return links_of_page(self.searched_text(page))

    def _for_player(self, link: PageLink) -> PageLink | None:
        page = self.follow(link)
        if not page:
            return None
        is_former_name = fold(link.name) != fold(page.name)
        if link.given_label and is_former_name:  # It may have been renamed to keep a secret.
            link = link._replace(target=page.name)
        with suppress(Refusal):
            if link.heading and fold(link.heading) in folded_headings(self._public_division(page).public):
                return PageLink(link.name, link.heading, link.given_label)
        return PageLink(link.name, "", link.given_label)

    def _revealed_paths(self) -> list[str]:
        """Return the notes that have a revealed one's name. It is quick however large the vault is."""
        names = dict.fromkeys(fold(name_of(key)) for key in self._revealed_notes)
        return [path for name in names for path in self._notes.named(name)]

    def _is_shared(self, name: str) -> bool:
        """Say whether several pages match a name, if only loosely."""
        namesakes = len(self._notes.named(name))
        if fold(name) in self._own_names:
            namesakes += 1
        return namesakes > 1

    def _by_name(self, typed: str) -> Sequence[Page]:
        """Return the campaign's own page of a name, or the notes. One that is spelled just so comes first."""
        notes = [self._note(path) for path in self._notes.called(typed)]
        own_name = self._own_names.get(fold(typed))
        if not own_name:
            return notes
        own = self._own_page(own_name)
        best = best_spelled(typed, [own, *notes], _name)
        if own in best or plain(own_name) == plain(typed):
            return [own]
        return best

    def _by_alias(self, typed: str) -> list[Page]:
        aliased = (name for name, record in self._own.items() if "---" in record["text"])
        own = [page for page in map(self._own_page, aliased) if find(typed, page.aliases)]
        return own or [self._note(path) for path in self._notes.also_called(typed)]

    def _own_pages(self) -> Iterator[Page]:
        return map(self._own_page, self._own)

    def _own_page(self, name: str) -> Page:
        record = self._own[name]
        kind, aliases = properties_of(record["text"])
        return Page(name, record.get("kind", kind), record.get("revealed", False), aliases)

    def _note(self, path: str) -> Page:
        note = self._notes.by_path[path]
        folder = path.rpartition("/")[0].rpartition("/")[2]
        revealed: Revealed = False
        if self._revealed_notes:
            revealed = self._revealed_notes.get(self.key_of(path), False)
        return Page(name_of(path), note.kind or folder, revealed, note.aliases, path)

    def _source(self, page: Page) -> str:
        if self.vault and page.path:
            return self.vault.read(page.path)
        return tidied(self._own[page.name]["text"])

    def _secret_paragraphs(self, page: Page) -> str:
        """Return what was written with `secret page`."""
        return "" if page.path else str(self._own[page.name].get("secret", ""))

    def _division(self, page: Page) -> Division:
        key = page.name, page.path
        if key not in self._divisions:
            self._divisions[key] = divide(self._source(page), page.name)
        return self._divisions[key]

    def _public_division(self, page: Page) -> Division:
        """Divide a page, or refuse in words that a player may have."""
        try:
            return self._division(page)
        except Refusal:
            raise Refusal(f"The page {page.name} cannot be read. Tell the game master.") from None


def _name(page: Page) -> str:
    return page.name

"""The links in a page's text, and its headings. Answers are kept, since a page is read at each change to the table."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from engine.base.text import fold
from engine.model.links import LINK, PageLink, filtered, links_in


@lru_cache(maxsize=1024)
def links_of_page(text: str) -> Sequence[PageLink]:
    """Return a page's different links."""
    return list(links_in(text))


@lru_cache(maxsize=1024)
def links_by_name(text: str) -> Mapping[str, Sequence[PageLink]]:
    """Return a page's different links, by the folded name that each points to."""
    by_name: dict[str, list[PageLink]] = {}
    for link in links_of_page(text):
        by_name.setdefault(fold(link.name), []).append(link)
    return by_name


@lru_cache(maxsize=1024)
def with_links_filtered(text: str, allowed: tuple[tuple[PageLink, PageLink | None], ...]) -> str:
    """Filter a page's links. `allowed` pairs some with what the reader may have, and the rest are cut.

    An embed of a note that they may not read goes whole, unless it has a label: its name was not written to be read.
    """
    allow = dict(allowed).get

    def if_readable(written: re.Match[str]) -> str:
        link = PageLink.read(written[1])
        is_kept = not written[0].startswith("!") or link.is_attachment or link.given_label or allow(link)
        return written[0] if is_kept else ""

    if "![[" in text:
        text = LINK.sub(if_readable, text)
    return filtered(text, allow)


@lru_cache(maxsize=64)
def folded_headings(text: str) -> set[str]:
    """Return the folded titles of a page's headings."""
    from engine.pages.blocks import PageHeading, blocks_in

    return {fold(block.title) for block in blocks_in(text) if isinstance(block, PageHeading)}

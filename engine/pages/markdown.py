"""Parses a page for showing. Raw HTML stays text, no image is loaded, and links to pages are tokens."""

from collections.abc import Callable
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from engine.model.links import LINK, PageLink


def parse(text: str) -> list[Token]:
    """A `page_link` token has its label as `content`, and its PageLink as `meta["link"]`."""
    return _parser().parse(text)


def to_html(text: str, address_of: Callable[[PageLink], str | None] = lambda link: None) -> str:
    """A link to a page with no address is its label alone."""
    tokens = parse(text)
    for token in tokens:
        for child in token.children or ():
            if child.type == "page_link":
                label, address = escape(child.content), address_of(child.meta["link"])
                child.type, child.content = (
                    "html_inline",
                    f'<a href="{escape(address)}">{label}</a>' if address else label,
                )
            elif child.type == "image":
                child.type = "text"
            elif child.type == "link_open":
                child.attrSet("rel", "noopener noreferrer")
        token.attrs.pop("style", None)  # A table's alignment, which a strict content policy would refuse.
    return str(_parser().renderer.render(tokens, _parser().options, {}))


def _page_link(state: StateInline, silent: bool) -> bool:
    if not (match := LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token, link = state.push("page_link", "", 0), PageLink.read(match[1])
        token.content, token.meta = link.label, {"link": link}
    state.pos = match.end()
    return True


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://"))


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("link", "page_link", _page_link)
    return parser

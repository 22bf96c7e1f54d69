"""Parses a page for showing. Raw HTML stays text, and links to pages are tokens."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from html import escape
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine.base import limits
from engine.model.links import PICTURE, PageLink
from engine.pages.blocks import code_blocks
from engine.pages.obsidian import obsidian_plugin
from engine.pages.pictures import SHOWN_PICTURE

# Parsing takes some 500 bytes for each byte of a table, so a long page is parsed this much at a time.
_PART = 20_000
_LONGEST_LINE = limits.LINE  # So no paragraph that was typed is cut.
_LINK_MARK = "\0"  # The parser lets none through from a page.
_PICTURE_ADDRESS = re.compile(r"picture:[0-9a-f]+")
_TABLE_RULE = re.compile(r"[ >]*\|? *:?-+:? *\|[-|: ]*")
_LIST_ITEM = re.compile(r"[-*+] |\d+[.)] ")


class Part(NamedTuple):
    """A part of a page, from `first_line` on. Its text begins with `repeated` lines from before that."""

    text: str
    first_line: int
    repeated: int


def parse(text: str) -> list[Token]:
    """Return a page's tokens. `obsidian_plugin` describes those that are not Markdown's own."""
    tokens = _parser().parse(text)
    for token in tokens:
        if token.type in ("fence", "code_block"):  # Indented lines and admonitions have their embeds filled.
            token.content = SHOWN_PICTURE.sub(r"\1", token.content)
    return tokens


def parts_of(text: str, size: int) -> Iterator[Part]:
    """Cut a page into parts of about a size, each of which can be parsed alone.

    A cut falls between blocks or a list's items if it can. A table that is cut has its header again, and a
    block of code its fence.
    """
    fences = dict(code_blocks(text))
    part: list[str] = []
    reopening: list[str] = []
    length = code_end = first_line = repeated = 0
    for number, at, line in _short_lines(text):
        is_code = at < code_end
        if not is_code and (at == code_end or not line.strip()):
            reopening = []
        is_good_place = reopening or not line.strip() or _LIST_ITEM.match(line)
        if length > 2 * size or (length > size and is_good_place):
            yield Part("\n".join(part), first_line, repeated)
            part, length = list(reopening), 0
            first_line, repeated = number, len(reopening)
        if at in fences:
            reopening, code_end = [line], fences[at]
        elif not reopening and _TABLE_RULE.fullmatch(line):
            reopening = [*part[-1:], line]
        part.append(line)
        length += len(line) + 1
    yield Part("\n".join(part), first_line, repeated)


def _short_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield each line with its number and its place. One that is too long comes as several."""
    at = 0
    for number, line in enumerate(text.split("\n")):
        start = 0
        while len(line) - start > _LONGEST_LINE:
            end = start + _LONGEST_LINE
            last_space = line.rfind(" ", start, end)
            if last_space >= 0:
                end = last_space + 1
            yield number, at + start, line[start:end]
            start = end
        yield number, at + start, line[start:]
        at += len(line) + 1


def to_html(text: str, address_of: Callable[[PageLink], str | None] = lambda link: None) -> str:
    """Return a page as HTML that runs nothing. A link to a page with no address is its label alone.

    All that it loads is the vault's pictures, each from `picture/` and its id.
    """
    between, links = _html_around_links(text)
    html = [between[0]]
    for link, after in zip(links, between[1:], strict=True):
        label, address = escape(link.label), address_of(link)
        html += [f'<a href="{escape(address)}">{label}</a>' if address else label, after]
    return "".join(html)


@lru_cache(maxsize=16)
def _html_around_links(text: str) -> tuple[Sequence[str], Sequence[PageLink]]:
    """Return a page's HTML, split where its links to pages go, and those links. It is the same for every seat."""
    html, links = [], []
    for part in parts_of(text, _PART):
        tokens = parse(part.text)
        _prepare_blocks(tokens)
        for child in (child for token in tokens for child in token.children or ()):
            if child.type == "page_link":
                links.append(child.meta["link"])
            _prepare_inline(child)
        html.append(_parser().renderer.render(tokens, _parser().options, {}))
    return "".join(html).split(_LINK_MARK), links


def _prepare_blocks(tokens: Sequence[Token]) -> None:
    """Give callouts and footnotes their HTML."""
    quotation_tags = []
    for token in tokens:
        token.attrs.pop("style", None)  # A table's alignment, which a strict content policy would refuse.
        match token.type:
            case "blockquote_open":
                if token.meta:
                    token.tag = "details" if token.meta["fold"] else "aside"
                    token.attrSet("class", f"callout {token.meta['tone']}-tone")
                if token.meta.get("fold") == "+":
                    token.attrSet("open", "")
                quotation_tags.append(token.tag)
            case "blockquote_close":
                token.tag = quotation_tags.pop()
            case "footnote_reference_open":
                _write_as(token, f'<div class="footnote"><sup>{escape(token.meta["label"])}</sup>')
            case "footnote_reference_close":
                _write_as(token, "</div>")


def _prepare_inline(token: Token) -> None:
    match token.type:
        case "page_link":
            _write_as(token, _LINK_MARK)
        case "link_open":
            token.attrSet("rel", "noopener noreferrer")
        case "footnote_ref":
            _write_as(token, f"<sup>{escape(token.meta['label'])}</sup>")
        case "task":
            ticked = " checked" if token.meta["is_done"] else ""
            _write_as(token, f'<input type="checkbox" disabled{ticked}> ')
        case "image" if _PICTURE_ADDRESS.fullmatch(str(token.attrs["src"])):
            address = str(token.attrs["src"]).replace(":", "/")
            width = token.attrs.get("title")
            size = f' width="{escape(str(width))}"' if width else ""
            _write_as(token, f'<img src="{address}" alt="{PICTURE}"{size}>')
        case "image":
            token.type = "text"


def _write_as(token: Token, html: str) -> None:
    token.type, token.content = "html_inline", html


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://")) or bool(_PICTURE_ADDRESS.fullmatch(url))


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    return parser.use(obsidian_plugin)

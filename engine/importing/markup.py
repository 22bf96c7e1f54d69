"""Turns Markdown and HTML into plain words, and those into the text of a row, whose braces have a meaning."""

import re
from collections.abc import Iterable
from functools import cache
from html import unescape
from typing import TYPE_CHECKING

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import clean
from engine.dice.parser import parse

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

JOINER = " · "

_MARKED_UP = re.compile(r"[*_`\[<&\\]")
# A times sign between numbers, outside code, which Markdown would take for emphasis.
_TIMES = re.compile(r"(?<=[0-9)])\*(?=[0-9(])(?=(?:[^`]*+`[^`]*+`)*+[^`]*+\Z)")
_WIKILINK = re.compile(r"!?\[\[([^\[\]|]*+)(?:\|([^\[\]]*+))?\]\]")
_BLOCK_TAGS = "p|br|hr|div|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|section|blockquote"
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|img|sub|sup|small|font|mark|code|del|ins|abbr|center|article|figure"
_TAG = re.compile(
    rf"<!--.*?(?:-->|\Z)|</?(?:({_BLOCK_TAGS})|{_INLINE_TAGS})(?:\s[^<>]*+)?/?>", re.IGNORECASE | re.DOTALL
)
_DICE_SPAN = re.compile(r"dice(?:-mod|-text|[+-])?:\s*(.+)")
_TABLE_ROLL = re.compile(r"(?:(\d{1,2})d?)?\s*\[\[([^\[\]#^]*+)#?\^([\w-]+)\]\](?:\|.*)?")
_WHOLE_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})(?![0-9]|[dD][0-9%])")
_ENTITY = re.compile(r"&#?\w{2,10};")


@cache
def markdown_parser() -> "MarkdownIt":
    """Return a parser of blocks, which leaves the words in them to be read only where they are wanted."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "code", "reference", "html_block"])


@cache
def _inline_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def literal(text: str) -> str:
    """Spell words so that a draw takes none of their braces for a roll."""
    return text.replace("{", "{{").replace("}", "}}")


def roll_of(notation: str) -> str | None:
    """Return dice as a table can roll them, or None if they are not such dice."""
    try:
        expression = parse(notation.strip())
    except Refusal:
        return None
    is_plain = expression.has_dice and not expression.references and "{" not in expression.text
    return expression.text if is_plain else None


def without_html(text: str) -> str:
    """Drop the tags that HTML has, and keep other words in angle brackets, such as <name>."""
    text = _TAG.sub(lambda tag: " " if tag[1] else "", text) if "<" in text else text
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def plain_text(markdown: str) -> str:
    """Return the words of one line of Markdown."""
    return one_line(
        "".join(_DICE_SPAN.sub(r"\1", text) if is_code else text for text, is_code in _pieces(markdown))
    )


def row_text(markdown: str, stem: str = "") -> str:
    """Return Markdown as a row, with Obsidian's `dice:` spans as rolls. `stem` is the note that it is in."""
    pieces = []
    for text, is_code in _pieces(markdown):
        span = _DICE_SPAN.fullmatch(text) if is_code else None
        pieces.append((span and _braced(span[1], stem)) or literal(text))
    return one_line("".join(pieces))


def _braced(roll: str, stem: str) -> str | None:
    if match := _TABLE_ROLL.fullmatch(roll):
        note = match[2].rpartition("/")[2].removesuffix(".md")
        table = match[3] if note in ("", stem) else f"{note}/{match[3]}"
        return ", ".join([f"{{{table}}}"] * int(match[1] or 1))
    dice = roll_of(roll.partition("|")[0])
    return dice and f"{{{dice}}}"


def _pieces(markdown: str) -> Iterable[tuple[str, bool]]:
    """Return runs of plain words, and whether each was written as code."""
    if len(markdown) > limits.LINE or not _MARKED_UP.search(markdown):
        return [(markdown, False)]
    pieces = [("", False)]
    for token in _inline_parser().parseInline(_TIMES.sub(r"\\*", markdown))[0].children or ():
        if token.type == "code_inline":
            pieces += (token.content, True), ("", False)
        else:
            words = without_html(token.content) if token.type == "html_inline" else token.content
            pieces[-1] = pieces[-1][0] + (" " if token.type.endswith("break") else words), False
    return [(text if is_code else _WIKILINK.sub(_link_label, text), is_code) for text, is_code in pieces]


def _link_label(link: re.Match[str]) -> str:
    page, _, section = link[1].partition("#")
    return link[2] or page.rpartition("/")[2] or section


def text_of(value: object) -> str:
    """Return a value of JSON or YAML as text, if it is words or a number."""
    return str(value).strip() if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def whole_number(value: object) -> int | None:
    """Return the number that a value begins with, as "15 (leather)" does."""
    match = _WHOLE_NUMBER.match(text_of(value).replace("−", "-"))
    return int(match[0].replace(",", "")) if match else None

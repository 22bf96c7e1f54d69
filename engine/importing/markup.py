"""Turns a line of Markdown or HTML into plain words."""

import re
import unicodedata
from functools import cache
from html import unescape
from typing import TYPE_CHECKING, NamedTuple

from engine.base import limits
from engine.base.text import clean

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# A roll of Obsidian's Dice Roller, which is written as code: `dice: 2d6`.
DICE_SPAN = re.compile(r"dice(?:-mod|-text|[+-])?:\s*(.+)")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")

_LABEL_OF_A_ROLL = re.compile(r"\|text\(([^|]*)\)")
_MARKUP_SIGN = re.compile(r"[*_`\[<&\\]")
# A times sign between numbers, outside code, which Markdown would take for emphasis.
_TIMES_SIGN = re.compile(r"(?<=[0-9)])\*(?=[0-9(])(?=(?:[^`]*+`[^`]*+`)*+[^`]*+\Z)")
_WIKILINK = re.compile(r"!?\[\[(?P<target>[^\[\]|\n]*+)(?:\|(?P<label>[^\[\]\n]*+))?\]\]")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]\n]*+)\]\((?:[^()\n]|\([^()\n]*+\))*+\)")
_BLOCK_TAGS = "p|br|hr|div|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|section|blockquote"
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|img|sub|sup|small|font|mark|code|del|ins|abbr|center|article|figure"
_TAG = re.compile(
    rf"<!--.*?(?:-->|\Z)|</?(?:(?P<block>{_BLOCK_TAGS})|{_INLINE_TAGS})(?:\s[^<>]*+)?/?>",
    re.IGNORECASE | re.DOTALL,
)
_ENTITY = re.compile(r"&#?\w{2,10};")


class InlinePiece(NamedTuple):
    """A run of plain words, or what stood between backticks."""

    text: str
    is_code: bool = False


def one_line(text: str) -> str:
    """Return text without control codes, with each accent in its letter, and with single spaces."""
    text = unicodedata.normalize("NFC", COLOUR_CODE.sub("", text))
    return " ".join(clean(text).split())


def without_html(text: str) -> str:
    """Drop the tags that HTML has, and keep other words in angle brackets, such as <name>."""
    if "<" in text:
        text = _TAG.sub(_gap_left_by, text)
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def _gap_left_by(tag: re.Match[str]) -> str:
    return " " if tag["block"] else ""


def plain_text(markdown: str) -> str:
    """Return the words of one line of Markdown."""
    words = ""
    for piece in pieces_of(markdown):
        if piece.is_code:
            words += DICE_SPAN.sub(_shown_for_a_roll, without_links(piece.text))
        else:
            words += piece.text
    return one_line(words)


def _shown_for_a_roll(span: re.Match[str]) -> str:
    """Return the label of a roll such as `dice: 2d6|avg|text(7)`, or else its dice."""
    label = _LABEL_OF_A_ROLL.search(span[1])
    if label:
        return label[1]
    return span[1].partition("|")[0].rstrip("\\ ")


def pieces_of(markdown: str) -> list[InlinePiece]:
    """Part a line of Markdown into its code and the plain words around that. A link becomes its label."""
    if len(markdown) > limits.LINE or not _MARKUP_SIGN.search(markdown):
        return [InlinePiece(markdown)]
    pieces: list[InlinePiece] = []
    words = ""
    line = _inline_parser().parseInline(_TIMES_SIGN.sub(r"\\*", markdown))[0]
    for token in line.children or ():
        if token.type == "code_inline":
            pieces += [InlinePiece(_without_wikilinks(words)), InlinePiece(token.content, is_code=True)]
            words = ""
        elif token.type == "html_inline":
            words += without_html(token.content)
        elif token.type.endswith("break"):
            words += " "
        else:
            words += token.content
    return [*pieces, InlinePiece(_without_wikilinks(words))]


@cache
def _inline_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")


def without_links(text: str) -> str:
    """Return text with each link of either kind as its label, and nothing else changed."""
    return _MARKDOWN_LINK.sub(r"\1", _without_wikilinks(text))


def _without_wikilinks(text: str) -> str:
    return _WIKILINK.sub(_link_label, text)


def _link_label(link: re.Match[str]) -> str:
    """Return a link's label, or else the heading or the file that it leads to. An embed's label is only its size."""
    path, _, section = link["target"].partition("#")
    if link["label"] and not link[0].startswith("!"):
        return link["label"]
    if path and (not section or section.startswith("^") or link[0].startswith("!")):
        return path.rpartition("/")[2]
    return section

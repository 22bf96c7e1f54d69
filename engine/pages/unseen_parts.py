"""Finds the parts of a page that a reader in Obsidian would not see: comments, hidden HTML and definitions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.pages.secret_words import has_secret_word

# What follows a tag's `<`. One that is not well formed must end on its line, or it could take in a page of prose.
TAG = (
    r"(?P<tag>[a-zA-Z][\w-]*+)(?P<attributes>"
    r"""(?:\s+[\w:.-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)*+\s*/?|\s[^<>\n]*+"""
    r")>"
)
_CLOSERS = {"%%": "%%", "<!--": "-->", "<%": "%>"}
# Each choice begins with a plain character, which lets the search skip ahead.
_CODE = r"\n[ >]*(?P<fence>```+(?![^`\n]*`)|~~~+)|`(?<![`\\]`)(?P<tick>`?)[^`\n]{1,500}`(?P=tick)"
_COMMENT_OR_CODE = re.compile(rf"%%|<!--|{_CODE}")
_MARKUP_OR_CODE = re.compile(rf"<%|<{TAG}|{_CODE}")
_WHOLE_COMMENT = re.compile(r"%%.*?%%|<!--.{0,10000}?-->", re.DOTALL)

_WIDEST_MARGIN = 80  # How far to look for the ends of a comment's lines.
_UNSEEN_TAGS = ("script", "style", "template", "noscript", "iframe", "object", "head", "title", "svg")
_EMPTY_TAGS = ("img", "input", "br", "hr", "source", "embed", "meta", "link")
_HIDING = re.compile(
    r"(?<![\w-])(?<!overflow:)(?<!overflow: )(?:hidden|hide|invisible)\b|display\s*:\s*none|visibility\s*:\s*collapse"
    r"|(?:opacity|font-size)\s*:\s*0(?:\.0+)?(?![.\d])|(?<!-)color\s*:\s*transparent",
    re.IGNORECASE,
)
_CLASS = re.compile(r"""\bclass\s*=\s*("[^"]*"|'[^']*'|\S+)""", re.IGNORECASE)
_SUMMARY = re.compile(r"\s*<summary\b[^<>]*>(.{0,500}?)</summary>", re.IGNORECASE | re.DOTALL)

# It goes on to a blank line, and then over any indented paragraphs.
_FOOTNOTE = re.compile(
    r"\n[ >]*\[\^(?P<id>[^\]\n]+)\]:.*(?:\n(?![ >]*(?:\[\^[^\]\n]+\]:|#{1,6} |$)).*|(?:\n *$)+\n  +\S.*)*+",
    re.MULTILINE,
)
_CITATION = re.compile(r"\[\^([^\[\]\n]+)\]")
_LINK_DEFINITION = re.compile(
    r"""\n[ >]*\[(?P<name>[^\[\]\n^][^\[\]\n]*)\]:\s*(?:<[^<>\n]*>|\S+)(?:\s+(?:"[^"]*"|'[^']*'|\([^()]*\)))? *$""",
    re.MULTILINE,
)


class TextRange(NamedTuple):
    """A part of a text. `name` is what the game master is told that it is."""

    start: int
    end: int
    name: str


def comments_in(text: str) -> Iterator[TextRange]:
    """Yield the comments. In code, the start of one is plain text, unless its end is there too."""
    return _unseen_in(text, _COMMENT_OR_CODE)


def hidden_markup_in(text: str) -> Iterator[TextRange]:
    """Yield the hidden HTML, and the Templater plugin's commands."""
    return _unseen_in(text, _MARKUP_OR_CODE)


def _unseen_in(text: str, opener_or_code: re.Pattern[str]) -> Iterator[TextRange]:
    """Yield what a pattern opens, outside code. One that is never closed runs to the end."""
    lines = f"\n{text}"  # So that a fence on the first line is found. Every place in it is one too high.
    at = 0
    never_closed: set[str] = set()
    while found := opener_or_code.search(lines, at):
        start, at = found.span()
        closer, is_tag = _CLOSERS.get(found[0]), found.lastgroup == "attributes"
        if closer:
            end = lines.find(closer, at)
            at = len(lines) if end < 0 else end + len(closer)
            yield TextRange(start - 1, at - 1, "comment")
        elif is_tag and not _is_hidden(found):
            at = start + 1  # Another may begin inside what looks like a tag.
        elif is_tag:
            at = _end_of_element(found)
            yield TextRange(start - 1, at - 1, "hidden HTML element")
        else:
            if found["fence"]:
                at = _end_of_code(found, never_closed)
            for comment in _WHOLE_COMMENT.finditer(lines, start, at):
                yield TextRange(comment.start() - 1, comment.end() - 1, "comment")


def _end_of_code(opening: re.Match[str], never_closed: set[str]) -> int:
    """Return where a fenced block ends. One that is never closed is not taken for code."""
    fence = opening["fence"]
    if fence[0] not in never_closed:
        closing = re.compile(rf"\n[ >]*{fence}+ *$", re.MULTILINE).search(opening.string, opening.end())
        if closing:
            return closing.end()
        never_closed.add(fence[0])
    return opening.end()


def _is_hidden(opening: re.Match[str]) -> bool:
    """Say whether a tag begins something that is not displayed, or whose class or summary calls it secret."""
    tag, attributes = opening["tag"].lower(), opening["attributes"]
    if tag in _EMPTY_TAGS:
        return False
    if tag in _UNSEEN_TAGS or _HIDING.search(attributes):
        return True
    titles = [_CLASS.search(attributes)]
    if tag == "details":
        titles.append(_SUMMARY.match(opening.string, opening.end()))
    return any(has_secret_word(title[1]) for title in titles if title)


def _end_of_element(opening: re.Match[str]) -> int:
    depth = 1
    same_tags = re.compile(rf"<(/?){opening['tag']}(?:\s[^<>]*)?>", re.IGNORECASE)
    for tag in same_tags.finditer(opening.string, opening.end()):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag.end()
    return len(opening.string)


def with_own_lines(text: str, comment: TextRange) -> TextRange:
    """Widen a comment that is alone on its lines to those lines. A blank one left there would end a callout."""
    line_start = text.rfind("\n", max(0, comment.start - _WIDEST_MARGIN), comment.start) + 1
    line_end = text.find("\n", comment.end, comment.end + _WIDEST_MARGIN) + 1
    if not line_end or comment.start - line_start >= _WIDEST_MARGIN:
        return comment
    beside = text[line_start : comment.start] + text[comment.end : line_end]
    return comment if beside.strip() else comment._replace(start=line_start, end=line_end)


def footnotes_in(text: str) -> Iterator[TextRange]:
    """Yield the footnotes, each named by its label in lower case."""
    for footnote in _FOOTNOTE.finditer(f"\n{text}"):
        yield TextRange(footnote.start(), footnote.end(), footnote["id"].lower())


def uncited_footnotes(text: str) -> Iterator[TextRange]:
    """Yield the footnotes that neither the text cites, nor any footnote that it leads to."""
    footnotes = list(footnotes_in(text))
    uncited = {footnote.name: text[footnote.start : footnote.end] for footnote in footnotes}
    to_read = [_FOOTNOTE.sub("", f"\n{text}")] if footnotes else []
    while to_read:
        for id in _CITATION.findall(to_read.pop().lower()):
            if id in uncited:
                to_read.append(uncited.pop(id))
    for footnote in footnotes:
        if footnote.name in uncited:
            yield footnote._replace(name="footnote")


def link_definitions(text: str) -> Iterator[TextRange]:
    """Yield each line such as `[inn]: address`, which gives a link its target. Some use them as comments."""
    for definition in _LINK_DEFINITION.finditer(f"\n{text}"):
        yield TextRange(definition.start(), definition.end(), "link's target")


def defined_names(text: str) -> set[str]:
    """Return the names that those lines define, in lower case."""
    return {definition["name"].lower() for definition in _LINK_DEFINITION.finditer(f"\n{text}")}

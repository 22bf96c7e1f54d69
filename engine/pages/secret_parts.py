"""Finds the parts of a page that are the game master's alone. Where Markdown leaves a doubt, more is secret.

Comments are found first, since they may begin and end anywhere and can hide what looks like a heading. What
is left is parsed, for its callouts and sections.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from engine.base.text import plain
from engine.model.links import as_labels
from engine.pages.front_matter import front_matter_length

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_TITLES = ("gm", "gmnotes", "gmnote", "secret", "secrets")
_CLOSERS = {"%%": "%%", "<!--": "-->"}
_OPENER_OR_CODE = re.compile(
    r"(?P<opener>%%|<!--)|^[ \t>]*(?P<fence>```+(?=[^`\n]*$)|~~~+)|(?<![`\\])(?P<ticks>``?)[^`\n]{1,500}(?P=ticks)",
    re.MULTILINE,
)
_WHOLE_COMMENT = re.compile(r"%%.*?%%|<!--.{0,10000}?-->", re.DOTALL)
_CALLOUT = re.compile(r"[\s>*+\d.)-]*>\s*\[!([^\]|]*)")
_TAG = re.compile(r"<[^<>]*>|\{#[^{}]*\}|\s\^[\w-]+$")

Stretch = tuple[int, int]


class Piece(NamedTuple):
    text: str
    is_secret: bool


@lru_cache(maxsize=256)
def pieces_of(text: str) -> Sequence[Piece]:
    """Cut a page, whose lines end in a plain line feed, into pieces that join up to the same text."""
    start = front_matter_length(text)
    secret = bytearray(len(text))
    for begin, end in ((0, start), *(_with_own_lines(text, comment) for comment in _comments(text, start))):
        secret[begin:end] = b"\1" * (end - begin)
    places = [at for at, is_secret in enumerate(secret) if not is_secret]
    # To Markdown, a heading with a no-break space after its hashes is none. To its author, it is.
    lines = "".join(text[at] for at in places).replace("\xa0", " ").split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for first, last in _secret_lines(lines):
        if some := places[starts[first] : starts[min(last, len(lines))]]:
            secret[some[0] : some[-1] + 1] = b"\1" * (some[-1] + 1 - some[0])
    pieces, at = [], 0
    for is_secret, run in groupby(secret):
        pieces.append(Piece(text[at : (at := at + len(bytes(run)))], bool(is_secret)))
    return pieces


def public_text(text: str) -> str:
    """Return what is left for players, with no gap to show where something was."""
    left = "".join(piece.text for piece in pieces_of(text) if not piece.is_secret)
    return re.sub(r"\n\s*\n", "\n\n", re.sub(r"(?<=\S)  (?=\S)", " ", left)).strip("\n").rstrip()


def would_close_comment(text: str, more: str) -> bool:
    """Say whether adding to a page would end a comment that was left open, and so shift what is secret."""
    return any(start < len(text) < end <= len(text + more) for start, end in _comments(f"{text}{more}\n", 0))


def _comments(text: str, at: int) -> Iterator[Stretch]:
    """In code, the start of a comment is plain text, unless its end is there too."""
    unclosed: set[str] = set()
    while found := _OPENER_OR_CODE.search(text, at):
        if opener := found["opener"]:
            end = text.find(_CLOSERS[opener], found.end())
            at = len(text) if end < 0 else end + len(_CLOSERS[opener])
            yield found.start(), at
            continue
        at = found.end()
        if (fence := found["fence"]) and fence[0] not in unclosed:
            if closing := re.compile(rf"^[ \t>]*{fence}+[ \t]*$", re.MULTILINE).search(text, at):
                at = closing.end()
            else:
                unclosed.add(fence[0])
        yield from (comment.span() for comment in _WHOLE_COMMENT.finditer(text, found.start(), at))


def _with_own_lines(text: str, comment: Stretch) -> Stretch:
    """A comment alone on its lines takes them along. A blank line left there would end a callout early."""
    start, end = comment
    line_start = text.rfind("\n", max(0, start - 80), start) + 1
    line_end = text.find("\n", end, end + 80) + 1
    if line_end and start - line_start < 80 and not (text[line_start:start] + text[end:line_end]).strip():
        return line_start, line_end
    return comment


def _secret_lines(lines: Sequence[str]) -> Iterator[Stretch]:
    tokens = _block_parser().parse("\n".join(lines))
    callouts = list(_callouts(lines, tokens))
    yield from callouts
    within = {line for first, last in callouts for line in range(first, last)}
    opening: Token | None = None
    for token, inline in pairwise(tokens):
        if token.type != "heading_open" or not token.map or token.map[0] in within:
            continue
        if opening and opening.map and token.tag <= opening.tag and token.level <= opening.level:
            yield opening.map[0], token.map[0]
            opening = None
        # An underlined heading takes in the lines of the paragraph above it.
        if not opening and _is_secret_title(inline.content.rpartition("\n")[2]):
            opening = token
    if opening and opening.map:
        yield opening.map[0], len(lines)


def _callouts(lines: Sequence[str], tokens: Sequence["Token"]) -> Iterator[Stretch]:
    """A secret callout runs from its marker to the end of the innermost quotation that has that line."""
    ends: dict[int, int] = {}
    for token in tokens:
        if token.type == "blockquote_open" and token.map:
            ends |= dict.fromkeys(range(*token.map), token.map[1])
        elif (
            token.type == "fence"
            and token.map
            and token.info.startswith("ad-")
            and _is_secret_title(token.info[3:])
        ):
            yield token.map[0], token.map[1]
    reached = 0
    for at, line in enumerate(lines):
        if (
            at >= reached
            and "[!" in line
            and (marker := _CALLOUT.match(line))
            and _is_secret_title(marker[1])
        ):
            # One that the parser took for code still runs as far as its lines are quoted.
            unquoted = (later for later in range(at, len(lines)) if not lines[later].lstrip().startswith(">"))
            reached = ends.get(at) or max(at + 1, next(unquoted, len(lines)))
            yield at, reached


def _is_secret_title(title: str) -> bool:
    """Case, emphasis, emoji and punctuation do not matter."""
    letters = re.findall(r"[^\W_]", plain(_TAG.sub("", as_labels(title))).replace("'s", ""))
    return "".join(letters) in _TITLES


@cache
def _block_parser() -> "MarkdownIt":
    """Indented text and HTML are read as Markdown, since a secret may be written inside either."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "inline", "text_join"])

"""Finds the secret parts of a page. Where Markdown leaves a doubt, more is secret.

Each finder searches what the earlier ones have left. Comments come first, since they may begin and end
anywhere and can hide what looks like a heading. Hidden HTML, callouts and sections are found together, so that
cutting one never takes away the start of another. Footnotes come last, since it matters what still cites them.
"""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter

from engine.base.text import cite
from engine.pages.blocks import Fence, PageHeading, blocks_in, callouts_in
from engine.pages.front_matter import front_matter_length
from engine.pages.secret_words import has_secret_word, is_page_title, shown_title
from engine.pages.unseen_parts import (
    TextRange,
    comments_in,
    hidden_markup_in,
    link_definitions,
    uncited_footnotes,
    with_own_lines,
)

# Obsidian displays a block in one of these as it is written. Any other may be a plugin's, which does not.
_PLAIN_LANGUAGES = (
    "", "text", "txt", "plain", "plaintext", "none", "md", "markdown", "ascii", "bash", "sh", "c", "cpp", "css",
    "diff", "html", "ini", "java", "javascript", "js", "json", "lua", "py", "python", "toml", "xml", "yaml",
)  # fmt: skip
_OTHER_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")

Finder = Callable[[str], Iterable[TextRange]]


def finders_for(page_name: str) -> Sequence[Finder]:
    """Return the finders, in the order in which they must search."""
    secret_markup = partial(_secret_markup, page_name=page_name)
    return _front_matter, _comments, secret_markup, link_definitions, uncited_footnotes


def found_by(finder: Finder, text: str) -> list[TextRange]:
    """Return the ranges that a finder finds, in order and with no overlap."""
    # To Markdown, a heading with an unusual space after its hashes is none. To its author, it is.
    return list(_outermost(finder(_OTHER_SPACE.sub(" ", text))))


def would_close_comment(text: str, more: str) -> bool:
    """Say whether adding to a page would end a comment that was left open, and so shift what is secret."""
    longer = f"{text}{more}\n"
    comments = [*comments_in(longer), *hidden_markup_in(longer)]
    return any(comment.start < len(text) < comment.end <= len(text + more) for comment in comments)


def _front_matter(text: str) -> Iterator[TextRange]:
    length = front_matter_length(text)
    if length:
        yield TextRange(0, length, "front matter")


def _comments(text: str) -> Iterator[TextRange]:
    return (with_own_lines(text, comment) for comment in comments_in(text))


def _secret_markup(text: str, page_name: str) -> list[TextRange]:
    """Return the hidden HTML, and the secret callouts, sections and fenced blocks."""
    hidden = [with_own_lines(text, element) for element in hidden_markup_in(text)]
    callouts = list(_outermost(_secret_callouts(text)))
    blocks = _blocks_that_count(text, hidden, callouts)
    return [*hidden, *callouts, *_secret_blocks(blocks, len(text), page_name)]


def _blocks_that_count(
    text: str, hidden: Sequence[TextRange], callouts: Sequence[TextRange]
) -> Iterator[PageHeading | Fence]:
    """Yield the blocks, less the headings that a secret callout quotes. No other in a secret part ends a section."""
    for block in blocks_in(text):
        is_in_callout = _is_within(block.start, callouts)
        if isinstance(block, Fence):
            yield block
        elif is_in_callout and ">" in block.margin:
            continue
        elif is_in_callout or _is_within(block.start, hidden):
            yield block._replace(is_doubtful=True)
        else:
            yield block


def _is_within(place: int, in_order: Sequence[TextRange]) -> bool:
    begun = bisect(in_order, place, key=attrgetter("start"))
    return begun > 0 and place < in_order[begun - 1].end


def _secret_callouts(text: str) -> Iterator[TextRange]:
    end = depth = 0
    for callout in callouts_in(text):
        is_covered = callout.start < end and callout.depth >= depth  # Then it ends no later than the last.
        if not is_covered and (has_secret_word(callout.type) or has_secret_word(callout.title)):
            end, depth = callout.end_in(text), callout.depth
            yield TextRange(callout.start, end, _callout_name(callout.type, callout.title))


def _callout_name(type: str, title: str) -> str:
    return f"callout {cite(shown_title(title) or type)}"


def _secret_blocks(blocks: Iterable[PageHeading | Fence], end: int, page_name: str) -> Iterator[TextRange]:
    """Yield the secret sections, and the fenced blocks that are secret or a plugin's."""
    begun: list[PageHeading] = []
    is_first = True
    for block in blocks:
        if isinstance(block, Fence):
            yield from _if_secret(block)
            continue
        for heading in list(filter(block.ends_section_of, begun)):
            begun.remove(heading)
            yield _section(heading, block.start)
        is_exempt = is_first and is_page_title(block.title, page_name)
        is_covered = any(map(block.is_level_with, begun))  # Then it will end where that one does.
        if has_secret_word(block.title) and not is_exempt and not is_covered:
            begun.append(block)
        is_first = False
    for heading in begun:
        yield _section(heading, end)


def _section(heading: PageHeading, end: int) -> TextRange:
    return TextRange(heading.start, end, f"section {cite(shown_title(heading.title))}")


def _if_secret(fence: Fence) -> Iterator[TextRange]:
    if not fence.is_admonition:
        if fence.language not in _PLAIN_LANGUAGES:
            yield TextRange(fence.start, fence.end, f"{cite(fence.language)} block")
    elif has_secret_word(fence.language) or has_secret_word(fence.title):
        yield TextRange(fence.start, fence.end, _callout_name(fence.language, fence.title))


def _outermost(text_ranges: Iterable[TextRange]) -> Iterator[TextRange]:
    """Put ranges in order, less whatever an earlier one has covered."""
    covered = 0
    for text_range in sorted(text_ranges):
        if text_range.end > covered:
            yield text_range._replace(start=max(text_range.start, covered))
            covered = text_range.end

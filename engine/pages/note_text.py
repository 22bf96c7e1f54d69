"""A page's text, made ready to be read and searched."""

import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from engine.base import limits
from engine.base.errors import Refusal, cause
from engine.base.text import clean
from engine.model.links import PICTURE, PageLink
from engine.storage.toml.decoding import decode

# A Markdown link or picture. Its label and its address may have brackets of their own, in pairs.
MARKDOWN_LINK = re.compile(
    r"(?P<embed>!?)\[(?P<label>(?:[^\[\]]|\[[^\[\]\n]*\]){0,1000}+)\]"
    r"\((?P<address>(?:<[^<>\n]*>|\\.|[^()\n]|\((?:[^()\n]|\([^()\n]*\))*+\))*+)\)"
)
_NOT_A_FILE = re.compile(r"[a-zA-Z][\w+.-]*:|#|$")
_LINK_TITLE = re.compile(r""" +(?:"[^"]*"|'[^']*')$""")
_LONGEST_PART = 290
_LINE_BREAK = re.compile("\r\n?|\u2028|\u2029")
# These come with pasted text, and would keep the mark that begins a line from being one.
_UNSEEN = re.compile("^[\u200b\u2060\ufeff]+|\x1b\\[[0-9;]*m", re.MULTILINE)


def read_note(path: Path) -> str:
    """Return a note's text, tidied."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.PAGE_BYTES + 1)
    except OSError as error:
        raise Refusal(f"The note {path.name} cannot be read: {cause(error)}.") from None
    check_length(len(data))
    return _text_of(data, path)


@lru_cache(maxsize=1024)
def _text_of(data: bytes, path: Path) -> str:
    return tidied(decode(data, path))


def check_length(size: int) -> None:
    if size > limits.PAGE_BYTES:
        raise Refusal(f"That page is past the limit of {limits.PAGE_BYTES // 10**6} MB.")


@lru_cache(maxsize=64)
def tidied(text: str) -> str:
    """Return text with plain line ends, no control characters, and one spelling of links to files."""
    text = _LINE_BREAK.sub("\n", text).expandtabs(4)
    if not text.replace("\n", "").isprintable():
        text = "\n".join(map(clean, _UNSEEN.sub("", text).split("\n")))
    return MARKDOWN_LINK.sub(_as_page_link, text) if "](" in text else text


def _as_page_link(match: re.Match[str]) -> str:
    """Respell a Markdown link to a file, which Obsidian writes if its own kind is turned off."""
    address = _LINK_TITLE.sub("", match["address"].strip()).strip("<>")
    if _NOT_A_FILE.match(address):
        return match[0]
    link = PageLink.read(re.sub(r"[\[\]|]", "", clean(unquote(address)))[:_LONGEST_PART])
    label = MARKDOWN_LINK.sub(PICTURE, match["label"])
    if len(label) > _LONGEST_PART or "\n" in label:  # No link to a page could hold it.
        return match[0]
    target = str(link).removesuffix("]]")
    if match["embed"] and not label:
        return f"!{target}]]"
    return f"{match['embed']}{target}|{label.strip()}]]"

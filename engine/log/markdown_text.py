"""Writes people's words as Markdown in which they stay words."""

import re

from engine.base.lines import Spans

# Besides Markdown's own signs, those that wikis and forges turn into links, mentions, maths or emoji.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$^{}]|(?<=\w):(?=\S)|:(?=\w+:)|(?<=www)\.|@|=(?==)|%(?=%)")
_BOLD = ("name", "total", "good", "mixed", "bad")


def marked(line: Spans) -> str:
    pieces = []
    for text, style in line:
        core = text.strip()
        mark = "**" if style in _BOLD else "*" if style == "note" else ""
        # Emphasis holds only between letters or digits; beside punctuation its marks might show.
        mark = mark if core[:1].isalnum() and core[-1:].isalnum() else ""
        pieces.append(
            escaped(text).replace(escaped(core), f"{mark}{escaped(core)}{mark}", 1) if core else text
        )
    return re.sub(r"^(\d*)([-+]|(?<=\d)[.)])", r"\1\\\2", "".join(pieces).strip())


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda match: f"\\{match[0]}", text)

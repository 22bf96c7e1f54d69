"""Cuts TOML text at its headings, keeping each comment with what it is about."""

import re
from dataclasses import dataclass
from functools import lru_cache

import tomli

from engine.storage.decoding import STRING_OR_COMMENT

_TOKEN = re.compile(STRING_OR_COMMENT + r"|[\[\]{}]", re.DOTALL)


@dataclass(frozen=True)
class Section:
    """A heading, the comments just above it (`lead`) and the lines below it (`body`).

    The top of the file has no keys. Comments that stand apart from everything are a section whose keys
    are None. `owner` is the id of the character whose block this is part of.
    """

    keys: tuple[str, ...] | None
    lead: str = ""
    heading: str = ""
    body: str = ""
    owner: str | None = None

    @property
    def text(self) -> str:
        return self.lead + self.heading + self.body


def cut(text: str) -> list[Section]:
    """Cut valid TOML into sections, which join up to the same text."""
    sections: list[Section] = []
    keys: tuple[str, ...] = ()
    lead = heading = ""
    start = solid = depth = at = 0
    while True:
        token = _TOKEN.search(text, at)
        line = (
            text.rfind("\n", 0, token.start()) + 1 if token and depth == 0 and token[0] == "[" else len(text)
        )
        if token and (line == len(text) or text[line : token.start()].strip()):
            depth += (token[0] in "[{") - (token[0] in "]}")
            at = token.end()
            solid = solid if token[0][0] == "#" else at
            continue
        body, apart, next_lead = _share_out(text[start:line], max(0, solid - start), last=not token)
        sections += [Section(keys, lead, heading, body), *([Section(None, body=apart)] if apart else [])]
        if not token:
            return sections
        start = solid = at = text.find("\n", line) + 1 or len(text)
        lead, heading = next_lead, text[line:start]
        keys = _keys_of(heading)


def comments_in(text: str) -> str:
    return "".join(f"{token[0]}\n" for token in _TOKEN.finditer(text) if token[0][0] == "#")


def _share_out(text: str, solid: int, last: bool) -> tuple[str, str, str]:
    """Part what lies between two headings: the first one's body, comments apart, and the second one's lead."""
    lines = re.findall(r".*\n|.+", text)
    end, length = len(lines), len(text)
    while end and length - len(lines[end - 1]) >= solid and lines[end - 1].strip()[:1] in ("", "#"):
        end -= 1
        length -= len(lines[end])
    blanks = [at for at in range(end, len(lines)) if not lines[at].strip()]
    first = blanks[0] if blanks else len(lines) if last else end
    lead = len(lines) if last else blanks[-1] if blanks else end
    while not last and lead > first and not lines[lead - 1].strip():
        lead -= 1
    return "".join(lines[:first]), "".join(lines[first:lead]), "".join(lines[lead:])


@lru_cache(maxsize=256)
def _keys_of(heading: str) -> tuple[str, ...]:
    keys, table = [], tomli.loads(heading)
    while isinstance(table, dict) and table:
        ((key, table),) = table.items()
        keys.append(key)
    return tuple(keys)

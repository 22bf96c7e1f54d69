"""Links to pages, as Obsidian writes them: [[Hobb]], [[Hobb|the innkeeper]], [[people/Hobb#Debts]]."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar, cast

T = TypeVar("T")

# An embed is a link. Inside a table, the bar has a backslash before it.
LINK = re.compile(r"!?\[\[((?:[^\[\]\n]|\[[^\[\]\n]*\]){1,600}?)\]\]")
_PARTS = re.compile(r"(?P<target>[^#^|]*?)(?:[#^](?P<heading>[^|]*?))?(?:\\?\|(?P<label>.*))?")
# Other rollers put dice in double brackets, and a slash there parts no folders.
_DICE = re.compile(r"^/|(?<![^\W\d])[dD]\d")
_ATTACHMENT = re.compile(
    r"\.(?:(?P<picture>avif|bmp|gif|jpe?g|jfif|png|svg|webp|tiff?|heic|excalidraw)"
    r"|pdf|canvas|base|flac|m4a|mp[34]|og[gv]|wav|webm|3gp|mkv|mov)$",
    re.IGNORECASE,
)

# What stands for an embedded file, whose name a reader in Obsidian would not see.
PICTURE = "(picture)"
_OTHER_FILE = "(attachment)"


class PageLink(NamedTuple):
    """The parts of a link, as in [[target#heading|given_label]]."""

    target: str
    heading: str = ""
    given_label: str = ""

    @classmethod
    def read(cls, inside: str) -> "PageLink":
        """Read what stands between a link's brackets."""
        parts = _PARTS.fullmatch(inside)
        assert parts  # Every group may be empty.
        target, heading, label = (part.strip() for part in parts.groups(""))
        return cls(target.removesuffix(".md"), heading, label)

    @property
    def name(self) -> str:
        """Return the target without its folders."""
        if _DICE.search(self.target):
            return self.target
        return self.target.rpartition("/")[2]

    @property
    def label(self) -> str:
        return self.given_label or self.name or self.heading

    @property
    def is_attachment(self) -> bool:
        """Say whether it names a file that is no note."""
        return bool(_ATTACHMENT.search(self.target))

    @property
    def is_picture(self) -> bool:
        attachment = _ATTACHMENT.search(self.target)
        return bool(attachment and attachment["picture"])

    def to_nothing(self) -> "PageLink":
        """Return a link with this one's label and no more."""
        plain = PageLink(self.label)
        if PageLink.read(self.label).label == self.label:
            return plain
        return PageLink("", "", self.label)

    def __str__(self) -> str:
        inside = self.target
        if self.heading:
            inside += f"#{self.heading}"
        if self.given_label:
            inside += f"|{self.given_label}"
        return f"[[{inside}]]"


# Returns a link as a seat may have it, or None if that seat may not read its target.
LinkFilter = Callable[[PageLink], PageLink | None]


def no_links(link: PageLink) -> None:
    """Allow no link. This is the filter for a seat of which nothing more is known."""


def links_in(text: str) -> Iterator[PageLink]:
    """Yield each different link once."""
    return map(PageLink.read, dict.fromkeys(LINK.findall(text) if "[[" in text else ()))


def filtered(text: str, allow: LinkFilter = no_links) -> str:
    """Cut each link that is not allowed down to its label, so that it looks like a link to nothing.

    An embedded file loses its name, and a link whose label is left empty goes altogether.
    """
    if "[[" not in text:
        return text

    def rewrite(match: re.Match[str]) -> str:
        link = PageLink.read(match[1])
        if match[0].startswith("!") and link.is_attachment:
            return PICTURE if link.is_picture else _OTHER_FILE
        if not link.given_label and "|" in match[1]:
            return ""
        allowed = allow(link) or link.to_nothing()
        if allowed == link:
            return match[0]
        if "\\|" in match[0]:
            return str(allowed).replace("|", "\\|")
        return str(allowed)

    return LINK.sub(rewrite, text)


def unfiltered(edited: str, original: str, allow: LinkFilter) -> str:
    """Put back the links that `filtered` cut from a text, wherever they still stand in an edit of it."""
    links_by_cut: dict[str, list[str]] = {}
    for match in LINK.finditer(original):
        links_by_cut.setdefault(filtered(match[0], allow), []).append(match[0])

    def restore(match: re.Match[str]) -> str:
        links = links_by_cut.get(match[0])
        return links.pop(0) if links else match[0]

    return LINK.sub(restore, edited)


def filtered_throughout(value: T, allow: LinkFilter = no_links) -> T:
    """Filter the links in every string of a view, however deep in its tuples, lists and dicts."""

    def walk(part: object) -> object:
        if isinstance(part, str):
            return filtered(part, allow)
        if isinstance(part, tuple):
            rebuild = getattr(part, "_make", tuple)
            return rebuild(map(walk, part))
        if isinstance(part, list):
            return list(map(walk, part))
        if isinstance(part, dict):
            return {walk(key): walk(item) for key, item in part.items()}
        return part

    return cast(T, walk(value))


def redirected(text: str, redirect: LinkFilter) -> str:
    """Replace each link for which `redirect` returns another."""

    def rewrite(match: re.Match[str]) -> str:
        link = redirect(PageLink.read(match[1]))
        if link is None:
            return match[0]
        embed = "!" if match[0].startswith("!") else ""
        line_start = text.rfind("\n", 0, match.start()) + 1
        is_in_table = "\\|" in match[0] or text.startswith("|", line_start)
        return embed + str(link).replace("|", "\\|" if is_in_table else "|")

    return LINK.sub(rewrite, text)


def as_labels(text: str) -> str:
    """Return text to be read where no link can be followed."""
    if "[[" not in text:
        return text
    return LINK.sub(lambda match: PageLink.read(match[1]).label, text)

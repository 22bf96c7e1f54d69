"""Links to pages, drawn as their labels."""

from collections.abc import Callable, Iterable
from urllib.parse import quote, unquote

from engine.model.links import LINK, PageLink
from tui.rendering.rows import Row
from tui.rendering.targets import Target, target, target_of

CanFollow = Callable[[PageLink], bool]


def link_style(link: PageLink) -> str:
    return f"link {target('page', quote(str(link)[2:-2], errors='replace'))}"


def link_of(clicked: Target) -> PageLink:
    return PageLink.read(unquote(clicked.value))


def with_links(row: Row, can_follow: CanFollow) -> Row:
    """A link that cannot be followed is plain text."""
    if not any("[[" in text for text, _ in row):
        return row
    runs = []
    for text, style in row:
        before, *rest = LINK.split(text)
        runs.append((before, style))
        for inside, after in zip(rest[::2], rest[1::2], strict=True):
            link = PageLink.read(inside)
            runs += [
                (link.label, f"{style} {link_style(link)}" if can_follow(link) else style),
                (after, style),
            ]
    return runs


def links_in_rows(rows: Iterable[Row]) -> list[tuple[int, Target]]:
    """Return each link once, with the first row that it is on."""
    first: dict[Target, int] = {}
    for y, row in enumerate(rows):
        for _, style in row:
            if "link" in style and (found := target_of(style)).kind == "page":
                first.setdefault(found, y)
    return [(y, found) for found, y in first.items()]

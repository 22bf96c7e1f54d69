"""What comes back from a command that was not refused."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from engine.api.kinds import Args
from engine.base.lines import Spans, text_of
from engine.log.entry_view import EntryView
from engine.model.links import as_labels

# Told how much of the work is done, from 0 to 1. It may raise to stop the work.
Progress = Callable[[float], None]


def no_progress(share: float) -> None:
    """Do nothing. This is the Progress of work that nobody watches."""


class Reply(NamedTuple):
    """The entry that a command wrote, or else the `lines` that it has to show.

    An entry may come with a `page` to read, as a scene's does.
    """

    entry: EntryView | None = None
    title: str = ""
    lines: Sequence[Spans] = ()
    details: Mapping[str, Any] = {}
    page: "Reply | None" = None

    @property
    def text(self) -> str:
        if self.entry:
            return self.entry.text
        return "\n".join(text_of(line).rstrip() for line in self.lines)

    @property
    def printed(self) -> str:
        """Return all of it for a terminal, where a link cannot be followed and so is its label."""
        text = self.text
        if self.page:
            text += f"\n\n{self.page.text}"
        return as_labels(text)

    def to_json(self) -> dict[str, Any]:
        if self.entry:
            result = {"ok": True, **self.entry.to_json()}
            if self.page:
                result["page"] = self.page.text
            return result
        nothing = dict.fromkeys(("id", "dice", "total", "outcome"))
        return {"ok": True, **nothing, "text": self.text, "details": dict(self.details)}


class Job(NamedTuple):
    """Work that may be slow and changes nothing in the campaign, so a screen runs it in a thread.

    `so_far` gives what it has found up to now, if that is worth reading. Any thread may call it.
    """

    title: str
    work: Callable[[Progress], Reply]
    so_far: Callable[[], Reply | None] | None = None


class Request(NamedTuple):
    """A command that the front end carries out, such as `quit`. The seat may use it."""

    verb: str
    args: Args

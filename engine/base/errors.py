"""The errors that people see."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """Something cannot be done. The message says why and what to try; nothing has changed."""

    def pointing(self, text: str, column: int) -> "Refusal":
        """Return this refusal with an excerpt of `text` below it, and a caret at `column`."""
        start = max(0, column - 30)
        return Refusal(f"{self}\n  {text[start : column + 30]}\n  {' ' * (column - start)}^")


class PrivateRefusal(Refusal):
    """A refusal whose words may hold secrets. Players are given only its `summary`."""

    def __init__(self, message: str, summary: str) -> None:
        super().__init__(message)
        self.summary = summary


def prefixed(words: str, refusal: Refusal) -> Refusal:
    """Return a refusal with some words before it. One that is private stays so."""
    if isinstance(refusal, PrivateRefusal):
        return PrivateRefusal(f"{words} {refusal}", f"{words} {refusal.summary}")
    return Refusal(f"{words} {refusal}")


@contextmanager
def kept_private(summary: str) -> Iterator[None]:
    """Keep the words of any refusal raised meanwhile from the players."""
    try:
        yield
    except PrivateRefusal:
        raise
    except Refusal as refusal:
        raise PrivateRefusal(str(refusal), summary) from None


def cause(error: BaseException) -> str:
    """Describe an error from outside, such as the disk's or a plugin's, in one line."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]

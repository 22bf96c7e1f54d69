"""The one error that people see."""


class Refusal(Exception):
    """Something cannot be done. The message says why and what to try; nothing has changed."""

    def pointing(self, text: str, column: int) -> "Refusal":
        """Return this refusal with an excerpt of `text` below it, and a caret at `column`."""
        start = max(0, column - 30)
        return Refusal(f"{self}\n  {text[start : column + 30]}\n  {' ' * (column - start)}^")


def cause(error: BaseException) -> str:
    """Describe an error from outside, such as the disk's or a plugin's, in one line."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]

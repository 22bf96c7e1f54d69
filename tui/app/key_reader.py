"""From the bytes that a terminal sends to keys, clicks and pastes, and the modes that ask for them."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

from engine.base.crashes import record_crash

# Clicks and the wheel, with coordinates past column 223. Movement is not asked for.
MOUSE_ON, MOUSE_OFF = "\x1b[?1000h\x1b[?1006h", "\x1b[?1006l\x1b[?1000l"

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_ESCAPE_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# A click from a terminal too old for the mode above. Read as keys, it would type three characters.
_OLD_CLICK = re.compile(r"\x1b\[M...", re.DOTALL)
_MODIFIER = re.compile(
    r"(left|right)_(shift|control|alt|super|hyper|meta)|(caps|num|scroll)_lock|iso_level\d_shift"
)
_SAME_WITH_SHIFT = ("shift+enter", "shift+backspace", "shift+delete", "shift+escape")
_RUSSIAN_LAYOUT = str.maketrans("йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm")


class Typed(events.Event, bubble=False):
    """Printable keys that arrived together."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text


# All that a seat's screen takes from its terminal.
INPUT = (Typed, events.Key, events.Paste, events.MouseDown, events.MouseScrollUp, events.MouseScrollDown)


class KeyReader:
    """Turns a terminal's bytes into messages. No bytes, however wrong, can end it."""

    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._parser = XTermParser()
        self._pasted: str | None = None
        self._has_logged = False

    def read(self, data: bytes) -> list[Message]:
        """With no data, see whether a lone Escape has waited long enough to be a key."""
        messages: list[Message] = []
        text = self._decode(data)
        # Pastes are kept from Textual's parser, which reorders any that has an escape code in it.
        while True:
            if self._pasted is None:
                typed, begun, text = text.partition(_PASTE_START)
                messages += _in_runs(_as_plain_keys(self._parse(_OLD_CLICK.sub("", typed))))
                if not begun:
                    return messages
                self._pasted = ""
            self._pasted, ended, text = (self._pasted + text).partition(_PASTE_END)
            if not ended:
                return messages
            messages.append(events.Paste(_ESCAPE_CODE.sub("", self._pasted)))
            self._pasted = None

    def _parse(self, text: str) -> Iterator[Message]:
        """Feed it one sequence at a time, so that a bad one costs no keys but those that follow it at once."""
        for piece in re.split("(?=\x1b)", text):
            try:
                if piece:  # To the parser, empty text is the end of input.
                    yield from self._parser.feed(piece)
                yield from self._parser.tick()
            except Exception as error:
                self._parser = XTermParser()
                if not self._has_logged:  # Once for each terminal, so that none can fill the disk.
                    record_crash(error)
                self._has_logged = True


def _as_plain_keys(messages: Iterable[Message]) -> Iterator[Message]:
    """The kitty keyboard protocol is not asked for. A terminal that speaks it anyway gets the same keys."""
    for message in messages:
        if not isinstance(message, events.Key):
            yield message
        elif message.key in _SAME_WITH_SHIFT:
            yield events.Key(message.key.removeprefix("shift+"), None)
        elif message.key == "shift+space":
            yield events.Key("space", " ")
        elif message.key.startswith("ctrl+"):
            yield events.Key(message.key.translate(_RUSSIAN_LAYOUT), None)
        elif not _MODIFIER.fullmatch(message.key):
            yield message


def _in_runs(messages: Iterable[Message]) -> Iterator[Message]:
    def printed(message: Message) -> str:
        return message.character or "" if isinstance(message, events.Key) and message.is_printable else ""

    for is_text, group in groupby(messages, lambda message: bool(printed(message))):
        run = list(group)
        yield from [Typed("".join(map(printed, run)))] if is_text else run

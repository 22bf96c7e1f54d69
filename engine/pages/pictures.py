"""The pictures in a vault: which one an embed means, and what a browser may be sent of it."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from engine.base import limits
from engine.base.errors import Refusal, cause

ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp")
OTHER_FORMAT = "not a PNG, JPEG, GIF or WebP"
# A picture in a page whose embeds are filled. The first group is what to say in its place.
SHOWN_PICTURE = re.compile(r'!\[(\(picture.{0,600}?\))\]\(picture:\w+(?: "\d+")?\)')
# A file is known by its first bytes, since its name may lie.
_SIGNATURE = re.compile(
    rb"(?P<png>\x89PNG\r\n\x1a\n)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF....WEBP)", re.DOTALL
)
_SIGNATURE_BYTES = 12
_KEY = os.urandom(16)


class Picture(NamedTuple):
    """A file that may be sent to a browser."""

    media_type: str
    file: Path


class PictureList:
    """Finds a picture by what an embed says, whatever the case of its letters."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self.paths = list(paths)
        self._by_name: dict[str, list[str]] = {}
        for path in self.paths:
            self._by_name.setdefault(_spelling(posixpath.basename(path)), []).append(path)

    def meant_by(self, target: str, folder: str) -> Sequence[str]:
        """Return the paths that fit an embed in a note of some folder.

        Those that it spells out, from that folder or from the vault's top, come before those that only end so.
        """
        written = _spelling(target)
        namesakes = self._by_name.get(posixpath.basename(written), [])
        spelled_out = [posixpath.normpath(posixpath.join(_spelling(folder), written)), written.lstrip("/")]
        exact = [path for path in namesakes if _spelling(path) in spelled_out]
        return exact or [path for path in namesakes if _spelling(path).endswith(f"/{written}")]


def _spelling(path: str) -> str:
    return normalize("NFC", path).casefold()


def disguised(name: str) -> str:
    """Return what stands for a name in an address. It is a keyed hash, so that no guess can be tested."""
    return hashlib.blake2s(name.encode(errors="replace"), digest_size=8, key=_KEY).hexdigest()


def checked_picture(file: Path) -> Picture:
    """Return a picture, or refuse one that is not to be sent."""
    try:
        if file.stat().st_size > limits.PICTURE_BYTES:
            raise Refusal(f"past the limit of {limits.PICTURE_BYTES // 10**6} MB")
        with file.open("rb") as opened:
            start = opened.read(_SIGNATURE_BYTES)
    except OSError as error:
        raise Refusal(cause(error)) from None
    signature = _SIGNATURE.match(start)
    if not signature:
        raise Refusal(OTHER_FORMAT)
    return Picture(f"image/{signature.lastgroup}", file)

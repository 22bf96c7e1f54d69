"""Two savings on the imports that come before the first frame, which are nearly all of a launch."""

import collections
import dataclasses
import marshal
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.base.folders import cache_folder
from engine.storage import disk

_PALETTE_NAMES = (
    "CommandListItem",
    "CommandPalette",
    "DiscoveryHit",
    "Hit",
    "Hits",
    "Provider",
    "SimpleProvider",
)


@contextmanager
def without_command_palette() -> Iterator[None]:
    """Let Textual be imported without its palette, which is switched off but brings a dozen widgets with it."""
    if "textual.command" in sys.modules:
        yield
        return
    stand_in = sys.modules["textual.command"] = ModuleType("textual.command")
    vars(stand_in).update({name: type(name, (), {}) for name in _PALETTE_NAMES})
    try:
        yield
    finally:
        del sys.modules["textual.command"]


@contextmanager
def caching_compiled_text() -> Iterator[None]:
    """Keep between launches what the standard library compiles from text, as Python keeps a module's bytecode.

    That is the methods of dataclasses and named tuples, and regular expressions: a quarter of the time of
    importing. Each is looked up by its whole text under one exact version of Python, so none can be stale.
    """
    path = cache_folder() / f"compiled.{sys.implementation.cache_tag}-{sys.hexversion:x}"
    cache = _Cache(_read(path))
    with ExitStack() as patches:
        patches.enter_context(_replacing(dataclasses, "exec", cache.exec))
        patches.enter_context(_replacing(collections, "eval", cache.eval))
        if (compiler := sys.modules.get("re._compiler")) and hasattr(compiler, "_sre"):
            patches.enter_context(
                _replacing(compiler, "compile", partial(cache.pattern, compiler, compiler.compile))
            )
        yield
    if not cache.used.keys() <= cache.stored.keys():
        with suppress(OSError, ValueError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            data = marshal.dumps(cache.used)
            disk.replace_file(path, _checksum(data) + data, durable=False, mode=0o600)


class _Cache:
    """Stands in for three ways of compiling. `used` is what the next launch is to find `stored`."""

    def __init__(self, stored: dict[object, Any]) -> None:
        self.stored = stored
        self.used: dict[object, Any] = {}

    def exec(self, source: str, *namespaces: Any) -> None:
        exec(self._code(source, "exec"), *namespaces)

    def eval(self, source: str, *namespaces: Any) -> Any:
        return eval(self._code(source, "eval"), *namespaces)

    def pattern(
        self, compiler: ModuleType, compile_afresh: Callable[..., Any], text: Any, flags: int = 0
    ) -> Any:
        """A pattern is made by one call to the matching engine. Note that call's arguments, or make it again."""
        key, engine = (text, int(flags)), compiler._sre
        if key in self.stored:
            self.used[key] = self.stored[key]
            return engine.compile(*self.stored[key])
        make = engine.compile

        def noting(text: Any, flags: int, code: list[int], *groups: Any) -> Any:
            self.used[key] = (text, int(flags), list(map(int, code)), *groups)
            return make(text, flags, code, *groups)

        with _replacing(engine, "compile", noting):
            return compile_afresh(text, flags)

    def _code(self, source: str, mode: str) -> Any:
        key = (source, mode)
        self.used[key] = self.stored.get(key) or compile(source, "<string>", mode, dont_inherit=True)
        return self.used[key]


@contextmanager
def _replacing(module: ModuleType, name: str, value: object) -> Iterator[None]:
    """Give a module another global for a while. It may be one that hides a built-in."""
    names = vars(module)
    before = {name: names[name]} if name in names else {}
    names[name] = value
    try:
        yield
    finally:
        del names[name]
        names.update(before)


def _read(path: Path) -> dict[object, Any]:
    """Damaged bytecode could crash Python, so it is never loaded."""
    with suppress(OSError):
        data = path.read_bytes()
        if data[4:] and data[:4] == _checksum(data[4:]):
            return dict(marshal.loads(data[4:]))
    return {}


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)

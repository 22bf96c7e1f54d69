import dataclasses
import re
from typing import NamedTuple

import pytest

from engine.base.folders import cache_folder
from tui.app import quick_imports


def use_each():
    re.purge()
    with quick_imports.caching_compiled_text():
        point = dataclasses.make_dataclass("Point", ["x", ("y", int, 2)], frozen=True)
        pair = NamedTuple("Pair", [("left", int), ("right", int)])  # noqa: UP014
        pattern = re.compile(r"(?P<count>\d+)d(é+)", re.IGNORECASE)
    match = pattern.fullmatch("2DÉ")
    return repr(point(1)), pair(1, 2).right, match["count"], match[2], pattern.flags


RIGHT = ("Point(x=1, y=2)", 2, "2", "É", re.IGNORECASE | re.UNICODE)


def test_a_second_launch_compiles_nothing_and_gets_the_same(monkeypatch):
    assert use_each() == RIGHT
    monkeypatch.setattr(quick_imports, "compile", pytest.fail, raising=False)
    monkeypatch.setattr(re._compiler, "_code", pytest.fail)
    assert use_each() == RIGHT
    assert "exec" not in vars(dataclasses)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:40], lambda data: data[:-1] + b"\xff"]
)
def test_a_damaged_cache_is_made_again(damage):
    use_each()
    (path,) = cache_folder().glob("compiled.*")
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert use_each() == RIGHT
    assert path.read_bytes() != damaged

"""Makes the code in a ruleset's fields safe to call from anywhere.

Commands and hooks are each called from one place, which blames the ruleset for what they raise. A field's
kind and its default are called all over: by `set`, `option`, forms, help and the panes.
"""

from collections.abc import Callable, Collection
from copy import copy
from dataclasses import replace
from typing import Any

from engine.api.declarations import Field
from engine.api.fields import storable
from engine.api.kinds import Flag, Kind, Number, Text
from engine.api.ruleset import PluginFailure, Ruleset
from engine.base.errors import Refusal


def guarded(ruleset: Ruleset) -> Ruleset:
    """Return a ruleset whose fields raise nothing but refusals, and give nothing but plain data."""

    def guard(function: Callable[..., Any], check: Callable[[Any], object]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            try:
                check(value := function(*arguments))
            except Refusal:
                raise
            except (Exception, SystemExit) as error:
                raise PluginFailure(ruleset.name, error) from error
            return value

        return call

    def guard_kind(kind: Kind) -> Kind:
        if type(kind) in (Number, Flag, Text):
            return kind
        # A copy with its methods covered is still of its class, which forms and the parser ask about.
        twin = copy(kind)
        for method, check in (("read", _plain), ("shift", _plain), ("show", _text), ("choices", _texts)):
            object.__setattr__(twin, method, guard(getattr(kind, method), check))
        return twin

    def guard_field(field: Field) -> Field:
        return replace(
            field,
            kind=guard_kind(field.kind),
            default=guard(field.default, _plain) if callable(field.default) else field.default,
            derive=field.derive and guard(field.derive, _plain),
            managed=field.managed or field.derive is not None,
        )

    return replace(
        ruleset,
        sheet=[guard_field(field) for field in ruleset.sheet],
        options=[guard_field(field) for field in ruleset.options],
        state=[guard_field(field) for field in ruleset.state],
        other_fields=ruleset.other_fields and guard_kind(ruleset.other_fields),
    )


def _plain(value: object) -> None:
    if value is not None:
        storable(value)


def _text(value: object) -> None:
    if not isinstance(value, str):
        raise TypeError(f"a Kind gave {type(value).__name__} where text was wanted")


def _texts(values: object) -> None:
    if not isinstance(values, Collection):
        raise TypeError(f"a Kind gave {type(values).__name__} where a list of choices was wanted")
    for value in values:
        _text(value)

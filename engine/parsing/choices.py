"""The words that an argument could be, for completion, forms and advice."""

from contextlib import suppress

from engine.api.kinds import Args, Kind, Who
from engine.base.text import quote
from engine.model.campaign import SIDES
from engine.parsing.common_kinds import Several
from engine.runtime.draft import Draft


def choices_for(draft: Draft, name: str, kind: Kind, args: Args) -> list[str]:
    """Return them as they are read. `args` are the arguments before this one."""
    if not isinstance(kind, Who | Several):
        with suppress(KeyError):  # Its choices depend on an argument that is not there yet.
            return list(kind.choices(draft, args))
        return []
    may_name = draft.controls if name in ("who", "asked") else draft.seat.sees
    names = [character.name for character in draft.campaign.characters.values() if may_name(character)]
    takes_sides = isinstance(kind, Several) or kind.each or kind.sides
    return [*names, *(SIDES if draft.seat.is_gm and takes_sides else ()), *kind.choices(draft, args)]


def typed_choices(draft: Draft, name: str, kind: Kind, args: Args) -> list[str]:
    """Return them as they would be typed."""
    return [quote(choice) for choice in choices_for(draft, name, kind, args)]

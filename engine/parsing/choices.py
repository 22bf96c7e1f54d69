"""The words that an argument could be, for completion, forms and advice."""

from engine.api.actor import Actor
from engine.api.kinds import Args, Kind, Who
from engine.model.campaign import SIDES
from engine.parsing.common_kinds import Several
from engine.runtime.draft import Draft

# The arguments that name who acts. A player is offered only their own characters there.
_ACTING = ("who", "asked")


def choices_for(draft: Draft, name: str, kind: Kind, args: Args) -> list[str]:
    """Return an argument's choices, without quotes. `args` are the arguments before this one."""
    if not isinstance(kind, Who | Several):
        try:
            return list(kind.choices(draft, args))
        except KeyError:  # Its choices depend on an argument that is not there yet.
            return []
    may_name = draft.controls if name in _ACTING else draft.seat.sees
    names = [character.name for character in draft.campaign.characters.values() if may_name(character)]
    takes_sides = isinstance(kind, Several) or kind.each or kind.sides
    if takes_sides and draft.seat.is_gm:
        names += SIDES
    return [*names, *kind.choices(draft, args)]


def keyword_choices(draft: Draft, name: str, kind: Kind, args: Args) -> list[str]:
    """Return a keyword's choices. One such as `vs=` is offered neither the dead nor whoever makes the roll."""
    choices = choices_for(draft, name, kind, args)
    if not isinstance(kind, Who):
        return choices
    left_out = {character.name for character in draft.campaign.characters.values() if character.dead}
    if isinstance(args.get("who"), Actor):
        left_out.add(args["who"].name)
    return [choice for choice in choices if choice not in left_out]

"""Talk between seats: to the table, or in a whisper."""

from collections.abc import Sequence
from typing import cast

from engine.api.declarations import Arg, Keyword, common
from engine.api.kinds import Args, Choice, Kind
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import fold
from engine.commands.audiences import player_seats
from engine.commands.log import speaker
from engine.model.campaign import Character
from engine.model.seats import GM, reader_of
from engine.parsing.common_kinds import Verbatim
from engine.runtime.draft import Draft


class _Voice(Kind):
    """Whom a seat speaks as: a character that it controls, itself, or the party."""

    def read(self, value: object, scene: Scene, args: Args) -> Character | Span:
        draft, word = cast(Draft, scene), str(value)
        if not draft.roster().exact(word):
            if fold(word) == "party":
                return Span("The party", "name")
            if fold(word) == fold(draft.seat.name):
                return Span(draft.seat.name, "name")
        character = draft.roster().one(word)
        if not draft.controls(character):
            raise Refusal(f"{character.name} is not your character.")
        return character

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        draft = cast(Draft, scene)
        return [*(who.name for who in draft.campaign.characters.values() if draft.controls(who)), "party"]


@common(
    "say",
    "Say something to the table",
    Arg("text", Verbatim(), "What you say"),
    Keyword("as", _Voice(), "The character who speaks", label="WHO"),
    role="player",
    synonyms="chat talk speak",
)
def say(draft: Draft, args: Args) -> None:
    if isinstance(args["as"], Character):
        # A hidden speaker is still heard, as "Someone".
        draft.report.who, draft.report.masking = args["as"], True
    draft.say(args["as"] or speaker(draft), " says: ", Span(args["text"], "note"))


def _seats(scene: Scene, args: Args) -> Sequence[str]:
    draft = cast(Draft, scene)
    if draft.seat.is_gm:
        return player_seats(draft)
    return list(dict.fromkeys(["gm", *player_seats(draft)]))


@common(
    "whisper",
    "Say something that only one seat and the game master read",
    Arg("seat", Choice("seat", _seats), "Who hears it"),
    Arg("text", Verbatim(), "What you say"),
    role="player",
    synonyms="message private",
)
def whisper(draft: Draft, args: Args) -> None:
    if args["seat"] == "gm" and not draft.seat.is_gm:
        hearer, name = GM, "the game master"
    else:
        hearer, name = reader_of(args["seat"]), args["seat"]
    draft.report.make_secret(draft.seat.reader, hearer)
    draft.say(speaker(draft), " whispers to ", Span(name, "name"), ": ", Span(args["text"], "note"))


COMMANDS = (say, whisper)

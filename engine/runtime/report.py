"""What a command has to tell: its lines, each with an audience, and its results."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from engine.api.actor import Actor
from engine.api.scene import Part, Private
from engine.base import limits
from engine.base.lines import Span, Spans, Style
from engine.base.text import clean
from engine.dice.die import Die, Face
from engine.model.campaign import Character
from engine.model.entries import Entry, Line, Link, Throw, Verdict
from engine.model.memo import Memo
from engine.model.seats import EVERYONE, GM, ONLOOKER, SOMEONE, Audience, in_both, knows, reader_of, sees
from engine.runtime.call import Call
from engine.runtime.secrecy import Exposure


@dataclass
class Report:
    """The entry in the making. Most fields become the entry's of the same name."""

    verb: str = ""
    actors: Sequence[Character] = ()
    who: Character | None = None
    note: str | None = None
    lines: list[Line] = field(default_factory=list)
    again: str | None = None
    throws: list[Throw] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    total: int | None = None
    outcome: str | None = None
    details: dict[str, Any] = field(default_factory=dict)
    hidden_details: list[str] = field(default_factory=list)  # The keys of those that name someone hidden.
    about: dict[str, Character] = field(default_factory=dict)
    readers: tuple[str, ...] = ()
    withheld: bool = False
    audience: Audience = EVERYONE
    tags: list[str] = field(default_factory=list)
    link: Link | None = None
    strikes: tuple[int, ...] = ()
    restores: tuple[int, ...] = ()
    memo: Memo = field(default_factory=lambda: Memo())

    # Whether an NPC or a hidden character had a part in a roll, even with no dice of their own.
    guarded: bool = False
    # In a roll, a hidden character is "Someone". Anywhere else, players do not get a line that names one.
    masking: bool = False
    # Whether the command acts on values from old entries, which may have been altered in any way.
    replaying: bool = False
    # Whether it is made of parts, each of which has been kept to its own audience. See runtime/parts.py.
    has_parts: bool = False
    # Whether the command has put the note in a line of its own.
    has_said_note: bool = False
    _subject: Character | None = None
    _secretly_about: list[str] = field(default_factory=list)  # The ids of those in its secret parts.

    def begin(self, call: Call) -> None:
        """Start on a command. Where one runs another, as `secret` does, the inner one has the last word."""
        self.verb, self.masking = call.command.verb, call.command.rolls
        self.replaying = call.command._replays
        self.withheld |= call.is_private
        self.note = call.note or self.note
        is_repeatable = call.command.rolls or call.command._rolls_amount
        self.again = call.spelling if is_repeatable else None
        self.actors = call.actors
        self.who = call.actors[0] if len(call.actors) == 1 else None
        self.about = {character.id: character for character in (*call.actors, *call.named)}

    @contextmanager
    def concerning(self, character: Character) -> Iterator[None]:
        """Keep the lines said meanwhile from anyone who cannot see this character."""
        outer, self._subject = self._subject, character
        try:
            yield
        finally:
            self._subject = outer

    def say(self, *parts: Part, also: Audience = ()) -> None:
        """Add a line, in as many versions as its readers need.

        Those in `also` get the game master's version, unless it names someone whom they cannot see.
        """
        flat = _FlatLine(parts, GM)
        for who in flat.named:
            if who.id not in self.about or who.hidden:
                self.about[who.id] = who
        whole = _spans(flat.pieces, GM, self.masking)
        if flat.is_public and not (self._subject and self._subject.hidden):
            if whole:
                self.lines.append(Line(whole))
            return

        readers = list(dict.fromkeys([GM, *self._better_informed(flat.named), *also, ONLOOKER]))
        readers_by_version = {whole: [GM]}
        for reader in readers[1:]:
            if reader in also:
                version = whole
            elif self._subject and not sees(reader, self._subject):
                version = ()
            else:
                version = render(parts, reader, self.masking)
            readers_by_version.setdefault(version, []).append(reader)
        self.withheld |= len(readers_by_version) > 1

        for version, its_readers in readers_by_version.items():
            if not version:
                continue
            if ONLOOKER in its_readers:
                others = tuple(reader for reader in readers if reader not in its_readers)
                self.lines.append(Line(version, but=others))
            else:
                self.lines.append(Line(version, only=tuple(its_readers)))

    def _better_informed(self, named: Sequence[Character]) -> Iterable[str]:
        """Return the readers who play a hidden character or an NPC in a line, and so see more than other players."""
        played = []
        for who in (*named, *self.actors):
            if (who.npc and who.player) or (not who.npc and who.hidden):
                played.append(who)
        if self.masking:  # A roll's working need not name whose it is.
            played += [who for who in self.about.values() if who.npc]
        return _readers_playing(played).values()

    def say_to_gm(self, *parts: Part, also: Audience = ()) -> None:
        """Add a line for the game master, and any readers named."""
        self.say(Private(None, parts), also=also)

    def add_face(
        self, die: Die, face: Face, key: str, private: bool, reader: str | None, owner: str | None
    ) -> None:
        """Note how a die landed. It joins the last throw, if that was of like dice with the same owner and readers."""
        if self.throws:
            last = self.throws[-1]
            likeness = key, die.name, private, reader, owner
            if (last.key, last.die, last.private, last.reader, last.owner) == likeness:
                last.faces.append(face)
                return
        marks = None
        if die.faces != range(1, len(die.faces) + 1):
            marks = list(die.faces[: limits.DICE])
        self.throws.append(Throw(key, die.name, len(die.faces), [face], marks, private, reader, owner))

    def make_secret(self, *readers: str) -> None:
        """Keep the entry to the game master and these readers, until it is revealed."""
        self.readers = tuple(dict.fromkeys((GM, *readers)))

    def keep_among(self, audience: Audience) -> None:
        """Let only these readers have the entry, and not as a secret that can be revealed."""
        self.audience = in_both(self.audience, audience)
        self.withheld |= ONLOOKER not in audience

    def add_part(self, part: "Report") -> None:
        """Take in a finished part. Of a secret one, players get no line, die, name or result."""
        self.has_parts = self.withheld = True
        audience = part.audience
        if part.readers != self.readers:
            audience = in_both(audience, part.readers)
        lines = part.lines
        if not any(line.is_for(ONLOOKER) for line in lines):  # It is all about hidden characters.
            audience = in_both(audience, [reader for line in lines for reader in line.only])
        if part.note and not part.has_said_note:
            lines = [*lines, Line((Span(part.note, "note"),))]
        self.lines += filter(None, (_narrowed(line, audience) for line in lines))
        offers = [*self.memo.get("offers", ()), *part.memo.get("offers", ())]
        deeds = self.memo.get("once", {}) | part.memo.get("once", {})
        self.memo.update(part.memo)
        if deeds:
            self.memo["once"] = deeds
        if offers:
            self.memo["offers"] = offers
        self._secretly_about += part._secretly_about
        if ONLOOKER not in audience:
            self.throws += [throw._replace(private=True, reader=None) for throw in part.throws]
            self._secretly_about += part.about
            return
        self.throws += part.throws
        self.verdicts += part.verdicts
        self.about |= part.about
        self.tags += part.tags
        self.guarded |= part.guarded
        self.details |= part.details
        self.hidden_details += part.hidden_details
        if part.total is not None or part.outcome:
            self.total, self.outcome = part.total, part.outcome

    def entry(self, begun: Entry, exposure: Exposure, public_details: Collection[str]) -> Entry:
        """Finish an entry that has its number, its changes and any details that every entry has."""
        # An undo quotes each reader what they had read already.
        if begun.undoable and not self.has_parts:
            self.keep_among(exposure.audience)
        lines = (_narrowed(line, self.audience) for line in self.lines)
        about = self.about
        if self.who:
            about = {self.who.id: self.who, **about}  # Whoever acted comes first.
        unseen = tuple(id for id, character in about.items() if character.hidden)
        memo = self.memo.copy()
        hidden_players = _readers_playing(about[id] for id in unseen)
        if hidden_players:
            memo["insiders"] = hidden_players
        unseen += tuple(id for id in dict.fromkeys(self._secretly_about) if id not in about)
        has_secret_dice = self.guarded or any(throw.private for throw in self.throws)
        total, outcome, details = self.total, self.outcome, self.details
        if len(self.verdicts) > 1:  # Several rolls have no one result.
            total, outcome, details = None, None, {}
        private_details = [
            key
            for key in details
            if key in self.hidden_details or (has_secret_dice and key not in public_details)
        ]
        return replace(
            begun,
            who=self.who.name if self.who else None,
            note=self.note,
            lines=tuple(filter(None, lines)),
            again=self.again,
            throws=tuple(self.throws),
            verdicts=tuple(self.verdicts),
            total=total,
            outcome=outcome,
            details={**begun.details, **details},
            about=tuple(dict.fromkeys((*about, *unseen))),
            unseen=unseen,
            readers=self.readers,
            withheld=self.withheld or exposure.withheld or has_secret_dice or bool(unseen),
            private_details=tuple(private_details),
            tags=tuple(dict.fromkeys(self.tags)),
            link=self.link,
            strikes=self.strikes,
            restores=self.restores,
            memo=memo,
        )


def _readers_playing(characters: Iterable[Character]) -> dict[str, str]:
    """Return the reader who plays each player character, by the character's id."""
    return {character.id: reader_of(character.seat) for character in characters if character.seat}


def _narrowed(line: Line, audience: Audience) -> Line | None:
    """Return a line for only those of its readers who are in an audience, or None if none are."""
    if ONLOOKER in audience:
        return line
    readers = tuple(reader for reader in dict.fromkeys((GM, *audience)) if line.is_for(reader))
    if readers:
        return Line(line.spans, only=readers)
    return None


def render(part: Part, reader: str, masking: bool = False) -> Spans:
    """Return a line as one reader gets it, which may be not at all."""
    return _spans(_FlatLine(part, reader).pieces, reader, masking)


class _FlatLine:
    """A line as a row of pieces, with what one reader may know. Every line comes through here, so it is kept quick.

    It `is_public` if everyone would get the same.
    """

    def __init__(self, part: Part, reader: str) -> None:
        self.pieces: list[str | Span | Character] = []
        self.named: list[Character] = []
        self.is_public = True
        self._reader = reader
        self._add((part,))

    def _add(self, parts: Iterable[Part]) -> None:
        for part in parts:
            if type(part) is tuple:  # The commonest group, which would otherwise fail every test below.
                self._add(part)
            elif isinstance(part, (str, Span)):
                self.pieces.append(part)
            elif isinstance(part, Private):
                self.is_public = self.is_public and _may_read(ONLOOKER, part)
                self._add((part.parts if _may_read(self._reader, part) else part.otherwise,))
            elif isinstance(part, Actor):
                self._add_name(part._character)
            elif isinstance(part, Character):
                self._add_name(part)
            else:
                self._add(part)

    def _add_name(self, character: Character) -> None:
        self.pieces.append(character)
        self.named.append(character)
        self.is_public = self.is_public and not character.hidden


def _may_read(reader: str, private: Private) -> bool:
    if reader == GM or private.owner is None:
        return reader == GM
    if isinstance(private.owner, Actor):
        return knows(reader, private.owner._character)
    return knows(reader, private.owner)


def _spans(pieces: Iterable[str | Span | Character], reader: str, masking: bool) -> Spans:
    """Name the characters, and join neighbours of one style."""
    spans: list[Span] = []
    run = ""
    run_style: Style = ""
    for piece in pieces:
        style: Style
        if isinstance(piece, str):
            text, style = piece, ""
        elif isinstance(piece, Span):
            text, style = piece
        elif sees(reader, piece):
            text, style = piece.name, "name"
        elif masking:
            text, style = SOMEONE, "name"
        else:
            return ()
        text = clean(text)
        if not run:
            if text.strip():  # A line never begins with mere space.
                run, run_style = text, style
        elif style == run_style:
            run += text
        elif text:
            spans.append(Span(run, run_style))
            run, run_style = text, style
    if run:
        spans.append(Span(run, run_style))
    return tuple(spans)

"""The parts of a seat's page and the entries of its log, as HTML."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.api.declarations import Command
from engine.app.seat_client import SeatClient
from engine.base.lines import Span, Spans
from engine.log.entry_view import EntryView
from engine.log.replies import Reply
from engine.log.sorts import is_handout
from engine.model.links import PageLink
from engine.parsing.hints import Hint
from engine.views.table import TableView
from tui.web.macros import macros
from tui.web.television import board

_OPTIONS_SHOWN = 12


class Button(NamedTuple):
    """A command's button."""

    verb: str
    rolls: bool
    opens_form: bool

    @property
    def is_at_hand(self) -> bool:
        """Say whether it goes under the log. The rest are on the sheet."""
        return self.rolls or not self.opens_form


def parts(client: SeatClient, view: TableView, call_odds: Mapping[str, Sequence[Spans]]) -> dict[str, str]:
    """Return the content of each part of the page, by the id of its element."""
    table, dock = macros("table.html"), macros("dock.html")
    has_controls = client.seat.may("player")
    shared = {
        "heading": table.heading(view, client.seat),
        "order": table.order(view),
        "clocks": table.clocks(view.records["clocks"], has_controls),
    }
    if not has_controls:
        places = {place.character.key: place for place in view.fight.order} if view.fight else {}
        return shared | {"table": macros("television.html").board(view, board(view), places)}
    own = [character for character in view.characters if character.mine]
    character = next((character for character in own if character.key == client.selected), None)
    sheet = client.sheet(character.key) if character else None
    commands = [command for command in client.commands if sheet and not command.common]
    buttons = [button for button in map(_button, commands) if _is_offered(client, button)]
    offered = {offer.line.split()[0] for offer in view.offers}
    at_hand = [button for button in buttons if button.is_at_hand and button.verb not in offered]
    on_sheet = [button for button in buttons if not button.is_at_hand]
    return shared | {
        "table": table.table(view),
        "banner": dock.banner(view.calls, call_odds, client.own_turn(view), turn_id(client, view)),
        "offers": dock.offers(view.offers),
        "index": macros("pages.html").index([page.title for page in client.journal.pages()]),
        "self": dock.own(own, character),
        "rolls": dock.rolls(sheet, at_hand),
        "sheet": macros("sheet.html").own(character, sheet, view.stash, on_sheet),
    }


def turn_id(client: SeatClient, view: TableView) -> str:
    """Return what tells this turn of the seat's from its others, or nothing if the turn is not the seat's."""
    character = client.own_turn(view)
    if not (view.fight and character):
        return ""
    return f"{view.fight.round} {character.key}"


def entries(client: SeatClient, views: Sequence[EntryView]) -> str:
    """Return entries of the log. A watcher's have no links, since nobody could follow them."""
    follow = client.journal.follow if client.seat.may("player") else None
    return "".join(macros("text.html").entry(_with_handout_linked(client, entry), follow) for entry in views)


def linking_pages(client: SeatClient, line: Spans) -> Spans:
    """Return a line in which each name is a link, if it is that of a page which this seat may read."""

    def linked(span: Span) -> Span:
        link = PageLink.read(span.text)
        if span.style == "name" and link.label == span.text and client.journal.follow(link):
            return span._replace(text=f"[[{span.text}]]")
        return span

    return tuple(map(linked, line))


def handout(page: str, reveal: EntryView) -> str:
    """Return a page, which is HTML already, as a television shows it."""
    return str(macros("television.html").handout(page, reveal))


def reply(shown: Reply) -> str:
    return str(macros("reading.html").reply(shown))


def hint(line: str, shown: Hint, odds: Sequence[Spans]) -> str:
    """Return what goes under the typed line: its completions, advice and odds."""
    options = {option: line[: shown.start] + option for option in shown.options[:_OPTIONS_SHOWN]}
    return str(macros("dock.html").hint(options, shown.advice or shown.usage, odds))


def _with_handout_linked(client: SeatClient, entry: EntryView) -> EntryView:
    """Return an entry in which the name of any page that it revealed is a link."""
    if not is_handout(entry):
        return entry
    return entry._replace(lines=[linking_pages(client, line) for line in entry.lines])


def _button(command: Command) -> Button:
    has_arguments = any(argument.name != "who" for argument in command.positional)
    needs_keywords = any(keyword.required for keyword in command.keywords)
    return Button(command.name, command.rolls, opens_form=has_arguments or needs_keywords)


def _is_offered(client: SeatClient, button: Button) -> bool:
    """Return False for a command with nothing to choose, such as a reroll, while it would be refused."""
    return button.opens_form or not client.trial(button.verb).refusal

"""Shows the answer of a command that logged nothing."""

from engine.log.replies import Reply
from engine.views.choices import KINDS_BY_VERB
from tui.dialogs.command_chooser import CatalogueChooser
from tui.dialogs.journal import open_journal
from tui.dialogs.pager import Pager
from tui.rendering.links import with_links
from tui.state.screen_state import ScreenState


def show_reply(state: ScreenState, reply: Reply) -> None:
    """Where the screen has something better than the reply's text, that opens in its place."""
    listed = next((verb for verb, kind in KINDS_BY_VERB.items() if list(reply.details) == [kind.key]), None)
    if "page" in reply.details:
        open_journal(state, reply.details["page"])
    elif "pages" in reply.details and reply.details["pages"] == [
        page.title for page in state.client.journal.pages()
    ]:
        open_journal(state)
    elif listed and all(reply.details.values()):
        CatalogueChooser(state, reply.title, state.client.choices(listed)).open()
    elif reply.title == "Statistics":
        spans = {
            "s": ("session", lambda: state.run("stats session")),
            "c": ("campaign", lambda: state.run("stats campaign")),
        }
        Pager(state, reply.title, reply.lines, spans).open()
    elif reply.title:
        Pager(state, reply.title, [with_links(line, state.can_follow) for line in reply.lines]).open()
    else:
        state.tell(reply.printed)

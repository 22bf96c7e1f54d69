"""Shows the answer of a command that logged nothing."""

from engine.base.text import quote
from engine.log.replies import Reply
from engine.views.choices import KINDS_BY_VERB
from tui.dialogs.command_chooser import CatalogueChooser
from tui.dialogs.journal import open_journal
from tui.dialogs.pager import ExtraKey, Pager
from tui.dialogs.why import WhyDialog
from tui.rendering.links import with_links
from tui.state.screen_state import ScreenState


def show_reply(state: ScreenState, reply: Reply) -> None:
    """Show a reply in the dialog that suits it: such as the journal, or else a pager. A short one is a message."""
    catalogue_verb = _catalogue_listed_in(reply)
    if "page" in reply.details:
        open_journal(state, reply.details["page"])
    elif "at" in reply.details:
        state.look_back(reply.details["at"])
    elif "changes" in reply.details:
        WhyDialog(state, reply).open()
    elif _lists_every_page(state, reply):
        open_journal(state)
    elif catalogue_verb:
        CatalogueChooser(state, reply.title, state.client.choices(catalogue_verb)).open()
    elif "luck" in reply.details:
        who = quote(reply.details["of"]) if "of" in reply.details else ""
        extra_keys = {
            "s": ExtraKey("session", lambda: state.run(f"stats {who} session")),
            "c": ExtraKey("campaign", lambda: state.run(f"stats {who} campaign")),
        }
        Pager(state, reply.title, reply.lines, extra_keys).open()
    elif reply.title:
        Pager(state, reply.title, [with_links(line, state.can_follow) for line in reply.lines]).open()
    else:
        state.tell(reply.printed)


def _lists_every_page(state: ScreenState, reply: Reply) -> bool:
    if "pages" not in reply.details:
        return False
    titles = [page.title for page in state.client.journal.pages()]
    return bool(reply.details["pages"] == titles)


def _catalogue_listed_in(reply: Reply) -> str | None:
    """Return the verb, such as `draw`, whose choices a reply lists, if it lists any."""
    for verb, kind in KINDS_BY_VERB.items():
        if list(reply.details) == [kind.key] and reply.details[kind.key]:
            return verb
    return None

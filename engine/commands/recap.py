"""`recap`: an evening, as a story."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.api.declarations import Arg, Keyword, common
from engine.api.kinds import Args
from engine.base.errors import Refusal
from engine.base.limits import LINE
from engine.commands.audiences import VIEWPOINT, seat_for
from engine.log.filters import Query, filters_in
from engine.log.replies import Job, Progress, Reply
from engine.model.seats import PARTY, Seat
from engine.parsing.common_kinds import Words
from engine.runtime.draft import Draft

if TYPE_CHECKING:
    from engine.log.recap import Passage

_SESSIONS = re.compile("[0-9]{1,9}([-–][0-9]{1,9})?")
_PASSAGES_IN_A_STORY = 15


def passages_for(draft: Draft, seat: Seat, filters: Sequence[str]) -> "list[Passage]":
    """Tell the last session, unless the filters name others. A bare number, or `2-4`, names sessions."""
    from engine.log.happenings import happenings
    from engine.log.recap import recap

    latest = draft.history.index.session.number
    for text in filters:
        if _SESSIONS.fullmatch(text) and text.isdigit() and not 1 <= int(text) <= latest:
            raise Refusal(f"There is no session {text}. This is session {latest}.")
    filters = [f"session:{text}" if _SESSIONS.fullmatch(text) else text for text in filters]
    query = Query(filters, seat, draft.campaign)
    if "session" not in query.keys:
        query = Query([*filters, "session:last"], seat, draft.campaign)
    history = draft.history
    told = happenings(query.entries(history), history, draft.campaign, seat, draft.kinds)
    return recap(told, draft.kinds, lambda id: bool(history.index.links_to(id, "tag")))


def story_so_far(draft: Draft, seat: Seat) -> "list[Passage]":
    """Tell the last session. While that has little to tell, tell the one before it too."""
    passages = passages_for(draft, seat, ())
    if len(passages) >= _PASSAGES_IN_A_STORY:
        return passages
    latest = draft.history.index.session.number
    return passages_for(draft, seat, [f"{max(1, latest - 1)}-{latest}"])


@common(
    "recap",
    "Tell the last evening, as every player saw it",
    Arg(
        "filter",
        Words(LINE, as_typed=True),
        "A session's number, or log filters, such as who:Kes",
        optional=True,
        label="FILTER...",
    ),
    Keyword("as", VIEWPOINT, "Tell it as this seat saw it, or as gm", label="SEAT"),
    role="player",
    synonyms="summary previously happened story session",
)
def tell_recap(draft: Draft, args: Args) -> None:
    seat = seat_for(draft, args["as"]) if args["as"] else PARTY
    filters = filters_in(args["filter"] or "")

    def work(progress: Progress) -> Reply:
        from engine.log.recap_formats import recap_lines

        passages = passages_for(draft, seat, filters)
        title = "Recap"
        if not filters and draft.history.index.session.number > 1 and not draft.history.is_session_played():
            title = "Previously"
        return Reply(title=title, lines=recap_lines(passages))

    draft.answer = Job("Recap", work)


COMMANDS = (tell_recap,)

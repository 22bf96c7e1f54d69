"""What only the screen on the campaign's own machine can do: open files, edit them, and invite people."""

from collections.abc import Callable
from pathlib import Path

from engine.api.kinds import Args
from engine.app import invite_commands
from engine.base.errors import Refusal
from engine.base.folders import typed_path
from engine.log.replies import Request
from tui.controller.campaign_edit import CampaignEdit
from tui.controller.external_editor import editor_command, run_editor
from tui.controller.guide import Guide
from tui.controller.host import Host
from tui.dialogs.campaigns import open_campaigns
from tui.dialogs.new_campaign import open_new_campaign
from tui.dialogs.pager import Pager
from tui.state.screen_state import ScreenState


class HostRequests:
    """Carries out the requests of the host's commands, by their verbs."""

    def __init__(self, state: ScreenState, host: Host) -> None:
        self._state, self._host = state, host
        self.guide = Guide(state, host)
        self._by_verb: dict[str, Callable[[Args], None]] = {
            "open": self._open,
            "new": self._new,
            "guide": lambda args: self.guide.begin(),
            "edit": self._edit_campaign,
            "edit note": self._edit_note,
            "invite": self._invite,
            "link": self._link,
            "seats": self._seats,
        }

    def serve(self, request: Request) -> None:
        self._by_verb[request.verb](request.args)

    def _open(self, args: Args) -> None:
        """Open another campaign, or with no file named, the list to choose one from."""
        self._host.check_may_leave()
        if args["file"]:
            self._host.open(typed_path(args["file"]))
        else:
            open_campaigns(self._state, self._host.game.path)

    def _new(self, args: Args) -> None:
        self._host.check_may_leave()
        open_new_campaign(self._state, args["name"] or "")

    def _edit_campaign(self, args: Args) -> None:
        edit = CampaignEdit(self._state, self._host.game)
        self._host.edits.append(edit)
        edit.begin()

    def _edit_note(self, args: Args) -> None:
        """Run the editor on a note of the vault, where it is. The watcher then sees it change."""
        self._state.app.run_worker(self._run_editor(editor_command(args["file"]), args["file"]))

    async def _run_editor(self, command: list[str], path: Path) -> None:
        try:
            status = await run_editor(self._state.app, command, path)
            if status:
                raise Refusal(f"{command[0]} ended with status {status}.")
        except Refusal as refusal:
            self._state.complain(refusal)
        self._state.repaint()

    def _invite(self, args: Args) -> None:
        text = invite_commands.invite(self._host.game, args["seat"], args["gm"], args["watch"], args["key"])
        self._show("Invite", text)

    def _link(self, args: Args) -> None:
        self._host.phones.link(self._state, self._host.game, args["seat"], args["watch"])

    def _seats(self, args: Args) -> None:
        game = self._host.game
        present = [seat.name for seat in game.present]
        self._show("Seats", invite_commands.seats(game.path, args["revoke"], present))

    def _show(self, title: str, text: str) -> None:
        Pager(self._state, title, [[(line, "")] for line in text.splitlines()]).open()

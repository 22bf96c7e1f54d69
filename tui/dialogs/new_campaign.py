"""The form that makes a campaign: its name, its game and its party."""

import re
from collections.abc import Mapping

from engine.api.kinds import Text
from engine.base.errors import Refusal
from engine.base.folders import typed_path
from engine.base.text import advice, cite, count, find, fold, in_quotes, listing, quote, slug, starting
from engine.model.campaign import SIDES
from engine.parsing.forms import Form, FormField
from engine.plugins.registry import Registry
from engine.storage.creation import create_campaign
from tui import campaign_list
from tui.dialogs.form import FormDialog
from tui.state.screen_state import ScreenState

_BETWEEN_NAMES = re.compile(r"[,;]|\s(?:and|&)\s")


def open_new_campaign(state: ScreenState, name: str = "") -> None:
    """Ask for each thing in turn, and then open the new campaign with the party in it."""
    games = {rules: f"{title}: {about}" for rules, title, about in state.client.rulesets()}
    # A ruleset that lies beside this campaign would not be found from the new one's folder.
    offered = [rules for rules in Registry(campaign_list.campaigns_folder()).names if rules in games]
    default_game = campaign_list.default_rules()

    def build(given: Mapping[str, str]) -> Form:
        name, party = given.get("name", ""), given.get("party", "")
        game = given.get("game", default_game)
        file = given.get("file", campaign_list.shortened(campaign_list.unused_path(slug(name) or "campaign")))
        about_game = games.get(game, "It can be switched at any time")
        fields = [
            FormField("name", "What the campaign is called", name, name, required=True),
            FormField("game", about_game, game, game, offered, required=True),
            FormField("party", _about_party(party), party, party),
            FormField("file", "Where it is kept", file, file, required=True, rare=True),
        ]
        return Form("New campaign", fields, "")

    def submit(form: FormDialog) -> None:
        party = _checked(_names_in(form.value("party")))
        path = typed_path(form.value("file"))
        registry = Registry(path.parent)
        rules = registry.load(_game_meant(form.value("game"), registry.names)).name
        create_campaign(path, rules, form.value("name"))
        form.close()
        state.run(f"open {quote(str(path))}")
        state.message = None  # What to type first is of more use than where the file is.
        for member in party:
            state.run(f"add {in_quotes(member)}")

    FormDialog(state, build, submit, {"name": name}, asks_each=True).open()


def _names_in(party: str) -> list[str]:
    return [name.strip() for name in _BETWEEN_NAMES.split(party) if name.strip()]


def _about_party(party: str) -> str:
    """Return the field's help, which shows how what is typed has been parted."""
    names = _names_in(party)
    if not names:
        return "The characters' names, with commas between them. More can be added later"
    return f"{count(len(names), 'character')}: {' · '.join(names)}. A comma begins the next"


def _checked(names: list[str]) -> list[str]:
    """Refuse names that `add` would, before any file is made."""
    for at, name in enumerate(names):
        Text().read(name)
        if fold(name) in SIDES:
            raise Refusal(f"{fold(name)} means a whole side, so it cannot be a name.")
        if find(name, names[:at]):
            raise Refusal(f"Two of the party are called {name}.")
    return names


def _game_meant(typed: str, names: list[str]) -> str:
    """Return the game of this name, or the only one whose name begins so."""
    exact = find(typed, names)
    if exact:
        return exact
    begun = starting(typed, names)
    if len(begun) == 1:
        return begun[0]
    if begun:
        raise Refusal(f"Choose a game: {listing(begun)}.")
    raise Refusal(f"There is no game {cite(typed)}. {advice(typed, names)}")

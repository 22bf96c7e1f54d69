"""`invite`, `link` and `seats`, for the shell and for the game master's screen alike."""

import secrets
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from engine.api.kinds import Text
from engine.app.game import Game
from engine.app.invitations import (
    GuestList,
    Invitation,
    changing_guests,
    digest,
    hashed,
    login_of,
    new_passphrase,
    new_token,
    read_guests,
)
from engine.app.public_keys import read_public_key
from engine.base.errors import Refusal
from engine.base.text import advice, cite, count
from engine.model.seats import Role

_ROLES = {"gm": "game master", "player": "player", "watcher": "watcher"}


class Link(NamedTuple):
    """A seat's address for a browser, and what to tell the game master about it."""

    seat: str
    address: str
    remarks: list[str]


def invite(game: Game, name: str, gm: bool, watch: bool, key: str | None) -> str:
    """Let a person in, and return what to tell the game master. A new passphrase replaces the old one."""
    if gm and watch:
        raise Refusal("A seat is a game master's or a watcher's, and not both.")
    role: Role = "gm" if gm else "watcher" if watch else "player"
    name, login = _seat_name(game, name), login_of(name)
    public_key, passphrase = (read_public_key(key), None) if key else (None, new_passphrase())

    with changing_guests(game.path) as guests:
        invitation = _invited(guests, name, role)
        if public_key:
            invitation.keys = list(dict.fromkeys([*invitation.keys, public_key]))
        elif passphrase:
            invitation.serial = secrets.token_hex(8) if invitation.passphrase else invitation.serial
            invitation.passphrase = hashed(passphrase)

    lines = [f"{name} is invited as a {_ROLES[role]}. Send them this line:", ""]
    lines += [f"    {_ssh_line(guests, login)}", ""]
    if passphrase:
        lines += ["and this passphrase, which is not shown again:", "", f"    {passphrase}", ""]
    lines += _if_unplayed(game, invitation)
    if guests.address == "localhost":
        lines += ["That line works on this machine only. For others, serve with --host and use its address."]
    return "\n".join(lines).rstrip()


def link(game: Game, name: str, watch: bool) -> Link:
    """Make a seat's link, which replaces its old one. A seat that is invited already keeps its role."""
    name, login, token = _seat_name(game, name), login_of(name), new_token()
    with changing_guests(game.path) as guests:
        role = guests.seats[login].role if login in guests.seats else "player"
        if role == "gm" or (login == "gm" and login not in guests.seats):
            raise Refusal("A game master's seat gets no link. Play on the hosting screen, or over SSH.")
        invitation = _invited(guests, name, "watcher" if watch else role)
        replaces = login in guests.links
        guests.links[login] = digest(digest(token))

    remarks = [f"Whoever has this link is {name}, a {_ROLES[invitation.role]}. It is not shown again."]
    if replaces:
        remarks += ["The seat's earlier link no longer works."]
    remarks += _if_unplayed(game, invitation)
    if urlsplit(guests.web_url).hostname == "localhost":
        remarks += ["It works on this machine only. For phones, serve with --web and --host, and link again."]
    return Link(name, f"{guests.web_url}{quote(login)}/#{token}", remarks)


def seats(campaign: Path, revoke: str | None, connected: Collection[str] = ()) -> str:
    """List the invitations, or end one. A running server drops a revoked seat within a second."""
    if revoke:
        with changing_guests(campaign) as guests:
            if not (gone := guests.seats.pop(login_of(revoke), None)):
                raise Refusal(f"There is no seat {cite(revoke)}. {advice(revoke, guests.seats)}")
            guests.links.pop(login_of(revoke), None)
        return f"{gone.name} is no longer invited."
    guests = read_guests(campaign)
    return "\n".join(_listed(guests, login, connected) for login in guests.seats) or "Nobody is invited."


def _seat_name(game: Game, typed: str) -> str:
    """Spell a seat's name as the campaign does, if a character is played from it."""
    name = Text().read(typed)
    if not login_of(name):
        raise Refusal(f"{cite(name)} has no letter or digit to log in with.")
    return _played_seats(game).get(login_of(name), name)


def _played_seats(game: Game) -> dict[str, str]:
    names = [character.seat for character in game.campaign.characters.values() if character.seat]
    return {login_of(name): name for name in reversed(names)}


def _invited(guests: GuestList, name: str, role: Role) -> Invitation:
    invitation = guests.seats.setdefault(login_of(name), Invitation(name, role))
    if invitation.role != role:
        # Otherwise whoever held the seat would take on the new role with their old key.
        raise Refusal(
            f"{name} is invited as a {_ROLES[invitation.role]}. To change that, first revoke the seat."
        )
    invitation.name = name
    return invitation


def _if_unplayed(game: Game, invitation: Invitation) -> list[str]:
    login = login_of(invitation.name)
    if invitation.role != "player" or login in _played_seats(game):
        return []
    for character in game.campaign.characters.values():
        if character.seat and login_of(character.name) == login:
            return [f"{character.name} is played from the seat {character.seat}, and nobody from this one."]
    return [f"No character is played from this seat yet. Give it one: set WHO player={login}"]


def _ssh_line(guests: GuestList, login: str) -> str:
    return f"ssh -p {guests.port} {login}@{guests.address}"


def _listed(guests: GuestList, login: str, connected: Collection[str]) -> str:
    invitation = guests.seats[login]
    applies = {
        _ROLES[invitation.role]: True,
        count(len(invitation.keys), "key"): invitation.keys,
        "passphrase": invitation.passphrase,
        "link": login in guests.links,
        "connected": invitation.name in connected,
    }
    line = f"{invitation.name} ({', '.join(fact for fact in applies if applies[fact])})"
    return f"{line}: {_ssh_line(guests, login)}" if invitation.keys or invitation.passphrase else line

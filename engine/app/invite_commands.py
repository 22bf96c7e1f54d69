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

_ROLE_NAMES = {"gm": "game master", "player": "player", "watcher": "watcher"}


class SeatLink(NamedTuple):
    """A seat's address for a browser, and what to tell the game master about it."""

    seat: str
    address: str
    remarks: list[str]


def invite(game: Game, name: str, gm: bool, watch: bool, key: str | None) -> str:
    """Let a person in, and return what to tell the game master. A new passphrase replaces the old one."""
    role = _role(gm, watch)
    name, login = _seat_name(game, name), login_of(name)
    public_key = read_public_key(key) if key else None
    passphrase = None

    with changing_guests(game.path) as guests:
        invitation = _invited(guests, name, role)
        if public_key:
            invitation.keys = list(dict.fromkeys([*invitation.keys, public_key]))
        else:
            if invitation.passphrase:  # Whoever came in by the old one is put out.
                invitation.serial = secrets.token_hex(8)
            passphrase = new_passphrase()
            invitation.passphrase = hashed(passphrase)

    lines = [f"{name} is invited as a {_ROLE_NAMES[role]}. Send them this line:", ""]
    lines += [f"    {_ssh_line(guests, login)}", ""]
    if passphrase:
        lines += ["and this passphrase, which is not shown again:", "", f"    {passphrase}", ""]
    lines += _unplayed_warning(game, invitation)
    if guests.address == "localhost":
        lines += ["That line works on this machine only. For others, serve with --host and use its address."]
    return "\n".join(lines).rstrip()


def link(game: Game, name: str, watch: bool) -> SeatLink:
    """Make a seat's link, which replaces its old one. A seat that is invited already keeps its role."""
    name, login, token = _seat_name(game, name), login_of(name), new_token()
    with changing_guests(game.path) as guests:
        role = guests.seats[login].role if login in guests.seats else "player"
        if role == "gm" or (login == "gm" and login not in guests.seats):
            raise Refusal("A game master's seat gets no link. Play on the hosting screen, or over SSH.")
        if watch:
            role = "watcher"
        invitation = _invited(guests, name, role)
        replaces = login in guests.links
        guests.links[login] = digest(digest(token))

    remarks = [f"Whoever has this link is {name}, a {_ROLE_NAMES[invitation.role]}. It is not shown again."]
    if replaces:
        remarks += ["The seat's earlier link no longer works."]
    remarks += _unplayed_warning(game, invitation)
    if urlsplit(guests.web_url).hostname == "localhost":
        remarks += ["It works on this machine only. For phones, serve with --web and --host, and link again."]
    return SeatLink(name, f"{guests.web_url}{quote(login)}/#{token}", remarks)


def seats(campaign: Path, revoke: str | None, connected: Collection[str] = ()) -> str:
    """List the invitations, or end one. A running server drops a revoked seat within a second."""
    if revoke:
        with changing_guests(campaign) as guests:
            gone = guests.seats.pop(login_of(revoke), None)
            if not gone:
                raise Refusal(f"There is no seat {cite(revoke)}. {advice(revoke, guests.seats)}")
            guests.links.pop(login_of(revoke), None)
        return f"{gone.name} is no longer invited."
    guests = read_guests(campaign)
    return "\n".join(_listed(guests, login, connected) for login in guests.seats) or "Nobody is invited."


def _role(gm: bool, watch: bool) -> Role:
    if gm and watch:
        raise Refusal("A seat is a game master's or a watcher's, and not both.")
    if gm:
        return "gm"
    if watch:
        return "watcher"
    return "player"


def _seat_name(game: Game, typed: str) -> str:
    """Spell a seat's name as the campaign does, if a character is played from it."""
    name = Text().read(typed)
    if not login_of(name):
        raise Refusal(f"{cite(name)} has no letter or digit to log in with.")
    return _played_seats(game).get(login_of(name), name)


def _played_seats(game: Game) -> dict[str, str]:
    """Return the name of each seat that plays a character, by its login."""
    names = [character.seat for character in game.campaign.characters.values() if character.seat]
    return {login_of(name): name for name in reversed(names)}


def _invited(guests: GuestList, name: str, role: Role) -> Invitation:
    """Return a seat's invitation, making it if need be. Refuse if it is for another role."""
    invitation = guests.seats.setdefault(login_of(name), Invitation(name, role))
    if invitation.role != role:
        # Otherwise whoever held the seat would take on the new role with their old key.
        raise Refusal(
            f"{name} is invited as a {_ROLE_NAMES[invitation.role]}. To change that, first revoke the seat."
        )
    invitation.name = name
    return invitation


def _unplayed_warning(game: Game, invitation: Invitation) -> list[str]:
    """Return a warning if no character is played from a player's seat."""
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
    """Return a seat's line in the list: its role, its ways in, and how to connect."""
    invitation = guests.seats[login]
    facts = [_ROLE_NAMES[invitation.role]]
    if invitation.keys:
        facts.append(count(len(invitation.keys), "key"))
    if invitation.passphrase:
        facts.append("passphrase")
    if login in guests.links:
        facts.append("link")
    if invitation.name in connected:
        facts.append("connected")
    line = f"{invitation.name} ({', '.join(facts)})"
    if invitation.keys or invitation.passphrase:
        line += f": {_ssh_line(guests, login)}"
    return line

"""`invite` and `seats`, for the shell and for the game master's screen alike."""

import secrets
from collections.abc import Collection
from pathlib import Path

from engine.api.kinds import Text
from engine.app.game import Game
from engine.app.invitations import Invitation, changing_guests, hashed, login_of, new_passphrase, read_guests
from engine.app.public_keys import read_public_key
from engine.base.errors import Refusal
from engine.base.text import advice, cite, count
from engine.model.seats import Role

_ROLES = {"gm": "game master", "player": "player", "watcher": "watcher"}


def invite(game: Game, name: str, gm: bool, watch: bool, key: str | None) -> str:
    """Let a person in, and return what to tell the game master. A new passphrase replaces the old one."""
    if gm and watch:
        raise Refusal("A seat is a game master's or a watcher's, and not both.")
    role: Role = "gm" if gm else "watcher" if watch else "player"
    name, login = Text().read(name), login_of(name)
    if not login:
        raise Refusal(f"{cite(name)} has no letter or digit to log in with.")
    played = [it for it in game.campaign.characters.values() if it.seat and login_of(it.seat) == login]
    name = (played[0].seat or name) if played else name
    public_key, passphrase = (read_public_key(key), None) if key else (None, new_passphrase())

    with changing_guests(game.path) as guests:
        invitation = guests.seats.setdefault(login, Invitation(name, role))
        if invitation.role != role:
            # Otherwise whoever held the seat would take on the new role with their old key.
            raise Refusal(
                f"{name} is invited as a {_ROLES[invitation.role]}. To change that, first revoke the seat."
            )
        invitation.name = name
        if public_key:
            invitation.keys = list(dict.fromkeys([*invitation.keys, public_key]))
        elif passphrase:
            invitation.serial = secrets.token_hex(8) if invitation.passphrase else invitation.serial
            invitation.passphrase = hashed(passphrase)

    lines = [f"{name} is invited as a {_ROLES[role]}. Send them this line:", ""]
    lines += [f"    ssh -p {guests.port} {login}@{guests.address}", ""]
    if passphrase:
        lines += ["and this passphrase, which is not shown again:", "", f"    {passphrase}", ""]
    if role == "player" and not played:
        lines += [f"No character is played from this seat yet. Give it one: set WHO player={login}"]
    if guests.address == "localhost":
        lines += ["That line works on this machine only. For others, serve with --host and use its address."]
    return "\n".join(lines).rstrip()


def seats(campaign: Path, revoke: str | None, connected: Collection[str] = ()) -> str:
    """List the invitations, or end one. A running server drops a revoked seat within a second."""
    if revoke:
        with changing_guests(campaign) as guests:
            if not (gone := guests.seats.pop(login_of(revoke), None)):
                raise Refusal(f"There is no seat {cite(revoke)}. {advice(revoke, guests.seats)}")
        return f"{gone.name} is no longer invited."
    guests, lines = read_guests(campaign), []
    for login, it in guests.seats.items():
        ways = [count(len(it.keys), "key") * bool(it.keys), "passphrase" * bool(it.passphrase)]
        facts = ", ".join(filter(None, (_ROLES[it.role], *ways, "connected" * (it.name in connected))))
        lines.append(f"{it.name} ({facts}): ssh -p {guests.port} {login}@{guests.address}")
    return "\n".join(lines) or "Nobody is invited."

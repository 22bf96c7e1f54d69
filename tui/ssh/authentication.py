"""Who gets in. asyncssh refuses whatever is not allowed here: forwarding, tunnels and the rest."""

import asyncio
from collections import OrderedDict
from pathlib import Path

import asyncssh

from engine.app.invitations import Invitation, login_of, matches, read_guests
from engine.app.rate_limits import TokenBucket
from engine.base import limits
from engine.base.errors import Refusal

WAITING = 64
WAITING_FROM_ONE_ADDRESS = 16
CONNECTIONS_OF_ONE_SEAT = limits.SEATS // 2
KEYS_TRIED = 20
PASSPHRASES_TRIED = 3
FAILURE_DELAY = 1.0
# From one address: ten wrong passphrases, and then one more every half minute. Keys still work meanwhile.
FAILURES = (10, 1 / 30)


class Authenticator:
    """What one server knows of everyone who is connected to it, or trying to be."""

    def __init__(self, campaign: Path) -> None:
        self._campaign = campaign
        self.visitors: list[Connection] = []
        self.hashing = asyncio.Semaphore(2)
        self._failures: OrderedDict[str, TokenBucket] = OrderedDict()

    def invitations(self) -> dict[str, Invitation]:
        """These are read afresh each time, since `invite` may run in another process. Damage admits nobody."""
        try:
            return read_guests(self._campaign).seats
        except Refusal:
            return {}

    def failures_of(self, address: str) -> TokenBucket:
        allowance = self._failures.setdefault(address, TokenBucket(*FAILURES))
        self._failures.move_to_end(address)
        if len(self._failures) > 10_000:
            self._failures.popitem(last=False)
        return allowance

    def revoked(self) -> "list[Connection]":
        admitted = [visitor for visitor in self.visitors if visitor.invitation]
        serials = {it.serial for it in self.invitations().values()} if admitted else set()
        return [it for it in admitted if it.invitation and it.invitation.serial not in serials]


class Connection(asyncssh.SSHServer):
    """One connection. It has an `invitation` once it has proved its right to that."""

    connection: asyncssh.SSHServerConnection
    address: str

    def __init__(self, door: Authenticator) -> None:
        self._door = door
        self.invitation: Invitation | None = None
        self._claimed: Invitation | None = None
        self._keys_tried = self._passphrases_tried = 0

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection, self.address = conn, (conn.get_extra_info("peername") or ("",))[0]
        waiting = [visitor for visitor in self._door.visitors if not visitor.invitation]
        neighbours = [visitor for visitor in waiting if visitor.address == self.address]
        self._door.visitors.append(self)
        # The longest waiting gives way, so that idle connections cannot keep a player out.
        if len(neighbours) >= WAITING_FROM_ONE_ADDRESS or len(waiting) >= WAITING:
            (neighbours if len(neighbours) >= WAITING_FROM_ONE_ADDRESS else waiting)[0].drop()

    def connection_lost(self, exc: Exception | None) -> None:
        self._leave()

    def drop(self) -> None:
        self._leave()
        self.connection.abort()

    def public_key_auth_supported(self) -> bool:
        return True

    def password_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        self._keys_tried += 1
        if self._keys_tried > KEYS_TRIED:
            self.drop()
            return False
        invitation = self._door.invitations().get(login_of(username))
        offered = " ".join(key.export_public_key().decode().split()[:2])
        self._claimed = invitation if invitation and offered in invitation.keys else None
        return self._claimed is not None

    async def validate_password(self, username: str, password: str) -> bool:
        self._passphrases_tried += 1
        self._claimed, failures = None, self._door.failures_of(self.address)
        invitation = self._door.invitations().get(login_of(username))
        # The attempt is paid for first, so that many at once cannot outrun the limit.
        if self._passphrases_tried <= PASSPHRASES_TRIED and failures.take():
            async with self._door.hashing:
                right = await asyncio.to_thread(
                    matches, password, invitation.passphrase if invitation else None
                )
            if right:
                failures.give_back()
                self._claimed = invitation
                return True
        await asyncio.sleep(FAILURE_DELAY)
        if self._passphrases_tried >= PASSPHRASES_TRIED:
            self.connection.disconnect(
                asyncssh.DISC_NO_MORE_AUTH_METHODS_AVAILABLE, "Too many wrong passphrases"
            )
        return False

    def auth_completed(self) -> None:
        claimed = self._claimed
        if not claimed or login_of(claimed.name) != login_of(self.connection.get_extra_info("username")):
            self.drop()
            return
        # A seat's oldest connections are most likely ones that dropped without a word.
        same = [it for it in self._door.visitors if it.invitation and it.invitation.name == claimed.name]
        if len(same) >= CONNECTIONS_OF_ONE_SEAT:
            same[0].drop()
        self.invitation = claimed

    def _leave(self) -> None:
        if self in self._door.visitors:
            self._door.visitors.remove(self)

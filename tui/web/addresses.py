"""The address that players use, and which names a request may come by."""

import fcntl
import socket
import sys
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, ip_address
from urllib.parse import urlsplit

from engine.base.errors import Refusal
from engine.base.text import cite

# SIOCGIFADDR. On both systems it fills in a name of 16 bytes, then a socket address with the IP at its fifth.
_GET_ADDRESS = 0x8915 if sys.platform == "linux" else 0xC0206921
_VIRTUAL = (
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "wg",
    "tailscale",
    "zt",
)
_HOME = IPv4Network("192.168.0.0/16")


def interfaces() -> dict[str, IPv4Address]:
    """Ask the system for this machine's addresses. Nothing is sent anywhere."""
    found = {}
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as unconnected:
        for _, name in socket.if_nameindex():
            with suppress(OSError):
                answer = fcntl.ioctl(unconnected, _GET_ADDRESS, name.encode().ljust(40, b"\0"))
                found[name] = IPv4Address(answer[20:24])
    return found


def own_address() -> str | None:
    """Return the address that a phone in the same room is likeliest to reach, if there is a network."""
    found = interfaces()

    def unlikeliness(name: str) -> tuple[bool, bool, bool, IPv4Address]:
        address = found[name]
        return name.startswith(_VIRTUAL), address not in _HOME, not address.is_private, address

    reachable = [
        name for name, address in found.items() if not (address.is_loopback or address.is_link_local)
    ]
    if not reachable:
        return None
    return str(found[min(reachable, key=unlikeliness)])


def url_for(host: str, bound: str, port: int) -> str:
    """Return the page's address, when `host` was asked for and the socket got the address `bound`."""
    if bound == "127.0.0.1":
        host = "localhost"
    elif bound == "0.0.0.0":
        host = own_address() or "localhost"
    elif ip_address(bound).is_unspecified:
        host = socket.gethostname()
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{port}/"


def checked_url(url: str) -> str:
    """Return what was given as `--url`, with the slash that a seat's path follows."""
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isascii() and not any(sign in url for sign in "?#@ ")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and is_plain:
            return url.rstrip("/") + "/"
    raise Refusal(
        f"{cite(url)} is not an address like https://table.example.org/ or http://192.168.1.5:8080/"
    )


def is_own_host(header: str, url: str) -> bool:
    """Return whether a Host header is one of our names, or a number.

    Another site can point a name of its own at this machine, but cannot do so with a number.
    """
    try:
        name = urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return False
    machine = socket.gethostname().lower()
    if name in ("localhost", machine, f"{machine.partition('.')[0]}.local", urlsplit(url).hostname):
        return True
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def is_own_origin(origin: str, host_header: str, url: str) -> bool:
    """Return whether a request came from our own page, port and all.

    Cookies ignore ports, so a page from another port of this machine would carry them too.
    """
    public = urlsplit(url)
    netloc = public.netloc.removesuffix(":443" if public.scheme == "https" else ":80")
    own = (f"http://{host_header}", f"https://{host_header}", f"{public.scheme}://{netloc}")
    return origin.lower() in map(str.lower, own)

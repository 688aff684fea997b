"""This machine's names and addresses."""

import ipaddress
import socket

import psutil

VIRTUAL_INTERFACES = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "bridge",
    "wg",
)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def is_own_name(host: str) -> bool:
    """True of names that no other site can point at this machine, as DNS rebinding needs."""
    own = socket.gethostname().lower()
    return bool(_address(host)) or host in ("localhost", own, f"{own.partition('.')[0]}.local")


def room_addresses() -> list[str]:
    """The addresses at which others may reach this machine, the likeliest first."""
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(VIRTUAL_INTERFACES), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for entry in entries
        if entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
    ]
    return [address for _, address in sorted(found, key=lambda entry: entry[0])]

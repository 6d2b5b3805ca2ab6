"""The addresses at which `serve` can be reached."""

import socket
from ipaddress import ip_address

import psutil


def is_loopback(address: str) -> bool:
    return ip_address(address).is_loopback


def _likeliest_first(address: str) -> tuple[bool, bool]:
    # Routers mostly hand out 192.168 and 10; containers' bridges take 172.
    return not address.startswith("192.168."), not address.startswith("10.")


def local_addresses(bound: str) -> list[str]:
    """Those on which a socket that is bound to this address listens. A machine on no network has only loopback."""
    if not ip_address(bound).is_unspecified:
        return [bound]
    family, loopback = (socket.AF_INET6, "::1") if ":" in bound else (socket.AF_INET, "127.0.0.1")
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == family
    ]
    usable = [address for address in found if not (is_loopback(address) or ip_address(address).is_link_local)]
    return sorted(usable, key=_likeliest_first) or [loopback]


def url_host(address: str) -> str:
    return f"[{address}]" if ":" in address else address

"""The names by which a listening server can be reached."""

import socket
from contextlib import suppress
from ipaddress import ip_address

import ifaddr


def own_names(host: str, bound: str) -> list[str]:
    """For a server that was told to listen on `host`, and is bound to the address `bound`.

    Any other name may be a stranger's, pointed here so that their page can read the portal.
    """
    names = [bound, host]
    if not ip_address(bound).is_loopback:
        machine = socket.gethostname()
        short = machine.partition(".")[0]
        names += [machine, short, f"{short}.local"]
        with suppress(OSError, UnicodeError):
            full, aliases, _ = socket.gethostbyaddr(machine)
            names += [full, *aliases]
    if ip_address(bound).is_unspecified:
        found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
        names += [address if isinstance(address, str) else address[0] for address in found]
    return list(dict.fromkeys(map(as_in_url, names)))


def as_in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host

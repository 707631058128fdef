"""The addresses at which a service can be reached."""

import ipaddress
import socket

EVERY_ADDRESS = ("0.0.0.0", "::")
RESERVED_FOR_EXAMPLES = "192.0.2.1"


def address(host: str, port: int) -> str:
    """Return the URL at which this machine reaches a service that listens on `host`."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_this_machine(host: str) -> bool:
    """Tell whether this name or address means "here" to whoever uses it."""
    try:
        return ipaddress.ip_address(host).is_loopback or host in EVERY_ADDRESS
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] == "localhost"


def network_address() -> str | None:
    """Find this machine's address on its network, if it is on one."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # For UDP this sends nothing. It only makes the system choose a route.
            probe.connect((RESERVED_FOR_EXAMPLES, 9))
        except OSError:
            return None
        host: str = probe.getsockname()[0]
    return None if is_this_machine(host) else host

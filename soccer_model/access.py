"""Who may reach the dashboard, and who may change what it holds."""

import ipaddress
import os
import re
from collections.abc import Mapping

_LOOPBACK_NAMES = ["localhost", "127.0.0.1", "::1"]
_PROXY_HEADERS = (
    *("Forwarded", "Via", "X-Real-Ip"),
    *("X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"),
)


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def host_names(address: str, allowed: list[str]) -> list[str]:
    """The names that a server answers to. Any other would let a web page reach a loopback one."""
    if not _is_loopback(address) and not allowed:
        return ["*"]
    return list(dict.fromkeys([*_LOOPBACK_NAMES, address, *allowed]))


def editable(address: str, headers: Mapping[str, str]) -> bool:
    """Whether a visitor may upload and change datasets. A proxy in front makes loopback public."""
    if setting := os.environ.get("SOCCER_MODEL_EDITABLE"):
        return setting.lower() in ("1", "true", "yes")
    host = re.sub(r":\d+$", "", headers.get("Host", "localhost"))
    proxied = any(name in headers for name in _PROXY_HEADERS)
    return _is_loopback(address) and _is_loopback(host) and not proxied

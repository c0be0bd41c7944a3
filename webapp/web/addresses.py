"""The addresses at which phones can reach this server."""

import ipaddress
from functools import lru_cache
from typing import NamedTuple

import ifaddr
import segno
from cachetools.func import ttl_cache
from flask import current_app, request
from markupsafe import Markup

from webapp.storage.rooms import Room

# Adapters that lead to containers, virtual machines or a VPN rather than to the Wi-Fi.
VIRTUAL = ("docker", "br-", "bridge", "veth", "vir", "vmnet", "vmware", "hyper-v", "tun", "wg")


class Invitation(NamedTuple):
    address: str  # to type
    qr: Markup


@ttl_cache(ttl=2)  # or each student who joins would ask the system
def own_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest first. A laptop's change as it moves."""
    found = [
        (any(word in adapter.nice_name.lower() for word in VIRTUAL), ipaddress.ip_address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    ]
    found.sort(key=lambda pair: pair[0])
    return [str(ip) for _, ip in found if not ip.is_loopback and not ip.is_link_local]


def site_addresses() -> list[str]:
    """The addresses at which students can reach this server. There are none on loopback."""
    config = current_app.config
    if config["PUBLIC_URL"]:
        return [config["PUBLIC_URL"]]
    port = config["CLASSROOM_PORT"]
    return [f"http://{ip}:{port}" for ip in own_addresses()] if port else []


def site_of(room: Room) -> str | None:
    sites = site_addresses()
    return room.address if room.address in sites else next(iter(sites), None)


@lru_cache(maxsize=32)
def qr_code(link: str) -> Markup:
    symbol = segno.make(link, error="m", micro=False)
    return Markup(symbol.svg_inline(omitsize=True, light="#fff", title="QR code", svgclass="qr"))


def invitation(site: str, code: str) -> Invitation:
    return Invitation(f"{site.removeprefix('http://')}/join", qr_code(f"{site}/join/{code}"))


def from_another_device() -> bool:
    caller = request.remote_addr or ""
    return not caller.startswith("127.") and caller not in ("::1", "", *own_addresses())


def students_site() -> str:
    """The public address, or else the one by which this request came."""
    return next(iter(site_addresses()), request.url_root.rstrip("/"))


def secure_site() -> str:
    """The public address or else the request's, but never one on a hall's Wi-Fi."""
    return current_app.config["PUBLIC_URL"] or request.url_root.rstrip("/")


def homework_link(code: str, site: str | None = None) -> str:
    return f"{site or students_site()}/homework/{code}"

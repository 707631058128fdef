"""A room's address, in a form that another device can use."""

from typing import NamedTuple
from urllib.parse import urlsplit

import segno
from flask import request
from markupsafe import Markup

from service_common.addresses import EVERY_ADDRESS, address, is_this_machine, network_address


class Link(NamedTuple):
    url: str
    only_here: bool  # it can work only on this machine

    @property
    def qr_code(self) -> Markup:
        picture = segno.make(self.url, micro=False).svg_inline(omitsize=True, light="#fff")
        return Markup(picture)  # it holds paths only, and none of the address's text


def link_to(path: str) -> Link:
    site = request.host_url.rstrip("/")
    if not is_this_machine(urlsplit(site).hostname or ""):
        return Link(site + path, only_here=False)
    # Opened as localhost, though other devices are let in. In a container the caller is not
    # this machine, and the container's own address would be of no use.
    is_open = request.environ.get("SERVER_NAME") in EVERY_ADDRESS
    if is_open and is_this_machine(request.remote_addr or "") and (host := network_address()):
        return Link(address(host, int(request.environ["SERVER_PORT"])) + path, only_here=False)
    return Link(site + path, only_here=True)

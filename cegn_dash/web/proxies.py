"""The browser's address and scheme, as a reverse proxy reports them."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request
from werkzeug.middleware.proxy_fix import ProxyFix

from cegn_dash.settings import Settings


def behind_proxies(app: WSGIApplication, settings: Settings) -> WSGIApplication:
    """Return the application with `request.remote_addr` and `request.scheme` as the browser's.

    The address is believed only from a trusted proxy. The scheme is believed from any peer: a false
    one harms only its sender, and a proxy that nobody listed must still get a Secure cookie.
    """
    trusted, other = ProxyFix(app, x_for=1, x_proto=1), ProxyFix(app, x_for=0, x_proto=1)

    def dispatch(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if addresses := environ.get("HTTP_X_FORWARDED_FOR"):
            # To ProxyFix, a browser's unclosed quote would swallow the address that a proxy adds.
            environ["HTTP_X_FORWARDED_FOR"] = addresses.replace('"', "")
        fixed = trusted if settings.trusts(environ.get("REMOTE_ADDR")) else other
        return fixed(environ, start_response)

    return dispatch


def peer_address() -> str | None:
    """Return the address at the other end of the connection, whatever the headers say."""
    address: str | None = request.environ.get("werkzeug.proxy_fix.orig", request.environ).get(
        "REMOTE_ADDR"
    )
    return address

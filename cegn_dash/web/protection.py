"""Checks and headers that keep other web pages from the server, and its pages from other hosts."""

from urllib.parse import urlsplit

from flask import Flask, Response, request

from cegn_dash.model.limits import FILE_BYTES
from cegn_dash.settings import is_loopback
from cegn_dash.web.proxies import peer_address
from cegn_dash.workspace.workspace import OPEN_SERVER, Workspace

# Dash and Plotly need inline scripts and styles. What matters here is that nothing leaves 'self'.
_POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; connect-src 'self' data: blob:; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'self'; object-src 'none'"
)
_CALLBACK_BYTES = 8 << 20


def protect(server: Flask, workspace: Workspace) -> None:
    """Check Host and Origin on every request, and add the headers that browsers enforce."""

    @server.before_request
    def check() -> Response | None:
        request.max_content_length = FILE_BYTES if request.method == "PUT" else _CALLBACK_BYTES
        if workspace.single_user and not _is_local():
            return _refusal(f"This server answers only to localhost. {OPEN_SERVER}")
        origin = request.headers.get("Origin")
        foreign = origin is not None and urlsplit(origin).netloc != request.host
        embedded = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and (
            request.method != "GET" or request.headers.get("Sec-Fetch-Dest") != "document"
        )
        return _refusal("Other web pages may not use this server.") if foreign or embedded else None

    @server.after_request
    def harden(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        if request.blueprint:
            response.headers["Cache-Control"] = "no-store"
        return response


def _is_local() -> bool:
    """Tell whether a request comes straight from this machine, and is meant for it.

    A page that points its own name at 127.0.0.1 still sends that name as Host, and a proxy
    announces itself. Gunicorn names the address that it is bound to, whatever the settings say.
    """
    bound = request.environ["SERVER_NAME"] if "gunicorn.socket" in request.environ else "localhost"
    proxied = any(name in request.headers for name in ("X-Forwarded-For", "X-Real-IP", "Forwarded"))
    hosts = (urlsplit(f"//{request.host}").hostname or "", peer_address() or "", bound)
    return all(map(is_loopback, hosts)) and not proxied


def _refusal(message: str) -> Response:
    return Response(message, 403, mimetype="text/plain")

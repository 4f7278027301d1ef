"""Signing in and out, and following a read-only link."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from flask import Blueprint, Flask, redirect, render_template, request, session
from flask.sessions import SecureCookieSessionInterface
from flask_login import LoginManager, UserMixin, login_user, logout_user
from werkzeug import Response

from cegn_dash.storage.schema import Sharing
from cegn_dash.web.attempts import Attempt
from cegn_dash.web.guard import audit, url, workspace
from cegn_dash.workspace.access.accounts import user_name
from cegn_dash.workspace.projects.project import NoSuchProject
from cegn_dash.workspace.workspace import Workspace

_MOST_LINKS = 30

login = Blueprint("login", __name__)


@dataclass
class _User(UserMixin):  # type: ignore[misc]
    name: str
    id: str


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        """Tell whether to mark the cookie Secure: one set over TLS is never sent without it."""
        return request.is_secure


def add_sessions(server: Flask, space: Workspace) -> None:
    """Keep who is signed in within a signed cookie that scripts and other sites cannot use."""
    server.session_interface = _Sessions()
    server.config.update(
        SECRET_KEY=space.secret(),
        SESSION_COOKIE_NAME="cegn",
        SESSION_COOKIE_PATH=space.settings.prefix,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=14),
    )
    manager = LoginManager(server)
    manager.session_protection = None
    manager.user_loader(
        lambda stamp: _User(name, stamp) if (name := space.accounts.with_stamp(stamp)) else None
    )


@login.route("/login", methods=["GET", "POST"])
def sign_in() -> Any:
    """Show the form, or check what was typed into it."""
    if not workspace().has_login:
        return redirect(url())
    if request.method != "POST":
        return _form("", 200)
    request.max_content_length = 10_000
    name, address = user_name(request.form.get("name", "")), (request.remote_addr or "")[:60]
    attempt = Attempt(workspace().private_folder("attempts"), name, address)
    if not attempt.count():
        return _form("Too many attempts. Wait 15 minutes.", 429)
    stamp = workspace().accounts.verify(name, request.form.get("password", ""))
    if stamp is None:
        audit(f"failed to sign in from {address!r}")
        return _form("The name or the password is wrong.", 403)
    attempt.forgive()
    login_user(_User(name, stamp))
    session.permanent = True
    audit("signed in")
    return redirect(url())


@login.post("/logout")
def sign_out() -> Response:
    """End the session, with the links that it had followed."""
    logout_user()
    session.clear()
    return redirect(url())


@login.get("/s/<project_id>/<token>")
def follow_link(project_id: str, token: str) -> Response:
    """Remember a link in the session. It is checked anew on every request, so it can be revoked."""
    try:
        sharing = workspace().project(project_id).read().sharing
    except NoSuchProject:
        sharing = Sharing()
    if not sharing.opens_with(token):
        problem = "This link no longer works. Ask the project's owner for a new one."
        return Response(problem, 404, mimetype="text/plain")
    others = [own for own in session.get("links", []) if own != token]
    session["links"] = [*others, token][-_MOST_LINKS:]
    return redirect(url(f"p/{project_id}/modules"))


def _form(problem: str, status: int) -> tuple[str, int]:
    return render_template("login.html", problem=problem, home=url()), status

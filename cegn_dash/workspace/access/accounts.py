"""Accounts: names with hashed passwords, in users.json."""

import json
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from werkzeug.security import check_password_hash, generate_password_hash

from cegn_dash.model.errors import InputError
from cegn_dash.storage.disk import write_text

SHORTEST_PASSWORD = 10


def user_name(text: str) -> str:
    """Return a name as it is kept: without regard to case."""
    return text.strip().casefold()


@dataclass(frozen=True)
class Accounts:
    """The users of a server, with their hashed passwords.

    Sessions carry their account's stamp, so a new password or a removal ends them all.
    """

    path: Path

    @property
    def in_use(self) -> bool:
        """Whether signing in is required. Removing the last account does not open the server."""
        return self.path.exists()

    def names(self) -> list[str]:
        """Return the users."""
        return sorted(self._read())

    def add(self, name: str, password: str) -> None:
        """Make an account."""
        name = user_name(name)
        if not re.fullmatch(r"\w[\w.@+-]{0,63}", name):
            raise InputError("A user's name has up to 64 letters, digits and the signs . @ + - _")
        with self._edit() as users:
            if name in users:
                raise InputError(f"There is a user '{name}' already.")
            users[name] = _credentials(password)

    def set_password(self, name: str, password: str) -> None:
        """Change a password."""
        with self._edit() as users:
            users[self.existing(name)] = _credentials(password)

    def remove(self, name: str) -> None:
        """Delete an account."""
        with self._edit() as users:
            del users[self.existing(name)]

    def existing(self, name: str) -> str:
        """Return the name of an account that exists."""
        if user_name(name) not in self._read():
            raise InputError(f"There is no user '{name}'.")
        return user_name(name)

    def verify(self, name: str, password: str) -> str | None:
        """Return the account's stamp if the password is right. A wrong name takes as long."""
        account = self._read().get(user_name(name))
        if account is None:
            generate_password_hash(password)
            return None
        return account["stamp"] if check_password_hash(account["hash"], password) else None

    def with_stamp(self, stamp: str) -> str | None:
        """Return the user whose session this is."""
        return next(
            (name for name, account in self._read().items() if account["stamp"] == stamp), None
        )

    def _read(self) -> dict[str, dict[str, str]]:
        users: dict[str, dict[str, str]] = json.loads(self.path.read_bytes()) if self.in_use else {}
        return users

    @contextmanager
    def _edit(self) -> Iterator[dict[str, dict[str, str]]]:
        with FileLock(self.path.with_suffix(".lock")):
            users = self._read()
            yield users
            write_text(self.path, json.dumps(users))


def _credentials(password: str) -> dict[str, str]:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return {"hash": generate_password_hash(password), "stamp": secrets.token_hex(16)}

"""A user without a browser: sends the requests that the dashboard's page would."""

import json
from typing import Any

import requests

from cegn_dash.web import ids


def callback_name(callback: dict[str, Any]) -> str:
    """Name a callback by its first input, as in "poll.n_intervals" or "option.value"."""
    first = callback["inputs"][0]
    component = json.loads(first["id"])["type"] if first["id"].startswith("{") else first["id"]
    return f"{component}.{first['property']}"


class Client:
    """One tab, with its cookies and its address."""

    def __init__(self, url: str, headers: dict[str, str] | None = None) -> None:
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        self.session.headers.update(headers or {})
        self.prefix = "/" + url.split("/", 3)[3]
        self.pathname, self.search = self.prefix, ""
        listed = self.request("GET", "_dash-dependencies").json()
        self.callbacks = [found for found in listed if not found["clientside_function"]]

    def request(self, method: str, path: str, **more: Any) -> requests.Response:
        """Send a request to a path within the application."""
        return self.session.request(method, self.url + path, timeout=300, **more)

    def sign_in(self, name: str, password: str) -> requests.Response:
        """Fill in the form."""
        form = {"name": name, "password": password}
        return self.request("POST", "login", data=form, allow_redirects=False)

    def go(self, project_id: str, screen: str, search: str = "") -> "Client":
        """Change the address, without drawing."""
        self.pathname, self.search = f"{self.prefix}p/{project_id}/{screen}", search
        return self

    def draw(self) -> requests.Response:
        """Ask for the screen at the address."""
        return self.call("url.pathname", self.pathname)

    def press(self, name: str, key: str = "", /, **fields: str) -> requests.Response:
        """Press a button, with some fields filled in."""
        click = {"name": name, "key": key, "pathname": self.pathname, "fields": fields}
        return self.call("press.data", click)

    def choose(self, name: str, value: Any) -> requests.Response:
        """Set an option."""
        return self.call("option.value", value, ids.option(name))

    def start(self, kind: str) -> dict[str, str]:
        """Press a job's button and launch it. Return what was launched."""
        launch: dict[str, str] = self.press("start", kind).json()["sideUpdate"][ids.LAUNCH]["data"]
        self.call("launch.data", launch).raise_for_status()
        return launch

    def call(self, name: str, value: Any, control: ids.Id | None = None) -> requests.Response:
        """Call a callback as if its first input had changed to a value."""
        [callback] = [found for found in self.callbacks if callback_name(found) == name]
        first, *others = callback["inputs"]
        changed = json.dumps(control, sort_keys=True, separators=",:") if control else first["id"]
        body = {
            "output": callback["output"],
            "outputs": _outputs(callback),
            "inputs": [
                first | {"id": control or first["id"], "value": value},
                *(self._filled(other) for other in others),
            ],
            "state": [self._filled(state) for state in callback["state"]],
            "changedPropIds": [f"{changed}.{first['property']}"],
        }
        return self.request("POST", "_dash-update-component", json=body)

    def _filled(self, wanted: dict[str, str]) -> Any:
        if wanted["id"] == ids.URL:
            return wanted | {"value": getattr(self, wanted["property"])}
        return wanted | {"value": None}


def _outputs(callback: dict[str, Any]) -> Any:
    if callback["no_output"]:
        return []
    names = callback["output"].strip(".").split("...")
    outputs = [dict(zip(("id", "property"), name.split("."), strict=True)) for name in names]
    return outputs if callback["output"].startswith("..") else outputs[0]

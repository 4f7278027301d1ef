"""The server's settings. Each is read from an environment variable: CEGN_ and its name."""

from contextlib import suppress
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field

from cegn_dash.model.environment import FromEnvironment


def _networks(text: str) -> str:
    return ",".join(str(ip_network(part.strip(), strict=False)) for part in text.split(","))


def _between_slashes(path: str) -> str:
    return f"/{path.strip('/')}/" if path.strip("/") else "/"


class Settings(FromEnvironment):
    """The server's settings, which docs/deployment.md describes."""

    data_dir: Path = Field(default_factory=lambda: user_data_path("cegn-dash"))
    gene_sets_dir: Path | None = None
    host: str = "127.0.0.1"
    port: int = Field(8050, ge=0, le=65535)
    prefix: Annotated[str, BeforeValidator(_between_slashes)] = Field(
        "/", pattern=r"^/([\w~-]+/)*$"
    )
    demo: bool = False
    user_header: str | None = None
    trusted_proxies: Annotated[str, AfterValidator(_networks)] = "127.0.0.1,::1"
    quota_gb: float = Field(20, gt=0)
    cache_gb: float = Field(20, gt=0)
    memory_gb: float | None = Field(None, gt=0)
    jobs: int = Field(2, ge=1)
    redis_url: str | None = None

    @property
    def address(self) -> str:
        """The host and port, as a URL has them."""
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def trusts(self, address: str | None) -> bool:
        """Tell whether a peer is a proxy whose headers may be believed."""
        with suppress(ValueError):
            return any(
                ip_address(address or "") in ip_network(net)
                for net in self.trusted_proxies.split(",")
            )
        return False


def is_loopback(host: str) -> bool:
    """Tell whether a name or address means this machine alone."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"

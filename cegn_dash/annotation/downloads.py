"""The download of a provider's file: the only contact with an outside host."""

import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import pooch
import requests
from pydantic import Field

from cegn_dash import __version__
from cegn_dash.model.environment import FromEnvironment
from cegn_dash.model.errors import InputError
from cegn_dash.model.progress import Tick

_LONGEST_SECONDS = 3600


class Providers(FromEnvironment):
    """The addresses and limits of downloads, which docs/species.md describes."""

    ncbi_url: str = "https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO"
    go_url: str = "https://current.geneontology.org"
    reactome_url: str = "https://reactome.org/download/current"
    mgi_url: str = "https://www.informatics.jax.org/downloads/reports"
    download_mb: float = Field(1000, gt=0)
    download_timeout: float = Field(60, gt=0)


class NotOffered(InputError):  # noqa: N818
    """The error for a file that its host does not have."""


def download(url: str, target: Path, limits: Providers, tick: Tick) -> None:
    """Write a file, or say plainly why it could not be had."""
    failed = f"{url} could not be downloaded"
    remedy = "Try again later, or add the species from a folder of its files."
    try:
        with target.open("wb") as file, ExitStack() as responses:
            pooch.HTTPDownloader(
                progressbar=_Meter(file, failed, limits.download_mb, tick),
                chunk_size=2**16,
                timeout=limits.download_timeout,
                headers={"User-Agent": f"cegn-dash/{__version__}"},  # GO refuses Python's own.
                hooks={"response": lambda response, **_: responses.enter_context(response)},
            )(url, file, None)
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", None)
        kind = NotOffered if status == 404 else InputError
        raise kind(f"{failed}: the host answered with status {status}. {remedy}") from None
    except requests.RequestException as error:
        if isinstance(error, requests.Timeout) or "timed out" in str(error):
            cause = f"the host was silent for {limits.download_timeout:g} s"
        elif isinstance(error, requests.exceptions.ChunkedEncodingError):
            cause = "it was cut short"
        elif isinstance(error, requests.exceptions.SSLError):
            cause = "no secure connection could be made"
        else:
            cause = "the host could not be reached"
        raise InputError(f"{failed}: {cause}. {remedy}") from None
    tick(1)


@dataclass
class _Meter:
    """The progress bar that pooch feeds. It also stops what is too large or never ends."""

    file: IO[bytes]
    failed: str
    most_mb: float
    tick: Tick
    total: int = 0
    began: float = field(default_factory=time.monotonic)

    def update(self, _size: int) -> None:
        if max(self.file.tell(), self.total) > self.most_mb * 1e6:
            raise InputError(
                f"{self.failed}: it is larger than {self.most_mb:g} MB. "
                "CEGN_DOWNLOAD_MB raises that limit."
            )
        if time.monotonic() - self.began > _LONGEST_SECONDS:
            raise InputError(f"{self.failed}: it had not ended after an hour.")
        self.tick(min(1, self.file.tell() / self.total) if self.total else 0)

    def reset(self) -> None:
        pass

    close = reset

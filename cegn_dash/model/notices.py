"""What a step tells the user without stopping."""

from dataclasses import dataclass
from typing import Literal


class AnalysisWarning(UserWarning):
    """A notice of the level "warning", raised as a Python warning.

    To silence them: `warnings.simplefilter("ignore", cegn.AnalysisWarning)`.
    """


@dataclass(frozen=True)
class Notice:
    """Something that the user should know: a stable code, what happened and what to do about it."""

    code: str
    message: str
    remedy: str = ""
    level: Literal["info", "warning"] = "info"

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}".strip()


@dataclass(frozen=True)
class Dropped:
    """Genes or samples that were left out for one reason."""

    kind: Literal["gene", "sample"]
    set: str
    reason: str
    ids: tuple[str, ...]

"""A user's name and remarks for a module."""

import secrets

from pydantic import BaseModel, ConfigDict, Field


class Note(BaseModel):
    """A name and remarks for a module. They belong to these genes, not to a colour."""

    model_config = ConfigDict(defer_build=True)

    id: str = Field(default_factory=lambda: secrets.token_hex(12), pattern=r"^[0-9a-f]{8,64}$")
    genes: list[str]
    name: str = ""
    text: str = ""
    other_versions: list[str] = []
    """Texts that another editor, or an undo, would otherwise have erased."""

    def keep(self, text: str, successor: str) -> None:
        """Add a text to the other versions, unless its successor or one of them holds it whole."""
        if text.strip() not in successor and text not in self.other_versions:
            self.other_versions = [*self.other_versions, text]

    @property
    def blank(self) -> bool:
        """Whether nothing is written in it."""
        return not (self.name.strip() or self.text.strip() or self.other_versions)

"""Settings that are read from environment variables: CEGN_ and the setting's name."""

from typing import Any, Self

from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from cegn_dash.model.errors import InputError


class FromEnvironment(BaseSettings):
    """A group of settings."""

    model_config = SettingsConfigDict(env_prefix="CEGN_", env_ignore_empty=True, frozen=True)

    @classmethod
    def load(cls, **given: Any) -> Self:
        """Read the environment, with some values given instead."""
        try:
            return cls(**given)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"CEGN_{str(first['loc'][0]).upper()}: {first['msg']}.") from None

"""The dashboard's callbacks. They read their inputs, call the library and return components."""

from dash import Dash

from cegn_dash.settings import Settings

from . import actions, browser, forms, jobs, screen, search, species
from . import sample_pairs as sample_pairs  # Importing it names its buttons.


def register(app: Dash, settings: Settings) -> None:
    """Add every callback to the application."""
    for module in (screen, forms, actions, search, species, browser):
        module.register(app)
    jobs.register(app, settings)

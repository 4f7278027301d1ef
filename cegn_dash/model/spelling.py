"""Messages as the dashboard and the report word them."""

from cegn_dash.model.options import spell_options
from cegn_dash.model.parameters import FIELDS
from cegn_dash.model.reading import READING_FIELDS


def in_words(message: str) -> str:
    """Spell the options in a message by the labels of their controls."""
    fields = FIELDS | READING_FIELDS
    return spell_options(message, fields, lambda name: f"“{fields[name].title}”")

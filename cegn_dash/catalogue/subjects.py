"""What figures, tables and exports are made from, and the refusal of anything else."""

from typing import Any

from cegn_dash.model.errors import InputError

SUBJECTS = {
    "result": "An analysis.",
    "data": "An analysis, or what `prepare` returns.",
    "study": "The study that it was read as.",
    "scan": "What `scan_powers` returns, or an analysis that chose β itself.",
    "first": "An analysis.",
    "second": "Another analysis of the same genes.",
}


def check_subjects(kind: Any, **given: object) -> None:
    """Refuse arguments, named as in `SUBJECTS`, that are not of a type or a union of types."""
    for name, value in given.items():
        if not isinstance(value, kind):
            wanted = SUBJECTS[name][0].lower() + SUBJECTS[name][1:]
            raise InputError(f"`{name}` is a {type(value).__name__}. Give {wanted}")

"""The options that name sets, as sets are renamed or leave."""

from typing import Any

from cegn_dash.model.options import as_mapping
from cegn_dash.storage.schema import Setup

_NAMING_SETS = ("use_set", "reference_set", "exclusive_to", "set_settings", "power")


def follow_sets(before: Setup, setup: Setup) -> None:
    """Give a renamed set its choices, and take those of a set that is gone out of the options."""
    present = {file.id: file.set_name for file in setup.with_role("matrix")}
    now_called = {
        file.set_name: present.get(file.id)
        for file in before.with_role("matrix")
        if file.set_name not in present.values()
    }
    # A transform is that of a matrix, however it is split.
    _rename(setup, ["transform"], now_called)
    if setup.assembly.split_by != before.assembly.split_by:
        for option in _NAMING_SETS:
            if option != "power" or isinstance(setup.options.get(option), dict):
                setup.options.pop(option, None)
        return
    if not now_called or setup.assembly.split_by:
        return
    for file in setup.with_role("assignment"):
        file.set_name = now_called.get(file.set_name) or file.set_name
    _rename(setup, [*_NAMING_SETS, "exclude_sample"], now_called)


def _rename(setup: Setup, options: list[str], now_called: dict[str, str | None]) -> None:
    for option in options:
        if (value := setup.options.pop(option, None)) is not None:
            renamed = _renamed(option, value, now_called)
            if renamed not in (None, [], {}):
                setup.options[option] = renamed


def _renamed(option: str, value: Any, now_called: dict[str, str | None]) -> Any:
    def renamed(text: str) -> str | None:
        if option != "exclude_sample":
            return now_called.get(text, text)
        for name, new in now_called.items():
            if text.startswith(f"{name}="):
                return new and new + text.removeprefix(name)
        return text

    if option in ("power", "transform"):
        value = as_mapping(value)
        if not isinstance(value, dict):
            return value
    if isinstance(value, dict):
        return {renamed(name): own for name, own in value.items() if renamed(name)}
    if isinstance(value, list | tuple):
        return list(filter(None, map(renamed, value)))
    return renamed(value)

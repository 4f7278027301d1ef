"""The options that name sets, as sets are renamed or leave."""

from typing import Any

from cegn_dash.storage.schema import Setup

_NAMING_SETS = ("use_set", "reference_set", "exclusive_to", "set_settings", "power")


def follow_sets(before: Setup, setup: Setup) -> None:
    """Give a renamed set its choices, and take those of a set that is gone out of the options."""
    if setup.assembly.split_by != before.assembly.split_by:
        for option in _NAMING_SETS:
            if option != "power" or isinstance(setup.options.get(option), dict):
                setup.options.pop(option, None)
        return
    present = {file.id: file.set_name for file in setup.with_role("matrix")}
    now_called = {
        file.set_name: present.get(file.id)
        for file in before.with_role("matrix")
        if file.set_name not in present.values()
    }
    if not now_called or setup.assembly.split_by:
        return
    for file in setup.with_role("assignment"):
        file.set_name = now_called.get(file.set_name) or file.set_name
    for option in (*_NAMING_SETS, "exclude_sample"):
        if (value := setup.options.get(option)) is not None:
            setup.options[option] = _renamed(option, value, now_called)
    setup.options = {k: v for k, v in setup.options.items() if v not in (None, [], {})}


def _renamed(option: str, value: Any, now_called: dict[str, str | None]) -> Any:
    def renamed(text: str) -> str | None:
        if option != "exclude_sample":
            return now_called.get(text, text)
        for name, new in now_called.items():
            if text.startswith(f"{name}="):
                return new and new + text.removeprefix(name)
        return text

    if isinstance(value, dict):
        return {renamed(name): own for name, own in value.items() if renamed(name)}
    if isinstance(value, list | tuple):
        return list(filter(None, map(renamed, value)))
    return value if option == "power" else renamed(value)

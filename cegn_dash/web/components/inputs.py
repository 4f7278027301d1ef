"""The inputs that keep what is typed through a redraw. They are drawn by scripts in assets/."""

from typing import Any, ClassVar

from dash.development.base_component import Component


class _Scripted(Component):
    """A component of `window.cegn`, with the props that its subclass lists."""

    _namespace = "cegn"
    _valid_wildcard_attributes: ClassVar[list[str]] = []  # type: ignore[misc]

    def __init__(self, **props: Any) -> None:
        self._type = type(self).__name__
        super().__init__(**props)  # type: ignore[no-untyped-call]


class Field(_Scripted):
    """A line of text that shows `saved`, and sets `typed` on Enter or when it is left.

    With a `step` it is a number, which also applies itself after a pause. With a `name` it sends
    nothing, and the next button reads it. `first` takes the focus in a dialog.
    """

    _prop_names = (
        "id saved typed error label unseen_label description placeholder step name first disabled "
        "style"
    ).split()


class NoteField(_Scripted):
    """A field of a note, which posts each `Draft` to the `url` of its `target`.

    While it is empty it shows its `suggestion`, with a button that takes it.
    """

    _prop_names = "id saved target revision label disabled suggestion".split()


class Search(_Scripted):
    """The search box. It asks for `data` by `searchValue`, and opens something by `value`."""

    _prop_names = "id searchValue value data".split()

"""The card in which samples are paired with the rows of a sheet."""

from collections.abc import Sequence
from weakref import ref

import dash_mantine_components as dmc
from dash import html

from cegn_dash.cache import memoize
from cegn_dash.model.errors import InputError, counted
from cegn_dash.model.keys import digest
from cegn_dash.pipeline.inputs import Reader
from cegn_dash.prep.sample_pairs import Pairing, pair_samples
from cegn_dash.prep.similar_names import SimilarIds
from cegn_dash.web import ids
from cegn_dash.web.components.parts import Node, button, card, hint, row, tool_button
from cegn_dash.web.context import ScreenContext

TITLE = "Matched samples"
_PAGE = 12
_MOST_IDS = 200
"""Of a longer sheet, a list has the ids most like its sample, until the user asks for all."""
_NO_ROW = " "


def pairing_of(reader: Reader) -> Pairing:
    """Return how the sheets of some files meet their samples."""
    sheets = reader.sheets()
    matrices = {f.set_name: reader.matrix(f, sheets) for f in reader.files.with_role("matrix")}
    matched = reader.files.assembly.match_sample
    return memoize(
        ("pairing", *matrices, *map(ref, [*matrices.values(), *sheets]), matched),
        lambda: pair_samples(matrices, sheets, matched),
        lambda pairing: 500 * len(pairing.samples) + sum(60 * s.cells.size for s in sheets),
    )


def proposals_key(pairing: Pairing) -> str:
    """Return a hash of the proposals, so that only those that a page showed are accepted."""
    return digest(pairing.proposed)


def pairs_card(context: ScreenContext) -> Node:
    """Show the samples that have no row, or one of another name, a page at a time."""
    chosen = context.editable and context.record.setup.assembly.match_sample
    forget = tool_button("Forget my pairs", "forget-pairs") if chosen else None
    try:
        pairing = pairing_of(context.reader)
    except InputError:  # Another card says why.
        return card(TITLE, tools=[forget]) if forget else None
    # A sample keeps its place once it is paired, so the list never moves under the pointer.
    open_ones = [s for s in pairing.samples if s in pairing.lacking or s in pairing.given]
    renamed = [s for s, found in pairing.ids.items() if s != found]
    samples = list(dict.fromkeys([*open_ones, *renamed]))
    if not (samples and pairing.sheets):
        return card(TITLE, tools=[forget]) if forget else None
    if not (pairing.lacking or context.text("pairs")):
        about = f"Every sample is settled, {len(samples):,} of them not by the same name."
        review = html.A("Review the pairs", href=context.link(pairs=1), className="tool")
        return card(TITLE, tools=[review, forget], about=about)

    pages = -(-len(samples) // _PAGE)
    page = int(context.number("pairs", 1, 1, pages))
    table = _table(context, pairing, samples[(page - 1) * _PAGE : page * _PAGE])
    accept = None
    if context.editable and pairing.proposed:
        label = f"Accept {counted(len(pairing.proposed), 'proposal')}"
        accept = button(label, "accept-pairs", proposals_key(pairing), variant="filled")
    about = _about(pairing)
    return card(
        TITLE, table, row(accept, *_pages(context, page, pages)), tools=[forget], about=about
    )


def _about(pairing: Pairing) -> str:
    if not (lacking := len(pairing.lacking)):
        return "Every sample is settled. Choose another id to correct a pair."
    sheet, column, *_ = pairing.offers[0]
    return (
        f"No row yet for {counted(lacking, 'sample')}. The ids are from the column '{column}' of "
        f"{sheet.name}. A proposal rests only on the likeness of names, and counts once you accept "
        "it."
    )


def _table(context: ScreenContext, pairing: Pairing, samples: Sequence[str]) -> Node:
    every = pairing.choices
    similar = SimilarIds(every if len(every) > _MOST_IDS else ())
    lines = []
    for sample in samples:
        whole = len(every) <= _MOST_IDS or context.text("pair") == sample
        offered = every if whole else [name for _, name in similar.ranked(sample)[:_MOST_IDS]]
        more = html.A("List all ids", href=context.link(pair=sample), className="tool")
        cells = [sample, _select(context, pairing, sample, offered), _state(pairing, sample)]
        lines.append(html.Tr([*map(html.Td, cells), html.Td(None if whole else more)], key=sample))
    head = html.Tr([html.Th(text) for text in ("Sample", "Id in the sheet", "State", "")])
    return html.Table([html.Thead(head), html.Tbody(lines)], className="plain")


def _select(context: ScreenContext, pairing: Pairing, sample: str, offered: Sequence[str]) -> Node:
    """Offer ids. Only the user's choice is a value: a rule's or a proposed one is a placeholder."""
    given = pairing.given.get(sample)
    value = None if given is None else given[-1] if given else _NO_ROW
    shown = pairing.proposed.get(sample) or pairing.ids.get(sample)
    names = dict.fromkeys(filter(None, [shown, *(given or ()), *offered]))
    return dmc.Select(
        id=ids.option("match_sample", sample),
        data=[{"value": _NO_ROW, "label": "No row"}, *({"value": n, "label": n} for n in names)],
        value=value,
        placeholder=shown or "Choose",
        searchable=True,
        clearable=True,
        limit=_MOST_IDS + 1,
        clearButtonProps={"aria-label": "Clear"},
        size="xs",
        maw=320,
        disabled=not context.editable,
        error=None,
        **{"aria-label": f"Id of {sample}"},
    )


def _state(pairing: Pairing, sample: str) -> str:
    if sample in pairing.proposed:
        return f"Proposed: {pairing.proposed[sample]}"
    if sample in pairing.given:
        gone = pairing.given[sample] and pairing.ids.get(sample) not in pairing.given[sample]
        return "Not in the sheet" if gone else "Chosen"
    return "No row" if sample in pairing.lacking else "Matched by rule"


def _pages(context: ScreenContext, page: int, pages: int) -> list[Node]:
    def link(label: str, to: int) -> Node:
        address = context.link(pairs=to, pair=None)
        return html.A(label, href=address, className="tool") if 1 <= to <= pages else None

    where = hint(f"Page {page:,} of {pages:,}") if pages > 1 else None
    return [link("Previous", page - 1), where, link("Next", page + 1)]

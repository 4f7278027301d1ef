"""The Design panel: subjects, covariates, the order of the sets and survival."""

import dash_mantine_components as dmc
import pandas as pd
from dash import html

from cegn_dash.model.errors import InputError
from cegn_dash.model.spelling import in_words
from cegn_dash.model.study import Prepared
from cegn_dash.model.thresholds import SETS_SHOWN
from cegn_dash.prep.cells import as_levels, is_numeric
from cegn_dash.prep.subjects import NOBODY, possible_subjects, subject_column
from cegn_dash.prep.survival import Outcome, outcomes
from cegn_dash.prep.survival_names import MOST_STATES
from cegn_dash.prep.traits import classify
from cegn_dash.results.design_notices import design_notices
from cegn_dash.results.sample_design import design_of
from cegn_dash.web import ids
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.parts import Node, alert, card, notice_list, picker, row
from cegn_dash.web.context import ScreenContext

_NOTICES = ("design", "survival")


def design_card(context: ScreenContext, prepared: Prepared) -> Node:
    """Show the saved choices, not the result's, so that one that gave no result can be undone."""
    design = design_of(prepared, context.record.setup.parameters)
    sheet = prepared.sheet
    if not len(sheet.columns) and len(prepared.sets) == 1:
        return None
    try:
        design.check()
        said = notice_list(
            notice for notice in design_notices(design) if notice.code.startswith(_NOTICES)
        )
    except InputError as error:
        said = [alert(in_words(str(error)), level="error")]
    return card(
        "Design",
        form(_subjects(context, sheet), _covariates(context, sheet), *_order(context, prepared)),
        *_survival(context, sheet),
        *said,
        about="Every test follows it. A change here rebuilds no network.",
    )


def _subjects(context: ScreenContext, sheet: pd.DataFrame) -> Node:
    chosen, guess = context.record.setup.parameters.design.pair_by, subject_column(sheet, None)
    columns = [*possible_subjects(sheet), *filter(None, [chosen])]
    if not columns:
        return None
    choices = {name: name for name in columns} | {NOBODY: "None: each sample stands alone"}
    found = "None recognised" if guess is None else f"{guess.name} (recognised)"
    return option(context, "pair_by", choices=choices, placeholder=found)


def _covariates(context: ScreenContext, sheet: pd.DataFrame) -> Node:
    usable = [column.name for column in classify(sheet, {}) if column.reason in ("", "dates")]
    choices = dict.fromkeys([*usable, *context.record.setup.parameters.design.adjust_for])
    return option(context, "adjust_for", choices=choices, placeholder="Add") if choices else None


def _order(context: ScreenContext, prepared: Prepared) -> list[Node]:
    """Offer a list for each place but the last. Choosing a set there moves it there."""
    sets = list(prepared.sets)
    return [
        html.Div(
            dmc.Select(
                id=ids.option("set_place", str(at)),
                label=f"Set {at + 1}" if at else "Baseline set",
                data=sets,
                value=name,
                allowDeselect=False,
                size="xs",
                disabled=not context.editable,
                error=None,
            ),
            className="control",
            title="Each set is compared with those before it.",
        )
        for at, name in enumerate(sets[:-1][:SETS_SHOWN])
    ]


def _survival(context: ScreenContext, sheet: pd.DataFrame) -> list[Node]:
    """Offer the event of each outcome, and of one more time that the user picks."""
    declared = context.record.setup.parameters.design.survival
    recognised: dict[str, Outcome] = {found.name: found for found in outcomes(sheet, {})[0]}
    levels = {str(name): sorted(set(as_levels(cells)) - {""}) for name, cells in sheet.items()}
    events = {name: own for name, own in levels.items() if 2 <= len(own) <= MOST_STATES}
    numbers = [name for name in levels if name not in events and is_numeric(sheet[name])]
    times = {name: found.time_column for name, found in recognised.items()}
    for name, text in declared.items():
        named = (time for time in numbers if text.startswith(f"{time},"))
        times[name] = next(named, times.get(name, ""))
    free = [name for name in numbers if name not in {*times, *times.values()}]
    times |= {name: name for name in context.several("time", free)}
    controls = []
    for name, time in times.items():
        choices = {
            f"{time},{event}:{value}": f"{event} is {value}"
            for event, values in events.items()
            for value in values
            if time
        }
        if name in recognised:
            choices["none"] = "Do not test"
        if name in declared:
            choices.setdefault(declared[name], declared[name])
        guess = f"{recognised[name].event_column} (recognised)" if name in recognised else "Choose"
        event = dmc.Select(
            id=ids.option("survival", name),
            label=f"Survival {name}: the event" + f" at {time}" * (time not in ("", name)),
            data=[{"value": value, "label": label} for value, label in choices.items()],
            value=declared.get(name),
            placeholder=guess,
            searchable=True,
            clearable=True,
            clearButtonProps={"aria-label": "Clear"},
            size="xs",
            disabled=not context.editable,
            error=None,
        )
        controls.append(html.Div(event, className="control"))
    can_add = context.editable and events and free
    more = row(picker(context, "time", free, "Add a survival time")) if can_add else None
    return [form(*controls) if controls else None, more]

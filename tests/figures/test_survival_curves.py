import base64
import json

import numpy as np
import pytest

from cegn_dash.charts.survival_curves import survival_curves
from cegn_dash.charts.theme import for_notebook
from cegn_dash.stats.survival import kaplan_meier

TIME, EVENT = np.array([10, 20, 20, 35, 50.0]), np.array([1, 1, 0, 0, 1], bool)
CURVE = kaplan_meier(TIME, EVENT)


def draw(panels, time_title="Days"):
    colors = {group: "#0072b2" for groups in panels.values() for group in groups}
    return survival_curves("curves", "Survival", panels, colors, time_title)


def unpacked(values):
    return np.frombuffer(base64.b64decode(values["bdata"]), values["dtype"])


def at_risk(chart):
    return {a["x"]: int(a["text"]) for a in chart.layout["annotations"] if a["xref"] == "x"}


def test_a_curve_steps_down_from_one_with_a_tick_for_each_censoring():
    steps, ticks = draw({"A": {"low": CURVE}}).traces
    assert steps["line"]["shape"] == "hv"
    assert unpacked(steps["x"]).tolist() == [0, 10, 20, 35, 50]
    np.testing.assert_allclose(unpacked(steps["y"]), [1, 0.8, 0.6, 0.6, 0])
    assert unpacked(ticks["x"]).tolist() == [20, 35]


@pytest.mark.parametrize("unit", [1, 100, 0.001])
def test_the_numbers_at_risk_stand_under_the_ticks(unit):
    chart = draw({"A": {"low": kaplan_meier(TIME / unit, EVENT)}})
    assert list(at_risk(chart).values()) == [5, 5, 4, 2, 1, 1]
    assert list(at_risk(chart)) == chart.layout["xaxis"]["tickvals"]
    np.testing.assert_allclose(list(at_risk(chart)), np.arange(0, 51, 10) / unit)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_each_set_has_a_panel_and_each_group_one_entry_in_the_legend(count):
    chart = draw({f"set {at}": {"low": CURVE, "high": CURVE} for at in range(count)})
    for_notebook(chart)  # Plotly checks the schema.
    assert len({trace["xaxis"] for trace in chart.traces}) == count
    assert [trace["name"] for trace in chart.traces if trace["showlegend"]] == ["low", "high"]
    assert chart.data().columns.tolist() == ["set", "group", *CURVE.columns]
    assert chart.data()["events"].sum() == 2 * count * EVENT.sum()


def test_an_empty_group_has_nobody_at_risk():
    chart = draw({"A": {"low": kaplan_meier(TIME[:0], EVENT[:0])}})
    assert set(at_risk(chart).values()) == {0}
    assert chart.data().empty


def test_a_users_text_is_not_read_as_tags():
    chart = draw({"<i>A": {"<i>low": CURVE}}, "<i>Days")
    assert "<i>" not in json.dumps([chart.traces, chart.layout])

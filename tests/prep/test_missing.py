"""What counts as a missing value of a trait, and what only looks like one."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cegn_dash.prep.cells import as_levels, as_numbers
from cegn_dash.prep.missing import missing_notices, missing_values
from cegn_dash.prep.traits import classify


def column(cells, name="t"):
    return pd.Series(cells.split("|"), dtype=object, name=name)


@pytest.mark.parametrize(
    "mark",
    [
        "'--",
        "Not Reported",
        "[Not Available]",
        "[Discrepancy]",
        "not_done",
        "#DIV/0!",
        "null",
        "n.d.",
        "Unk",
        "not allowed to collect",
        "-666",
    ],
)
def test_a_mark_is_no_category_and_no_remark(mark):
    assert as_levels(column(f"yes|{mark}|no")).tolist() == ["yes", "", "no"]
    sheet = column(f"1|{mark}|2|{mark}|").to_frame()
    assert missing_values(sheet).to_numpy().tolist() == [
        ["t", "numeric", 2, 3, f"{mark} (2), empty (1)"]
    ]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("t", "wt|het|null"),
        ("t", "WT|HET|NULL"),
        ("GSTM1", "present|null"),
        ("genotype", "control|null"),
        ("t", "++|+-|--"),
        ("t", "+|-"),
        ("diet", "ND|HFD|HSD"),
        ("drug", "-|aspirin|statin"),
        ("GSTM1", "positive|null"),
        ("t", "none|mild|not detected|not treated"),
        ("t", "[young]|[aged]"),
    ],
)
def test_a_level_that_looks_like_a_mark_stays(name, cells):
    assert as_levels(column(cells, name)).tolist() == cells.split("|")


@pytest.mark.parametrize("mark", ["-", "ND"])
def test_a_doubtful_mark_is_missing_beside_a_whole_pair(mark):
    assert as_levels(column(f"M|{mark}|F")).tolist() == ["M", "", "F"]


def test_a_databases_null_is_no_genotype():
    assert as_levels(column("wt|ko|NULL", "genotype")).tolist() == ["wt", "ko", ""]


@pytest.mark.parametrize(
    ("code", "others"),
    [
        ("-666", "3|4|15"),
        ("−999", "0|2000|5000"),
        ("-9999.0", "-1.5|0.2|2"),
        ("999", "34|61|90"),
        ("99", "0|1|2"),
    ],
)
def test_a_code_is_missing_with_a_warning(code, others):
    cells = column(f"{code}|{others}")
    np.testing.assert_array_equal(as_numbers(cells), [np.nan, *map(float, others.split("|"))])
    sheet = cells.to_frame()
    notices = missing_notices(sheet, classify(sheet, {}), ())
    assert [n.level for n in notices] == ["info", "warning"]


@pytest.mark.parametrize(
    "cells",
    ["-9999|-20000|-15000", "-999|-400|800", "999|1200|300", "99|61|18", "99|10|15", "-99|-40|35"],
)
def test_a_value_among_its_like_is_no_code(cells):
    assert as_numbers(column(cells)).tolist() == list(map(float, cells.split("|")))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from([-9999, -999, -666, -99, 99, 999, 9999]), st.integers(0, 999))
def test_a_value_drawn_with_the_others_is_never_a_code(value, seed):
    rng = np.random.default_rng(seed)
    drawn = [value, *rng.normal(value * rng.random(), abs(value) / 2, 30).round()]
    assert as_numbers(pd.Series(list(map(str, drawn)), dtype=object)).notna().all()


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("born", "25569|31048|44256", "ignore"),
        ("Collected on", "44256.5|44300.25|44301.1|44302.2|44303.3|44304.4", "ignore"),
        ("DOD", "25569|31048|44256", "ignore"),
        ("RNA extracted", "44200|44210|44256", "ignore"),
        ("born", "1970|1985|2021", "numeric"),
        ("birth_weight", "3700|4100|3900", "numeric"),
        ("age_at_diagnosis", "25569|21048|14256", "numeric"),
        ("days_to_death", "4000|5000|6000", "numeric"),
        ("cells_collected", "25569|31048|44256", "numeric"),
    ],
)
def test_serial_dates_are_not_tested(name, cells, kind):
    assert classify(column(cells, name).to_frame(), {})[0].type == kind

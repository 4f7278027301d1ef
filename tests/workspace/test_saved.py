import numpy as np
import pandas as pd
import pytest

from cegn_dash.export.results_folder import TABLES
from cegn_dash.storage import results
from cegn_dash.workspace.desk import Desk
from cegn_dash.workspace.projects import edits


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"power": "auto", "top_genes": 150, "exclude_sample": ["left_3"]},
        {"use_set": ["left"]},
        {"min_module_size": 500},
        {"exclusive_to": ["left"]},
    ],
    ids=["usual", "scanned and filtered", "one set", "no module", "exclusive"],
)
def test_a_result_comes_back_as_it_was_saved(ready, tmp_path, options):
    edits.set_options(ready, options)
    desk = Desk(ready, ready.read().setup)
    result = desk.analyse(desk.runner())
    results.save_prepared(result.prepared, tmp_path / "values")
    results.save_result(result, tmp_path / "result", "values")

    loaded = results.load_result(tmp_path / "result", results.load_prepared(tmp_path / "values"))
    assert (loaded.parameters, loaded.notices) == (result.parameters, result.notices)
    np.testing.assert_array_equal(loaded.tree, result.tree)
    for name, make in TABLES.items():
        before, after = (pd.DataFrame(make(found)).to_csv() for found in (result, loaded))
        assert after == before, name

import pandas as pd
from playwright.sync_api import expect


def test_proposed_pairs_are_corrected_and_accepted(visit, example_paths, tmp_path):
    ages = [-999, *range(32, 101)]
    sheet = pd.DataFrame({"sample": [f"ctrl {k}" for k in range(1, 71)], "age": ages})
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    user = visit()
    user.new_project(example_paths["Control"], tmp_path / "sheet.csv")
    user.choose("This file is", "Sample sheet", 1)
    user.sees("No row yet for 70 samples")
    user.sees("Proposed: ctrl 1")
    expect(user.page.get_by_role("link", name="Next: Quality")).to_have_count(0)

    user.choose("Id of Control_02", "ctrl 3")
    user.choose("Id of Control_03", "No row")
    user.sees("No row yet for 68 samples")
    user.follow("Next")
    user.sees("Proposed: ctrl 13")
    user.press("Accept 68 proposals")
    user.sees("Every sample is settled")
    user.sees("matched 69 samples by the column 'sample'")
    [age] = user.rows("missing_values")
    assert (age["Known"], age["Read as missing"]) == ("68", "-999 (1), empty (1)")

    user.press("Forget my pairs")
    user.sees("No row yet for 70 samples")

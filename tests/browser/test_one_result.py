"""A screen shows one result, and says what is so."""

import itertools
import re

import pandas as pd
from playwright.sync_api import expect

from cegn_dash.workspace.projects import edits
from tests.editing import on_screen, write_note
from tests.small_study import three_modules

_UNUSED = itertools.count()
"""Makes a power whose network is in no store yet."""


def test_the_module_table_follows_a_run_with_fewer_sets(replay, example, library):
    user = replay(example, "modules")
    # A network that the server has built before would follow with no run.
    options = {"use_set": ["Control", "Treated"], "power": 11.25 + user.slow}
    edits.set_options(example, options)
    user.press("Run")
    user.finish()
    expect(user.page.get_by_text("Out of date:")).to_have_count(0)
    user.settle()
    sizes = library(**options).assignment.value_counts().drop("grey")
    assert {row["Module"]: int(row["Genes"]) for row in user.rows("modules")} == sizes.to_dict()


def test_the_line_of_the_cut_is_that_of_the_modules_under_it(replay, example):
    edits.set_options(example, {"power": 4.5})
    user = replay(example, "modules")
    user.drag(user.point("gene-tree", 900, 0.995), user.point("gene-tree", 900, 0.8))
    user.sees("before you changed Power β, Cut height")
    for _ in range(2):
        user.settle()
        assert user.drawn("gene-tree", "layout.shapes[0].y0") == 0.995  # The saved image's source.
        assert user.drawn("gene-tree", "_fullLayout.shapes[0].y0") == 0.995
        if not example.read().up_to_date:
            user.press("Go back to those settings")
    expect(user.field("Cut height")).to_have_value("0.995")


def test_a_cut_during_resampling_says_so_and_leads_back(replay, small, release):
    edits.set_options(small, {"bootstraps": 4, "network_resamples": 0})
    user = replay(small, "stability")
    user.press("Start")
    edits.set_options(small, {"merge_cut_height": 0.7})
    user.sees("The resampling is of the modules from before you changed Merge height")
    expect(user.page.get_by_text("Results appear while it runs")).to_have_count(0)
    user.press("Go back to those modules")
    release()
    user.sees("Shown below: 4 bootstraps")
    assert [row["Genes"] for row in user.rows("stability")] == ["80", "60", "40"]


def test_the_tick_and_the_badge_follow_the_files(replay, example, tmp_path):
    for file in example.read().setup.files[1:]:
        edits.remove_file(example, file.id)
    edits.set_options(example, {"power": 9 + next(_UNUSED)})
    (tmp_path / "broken.csv").write_bytes(b"\x1f\x8b cut short")
    (tmp_path / "own.csv").write_text(three_modules()["left.csv"])
    user = replay(example, "data")
    expect(user.page.locator("header")).to_contain_text("Simulated data")
    for name, state in {"broken.csv": "error", "own.csv": "done"}.items():
        user.upload(tmp_path / name, by=user.page.get_by_role("button", name="Replace"))
        expect(user.page.locator("nav")).to_contain_text(f"Data, {state}")
        expect(user.page.locator("header")).not_to_contain_text("Simulated data")
    user.run()
    expect(user.page.locator("header")).not_to_contain_text(re.compile("simulated", re.I))


def test_a_negative_hub_of_an_unsigned_network_is_in_its_own_module(replay, analysed):
    files = three_modules()
    for name in ("left.csv", "right.csv"):
        lines = [line.split(",") for line in files[name].splitlines()]
        lines[81][1:] = [str(16 - float(value)) for value in lines[81][1:]]
        files[name] = "\n".join(map(",".join, lines))
    project = analysed(
        {name: text.encode() for name, text in files.items()}, power=6, network_type="unsigned"
    )
    user = replay(project, "module?module=blue&gene=B80")
    user.sees(
        re.compile(r"is in blue. Its highest \|kME\| is in left: blue \(-0.\d+\); right: blue")
    )


def test_a_name_is_in_charts_tables_the_search_and_downloads(replay, small):
    write_note(small, "brown", text="Ask Ann")
    user = replay(small, "module?module=blue")
    user.keys("Name", "Lipids")
    user.open("Traits")
    expect(user.plot("module-traits")).to_contain_text("Lipids (blue)")
    user.tab("Effects")
    assert "Lipids (blue)" in [row["Module"] for row in user.rows("traits")]
    user.keys("Find a gene", "B80")
    user.sees("B80 · Lipids (blue)")
    user.enter("Find a gene", "lipids")
    user.is_at("module=blue$")
    user.open("Modules")
    table = pd.read_csv(user.download("This table")).set_index("color")
    assert (table.loc["blue", "module_name"], table.loc["brown", "notes"]) == ("Lipids", "Ask Ann")
    assert on_screen(small).names == {"blue": "Lipids"}

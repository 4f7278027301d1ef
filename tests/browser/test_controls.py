"""A control does what it says, once."""

import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from cegn_dash.storage.schema import Record
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits, named_analyses
from tests.editing import on_screen, work
from tests.small_study import three_modules


@pytest.fixture
def frames():
    return {
        name[:-4]: pd.read_csv(io.StringIO(text), index_col=0)
        for name, text in three_modules().items()
    }


@pytest.fixture
def empty(workspace):
    return workspace.create(Record(name="Empty"))


@pytest.fixture
def saved(tmp_path):
    def save(name, frame, **how):
        frame.to_csv(tmp_path / name, **how)
        return tmp_path / name

    return save


def roles(user):
    return [field.input_value() for field in user.field("This file is").all()]


def test_every_way_to_start_works_after_a_cancel(replay, small, release):
    user = replay(small, "stability")
    for button in ("Start", "Start", "Try again", "Run", "Try again"):
        if button == "Run":
            edits.set_options(small, {"power": 5.5})
            user.reload()
        before = small.read().job
        user.press(button)
        user.press("Cancel")
        user.sees("The job was cancelled")
        assert small.read().job != before


def test_a_later_upload_leaves_the_roles_of_earlier_files(replay, empty, frames, saved, tmp_path):
    genes = frames["left"].index
    lines = ["\t".join([f"term{at}", "about", *genes[at : at + 40]]) for at in range(5)]
    (tmp_path / "terms.gmt").write_text("\n".join(lines))
    user = replay(empty, "data")
    for path in (
        saved("rows.csv", frames["left"]),
        saved("columns.csv", frames["right"].T.rename_axis("sample")),
        tmp_path / "terms.gmt",
    ):
        user.upload(path)
    assert roles(user) == ["Expression matrix", "Expression matrix", "Gene sets"]
    user.run()
    assert [row["Genes"] for row in user.rows("modules")] == ["80", "60", "40"]


def test_a_renamed_set_leaves_the_ticks(replay, example):
    user = replay(example, "data")
    user.page.get_by_role("checkbox", name="Recovery").click()
    user.keys("Name of the set", "Sham")
    user.page.get_by_role("checkbox", name="Treated").click()
    expect(user.page.get_by_role("checkbox", name="Sham")).to_be_checked()
    user.settle()
    assert example.read().setup.options["use_set"] == ["Sham"]
    expect(user.page.get_by_role("checkbox", name="Sham")).to_be_checked()
    expect(user.page.get_by_role("checkbox", name="Recovery")).not_to_be_checked()


def test_an_outlier_leaves_its_own_tissue_or_all(replay, analysed, frames):
    animals = [f"mouse{at}" for at in range(60)]
    liver, fat = (frames[name].set_axis(animals, axis=1) for name in ("left", "right"))
    liver += np.linspace(0, 6, 180)[:, None]
    liver[["mouse3", "mouse4"]] = np.random.default_rng(1).normal(11, 2, (180, 2))
    project = analysed(
        {"Liver.csv": liver.to_csv().encode(), "Fat.csv": fat.to_csv().encode()}, power=12
    )
    user = replay(project, "quality")
    for button, counts in {
        "mouse3 from Liver": ("59", "60"),
        "mouse4 from all sets": ("58", "59"),
    }.items():
        user.press(f"Exclude {button}")
        for name, count in zip(("Liver", "Fat"), counts, strict=True):
            expect(user.stat(f"Samples in {name}")).to_have_text(count)


def test_worksheets_samples_and_corrections_become_what_they_are(
    replay, empty, frames, saved, tmp_path
):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="xlsxwriter") as book:
        for title, name in {"Liver": "left", "Fat": "right"}.items():
            frames[name].to_excel(book, sheet_name=title)
    counts = (2 ** frames["left"].iloc[:, :12]).round().astype(int).add_prefix("new ")
    user = replay(empty, "data")
    user.upload(tmp_path / "book.xlsx")
    user.upload(tmp_path / "book.xlsx")
    user.sees("book.xlsx is in the project already")
    user.upload(
        *(saved(f"{name}.txt", own, sep="\t", header=False) for name, own in counts.items())
    )
    boxes = user.page.locator(".ticks label")
    expect(boxes).to_have_text(
        ["Liver (60 samples)", "Fat (60 samples)", "12 samples (12 samples)"]
    )
    user.upload(
        saved("fixed.csv", counts.iloc[:, :11]),
        by=user.page.get_by_role("button", name="Replace").last,
    )
    expect(boxes.last).to_have_text("12 samples (11 samples)")


def test_a_double_click_acts_once(replay, workspace, small):
    before, user = len(list(workspace.projects())), replay()
    user.page.get_by_role("button", name="New project").dblclick(delay=60 * user.slow)
    user.is_at("/data$")
    assert len(list(workspace.projects())) == before + 1
    user = replay(small, "analyses")
    user.keys("Name of the analysis", "Usual one")
    user.page.get_by_role("button", name="Save the present analysis").dblclick()
    expect(user.page.locator(".list strong")).to_have_text("Usual one")
    expect(user.page.locator(".mantine-Notification-root")).to_have_count(0)


def test_what_differs_has_an_automatic_power(replay, workspace, analysed, frames):
    project = analysed({f"{name}.csv": frame.to_csv().encode() for name, frame in frames.items()})
    named_analyses.save(project, project.read().current.result, "Signed")
    first = on_screen(project).powers["left"]
    work(workspace, project, network_type="unsigned")
    powers = [f"{power:g} (automatic)" for power in (first, on_screen(project).powers["left"])]
    line = replay(project, "analyses").page.locator(".plain tr", has_text="Power β")
    expect(line.locator("td")).to_have_text(["Power β", *powers])


def test_cells_and_bars_lead_to_what_they_show(replay, example):
    result = on_screen(example)
    first = result.networks.ordered_colors[0]
    user = replay(example, "traits?panel=groups")
    user.click_point("eigengene-groups", 0, 0)
    expect(user.plot("module-groups")).to_contain_text(first)

    user = replay(example, "traits?show=glucose")
    user.click_point("module-traits", 0, 0)
    user.follow(f"Open {first}")
    user.sees(f"Gene significance for glucose against kME in {first}")

    user = replay(example, "networks?nodes=weight&sets=Control&sets=Treated")
    place = result.comparisons.as_nodes(result.networks, ["weight"]).ordered_colors.index("weight")
    numbers = pd.read_csv(user.download("CSV"))
    assert {"preservation", "C", "D"} <= set(numbers["measure"])
    user.click_point("eigengene-networks", place, 0.3, ("2", "2"))
    user.is_at(r"traits\?show=weight$")

    user = replay(example, "module?module=blue&panel=function")
    assert user.rows("terms")[0]["Term"] in set(pd.read_csv(user.download("This table"))["term"])


def test_hubs_names_and_samples_can_be_seen(replay, analysed, example, frames):
    user = replay(example, "module")
    expect(user.page.locator("#grid-genes .ag-row[row-index='9']").last).to_be_in_viewport()
    user.page.set_viewport_size({"width": 375, "height": 667})
    for part in (".name", ".badge"):
        expect(user.page.locator(f"#title {part}")).to_be_in_viewport(ratio=1)
    for screen in ("Modules", "Traits", "Module"):
        user.open(screen)
        assert user.page.evaluate("document.documentElement.scrollWidth") == 375, screen

    paths = frames["left"].rename(
        columns=lambda name: f"/home/lab/project/mapping/{name}/{name}.bam"
    )
    project = analysed({"counts.txt": paths.to_csv(sep="\t").encode()}, power=12)
    assert jobs.current(project, project.read()).status == "done"
    heading = replay(project, "data").page.locator(".preview th.sample").nth(3)
    expect(heading).to_have_text("sample…/left_3/left_3.bam")

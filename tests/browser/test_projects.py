from playwright.sync_api import expect

from cegn_dash.simulation.example import example_tables

MARKUP = "<img src=x><b>bold"


def save_as(user, name):
    user.field("Name of the analysis").fill(name)
    user.press("Save the present analysis")


def entry(user, name):
    return user.page.locator(".list li", has=user.page.get_by_text(name, exact=True))


def test_analyses_are_saved_compared_opened_renamed_and_deleted(visit, example, library):
    user = visit(example, "analyses")
    save_as(user, "Usual")
    user.sees("Nothing to compare yet")
    user.open("Modules")
    user.type("Minimum module size", 100)
    user.open("Analyses")
    save_as(user, "Usual")
    user.sees("a name that no other has")
    save_as(user, "Large")

    counts = [str(len(found.colors)) for found in (library(), library(min_module_size=100))]
    settings = ["Minimum module size", "30", "100", "Modules", *counts]
    expect(user.page.locator(".plain td")).to_have_text(settings)
    expect(user.plot("analyses-overlap")).to_be_visible()

    user.press("Open")
    expect(entry(user, "Usual")).to_contain_text("on screen")
    user.follow("Rename")
    user.field("Name").fill("First")
    user.field("Name").press("Enter")
    expect(entry(user, "First")).to_be_visible()
    entry(user, "Large").get_by_role("link", name="Delete").click()
    user.press("Delete the analysis")
    expect(user.page.locator(".list strong")).to_have_text(["First"])
    user.open("Modules")
    expect(user.field("Minimum module size")).to_have_value("30")


def test_projects_are_renamed_duplicated_and_deleted(visit, example, library):
    other_tab = visit(example, "analyses")
    user = visit()
    user.page.locator(f'a[href$="rename={example.id}"]').click()
    user.field("Name").fill("Mice")
    user.press("Rename")
    entry(user, "Mice").get_by_role("button", name="Duplicate").click()
    expect(entry(user, "Mice (copy)")).to_be_visible()

    entry(user, "Mice").get_by_role("link", name="Delete").click()
    user.press("Close")
    entry(user, "Mice").get_by_role("link", name="Delete").click()
    user.press("Delete for good")
    expect(entry(user, "Mice")).to_have_count(0)
    other_tab.sees("It may have been deleted")
    user.follow("Mice (copy)")
    expect(user.stat("Modules")).to_have_text(str(len(library().colors)))


def test_two_tabs_keep_each_others_changes(visit, example, library):
    first, second = visit(example, "modules"), visit(example, "modules")
    first.type("Cut height", 0.9)
    expect(second.field("Cut height")).to_have_value("0.9")
    second.type("Minimum module size", 100)
    expect(first.field("Minimum module size")).to_have_value("100")
    grey = (library(cut_height=0.9, min_module_size=100).labels == 0).sum()
    for user in (first, second):
        expect(user.stat("Grey")).to_have_text(f"{grey:,}")


def test_names_with_markup_stay_text(visit, analysed):
    sets, sheet = example_tables()
    matrix = sets["Control"][:600].rename(index=lambda gene: f"{gene}{MARKUP}")
    sheet = sheet[["sample", "weight"]].rename(columns={"weight": f"weight{MARKUP}"})
    files = {f"{MARKUP}.csv": matrix.to_csv(), "samples.csv": sheet.to_csv(index=False)}
    project = analysed({name: text.encode() for name, text in files.items()}, power=12)
    user = visit(project, "module")
    user.type("Name", MARKUP)
    expect(user.page.locator("h1")).to_contain_text(MARKUP)
    for screen in ("Data", "Quality", "Modules", "Eigengene networks", "Traits", "Module"):
        user.open(screen)
        expect(user.page.locator("#screen")).to_contain_text(MARKUP)
        expect(user.page.locator("#screen :is(img[src=x], b)")).to_have_count(0)
    user.tab("Traits")
    expect(user.plot("gene-significance")).to_contain_text(f"weight{MARKUP}")

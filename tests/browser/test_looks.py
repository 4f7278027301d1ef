import re
import struct
from importlib.resources import files

from playwright.sync_api import expect

from cegn_dash.web.navigation import SCREENS

# The theme is set on the page's root, where the switch sets it, so one walk serves both.
_VIOLATIONS = """async (theme) => {
    document.documentElement.dataset.mantineColorScheme = theme;
    const fading = document.getAnimations().filter((found) => found instanceof CSSTransition);
    fading.forEach((transition) => transition.finish());
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${theme}, ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""


def every_view(user):
    """Open each screen and each of its tabs, yielding their names."""
    for screen in SCREENS.values():
        (user.open if screen.listed else user.follow)(screen.title)
        yield screen.title
        tabs = user.page.get_by_role("radiogroup", name="What to show").locator("label")
        for tab in tabs.all_inner_texts()[1:]:
            user.tab(tab)
            yield f"{screen.title}: {tab}"
    user.open("Modules")
    user.follow("weight")
    yield "A dialog"
    user.press("Close")
    user.follow("cegn-dash")
    yield "Home"


def test_every_view_is_accessible_in_both_themes_and_fits_the_window(visit, example):
    user = visit(example, "modules")
    user.page.evaluate((files("axe_playwright_python") / "axe.min.js").read_text("utf-8"))
    user.open("Analyses")
    user.field("Name of the analysis").fill("Usual")
    user.press("Save the present analysis")
    user.open("Modules")
    user.type("Minimum module size", 100)
    faults = []
    for view in every_view(user):
        for theme in ("dark", "light"):
            faults += [f"{view}, {found}" for found in user.page.evaluate(_VIOLATIONS, theme)]
        if user.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append(f"{view} is wider than the window")
    assert not faults, "\n".join(faults)


def test_the_theme_lasts_and_saved_charts_stay_white(visit, example):
    user = visit(example, "networks")
    light_ink = user.drawn("eigengene-networks", "_fullLayout.font.color")
    user.press("Switch between light and dark")
    user.reload()
    expect(user.page.locator("html")).to_have_attribute("data-mantine-color-scheme", "dark")
    assert user.drawn("eigengene-networks", "_fullLayout.font.color") != light_ink

    svg = user.download("SVG", "button").read_text("utf-8")
    assert "fill: rgb(255, 255, 255)" in re.search("<rect[^>]*>", svg)[0]
    assert "turquoise" in svg
    assert "<image" not in svg  # Cells are shapes, which stay sharp at any size.
    [width] = struct.unpack(">I", user.download("PNG", "button").read_bytes()[16:20])
    assert width >= 7 * 300  # A page's width at 300 dots an inch.


def test_a_chart_wider_than_its_card_says_so(visit, example):
    user = visit(example, "networks")
    cue = user.page.get_by_text("Scroll sideways").first
    expect(cue).to_be_hidden()
    user.page.set_viewport_size({"width": 900, "height": 720})
    expect(cue).to_be_visible()

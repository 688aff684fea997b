import re

import pytest
from playwright.sync_api import expect


def test_the_table_and_the_plot_point_at_each_other(visit):
    tab = visit()
    page = tab.page
    tab.choose("Metric", "manhattan")
    tab.press("Step")
    page.mouse.move(*tab.pixel(8, 3))
    expect(page.locator("#table th.lit")).to_have_text("D (8, 3)")
    page.locator("#table tbody tr").nth(2).hover()
    expect(page.locator("#plot .tip")).to_have_text("C (3, 5)")
    page.locator("#table tbody tr").nth(2).locator("button").first.click()
    tab.says("|3 − 5| + |5 − 9| = 6")
    assert tab.places("links") == [[3, 5], [5, 5], [5, 9]]
    page.keyboard.press("Escape")
    tab.says("nearest center")


def test_the_roulette(visit):
    tab = visit()
    page = tab.page
    tab.choose("Algorithm", "kmeans++")
    tab.press("More settings")
    tab.choose("Start", "place")
    tab.type("A")
    tab.press("Step")
    expect(page.locator("#run-0 .total")).to_have_text("Σ = 188")
    widths = page.locator("#run-0 .segment").evaluate_all(
        "(all) => all.map((s) => s.getBoundingClientRect().width)"
    )
    assert [round(188 * width / sum(widths)) for width in widths] == [4, 10, 61, 113]
    sizes = tab.trace("points")["marker"]["size"][1:]
    assert sizes == sorted(set(sizes))
    tab.press("Step", "Draw again", "Draw again")
    expect(page.locator("#run-0 .needle")).to_have_count(3)
    needle, drawn = (
        page.locator(f"#run-0 {part}").bounding_box()
        for part in (".needle:not(.earlier)", ".drawn")
    )
    assert drawn["x"] <= needle["x"] + needle["width"] / 2 <= drawn["x"] + drawn["width"]
    tab.press("More settings")
    tab.choose("Seeding weight", "plain")
    tab.press("Step")
    expect(page.locator("#run-0 .total")).to_have_text("Σ = 23.603")


def test_a_long_swap_table_pages_and_sorts(visit):
    tab = visit(permissions=["clipboard-read", "clipboard-write"])
    page = tab.page
    tab.choose("Data", "moons")
    tab.tab("Table")
    tab.choose("Algorithm", "pam")
    tab.press("Step", "Step")
    expect(page.locator("#table h3")).to_contain_text("Gain")
    tab.press("Step", "Best first")
    expect(page.locator("#table tbody tr").first.locator(".best")).to_be_visible()
    tab.press("Later rows")
    expect(page.locator("#table .pager")).to_contain_text("21–40 of 298")
    tab.press("Export this table", "Copy as LaTeX")
    expect(page.get_by_role("alert")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()").count(r"\\") == 21


def test_starts_and_choosing_k(visit):
    tab = visit("?lesson=restarts")
    page = tab.page
    expect(page.locator("#starts-chart")).to_contain_text("K-means++: 92% reached the best")
    tab.settle()
    page.locator("#starts-chart .trace").first.locator(".point").last.click(force=True)
    tab.says("chosen at random")
    tab.press("Finish")
    tab.says("converged")
    assert float(tab.cost.inner_text()) > 30_000
    tab.press("Keep the best")
    expect(tab.cost).to_have_text("2799.95")

    tab.tab("Choose k")
    expect(page.locator("#sweep-summary")).to_contain_text("peaks at k = 5")
    tab.press("4")
    tab.says("converged")
    assert len(tab.places("centers")) == 4
    tab.press("Silhouette by point")
    expect(page.locator("#sweep-summary")).to_contain_text("Mean silhouette 0.")
    tab.settle()
    page.locator("#silhouette-chart").hover()
    expect(page.locator("#plot .tip")).to_be_visible()

    tab.choose("Data", "nine-point")
    tab.tab("Starts")
    expect(page.locator("#starts-summary")).to_contain_text("trying every clustering, is 18")


def test_long_work_shows_progress_and_can_be_cancelled(visit, server):
    created = server.call("sessions", {"generator": {"shape": "uniform", "size": 60_000}, "k": 12})
    tab = visit("?share=" + server.call(f"sessions/{created['id']}/share", {})["token"])
    tab.tab("Starts")
    tab.press("Run")
    expect(tab.page.locator("#starts-progress progress[value]")).to_be_visible()
    tab.press("Step")
    tab.says("nearest center")
    tab.page.locator("#starts-progress button").click()
    expect(tab.page.locator("#starts-progress")).to_be_hidden()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_on_any_view(visit, theme):
    tab = visit("?example=nine-point", color_scheme=theme, reduced_motion="reduce")
    page, found = tab.page, {}

    def check(view):
        tab.settle()
        found[view] = tab.violations()

    tab.press("Step", "Step", "Step")
    page.locator("#table td").first.click()
    check("swap table")
    tab.press("Restart")
    for name in ("Steps", "Starts", "Choose k", "Practice"):
        tab.tab(name)
        check(name)
    for presses in (
        ["More settings"],
        ["Menu"],
        ["Share"],
        ["Menu", "Edit as a table"],
        ["Menu", "Recent sessions"],
        ["Menu", "Load data…"],
    ):
        tab.press(*presses)
        if "Load data…" in presses:
            page.fill("#pasted", "name,x,y,kind\na,1,2,u\nb,NA,3,u\nc,4,5,v")
            expect(page.locator("#preview")).to_be_visible()
        check(presses[-1])
        page.keyboard.press("Escape")
    tab.choose("Data", "iris")
    tab.press("Finish")
    tab.tab("Clusters")
    check("classes")
    tab.press("Lessons")
    page.click("[data-lesson=seeding]")
    check("lesson, comparison and roulette")
    assert {view: problems for view, problems in found.items() if problems} == {}


def test_labels_that_were_hidden_come_back(visit):
    tab = visit("?example=nine-point")
    names = tab.page.locator("#plot .textpoint text").filter(has_text=re.compile("^[0-9]$"))
    expect(names).to_have_count(10)
    tab.press(*["Zoom out"] * 9)
    expect(names).not_to_have_count(10)
    tab.press("Fit all points")
    expect(names).to_have_count(10)
    tab.choose("Data", "seven-point")
    tab.press("Step", "Step", "Step", "Restart", "Finish")
    tab.settle()
    costs = tab.page.locator("#curve .textpoint").all_text_contents()
    assert sorted(costs) == ["12", "25", "36", "58"]


@pytest.mark.parametrize("k", ["2", "3", "5"])
def test_the_distance_table_of_a_cloud_fits_its_panel(visit, k):
    tab = visit()
    tab.choose("Data", "blobs")
    tab.tab("Table")
    tab.page.fill("#k-0", k)
    tab.page.keyboard.press("Enter")
    tab.settle()
    tab.press("Step", "Step", "Step")
    expect(tab.page.locator("#table .changed, #table .best").first).to_be_visible()
    tab.settle()
    assert (
        tab.page.locator("#table .scroll").evaluate("(box) => box.scrollWidth - box.clientWidth")
        == 0
    )


def test_a_long_cost_on_the_sweeps_axis_is_whole(visit):
    tab = visit("?shape=uniform&size=300")
    tab.tab("Choose k")
    tab.press("Sweep")
    panel = tab.page.get_by_role("tabpanel", name="Choose k")
    expect(panel.locator(".ytick text").last).to_have_text("400,000")
    edge = panel.locator(".main-svg").first.bounding_box()["x"]
    assert panel.locator(".ytick text").last.bounding_box()["x"] >= edge

"""What the plot's marks and words must make plain."""

from itertools import combinations

from playwright.sync_api import expect

IS_PREPARED = """(xs) => [...document.querySelectorAll("#run-0 .plot:not([id])")]
  .some(({ data }) => `${data?.find(({ name }) => name === "centers").x}` === `${xs}`)"""
BOXES = """(all) => all.filter((text) => text.textContent.trim())
  .map((text) => text.getBoundingClientRect().toJSON())"""


def test_a_mean_and_a_medoid_differ_and_no_name_is_shared(visit):
    tab = visit("?example=nine-point")
    tab.press("Step", "Step")
    medoids = tab.trace("centers")["marker"]
    assert medoids["color"] == "rgba(0,0,0,0)"  # the point shows through
    assert tab.trace("badges")["text"] == ["c₁", "c₂"]
    assert tab.trace("names")["text"] == list("0123456789")
    boxes = tab.page.locator("#plot .textpoint text").evaluate_all(BOXES)
    assert len(boxes) > 12
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert across < 2 or down < a["height"] / 3
    tab.choose("Algorithm", "kmeans")
    assert tab.trace("centers")["marker"]["symbol"] != medoids["symbol"]


def test_an_edit_shows_where_the_center_was_and_how_far_it_went(visit):
    tab = visit("?example=outlier")
    tab.press("Finish")
    tab.type("16.5, 21.5")
    tab.press("Finish")
    tab.says("converged")
    assert tab.places("pulls") == [[1.5, 1.5], [4.5, 5.5]]
    assert tab.trace("remarks")["text"] == ["moved 5"]


def test_a_mean_dragged_away_costs_more_and_goes_back(visit):
    tab = visit()
    tab.press("Finish")
    tab.drag((3, 7), (5, 7), release=False)
    expect(tab.cost).to_have_text("24")  # 12 + 3 points × 2²
    assert tab.places("centers") == [[5, 7], [9, 2]]
    tab.page.mouse.up()
    expect(tab.cost).to_have_text("12")
    assert tab.places("centers") == [[3, 7], [9, 2]]
    assert len(tab.places("points")) == 5


def test_step_and_back_show_a_picture_that_is_already_drawn(visit):
    tab = visit(reduced_motion="reduce")
    page = tab.page
    tab.press("Finish")
    for key, centers in (("PageUp", [3, 9]), ("PageUp", [3, 7]), ("PageDown", [3, 9])):
        tab.settle()
        page.wait_for_function(IS_PREPARED, arg=centers)
        page.evaluate("void (window.before = plot)")
        page.keyboard.press(key)
        assert tab.trace("centers")["x"] == centers
        assert page.evaluate("plot !== before")


def test_a_centers_name_stands_out_from_its_cloud(visit):
    tab = visit("?example=iris")
    tab.press("Finish")
    names, centers = tab.trace("badges")["textfont"], tab.trace("centers")["marker"]
    assert len(set(names["color"])) == 1 < len(set(centers["color"]))
    assert names["color"][0] not in centers["color"]

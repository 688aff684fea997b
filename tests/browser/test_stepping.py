import re

from playwright.sync_api import expect
from pytest import approx

from tests.pages import Tab
from tests.servers import Server

MARKER_MIDDLES = """(markers) => markers.map((marker) => {
  const box = marker.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
})"""


def drawn_centers(tab):
    return tab.page.locator("#plot .tracecenters .point").evaluate_all(MARKER_MIDDLES)


def test_the_seven_point_example(visit):
    tab = visit()
    assert len(set(tab.trace("points")["marker"]["color"])) == 1
    for cost, words in (
        ("58", "A, B → cluster 1"),
        ("36", "(3, 8), (7, 3)"),
        ("25", "Only C"),
        ("12", "(9, 2)"),
    ):
        tab.press("Step")
        tab.says(words)
        expect(tab.cost).to_have_text(cost)
    tab.press("Step")
    tab.says("converged")
    upper, lower = tab.trace("centers")["marker"]["color"]
    assert tab.trace("points")["marker"]["color"] == [upper] * 3 + [lower] * 2
    assert tab.places("trails") == [[5, 9], [3, 8], [3, 7], [5, 3], [7, 3], [9, 2]]
    assert tab.page.evaluate("curve.data[0].y") == [58, 36, 25, 12, 12]
    assert tab.page.evaluate("document.documentElement.scrollHeight") == 720
    tab.press("Restart")
    tab.says("starts from")
    for key, cost in (
        ("PageDown", "58"),
        ("ArrowRight", "36"),
        ("Space", "25"),
        ("PageUp", "36"),
        ("ArrowLeft", "58"),
    ):
        tab.page.keyboard.press(key)
        expect(tab.cost).to_have_text(cost)
    tab.page.focus("#data")
    tab.page.keyboard.press("PageDown")
    expect(tab.cost).to_have_text("36")
    tab.page.fill("#timeline", "3")
    tab.tab("Steps")
    expect(tab.page.locator("#code [aria-current]")).to_have_text(
        "Assign each point to its nearest center"
    )
    expect(tab.page.locator("#distances")).to_have_text("20")
    tab.choose("Speed", "10")
    tab.press("Play")
    tab.says("converged")
    expect(tab.button("Play")).to_be_visible()


def test_the_nine_point_story_and_a_walk_through_its_table(visit):
    tab = visit("?example=nine-point")
    page = tab.page
    tab.press("Step")
    expect(tab.cost).to_have_text("20")
    tab.press("Step")
    tab.says("= 22. That is 2 more than 20, so it is undone. Tutorials stop here")
    tab.press("Step")
    cells = page.locator("#table td")
    expect(cells).to_have_text(
        [*map(str, [26, 18, 18, 32, 18, 31, 32, 28, 26, 34, 34, 26, 32, 28, 22, 22])]
    )
    expect(page.locator("#table .best")).to_have_text("18")

    cells.first.click()
    for key, cost in (
        ("ArrowRight", 18),
        ("ArrowDown", 34),
        *[("ArrowRight", c) for c in (34, 26, 32, 28, 22)],
    ):
        page.keyboard.press(key)
        tab.says(f"= {cost}.")
    assert tab.places("centers") == [[3, 4], [7, 3]]
    expect(tab.cost).to_have_text("20")
    tab.press("Point by point")
    expect(page.locator("#table tfoot")).to_have_text("Σ2022+2")
    tab.press("Apply this swap")
    expect(tab.cost).to_have_text("22")
    tab.press("Undo", "Step")
    expect(tab.cost).to_have_text("18")
    tab.press("Finish")
    tab.says("18 is the optimum")


def test_centers_glide_and_ten_quick_presses_land_on_the_tenth_step(visit, server):
    settings = {"generator": {"shape": "uniform", "size": 90}, "k": 6}
    session = f"sessions/{server.call('sessions', settings)['id']}"
    tab = visit("?share=" + server.call(f"{session}/share", {})["token"])
    tab.page.evaluate("""() => {
      const animate = Element.prototype.animate;
      window.glides = 0;
      Element.prototype.animate = function (...given) {
        glides += this.matches(".point");
        return animate.apply(this, given);
      };
    }""")
    tab.page.evaluate(
        "() => { for (let i = 0; i < 10; i++) document.querySelector('#step').click(); }"
    )
    frame = server.call(f"{session}/step", {"to": 10})["frame"]
    expect(tab.status).to_have_text(frame["sentence"])
    expected = [approx(tab.pixel(*center), abs=1) for center in frame["centers"]]
    assert drawn_centers(tab) == expected
    colours = tab.trace("centers")["marker"]["color"]
    assert tab.trace("points")["marker"]["color"] == [colours[label] for label in frame["labels"]]
    assert tab.page.evaluate("glides") > 0

    tab.page.emulate_media(reduced_motion="reduce")
    tab.page.evaluate("glides = 0")
    tab.press("Back", "Back")
    tab.settle()
    assert tab.page.evaluate("glides") == 0


def test_new_data_during_play_stops_it_and_refits(visit):
    tab = visit()
    tab.choose("Data", "uniform")
    tab.choose("Speed", "10")
    tab.press("Play")
    tab.says("J ")
    tab.choose("Data", "outlier")
    tab.page.wait_for_timeout(400)
    tab.says("starts from 1 center")
    expect(tab.button("Play")).to_be_visible()
    assert tab.places("centers") == [[1, 1]]
    assert tab.page.evaluate("plot.layout.xaxis.range[1] < 4 && !plot.querySelector('image')")


def test_a_reload_resumes_and_a_duplicated_tab_is_its_own_session(visit, server):
    tab = visit("?example=nine-point")
    tab.press("Step", "Step")
    tab.says("= 22")
    tab.page.reload()
    tab.says("= 22")
    with tab.page.expect_popup() as opened:
        tab.page.evaluate("void open(location.href)")  # inherits the storage, as Duplicate does
    twin = Tab(opened.value, server)
    twin.says("= 22")
    twin.press("Finish")
    expect(twin.cost).to_have_text("18")
    tab.page.reload()
    tab.says("= 22")


def test_the_page_outlives_its_server(visit, tmp_path):
    with Server(tmp_path) as server:
        tab = visit(on=server)
        tab.expects_refusals = True
        tab.press("Step")
        tab.settle()
        server.kill()
        tab.press("Step")
        expect(tab.page.get_by_role("alert")).to_contain_text("cannot be reached")
        assert tab.page.locator("#plot .tracepoints .point").count() == 5
        server.start()
        expect(tab.page.locator("#offline")).to_be_hidden()
        expect(tab.cost).to_have_text("36")
        tab.settle()
        tab.page.reload()
        expect(tab.cost).to_have_text("36")


def test_an_edit_that_the_disk_did_not_confirm_is_shown_with_the_warning(visit):
    def made_but_refused(route):
        route.fetch()
        route.fulfill(status=409, json={"error": {"code": "unflushed", "message": "Not flushed"}})

    tab = visit()
    tab.expects_refusals = True
    tab.page.route(re.compile(r"/points\?"), made_but_refused)
    tab.type("9, 9")
    expect(tab.page.get_by_text("Not flushed")).to_be_visible()
    expect(tab.page.locator("#plot .tracepoints .point")).to_have_count(6)


def test_a_large_cloud_is_painted_with_its_regions_and_exported_whole(visit):
    tab = visit()
    tab.choose("Data", "blobs")
    tab.tab("Table")
    tab.press("Size")
    tab.page.get_by_label("Points", exact=True).fill("20000")
    tab.page.keyboard.press("Tab")
    expect(tab.page.locator("#table h3")).to_have_text("20,000 points")
    tab.page.keyboard.press("Escape")
    tab.press("Finish", "Regions")
    expect(tab.page.locator("#plot image")).to_have_count(2)
    colour_at = """async ([x, y]) => {
      const layer = [...plot.querySelectorAll("image")].at(-1), box = layer.getBoundingClientRect();
      await layer.decode();
      const context = new OffscreenCanvas(box.width, box.height).getContext("2d");
      context.drawImage(layer, 0, 0, box.width, box.height);
      const { data } = context.getImageData(x - box.left, y - box.top, 1, 1);
      return `rgb(${data.slice(0, 3).join(", ")})`;
    }"""
    colours = [tab.page.evaluate(colour_at, tab.pixel(*center)) for center in tab.places("centers")]
    assert colours == tab.trace("centers")["marker"]["color"]

    svg = tab.download("Save the plot as SVG").read_text()
    assert len(re.findall(r"<image[^>]+data:image/png", svg)) == 2
    assert "tracecenters" in svg
    assert tab.download("Save the plot as PNG").read_bytes().startswith(b"\x89PNG")

    tab.expects_refusals = True
    tab.choose("Algorithm", "pam")
    tab.press("Use a random sample")
    expect(tab.page.locator("#table h3")).to_have_text("5,000 points")

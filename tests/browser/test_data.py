from playwright.sync_api import expect

HOSTILE = 'name;<i>x</i>;y\n<b>x</b>;1,5;2\n=1+1;NA;3\n"&amp;";4;5\n<img src=x>;8;1\n=2+2;9;9\n'
SEND = """([type, text]) => {
  const data = new DataTransfer();
  if (type === "paste") data.setData("text", text);
  else data.items.add(new File([text], "course.csv"));
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  document.body.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, options));
}"""


def test_a_file_is_previewed_and_its_names_stay_text(visit):
    tab = visit()
    page = tab.page
    tab.menu("Load data…")
    page.set_input_files(
        "#data-file", {"name": "a.csv", "mimeType": "text/csv", "buffer": HOSTILE.encode()}
    )
    expect(page.locator("#loader-summary")).to_have_text("Points: 4. Columns in use: <i>x</i>, y.")
    expect(page.locator("#loader-notes")).to_contain_text("Row 2 (=1+1) is skipped")
    tab.press("Use this data")
    expect(page.locator("#plot .tracenames text")).to_have_text(
        ["<b>x</b>", "&amp;", "<img src=x>", "=2+2"]
    )
    expect(page.locator("#plot .xtitle")).to_have_text("<i>x</i>")
    tab.press("Step")
    tab.says("<b>x</b>")
    assert "\n'=2+2,9.0,9.0," in tab.download("Export points and clusters (CSV)").read_text()

    page.evaluate(SEND, ["drop", HOSTILE])
    page.get_by_label("Use of the column <i>x</i>").select_option("skip")
    expect(page.locator("#loader-summary")).to_have_text("Points: 5. Columns in use: y.")
    tab.press("Use this data")
    tab.settle()
    tab.type("12")
    assert tab.places("points") == [[y, 0] for y in (2, 3, 5, 1, 9, 12)]


def test_pasting_editing_and_a_failed_load(visit):
    tab = visit()
    page = tab.page
    page.evaluate(SEND, ["paste", "A1(2, 10), A2(2, 5), A3(8, 4)"])
    tab.press("Use this data")
    expect(page.locator("#table tbody th")).to_have_text(["A1", "A2", "A3"])
    tab.menu("Edit as a table")
    page.get_by_label("y, row 1").fill("7,5")
    tab.press("Add a row")
    page.get_by_label("x, row 4").fill("1")
    tab.press("Use this data")
    expect(page.get_by_role("alert")).to_contain_text("y")
    page.get_by_label("y, row 4").fill("1")
    tab.press("Use this data")
    assert tab.places("points") == [[2, 7.5], [2, 5], [8, 4], [1, 1]]

    tab.expects_refusals = True
    page.evaluate(SEND, ["paste", "only,words\nin,here"])
    expect(page.locator("#loader-error")).to_be_visible()
    expect(tab.button("Use this data")).to_be_disabled()
    page.keyboard.press("Escape")
    assert len(tab.places("points")) == 4


def test_many_columns_and_matrices_offer_only_what_is_true(visit):
    tab = visit("?example=iris")
    page = tab.page
    for control in ("Regions", "Add"):
        expect(tab.button(control)).to_be_hidden()
    tab.choose("Horizontal axis", "2")
    expect(page.locator("#plot .xtitle")).to_have_text("petal length")
    tab.press("Finish")
    tab.tab("Classes")
    expect(page.locator("#classes h3")).to_contain_text("adjusted Rand index 0.7")

    tab.choose("Data", "five-item")
    expect(page.locator("#run-0 .caveat")).to_contain_text("approximate")
    tab.expects_refusals = True
    tab.choose("Algorithm", "kmeans")
    expect(page.get_by_role("alert")).to_contain_text("needs coordinates to take a mean")
    tab.menu("Edit as a table")
    for cell in ("B, row 1", "A, row 2"):
        page.get_by_label(cell).fill("0.5")
    tab.press("Use this data", "Finish")
    expect(tab.cost).to_have_text("4.5")

"""The page: a step, a glide, a drag and a load, each beside plain Plotly or the display."""

import re
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.timing import ms, report
from tests.pages import TO_PIXEL
from tests.servers import Server, launch

PROBES = (Path(__file__).parent / "probes.js").read_text()
PRESSES = 8
# Notes when the sentence, and then the first plot, are painted.
WATCH_LOAD = """
window.marks = {};
const mark = (name) => name in marks || (marks[name] = 0,
  requestAnimationFrame(() => setTimeout(() => { marks[name] = performance.now(); })));
new MutationObserver(() => {
  if (document.querySelector("[role=status]")?.textContent) mark("sentence");
  if (document.querySelector("#plot .xtick")) mark("plot");
}).observe(document, { childList: true, subtree: true });
"""


def opened(browser, server, **session):
    created = server.call("sessions", session)
    token = server.call(f"sessions/{created['id']}/share", {})["token"]
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(f"{server.url}?share={token}")
    page.wait_for_selector("#plot .xtick")
    page.evaluate(PROBES)
    return page, created["id"]


def steps(browser, server):
    rows, smallest = [], None
    for size, shape in (
        (7, "uniform"),
        (300, "uniform"),
        (3_000, "moons"),
        (30_000, "stretched"),
        (200_000, "rings"),
    ):
        seed = int(time.time()) % 1000
        generator = {"shape": shape, "size": size, "seed": seed}
        data = (
            {"example": "seven-point"}
            if size == 7
            else {"generator": generator, "k": 8, "seed": seed}
        )
        page, session = opened(browser, server, **data)
        count = 5 if size == 7 else PRESSES
        presses = [page.evaluate("probes.press('#step')") for _ in range(count)]
        backs = [page.evaluate("probes.press('#back')")["time"] for _ in range(count)]
        step = median(press["time"] for press in presses) / 1000
        smallest = step if size == 300 else smallest
        if size <= 30_000:
            points = server.call(f"sessions/{session}")["points"]
            peer = (
                median(
                    page.evaluate("probes.newPlot", points) for _ in range(5 if size < 9000 else 2)
                )
                / 1000
            )
            beside = ms(peer), f"{peer / step:.1f}× faster"
        else:
            beside = "", f"{step / smallest:.1f}× the time at 300"
        rate = median(press["rate"] for press in presses if press["rate"])
        name = "seven-point" if size == 7 else f"{size:,}"
        rows.append((name, ms(step), *beside, ms(median(backs) / 1000), f"{rate:.0f} fps"))
        page.close()
    report(
        "Press to painted frame",
        ("Points", "Step", "Plotly.newPlot", "Ratio", "Back", "Glide"),
        rows,
    )


def drag(browser, server):
    rows = []
    for size in (30, 300):
        generator = {"shape": "blobs", "size": size, "seed": int(time.time()) % 1000}
        page, session = opened(browser, server, generator=generator, rival={"algorithm": "pam"})
        page.click("#finish")
        page.wait_for_timeout(900)
        place = server.call(f"sessions/{session}")["points"][0]
        pixel = page.locator("#plot").evaluate(TO_PIXEL, place)
        page.mouse.move(*pixel)
        page.mouse.down()
        result = page.evaluate("probes.drag", pixel)
        rows.append((size, ms(median(result["times"]) / 1000), f"{result['rate']:.0f} fps"))
        page.close()
    report("Dragging a point, K-means beside PAM", ("Points", "Results follow in", "Display"), rows)


def load(browser, server):
    """The peer is the same server's own page with all of kviz taken out."""
    page = browser.new_page()
    bundle = re.search(r"static/\w+/plotly.min.js", page.request.get(server.url).text())[0]
    page.close()
    peer_script = f"""addEventListener("DOMContentLoaded", () => {{
      const plot = Object.assign(document.createElement("div"), {{ id: "plot" }});
      const script = Object.assign(document.createElement("script"), {{ src: "/{bundle}" }});
      script.onload = () => Plotly.newPlot(plot, []);
      document.body.replaceChildren(plot, script);
    }});"""

    def visits(path, script):
        context = browser.new_context(viewport={"width": 1280, "height": 720})
        context.add_init_script(WATCH_LOAD + script)
        marks = []
        for _ in range(3):
            page = context.new_page()
            page.goto(server.url + path)
            page.wait_for_function("() => marks.plot")
            marks.append(page.evaluate("marks"))
            page.wait_for_timeout(300)
            page.close()
        context.close()
        return marks[0], marks[-1]

    rounds = [(visits("", ""), visits("worksheet", peer_script)) for _ in range(5)]
    rows = []
    for visit, name in enumerate(("Cold", "Warm")):
        sentence, plot, peer = (
            median(each[who][visit][mark] for each in rounds) / 1000
            for who, mark in ((0, "sentence"), (0, "plot"), (1, "plot"))
        )
        rows.append((name, ms(sentence), ms(plot), ms(peer), f"{plot / peer:.2f}× the time"))
    report("Page load", ("Cache", "Sentence", "Plot", "Plotly alone", "Ratio"), rows)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        sync_playwright() as driver,
    ):
        browser = launch(driver)
        for benchmark in (steps, drag, load):
            benchmark(browser, server)


if __name__ == "__main__":
    main()

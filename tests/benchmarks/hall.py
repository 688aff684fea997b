"""A lecture hall on loopback: students open a link in a browser, then each steps once a second.

`python -m tests.benchmarks.hall 200` tries one class of that size.
"""

import asyncio
import json
import random
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from statistics import quantiles

import psutil

from kviz.web.serving import allow_open_files
from tests.benchmarks.timing import ms, report
from tests.benchmarks.visit import Browser, Request, record
from tests.servers import Server

FIRST_CLASS = 500
CLASS_INCREASE = 250
LARGEST_CLASS = 3_000
ARRIVAL_SECONDS = 30
FULL_SECONDS = 10
PAGE_TARGET, STEP_TARGET = 1, 0.05
RUNS = {False: "The link's", True: "Their own"}
HEADER = (
    "Run",
    "Students",
    "Page, p95",
    "Step, median",
    "Step, p95",
    "Errors",
    "Server's CPU",
    "Memory",
)


@dataclass
class Outcome:
    pages: list[float] = field(default_factory=list)
    steps: list[float] = field(default_factory=list)
    errors: int = 0
    #: The share of one core that the server used.
    load: float = 0
    memory: int = 0

    def holds(self):
        return not self.errors and p95(self.pages) <= PAGE_TARGET and p95(self.steps) <= STEP_TARGET

    def cells(self):
        times = p95(self.pages), quantiles(self.steps, n=2)[0], p95(self.steps)
        return *map(ms, times), self.errors, f"{self.load:.0%}", f"{self.memory >> 20} MB"


def p95(times):
    return quantiles(times, n=20, method="inclusive")[18]


@contextmanager
def classroom():
    """A new server with a shared link, and a visit to that link."""
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        server.wait_until_warm()
        cloud = {"generator": {"shape": "uniform", "size": 300, "seed": 1}, "k": 6}
        teacher = server.call("sessions", cloud)["id"]
        yield server, record(server.call(f"sessions/{teacher}/share", {})["url"])


async def student(server, visit, arrival, end, outcome, is_own):
    await asyncio.sleep(arrival - time.perf_counter())
    browser = Browser(server.port)
    try:
        await browser.open(visit)
        outcome.pages.append(time.perf_counter() - arrival)
        due = time.perf_counter()
        for press in cycle([None, *visit.presses] if is_own else visit.presses):
            start = time.perf_counter()
            if start > end:
                break
            for request in press or [new_start()]:
                await browser.fetch(request)
            outcome.steps.append(time.perf_counter() - start)
            # Each keeps their own beat. Timed from the last press, all whom one pause of this
            # process had held up would press in the same instant ever after.
            due += 1
            await asyncio.sleep(due - time.perf_counter())
    except (OSError, EOFError, RuntimeError):
        outcome.errors += 1
    finally:
        browser.close()


def new_start():
    """A start of the student's own, so that no two share a cached run."""
    body = json.dumps({"seed": random.randrange(10**9)})
    return Request("/api/sessions/ID/settings?view=page", body)


async def lecture(server, visit, size, is_own, arrival_seconds=ARRIVAL_SECONDS):
    outcome, process, start = Outcome(), psutil.Process(server.process.pid), time.perf_counter()
    arrivals = [start + random.uniform(0, arrival_seconds) for _ in range(size)]
    end = start + arrival_seconds + FULL_SECONDS
    process.cpu_percent()
    await asyncio.gather(*(student(server, visit, time, end, outcome, is_own) for time in arrivals))
    outcome.load, outcome.memory = process.cpu_percent() / 100, process.memory_info().rss
    return outcome


async def costs(server, visit, count=100):
    """The server's own time for a visit and for a step, which a crowded machine hardly changes."""
    process = psutil.Process(server.process.pid)
    browsers = [Browser(server.port) for _ in range(count)]
    clock = [sum(process.cpu_times()[:2])]
    for browser in browsers:
        await browser.open(visit)
    received = browsers[0].received
    clock.append(sum(process.cpu_times()[:2]))
    for browser in browsers:
        for request in [new_start(), *(call for press in visit.presses for call in press)]:
            await browser.fetch(request)
        browser.close()
    clock.append(sum(process.cpu_times()[:2]))
    requests = 1 + len(visit.files) + len(visit.opening)
    return (
        f"A visit is {requests} requests and {received / 1e6:.2f} MB, and takes "
        f"{ms((clock[1] - clock[0]) / count)} of the server's CPU time. "
        f"A step takes {ms((clock[2] - clock[1]) / count / (1 + len(visit.presses)))}."
    )


def main():
    allow_open_files()
    rows = []
    for is_own, run in RUNS.items():
        for size in map(int, sys.argv[1:] or range(FIRST_CLASS, LARGEST_CLASS + 1, CLASS_INCREASE)):
            with classroom() as (server, visit):
                outcome = asyncio.run(lecture(server, visit, size, is_own))
            rows.append((run, size, *outcome.cells()))
            if not outcome.holds():
                break
    report("A full hall", HEADER, rows)
    with classroom() as (server, visit):
        print(asyncio.run(costs(server, visit)))


if __name__ == "__main__":
    main()

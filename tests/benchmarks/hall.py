"""A lecture hall on loopback: students with open connections, each stepping once a second."""

import asyncio
import json
import random
import tempfile
import time
from statistics import quantiles

import psutil

from tests.benchmarks.timing import ms, report
from tests.servers import Server

SECONDS = 8
CLASS = 300
LARGER_CLASSES = (450, 600, 800, 1000, 1300)
TARGET = 0.05


class Connection:
    """The least HTTP that will do, since the students share the machine with the server."""

    async def open(self, server):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", server.port)
        return self

    async def call(self, path, body=None):
        content = b"" if body is None else json.dumps(body).encode()
        head = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        self.writer.write(f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content)
        head = await asyncio.wait_for(self.reader.readuntil(b"\r\n\r\n"), 60)
        length = int(head.lower().split(b"content-length: ")[1].split()[0])
        reply = await self.reader.readexactly(length)
        if head[9:10] != b"2":
            raise RuntimeError(reply)
        return reply

    async def create(self, body):
        return "/api/sessions/" + json.loads(await self.call("/api/sessions?view=page", body))["id"]


async def join(server, token):
    """What a phone with the page's files in its cache asks for."""
    connection = await Connection().open(server)
    await connection.call(f"/?share={token}")
    path = await connection.create({"share": token})
    await connection.call(f"{path}/canvas")
    return connection, path


async def student(connection, path, view, times):
    await asyncio.sleep(random.random())
    for index in range(1, SECONDS + 1):
        start = time.perf_counter()
        await connection.call(f"{path}/step?view={view}", {"to": index})
        times.append(time.perf_counter() - start)
        await asyncio.sleep(max(0, 1 - times[-1]))


async def heavy(server, route, body, **session):
    connection = await Connection().open(server)
    try:
        while True:
            generator = {"shape": "uniform", "size": 5000, "seed": random.randrange(10**6)}
            path = await connection.create({"generator": generator, "k": 8, **session})
            await connection.call(f"{path}/{route}", body)
    finally:
        connection.writer.close()


async def lesson(server, size, *, view="next", with_heavy_work=False):
    """Each student draws a start of their own, so no two share a cached run."""
    teacher = server.call("sessions", {"generator": {"shape": "uniform", "size": 300}, "k": 6})
    token = server.call(f"sessions/{teacher['id']}/share", {})["token"]
    start = time.perf_counter()
    seats = await asyncio.gather(*(join(server, token) for _ in range(size)))
    joining = time.perf_counter() - start
    for connection, path in seats:
        await connection.call(f"{path}/settings?view=none", {"seed": random.randrange(10**6)})

    jobs = (
        [heavy(server, "step", {"by": "end"}, algorithm="pam"), heavy(server, "sweep", None)]
        if with_heavy_work
        else []
    )
    tasks, times = [asyncio.create_task(job) for job in jobs], []
    outcomes = await asyncio.gather(
        *(student(*seat, view, times) for seat in seats), return_exceptions=True
    )
    errors = sum(outcome is not None for outcome in outcomes) + sum(task.done() for task in tasks)
    for task in tasks:
        task.cancel()
    for connection, _ in seats:
        connection.writer.close()
    cuts = quantiles(times, n=20)
    return {"joining": joining, "median": cuts[9], "p95": cuts[18], "errors": errors}


def measured(size, **options):
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        result = asyncio.run(lesson(server, size, **options))
        return result | {"memory": psutil.Process(server.process.pid).memory_info().rss}


def memory():
    """Far more large sessions than the caches hold."""
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        process, rows = psutil.Process(server.process.pid), []
        for number in range(1, 61):
            size, algorithm = (5_000, "pam") if number % 10 == 0 else (200_000, "kmeans")
            generator = {"shape": "uniform", "size": size, "seed": number}
            created = server.call(
                "sessions?view=none", {"generator": generator, "k": 8, "algorithm": algorithm}
            )
            server.call(f"sessions/{created['id']}/step?view=none", {"by": "end"})
            if number % 20 == 0:
                rows.append((number, f"{process.memory_info().rss >> 20} MB"))
    report("Memory after finishing large runs", ("Sessions", "Server"), rows)


def main():
    def row(name, size, result):
        times = (ms(result[key]) for key in ("joining", "median", "p95"))
        return (name, size, *times, result["errors"], f"{result['memory'] >> 20} MB")

    rows = [
        row(name, CLASS, measured(CLASS, **options))
        for name, options in (
            ("Steps as the page makes them", {}),
            ("The same, beside PAM and a sweep", {"with_heavy_work": True}),
            ("Steps as a program makes them", {"view": "full"}),
            ("The same, beside PAM and a sweep", {"view": "full", "with_heavy_work": True}),
        )
    ]
    for size in LARGER_CLASSES:
        result = measured(size)
        rows.append(row("Steps as the page makes them", size, result))
        if result["p95"] > TARGET or result["errors"]:
            break
    header = ("Load", "Students", "All open the link", "Median", "p95", "Errors", "Memory")
    report("A full hall", header, rows)
    memory()


if __name__ == "__main__":
    main()

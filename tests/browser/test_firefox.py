"""A smoke test in a stock Firefox. Playwright cannot drive one, so this speaks WebDriver BiDi."""

import json
import re
import shutil
import subprocess
import time
from contextlib import closing

import pytest
import websocket

from tests.pages import SETTLED, TO_PIXEL

FIREFOX = shutil.which("firefox-esr")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="Debian's firefox-esr is not installed")


class Firefox:
    def __init__(self, connection):
        self.connection, self.errors = connection, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self.connection.recv()))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        return message["result"]

    def value(self, expression):
        wrapped = f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"
        reply = self.send(
            "script.evaluate",
            expression=wrapped,
            target={"context": self.context},
            awaitPromise=True,
        )
        return json.loads(reply["result"]["value"])

    def wait_for(self, selector, text):
        deadline = time.monotonic() + 30
        while text not in (self.value(f"document.querySelector({selector!r})?.textContent") or ""):
            assert time.monotonic() < deadline, f"{selector} never showed {text}"
            time.sleep(0.05)
        self.value(f"({SETTLED})()")

    def act(self, kind, *actions):
        self.send(
            "input.performActions",
            context=self.context,
            actions=[{"type": kind, "id": kind, "actions": actions}],
        )


@pytest.fixture
def firefox(tmp_path):
    command = [FIREFOX, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
            with closing(
                websocket.create_connection(f"{address}/session", 60, suppress_origin=True)
            ) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


def test_stepping_and_adding_a_point(firefox, server):
    firefox.send(
        "browsingContext.navigate", context=firefox.context, url=server.url, wait="complete"
    )
    firefox.wait_for("#plot .tracenames", "ABCDE")
    for cost in ("58", "36", "25", "12"):
        firefox.act("key", {"type": "keyDown", "value": " "}, {"type": "keyUp", "value": " "})
        firefox.wait_for("#cost", cost)
    x, y = map(round, firefox.value(f"({TO_PIXEL})(plot, [8, 7])"))
    press = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
    firefox.act("pointer", {"type": "pointerMove", "x": x, "y": y}, *press)
    firefox.wait_for("#table", "N (8, 7)")
    assert firefox.errors == []

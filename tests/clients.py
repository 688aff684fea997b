"""The HTTP API through Flask's test client, with less typing."""

import io
import json

from kviz.web.config import Config
from kviz.web.factory import create_app


class Client:
    def __init__(self, data_dir, **config):
        self.config = Config(data_dir, **{"public_url": ""} | config)
        self.restart()

    def restart(self):
        """A new app on the same folder, with empty caches."""
        self.app = create_app(self.config)
        self.http = self.app.test_client()

    def create(self, **body):
        return Handle(self, succeeded(self.http.post("/api/sessions", json=body), 201)["id"])

    def open_file(self, content):
        return self.http.post("/api/files", json=content)

    def upload(self, content, **options):
        content = content.encode() if isinstance(content, str) else content
        form = {"file": (io.BytesIO(content), "data"), "options": json.dumps(options)}
        return self.http.post("/api/datasets", data=form)


class Handle:
    def __init__(self, client, session_id):
        self.client, self.id = client, session_id
        self.path = f"/api/sessions/{session_id}"

    def send(self, route, **body):
        return self.client.http.post(f"{self.path}/{route}", json=body)

    def fetch(self, route, **query):
        return self.client.http.get(f"{self.path}/{route}".rstrip("/"), query_string=query)

    def get(self, route="", **query):
        return succeeded(self.fetch(route, **query))

    def post(self, route, **body):
        return succeeded(self.send(route, **body))["frame"]

    def step(self, **body):
        return self.post("step", **body)

    def finish(self):
        return self.step(by="end")

    def frames(self):
        return [self.step(to=index) for index in range(self.finish()["index"] + 1)]

    def texts(self, **query):
        """A table's cells, header first."""
        grid = self.get("table", **query)
        return [[cell["text"] for cell in row] for row in (grid["header"], *grid["rows"])]


def succeeded(reply, status=200):
    assert reply.status_code == status, reply.text
    return reply.json


def refused(reply, status=400):
    assert reply.status_code == status, reply.text
    return reply.json["error"]

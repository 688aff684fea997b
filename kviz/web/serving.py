"""Running the app under waitress, set up for a full lecture hall."""

import gc
import logging
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from kviz import limits
from kviz.api import run

# Enough that the heavy work which the gates admit always leaves some free for steps.
THREADS = 24
# A browser holds up to six connections. On Windows, select() watches at most 512 sockets.
CONNECTIONS = 500 if sys.platform == "win32" else 4_000
# Each turn of waitress's loop visits every open connection. Resting in proportion lets a turn
# serve several requests, and leaves the interpreter to the threads that answer them.
REST_PER_CONNECTION = 2e-5
LONGEST_REST = 0.01


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, backlog=CONNECTIONS)


def serve(app: Flask, listener: socket.socket) -> None:
    """Until interrupted."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    threading.Thread(target=_warm_up, daemon=True).start()
    channels: dict[int, Any] = {}
    create_server(
        app,
        map=channels,
        sockets=[listener],
        threads=THREADS,
        connection_limit=_connections_allowed(),
        backlog=CONNECTIONS,
        channel_request_lookahead=1,  # lets a long job see that its client has gone
        max_request_body_size=2 * limits.MAX_SAVED_BYTES,
        ident="kviz",
    )
    with suppress(KeyboardInterrupt):
        while True:
            wasyncore.loop(timeout=1, use_poll=True, map=channels, count=1)
            time.sleep(min(LONGEST_REST, len(channels) * REST_PER_CONNECTION))


def _warm_up() -> None:
    """SciPy loads on first use, which should not be the first step before a class."""
    list(run(example="seven-point"))
    gc.freeze()  # or each full collection would stall the class to walk the libraries


def _connections_allowed() -> int:
    """Each takes a file descriptor, and macOS starts a process with only 256."""
    if sys.platform == "win32":
        return CONNECTIONS
    import resource

    spare = 4 * THREADS + 32
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = (
        CONNECTIONS + spare if hard == resource.RLIM_INFINITY else min(CONNECTIONS + spare, hard)
    )
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return wanted - spare

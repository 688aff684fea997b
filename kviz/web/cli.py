"""The `kviz` command."""

import argparse
import errno
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlsplit

from kviz.errors import KvizError
from kviz.sessions.store import Store
from kviz.web.addresses import is_loopback, room_addresses
from kviz.web.config import Config
from kviz.web.factory import create_app
from kviz.web.serving import listen, serve

EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def _parser() -> argparse.ArgumentParser:
    defaults = Config()
    parser = argparse.ArgumentParser(
        "kviz", description="Step through K-means, K-means++ and PAM in the browser."
    )
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="0.0.0.0 lets the room connect (default: %(default)s)")
    add("--port", type=int, default=8000, help="0 takes any free port (default: %(default)s)")
    add(
        "--data-dir",
        type=Path,
        default=defaults.data_dir,
        metavar="DIR",
        help="default: %(default)s",
    )
    add("--no-browser", action="store_true", help="do not open the page")
    add("--public-url", default=defaults.public_url, metavar="URL", help="the address for links")
    add(
        "--disk-budget",
        type=int,
        default=defaults.disk_budget_mb,
        metavar="MB",
        help="default: %(default)s",
    )
    prune = parser.add_subparsers(dest="command").add_parser("prune", help="delete old sessions")
    add = prune.add_argument
    add("--data-dir", type=Path, default=argparse.SUPPRESS, metavar="DIR")
    add("--older-than", type=float, default=90, metavar="DAYS", help="default: %(default)s")
    add("--shares", action="store_true", help="delete old shared links too")
    return parser


def main(arguments: list[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    public = urlsplit(options.public_url)
    if options.public_url and not (public.scheme in ("http", "https") and public.hostname):
        parser.error("--public-url must be a whole address, such as https://example.edu/kviz/")
    try:
        if options.command == "prune":
            store = Store(options.data_dir, options.disk_budget)
            deleted = store.prune(options.older_than, shares_too=options.shares)
            print(f"Sessions and links deleted: {deleted}")
        else:
            _run(options)
    except KvizError as error:
        sys.exit(f"kviz: {error}")


def _listener(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            sys.exit(
                f"kviz: port {port} is in use. Stop the other server, or add --port {port + 1}."
            )
        sys.exit(f"kviz: cannot listen on {host}, port {port} ({error}). Check --host and --port.")


def _run(options: argparse.Namespace) -> None:
    listener = _listener(options.host, options.port)
    port = listener.getsockname()[1]

    def url(host: str) -> str:
        return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"

    own = url(EVERY_INTERFACE.get(options.host, options.host))
    if options.public_url:
        room = [options.public_url]
    elif options.host == "0.0.0.0":
        room = [url(address) for address in room_addresses()]
    else:
        room = [] if is_loopback(options.host) or options.host in EVERY_INTERFACE else [own]
    app = create_app(Config(options.data_dir, room[0] if room else "", options.disk_budget))
    print(f"kviz is running at {own} (Ctrl+C stops it)", flush=True)
    if room:
        print(f"For the room: {' or '.join(room)}", flush=True)
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[own], daemon=True).start()
    serve(app, listener)

"""The `kviz` command."""

import argparse
import errno
import math
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kviz.errors import KvizError, NotFoundError
from kviz.sessions.database import FILE_NAME
from kviz.sessions.store import Store
from kviz.web import export_command
from kviz.web.addresses import EVERY_INTERFACE, room_urls, url_of
from kviz.web.config import Config
from kviz.web.factory import create_app
from kviz.web.serving import listen, serve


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
    commands = parser.add_subparsers(dest="command")
    export_command.add_arguments(
        commands.add_parser("export", help="write a page that plays without a server, or slides")
    )
    prune = commands.add_parser("prune", help="delete old sessions and rooms")
    add = prune.add_argument
    add("--data-dir", type=Path, default=argparse.SUPPRESS, metavar="DIR")
    add("--older-than", type=_days, default=90, metavar="DAYS", help="default: %(default)s")
    add("--shares", action="store_true", help="delete old shared links too")
    add("--lectures", action="store_true", help="delete old lectures too")
    return parser


def _days(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (days := float(text)) < math.inf:
            return days
    raise argparse.ArgumentTypeError(f"must be a number of days, 0 or more, not {text}")


def main(arguments: list[str] | None = None) -> None:
    try:
        options = _parser().parse_args(arguments)
        if options.command == "export":
            export_command.export(options)
            return
        config = Config(options.data_dir, options.public_url, options.disk_budget)
        (_prune if options.command == "prune" else _run)(options, config)
    except KvizError as error:
        sys.exit(f"kviz: {error}")


def _prune(options: argparse.Namespace, config: Config) -> None:
    if not (config.data_dir / FILE_NAME).is_file():
        raise NotFoundError("error.nothing_to_prune", path=str(config.data_dir))
    store = Store(config.data_dir, config.disk_budget_mb)
    deleted = store.prune(
        options.older_than, shares_too=options.shares, lectures_too=options.lectures
    )
    kinds = ["sessions", *["links"] * options.shares, *["lectures"] * options.lectures]
    print(f"Deleted {' and '.join(kinds)}: {deleted}")


def _listener(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            sys.exit(
                f"kviz: port {port} is in use. Stop the other server, or add --port {port + 1}."
            )
        sys.exit(f"kviz: cannot listen on {host}, port {port} ({error}). Check --host and --port.")


def _run(options: argparse.Namespace, config: Config) -> None:
    with _listener(options.host, options.port) as listener:
        port = listener.getsockname()[1]
        app = create_app(replace(config, listening=(options.host, port)))
        own = url_of(EVERY_INTERFACE.get(options.host, options.host), port)
        print(f"kviz is running at {own} (Ctrl+C stops it)", flush=True)
        if room := [config.public_url] if config.public_url else room_urls(options.host, port):
            print(f"For the room: {' or '.join(room)}", flush=True)
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=[own], daemon=True).start()
        serve(app, listener)

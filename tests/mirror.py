"""A folder served on loopback, in the place of the download sites."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

SITES = {"FOOTBALL_DATA": "football-data", "FPL_CORE": "fpl-core", "FPL": "fpl"}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def mirror(folder):
    """Yields the settings that point `update` at it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        yield {f"SOCCER_MODEL_{name}_URL": f"{address}/{own}" for name, own in SITES.items()}
        server.shutdown()

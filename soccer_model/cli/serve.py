"""Starts the dashboard."""

import threading
from typing import Annotated

from typer import Option

import soccer_model
from soccer_model import access, paths
from soccer_model.statistics import Subject


def _answer_the_examples() -> None:
    from soccer_model.store.library import DEFAULTS

    teams, players = DEFAULTS[Subject.TEAM], DEFAULTS[Subject.PLAYER]
    str(soccer_model.shots("Manchester United", dataset=teams))
    str(soccer_model.scorers(["Neymar"], dataset=players))


def serve(
    port: Annotated[int | None, Option(help="Default: 8501, or the next free one.")] = None,
    host: Annotated[
        str, Option(help="Any but loopback makes the dashboard read-only.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(help="A name by which a proxy reaches it. Repeat for several.")
    ] = None,
) -> None:
    """Open the dashboard."""
    from streamlit.web import cli

    # The first visitor should not wait for imports, so they happen while the browser starts.
    threading.Thread(target=_answer_the_examples, daemon=True).start()
    flags = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    flags += [f"--server.allowedHosts={name}" for name in access.host_names(host, allow_host or [])]
    if not access.editable(host, {}):
        flags.append("--server.maxUploadSize=1")  # megabytes, the least that it takes
    cli.main(["run", str(paths.APP), *flags], prog_name="streamlit")

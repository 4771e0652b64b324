"""The `soccer-model` command. Each command imports what it needs, so that `--help` is instant."""

import gc
import io
import os
import signal
import sys

import typer

from soccer_model import __version__
from soccer_model.cli import ask, bets, manage, serve
from soccer_model.errors import SoccerModelError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

for command in (
    serve.serve,
    ask.shots,
    ask.match,
    ask.forecast,
    ask.scorers,
    ask.players,
    ask.season,
    bets.sheet,
    bets.value,
    bets.ledger,
    ask.diagnose,
):
    app.command()(command)
for task in (
    manage.check,
    manage.fit,
    manage.refit,
    manage.update,
    manage.backtest,
    manage.track_record,
):
    app.command()(task)
app.command("list")(manage.list_datasets)
app.command()(manage.remove)


@app.callback(invoke_without_command=True)
def start(context: typer.Context, version: bool = typer.Option(False, "--version")) -> None:
    """Bayesian forecasts of football shots and scorers. With no command, opens the dashboard."""
    if version:
        print(__version__)
    elif context.invoked_subcommand is None:
        serve.serve()


def main() -> None:
    # These matrices are small, and the cores are better spent on Stan's chains.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects are made by imports, and searching them for garbage slows the start.
    gc.set_threshold(200_000)
    # Being told to stop then unwinds like Ctrl-C, which ends the samplers and clears their files.
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, signal.default_int_handler)
    # On Windows, redirected output would use a code page that lacks most clubs' letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="soccer-model")
    except SoccerModelError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {error.strerror or error}{f' ({error.filename})' if error.filename else ''}."
        )

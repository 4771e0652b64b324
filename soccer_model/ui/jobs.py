"""Runs fits, updates and backtests in a process of their own, and shows their events."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from soccer_model import access, paths, scratch
from soccer_model.data import uploads
from soccer_model.progress import Caution, Event, Failure, Note, Outcome, Step, decoded
from soccer_model.store import library
from soccer_model.ui import frame
from soccer_model.ui.text import plain, plain_lines

READ_ONLY = (
    "This dashboard is read-only, because it is open to other machines. Run soccer-model on your "
    "own, or ask its operator to set SOCCER_MODEL_EDITABLE=1."
)
_NEXT_PAGES = (
    frame.HOME,
    frame.SHOTS,
    frame.MATCH,
    frame.FIXTURES,
    frame.SCORERS,
    frame.TRACK_RECORD,
)


def editable() -> bool:
    return access.editable(st.get_option("server.address") or "", st.context.headers)


class Job:
    """One of soccer-model's functions, watched from a thread.

    It ends with the server, whose pipe it writes to.
    """

    def __init__(
        self,
        title: str,
        dataset: str,
        function: str,
        arguments: dict[str, Any],
        files: Sequence[UploadedFile],
    ) -> None:
        self.title, self.dataset, self.function = title, dataset, function
        self.events: list[Event] = []
        self.finished = False
        self._cleanup = ExitStack()
        if files:
            folder = self._cleanup.enter_context(scratch.folder())
            saved = uploads.saved([(file.name, file.getvalue()) for file in files], folder)
            arguments = arguments | {"files": [*map(str, saved)]}
        settings = {
            "SOCCER_MODEL_HOME": str(paths.home()),
            "SOCCER_MODEL_CACHE": str(paths.cache()),
        }
        self.process = subprocess.Popen(
            [sys.executable, "-m", "soccer_model.tasks.worker"],
            cwd=paths.PACKAGE.parent,
            env={"OPENBLAS_NUM_THREADS": "1"} | os.environ | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        threading.Thread(target=self._watch, args=([function, arguments],), daemon=True).start()

    def heard[E: Event](self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def _watch(self, request: object) -> None:
        try:
            with self._cleanup, self.process:
                assert self.process.stdin and self.process.stdout
                with self.process.stdin:
                    json.dump(request, self.process.stdin)
                for line in self.process.stdout:
                    self.events.append(decoded(line))
        finally:
            self.finished = True


@st.cache_resource
def _latest() -> list[Job]:
    return []


def busy() -> bool:
    return any(not job.finished for job in _latest())


def start(
    title: str,
    dataset: str,
    function: str,
    arguments: dict[str, Any],
    files: Sequence[UploadedFile] = (),
) -> None:
    if editable() and not busy():
        _latest()[:] = [Job(title, dataset, function, arguments, files)]
    st.rerun()


def forget() -> None:
    _latest()[:] = [job for job in _latest() if not job.finished]


def status(function: str = "", dataset: str = "") -> None:
    """The running job's progress, or how the last one ended, if it is of any that are named."""
    for job in _latest():
        if not job.finished:
            _progress(job)
        elif function in ("", job.function) and dataset in ("", job.dataset):
            _ending(job)


def _ending(job: Job) -> None:
    outcomes, cautions = job.heard(Outcome), job.heard(Caution)
    if not outcomes:
        causes = (failure.text for failure in job.heard(Failure))
        st.error(plain_lines(next(causes, f"{job.title} stopped. Nothing has changed.")))
        return
    said = "\n".join([outcomes[-1].text, *(caution.text for caution in cautions[:20])])
    (st.warning if cautions else st.success)(plain_lines(said))
    with st.expander("What it did"):
        st.text("\n".join(event.text for event in job.events if not isinstance(event, Step)))
    if entry := library.entry(job.dataset):
        with st.container(horizontal=True):
            for page in (page for page in _NEXT_PAGES if page.can_show(entry)):
                frame.link(page, dataset=entry.name)


@st.fragment(run_every=1)
def _progress(job: Job) -> None:
    if job.finished:
        st.rerun()
    step = [Step("Getting ready", 0, 1), *job.heard(Step)][-1]
    with st.container(border=True):
        title = ", ".join(filter(None, [job.title, step.time_left]))
        st.progress(step.share, plain(f"{title}: {step.text}"))
        news = [event.text for event in job.events[-1:] if isinstance(event, Note)]
        st.caption(plain(" ".join([*news, "You can use the other pages meanwhile."])))
        st.button("Cancel", on_click=job.process.terminate)

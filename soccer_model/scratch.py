"""Working folders that do not outlast their work, even if its process is killed."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from soccer_model import paths

_IN_USE = "in-use.lock"


def root() -> Path:
    return paths.cache() / "scratch"


@contextmanager
def folder() -> Iterator[Path]:
    """An empty folder. Those that killed processes left, whose locks died too, are cleared."""
    root().mkdir(parents=True, exist_ok=True)
    with ExitStack() as cleanup:
        with FileLock(f"{root()}.lock"):
            for other in list(root().iterdir()):
                with suppress(Timeout, OSError), FileLock(other / _IN_USE, timeout=0):
                    shutil.rmtree(other, ignore_errors=True)
            own = Path(tempfile.mkdtemp(dir=root()))
            cleanup.callback(shutil.rmtree, own, ignore_errors=True)
            cleanup.enter_context(FileLock(own / _IN_USE, thread_local=False))
        (own / "work").mkdir()
        yield own / "work"

"""What one update leaves in the cache for the next, so that nothing is worked out twice."""

import hashlib
import os
import pickle
import shutil
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from soccer_model import paths

_KEPT_FOR = 60 * 24 * 3600  # seconds


@cache
def _code() -> str:
    """Anything remembered by other code, or under other libraries, may be wrong for this."""
    from importlib.metadata import version

    files = sorted([*paths.PACKAGE.rglob("*.py"), *paths.ROOT.glob("stan/**/*.stan")])
    versions = [version(name).encode() for name in ("numpy", "pandas", "xarray", "pyarrow")]
    return hashlib.sha256(b"".join([*map(Path.read_bytes, files), *versions])).hexdigest()


def fingerprint(*things: object) -> str:
    import joblib

    return str(joblib.hash((_code(), things), "sha1"))


class Memory:
    """Each `slot` holds its latest value, under that value's `key`. Both are fingerprints.

    Without an `owner` it remembers nothing.
    """

    def __init__(self, owner: str | None = None) -> None:
        self._folder = None if owner is None else _folder(owner)

    def has(self, slot: str, key: str = "") -> bool:
        return bool(self._folder and (self._folder / f"{slot}-{key}").exists())

    def get(self, slot: str, key: str = "") -> Any:
        """The value, or None if it is absent or damaged."""
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return self._folder and pickle.loads((self._folder / f"{slot}-{key}").read_bytes())
        return None

    def put(self, slot: str, value: object, key: str = "") -> None:
        """A full disk costs only the time that this would have saved."""
        if self._folder is None:
            return
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            for earlier in list(self._folder.glob(f"{slot}-*")):
                earlier.unlink()
            partial = self._folder / f"{slot}.{os.getpid()}"
            partial.write_bytes(pickle.dumps(value))
            partial.replace(self._folder / f"{slot}-{key}")

    def forget_the_old(self) -> None:
        """Such as the slots of last season's teams, or of an earlier release."""
        with suppress(OSError):
            for path in list(self._folder.iterdir()) if self._folder else ():
                if time.time() - path.stat().st_mtime > _KEPT_FOR:
                    path.unlink()


def _folder(owner: str) -> Path:
    return (
        paths.cache()
        / "updates"
        / hashlib.sha256(f"{paths.home()} {owner}".encode()).hexdigest()[:20]
    )


def forget(owner: str) -> None:
    shutil.rmtree(_folder(owner), ignore_errors=True)

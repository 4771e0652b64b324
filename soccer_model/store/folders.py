"""One dataset on disk: `manifest.json`, and the subfolder that it names.

Saving writes a new subfolder and then swaps the manifest, so a reader or a crash meets either the
old or the new. Nothing is ever deleted that saving does not write.
"""

import gc
import json
import os
import re
import threading
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from soccer_model import paths
from soccer_model.errors import SoccerModelError
from soccer_model.store import manifest as manifests
from soccer_model.store.dataset import Dataset, Files
from soccer_model.store.manifest import FILE_NAME, FORMAT_VERSION

_VERSION = re.compile(r"[0-9a-f]{12}")
_WRITTEN = ("rows/*.parquet", "*/*/*.parquet", "*/*/posterior.nc", FILE_NAME)
_OPEN_LOCK = threading.Lock()


class DamagedDatasetError(SoccerModelError):
    """A dataset whose manifest or files are not as they were saved."""


def _stamp(folder: Path) -> tuple[int, ...]:
    status = (folder / FILE_NAME).stat()
    return status.st_mtime_ns, status.st_size, status.st_ino


@contextmanager
def _reporting_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise DamagedDatasetError(
            f"The dataset {unquote(folder.name)} is damaged ({error}). Fit it again or remove it, "
            "or run update if it was downloaded."
        ) from error


@lru_cache(maxsize=256)
def _manifest(folder: Path, stamp: tuple[int, ...]) -> dict[str, Any]:
    return manifests.parsed((folder / FILE_NAME).read_bytes(), unquote(folder.name))


def _get_dataset(folder: Path) -> Dataset:
    """Return the folder's current version, and release the version that it replaces."""
    stamp = _stamp(folder)
    with _OPEN_LOCK:
        versions = _get_open_versions(folder)
        if stamp not in versions:
            if versions:
                versions.clear()
                gc.collect()  # A dataset and its caches refer to each other.
            versions[stamp] = _load_dataset(folder, stamp)
        return versions[stamp]


@lru_cache(maxsize=6)
def _get_open_versions(folder: Path) -> dict[tuple[int, ...], Dataset]:
    return {}


def _load_dataset(folder: Path, stamp: tuple[int, ...]) -> Dataset:
    manifest = _manifest(folder, stamp)
    files = {path: (folder / manifest["folder"] / path).read_bytes() for path in manifest["files"]}
    for path, checksum in manifest["files"].items():
        if zlib.crc32(files[path]) != checksum:
            raise ValueError(f"{path} has changed")
    return Dataset(unquote(folder.name), manifest, files, folder.parent == paths.SHIPPED)


def read_manifest(folder: Path) -> dict[str, Any]:
    with _reporting_damage(folder):
        return _manifest(folder, _stamp(folder))


def read(folder: Path) -> Dataset:
    with _reporting_damage(folder):
        try:
            return _get_dataset(folder)
        except FileNotFoundError:  # It may have been saved anew while it was being read.
            return _get_dataset(folder)


def write(folder: Path, manifest: dict[str, Any], files: Files) -> Dataset:
    """Save all or nothing. The caller holds the lock."""
    version = folder / uuid.uuid4().hex[:12]
    checksums = {path: zlib.crc32(content) for path, content in sorted(files.items())}
    manifest = manifest | {
        "format_version": FORMAT_VERSION,
        "folder": version.name,
        "files": checksums,
    }
    try:
        for path, content in (files | {FILE_NAME: json.dumps(manifest, indent=1).encode()}).items():
            (version / path).parent.mkdir(parents=True, exist_ok=True)
            with (version / path).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
    except BaseException as error:
        _delete_version(version)
        _delete_if_empty(folder)
        if not isinstance(error, OSError):
            raise
        raise SoccerModelError(
            f"The dataset could not be saved in {folder.parent}: {error.strerror}. Nothing has "
            "changed."
        ) from error
    (version / FILE_NAME).replace(folder / FILE_NAME)
    for stale in set(folder.iterdir()) - {version}:
        _delete_version(stale)
    return read(folder)


def delete(folder: Path) -> None:
    """The caller holds the lock. Of a link, only the link goes."""
    if folder.is_symlink():
        folder.unlink()
        return
    (folder / FILE_NAME).unlink()
    for version in list(folder.iterdir()):
        _delete_version(version)
    _delete_if_empty(folder)


def _delete_version(version: Path) -> None:
    if not _VERSION.fullmatch(version.name) or not version.is_dir():
        return
    if version.is_symlink():
        version.unlink()
        return
    inside = version.resolve()
    for file in [file for pattern in _WRITTEN for file in inside.glob(pattern)]:
        if file.parent.resolve() == file.parent:
            file.unlink()
    for parent, _, _ in os.walk(inside, topdown=False):
        _delete_if_empty(Path(parent))


def _delete_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()

"""Finds or installs CmdStan, and compiles each Stan program once."""

import asyncio
import getpass
import hashlib
import json
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path

import cmdstanpy
import psutil
from filelock import FileLock

from soccer_model import paths
from soccer_model.errors import SoccerModelError

_CMDSTAN = "cmdstan=2.39"
_OLDEST = (2, 37)
# No C++ options: each makes CmdStan build its own main program again, which takes a minute.
_STANC = {"O1": True}
_SUFFIX = ".exe" if os.name == "nt" else ""

# Its warnings are about what the diagnostics report anyway, and its errors are raised too.
logging.getLogger("cmdstanpy").setLevel(logging.CRITICAL)


def prepare(say: Callable[[str], None]) -> None:
    """Make CmdStan usable in this process: the user's own if there is one, else a private copy."""
    chosen, version = os.environ.get("CMDSTAN"), cmdstanpy.cmdstan_version()
    # CmdStanPy also runs a CmdStan whose makefile states no version, and checks each executable.
    if version >= _OLDEST if version else _has_cmdstan():
        return
    oldest = ".".join(map(str, _OLDEST))
    found = f"is version {'.'.join(map(str, version))}" if version else "holds no CmdStan"
    if chosen:
        raise SoccerModelError(
            f"CMDSTAN is set to {chosen}, which {found}. Set it to version {oldest} or later, or "
            "unset it to use a private copy."
        )
    prefix = _workshop() / _CMDSTAN.replace("=", "-")
    if version:
        say(f"The CmdStan in {cmdstanpy.cmdstan_path()} {found}, so a private copy is used.")
        del os.environ["CMDSTAN"]  # CmdStanPy sets it to whatever it finds
    with FileLock(f"{prefix}.lock"):
        if not (prefix / "ready").exists():
            # In a thread, because a notebook's own event loop is already running in this one.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _install(prefix, say)).result()
            (prefix / "ready").touch()
    os.environ.update(_activated(prefix))


def _has_cmdstan() -> bool:
    try:
        return bool(cmdstanpy.cmdstan_path())
    except ValueError:
        return False


def stop_programs() -> None:
    """Kill the samplers and compilers that this process started, and no other child of it."""
    workshop = str(_workshop())
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if any(workshop in word for word in child.cmdline()):
                child.kill()


def is_compiled(source: str) -> bool:
    return _executable(source).exists()


@cache
def compiled(source: str) -> cmdstanpy.CmdStanModel:
    """The program with this source, compiled now unless the cache holds it."""
    executable = _executable(source)
    with FileLock(f"{executable}.lock"):
        if not executable.exists():
            # Built aside and then moved, so that an interrupted build leaves nothing half made.
            build = executable.with_suffix(".build")
            shutil.rmtree(build, ignore_errors=True)
            build.mkdir()
            try:
                program = Path(tempfile.mkdtemp(dir=build)) / "program.stan"
                program.write_text(source, encoding="utf-8")
                _compile(program).replace(executable)
            finally:
                shutil.rmtree(build, ignore_errors=True)
    return cmdstanpy.CmdStanModel(exe_file=executable)


def _compile(program: Path) -> Path:
    """In a process of its own, because CmdStanPy changes the working folder while it builds."""
    if not shutil.which(make := os.environ.get("MAKE", "make")):
        raise SoccerModelError(
            f"The CmdStan in {cmdstanpy.cmdstan_path()} needs {make} and a C++ compiler, and "
            f"{make} is not on the PATH. Install them, or unset CMDSTAN to use a private copy."
        )
    script = f"import cmdstanpy as c; c.compile_stan_file({str(program)!r}, stanc_options={_STANC})"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=program.parent, capture_output=True, text=True
    )
    if done.returncode:
        raise SoccerModelError(
            f"The CmdStan in {cmdstanpy.cmdstan_path()} could not compile a model: "
            f"{done.stderr[-1500:]}"
        )
    return program.with_suffix(_SUFFIX)


def _executable(source: str) -> Path:
    recipe = json.dumps([source, _STANC, cmdstanpy.cmdstan_path()])
    name = hashlib.sha256(recipe.encode()).hexdigest()[:20]
    return _workshop() / f"program-{name}{_SUFFIX}"


def _workshop() -> Path:
    """The cache folder, unless its path has characters that make cannot take."""
    folder = paths.cache()
    if not re.fullmatch(r"[\w./\\:@+-]+", str(folder)):
        shared = os.environ.get("PUBLIC") or "/var/tmp"
        folder = Path(shared, "soccer-model-" + re.sub(r"\W", "", getpass.getuser()))
        folder.mkdir(mode=0o700, exist_ok=True)
        if hasattr(os, "getuid") and folder.lstat().st_uid != os.getuid():
            raise SoccerModelError("Set SOCCER_MODEL_CACHE to a folder with no space in its path.")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


async def _install(prefix: Path, say: Callable[[str], None]) -> None:
    import rattler

    try:
        machine = rattler.VirtualPackage.detect()
        packages = await rattler.solve(["conda-forge"], [_CMDSTAN], virtual_packages=machine)
        size = sum(package.size or 0 for package in packages) / 1e6
        say(
            f"Downloading CmdStan and a C++ compiler from conda-forge ({size:.0f} MB) into "
            f"{prefix}, where they take about 1 GB."
        )
        if sys.platform == "darwin":
            say("The compiler also needs Apple's SDK, which xcode-select --install provides.")
        await rattler.install(packages, prefix, show_progress=False)
    except Exception as error:  # rattler's errors share no base class
        raise SoccerModelError(
            f"Fitting needs CmdStan, which could not be installed from conda-forge: {error}. "
            "Check the connection, or set CMDSTAN to a copy of version 2.37 or later."
        ) from error


def _activated(prefix: Path) -> dict[str, str]:
    """The environment in which conda-forge's compiler works."""
    from rattler.shell import ActivationVariables, Shell, activate

    windows = os.name == "nt"
    script = activate(
        prefix, ActivationVariables(), Shell.cmd_exe if windows else Shell.bash
    ).script
    dump = f'"{sys.executable}" -c "import json, os; print(json.dumps(dict(os.environ)))"'
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "activate.bat" if windows else "activate.sh")
        file.write_text(f"{script}\n{dump}\n", encoding="utf-8")
        shell = ["cmd", "/c"] if windows else ["bash"]
        output = subprocess.run([*shell, file], capture_output=True, text=True, check=True).stdout
    environment: dict[str, str] = json.loads(output.splitlines()[-1])
    return environment

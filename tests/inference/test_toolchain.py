import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from soccer_model import SoccerModelError
from soccer_model.inference import toolchain


def test_a_failed_build_says_why_and_never_moves_the_working_folder(stan, tmp_path, monkeypatch):
    """Other threads resolve the user's relative paths meanwhile."""
    moves = []
    monkeypatch.setenv("SOCCER_MODEL_CACHE", str(tmp_path))
    monkeypatch.setattr(os, "chdir", moves.append)
    with pytest.raises(SoccerModelError, match="not_declared"):
        toolchain.compiled("model { not_declared ~ std_normal(); }")
    assert not moves
    assert not toolchain.is_compiled("model { not_declared ~ std_normal(); }")


def fake_cmdstan(folder, version):
    folder.mkdir()
    (folder / "makefile").write_text(f"CMDSTAN_VERSION := {version}\n")
    return str(folder)


def test_a_cmdstan_setting_that_cannot_work_is_refused_with_the_cause(tmp_path, monkeypatch):
    for setting, cause in {
        str(tmp_path / "typo"): "typo, which holds no CmdStan",
        fake_cmdstan(tmp_path / "old", "2.30.1"): "old, which is version 2.30",
    }.items():
        monkeypatch.setenv("CMDSTAN", setting)
        with pytest.raises(SoccerModelError, match=cause):
            toolchain.prepare(print)
    monkeypatch.setenv("CMDSTAN", fake_cmdstan(tmp_path / "new", "2.39.0"))
    monkeypatch.setenv("SOCCER_MODEL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("MAKE", raising=False)
    with pytest.raises(SoccerModelError, match="make is not on the PATH"):
        toolchain.compiled("parameters { real no_make; }")


def test_it_installs_from_inside_a_running_event_loop(tmp_path, monkeypatch):
    async def install(prefix, say):
        prefix.mkdir()

    async def notebook_cell():
        toolchain.prepare(print)

    monkeypatch.delenv("CMDSTAN", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SOCCER_MODEL_CACHE", str(tmp_path))
    monkeypatch.setattr(toolchain, "_install", install)
    monkeypatch.setattr(toolchain, "_activated", lambda prefix: {})
    # In a thread, since the browser tests leave a loop of their own in this one.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, notebook_cell()).result()
    assert [*tmp_path.glob("cmdstan-*/ready")]


def test_a_cmdstan_whose_makefile_states_no_version_is_used(tmp_path, monkeypatch):
    (tmp_path / "makefile").write_text("include make/version\n")
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    toolchain.prepare(print)
    assert os.environ["CMDSTAN"] == str(tmp_path)

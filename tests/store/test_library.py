import errno
import functools
import json
import operator
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest
import xarray as xr

import soccer_model
from soccer_model import SoccerModelError, models, scratch
from soccer_model.progress import Caution
from soccer_model.store import folders, library
from tests.helpers import COMMAND, HOSTILE, Heard, cli

VERSION_1 = Path(__file__).with_name("format-1")


def mean(dataset="simulated"):
    return soccer_model.shots("Simulated 1", model="poisson", dataset=dataset).mean


def copy_as(name, dataset):
    return library.save(name, dataset.manifest, dataset.files, replace=True)


def test_format_version_1_still_opens_whole():
    """The folder was saved by release 1.0.0 from simulated data, and is never made again."""
    dataset = folders.read(VERSION_1)
    expected = json.loads(VERSION_1.with_suffix(".json").read_text())
    for stat in dataset.stats():
        assert len(dataset.record(stat).scores)
        for shelf in [dataset.data(stat), *(fit.tables for fit in dataset.fits(stat))]:
            assert [len(table) for _, table in shelf]
    assert all(map(len, dataset.rows.values()))
    found = {
        m.name: soccer_model.shots("Simulated 1", 0.6, model=m, dataset=dataset).mean
        for m in dataset.models("shots")
    }
    found |= {
        m.name: soccer_model.scorers(["10"], model=m, dataset=dataset).players[0].mean
        for m in dataset.models("scored")
    }
    assert found == pytest.approx(expected, rel=1e-5)


def test_format_version_1_can_be_backtested_and_forecast_from(home, monkeypatch, stan):
    shutil.copytree(VERSION_1, home / "datasets/old")
    last = library.load("old").rows["matches"].date.max()
    before = library.load("old").record("shots").scores
    after = soccer_model.track_record("old", last).record("shots").scores
    assert list(after.index) == list(before.index)
    assert set(after["first"]) == {last}
    fixture = {"date": last + pd.Timedelta(days=7), "home": "Simulated 1", "away": "Simulated 2"}
    assert soccer_model.forecast(pd.DataFrame([fixture]), dataset="old")["mean"].gt(0).all()


def test_draws_are_labelled_netcdf(home_with_simulated):
    (path,) = home_with_simulated.glob("datasets/simulated/*/shots/negative-binomial/posterior.nc")
    with xr.open_datatree(path) as tree:
        assert tree.posterior.a.sel(team="Simulated 1").sizes == {"chain": 4, "draw": 1000}


@pytest.mark.parametrize("name", [*HOSTILE, "..", "a/b", "é %41"])
def test_any_name_stays_inside_the_home(simulated, home, name):
    copy_as(name, simulated)
    assert (
        len([*home.glob("datasets/*/manifest.json")])
        == len([*home.parent.rglob("manifest.json")])
        == 1
    )
    assert mean(name) == mean(simulated)
    soccer_model.remove(name)
    assert not library.exists(name)


def test_names_in_use_are_protected(home_with_simulated, files):
    for name, cause in [
        ("simulated", "--replace"),
        ("SIMULATED", "only in case"),
        ("europe-2011-2017", "ships"),
        ("", "needs a name"),
    ]:
        with pytest.raises(SoccerModelError, match=cause):
            soccer_model.fit(files["matches"], name)
    with pytest.raises(SoccerModelError, match="cannot be removed"):
        soccer_model.remove("europe-2011-2017")


@pytest.mark.parametrize(
    ("pattern", "content", "problem"),
    [
        ("manifest.json", b"{", "is damaged"),
        ("manifest.json", b"[]", "is damaged"),
        ("manifest.json", b'{"format_version": 2}', "was saved in a newer format"),
        ("*/shots/poisson/posterior.nc", b"x", "is damaged"),
    ],
)
def test_a_bad_dataset_is_named_and_the_others_open(home_with_simulated, pattern, content, problem):
    folder = shutil.copytree(
        home_with_simulated / "datasets/simulated", home_with_simulated / "datasets/bad"
    )
    next(folder.glob(pattern)).write_bytes(content)
    (entry,) = [entry for entry in soccer_model.datasets() if entry.problem]
    assert f"The dataset bad {problem}" in entry.problem
    assert mean() > 0
    soccer_model.remove("bad")


@pytest.mark.parametrize("room", [0, 30, -1])
def test_a_full_disk_changes_nothing(home_with_simulated, simulated, monkeypatch, room):
    before, writes = (
        sorted(home_with_simulated.rglob("*.*")),
        iter(range(room % (len(simulated.files) + 1))),
    )

    def fsync(descriptor):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(SoccerModelError, match="No space left"):
        copy_as("simulated", simulated)
    assert sorted(home_with_simulated.rglob("*.*")) == before
    assert mean() == mean(simulated)


def start_fit(files, *options):
    command = [*COMMAND, "fit", files["matches"], *options]
    return psutil.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.001)
    return result


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_fit_killed_while_sampling_leaves_no_sampler(home_with_simulated, simulated, files):
    with start_fit(files, "--name=simulated", "--replace", "--model=match") as fit:
        assert "Sampled" in fit.stderr.readline()
        samplers = wait_for(fit.children)
        fit.kill()
    wait_for(lambda: not any(map(is_running, samplers)))
    assert mean() == mean(simulated)


def test_a_fit_killed_while_saving_leaves_a_whole_dataset(home_with_simulated, files):
    folder = home_with_simulated / "datasets/simulated"
    with start_fit(files, "--name=simulated", "--replace", "--model=poisson") as fit:
        wait_for(lambda: len([*folder.iterdir()]) > 2 or fit.poll() is not None)
        fit.kill()
    assert not any(entry.problem for entry in soccer_model.datasets())
    assert (
        cli("fit", files["matches"], "--name=simulated", "--replace", "--model=poisson").returncode
        == 0
    )
    assert len([*folder.iterdir()]) == 2
    assert library.load("simulated").models("shots") == [models.POISSON]


def test_of_two_fits_to_one_new_name_only_one_saves(home, files, stan):
    fits = [start_fit(files, "--name=new", "--model=poisson", f"--seed={seed}") for seed in (0, 1)]
    errors = [fit.communicate()[1] for fit in fits]
    winner = library.load("new").manifest["seed"]
    assert [fits[winner].returncode, fits[1 - winner].returncode] == [0, 1]
    assert "already a dataset new" in errors[1 - winner]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_nothing_is_deleted_that_saving_did_not_write(simulated, home):
    folder = home / "datasets/mine"
    for name in ("notes.txt", "raw/season.csv", "202401011200/season.parquet", "a/b/c/d.parquet"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    theirs = contents(folder)
    inside = folder / copy_as("mine", simulated).manifest["folder"] / "shots/notes.txt"
    inside.write_text("kept")
    copy_as("mine", simulated)
    soccer_model.remove("mine")
    assert contents(folder) == theirs | {inside: b"kept"}


def test_removing_a_linked_dataset_leaves_its_target_whole(home_with_simulated):
    target = home_with_simulated / "datasets/simulated"
    before = contents(target)
    (home_with_simulated / "datasets/link").symlink_to(target)
    soccer_model.remove("link")
    assert (library.exists("link"), contents(target)) == (False, before)


def test_a_copied_folder_is_refitted_where_it_is(home_with_simulated, files):
    datasets = home_with_simulated / "datasets"
    shutil.copytree(datasets / "simulated", datasets / "simulated.bak")
    soccer_model.fit(files["matches"], "simulated.bak", models=["poisson"], replace=True)
    assert library.load("simulated.bak").models("shots") == [models.POISSON]
    soccer_model.remove("simulated.bak")
    assert not library.exists("simulated.bak")


def test_replacing_a_dataset_says_that_its_track_record_goes(home, files):
    copy_as("old", folders.read(VERSION_1))
    soccer_model.fit(
        files["matches"], "old", models=["poisson"], replace=True, progress=(heard := Heard())
    )
    assert "The track record of old" in heard.texts(Caution)[0]


def test_work_on_a_dataset_that_was_removed_meanwhile_is_not_saved(home, simulated):
    before = copy_as("mine", simulated)
    soccer_model.remove("mine")
    with pytest.raises(SoccerModelError, match="removed meanwhile"):
        library.revise(before, before.manifest, before.files)
    assert not library.exists("mine")


def paths_to_keys(value, path=()):
    items = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, inner in items:
        if isinstance(key, str):
            yield (*path, key)
        if key != "files":
            yield from paths_to_keys(inner, (*path, key))


def test_a_manifest_without_any_one_key_is_called_damaged_or_still_answers(home):
    folder = shutil.copytree(VERSION_1, home / "datasets/old")
    whole = (folder / "manifest.json").read_text()
    refused = 0
    for *path, key in paths_to_keys(json.loads(whole)):
        manifest = json.loads(whole)
        del functools.reduce(operator.getitem, path, manifest)[key]
        (folder / "next.json").write_text(json.dumps(manifest))
        (folder / "next.json").replace(folder / "manifest.json")
        try:
            soccer_model.diagnose("old")
            assert library.entry("old").period
            assert library.load("old").reach
        except SoccerModelError as error:
            refused += 1
            assert f"is damaged (its manifest lacks {key}" in str(error)
    assert refused > 40


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_fit_leaves_no_scratch_folder(home, files, stan, tmp_path, monkeypatch, how):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    with start_fit(files, "--name=new", "--model=match") as fit:
        assert "Sampled" in fit.stderr.readline()
        own = wait_for(lambda: [f.path for f in fit.open_files() if f.path.endswith("in-use.lock")])
        fit.send_signal(how)
        assert "Traceback" not in fit.stderr.read()

    def cleared_by_later_work():
        with scratch.folder():
            return not any(Path(lock).parent.exists() for lock in own)

    if how == signal.SIGKILL:
        wait_for(cleared_by_later_work)  # its samplers outlive it for a moment
    else:
        assert not [*temporary.iterdir()]
    assert not [lock for lock in own if Path(lock).parent.exists()]
    assert not [*home.glob("datasets/*/")]

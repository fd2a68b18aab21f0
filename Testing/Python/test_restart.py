"""Checkpoints on disk: a run goes on from them, whatever ended it."""

import os
import resource
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from restart_scenes import SCENES, STORED
from scenes import arrays, assert_same, history

EVERY_SCENE = pytest.mark.parametrize("name", SCENES)


def files_in(folder):
    return sorted(folder.glob("*.checkpoint"))


def count_progress(solver):
    events = []
    solver.GetClientSideObject().AddObserver("ProgressEvent", lambda *_: events.append(1))
    return events


def assert_as_if_unbroken(name, folder, times=(1, 0.3, 0.8)):
    whole, resumed = SCENES[name](), SCENES[name](CheckpointFolder=str(folder))
    whole.UpdatePipelineInformation()
    for when in np.multiply(times, whole.TimestepValues[-1]):
        assert_same(arrays(whole, when), arrays(resumed, when))
        assert_same(history(whole, when), history(resumed, when))


@EVERY_SCENE
def test_a_run_goes_on_from_its_checkpoints(name, tmp_path):
    folder = tmp_path / "Läufe 1" / name
    first = SCENES[name](CheckpointFolder=str(folder))
    first.UpdatePipelineInformation()
    arrays(first, first.TimestepValues[5])
    before = {file: file.stat().st_mtime_ns for file in files_in(folder)}
    assert len(before) == 6
    second = SCENES[name](CheckpointFolder=str(folder))
    arrays(second, 0)
    events = count_progress(second)
    arrays(second, first.TimestepValues[5])
    assert len(events) <= 2, "it took steps"
    assert_as_if_unbroken(name, folder)
    assert all(file.stat().st_mtime_ns == stamp for file, stamp in before.items())


@pytest.mark.parametrize("name", ["grains", "points"])
def test_a_killed_run_resumes_bit_for_bit(name, tmp_path):
    with subprocess.Popen(["pvpython", "--dr", "restart_scenes.py", tmp_path, name, "1000"]) as run:
        while len(files_in(tmp_path / name)) < 4 and run.poll() is None:
            time.sleep(0.002)
        run.kill()
    assert run.returncode == -signal.SIGKILL
    assert_as_if_unbroken(name, tmp_path / name)


def test_a_full_disk_costs_only_the_checkpoints_that_did_not_fit(tmp_path, messages):
    solver = SCENES["points"](CheckpointFolder=str(tmp_path))
    arrays(solver, 0.02)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
    try:
        assert history(solver, 0.06)["Time"][-1] == pytest.approx(0.06)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert messages().count("cannot be written (File too large)") == 1
    arrays(solver, 0.07)
    assert sorted(int(file.stem[6:]) for file in tmp_path.iterdir()) == [0, 1, 2, 7]
    assert_as_if_unbroken("points", tmp_path, times=(0.7, 1, 0.5))


@pytest.mark.parametrize("seed", range(6))
def test_a_damaged_checkpoint_is_passed_over(seed, tmp_path, messages):
    arrays(SCENES["lattice"](CheckpointFolder=str(tmp_path)), 0.03)
    file, random = files_in(tmp_path)[-1], np.random.default_rng(seed)
    content = bytearray(file.read_bytes())
    place = random.integers(32, 200 if seed % 2 else len(content))
    content[place] ^= 0x40
    file.write_bytes(content[:place] if seed < 2 else content)
    assert_as_if_unbroken("lattice", tmp_path, times=(0.3, 1))
    assert f"{file.name} is damaged" in messages()


def test_a_folder_set_late_keeps_the_frames_and_takes_them(tmp_path):
    solver = SCENES["lattice"]()
    arrays(solver, 0.04)
    events = count_progress(solver)
    solver.CheckpointFolder = str(tmp_path)
    arrays(solver, 0.04)
    assert len(events) <= 2
    assert len(files_in(tmp_path)) == 5


def test_the_checkpoints_of_another_model_are_refused(tmp_path, messages):
    solver = SCENES["lattice"](CheckpointFolder=str(tmp_path))
    before = arrays(solver, 0.03)
    solver.Gravity = [0, -1, 0]
    assert arrays(solver, 0.03) == {}
    assert "belongs to another model" in messages()
    solver.Gravity, solver.EndTime, solver.NumberOfThreads = [0, -9.81, 0], 7, 2
    assert_same(before, arrays(solver, 0.03))


def test_a_later_format_and_a_bad_folder_are_refused(tmp_path, messages):
    file = tmp_path / "frame-0000000.checkpoint"
    file.write_bytes(b"ParticleMechanics checkpoint 3\n")
    assert arrays(SCENES["lattice"](CheckpointFolder=str(tmp_path))) == {}
    assert "format version 3" in messages()
    assert arrays(SCENES["lattice"](CheckpointFolder=os.fspath(file))) == {}
    assert "cannot be used" in messages()


@EVERY_SCENE
def test_checkpoints_of_format_1_open(name, tmp_path):
    """They come from another build, and perhaps another CPU, so rounding may differ."""
    shutil.unpack_archive(STORED, tmp_path)
    whole, resumed = SCENES[name](), SCENES[name](CheckpointFolder=str(tmp_path / name))
    arrays(resumed, 0)
    events = count_progress(resumed)
    arrays(resumed, resumed.TimestepValues[2])
    assert len(events) <= 2
    expected, found = (arrays(solver, resumed.TimestepValues[3]) for solver in (whole, resumed))
    for array in ("Displacement", "Stress"):
        assert np.abs(found[array] - expected[array]).max() < 0.01 * np.abs(expected[array]).max()

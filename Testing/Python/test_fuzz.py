"""Scripts/fuzz tells failures from passes, and a sample of its cases passes."""

import os
import subprocess

import pytest
from scenes import ROOT

FUZZ = ROOT / "Testing/Fuzz"
FAULTS = """
import ctypes, os, sys
from pathlib import Path
from paraview import simple
from scenes import dem, points
from trial import verdict_on
simple.LoadPlugin(os.environ["PARTICLEMECHANICS_PLUGIN"], ns=vars(simple))
for read in (
    lambda look_at: look_at(simple.Box(), [0]),
    lambda look_at: look_at(dem([simple.Box()], -1), [0]),
    lambda look_at: look_at(dem([simple.Box()], 1e3, Spacing=0.1), [1e3]),
    lambda look_at: look_at(points([[0, 0, 0]], Mass=[float("nan")]), [0]),
    lambda look_at: ctypes.string_at(0),
    lambda look_at: any(False for _ in iter(int, 1)),
    lambda look_at: bytearray(2**32),
):
    print(verdict_on(read, Path(sys.argv[1]), seconds=2), flush=True)
"""


def run(*arguments):
    paths = os.pathsep.join(map(str, [FUZZ, ROOT / "Testing/Python"]))
    environment = os.environ | {"PYTHONPATH": paths, "OMP_NUM_THREADS": "1"}
    command = ["pvpython", "--dr", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_each_outcome_is_told(tmp_path):
    (tmp_path / "faults.py").write_text(FAULTS)
    assert run(tmp_path / "faults.py", tmp_path).stdout.splitlines() == [
        "read",
        "refused",
        "stopped",
        "not finite: Mass",
        "crash: SIGSEGV",
        "hang",
        "runaway allocation",
    ]


@pytest.mark.parametrize("reader", ["setups", "tables"])
def test_damaged_files_are_read_or_refused(reader):
    done = run(FUZZ / "fuzz.py", "--reader", reader, "--cases", "40")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "read" in done.stdout
    assert "refused" in done.stdout

"""What a run takes of the machine: pvpython test_machine.py NAME prints its memory."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from paraview import simple
from scenes import NO_GRAVITY, arrays, assert_same, body, box, dem, held_up_to, mpm, wall

SETTLING = {"Analysis": "Equilibrium", "LoadSteps": 1}


def beam():
    return held_up_to(body(box((0, 0, 0), (3, 1, 1)), YoungsModulus=1e10), 0)


def sand():
    return [body(box((0, 0, 0), (1, 1, 1)), "Sand"), wall(box((0, 0, 0), (1, 2, 1)))]


RUNS = {
    "mesh": lambda: simple.FEASolver(Input=[beam()], ElementSize=0.12, LoadSteps=1),
    "lattice": lambda: simple.DEMSolver(Input=[beam()], Spacing=0.06, **SETTLING),
    "grid": lambda: simple.MPMSolver(Input=[beam()], CellSize=0.09, **SETTLING),
    "grains": lambda: dem(sand(), 0.004, 8, Spacing=0.04),
    "points": lambda: mpm(sand(), 0.001, 4, CellSize=0.04),
}


def mebibytes(kind):
    return int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


@pytest.mark.parametrize("name", RUNS)
def test_the_memory_foretold_at_frame_0_is_within_a_quarter_of_the_peak(name):
    command = ["pvpython", "--dr", __file__, name]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    foretold, peak = map(float, output.split())
    assert foretold == pytest.approx(peak, rel=0.25)


@pytest.mark.parametrize(
    ("solver_name", "size", "fine"),
    [
        ("DEMSolver", "Spacing", 0.015),
        ("MPMSolver", "CellSize", 0.025),
        ("FEASolver", "ElementSize", 0.06),
    ],
)
def test_seeding_and_meshing_can_be_stopped_and_then_start_afresh(solver_name, size, fine):
    stopped, whole = (
        getattr(simple, solver_name)(Input=[beam()], Gravity=NO_GRAVITY, **{size: length})
        for length in (fine, 0.25)
    )
    local, shares = stopped.GetClientSideObject(), []

    def stop_from_the_third(*_):
        shares.append(local.GetProgress())
        if len(shares) >= 3:
            local.SetAbortExecute(1)

    observer = local.AddObserver("ProgressEvent", stop_from_the_third)
    assert arrays(stopped) == {}
    local.RemoveObserver(observer)
    setattr(stopped, size, 0.25)
    assert_same(arrays(stopped), arrays(whole))


if __name__ == "__main__":
    simple.LoadPlugin(os.environ["PARTICLEMECHANICS_PLUGIN"], ns=vars(simple))
    solver = RUNS[sys.argv[1]]()
    before = mebibytes("VmRSS")
    solver.UpdatePipeline(0)
    solver.UpdatePropertyInformation()
    needed = solver.MemoryNeededMiB
    solver.UpdatePipeline(solver.TimestepValues[-1])
    print(needed, mebibytes("VmHWM") - before)

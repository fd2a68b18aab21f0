"""The plugin's side of Device. Testing/Device checks the back end itself."""

import os

import pytest
from paraview import simple
from scenes import arrays, body, rectangle

os.environ["CUDA_VISIBLE_DEVICES"] = ""


@pytest.mark.parametrize("solver_name", ["DEMSolver", "MPMSolver"])
def test_cuda_without_a_device_is_an_error_and_the_cpu_goes_on(solver_name, messages):
    solver = getattr(simple, solver_name)(Input=[body(rectangle(1, 1))], EndTime=1e-4)
    assert solver.Device == "CPU"
    before = arrays(solver, 1e-4)["Velocity"].copy()
    solver.Device = "CUDA"
    assert arrays(solver, 1e-4) == {}
    assert "Set Device to CPU" in messages()
    solver.Device = "CPU"
    assert (arrays(solver, 1e-4)["Velocity"] == before).all()

"""MPM Solver's equilibrium, against CalculiX and FEA Solver."""

import mpm_cases as cases
import numpy as np
import pytest
from paraview import simple
from scenes import NO_GRAVITY, body, box, cantilever, held_up_to, history, loaded_from, summary


@pytest.mark.parametrize(("kernel", "tolerance"), [("Quadratic", 0.012), ("Cubic", 0.018)])
def test_steel_cantilever_deflects_as_in_calculix(kernel, tolerance):
    assert np.abs(cases.steel_cantilever(Kernel=kernel)).max() < tolerance


def test_aluminium_bar_sags_as_in_calculix():
    assert np.abs(cases.aluminium_bar(8)).max() < 0.03


def test_a_soft_cantilever_bends_far_as_in_calculix():
    assert np.abs(cases.soft_cantilever()).max() < 0.01


def compared(setup, cell):
    shared = {"Input": [setup], "Gravity": NO_GRAVITY, "LoadSteps": 1}
    solver = simple.MPMSolver(Analysis="Equilibrium", CellSize=cell, **shared)
    errors = summary(simple.CompareWithFEA(Input=solver, Reference=simple.FEASolver(**shared)))
    return solver, errors


def test_the_beams_set_up_compares_with_fea():
    solver, errors = compared(cantilever(1000, YoungsModulus=210e9), 0.3 / 16)
    assert errors["Displacement"]["RelativeL2Error"] < 0.016
    assert errors["Stress"]["RelativeL2Error"] < 0.075
    assert history(solver, 1)["Support0Reaction"][-1] == pytest.approx([0, 1000, 0], abs=0.01)


def test_steel_far_from_the_origin_settles_at_a_strain_of_a_millionth():
    far = 1e6
    bar = body(box((far, far), (far + 2, far + 0.25)), YoungsModulus=200e9)
    pulled = loaded_from(held_up_to(bar, far), far + 2, Force=[5e4, 0, 0])
    _, errors = compared(pulled, 1 / 64)
    assert errors["Displacement"]["RelativeL2Error"] < 0.01

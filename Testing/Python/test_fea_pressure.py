"""In FEA Solver a pressure follows the surface, and an array grades it."""

import calculix
import numpy as np
import pytest
from paraview import simple
from scenes import (
    NO_GRAVITY,
    arrays,
    body,
    box,
    held_up_to,
    history,
    in_region,
    loaded_from,
    starts,
    summary,
)
from vtkmodules.util.numpy_support import vtk_to_numpy


def test_a_pressed_bracket_bends_far_as_in_calculix(tmp_path, monkeypatch):
    mesh_file = calculix.mesh_bracket(tmp_path, 0.12)
    mesh = simple.OpenDataFile(str(mesh_file))
    heights = arrays(mesh)["Points"][:, 1]
    cells = mesh.GetClientSideObject().GetOutputDataObject(0).GetCells().GetConnectivityArray()
    faces = [
        f"{number}, P{face}, 3e4"
        for number, cell in enumerate(vtk_to_numpy(cells).reshape(-1, 10), 1)
        for face, corners in enumerate(([0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]), 1)
        if heights[cell[corners]].max() < 1e-9
    ]
    step = calculix.STEP.replace("ALL, GRAV, 10, 0, -0.8, 0.6", "\n".join(faces))
    monkeypatch.setattr(calculix, "STEP", step)
    reference = simple.OpenDataFile(str(calculix.solve(mesh_file, True)[0]))
    load = simple.ParticleLoad(Input=calculix.set_up(mesh), Type="Pressure", Pressure=3e4)
    in_region(load, "Plane", Origin=[0, 0, 0], Normal=[0, 1, 0])
    solver = simple.FEASolver(Input=[load], Gravity=NO_GRAVITY, LoadSteps=1)
    rows = summary(simple.CompareWithFEA(Input=solver, Reference=reference))
    assert arrays(solver, 1)["Displacement"][:, 1].max() > 0.3
    assert rows["Displacement"]["RelativeL2Error"] < 2e-4
    assert rows["Stress"]["RelativeL2Error"] < 0.02


def test_the_force_on_a_bent_strip_is_at_a_right_angle_to_its_chord():
    strip = held_up_to(body(box((0, 0), (1, 0.05)), YoungsModulus=1e7), 0)
    load = simple.ParticleLoad(Input=strip, Type="Pressure", Pressure=600)
    in_region(load, "Plane", Origin=[0, 0, 0], Normal=[0, 1, 0])
    solver = simple.FEASolver(Input=[load], Gravity=NO_GRAVITY, ElementSize=0.04, LoadSteps=2)
    found = arrays(solver, 1)
    x, y, _ = found["Points"][np.linalg.norm(starts(found) - [1, 0, 0], axis=1).argmin()]
    assert y > 0.5
    reaction = history(solver, 1)["Support0Reaction"][-1, :2]
    assert reaction == pytest.approx([600 * y, -600 * x], rel=1e-4)


def dam(dimension, name="Pressure", on_cells=False, **properties):
    """Water stands on the face x = 1 up to its top at y = 2."""
    shape = box((0, 0, 0)[:dimension], (1, 2, 1)[:dimension])
    graded = simple.Calculator(Input=shape, ResultArrayName=name, Function="9810 * (2 - coordsY)")
    graded = simple.PointDatatoCellData(Input=graded) if on_cells else graded
    held = held_up_to(body(graded, YoungsModulus=3e10), 0)
    return loaded_from(held, 1, Type="Pressure", **properties)


def thrust_on(load):
    solver = simple.FEASolver(Input=[load], Gravity=NO_GRAVITY, ElementSize=0.5, LoadSteps=1)
    return history(solver, 1)["Support0Reaction"][-1, 0], arrays(solver, 1)


@pytest.mark.parametrize("dimension", [2, 3])
def test_water_presses_a_dam_harder_at_its_foot(dimension):
    thrust, found = thrust_on(dam(dimension))
    assert thrust == pytest.approx(9810 * 2**2 / 2, rel=1e-4)
    x, y, _ = starts(found).T
    face = x > 1 - 1e-6
    assert found["Stress"][face, 0] == pytest.approx(-9810 * (2 - y[face]), abs=0.05 * 19620)


@pytest.mark.parametrize("options", [{"on_cells": True}, {"name": "pressure"}, {"Pressure": 1}])
def test_other_forms_of_the_array_give_the_same_thrust(options):
    assert thrust_on(dam(3, **options))[0] == pytest.approx(19620, rel=1e-4)


def test_a_typed_pressure_does_not_give_way_to_an_array_unannounced(messages):
    assert thrust_on(dam(2, Pressure=5))[0] == pytest.approx(19620, rel=1e-4)
    assert "takes the place of the typed Pressure of 5" in messages()
    assert thrust_on(dam(2, "pressure", Pressure=5))[0] == pytest.approx(10, rel=1e-4)


def test_the_arrows_of_a_graded_pressure_show():
    directions = arrays(dam(2), port=1)["Direction"]
    assert np.unique(directions.round(6), axis=0).tolist() == [[-1, 0, 0]]

"""Bad input gives empty output, and an error that names the cause and the mend."""

import re

import numpy as np
import pytest
from paraview import simple
from scenes import arrays, body, held_up_to, loaded_from, points, rectangle, source_of
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkPolyData

SOLVERS = pytest.mark.parametrize("solver_name", ["DEMSolver", "MPMSolver"])
SIZES = {"DEMSolver": "Spacing", "MPMSolver": "CellSize"}


def declared(text):
    plane = rectangle(1, 1)
    plane.UpdatePipeline()
    data, array = vtkPolyData(), vtkStringArray()
    data.DeepCopy(plane.GetClientSideObject().GetOutput())
    array.SetName("ParticleMechanics")
    array.InsertNextValue(text)
    data.GetFieldData().AddArray(array)
    return source_of(data)


def graded(name, function):
    return body(simple.Calculator(Input=rectangle(1, 1), ResultArrayName=name, Function=function))


INPUTS = {
    "The geometry is empty": lambda: source_of(vtkPolyData()),
    "YoungsModulus is -1. It must be greater than 0": lambda: body(simple.Box(), YoungsModulus=-1),
    "PoissonsRatio is 0.5. It must be .*below 0.5": lambda: body(simple.Box(), PoissonsRatio=0.5),
    "Density is 0": lambda: body(simple.Box(), Density=0),
    "Density is .*finite|Density is -?nan": lambda: body(simple.Box(), Density=float("nan")),
    "YoungsModulus is -.*greater than 0": lambda: graded("YoungsModulus", "coordsX-0.5"),
    "Velocity.*3": lambda: graded("Velocity", "coordsX"),
    "Support 0.*Region": lambda: held_up_to(simple.Box(), -2),
    "Load 0.*Region": lambda: loaded_from(simple.Box(), 2, Force=[1, 0, 0]),
    "Schedule": lambda: loaded_from(simple.Box(), 0, Schedule=[1, 0, 0.5]),
    "not closed.*open edges": lambda: simple.Sphere(EndTheta=200),
    "not closed.*loose ends": lambda: simple.PolyLineSource(Points=[0, 0, 0, 1, 0, 0, 1, 1, 0]),
    "not finite": lambda: points([[0, 0, 0], [1, np.inf, 0]]),
    "[Bb]ody": lambda: simple.ParticleWall(Input=simple.Box()),
    "both a wall and a body": lambda: simple.ParticleWall(Input=body(simple.Box())),
    "damaged": lambda: declared('{"Version": 1, "Declares": "Body"}'),
    "format version 2.*Update": lambda: declared('{"Version": 2}'),
}


def assert_empty(solver, time=0):
    for port in range(solver.SMProxy.GetNumberOfOutputPorts()):
        assert arrays(solver, time, port) == {}


@SOLVERS
@pytest.mark.parametrize("message", INPUTS)
def test_bad_input(solver_name, message, messages):
    assert_empty(getattr(simple, solver_name)(Input=[INPUTS[message]()]))
    assert re.search(message, messages())


@pytest.mark.parametrize(
    "rest",
    ['"Declares": "Load", "Level": []', '"Level": 0', '"Declares": "Load", "A": DEEP'],
)
@pytest.mark.parametrize("filter_name", ["DEMSolver", "ParticleWall"])
def test_a_damaged_declaration_is_called_so(filter_name, rest, messages):
    rest = rest.replace("DEEP", "[" * 200_000 + "]" * 200_000)
    assert_empty(getattr(simple, filter_name)(Input=declared(f'{{"Version": 1, {rest}}}')))
    assert "The field array ParticleMechanics is damaged" in messages()


@SOLVERS
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("EndTime", -1),
        ("EndTime", 1e12),
        ("FrameInterval", 0),
        ("FrameInterval", float("nan")),
        ("TimeStep", -1),
        ("NumberOfThreads", -1),
        ("CacheSize", -1),
        ("Gravity", [0, float("inf"), 0]),
    ],
)
def test_bad_property_and_its_mend(solver_name, name, value, messages):
    solver = getattr(simple, solver_name)(Input=[rectangle(1, 1)])
    assert arrays(solver)
    setattr(solver, name, value)
    assert_empty(solver)
    assert name in messages()
    solver.GetProperty(name).ResetToXMLDefaults()
    solver.UpdateVTKObjects()
    assert arrays(solver)


@pytest.mark.parametrize(("solver_name", "material"), [("DEM", "Snow"), ("MPM", "Springs")])
def test_a_material_that_the_solver_lacks(solver_name, material, messages):
    assert_empty(getattr(simple, f"{solver_name}Solver")(Input=[body(simple.Box(), material)]))
    assert f"{solver_name} Solver has no material {material}" in messages()


@SOLVERS
def test_a_size_past_the_memory_is_refused_with_one_that_fits(solver_name, messages):
    size = SIZES[solver_name]
    assert_empty(getattr(simple, solver_name)(Input=[simple.Box()], **{size: 1e-5}))
    count, room, fitting = re.search(
        rf"about (\S+) particles.*room for (\S+) particles. Set {size} to (\S+) or", messages()
    ).groups()
    in_cell = 8 if solver_name == "MPMSolver" else 1
    assert float(count) == pytest.approx(in_cell * 1e15, rel=0.01)
    assert 0.5 * float(room) < in_cell / float(fitting) ** 3 <= float(room)


@SOLVERS
def test_a_run_that_diverges_keeps_its_frames_and_says_what_to_change(solver_name, messages):
    load = loaded_from(rectangle(1, 0.2), 1, Force=[1e25, 0, 0], Schedule=[0.03, 0, 0.031, 1])
    solver = getattr(simple, solver_name)(Input=[load], TimeStep=1e-5)
    assert_empty(solver, 0.1)
    assert re.search("diverged at time 0.03.*TimeStep.*Frames up to time 0.03 are kept", messages())
    assert arrays(solver, 0.03)["Velocity"][:, 1] == pytest.approx(-9.81 * 0.03, rel=1e-3)


def test_deflection_curve_needs_displacements_and_a_line_in_the_body(messages):
    assert arrays(simple.DeflectionCurve(Input=simple.Box())) == {}
    assert "no displacement array" in messages()
    solver = simple.DEMSolver(Input=[rectangle(1, 1)])
    assert arrays(simple.DeflectionCurve(Input=solver, Point1=[5, 5, 0], Point2=[6, 5, 0])) == {}
    assert "Point1" in messages()

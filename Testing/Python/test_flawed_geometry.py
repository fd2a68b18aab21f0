"""Geometry as it comes gives the clean result, or a message that names the cause."""

import re

import numpy as np
import pytest
from paraview import simple
from scenes import (
    NO_GRAVITY,
    arrays,
    body,
    box,
    held_up_to,
    loaded_from,
    points,
    polyline,
    source_of,
)
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData

SIZES = {"DEMSolver": {"Spacing": 0.1}, "MPMSolver": {"CellSize": 0.2}}
SOLVERS = pytest.mark.parametrize("solver_name", SIZES)


def particles_of(solver_name, shape, time=0):
    return arrays(getattr(simple, solver_name)(Input=[shape], **SIZES[solver_name]), time)


def triangles_of(shape):
    triangulated = simple.Triangulate(Input=shape)
    triangulated.UpdatePipeline()
    data = triangulated.GetClientSideObject().GetOutput()
    corners = vtk_to_numpy(data.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    return vtk_to_numpy(data.GetPoints().GetData()).astype(float)[corners]


def soup(polygons):
    """Each polygon has points of its own, as in an STL file."""
    data, cells = vtkPolyData(), vtkCellArray()
    data.SetPoints(vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(np.concatenate(polygons, dtype=float), deep=True))
    for polygon in polygons:
        first = cells.GetNumberOfConnectivityIds()
        cells.InsertNextCell(len(polygon), range(first, first + len(polygon)))
    data.SetPolys(cells)
    return source_of(data)


def ball():
    return triangles_of(simple.Sphere(ThetaResolution=32, PhiResolution=32))


def group(*shapes):
    return simple.GroupDatasets(Input=list(shapes))


def flipped(triangles, random):
    return [corners[::-1] if random.random() < 0.5 else corners for corners in triangles]


FLAWS = {
    "inside out": (lambda triangles, _: triangles[:, ::-1], ""),
    "mixed normals": (flipped, ""),
    "hairline cracks": (lambda t, random: t + random.uniform(-2e-5, 2e-5, t.shape), ""),
    "triangles without area": (lambda t, _: np.concatenate([t, t[:9, [0, 1, 1]]]), ""),
    "small holes": (lambda t, _: np.delete(t, [3, 500, 501, 1200], axis=0), "small holes, one at"),
}


@SOLVERS
@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flawed_surface_gives_the_clean_result(solver_name, flaw, messages):
    spoil, message = FLAWS[flaw]

    def squeezed(triangles):
        load = simple.ParticleLoad(Input=soup(triangles), Type="Pressure", Pressure=1e3)
        return particles_of(solver_name, load, 0.01)

    clean, found = squeezed(ball()), squeezed(spoil(ball(), np.random.default_rng(1)))
    assert found["Mass"].sum() == pytest.approx(clean["Mass"].sum(), rel=1e-3)
    pressures = [
        np.average(state["Stress"][:, 0], weights=state["Mass"]) for state in (clean, found)
    ]
    assert pressures[1] == pytest.approx(pressures[0], rel=0.01)
    assert pressures[0] < -300
    text = messages()
    assert message in text if message else text == ""


def prism():
    ell = np.array([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)])
    low, high = (np.column_stack([ell, np.full(6, z)]) for z in (0, 0.5))
    return soup([low, high, *([low[i - 1], low[i], high[i], high[i - 1]] for i in range(6))])


def cells(kind):
    return simple.UnstructuredCellTypes(CellType=kind, BlocksDimensions=[2, 1, 1])


def partitioned():
    halves = group(box((0, 0, 0), (1, 1, 1)), box((1, 0, 0), (2, 1, 1)))
    return simple.ConvertToPartitionedDataSetCollection(Input=halves)


SHAPES = {
    "concave polygons": (prism, 1.5),
    "quadratic tetrahedra": (lambda: cells("Quadratic Tet"), 2),
    "quadratic hexahedra": (lambda: cells("Quadratic Hex"), 2),
    "quadratic triangles": (lambda: cells("Quadratic Triangle"), 2),
    "partitions": (partitioned, 2),
    "shells that touch": (
        lambda: group(box((0, 0, 0), (1, 1, 1)), box((0.2, 1, 0.2), (0.7, 2, 0.7))),
        1.25,
    ),
    "an island in a cavity": (
        lambda: simple.AppendGeometry(Input=[box([-r] * 3, [r] * 3) for r in (1, 0.6, 0.2)]),
        8 - 1.2**3 + 0.4**3,
    ),
}


@SOLVERS
@pytest.mark.parametrize("shape", SHAPES)
def test_it_has_its_volume(solver_name, shape):
    make, volume = SHAPES[shape]
    assert particles_of(solver_name, make())["Volume"].sum() == pytest.approx(volume, rel=0.005)


def test_a_triangle_or_a_side_that_comes_twice_counts_once():
    cube = triangles_of(box((0, 0, 0), (1, 1, 1)))
    square = simple.AppendGeometry(
        Input=[polyline((0, 0), (1, 0), (1, 1), (0, 1), closed=True), polyline((1, 0), (0, 0))]
    )
    for shape in (soup([*cube, cube[4]]), soup([*cube, *cube[:2, ::-1]]), square):
        assert particles_of("MPMSolver", shape)["Volume"].sum() == pytest.approx(1)


def test_a_point_that_no_cell_has_is_no_part_of_the_shape():
    for shape in (box((0, 0, 0), (1, 1, 1)), box((0, 0), (1, 1))):
        stray = simple.AppendGeometry(Input=[shape, points([[1e7, 3e6, 1e6]])])
        assert particles_of("MPMSolver", stray)["Volume"].sum() == pytest.approx(1)


@pytest.mark.parametrize("far", [[1e6, 0, 0], [1e6, 1e6, 1e6]])
def test_one_far_point_leaves_the_other_grains_as_they_are(far, messages):
    sites = 0.02 * np.stack(np.meshgrid(*[np.arange(5)] * 3), -1).reshape(-1, 3)
    grains = body(points([*sites, far]), "Rigid")
    state = particles_of("DEMSolver", grains)
    assert state["Points"][:-1] == pytest.approx(sites)
    assert state["Radius"] == pytest.approx(0.01)
    assert arrays(simple.MPMSolver(Input=[grains])) == {}
    assert "Point 125 at (1e+06" in messages()


@SOLVERS
@pytest.mark.parametrize("is_flat", [True, False])
def test_a_fin_thinner_than_the_spacing_is_reported(solver_name, is_flat, messages):
    corners = [(0, 0), (1, 0), (1, 0.5), (2, 0.5), (2, 0.52), (1, 0.52), (1, 1), (0, 1)]
    shape = polyline(*corners, closed=True)
    if not is_flat:
        shape = group(box((0, 0, 0), (1, 1, 1)), box((1, 0.5, 0.2), (2, 0.52, 0.8)))
    assert particles_of(solver_name, shape)
    assert re.search(
        r"only 0.02 thick near \(1\.\d+, 0.52?, .*Set (Spacing to 0.02|CellSize to 0.04)",
        messages(),
    )


@pytest.mark.parametrize("solver_name", [*SIZES, "FEASolver"])
def test_millimetres_and_map_coordinates_give_the_same_beam(solver_name):
    def sag(scale, origin):
        outline = np.array([(0, 0, 0), (2, 0, 0), (2, 0.5, 0), (0, 0.5, 0)]) * scale + origin
        beam = body(soup([outline]), YoungsModulus=2e11 / scale**2)
        beam.Thickness = 0.01 * scale
        load = loaded_from(held_up_to(beam, origin[0]), origin[0] + 2 * scale, Force=[0, -1e3, 0])
        size = dict.fromkeys(SIZES.get(solver_name, {}), scale / 32)
        solver = getattr(simple, solver_name)(Input=[load], Gravity=NO_GRAVITY, LoadSteps=1, **size)
        solver.Analysis = "Equilibrium"
        return arrays(solver, 1)["Displacement"][:, 1].min() / scale

    clean = sag(1, [0, 0, 0])
    assert sag(1000, [0, 0, 0]) == pytest.approx(clean, rel=1e-3)
    assert sag(1, [512345, 5412345, 300]) == pytest.approx(clean, rel=1e-3)

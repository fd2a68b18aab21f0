"""A crack of no width is open, and a seam is not."""

import numpy as np
import pytest
from paraview import simple
from scenes import NO_GRAVITY, arrays, body, held_up_to, in_region, polyline, source_of, starts
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import (
    VTK_HEXAHEDRON,
    VTK_POLYGON,
    VTK_QUAD,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkFiltersGeneral import vtkShrinkFilter

# A fork of two prongs, each 1 x 0.1, with a crack from x = 0.25 to the far end.
FORK = [(0, 0), (1, 0), (1, 0.1), (0.25, 0.1), (1, 0.1), (1, 0.2), (0, 0.2)]
DEPTH = 0.1


def grid_of(points, cells, kind):
    points = np.array(points, float)
    grid = vtkUnstructuredGrid()
    grid.SetPoints(vtkPoints())
    grid.GetPoints().SetData(numpy_to_vtk(np.pad(points, ((0, 0), (0, 3 - points.shape[1]))), True))
    for cell in cells:
        grid.InsertNextCell(kind, len(cell), [int(i) for i in cell])
    return source_of(grid)


def polygon(corners):
    return simple.ExtractSurface(Input=grid_of(corners, [range(len(corners))], VTK_POLYGON))


def extruded(corners):
    return simple.LinearExtrusion(Input=polygon(corners), Vector=[0, 0, DEPTH])


def mesh(is_solid, is_doubled=lambda i: i > 4):
    """The upper prong has nodes of its own in the columns for which `is_doubled` holds."""
    numbers = {}

    def node(i, j, k, is_upper):
        return numbers.setdefault((i, j, k, is_upper and j == 2 and is_doubled(i)), len(numbers))

    square = [(0, 0), (1, 0), (1, 1), (0, 1)]
    cells = [
        [node(i + a, j + b, k, j >= 2) for k in range(1 + is_solid) for a, b in square]
        for i in range(16)
        for j in range(4)
    ]
    points = [(i / 16, j / 20, k * DEPTH) for i, j, k, _ in numbers]
    return grid_of(points, cells, VTK_HEXAHEDRON if is_solid else VTK_QUAD)


def quadratic(source):
    return simple.LineartoQuadraticCells(Input=source)


def unmerged(source):
    source.UpdatePipeline()
    shrink = vtkShrinkFilter()
    shrink.SetShrinkFactor(1)
    shrink.SetInputData(source.GetClientSideObject().GetOutputDataObject(0))
    shrink.Update()
    return source_of(shrink.GetOutput())


def with_hanging_nodes():
    """The cells of the lower half are twice as long as those of the upper."""
    points = [(i / 8, j / 10) for j in range(3) for i in range(9)]
    lower = [(i, i + 2, i + 11, i + 9) for i in range(0, 8, 2)]
    return grid_of(points, lower + [(i, i + 1, i + 10, i + 9) for i in range(9, 17)], VTK_QUAD)


def with_gap(gap):
    return [*FORK[:4], *((x, y + gap) for x, y in FORK[3:6]), (0, 0.2 + gap)]


KINKED = [*FORK[:4], (0.24, 0.11), *FORK[3:]]
UNEVEN = [*FORK[:3], (0.8, 0.1), (0.5, 0.1), *FORK[3:]]
CRACKED = {
    "outline": lambda: polyline(*FORK, closed=True),
    "polygon": lambda: polygon(FORK),
    "tip given twice": lambda: polygon(with_gap(0)),
    "narrow gap": lambda: polygon(with_gap(1e-5)),
    "kinked": lambda: polygon(KINKED),
    "faces that do not match": lambda: polygon(UNEVEN),
    "quadrilaterals": lambda: mesh(False),
    "surface": lambda: extruded(FORK),
    "surface with a narrow gap": lambda: extruded(with_gap(1e-5)),
    "kinked surface": lambda: extruded(KINKED),
    "sheets that do not match": lambda: extruded(UNEVEN),
    "loose triangles": lambda: unmerged(simple.Triangulate(Input=extruded(FORK))),
    "hexahedra": lambda: mesh(True),
}
WHOLE = {
    "two blocks": lambda: mesh(False, lambda i: True),
    "two solid blocks": lambda: mesh(True, lambda i: True),
    "their surfaces": lambda: simple.ExtractSurface(Input=mesh(True, lambda i: True)),
    "loose quadrilaterals": lambda: unmerged(mesh(False)),
    "loose hexahedra": lambda: unmerged(mesh(True)),
    "hanging nodes": with_hanging_nodes,
}


def settle(solver_name, inputs, size):
    sizes = {"FEASolver": "ElementSize", "DEMSolver": "Spacing", "MPMSolver": "CellSize"}
    options = {"Gravity": NO_GRAVITY, "LoadSteps": 1, sizes[solver_name]: size}
    return arrays(getattr(simple, solver_name)(Input=inputs, Analysis="Equilibrium", **options), 1)


def opening(shape, size, solver_name="FEASolver"):
    """How far the lower prong leaves the upper when pulled down, over a cantilever's deflection."""
    fork = body(shape, YoungsModulus=1e9, PoissonsRatio=0)
    fork.Thickness = DEPTH
    load = simple.ParticleLoad(Input=held_up_to(fork, 0), Force=[0, -1, 0])
    in_region(load, "Box", Position=[1, -1, -1], Length=[1, 1.09, 2])
    found = settle(solver_name, [load], size)
    x, y, _ = starts(found).T
    upper, lower = (
        found["Displacement"][(x > 0.97) & side, 1].min() for side in (y > 0.15, y < 0.05)
    )
    # Kanninen (1973): the root's give adds 0.64 of a prong's depth to its length.
    return (upper - lower) / (4 * (0.75 + 0.064) ** 3 / (1e9 * DEPTH * 0.1**3))


@pytest.mark.parametrize("name", CRACKED)
def test_a_crack_opens_in_the_mesh_that_fea_makes(name):
    assert opening(CRACKED[name](), 0.05) == pytest.approx(1, abs=0.1)


def test_a_crack_opens_in_a_mesh_of_its_own():
    assert opening(mesh(True), 0) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("name", WHOLE)
def test_what_only_touches_is_one_body(name):
    assert abs(opening(WHOLE[name](), 0.1)) < 0.01


def pulled_plate(*cracks, size=0):
    corners = [(-5, -5), (5, -5), (5, 5), (-5, 5)]
    shape = simple.AppendGeometry(Input=[polyline(*corners, closed=True), *cracks])
    held = held_up_to(body(shape, PoissonsRatio=0), -5)
    load = simple.ParticleLoad(Input=held, Type="Pressure", Pressure=-1)
    in_region(load, "Plane", Origin=[5, 0, 0], Normal=[-1, 0, 0])
    return settle("FEASolver", [load], size)


def test_a_crack_within_a_plate_opens_as_griffith_found():
    """By 4 stress a / E, and Isida's factor for the plate's width is about 1.015."""
    found = pulled_plate(polyline((0, -0.5), (0, 0.5), closed=True))
    x, y, _ = starts(found).T
    faces = found["Displacement"][(abs(x) < 1e-9) & (abs(y) < 0.05), 0]
    assert np.ptp(faces) == pytest.approx(1.015 * 4 * 0.5 / 1e6, rel=0.025)


def revolved(inner):
    profile = polygon([(inner, 0), (1, 0), (1, 0.5), (inner, 0.5)])
    upright = simple.Transform(Input=profile)
    upright.Transform.Rotate = [90, 0, 0]
    return simple.RotationalExtrusion(Input=upright, Resolution=8)


SEAMS = {
    "keyhole": lambda: polygon(
        [
            (1, 0),
            (0, 1),
            (-1, 0),
            (0, -1),
            (1, 0),
            (0.5, 0),
            (0, -0.5),
            (-0.5, 0),
            (0, 0.5),
            (0.5, 0),
        ]
    ),
    "ring": lambda: revolved(0.5),
    "disc": lambda: revolved(0),
}


@pytest.mark.parametrize("name", SEAMS)
def test_the_seam_of_a_ring_or_a_revolved_body_is_closed(name):
    load = simple.ParticleLoad(Input=held_up_to(body(SEAMS[name]()), -0.7), Force=[0, 1, 0])
    in_region(load, "Plane", Origin=[0, 0.6, 0], Normal=[0, -1, 0])
    places = starts(settle("FEASolver", [load], 0.3))
    assert len(np.unique(places.round(7), axis=0)) == len(places)

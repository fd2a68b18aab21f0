"""Every kind of seed geometry gives a body of the right volume, in the right place."""

import numpy as np
import pytest
from paraview import simple
from scenes import NO_GRAVITY, arrays, body, held_up_to, history, points, rectangle, source_of
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData

SOLVERS = pytest.mark.parametrize("solver_name", ["DEMSolver", "MPMSolver"])
ELL = [0, 0, 0, 2, 0, 0, 2, 1, 0, 1, 1, 0, 1, 2, 0, 0, 2, 0]


def polygon_area(sides, radius):
    return sides / 2 * radius**2 * np.sin(2 * np.pi / sides)


def mask(shape):
    image = vtkImageData()
    image.SetDimensions(*(n + 1 if n > 1 else 1 for n in shape))
    image.SetSpacing(0.1, 0.1, 0.1)
    values = np.zeros(shape[::-1], np.uint8)
    values[:, 2:7, 1:5] = 255
    array = numpy_to_vtk(values.ravel(), deep=True)
    array.SetName("Mask")
    image.GetCellData().SetScalars(array)
    return source_of(image)


def group(*sources):
    return simple.GroupDatasets(Input=list(sources))


def joined(*sources):
    return simple.AppendGeometry(Input=list(sources))


SHAPES = {
    "plane": (lambda: simple.Plane(XResolution=3), 1),
    "disk": (
        lambda: simple.Disk(InnerRadius=0.25, OuterRadius=0.5, CircumferentialResolution=24),
        polygon_area(24, 0.5) - polygon_area(24, 0.25),
    ),
    "concave outline": (lambda: simple.PolyLineSource(Points=ELL, Closed=1), 3),
    "2D mask": (lambda: mask((8, 8, 1)), 0.2),
    "box": (lambda: simple.Box(XLength=2, YLength=0.3, ZLength=0.7), 0.42),
    "sphere": (lambda: simple.Sphere(ThetaResolution=90, PhiResolution=90), np.pi / 6),
    "cylinder": (lambda: simple.Cylinder(Resolution=12), polygon_area(12, 0.5)),
    "tetrahedra": (lambda: simple.Delaunay3D(Input=simple.Box(XLength=2)), 2),
    "3D mask": (lambda: mask((8, 8, 3)), 0.06),
    "two blocks": (lambda: group(simple.Box(), simple.Box(Center=[2, 0, 0])), 2),
    "cavity": (lambda: joined(simple.Box(XLength=2, YLength=2, ZLength=2), simple.Box()), 7),
}


@SOLVERS
@pytest.mark.parametrize("shape", SHAPES)
def test_particles_have_the_volume_of_the_shape(solver_name, shape):
    make, volume = SHAPES[shape]
    particles = arrays(getattr(simple, solver_name)(Input=[make()]))
    assert particles["Volume"].sum() == pytest.approx(volume, rel=0.005)
    assert particles["Mass"] == pytest.approx(1000 * particles["Volume"])
    assert list(particles["ParticleId"]) == list(range(len(particles["Mass"])))


@SOLVERS
@pytest.mark.parametrize("file_type", ["Ascii", "Binary"])
def test_stl_plate_with_a_hole(solver_name, file_type, tmp_path):
    ring = simple.Disk(InnerRadius=40, OuterRadius=150, CircumferentialResolution=48)
    plate = simple.LinearExtrusion(Input=ring, ScaleFactor=12.7, Vector=[0, 0, 1])
    file = str(tmp_path / "Träger 1.STL")
    simple.SaveData(
        str(tmp_path / "plate.stl"), simple.Triangulate(Input=plate), FileType=file_type
    )
    (tmp_path / "plate.stl").rename(file)
    particles = arrays(getattr(simple, solver_name)(Input=[simple.OpenDataFile(file)]))
    volume = 12.7 * (polygon_area(48, 150) - polygon_area(48, 40))
    assert particles["Volume"].sum() == pytest.approx(volume, rel=0.005)


@SOLVERS
def test_bare_points_are_the_particles_in_their_order(solver_name):
    coordinates = np.random.default_rng(1).permutation(np.argwhere(np.ones((4, 5, 3)))) / 10
    particles = arrays(getattr(simple, solver_name)(Input=[points(coordinates)]))
    assert particles["Points"] == pytest.approx(coordinates, abs=1e-12)
    assert particles["Volume"] == pytest.approx(1e-3)


@SOLVERS
def test_plain_geometry_is_the_default_body(solver_name):
    sides = [held_up_to(shape, 0) for shape in (rectangle(1, 0.3), body(rectangle(1, 0.3)))]
    plain, declared = (arrays(getattr(simple, solver_name)(Input=[side]), 0.02) for side in sides)
    assert np.abs(plain["Stress"]).max() > 100
    assert (plain["Stress"] == declared["Stress"]).all()


@SOLVERS
@pytest.mark.parametrize("turns", [1, 2])
def test_a_2d_run_is_the_same_in_every_axis_plane(solver_name, turns):
    def run(shift):
        def turned(*vector):
            return list(np.roll(vector, shift).astype(float))

        sheet = simple.Plane(
            Origin=turned(0, 0, 3), Point1=turned(1, 0, 3), Point2=turned(0, 0.3, 3)
        )
        held = simple.ParticleSupport(Input=body(sheet), Region="Plane")
        held.Region.Origin, held.Region.Normal = turned(0, 0, 0), turned(1, 0, 0)
        return arrays(getattr(simple, solver_name)(Input=[held], Gravity=turned(1, -9, 0)), 0.03)

    flat, other = run(0), run(turns)
    assert other["Points"] == pytest.approx(np.roll(flat["Points"], turns, axis=1))
    stress = np.roll(flat["Stress"].reshape(-1, 2, 3), turns, axis=2).reshape(-1, 6)
    assert other["Stress"] == pytest.approx(stress)


@pytest.mark.parametrize(
    "container",
    [
        lambda: simple.Box(),
        lambda: simple.Plane(),
        lambda: simple.PolyLineSource(
            Points=[-0.5, 0.5, 0, -0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0]
        ),
    ],
    ids=["cut surface", "polygon", "open line"],
)
def test_walls_of_a_2d_run_hold_a_liquid(container):
    liquid = body(rectangle(0.4, 0.4, -0.3, -0.4), "Liquid", Viscosity=100, BulkModulus=2e5)
    wall = simple.ParticleWall(Input=container())
    solver = simple.MPMSolver(Input=[wall, liquid], CellSize=0.025, EndTime=5, FrameInterval=1)
    assert np.abs(arrays(solver, 5)["Points"]).max() < 0.5
    assert history(solver, 5)["Wall0Force"][-1, 1] == pytest.approx(-160 * 9.81, rel=0.01)
    assert np.abs(arrays(solver, 5, port=2)["Points"]).max(axis=0) == pytest.approx([0.5, 0.5, 0])


@SOLVERS
def test_point_arrays_grade_a_material(solver_name):
    dense = simple.Calculator(
        Input=rectangle(2, 1), ResultArrayName="Density", Function="100+50*coordsX"
    )
    particles = arrays(getattr(simple, solver_name)(Input=[body(dense)], Gravity=NO_GRAVITY))
    assert particles["Mass"].sum() == pytest.approx(300, rel=1e-3)
    density = particles["Mass"] / particles["Volume"]
    assert density == pytest.approx(100 + 50 * particles["Points"][:, 0].clip(0, 2), rel=0.01)

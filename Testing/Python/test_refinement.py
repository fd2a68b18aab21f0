"""At the automatic size FEA Solver refines its mesh where the error asks."""

import numpy as np
import pytest
from paraview import simple
from scenes import (
    NO_GRAVITY,
    arrays,
    assert_same,
    body,
    box,
    circle,
    held_up_to,
    in_region,
    loaded_from,
    polyline,
    starts,
    summary,
)

ELL = np.array([(0, 0), (1, 0), (1, 0.1), (0.3, 0.1), (0.3, 0.5), (0, 0.5)])


def solver_of(load, **properties):
    options = {"Gravity": NO_GRAVITY, "LoadSteps": 1, "LargeDeflection": 0}
    return simple.FEASolver(Input=[load], **options | properties)


@pytest.mark.parametrize("radius", [2, 0.05])
def test_a_small_hole_triples_the_stress(radius):
    """Kirsch's factor. The smaller hole is under a twentieth of an unrefined element."""
    corners = [(-100, -50), (100, -50), (100, 50), (-100, 50)]
    plate = simple.AppendGeometry(Input=[polyline(*corners, closed=True), circle(radius, 96)])
    held = held_up_to(body(plate, PoissonsRatio=0), -100)
    found = arrays(solver_of(loaded_from(held, 100, Type="Pressure", Pressure=-1)), 1)
    assert found["Stress"][:, 0].max() == pytest.approx(3, rel=0.02)


@pytest.mark.long
@pytest.mark.parametrize("radius", [0.02, 0.05])
def test_a_spherical_cavity_doubles_the_stress(radius):
    """Goodier's factor, (27 - 15 nu) / (14 - 10 nu)."""
    cavity = simple.Sphere(Radius=radius, ThetaResolution=48, PhiResolution=25)
    block = simple.AppendGeometry(Input=[box((-0.5, -0.3, -0.3), (0.5, 0.3, 0.3)), cavity])
    held = held_up_to(body(block, PoissonsRatio=0), -0.5)
    found = arrays(solver_of(loaded_from(held, 0.5, Type="Pressure", Pressure=-1)), 1)
    assert found["Stress"][:, 0].max() == pytest.approx(27 / 14, rel=0.05)


def ell(angle=0, mirror=1, order=1, **properties):
    cos, sin = np.cos(angle), np.sin(angle)
    turn = np.array([[cos, -sin * mirror, 0], [sin, cos * mirror, 0], [0, 0, 1]])
    shape = polyline(*ELL[::order] @ turn[:2, :2].T, closed=True)
    held = simple.ParticleSupport(Input=body(shape))
    in_region(held, "Plane", Origin=[0, 0, 0], Normal=list(turn[:, 0]))
    load = simple.ParticleLoad(Input=held, Force=list(-turn[:, 1]))
    in_region(load, "Plane", Origin=list(turn[:, 0]), Normal=list(-turn[:, 0]))
    return solver_of(load, **properties)


def gap_at(place, mesh):
    return np.sort(np.linalg.norm(starts(mesh) - place, axis=1))[1]


def test_a_sharp_corner_is_refined_to_a_floor_however_the_body_lies():
    solver = ell()
    found, turned = arrays(solver, 1), arrays(ell(2, -1), 1)
    sags = [np.linalg.norm(mesh["Displacement"], axis=1).max() for mesh in (found, turned)]
    assert sags[1] == pytest.approx(sags[0], rel=0.001)
    plain = arrays(ell(ElementSize=0.01), 0)
    assert 2 < gap_at([0.3, 0.1, 0], plain) / gap_at([0.3, 0.1, 0], found) < 48
    assert len(found["Points"]) < 1.3 * len(plain["Points"])
    rows = summary(simple.CompareWithFEA(Input=ell(order=-1), Reference=solver))
    assert rows["Stress"]["RelativeL2Error"] < 0.05


def test_the_mesh_does_not_depend_on_the_threads_or_the_load_steps():
    assert_same(arrays(ell(NumberOfThreads=1), 0), arrays(ell(NumberOfThreads=3, LoadSteps=3), 0))


def test_a_point_load_and_a_rigid_motion_ask_for_no_refinement():
    def mesh(last):
        return arrays(solver_of(last), 0)

    def held(**properties):
        return held_up_to(body(box((0, 0), (1, 0.5)), PoissonsRatio=0), 0, **properties)

    plain = mesh(held())
    load = simple.ParticleLoad(Input=held(), Force=[1, 0, 0])
    in_region(load, "Sphere", Center=[1, 0, 0], Radius=0)
    assert gap_at([1, 0, 0], mesh(load)) > 0.6 * gap_at([1, 0, 0], plain)
    assert len(mesh(held(Displacement=[0.1, 0.2, 0]))["Points"]) == len(plain["Points"])


@pytest.mark.parametrize("dimension", [2, 3])
def test_the_border_of_a_clamp_has_the_stress_of_the_free_side(dimension):
    bar = body(box([0] * dimension, (3, 1, 1)[:dimension]), PoissonsRatio=0)
    nodes = arrays(solver_of(loaded_from(held_up_to(bar, 0.7), 3, Force=[10, 0, 0])), 1)
    on_border = np.abs(starts(nodes)[:, 0] - 0.7) < 1e-6
    assert on_border.sum() > 4
    assert nodes["Stress"][on_border, 0] == pytest.approx(10, rel=1e-4)

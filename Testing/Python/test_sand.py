"""Sand in DEM Solver fills its shape with a random packing that stands."""

import numpy as np
import pytest
from paraview import simple
from scenes import NO_GRAVITY, arrays, body, box, dem, history, points, polyline, wall

LONG = pytest.mark.long


def height_of(state):
    return np.average(state["Points"][:, 1], weights=state["Mass"])


def settled_share(shape, end, spacing, **material):
    """The height of the centre of mass over that at the start, in walls of the same shape."""
    solver = dem([body(shape, "Sand", **material), wall(shape)], end, Spacing=spacing)
    return height_of(arrays(solver, end)) / height_of(arrays(solver))


@pytest.mark.parametrize(
    ("dimension", "height", "across", "material"),
    [
        (3, 0.2, 7, {}),
        (3, 0.2, 6, {"SizeRatio": 2}),
        (3, 0.2, 7, {"SizeRatio": 1, "FrictionAngle": 15, "RollingFriction": 0}),
        (3, 0.2, 6, {"Cohesion": 1e4}),
        (3, 10, 6, {}),
        (2, 0.2, 12, {"SizeRatio": 3}),
        (2, 30, 12, {}),
        pytest.param(3, 0.2, 10, {"SizeRatio": 10}, marks=LONG),
        pytest.param(3, 0.2, 20, {"FrictionAngle": 0}, marks=LONG),
    ],
)
def test_a_box_of_sand_keeps_its_height(dimension, height, across, material):
    shape = box([0] * dimension, [height] * dimension)
    end, size = 0.3 * np.sqrt(height), height / across
    sand = body(shape, "Sand", GrainSize=size, **material)
    solver = dem([sand, wall(shape)], end)
    state = arrays(solver, end)
    assert state["Mass"].sum() == pytest.approx(1600 * height**dimension, rel=1e-4)
    assert 2 * height_of(state) == pytest.approx(height, rel=0.04)


def test_a_funnel_and_a_ball_of_sand_keep_their_heights():
    funnel = polyline((0, 0), (0.15, 0.2), (0, 0.12), (-0.15, 0.2), closed=True)
    ball = simple.Sphere(Radius=0.1, Center=[0, 0.1, 0], ThetaResolution=20, PhiResolution=20)
    assert settled_share(funnel, 0.15, 0.012) == pytest.approx(1, rel=0.04)
    assert settled_share(ball, 0.15, 0.025) == pytest.approx(1, rel=0.04)


def test_a_typed_modulus_is_that_of_the_contacts_at_any_depth():
    """Discs with springs of π/8·E/(1 - ν²) give more than this, were all to follow the mean."""
    share = settled_share(box((0, 0), (10, 10)), 1.5, 1, YoungsModulus=1e7)
    assert 1 - share > 2 / 3 * 1600 * 9.81 * 10 * 0.91 / (1e7 * 0.85 * 6 * 3 / 32)


@pytest.mark.parametrize(("dimension", "across", "packing"), [(2, 60, 0.84), (3, 14, 0.64)])
def test_the_packing_is_random_close_and_at_rest(dimension, across, packing):
    """The fractions are those of O'Hern et al. (2003), for grains without friction."""
    sand = body(box([0] * dimension, [across] * dimension), "Sand", GrainSize=1, SizeRatio=1.5)
    solver = dem([sand], 0.01, Gravity=NO_GRAVITY)
    state, totals = arrays(solver), history(solver, 0.01)
    assert totals["PackingFraction"][0] == pytest.approx(packing, abs=0.025)
    assert totals["KineticEnergy"][-1] + totals["ElasticEnergy"][-1] == pytest.approx(0, abs=1e-12)
    quartiles = np.quantile(2 * state["Radius"], [0, 0.25, 0.5, 0.75, 1])
    assert quartiles == pytest.approx(np.linspace(2 / 3, 1, 5), rel=0.025)
    # Rows would show as peaks in the structure factor, as high as the count of grains.
    waves = np.linspace(5, 12, 150)
    for axis in range(dimension):
        phases = np.exp(1j * np.outer(waves, state["Points"][:, axis]))
        assert np.abs(phases.mean(axis=1)).max() < 0.3


def test_sand_packs_around_spheres_that_lie_in_it():
    centres = np.array([[0.06, 0.07, 0], [0.14, 0.11, 0]])
    stones = body(points(centres), "Rigid", Radius=0.03)
    state = arrays(dem([body(box((0, 0), (0.2, 0.2)), "Sand"), stones], 1, Spacing=0.01))
    is_sand = state["BodyId"] == 0
    distances = np.linalg.norm(state["Points"][is_sand, None] - centres, axis=2)
    gaps = distances - state["Radius"][is_sand, None] - 0.03
    assert gaps.min() > -1e-4
    assert (gaps < 1e-4).sum(axis=0).min() > 8


def test_a_shape_as_small_as_a_grain_holds_one():
    state = arrays(dem([body(box((0, 0, 0), (1, 1, 1)), "Sand", GrainSize=1)], 1))
    assert state["Mass"] == pytest.approx([1600], rel=1e-4)

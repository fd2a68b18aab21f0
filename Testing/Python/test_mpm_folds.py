"""A solid that folds onto itself meets itself as it would another, in MPM Solver."""

import numpy as np
import pytest
from paraview import simple
from scenes import (
    NO_GRAVITY,
    arrays,
    assert_same,
    body,
    box,
    in_region,
    mpm,
    polygon,
    polyline,
    starts,
    wall,
)


def jaws(friction, is_one_piece=True, is_held=False, slit=0, **properties):
    """One block is thrown aslant at another. A light, limp strap makes one piece of them."""
    notch = [(0, -0.03), (slit, -0.031), (0, -0.032)] if slit else []
    lower = polygon([(0, -0.06), (0.24, -0.06), (0.24, 0), (0, 0), *notch])
    shapes = lower, box((0.26, 0.08), (0.5, 0.14))
    solids = [body(shape, YoungsModulus=1e6, Friction=friction) for shape in shapes]
    solids[1].InitialVelocity = [-2.5, -1, 0]
    if is_held:
        held = simple.ParticleSupport(Input=solids[0])
        solids[0] = in_region(held, "Plane", Origin=[0, 0, 0], Normal=[0, 1, 0])
    if is_one_piece:
        outer = [(0.46, 0.14), (0.46, 0.4), (0.8, 0.4), (0.8, -0.3), (0.2, -0.3), (0.2, -0.06)]
        inner = [(0.22, -0.06), (0.22, -0.28), (0.78, -0.28), (0.78, 0.38), (0.48, 0.38)]
        outline = polygon([*outer, *inner, (0.48, 0.14)])
        solids.append(body(outline, YoungsModulus=30, Density=0.3, Friction=friction))
        solids[2].BondToTouching = 1
    return mpm(solids, 0.15, frames=3, CellSize=0.01, Gravity=NO_GRAVITY, **properties)


def thrown_velocity(solver):
    end = arrays(solver, 0.15)
    return end["Velocity"][end["BodyId"] == 1].mean(axis=0)[:2]


@pytest.mark.parametrize(
    ("friction", "is_held", "slit"), [(0, False, 0), (0.3, False, 0.04), (0.2, True, 0)]
)
def test_two_ends_of_one_piece_collide_as_two_bodies_do(friction, is_held, slit):
    found, apart = (thrown_velocity(jaws(friction, one, is_held, slit)) for one in (True, False))
    assert found == pytest.approx(apart, abs=0.03)
    along, across = found - (-2.5, -1)
    assert across > 0.45
    if is_held:
        # By Coulomb's law, for a blow that slides throughout on a face that does not turn.
        assert along == pytest.approx(friction * across, abs=0.04)


def test_a_fold_goes_on_bit_for_bit_from_its_folder(tmp_path):
    arrays(jaws(0.2, CheckpointFolder=str(tmp_path)), 0.1)
    resumed, unbroken = jaws(0.2, CheckpointFolder=str(tmp_path)), jaws(0.2, CacheSize=0)
    for time in (0.15, 0.05):
        assert_same(arrays(unbroken, time), arrays(resumed, time))


def test_a_ring_is_pinched_until_its_sides_touch_and_springs_open():
    disc = simple.Disk(InnerRadius=0.13, OuterRadius=0.16, CircumferentialResolution=60)
    motion = {"Schedule": [0, 1, 0.49, 1, 0.51, -1, 1, -1], "Friction": 0.5}
    punches = [
        wall(polyline((-0.03, y), (0.03, y)), Velocity=[0, -y / 0.16 * 0.131 / 0.495, 0], **motion)
        for y in (-0.16, 0.16)
    ]
    ring = body(disc, YoungsModulus=2e6)
    solver = mpm([ring, *punches], 1, frames=2, CellSize=0.0075, Gravity=NO_GRAVITY)

    def opening(time):
        state = arrays(solver, time)
        x, y, _ = starts(state).T
        upper, lower = (state["Points"][(np.abs(x) < 0.01) & (side * y > 0), 1] for side in (1, -1))
        return upper.min() - lower.max()

    # Particles of faces that touch are within a spacing of each other.
    assert abs(opening(0.5)) < 0.0075 / 2
    assert opening(1) == pytest.approx(0.26, rel=0.1)

"""What MPM Solver shows on each facet of a wall."""

from itertools import pairwise

import numpy as np
import pytest
from scenes import GRAVITY, body, box, facets_of, floor, history, mpm, placed, polyline, wall


def assert_adds_up(solver, time, depth=1):
    facets, totals = facets_of(solver, time), history(solver, time)
    forces = facets["Traction"] * (depth * facets["Size"])[:, None]
    for number in set(facets["WallId"]):
        total = totals[f"Wall{number}Force"][-1]
        found = forces[facets["WallId"] == number].sum(axis=0)
        assert found == pytest.approx(total, abs=1e-9 * np.abs(forces).sum())


def divided(corners, cuts):
    places = [np.linspace(a, b, cuts, endpoint=False) for a, b in pairwise(corners)]
    return polyline(*np.concatenate(places), corners[-1])


# Facets of 20 cells, of about one, far smaller, and so many that the solver merges them.
@pytest.mark.parametrize(("cuts", "degrees"), [(1, 0), (19, 0), (100, 0), (400, 0), (400, 20)])
def test_the_walls_of_a_tank_bear_the_hydrostatic_pressure(cuts, degrees):
    shift, angle = (0.003, 0.002, 0), np.radians(degrees)
    up = np.array([-np.sin(angle), np.cos(angle), 0])
    tank = placed(divided([(0, 0.4), (0, 0), (0.3, 0), (0.3, 0.4)], cuts), shift, degrees)
    water = body(placed(box((0, 0), (0.3, 0.4)), shift, degrees), "Liquid", Viscosity=50)
    water.Thickness = 0.5
    solver = mpm(
        [water, wall(tank, Friction=0)], 0.4, frames=2, CellSize=0.02, Gravity=list(-GRAVITY * up)
    )
    facets = facets_of(solver, 0.4)
    expected = 1000 * GRAVITY * (0.4 - (facets["Centre"] - shift) @ up)
    errors = (facets["Pressure"] - expected) / (1000 * GRAVITY * 0.4)
    assert np.sqrt(np.mean(errors**2)) < 0.03
    # The nodes in a corner are behind both walls.
    corners = shift + np.outer([0, 0.3], np.cross(up, (0, 0, 1)))
    distances = np.linalg.norm(facets["Centre"][:, None] - corners, axis=2).min(axis=1)
    assert np.abs(errors[distances > 0.02]).max() < 0.05
    assert np.abs(errors).max() < 0.15
    assert_adds_up(solver, 0.4, depth=0.5)


def test_a_sliding_block_shears_the_floor_under_it_by_coulombs_law():
    block = body(box((-0.1, 0, -0.1), (0.1, 0.04, 0.1)), YoungsModulus=1e6)
    block.InitialVelocity = [0.3, 0, 0]
    solver = mpm([block, wall(floor(0.3, cells=50), Friction=0.2)], 0.08, frames=2, CellSize=0.02)
    facets = facets_of(solver, 0.08)
    distances = np.abs(facets["Centre"] - (0.015, 0, 0)).max(axis=1)
    weight = 1000 * GRAVITY * 0.04
    assert facets["Pressure"][distances < 0.04] == pytest.approx(weight, rel=0.1)
    assert facets["ShearStress"][distances < 0.04] == pytest.approx(0.2 * weight, rel=0.1)
    assert not facets["Pressure"][distances > 0.22].any()
    assert_adds_up(solver, 0.08)


def test_the_far_face_of_a_thin_plate_bears_nothing():
    plate = divided([(-0.3, 0), (0.3, 0), (0.3, -0.01), (-0.3, -0.01), (-0.3, 0)], 40)
    block = body(box((-0.15, 0), (0.15, 0.05)), YoungsModulus=1e6)
    facets = facets_of(mpm([block, wall(plate)], 0.2, CellSize=0.0125), 0.2)
    x, y, _ = facets["Centre"].T
    weight = 1000 * GRAVITY * 0.05
    assert facets["Pressure"][(np.abs(x) < 0.08) & (y == 0)] == pytest.approx(weight, rel=0.05)
    assert facets["Pressure"][y < -0.009].max() < 0.01 * weight


def test_a_round_block_presses_the_area_of_its_rings():
    block = body(box((0, 0), (0.2, 0.05)), YoungsModulus=1e6)
    block.PlaneState = "Axisymmetric"
    solver = mpm([block, wall(divided([(0, 0), (0.3, 0)], 30))], 0.2, CellSize=0.0125)
    facets = facets_of(solver, 0.2)
    radii = facets["Centre"][:, 0]
    assert facets["Pressure"][radii < 0.15] == pytest.approx(1000 * GRAVITY * 0.05, rel=0.1)
    assert_adds_up(solver, 0.2, depth=2 * np.pi * radii)


@pytest.mark.parametrize("seed", range(4))
def test_the_facets_add_up_to_each_walls_force(seed):
    random = np.random.default_rng(seed)
    materials = random.permutation(["Sand", "Rigid", "Elastic", "Liquid"])
    bodies = [
        body(box((x, 0), (x + 0.08, 0.08)), m)
        for x, m in zip((-0.1, 0.02), materials[:2], strict=True)
    ]
    angles = np.linspace(0, 2 * np.pi, random.choice([9, 60, 900]))
    drum = polyline(*np.c_[np.cos(angles), np.sin(angles)] * 0.17 + (0, 0.07))
    paddle = divided([(0.11, 0.03), (0.13, 0.12)], random.integers(1, 30))
    walls = [wall(drum, Friction=0.5, AngularVelocity=[0, 0, random.uniform(-9, 9)])]
    walls.append(wall(paddle, Velocity=[-random.uniform(0.3, 0.6), 0, 0]))
    solver = mpm([*bodies, *walls], 0.2, CellSize=0.02)
    assert history(solver, 0.2)["Wall0Force"][-1].any()
    assert_adds_up(solver, 0.2)

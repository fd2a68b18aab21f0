"""Periodic cells in DEM Solver."""

import itertools

import numpy as np
import pytest
from paraview import simple
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    assert_same,
    ball,
    body,
    box,
    dem,
    energy_error,
    floor,
    history,
    mpm,
    points,
    polyline,
    poured,
    wall,
)


def cell(side, **properties):
    return simple.ParticleDomain(Bounds=[0, side] * 3, **properties)


def gas(across, dimension=3, seed=0, **material):
    """Grains of 1.6 to 2 mm that start from a loose lattice, and the side of their cell."""
    random = np.random.default_rng(seed)
    places = np.zeros((across**dimension, 3))
    places[:, :dimension] = (
        np.indices((across,) * dimension).reshape(dimension, -1).T + 0.5
    ) * 0.0024
    velocities = random.normal(0, 0.5, places.shape) * (np.arange(3) < dimension)
    geometry = points(
        places,
        Radius=random.uniform(0.0008, 0.001, len(places)),
        Velocity=velocities - velocities.mean(axis=0),
    )
    return body(geometry, "Rigid", Density=2500, **material), 0.0024 * across


def least_gap(found, sizes):
    ways = found["Points"][:, None] - found["Points"]
    ways -= sizes * np.round(ways / sizes)
    gaps = np.linalg.norm(ways, axis=2) / (found["Radius"][:, None] + found["Radius"]) - 1
    return gaps[np.triu_indices(len(gaps), 1)].min()


def test_two_balls_collide_across_a_side():
    balls = [
        ball(0.05, (x, 0.5, 0.5), (v, 0, 0), Restitution=0.6) for x, v in ((0.1, -1), (0.8, 1))
    ]
    found = arrays(dem([*balls, cell(1)], 0.2, Gravity=NO_GRAVITY), 0.2)
    assert found["Velocity"][:, 0] == pytest.approx([0.6, -0.6], rel=0.01)


def test_a_ball_that_goes_round_keeps_its_true_displacement():
    found = arrays(dem([ball(0.05, (0.5, 0.5, 0.5), (3.2, 0, -1.7)), cell(1)], 1), 1)
    travel = np.array([3.2, -GRAVITY / 2, -1.7])
    assert found["Displacement"][0] == pytest.approx(travel)
    assert found["Points"][0] == pytest.approx((0.5 + travel) % 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_cell_moves_as_a_block_of_its_copies_does(seed):
    """With friction and rolling, whose memory must cross the sides too."""
    dimension = 2 if seed == 0 else 3
    material = {"Friction": 0.4, "RollingFriction": 0.1, "YoungsModulus": 1e6}
    grains, side = gas(3, dimension, seed, **material)
    start = arrays(dem([grains], 1), 0)
    start["Velocity"][:, :dimension] += 3
    rate = [-40, -30, -20]

    def run(copies):
        shifts = [
            s for s in itertools.product(range(copies), repeat=3) if dimension == 3 or not s[2]
        ]
        flow = np.multiply(rate, np.arange(3) < dimension)
        geometry = points(
            np.concatenate([start["Points"] + side * np.array(s) for s in shifts]),
            Radius=np.tile(start["Radius"], len(shifts)),
            Velocity=np.tile(start["Velocity"] + flow * side * (copies - 1) / 2, (len(shifts), 1)),
        )
        inputs = [body(geometry, "Rigid", **material), cell(copies * side, StrainRate=rate)]
        solver = dem(inputs, 0.006, frames=3, Gravity=NO_GRAVITY, TimeStep=2e-6)
        return arrays(solver, 0.006), history(solver, 0.006)

    (one, one_rows), (many, many_rows) = run(1), run(2)
    assert one_rows["Contacts"][-1] > 0
    spins = one["AngularVelocity"]
    assert many["AngularVelocity"][: len(spins)] == pytest.approx(
        spins, abs=0.01 * abs(spins).max()
    )
    assert many_rows["CoordinationNumber"] == pytest.approx(one_rows["CoordinationNumber"])


def test_a_crystal_that_is_strained_has_the_stress_of_hertzs_contacts():
    places = (np.indices((3, 3, 3)).reshape(3, -1).T + 0.5) * 0.002
    grains = body(points(places), "Rigid", Radius=0.000999, Restitution=1)
    domain = cell(0.006, StrainRate=[0, -1, -2])
    rows = history(dem([grains, domain], 0.01, frames=5, Gravity=NO_GRAVITY), 0.01)
    assert rows["DomainStrain"][-1] == pytest.approx([0, -0.01, -0.02], rel=1e-3)
    spacings = rows["DomainSize"][-1] / 3
    overlaps = np.maximum(0.001998 - spacings, 0)
    forces = 4 / 3 * 1e7 / (2 * (1 - 0.3**2)) * np.sqrt(0.000999 / 2) * overlaps**1.5
    expected = -forces * spacings / spacings.prod()
    assert rows["DomainStress"][-1] == pytest.approx([*expected, 0, 0, 0], rel=0.002, abs=1)
    assert energy_error(rows) < 0.03


@pytest.mark.parametrize(("dimension", "jammed"), [(3, (0.62, 0.66)), (2, (0.82, 0.86))])
def test_grains_without_friction_jam_at_the_target_stress(dimension, jammed):
    """They start at rest, where nothing but the cell limits the step."""
    grains = ball(0.001, Density=2500, SizeRatio=1.4, Friction=0, YoungsModulus=1e9)
    side = 0.0135 if dimension == 3 else 0.035
    if dimension == 2:
        grains.Input = points([(0, 0, 0)], Radius=[0.001])
    poured(grains, 220, [0] * dimension, [side] * dimension)
    solver = dem([grains, cell(side, TargetStress=[1e5] * 3)], 0.02, frames=2, Gravity=NO_GRAVITY)
    rows, last = history(solver, 0.02), arrays(solver, 0.02)
    assert rows["DomainStress"][-1, :dimension] == pytest.approx(-1e5, rel=0.02)
    assert jammed[0] < rows["PackingFraction"][-1] < jammed[1]
    assert least_gap(last, np.where(rows["DomainSize"][-1] > 0, rows["DomainSize"][-1], 1)) > -0.02
    assert len(arrays(solver, 0.02, port=4)["NormalForce"]) == rows["Contacts"][-1]


def test_a_triaxial_test_goes_on_from_a_start_as_it_does_in_one_run(tmp_path):
    grains, side = gas(6, YoungsModulus=1e8)
    still = {"Gravity": NO_GRAVITY}
    staged = cell(side, TargetStress=[1e5] * 3, StrainRate=[0, -2, 0], StrainStart=0.03)
    whole = dem([grains, staged], 0.04, frames=8, CheckpointFolder=str(tmp_path), **still)
    rows, last = history(whole, 0.04), arrays(whole, 0.04)
    assert rows["DomainStress"][6:, [0, 2]] == pytest.approx(-1e5, rel=0.02)
    assert rows["DomainStress"][-1, 1] < -1.4e5
    assert rows["DomainStrain"][-1, 1] - rows["DomainStrain"][6, 1] == pytest.approx(-0.02, 0.01)

    start = simple.ParticleStart(Input=whole, Time=0.03)
    shearing = cell(side, TargetStress=[1e5, 0, 1e5], StrainRate=[0, -2, 0])
    later = history(dem([grains, shearing, start], 0.01, frames=2, **still), 0.01)
    assert later["DomainStress"][:, :3] == pytest.approx(rows["DomainStress"][6:, :3], rel=0.03)
    assert later["DomainSize"] == pytest.approx(rows["DomainSize"][6:], rel=1e-3)

    again = dem([grains, staged], 0.04, frames=8, NumberOfThreads=1, CacheSize=0, **still)
    arrays(again, 0.035), arrays(again, 0.015)
    assert_same(arrays(again, 0.04), last)
    assert_same(
        arrays(dem([grains, staged], 0.04, 8, CheckpointFolder=str(tmp_path), **still), 0.04), last
    )


def test_sand_is_stiff_enough_for_the_target_stress_by_default():
    inputs = [body(box([0] * 3, [0.01] * 3), "Sand"), cell(0.01, TargetStress=[2e5] * 3)]
    rows = history(dem(inputs, 0.002, Spacing=0.002, Gravity=NO_GRAVITY), 0.002)
    assert rows["DomainStress"][-1, :3] == pytest.approx(-2e5, rel=0.02)
    assert rows["PackingFraction"][-1] < 0.66


def test_the_sides_keep_up_with_a_fast_strain():
    """At an inertial number of 0.02, as fast as they make for their target."""
    domain = cell(1, TargetStress=[1e4] * 3, StrainRate=[0, -0.3, 0], StrainStart=0.2)
    rows = history(dem([body(box([0] * 3, [1] * 3), "Sand"), domain], 0.3, 30, Spacing=0.15), 0.3)
    assert rows["DomainStress"][20:, [0, 2]].mean(axis=0) == pytest.approx(-1e4, rel=0.02)


@pytest.mark.parametrize("speed", [0, 0.7])
def test_a_floor_of_the_cells_own_size_has_no_edge(speed):
    rolling = ball(0.01, (0, 0.01 - 1e-9, 0), (1 + speed, 0, 0.6), Restitution=0.1)
    rolling.InitialAngularVelocity = [60, 0, -100]
    domain = simple.ParticleDomain(Bounds=[-0.05, 0.05, 0, 1, -0.05, 0.05], Periodic=[1, 0, 1])
    found = arrays(dem([rolling, wall(floor(0.05), Velocity=[speed, 0, 0]), domain], 0.5), 0.5)
    assert found["Velocity"][0] == pytest.approx([1 + speed, 0, 0.6], abs=1e-3)


def test_copies_enter_clear_of_each_others_images():
    grains = poured(ball(0.001), 150, (0, 0, 0), (0.014, 0.014, 0.014))
    found = arrays(dem([grains, cell(0.014)], 1, Gravity=NO_GRAVITY), 0)
    assert len(found["Mass"]) == 150
    assert least_gap(found, 0.014) >= 0


def test_clumps_are_pressed_to_the_target_too():
    blocks = poured(body(box((0, 0), (0.004, 0.002)), "Rigid"), 25, (0, 0), (0.03, 0.03))
    solver = dem([blocks, cell(0.03, TargetStress=[2e4] * 3)], 0.06, frames=2, Gravity=NO_GRAVITY)
    rows = history(solver, 0.06)
    assert rows["DomainStress"][-1, :2] == pytest.approx(-2e4, rel=0.02)
    assert 0.6 < rows["PackingFraction"][-1] < 1
    assert abs(rows["Momentum"][-1]).max() < 0.05 * rows["Mass"][-1]


def test_liquid_lies_level_in_a_periodic_channel():
    water = body(box((0, 0), (0.1, 0.03)), "Liquid")
    water.InitialVelocity = [0.5, 0, 0]
    ground = wall(polyline((0, 0), (0.1, 0)), Friction=0)
    found = arrays(dem([water, ground, cell(0.1, Periodic=[1, 0, 0])], 0.2, Spacing=0.005), 0.2)
    assert found["Points"][:, 1].mean() == pytest.approx(0.015, rel=0.05)
    assert found["Velocity"][:, 0].mean() == pytest.approx(0.5, rel=0.01)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        (lambda: [ball(0.3), cell(1)], "narrower than two grains of 0.6"),
        (lambda: [ball(0.1), ball(0.1, (3, 0, 0)), cell(1)], "The particles span 3"),
        (lambda: [body(box((0, 0), (0.5, 0.5))), cell(1)], "cannot hold Elastic"),
        (lambda: [ball(0.1), cell(1), cell(2)], "second Particle Domain"),
        (lambda: [ball(0.1), cell(-1)], "Bounds fall"),
        (lambda: [ball(0.1), cell(1, Periodic=[0, 0, 0])], "Periodic has no axis"),
        (lambda: [ball(0.1), cell(1, Periodic=[1, 0, 1], StrainRate=[0, 1, 0])], "not Periodic"),
    ],
)
def test_a_bad_cell_is_refused(inputs, words, messages):
    assert not arrays(dem(inputs(), 1), 0)
    assert words in messages()


def test_a_cell_that_shrinks_too_far_stops_with_an_error(messages):
    arrays(dem([ball(0.1), cell(1, StrainRate=[-1, 0, 0])], 2, frames=4), 2)
    assert "the periodic cell has shrunk to" in messages()


def test_mpm_refuses_a_cell(messages):
    assert not arrays(mpm([body(box((0, 0), (1, 1)), "Sand"), cell(1)], 1), 0)
    assert "MPM Solver has no periodic cell" in messages()

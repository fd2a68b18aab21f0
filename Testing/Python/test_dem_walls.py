"""Gates, belts and servo walls in DEM Solver, and what it shows on each facet of a wall."""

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
    circle,
    dem,
    energy_error,
    facets_of,
    floor,
    history,
    mpm,
    placed,
    polyline,
    wall,
)


def test_a_ball_falls_when_its_gate_vanishes_and_lands_on_one_that_has_come():
    walls = [wall(floor(), EndTime=0.1), wall(floor(height=-0.1), StartTime=0.2)]
    walls.append(wall(floor(height=-0.01), StartTime=0.3))
    solver = dem([ball(0.01, (0, 0.01, 0), Restitution=0.1), *walls], 0.4, frames=8)
    heights = [arrays(solver, time)["Points"][0, 1] for time in (0.1, 0.2, 0.4)]
    assert heights == pytest.approx([0.01, 0.01 - GRAVITY * 0.1**2 / 2, -0.09], abs=2e-4)
    shown = [set(arrays(solver, time, port=2).get("WallId", [])) for time in (0.05, 0.15, 0.25)]
    assert shown == [{0}, set(), {1}]


def test_a_gate_that_closes_through_sand_throws_nothing():
    sand = body(box((0, 0), (0.1, 0.1)), "Sand", GrainSize=0.008)
    tank = wall(polyline((0, 0.2), (0, 0), (0.1, 0), (0.1, 0.2)))
    gate = wall(polyline((0, 0.05), (0.1, 0.05)), StartTime=0.1)
    rows = history(dem([sand, tank, gate], 0.2, frames=20), 0.2)
    assert rows["KineticEnergy"][11:].max() < 1e-4 * rows["Mass"][0] * GRAVITY * 0.1


@pytest.mark.parametrize("material", ["Rigid", "Elastic"])
def test_a_belt_takes_a_block_up_to_its_speed_by_friction(material):
    block = body(box((0, 0), (0.1, 0.02)), material)
    belt = wall(polyline((-1, 0), (1, 0)), Friction=0.4, SurfaceVelocity=[0.5, 0, 0])
    solver = dem([block, belt], 0.3, frames=3, Spacing=0.005)
    rows = history(solver, 0.3)
    speeds = rows["Momentum"][:, 0] / rows["Mass"]
    assert speeds == pytest.approx([0, 0.04 * GRAVITY, 0.5, 0.5], abs=0.01)
    # Half of the belt's work is lost in sliding, and that is what wears it.
    assert rows["ExternalWork"][-1] == pytest.approx(rows["Mass"][0] * 0.5**2, rel=0.02)
    slid = 0.5**2 / (2 * 0.4 * GRAVITY)
    worn = 1e-12 * rows["Mass"][0] * GRAVITY * slid
    assert rows["Wall0WornVolume"][-1] == pytest.approx(worn, rel=0.05, abs=0)
    assert energy_error(rows) < 0.01
    assert not rows["Wall0Displacement"].any()


def test_a_sloping_belt_runs_at_the_typed_speed():
    block = body(placed(box((0, 0), (0.1, 0.02)), degrees=15), "Rigid")
    belt = wall(placed(polyline((-1, 0), (1, 0)), degrees=15), Friction=0.5)
    belt.SurfaceVelocity = [0.3, 0, 0]
    rows = history(dem([block, belt], 0.3), 0.3)
    assert np.linalg.norm(rows["Momentum"][-1]) / rows["Mass"][0] == pytest.approx(0.3, rel=0.01)


def pressed(material, dimension, force, **servo):
    low, high = (0, 0, 0)[:dimension], (0.05, 0.04, 0.05)[:dimension]
    tank = wall(box(low, (0.05, 0.2, 0.05)[:dimension]), Friction=0)
    lid = floor(0.06, height=0.045) if dimension == 3 else polyline((-0.01, 0.045), (0.06, 0.045))
    lid = wall(lid, Motion="Servo", TargetForce=force, Direction=[0, -2, 0], **servo)
    return [body(box(low, high), material), lid, tank]


@pytest.mark.parametrize(
    ("material", "dimension", "force"),
    [("Sand", 3, 20), ("Sand", 2, 400), ("Rigid", 2, 400), ("Elastic", 2, 400), ("Liquid", 2, 400)],
)
def test_a_servo_comes_down_and_presses_with_its_force(material, dimension, force):
    rows = history(dem(pressed(material, dimension, force), 0.15, frames=15, Spacing=0.006), 0.15)
    assert rows["Wall0Force"][-3:, 1] == pytest.approx(force, rel=0.02)
    assert rows["Wall0Force"][:, 1].max() < 1.2 * force
    assert -0.012 < rows["Wall0Displacement"][-1, 1] < -0.003
    assert not rows["Wall0Displacement"][:, ::2].any()


def test_a_servo_follows_its_schedule_and_gives_way_to_a_rising_floor():
    sand, lid, _ = pressed("Sand", 2, 400, Schedule=[0, 1, 0.1, 1, 0.2, 0.5], MaximumSpeed=0.5)
    tank = wall(box((0, 0), (0.05, 0.2)), Friction=0, Velocity=[0, 0.02, 0])
    solver = dem([sand, lid, tank], 0.3, frames=6, Spacing=0.006)
    last = arrays(solver, 0.3)
    rows = history(solver, 0.3)
    assert rows["Wall0Force"][2:, 1] == pytest.approx([400, 350, 250, 200, 200], rel=0.02)
    assert np.diff(rows["Wall0Displacement"][-2:, 1]) == pytest.approx(0.001, rel=0.03)
    assert energy_error(rows) < 0.02
    again = dem([sand, lid, tank], 0.3, frames=6, Spacing=0.006, CacheSize=0)
    arrays(again, 0.25), arrays(again, 0.1)
    assert_same(arrays(again, 0.3), last)


def test_a_sliding_ball_wears_its_track_by_archards_law():
    """It cannot roll, and so slides all the way."""
    sliding = ball(0.01, (-0.2, 0.01, 0.003), (2, 0, 0), RollingFriction=5, Restitution=0.1)
    solver = dem([sliding, wall(floor(0.4, cells=20), Friction=0.2, WearCoefficient=3e-13)], 0.2, 2)
    facets, end = facets_of(solver, 0.2), arrays(solver, 0.2)
    weight = end["Mass"][0] * GRAVITY
    slid = np.diff([0, arrays(solver, 0.1)["Displacement"][0, 0], end["Displacement"][0, 0]])
    assert facets["Wear"] @ facets["Size"] == pytest.approx(3e-13 * weight * slid.sum(), 0.01, 0)
    assert facets["WearRate"] @ facets["Size"] == pytest.approx(3e-12 * weight * slid[1], 0.01, 0)
    assert facets["Pressure"] @ facets["Size"] == pytest.approx(weight, rel=0.01)
    assert facets["ShearStress"] @ facets["Size"] == pytest.approx(0.2 * weight, rel=0.01)
    assert (abs(facets["Centre"][facets["Wear"] > 0] - (-0.02, 0, 0.02)) < (0.22, 1, 0.02)).all()


def test_a_rolling_ball_wears_nothing():
    rolling = ball(0.01, (0, 0.01 - 1e-9, 0), (1, 0, 0), Restitution=0.1)
    rolling.InitialAngularVelocity = [0, 0, -100]
    rows = history(dem([rolling, wall(floor())], 0.2), 0.2)
    assert rows["Wall0WornVolume"][-1] < 1e-4 * 1e-12 * rows["Mass"][0] * GRAVITY * 0.2


@pytest.mark.parametrize("seed", range(3))
def test_the_facets_and_the_contacts_add_up_to_the_walls_force(seed):
    random = np.random.default_rng(seed)
    other = ["Rigid", "Elastic", "Liquid"][seed]
    bodies = [body(box((x, -0.06), (x + 0.06, 0)), m) for x, m in ((-0.07, "Sand"), (0.01, other))]
    for one in bodies:
        one.Thickness = 0.5
    drum = wall(
        circle(0.1, random.choice([9, 60, 900])), AngularVelocity=[0, 0, random.uniform(1, 3)]
    )
    solver = dem([*bodies, drum], 0.2, frames=2, Spacing=0.008)
    facets, rows = facets_of(solver, 0.2), history(solver, 0.2)
    forces = facets["Traction"] * 0.5 * facets["Size"][:, None]
    assert forces.sum(axis=0) == pytest.approx(rows["Wall0Force"][-1], abs=2e-3 * abs(forces).sum())
    assert 0.5 * facets["Wear"] @ facets["Size"] == pytest.approx(
        rows["Wall0WornVolume"][-1], 1e-9, 0
    )
    walls = arrays(solver, 0.2, port=4)["WallId"]
    assert (walls == 0).sum() == rows["WallContacts"][-1] > 0
    assert (walls == -1).sum() == rows["Contacts"][-1]


def test_a_contact_with_a_wall_is_a_line_to_it():
    solver = dem([ball(0.01, (0.2, 0.01, 0.1), Restitution=0.1), wall(floor())], 0.1)
    found = arrays(solver, 0.1, port=4)
    assert found["NormalForce"] == pytest.approx(found["Mass"][0] * GRAVITY, rel=1e-3)
    assert found["Points"] == pytest.approx(np.array([[0.2, 0.01, 0.1], [0.2, 0, 0.1]]), abs=1e-4)
    start = simple.ParticleStart(Input=simple.OutputPort(solver, "Contacts"))
    later = arrays(dem([*solver.Input, start], 0.1), 0.1)
    assert later["Points"] == pytest.approx(found["Points"][:1], abs=1e-7)


@pytest.mark.parametrize(
    ("properties", "words"),
    [
        ({"Motion": "Servo"}, "TargetForce is 0"),
        ({"Motion": "Servo", "TargetForce": 1, "Direction": [0, 0, 0]}, "Direction is 0"),
        ({"Motion": "Servo", "TargetForce": 1, "Direction": [1, 0, 0]}, "Wall 0 (lid): It has no"),
        ({"StartTime": 2, "EndTime": 1}, "EndTime is 1"),
        ({"YoungsModulus": -1}, "YoungsModulus is -1"),
    ],
)
def test_a_bad_wall_is_refused(properties, words, messages):
    assert not arrays(dem([ball(0.1, (0, 1, 0)), wall(floor(), Name="lid", **properties)], 1), 0)
    assert words in messages()


@pytest.mark.parametrize(
    ("name", "value"), [("SurfaceVelocity", [1, 0, 0]), ("EndTime", 1), ("YoungsModulus", 1e9)]
)
def test_other_solvers_refuse_what_only_dem_has(name, value, messages):
    inputs = [body(box((0, 0), (1, 1))), wall(polyline((0, 0), (1, 0)), **{name: value})]
    for solver in (mpm(inputs, 1), simple.FEASolver(Input=inputs, Gravity=NO_GRAVITY)):
        assert not arrays(solver, 0)
        assert f"a wall has no {name}" in messages()

"""Walls in DEM Solver, and the material that they hold."""

import contact_cases as cases
import numpy as np
import pytest
from scenes import (
    CONTAINED_MATERIALS,
    NO_GRAVITY,
    arrays,
    assign,
    ball,
    body,
    box,
    circle,
    dem,
    energy_error,
    floor,
    history,
    polyline,
    poured,
    wall,
)

G = cases.GRAVITY
LONG_IN_3D = pytest.mark.parametrize("dimension", [2, pytest.param(3, marks=pytest.mark.long)])


def test_equal_spheres_settle_to_a_random_packing_on_the_walls(messages):
    found = cases.packing(1000)
    assert found["spheres"] == 1000
    assert 0.62 < found["packing"] < 0.65
    assert found["load over weight"] == pytest.approx(1, rel=0.003)
    assert found["energy error"] < 0.001
    assert "waits" in messages()


@pytest.mark.long
def test_a_hopper_follows_beverloo():
    found = cases.hopper(margin=3, height=20)
    assert 1 < found["k"] < 2.5
    assert found["misfit"] < 0.03


def test_a_viscous_pool_spreads_as_huppert_found():
    found = cases.spreading(0.005)
    assert found["front"] == pytest.approx(1, rel=0.04)
    assert found["energy error"] < 1e-4


@LONG_IN_3D
def test_a_liquid_levels_out_with_hydrostatic_pressure(dimension):
    column = body(box((0, 0, 0)[:dimension], (0.1, 0.2, 0.1)[:dimension]), "Liquid")
    assign(column.Material, Viscosity=10, BulkModulus=2e5)
    tank = wall(box((0, 0, 0 if dimension == 3 else -1), (0.2, 0.4, 0.1)), Friction=0)
    solver = dem([column, tank], 2, frames=4, Spacing=0.0125)
    state, totals = arrays(solver, 2), history(solver, 2)
    heights = state["Points"][:, 1]
    for half in (state["Points"][:, 0] < 0.1, state["Points"][:, 0] > 0.1):
        assert heights[half].mean() == pytest.approx(0.05, rel=0.05)
    gradient = np.polyfit(heights, state["Stress"][:, :3].mean(axis=1), 1)[0]
    assert gradient == pytest.approx(1000 * G, rel=0.1)
    assert -totals["Wall0Force"][-1, 1] == pytest.approx(totals["Mass"][-1] * G, rel=1e-3)
    assert energy_error(totals) < 0.002


@LONG_IN_3D
def test_a_piston_finds_the_bulk_modulus(dimension):
    liquid = body(
        box((0, 0, 0)[:dimension], (0.1, 0.1, 0.1)[:dimension]),
        "Liquid",
        Viscosity=50,
        BulkModulus=1e6,
    )
    tank = wall(box((0, 0, 0 if dimension == 3 else -1), (0.1, 0.2, 0.1)), Friction=0)
    piston = wall(floor(height=0.1), Velocity=[0, -0.01, 0], Friction=0)
    solver = dem([liquid, tank, piston], 0.3, frames=6, Spacing=0.00625, Gravity=NO_GRAVITY)
    totals = history(solver, 0.3)
    pressure = totals["Wall1Force"][2:, 1] / (0.1 if dimension == 2 else 0.01)
    assert np.polyfit(0.1 * totals["Time"][2:], pressure, 1)[0] == pytest.approx(1e6, rel=0.1)
    assert energy_error(totals) < 5e-4
    shown = arrays(solver, 0.3, port=2)
    on_piston = shown["WallForce"][shown["WallId"] == 1][0]
    assert on_piston == pytest.approx(totals["Wall1Force"][-1], rel=1e-6, abs=1e-3)


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_splash_balances_its_energy(dimension):
    drop = body(box((0.05, 1, 0.05)[:dimension], (0.15, 1.1, 0.15)[:dimension]), "Liquid")
    tank = wall(box((0, 0, 0 if dimension == 3 else -1), (0.2, 2, 0.2)))
    totals = history(dem([drop, tank], 2, frames=8, Spacing=0.0167), 2)
    assert totals["DissipatedEnergy"][-1] > 0.95 * totals["Mass"][-1] * G
    assert energy_error(totals) < 0.02


def test_a_drum_lifts_its_sand_by_the_torque_that_it_reports():
    drum = wall(circle(0.1), AngularVelocity=[0, 0, 2], Friction=0.8)
    sand = body(box((-0.07, -0.07), (0.07, 0)), "Sand", GrainSize=0.006, YoungsModulus=1e6)
    solver = dem([sand, drum], 4, frames=40)
    states = [arrays(solver, time) for time in solver.TimestepValues[10:]]
    moment = np.mean([G * state["Mass"] @ state["Points"][:, 0] for state in states])
    totals = history(solver, 4)
    assert moment > 0.02 * G * totals["Mass"][0]
    assert -totals["Wall0Torque"][10:, 2].mean() == pytest.approx(moment, rel=0.02)
    assert np.linalg.norm(states[-1]["Points"], axis=1).max() < 0.1
    assert energy_error(totals) < 0.001


@pytest.mark.parametrize("material", CONTAINED_MATERIALS)
@pytest.mark.parametrize("wall_moves", [False, True])
@pytest.mark.parametrize("speed", [5, 300])
def test_nothing_tunnels(material, wall_moves, speed):
    shot = body(box((0, 0.05, 0), (0.06, 0.11, 0.06)), material)
    shot.InitialVelocity = [0, 0 if wall_moves else -speed, 0]
    sheet = wall(floor(5, cells=7), Velocity=[0, speed * wall_moves, 0])
    solver = dem([shot, sheet], 1.2 / speed, frames=20, Spacing=0.015, Gravity=NO_GRAVITY)
    # Faster than sound in them, particles sink into the wall before they come back.
    for time in solver.TimestepValues[0 if speed == 5 else -1 :]:
        assert arrays(solver, time)["Points"][:, 1].min() > speed * wall_moves * time


def test_a_sticky_wall_holds_what_hits_it():
    inputs = [ball(0.05, (0, -0.1, 0), (1, 3, 0)), wall(floor(), Sticky=1)]
    state = arrays(dem(inputs, 1), 1)
    assert state["Points"][0, 1] == pytest.approx(-0.05, abs=1e-3)


@pytest.mark.long
def test_sizes_from_one_to_ten_pack_closer_than_equal_ones(messages):
    grains = ball(0.01, SizeRatio=10, Friction=0, Restitution=0.3)
    poured(grains, 1200, (0, 0, 0), (0.13, 0.3, 0.13))
    solver = dem([grains, wall(box((0, 0, 0), (0.13, 0.4, 0.13)), Friction=0)], 0.5, frames=5)
    state, totals = arrays(solver, 0.5), history(solver, 0.5)
    assert state["Radius"].max() / state["Radius"].min() == pytest.approx(10, rel=0.02)
    centres, radii = state["Points"], state["Radius"]
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - radii[:, None] - radii
    assert (np.triu(gaps, 1) < -1e-7).sum() <= totals["Contacts"][-1] * 1.02
    assert (np.triu(gaps, 1) / np.minimum.outer(radii, radii)).min() > -0.2
    assert totals["PackingFraction"][-1] > 0.65
    assert "waits" in messages()
    assert energy_error(totals) < 1e-4


def test_a_heap_is_steeper_with_more_friction():
    def height(**friction):
        sand = body(box((-0.05, 0), (0.05, 0.2)), "Sand", YoungsModulus=1e6, **friction)
        ground = wall(polyline((-3, 0), (3, 0)), Friction=1)
        state = arrays(dem([sand, ground], 1.5, Spacing=0.007), 1.5)
        return state["Points"][:, 1].mean()

    heights = [height(FrictionAngle=10, RollingFriction=0.05), height(), height(Cohesion=3e4)]
    assert 1.2 * heights[0] < heights[1] < heights[2] / 1.2


def test_all_four_kinds_in_one_box_balance_their_energy():
    bodies = [
        poured(body(box((0, 0), (0.08, 0.05)), material), 3, (0.05, 0.1), (0.35, 0.7))
        for material in ("Rigid", "Elastic", "Brittle", "Liquid")
    ]
    solver = dem([*bodies, wall(box((0, 0, -1), (0.4, 1, 1)))], 0.6, frames=12, Spacing=0.01)
    totals, state = history(solver, 0.6), arrays(solver, 0.6)
    assert totals["Inserted"][-1] == 12
    assert totals["BrokenBonds"][-1] > 0
    assert energy_error(totals) < 0.005
    assert (state["Points"][:, :2] > 0).all()
    assert (state["Points"][:, :2] < [0.4, 1]).all()


@pytest.mark.parametrize(
    ("material", "parameters", "limit"),
    [
        ("Elastic", {"YoungsModulus": 1e10}, 1),
        ("Rigid", {"YoungsModulus": 1e10}, 2),
        ("Liquid", {"BulkModulus": 1e10}, 4),
        ("Liquid", {"Viscosity": 1e5}, 5),
    ],
)
def test_history_names_what_governs_the_step(material, parameters, limit):
    soft = body(box((0.3, 0), (0.4, 0.1)), YoungsModulus=1e4)
    inputs = [soft, body(box((0, 0.1), (0.1, 0.2)), material, **parameters)]
    solver = dem([*inputs, wall(polyline((-1, 0), (1, 0)))], 1e-3, Spacing=0.01)
    totals = history(solver, 1e-3)
    assert (totals["GoverningBody"][-1], totals["GoverningLimit"][-1]) == (1, limit)

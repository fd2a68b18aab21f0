"""Bodies and walls that touch in MPM Solver."""

import mpm_cases as cases
import numpy as np
import pytest
from paraview import simple
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    body,
    box,
    circle,
    floor,
    held_up_to,
    history,
    in_region,
    mpm,
    polyline,
    starts,
    wall,
)


def mean_of(state, name, number):
    own = state["BodyId"] == number
    return np.average(state[name][own], axis=0, weights=state["Mass"][own])


def thrown(result, *velocity):
    result.InitialVelocity = list(velocity)
    return result


@pytest.mark.parametrize("top", ["Elastic", "Rigid"])
@pytest.mark.parametrize("base", ["Elastic", "Rigid"])
def test_a_body_slides_on_another_by_coulombs_law(top, base):
    slope = np.radians(30)
    gravity = [GRAVITY * np.sin(slope), -GRAVITY * np.cos(slope), 0]
    for friction in (0, 0.3, 0.8):
        solids = [
            body(box(low, high), kind, Friction=friction, YoungsModulus=5e6)
            for kind, low, high in [(top, (0.1, 0), (0.5, 0.1)), (base, (0, -0.15), (2, 0))]
        ]
        held = simple.ParticleSupport(Input=solids[1])
        in_region(held, "Plane", Origin=[0, -0.1, 0], Normal=[0, 1, 0])
        # A block that sticks first slips for as long as it bounces from being let go.
        times = np.array([0.2, 0.4, 0.6]) + (0.2 if friction > np.tan(slope) else 0)
        solver = mpm([solids[0], held], 0.8, frames=4, CellSize=0.02, Gravity=gravity)
        x = [mean_of(arrays(solver, time), "Displacement", 0)[0] for time in times]
        expected = max(gravity[0] + friction * gravity[1], 0)
        assert np.diff(x, 2)[0] / 0.2**2 == pytest.approx(expected, rel=0.01, abs=0.035), friction


@pytest.mark.parametrize(("contact", "parts"), [("Automatic", True), ("Shared Grid", False)])
@pytest.mark.parametrize(("apart", "cell"), [(0.05, 0.025), (0, 0.0125)])
def test_bars_that_collide_come_apart_with_their_speeds_exchanged(
    contact, parts, apart, cell, known_to_fail
):
    bars = [body(box((x, 0), (x + 1, 0.2)), PoissonsRatio=0) for x in (0, 1 + apart)]
    thrown(bars[0], 0.5, 0, 0)
    end = arrays(mpm(bars, 0.5, CellSize=cell, Gravity=NO_GRAVITY, Contact=contact), 0.5)
    speeds = [mean_of(end, "Velocity", number)[0] for number in (0, 1)]
    assert sum(speeds) == pytest.approx(0.5, rel=3e-5)
    gap = end["Points"][end["BodyId"] == 1, 0].min() - end["Points"][end["BodyId"] == 0, 0].max()
    if apart and not parts:
        known_to_fail("On a shared grid, bars that start two cells apart rebound and do not stick.")
    assert (gap > 0.1) == parts
    if parts:
        assert speeds == pytest.approx([0, 0.5], abs=0.025)


@pytest.mark.parametrize("glued", [False, True])
def test_a_body_hangs_from_another_only_if_bonded(glued):
    upper, lower = held_up_to(body(box((0, 0), (0.2, 0.2))), 0), body(box((0.2, 0), (0.4, 0.2)))
    lower.BondToTouching = glued
    end = arrays(mpm([upper, lower], 0.3, CellSize=0.02, Gravity=[GRAVITY, 0, 0]), 0.3)
    fall = 0 if glued else GRAVITY * 0.3**2 / 2
    assert mean_of(end, "Displacement", 1)[0] == pytest.approx(fall, abs=0.001)


@pytest.mark.parametrize(
    ("density", "cell", "dimension"),
    [(400, 0.01, 2), pytest.param(600, 0.0125, 3, marks=pytest.mark.long)],
)
def test_a_light_body_floats_at_its_draught(density, cell, dimension):
    # Contact is good to a tenth of a cell, and the draught is over three.
    assert cases.draught(density, cell, dimension) == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("restitution", [0, 0.5, 0.9])
def test_rigid_bodies_rebound_as_typed(restitution):
    def ball(x):
        shape = simple.Sphere(Radius=0.1, Center=[x, 0, 0], ThetaResolution=24, PhiResolution=25)
        return body(shape, "Rigid", Restitution=restitution, Friction=0)

    pair = [thrown(ball(0), 2, 0, 0), ball(0.25)]
    end = arrays(mpm(pair, 0.1, CellSize=0.025, Gravity=NO_GRAVITY), 0.1)
    speeds = [mean_of(end, "Velocity", number)[0] for number in (0, 1)]
    assert speeds == pytest.approx([1 - restitution, 1 + restitution], abs=0.002)
    ground = wall(floor(height=-0.15))
    end = arrays(mpm([thrown(ball(0), 0, -2, 0), ground], 0.1, Gravity=NO_GRAVITY), 0.1)
    assert mean_of(end, "Velocity", 0)[1] == pytest.approx(2 * restitution, abs=1e-4)


def test_a_rigid_disc_rolls_downhill_at_two_thirds_of_free_sliding():
    inputs = [body(circle(0.1, 180), "Rigid"), wall(floor(9, -0.1), Friction=0.5)]
    end = arrays(mpm(inputs, 1, CellSize=0.01, Gravity=[2, -9, 0]), 1)
    assert mean_of(end, "Velocity", 0)[0] == pytest.approx(2 / 3 * 2, rel=0.03)


def test_a_stack_of_rigid_blocks_rests_and_weighs_on_the_floor():
    blocks = [
        body(box((0.02 * i, 0.1 * i, 0), (0.2 + 0.02 * i, 0.1 * i + 0.1, 0.2)), "Rigid")
        for i in range(4)
    ]
    solver = mpm([*blocks, wall(floor())], 2, frames=2, CellSize=0.025)
    assert np.abs(arrays(solver, 2)["Displacement"]).max() < 1e-4
    assert history(solver, 2)["Wall0Force"][-1, 1] == pytest.approx(-16 * GRAVITY, rel=1e-4)


def test_a_hinged_rigid_bar_swings_with_its_period():
    bar = simple.ParticleSupport(Input=body(box((-0.02, -1), (0.02, 0)), "Rigid"))
    in_region(bar, "Sphere", Center=[0, 0, 0], Radius=0.004)
    period = 2 * np.pi * np.sqrt(2 / 3 / GRAVITY)
    solver = mpm(bar, period, frames=4, CellSize=0.02, Gravity=[0.05 * GRAVITY, -GRAVITY, 0])
    swings = [mean_of(arrays(solver, period * i / 4), "Displacement", 0)[0] for i in range(5)]
    assert np.array(swings) / 0.025 == pytest.approx([0, 1, 2, 1, 0], abs=0.015)


def test_a_tumbling_rigid_body_keeps_its_energy_and_angular_momentum():
    block = body(box((0, 0, 0), (0.6, 0.4, 0.2)), "Rigid")
    block.InitialAngularVelocity = [0.2, 8, 0.2]
    rows = history(mpm(block, 3, frames=10, CellSize=0.05, Gravity=NO_GRAVITY), 3)
    assert rows["KineticEnergy"] == pytest.approx(rows["KineticEnergy"][0], rel=2e-5)
    drift = rows["AngularMomentum"] - rows["AngularMomentum"][0]
    assert np.abs(drift).max() < 1e-8 * np.linalg.norm(rows["AngularMomentum"][0])


def test_a_wall_thinner_than_a_cell_keeps_two_liquids_at_their_own_levels():
    pools = [
        body(box((low, 0), (high, depth)), "Liquid", Viscosity=20, BulkModulus=5e5)
        for low, high, depth in [(0, 0.203, 0.3), (0.203, 0.4, 0.1)]
    ]
    walls = [wall(polyline((0.203, 0), (0.203, 1))), wall(box((0, 0), (0.4, 1)))]
    solver = mpm([*pools, *walls], 2, frames=2, CellSize=0.0125)
    end = arrays(solver, 2)
    assert ((end["Points"][:, 0] > 0.203) == (end["BodyId"] == 1)).all()
    levels = [2 * mean_of(end, "Points", number)[1] for number in (0, 1)]
    assert levels == pytest.approx([0.3, 0.1], rel=0.02)
    thrust = 1000 * GRAVITY * (0.3**2 - 0.1**2) / 2
    assert history(solver, 2)["Wall0Force"][-1, 0] == pytest.approx(thrust, rel=0.025)


def test_a_blade_meets_rankines_passive_resistance_and_leaks_nothing():
    soil = body(box((0, 0), (1, 0.1)), "Sand", YoungsModulus=2e6)
    blade = wall(polyline((0, -0.1), (0, 0.5)), Friction=0, Velocity=[0.01, 0, 0])
    bed = wall(polyline((-1, 0), (1, 0), (1, 1)), Friction=0)
    solver = mpm([soil, blade, bed], 0.8, frames=4, CellSize=0.01)
    passive = 3 * 1600 * GRAVITY * 0.1**2 / 2
    assert -history(solver, 0.8)["Wall0Force"][-1, 0] == pytest.approx(passive, rel=0.04)
    assert arrays(solver, 0.8)["Points"][:, 0].min() > 0.008


@pytest.mark.parametrize("material", ["Sand", "Snow", "Liquid", "Rigid", "Metal", "Brittle"])
def test_nothing_falls_through_terrain(material, known_to_fail):
    hills = simple.Calculator(Input=floor(2, cells=50), CoordinateResults=True)
    hills.Function = "coords + jHat * (0.08 * sin(7 * coordsX) * cos(5 * coordsZ) - 0.4 * coordsX)"
    block = thrown(body(box((-0.4, 0.25, -0.1), (-0.2, 0.45, 0.1)), material), 0, -2, 0)
    solver = mpm([block, wall(hills)], 0.4, CellSize=0.03)
    x, y, z = arrays(solver, 0.4)["Points"].T
    assert len(x) == len(arrays(solver, 0)["Points"])
    heights = y - 0.08 * np.sin(7 * x) * np.cos(5 * z) + 0.4 * x
    # The facets cut the curves by up to 5 mm.
    assert heights.min() > -0.005
    assert np.linalg.norm(history(solver, 0.4)["Wall0Force"][-1]) > 0
    if material == "Brittle":
        known_to_fail(
            "Nothing crushes a brittle block, so it stays whole and bounces off the ground."
        )
    assert heights.mean() < 0.2


@pytest.mark.parametrize("level", [0, 0.005, 0.013])
def test_snow_on_a_floor_is_not_packed_by_it(level):
    layer = body(box((0, level), (0.4, level + 0.2)), "Snow")
    solver = mpm([layer, wall(box((0, level), (0.4, 1)), Friction=0)], 1, CellSize=0.02)
    end = arrays(solver, 1)
    lowest = starts(end)[:, 1] < level + 0.02
    # Letting it go strains it by 1.2%, short of the 2.5% that packs it.
    assert end["PlasticVolumeRatio"][lowest].min() > 0.999
    assert np.abs(end["Displacement"][lowest, 1]).max() < 4e-4


def test_a_turning_drum_tilts_sand_to_its_friction_angle():
    sand = body(box((-0.3, -0.38), (0.3, -0.05)), "Sand", YoungsModulus=1e6)
    drum = wall(circle(0.5), Friction=1, AngularVelocity=[0, 0, 0.4])
    solver = mpm([sand, drum], 5, frames=10, CellSize=0.025)
    ends = [arrays(solver, time) for time in (4, 4.5, 5)]
    assert np.linalg.norm(ends[-1]["Points"], axis=1).max() < 0.5
    x, y, _ = np.mean([mean_of(end, "Points", 0) for end in ends], axis=0)
    # Without dilation, a layer starts to slide at tan φ, and flows on at sin φ (Davis 1968).
    assert np.degrees(np.arctan(0.5)) < np.degrees(np.arctan2(x, -y)) < 30

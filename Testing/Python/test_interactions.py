"""Coefficients for pairs of names, a wall's own, adhesion, and twisting friction."""

import numpy as np
import pytest
from paraview import simple
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    ball,
    body,
    box,
    dem,
    energy_error,
    floor,
    history,
    mpm,
    named,
    points,
    polyline,
    wall,
)


def pair(first, second, **coefficients):
    return simple.ParticleInteraction(First=first, Second=second, **coefficients)


def test_each_pair_rebounds_with_its_own_restitution():
    """The lower of the two materials' would be 0.2 throughout."""
    meetings = [("a", "a", 0.5), ("b", "b", 0.4), ("a", "b", 0.8), ("b", "c", 0.2)]
    inputs = [pair(*names, Restitution=value) for *names, value in meetings[:3]]
    for lane, (*names, _) in enumerate(meetings):
        for name, side in zip(names, (-1, 1), strict=True):
            one = ball(0.01, (0.011 * side, 0.1 * lane, 0), (-side, 0, 0), Restitution=0.2)
            inputs.append(named(name, one))
    speeds = arrays(dem(inputs, 0.005, Gravity=NO_GRAVITY), 0.005)["Velocity"][1::2, 0]
    assert speeds == pytest.approx([value for *_, value in meetings], rel=0.015)


@pytest.mark.parametrize("material", ["Rigid", "Elastic"])
def test_a_block_slides_with_the_friction_of_its_pair_with_the_floor(material):
    block = named("block", body(box((0, 0), (0.1, 0.02)), material, Friction=0.1))
    block.InitialVelocity = [1, 0, 0]
    ground = wall(polyline((-1, 0), (1, 0)), Name="floor", Friction=0.2)
    inputs = [block, ground, pair("floor", "block", Friction=0.6)]
    rows = history(dem(inputs, 0.1, Spacing=0.005), 0.1)
    along, up, _ = rows["Momentum"][-1] / rows["Mass"][-1]
    assert along == pytest.approx(1 - 0.6 * (0.1 * GRAVITY + up), abs=0.01)
    np.testing.assert_array_equal(rows["floorForce"], rows["Wall0Force"])
    assert rows["blockMass"] == pytest.approx(rows["Mass"])


@pytest.mark.parametrize("modulus", [0, 2e6])
def test_a_ball_sinks_into_a_wall_by_hertzs_law_for_both_moduli(modulus):
    ground = wall(floor(), YoungsModulus=modulus, PoissonsRatio=0.4)
    found = arrays(dem([ball(0.01, (0, 0.01, 0), Restitution=0.1), ground], 0.1), 0.1)
    compliance = (1 - 0.3**2) / 1e7 + ((1 - 0.4**2) / modulus if modulus else 0)
    sunk = (0.75 * found["Mass"][0] * GRAVITY * compliance / 0.01**0.5) ** (2 / 3)
    assert -found["Displacement"][0, 1] == pytest.approx(sunk, rel=0.005)


@pytest.mark.parametrize("given_by", ["wall", "pair"])
def test_a_ball_rolls_out_by_the_rolling_friction_of_a_wall_or_a_pair(given_by):
    rolling = named("ball", ball(0.01, (0, 0.01, 0), (0.5, 0, 0)))
    rolling.InitialAngularVelocity = [0, 0, -50]
    ground = wall(floor(), Name="floor", RollingFriction=0.1 if given_by == "wall" else 0.5)
    pairs = [pair("ball", "floor", RollingFriction=0.1)] if given_by == "pair" else []
    speed = arrays(dem([rolling, ground, *pairs], 0.3), 0.3)["Velocity"][0, 0]
    assert 0.5 - speed == pytest.approx(0.3 * 5 / 7 * 0.1 * GRAVITY, rel=0.02)


@pytest.mark.parametrize("on", ["wall", "grain"])
def test_twisting_friction_brakes_a_spin_about_the_normal(on):
    material = {"TwistingFriction": 0.05, "Restitution": 0.1}
    top = ball(0.01, (0, 0.01, 0), **material)
    top.InitialAngularVelocity = [0, 50, 0]
    below = [wall(floor())]
    if on == "grain":
        below = [ball(0.01, (0, -0.01, 0), Density=1e5, **material), wall(floor(height=-0.02))]
    solver = dem([top, *below], 0.2, frames=2)
    spins = [arrays(solver, time)["AngularVelocity"][0, 1] for time in (0.1, 0.2)]
    reduced = 0.01 if on == "wall" else 0.005
    braking = 0.05 * reduced * GRAVITY / (0.4 * 0.01**2)
    assert (spins[0] - spins[1]) / 0.1 == pytest.approx(braking, rel=0.02)


POWDER = {"SurfaceEnergy": 0.05, "YoungsModulus": 1e7, "Density": 2500}


def pull_off(inputs, pulled, most, **settings):
    """The force of a slowly rising pull at which the first grain comes loose."""
    end, frames = 0.4, 200
    for index, sign in enumerate(pulled):
        mass = arrays(dem([inputs[index]], 1), 0)["Mass"][0]
        inputs[index] = simple.ParticleLoad(
            Input=inputs[index], Type="Acceleration", Acceleration=[0, sign * most / mass, 0]
        )
        inputs[index].Schedule = [0, 0, end, 1]
    rows = history(dem(inputs, end, frames, Gravity=NO_GRAVITY, **settings), end)
    return most * rows["Time"][(rows["Contacts"] + rows["WallContacts"] > 0)][-1] / end


@pytest.mark.parametrize("law", ["Hertz", "Linear"])
def test_two_grains_part_at_jkrs_pull_off_force(law):
    sunk = 0 if law == "Hertz" else 1e-8
    grains = [ball(1e-3, (0, side * (1e-3 - sunk), 0), **POWDER) for side in (1, -1)]
    assert pull_off(grains, (1, -1), 130e-6, ContactLaw=law) == pytest.approx(117.8e-6, rel=0.02)


def test_a_grain_leaves_a_wall_at_jkrs_pull_off_force():
    inputs = [named("dust", ball(5e-4, (0, 4.999e-4, 0))), wall(floor(), Name="plate")]
    inputs.append(pair("dust", "plate", SurfaceEnergy=0.05))
    assert pull_off(inputs, (1,), 130e-6) == pytest.approx(117.8e-6, rel=0.02)


def test_adhesion_draws_two_grains_together_to_jkrs_overlap():
    grains = [ball(1e-3, (0, side * 1e-3, 0), **POWDER) for side in (1, -1)]
    solver = dem(grains, 0.01, Gravity=NO_GRAVITY)
    modulus, radius = 1e7 / (2 * (1 - 0.3**2)), 5e-4
    spot = (4.5 * np.pi * 0.05 * radius**2 / modulus) ** (1 / 3)
    overlap = spot**2 / radius - np.sqrt(2 * np.pi * 0.05 * spot / modulus)
    assert 2 * arrays(solver, 0.01)["Displacement"][1, 1] == pytest.approx(overlap, rel=0.01)
    assert energy_error(history(solver, 0.01)) < 0.02


@pytest.mark.parametrize("ratio", [0.9, 1.5, 4])
def test_an_elastic_pair_loses_the_work_that_breaks_its_contact(ratio):
    """Thornton and Ning (1998). Below the speed that has this energy they stick."""
    modulus, radius, mass = 1e7 / (2 * (1 - 0.3**2)), 5e-4, 2500 * 4 / 3 * np.pi * 1e-9 / 2
    sticking = np.sqrt(2 * 7.09 * (0.05**5 * radius**4 / modulus**2) ** (1 / 3) / mass)
    grains = [
        ball(1e-3, (0, s * 1.001e-3, 0), (0, -s * ratio * sticking / 2, 0), Restitution=1, **POWDER)
        for s in (1, -1)
    ]
    solver = dem(grains, 0.005, Gravity=NO_GRAVITY)
    if ratio < 1:
        assert history(solver, 0.005)["Contacts"][-1] == 1
    else:
        speed = 2 * arrays(solver, 0.005)["Velocity"][0, 1]
        assert speed == pytest.approx(sticking * np.sqrt(ratio**2 - 1), rel=0.03)


def test_an_oblique_impact_leaves_as_chung_and_ooi_found():
    steep, alumina = (
        np.radians(60),
        {"YoungsModulus": 380e9, "PoissonsRatio": 0.23, "Density": 4000},
    )
    velocity = 3.9 * np.array([np.sin(steep), -np.cos(steep), 0])
    inputs = [named("ball", ball(2.5e-3, (0, 2.51e-3, 0), velocity, **alumina))]
    inputs += [wall(floor(), Name="anvil"), pair("ball", "anvil", Friction=0.092, Restitution=0.98)]
    found = arrays(dem(inputs, 1e-4, Gravity=NO_GRAVITY), 1e-4)
    assert found["Velocity"][0, 0] == pytest.approx(3.022, rel=0.005)
    assert -found["AngularVelocity"][0, 2] == pytest.approx(355.2, rel=0.01)


def beads(modulus):
    places = np.indices((4, 4, 4)).reshape(3, -1).T * 0.0045 + (0, 0.01, 0)
    return body(points(places), "Rigid", Radius=0.002, Density=2500, YoungsModulus=modulus)


def test_glass_beads_are_told_of_a_modulus_that_would_do(messages):
    arrays(dem([beads(7e10), wall(floor())], 0.1), 0)
    said = messages()
    assert "needlessly short" in said
    advised = float(said.split("YoungsModulus of ")[1].split()[0])
    overlaps = history(dem([beads(advised), wall(floor())], 0.1, frames=200), 0.1)["LargestOverlap"]
    assert 0.002 < overlaps.max() < 0.025


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (lambda: [pair("sand", "stell")], ['Second is "stell"', 'among "sand", "steel"']),
        (lambda: [pair("steel", "steel")], ["name no body"]),
        (lambda: [pair("sand", "steel"), pair("steel", "sand")], ["Interaction 0 is for"]),
        (lambda: [pair("sand", "")], ["Second is empty"]),
        (lambda: [pair("sand", "sand", Restitution=2)], ["Restitution is 2"]),
        (
            lambda: [named("oil", body(box((1, 1, 1), (2, 2, 2)), "Liquid")), pair("oil", "sand")],
            ["Body 1 (oil) is a Liquid"],
        ),
        (lambda: [ball(0.1, (1, 1, 1), Cohesion=1, SurfaceEnergy=1)], ["both Cohesion and"]),
    ],
)
def test_a_bad_pair_is_refused_by_name(extra, words, messages):
    inputs = [named("sand", ball(0.1, (0, 1, 0))), wall(floor(), Name="steel"), *extra()]
    assert not arrays(dem(inputs, 0.01, Spacing=0.25), 0)
    said = messages()
    assert all(part in said for part in words), said


def test_other_solvers_refuse_a_pair(messages):
    inputs = [named("a", body(box((0, 0), (1, 1)))), pair("a", "a", Friction=0)]
    for solver in (mpm(inputs, 1), simple.FEASolver(Input=inputs)):
        assert not arrays(solver, 0)
        assert "takes no Particle Interaction" in messages()

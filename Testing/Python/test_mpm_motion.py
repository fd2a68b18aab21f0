"""Supports, pressure and rebounds in MPM Solver hold however a body lies and moves."""

import numpy as np
import pytest
from paraview import simple
from scenes import (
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
    placed,
    polyline,
    starts,
    wall,
)


def mean_of(state, name, number=0):
    own = state["BodyId"] == number
    return np.average(state[name][own], axis=0, weights=state["Mass"][own])


def round_body(dimension, **material):
    """Its radius is 0.1, and it comes with its inertia over mass and radius squared."""
    sphere = simple.Sphere(Radius=0.1, ThetaResolution=48, PhiResolution=25)
    shape, inertia = (circle(0.1, 96), 1 / 2) if dimension == 2 else (sphere, 2 / 5)
    return body(shape, "Rigid", **material), inertia


@pytest.mark.parametrize("ground", ["wall", "block"])
@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize(("speed", "spin"), [(0.2, -2), (0.5, 0), (0, 10), (4, 0)])
def test_a_ball_rebounds_with_the_tangential_impulse_of_coulombs_law(
    ground, dimension, speed, spin
):
    ball, inertia = round_body(dimension, Restitution=0.6, Friction=0.3)
    ball.InitialVelocity, ball.InitialAngularVelocity = [speed, -1, 0], [0, 0, spin]
    if ground == "wall":
        under = wall(floor(1, -0.107, cells=7), Friction=0.3)
    else:
        block = box((-0.15, -0.147, -0.05)[:dimension], (0.2, -0.107, 0.05)[:dimension])
        under = held_up_to(body(block, "Rigid", Restitution=0.6, Friction=0.3), 1)
    end = arrays(mpm([ball, under], 0.02, CellSize=0.02, Gravity=NO_GRAVITY), 0.02)
    slip = speed + 0.1 * spin
    impulse = min(slip * inertia / (1 + inertia), 0.3 * 1.6)
    assert mean_of(end, "Velocity") == pytest.approx([speed - impulse, 0.6, 0], abs=0.004)


@pytest.mark.parametrize("border", [0, 0.1])
def test_a_support_holds_where_its_region_ends_and_not_at_the_nearest_node(border):
    """A bar of 10 cells, which half a cell would lengthen by 5%."""
    for shift in (0, 0.004, 0.009, 0.011, 0.016):
        bar = body(box((shift - border, 0), (shift + 0.2, 0.08)), PoissonsRatio=0)
        held = simple.ParticleSupport(Input=bar)
        in_region(held, "Plane", Origin=[shift, 0, 0], Normal=[1, 0, 0])
        period = 0.8 / np.sqrt(1000)
        pulled = simple.ParticleLoad(Input=held, Force=[8, 0, 0], Schedule=[0, 0, 4 * period, 1])
        in_region(pulled, "Plane", Origin=[shift + 0.2, 0, 0], Normal=[-1, 0, 0])
        end = arrays(mpm(pulled, 4 * period, CellSize=0.02, Gravity=NO_GRAVITY), 4 * period)
        x = starts(end)[:, 0] - shift
        middle = np.abs(x - 0.11) < 0.05
        strain, at_border = np.polyfit(x[middle], end["Displacement"][middle, 0], 1)
        assert at_border / strain == pytest.approx(0, abs=0.15 * 0.02), shift


@pytest.mark.parametrize("border", [0.05, 0.055, 0.06])
def test_a_support_along_the_grids_diagonal_holds_no_node_on_its_free_side(border):
    """A sudden weight swings a beam to twice its sag, by 4 times the static energy."""
    along, down = np.sqrt(0.5) * np.array([[1, 1, 0], [1, -1, 0]])
    beam = body(placed(box((0, 0), (0.6, 0.12)), degrees=45), YoungsModulus=1e9)
    held = simple.ParticleSupport(Input=beam)
    in_region(held, "Plane", Origin=list(border * along), Normal=list(along))
    settled = simple.FEASolver(Input=[held], Gravity=list(down), LoadSteps=1)
    swung = mpm(held, 0.014, frames=40, CellSize=0.02, Gravity=list(down))
    work = np.ptp(history(swung, 0.014)["PotentialEnergy"])
    assert work == pytest.approx(4 * history(settled, 1)["ElasticEnergy"][-1], rel=0.05)


def swung_cantilever(degrees, shift, mirror=1):
    """Its mean deflection and its stress at 0.4 of a period after gravity sets in."""
    angle = np.radians(degrees)
    axes = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * [mirror, 1]
    outline = np.array([(0, 0), (1, 0), (1, 0.3), (0, 0.3)]) @ axes.T + shift
    held = simple.ParticleSupport(Input=body(polyline(*outline, closed=True), YoungsModulus=1e9))
    in_region(held, "Plane", Origin=[*shift, 0], Normal=[*axes[:, 0], 0])
    end = arrays(mpm(held, 0.009, Gravity=[*-9.81 * axes[:, 1], 0]), 0.009)
    places = (starts(end)[:, :2] - shift) @ axes
    stress = axes.T @ end["Stress"][:, [[0, 3], [3, 1]]] @ axes
    samples = []
    for place in np.mgrid[0.05:1:0.1, 0.03:0.3:0.06].reshape(2, -1).T:
        near = np.linalg.norm(places - place, axis=1) < 0.015
        rows = np.column_stack([np.ones(near.sum()), places[near] - place])
        samples.append(np.linalg.lstsq(rows, stress[near].reshape(-1, 4), rcond=None)[0][0])
    return mean_of(end, "Displacement")[:2] @ axes[:, 1], np.array(samples)


def test_a_cantilever_swings_alike_when_shifted_turned_or_mirrored():
    deflection, stress = swung_cantilever(0, (0, 0))
    for pose in [(0, (0.0137, 3.2), -1), (25, (0.3, 0.1)), (135, (0, 0))]:
        other_deflection, other_stress = swung_cantilever(*pose)
        assert other_deflection == pytest.approx(deflection, rel=0.015)
        assert np.linalg.norm(other_stress - stress) < 0.05 * np.linalg.norm(stress)


@pytest.mark.parametrize(("material", "dimension"), [("Elastic", 2), ("Elastic", 3), ("Rigid", 2)])
def test_an_even_pressure_turns_with_a_spinning_body(material, dimension):
    block = body(box((0, 0, 0)[:dimension], (0.09, 0.06, 0.05)[:dimension]), material)
    block.InitialAngularVelocity = [0, 0, 8]
    pressed = simple.ParticleLoad(Input=block, Type="Pressure", Pressure=1e4)
    pressed.Schedule = [0, 0, 0.05, 1]
    solver = mpm(pressed, 0.2, frames=4, CellSize=0.006 * (dimension - 1), Gravity=NO_GRAVITY)
    spins = history(solver, 0.2)["AngularMomentum"][:, 2]
    assert spins == pytest.approx(spins[0], rel=0.005)
    if material == "Elastic":
        assert mean_of(arrays(solver, 0.2), "Stress")[:2] == pytest.approx([-1e4] * 2, rel=0.03)


def test_a_graded_pressure_on_one_face_pushes_along_its_present_normal():
    graded = simple.Calculator(Input=box((0, 0), (0.2, 0.1)), ResultArrayName="Pressure")
    graded.Function = "100 * coordsX"
    pressed = simple.ParticleLoad(Input=body(graded, "Rigid"), Type="Pressure")
    in_region(pressed, "Plane", Origin=[0, 0, 0], Normal=[0, 1, 0])
    force, mass, end = 2, 20, 2.5
    spin_rate = force * (0.2 / 6) / (mass * 0.05 / 12)
    angles = spin_rate * np.linspace(0, end, 1001) ** 2 / 2
    expected = force * end * np.array([-np.sin(angles).mean(), np.cos(angles).mean()])
    rows = history(mpm(pressed, end, frames=50, CellSize=0.02, Gravity=NO_GRAVITY), end)
    assert rows["Momentum"][-1, :2] == pytest.approx(expected, abs=0.01 * force * end)

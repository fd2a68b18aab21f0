"""Lattices near incompressibility, under large compression, and against walls."""

import numpy as np
import pytest
from paraview import simple
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    body,
    box,
    dem,
    floor,
    held_up_to,
    history,
    in_region,
    loaded_from,
    polyline,
    settled,
    starts,
    wall,
)


@pytest.mark.parametrize("poisson", [0.3, 0.4, 0.49])
@pytest.mark.parametrize("sizes", [(0.8, 0.1), (0.5, 0.1, 0.05)], ids=["plane strain", "3D"])
def test_bending_stress_is_right_up_to_the_surface_at_any_poissons_ratio(sizes, poisson):
    length, depth, width = (*sizes, 1)[:3]
    beam = body(box(np.zeros(len(sizes)), sizes), YoungsModulus=1e10, PoissonsRatio=poisson)
    beam.PlaneState = "Strain"
    beam = loaded_from(held_up_to(beam, 0), length, Force=[0, -20, 0])
    sites = arrays(settled("DEMSolver", [beam], depth / (20 if len(sizes) == 2 else 10)), 1)
    x, y, _ = starts(sites).T
    lever = np.clip(y - depth / 2, -depth / 2, depth / 2)
    expected = 20 * (length - x) * lever * 12 / (width * depth**3)
    middle = np.abs(x - length / 2) < length / 8
    misfit = np.abs(sites["Stress"][:, 0] - expected)[middle].max()
    assert misfit < 0.06 * expected[middle].max()


def platen(dimension, axis, place, **properties):
    if dimension == 3:
        return wall(floor(height=place), Friction=0, **properties)
    ends = np.array([(-1, place), (1, place)])
    return wall(polyline(*(ends if axis == 1 else ends[:, ::-1])), Friction=0, **properties)


@pytest.mark.parametrize(
    ("sizes", "axis", "spacing", "material"),
    [
        ((0.1, 0.08), 1, 0.008, "Elastic"),
        ((0.1, 0.08), 1, 0.003, "Elastic"),
        ((0.1, 0.08), 0, 0.0043, "Elastic"),
        ((0.05, 0.1), 1, 0.005, "Brittle"),
        ((0.05, 0.08, 0.06), 1, 0.011, "Elastic"),
    ],
)
def test_a_block_between_platens_has_its_modulus(sizes, axis, spacing, material):
    block = body(box(np.zeros(len(sizes)), sizes), material, YoungsModulus=1e7)
    if material == "Brittle":
        block.Material.TensileStrength = 1e6
    speed = 1e-3 * sizes[axis] / 0.1
    moving = platen(len(sizes), axis, sizes[axis], Velocity=list(-speed * np.eye(3)[axis]))
    inputs = [block, moving, platen(len(sizes), axis, 0)]
    solver = dem(inputs, 0.1, 2, Spacing=spacing, Gravity=NO_GRAVITY, BondDamping=0.1)
    # A frame has the mean force since the one before.
    expected = 1e7 * 0.75e-3 * np.prod(sizes) / sizes[axis]
    rows = history(solver, 0.1)
    assert rows["Wall0Force"][-1, axis] == pytest.approx(expected, rel=0.02)
    assert abs(rows["EnergyError"][-1]) < 0.02 * rows["ExternalWork"][-1]


@pytest.mark.parametrize(
    ("sizes", "spacing", "share"),
    [((0.12, 0.1), 0.008, 0.45), ((0.1, 0.12), 0.008, 0.55), ((0.1, 0.1, 0.1), 0.02, 0.55)],
)
def test_a_block_that_is_pressed_flat_gets_its_shape_back(sizes, spacing, share):
    block = body(box(np.zeros(len(sizes)), sizes))
    there_and_back = [0, 1, 0.15, 1, 0.1501, -1, 0.35, -1, 0.3501, 0]
    speed = share * sizes[1] / 0.15
    top = platen(len(sizes), 1, sizes[1], Velocity=[0, -speed, 0], Schedule=there_and_back)
    inputs = [block, top, platen(len(sizes), 1, 0)]
    solver = dem(inputs, 0.45, 9, Spacing=spacing, Gravity=NO_GRAVITY, BondDamping=0.2)
    assert np.ptp(arrays(solver, 0.15)["Displacement"][:, 1]) > (share - 0.01) * sizes[1]
    assert np.abs(arrays(solver, 0.45)["Strain"]).max() < 0.03
    rows = history(solver, 0.45)
    buckles = sizes[1] > sizes[0]
    assert (
        np.abs(rows["EnergyError"]).max()
        < (0.06 if buckles else 0.02) * rows["ElasticEnergy"].max()
    )


def test_a_block_that_supports_press_flat_stays_uniform():
    block = body(box((0, 0), (0.1, 0.1)))
    block = in_region(
        simple.ParticleSupport(Input=block, FixedAxes=[0, 1, 0]),
        "Plane",
        Origin=[0, 0, 0],
        Normal=[0, 1, 0],
    )
    top = simple.ParticleSupport(Input=block, FixedAxes=[0, 1, 0], Displacement=[0, -0.045, 0])
    top = in_region(top, "Plane", Origin=[0, 0.1, 0], Normal=[0, -1, 0])
    pin = simple.ParticleSupport(Input=top, FixedAxes=[1, 0, 0])
    pin = in_region(pin, "Sphere", Center=[0.05, 0, 0], Radius=0.001)
    solver = settled("DEMSolver", [pin], 0.1 / (6 * 3**0.5), steps=6)
    assert np.all(np.diff(history(solver, 1)["Support0Reaction"][:, 1]) > 0)
    assert np.ptp(arrays(solver, 1)["Strain"][:, 1]) < 0.05


@pytest.mark.parametrize("dimension", [2, 3])
def test_no_chip_of_a_block_that_starts_on_the_floor_leaves_the_box(dimension):
    low, high = np.array([0, 0, 0])[:dimension], np.array([0.6, 0.5, 0.3])[:dimension]
    spacing = 0.012 if dimension == 2 else 0.03
    corner = np.array([0.1, 0, 0])[:dimension]
    block = body(box(corner, corner + 0.15), "Brittle", YoungsModulus=1e6, TensileStrength=8e3)
    block.InitialVelocity = [-6, 0, 0]
    solver = dem([block, wall(box(low, high))], 0.3, Spacing=spacing)
    assert history(solver, 0.3)["Fragments"][-1] > 10
    places = arrays(solver, 0.3)["Points"][:, :dimension]
    assert np.all((places > low - spacing / 2) & (places < high + spacing / 2))


def test_a_block_meets_a_wall_with_its_faces_and_rebounds_by_its_elasticity():
    block = body(box((0, 0.02, 0), (0.05, 0.12, 0.06)), YoungsModulus=1e7, PoissonsRatio=0)
    block.InitialVelocity = [0, -0.1, 0]
    solver = dem([block, wall(floor())], 0.22, 110, Spacing=0.012, Gravity=NO_GRAVITY)
    rows = history(solver, 0.22)
    met = rows["Time"][np.argmax(np.abs(rows["Wall0Force"][:, 1]) > 0)]
    assert met == pytest.approx(0.2, abs=0.0021)
    assert 0.85 < -rows["Momentum"][-1, 1] / rows["Momentum"][0, 1] <= 1


@pytest.mark.parametrize(("friction", "slides"), [(0.2, True), (0.5, False)])
def test_a_block_on_a_slope_follows_coulomb(friction, slides):
    block = body(box((0, 0), (0.1, 0.033)), YoungsModulus=1e7, Friction=friction)
    ground = wall(polyline((-1, 0), (1, 0)), Friction=1)
    along, across = GRAVITY * np.sin(0.35), GRAVITY * np.cos(0.35)
    solver = dem([block, ground], 0.3, Spacing=0.007, Gravity=[along, -across, 0], BondDamping=0.2)
    way = arrays(solver, 0.3)["Displacement"][:, 0].mean()
    expected = (along - friction * across) * 0.3**2 / 2 if slides else 0
    assert way == pytest.approx(expected, rel=0.02, abs=1e-4)


def test_a_bonded_body_has_no_restitution_to_type():
    for material in ("Elastic", "Brittle"):
        assert "Restitution" not in body(box((0, 0), (1, 1)), material).Material.ListProperties()

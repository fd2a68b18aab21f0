"""Bulk Measures."""

import numpy as np
import pytest
from bulk_scenes import below, between, grains, lattice, measured, periodic, series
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
    history,
    mpm,
    points,
    polyline,
    poured,
    wall,
)

CUBIC = np.pi / 6
FLAT = {"NormalAxis": [2]}


@pytest.fixture(scope="module")
def sand():
    """The centres and radii of a random packing, with grains up to 1 across."""
    solver = dem(body(box((-15, 0, -15), (15, 10, 15)), "Sand", GrainSize=1), 1e-6)
    particles = arrays(solver, 0)
    return particles["Points"], particles["Radius"]


def test_what_falls_to_an_outlet_flows_through_every_region_on_its_way():
    # A grain falls all the way in 0.2 s, so some are seen once only.
    discs = body(points([(0, 0, 0)]), "Rigid", Radius=0.002, YoungsModulus=1e5)
    poured(discs, 60, (-0.1, 0.2), (0.1, 0.21), InsertionRate=100)
    solver = dem([discs, wall(polyline((-1, 0), (1, 0)), Outlet=1)], 0.9, 6)
    total = history(solver, 0.9)["RemovedMass"][-1]
    assert total == pytest.approx(60 * 1000 * np.pi * 0.002**2)
    thin, flat = between((-1, 0.01, 0), (1, 0.011, 0)), between((-1, 0.19, 0), (1, 0.19, 0))
    for region in (None, below(0.1), thin, flat, between((-1, 0.15, -1), (1, 1, 1))):
        table = measured(solver, region, 0.9)
        assert table["Time"] == pytest.approx(0.15 * np.arange(7))
        at_start = table["Mass"][0]
        assert table["MassOut"][-1] == pytest.approx(total)
        assert 0.15 * table["MassFlowRate"].sum() == pytest.approx(total - at_start)
        assert table["MassIn"] - table["MassOut"] == pytest.approx(table["Mass"] - at_start)
    beside = measured(solver, between((0.2, 0.01, 0), (1, 0.1, 0)), 0.9)
    assert not beside["MassIn"].any()

    clipped = simple.Clip(Input=solver)
    clipped.ClipType.Origin, clipped.ClipType.Normal = [0, 0, 0], [1, 0, 0]
    assert "ParticleId" not in arrays(clipped, 0.3)
    left = measured(solver, between((-1, 0.01, 0), (0, 0.011, 0)), 0.9)["MassIn"]
    assert 0 < left[-1] < total
    assert measured(clipped, thin, 0.9)["MassIn"] == pytest.approx(left)


def test_a_thrown_ball_crosses_at_the_top_of_its_arc_between_two_frames():
    solver = dem(ball(0.01, velocity=(0, GRAVITY / 2, 0)), 1)
    mass, top = 1000 * CUBIC * 0.02**3, GRAVITY / 8
    for height, crossings in ((0.95 * top, 2), (1.05 * top, 0)):
        table = measured(solver, between((-1, height, -1), (1, height, 1)), 1)
        assert table["MassIn"][-1] == table["MassOut"][-1] == pytest.approx(crossings * mass)


def test_the_flow_of_a_continuum_in_another_plane_is_density_times_area_times_speed():
    strip = simple.Plane(Origin=[2, 0, 0], Point1=[2, 0.4, 0], Point2=[2, 0, 0.1])
    bar = body(strip, YoungsModulus=1e4)
    bar.InitialVelocity, bar.Thickness = [0, -1, 0], 0.5
    table = measured(mpm(bar, 0.3, 3, CellSize=0.02, Gravity=NO_GRAVITY), below(0), 0.3)
    assert table["MassFlowRate"] == pytest.approx([0, 50, 50, 50])
    assert table["CenterOfMass"][-1] == pytest.approx([2, -0.15, 0.05], abs=1e-5)
    assert table["Velocity"][-1] == pytest.approx([0, -1, 0], abs=1e-5)
    assert table["BulkDensity"][-1] == pytest.approx(1000, rel=0.02)


def test_the_flow_rate_is_that_of_filling_and_then_of_emptying(tmp_path):
    block = lattice(5, 4, 5)
    heights = {0: 0, 1: -2, 2: -4, 3: -10, 4: -12, 5: -14}
    frames = {time: grains(np.add(block, [0, height, 0])) for time, height in heights.items()}
    table = measured(series(tmp_path, frames), between((0, -10, 0), (5, 0, 5)), 5)
    assert table["InflowRate"].tolist() == [0, 50, 50, 0, 0, 0]
    assert table["MassFlowRate"].tolist() == [0, 50, 50, 0, 50, 50]


def test_frames_are_measured_once_in_whatever_order_they_are_asked_for():
    solver = dem([ball(0.1), ball(0.2, (1, 0, 0))], 1, 10)
    measures = simple.BulkMeasures(Input=solver)
    runs = []
    solver.GetClientSideObject().AddObserver("EndEvent", lambda *_: runs.append(1))
    tables = {time: arrays(measures, time) for time in (0.5, 0.2, 1, 0.68)}
    assert [len(table["Time"]) for table in tables.values()] == [6, 3, 11, 8]
    assert len(runs) == 11 + 2
    assert_same(tables[0.68], measured(solver, time=0.7))
    assert tables[1]["Body1Mass"] == pytest.approx(8 * tables[1]["Body0Mass"])
    measures.Region = "Sphere"
    for radius, count in ((0.5, 1), (2, 2)):
        measures.Region.Center, measures.Region.Radius = [0, 0, 0], radius
        assert arrays(measures, 0)["Particles"] == [count]
    second = {"kind": "Array Range", "ArrayName": "BodyId", "Minimum": 1, "Maximum": 1}
    assert measured(solver, second, 1)["Mass"] == pytest.approx(tables[1]["Body1Mass"])


def test_a_periodic_cell_has_its_own_volume_and_no_flow_at_its_faces(tmp_path):
    rng = np.random.default_rng(1)
    starts, frames = rng.random((200, 3)), {}
    # Each frame takes a grain twice round and a quarter on, while the cell shrinks.
    for time, side in enumerate([20, 19, 18, 17, 16]):
        travel = np.add(starts, [2.25 * time, 0, 0]) * side
        cell = periodic([0, 0, 0], [side] * 3) | {"Gravity": NO_GRAVITY}
        values = {"Displacement": travel - 20 * starts, "ParticleId": np.arange(200)}
        frames[time] = grains(travel % side, fields=cell, **values)
    saved = series(tmp_path, frames)
    for region in (None, between((0, 0, 0), (20, 20, 20))):
        table = measured(saved, region, 4)
        assert table["PackingFraction"] == pytest.approx(200 * CUBIC / np.arange(20, 15, -1) ** 3)
        assert not table["MassIn"].any()
        assert not table["MassOut"].any()
    # The gate keeps its place, so the grains that start between 8/20 and 8/16 miss one turn.
    missed = ((starts[:, 0] > 0.4) & (starts[:, 0] < 0.5)).sum()
    gate = measured(saved, between((8, 0, 0), (8, 20, 20)), 4)
    assert gate["MassIn"][-1] == 9 * 200 - missed


@pytest.mark.parametrize(
    "region",
    [
        None,
        below(4.3),
        between((0, 0, 0), (8, 8, 8)),
        between((-1, 0, 0), (9, 20, 8)),
        between((1.3, 2.2, 0.7), (6.3, 4.2, 3.7)),
        {"kind": "Cylinder", "Center": [4, 4, 4], "Radius": 3.3},
    ],
)
def test_packing_is_that_of_the_lattice_wherever_the_region_cuts_it(region):
    strays = [(3, 30, 3), (5, -1000, 2)]
    table = measured(grains(np.vstack([lattice(8, 8, 8), strays])), region)
    assert table["PackingFraction"] == pytest.approx(CUBIC, rel=0.003)
    assert table["BulkDensity"] == pytest.approx(1, rel=0.003)


def test_a_region_cuts_spheres_as_geometry_has_it():
    for depth in np.random.default_rng(2).uniform(0.1, 0.9, 3):
        table = measured(grains(lattice(4, 1, 4)), between((0, 0, 0), (4, depth, 4)))
        cap = np.pi * depth**2 * (0.5 - depth / 3)
        assert table["SolidVolume"] == pytest.approx(16 * cap, rel=0.005)
        assert table["PackingFraction"] == pytest.approx(cap / depth, rel=0.005)
    equator = measured(grains(lattice(4, 1, 4)), between((0, 0.5, 0), (4, 0.5, 4)))
    assert equator["PackingFraction"] == pytest.approx(np.pi / 4, rel=0.04)


def test_a_shallow_heap_is_not_thinned_by_the_grains_that_have_strayed_from_it():
    heap = np.vstack([lattice(12, 3, 12), [(60, 0.5, 3), (2, 0.5, -50)]])
    assert measured(grains(heap))["PackingFraction"] == pytest.approx(CUBIC, rel=0.05)


def test_a_loose_cloud_is_a_bed_of_low_packing():
    cloud = grains(30 * np.random.default_rng(3).random((2000, 3)))
    for region in (None, between((0, 0, 0), (30, 60, 30))):
        packing = measured(cloud, region)["PackingFraction"]
        assert packing == pytest.approx(2000 * CUBIC / 30**3, rel=0.06)


def test_sand_counts_without_its_pores_and_a_clump_without_its_overlaps():
    bed = body(box((0, 0), (0.3, 0.2)), "Sand", GrainSize=0.01)
    bed.Thickness = 0.1
    solver = dem(bed, 1e-6)
    table = measured(solver, between((0, 0, 0), (0.3, 0.2, 0)))
    discs = np.pi * (arrays(solver)["Radius"] ** 2).sum()
    assert table["PackingFraction"] == pytest.approx(discs / 0.06, rel=0.002)
    assert table["BulkDensity"] == pytest.approx(1600, rel=0.002)
    brick = dem(body(box((1, 1, 1), (1.5, 1.4, 1.3)), "Rigid"), 1e-6)
    table = measured(brick, between((0, 0, 0), (2, 2, 2)))
    assert table["PackingFraction"] == pytest.approx(0.06 / 8, rel=1e-3)


def test_mixing_goes_from_0_to_1(sand):
    centres, radii = sand
    rng = np.random.default_rng(4)

    def index(kinds, **properties):
        source = grains(centres, radii, BodyId=kinds.astype(int), Size=0.3 + 0.2 * kinds)
        return measured(source, **properties)["MixingIndex"][0]

    halves = centres[:, 0] + centres[:, 2] > 3
    assert index(halves) < 0.1
    assert index(halves, MixingArray="Size") == pytest.approx(index(halves))
    assert index(rng.integers(0, 3, len(radii))) > 0.97
    assert index(np.zeros(len(radii))) == 0
    # Drawing a share q of the kinds anew leaves (1 - q)² of the variance between samples.
    redrawn = np.where(rng.random(len(radii)) < 0.5, rng.permutation(halves), halves)
    assert index(redrawn) == pytest.approx(0.75, abs=0.04)


def test_two_sizes_and_clumps_at_random_are_mixed():
    rng = np.random.default_rng(5)
    centres = 40 * rng.random((4000, 3))
    for large, expected in ((rng.random(4000) < 0.05, 1), (centres[:, 1] > 38, 0)):
        radii = np.where(large, 0.6, 0.2)
        spread = centres + np.outer(large, [0, 10, 0]) * (1 - expected)
        table = measured(grains(spread, radii, Mass=radii**3), MixingArray="Radius")
        assert table["MixingIndex"] == pytest.approx(expected, abs=0.06)
    clump = np.repeat(np.arange(1000), 8)
    members = centres[clump] + 0.2 * rng.random((8000, 3))
    clumps = grains(members, FragmentId=clump, BodyId=clump % 2)
    assert measured(clumps)["MixingIndex"] > 0.94


SURFACES = {
    "cone": lambda x, z: 14 - np.hypot(x, z),
    "ridge": lambda x, z: 14 - abs(0.8 * x + 0.6 * z),
    "against a wall": lambda x, z: np.where(x > -8, 14 - np.hypot(x + 8, z), 0),
    "crater": lambda x, z: np.where(np.hypot(x, z) < 11, 4 + np.hypot(x, z), 0),
}


@pytest.mark.parametrize(("seed", "shape"), list(enumerate(SURFACES)))
def test_a_heap_has_its_slope_for_any_gravity_among_stray_and_flying_grains(sand, seed, shape):
    rng = np.random.default_rng(seed)
    degrees = rng.uniform(20, 33)
    centres, radii = sand
    x, y, z = centres.T
    heap = y < np.tan(np.radians(degrees)) * SURFACES[shape](x, z)
    stream = (np.hypot(x, z) < 1.5) & (rng.random(len(y)) < 0.6)
    kept = heap | stream | (y < 0.6) | (rng.random(len(y)) < 0.005)
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    source = grains(centres[kept] @ turn, radii[kept], {"Gravity": -turn[1]})
    assert measured(source)["SurfaceSlope"] == pytest.approx(degrees, abs=1)


@pytest.mark.parametrize("level", [-8, 0, 6])
def test_a_drum_has_the_slope_of_its_chord(level):
    x, y, _ = (centres := lattice(40, 40) - [20, 20, 0]).T
    bed = centres[(np.hypot(x, y) < 20) & (y < level + np.tan(np.radians(38)) * x)]
    assert measured(grains(bed, fields=FLAT))["SurfaceSlope"] == pytest.approx(38, abs=1)


def test_a_level_bed_slopes_only_against_a_tilted_gravity(sand):
    centres, radii = sand
    low = centres[:, 1] < 6
    bed = grains(centres[low], radii[low])
    assert measured(bed)["SurfaceSlope"] < 0.5
    assert measured(bed, Up=[0.1, 1, 0])["SurfaceSlope"] == pytest.approx(5.71, abs=0.5)
    within = {"kind": "Sphere", "Center": [0, -6, 0], "Radius": 10}
    assert measured(bed, within)["SurfaceSlope"] == 0
    tilted = dem(body(box((0, 0), (40, 6)), "Sand", GrainSize=1), 1e-6, Gravity=[3, -9, 0])
    assert measured(tilted)["SurfaceSlope"] == pytest.approx(18.43, abs=1)


def test_an_empty_region_measures_0():
    table = measured(grains(lattice(3, 3, 3)), below(-5))
    assert "Body0Mass" in table
    assert not any(column.any() for column in table.values())


def test_without_gravity_it_says_which_way_it_takes_for_up(messages):
    bare = grains(lattice(3, 3, 3), fields={"Gravity": None})
    assert measured(bare, Up=[0, 0, 1])["Mass"] == [27]
    assert messages() == ""
    assert measured(bare)["Mass"] == [27]
    assert "Set Up" in messages()


@pytest.mark.parametrize(
    ("values", "properties", "message"),
    [
        ({"Mass": [-1.0]}, {}, "point array Mass"),
        ({"Radius": [0.0]}, {}, "Radius or Volume"),
        ({"Velocity": [[np.nan] * 3]}, {}, "Velocity has values that are not finite"),
        ({"fields": {"Periodic": [1, 0, 0]}}, {}, "needs DomainBounds"),
        ({"fields": FLAT}, {"Up": [0, 0, 1]}, "Up must be"),
        ({}, {"MixingArray": "Colour"}, 'MixingArray is "Colour"'),
        ({}, {"SampleSize": 1}, "SampleSize is 1"),
        ({}, {"region": {"kind": "Sphere", "Radius": -1}}, "Region: Radius is -1"),
        ({}, {"region": {"kind": "Array Range", "ArrayName": "Age"}}, 'ArrayName is "Age"'),
    ],
)
def test_bad_input_is_named(values, properties, message, messages):
    assert measured(grains([(0, 0, 0)], **values), **properties) == {}
    assert message in messages()

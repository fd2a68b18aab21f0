"""Streams, copies and outlets in MPM Solver."""

import numpy as np
import pytest
from paraview import simple
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    assert_same,
    assign,
    body,
    box,
    circle,
    history,
    mpm,
    placed,
    points,
    polyline,
    poured,
    wall,
)


def stream(geometry, velocity, material="Liquid", **properties):
    result = body(geometry, material)
    assign(result, Stream=1, InitialVelocity=list(velocity), **properties)
    return result


def tank(width, height):
    return wall(polyline((0, height), (0, 0), (width, 0), (width, height)))


def assert_balanced(totals):
    kept = totals["Mass"] + totals["RemovedMass"] - totals["InsertedMass"]
    assert kept == pytest.approx(kept[0], abs=1e-6 * (totals["Mass"] + totals["RemovedMass"]).max())


def sphere():
    return simple.Sphere(Radius=0.03, ThetaResolution=48, PhiResolution=48)


@pytest.mark.parametrize(
    ("shape", "velocity", "section", "properties"),
    [
        (lambda: box((0, 0), (0.04, 0.06)), (-2, 0, 0), 0.06 * 0.5, {"Thickness": 0.5}),
        (lambda: placed(box((0, 0), (0.04, 0.06)), degrees=30), (3**0.5, 1, 0), 0.06, {}),
        (lambda: circle(0.03), (1.2, 1.6, 0), 0.06, {}),
        (lambda: box((0, 0), (0.05, 0.04)), (0, 2, 0), np.pi / 400, {"PlaneState": "Axisymmetric"}),
        (sphere, (1.2, -1.28, 0.96), np.pi * 0.03**2, {}),
    ],
)
def test_a_stream_brings_density_times_section_times_speed(shape, velocity, section, properties):
    inlet = stream(shape(), velocity, "Sand", InsertionStart=0.05, **properties)
    assign(inlet.Material, Density=1500, YoungsModulus=1e4)
    solver = mpm([inlet], 0.3, frames=6, CellSize=0.012, Gravity=NO_GRAVITY)
    totals, end = history(solver, 0.3), arrays(solver, 0.3)
    brought = 1500 * section * 2 * np.maximum(totals["Time"] - 0.05, 0)
    layer = 1500 * section * 0.0065
    assert totals["Mass"] - totals["Mass"][0] == pytest.approx(brought, rel=0.005, abs=layer)
    # With a gap or an overlap, its length or its speed would be another.
    assert np.abs(end["Velocity"] - velocity).max() < 0.01
    lengths = [np.ptp(state["Points"] @ velocity) / 2 for state in (arrays(solver, 0), end)]
    assert lengths[1] - lengths[0] == pytest.approx(0.5, abs=0.007)


def test_a_falling_jet_speeds_up_by_bernoulli_and_gives_a_plate_its_momentum():
    jet = stream(box((-0.02, 0.2), (0.02, 0.23)), (0, -1, 0))
    drains = [wall(polyline((x, -0.1), (x, 0.1)), Outlet=1) for x in (-0.1, 0.1)]
    solver = mpm([jet, wall(polyline((-1, 0), (1, 0))), *drains], 0.6, frames=3, CellSize=0.008)
    totals, end = history(solver, 0.6), arrays(solver, 0.6)
    height = end["Points"][:, 1]
    falling = (height > 0.08) & (height < 0.17)
    speeds = np.sqrt(1 + 2 * GRAVITY * (0.2 - height[falling]))
    assert -end["Velocity"][falling, 1] == pytest.approx(speeds, rel=0.02)
    # In steady flow the plate takes the momentum that enters, and the weight of what is free.
    weight = GRAVITY * end["Mass"][height < 0.2].sum()
    assert -totals["Wall0Force"][-1, 1] == pytest.approx(1000 * 0.04 + weight, rel=0.04)
    assert not totals["Wall1Force"].any()
    assert np.abs(end["Points"][:, 0]).max() < 0.1
    assert_balanced(totals)


def test_a_tank_fills_over_its_inlet_to_the_level_of_its_volume():
    inlet = stream(box((0.08, 0.02), (0.12, 0.06)), (0.5, 0, 0), StreamDuration=1.4)
    inlet.Material.Viscosity = 10
    solver = mpm([inlet, tank(0.2, 0.25)], 1.8, frames=9, CellSize=0.0125)
    volume = 0.04 * 0.04 + 0.04 * 0.5 * 1.4
    late, end = arrays(solver, 1.2), arrays(solver, 1.8)
    inside = (np.abs(late["Points"][:, :2] - (0.1, 0.04)) < 0.014).all(axis=1)
    assert late["Volume"][inside].sum() < 1.5 * 0.028**2
    assert end["Mass"].sum() == pytest.approx(1000 * volume, rel=0.005)
    assert end["Volume"].sum() == pytest.approx(volume, rel=0.01)
    assert 2 * end["Points"][:, 1].mean() == pytest.approx(volume / 0.2, rel=0.03)


def test_a_stream_into_a_full_vessel_is_warned_of(messages):
    vessel = wall(polyline((0, 0), (0.1, 0), (0.1, 0.1), (0, 0.1), closed=True))
    solver = mpm(
        [stream(box((0.02, 0.02), (0.06, 0.06)), (1, 0, 0)), vessel], 0.3, 2, CellSize=0.01
    )
    arrays(solver, 0.15)
    assert messages() == ""
    arrays(solver, 0.3)
    assert "Its Stream has no room" in messages()


def test_the_automatic_size_allows_for_what_is_to_come():
    def particles_when_half_full(**properties):
        inlet = stream(box((0.4, 0.8), (0.5, 0.9)), (0, -1, 0), **properties)
        return 500 / arrays(mpm([inlet, tank(1, 1)], 1))["Mass"].mean()

    assert 5e3 < particles_when_half_full() < 2e4
    assert particles_when_half_full(StreamDuration=0.4) > 5 * particles_when_half_full()


def test_a_settled_pool_may_cover_an_inlet():
    inlet = stream(box((0, 0), (0.05, 0.05)), (0.3, 0, 0), InsertionStart=1)
    inputs = [inlet, body(box((0, 0), (0.2, 0.1)), "Liquid"), tank(0.2, 0.15)]
    state = arrays(mpm(inputs, 1, CellSize=0.0125, InitialState="Settled"))
    depths = 0.1 - state["Points"][:, 1]
    assert -state["Stress"][:, 1] == pytest.approx(1000 * GRAVITY * depths, abs=50)


def test_copies_come_at_their_rate_and_overlap_nothing():
    bars = body(box((0, 0), (0.1, 0.04)), YoungsModulus=1e4)
    poured(bars, 9, (0, 0), (0.5, 0.5), InsertionRate=40, InsertionStart=0.1)
    inputs = [bars, body(box((0.2, 0.2), (0.3, 0.3)), YoungsModulus=1e4)]
    inputs.append(wall(polyline((-1, 0.1), (1, 0.1))))
    solver = mpm(inputs, 0.4, frames=8, CellSize=0.02, Gravity=NO_GRAVITY)
    assert list(history(solver, 0.4)["Inserted"]) == [0, 0, 1, 3, 5, 7, 9, 9, 9]
    end = arrays(solver, 0.4)
    places, pieces = end["Points"], end["FragmentId"]
    assert len(set(pieces)) == 10
    assert end["Mass"].sum() == pytest.approx(9 * 4 + 10)
    assert np.linalg.norm(places[:, None] - places, axis=2)[pieces[:, None] != pieces].min() > 0.01
    assert all(len(set(places[pieces == piece, 1] > 0.1)) == 1 for piece in range(10))
    assert len({np.ptp(places[pieces == piece], axis=0).argmax() for piece in range(1, 10)}) == 2


def test_a_copy_waits_for_room_and_then_slides_on_the_first(messages):
    planks = body(box((0, 0), (0.4, 0.03)), YoungsModulus=1e6, Friction=0)
    poured(planks, 2, (0, 0.055), (1e-4, 0.0551), RandomRotation=0)
    ground = wall(polyline((-1, 0), (1, 0)), Sticky=1)
    solver = mpm([planks, ground], 0.4, frames=4, CellSize=0.01, Gravity=[1, -GRAVITY, 0])
    totals = history(solver, 0.4)
    assert "Body 0 finds no room" in messages()
    assert list(totals["Waiting"]) == [1, 0, 0, 0, 0]
    assert (totals["Momentum"][4, 0] - totals["Momentum"][2, 0]) / 12 == pytest.approx(0.2, rel=0.1)


def test_a_brittle_copy_breaks_as_the_body_itself_does():
    def fragments(is_copied):
        brick = body(box((0, 0), (0.12, 0.04)), "Brittle", YoungsModulus=1e6, TensileStrength=1e4)
        brick.InitialVelocity = [0, -1.5, 0]
        if is_copied:
            poured(brick, 1, (0.06, 0.02), (0.06, 0.02), RandomRotation=0)
        anvil = wall(polyline((0.05, -0.005), (0.07, -0.005)))
        return np.bincount(arrays(mpm([brick, anvil], 0.04, CellSize=0.005), 0.04)["FragmentId"])

    assert len(fragments(True)) > 1
    assert fragments(True) == pytest.approx(fragments(False), abs=4)


@pytest.mark.parametrize("material", ["Elastic", "Rigid", "Liquid"])
@pytest.mark.parametrize("moves", [False, True])
def test_an_outlet_removes_all_and_stops_nothing(material, moves):
    block = body(box((0, 0), (0.1, 0.1)), material)
    block.InitialVelocity = [0 if moves else 4, 0, 0]
    outlet = wall(polyline((0.2, -1), (0.23, 1)), Outlet=1, Velocity=[-4 if moves else 0, 0, 0])
    solver = mpm([block, outlet], 0.08, frames=4, CellSize=0.01, Gravity=NO_GRAVITY)
    totals = history(solver, 0.08)
    assert list(totals["Particles"][[0, 1, 3, 4]]) == [400, 400, 0, 0]
    # Of the others, what is over half a cell in front of it is left.
    assert totals["Mass"][2] == pytest.approx(0 if material == "Rigid" else 5, abs=0.3)
    assert totals["Momentum"][:, 0] == pytest.approx(
        block.InitialVelocity[0] * totals["Mass"], abs=1e-3
    )
    assert totals["Removed"][-1] == 400
    assert_balanced(totals)


@pytest.mark.parametrize("integration", ["Explicit", "Semi-implicit"])
def test_frames_without_particles_show_nothing(integration):
    flakes = poured(body(box((0, 0), (0.06, 0.04)), "Snow"), 1, (0, 0.1), (0.1, 0.11))
    flakes.InsertionStart = 0.15
    ground = polyline((-1, 0), (1, 0))
    solver = mpm([flakes, wall(ground, Outlet=1)], 0.4, 2, CellSize=0.02, Integration=integration)
    assert list(history(solver, 0.4)["Particles"]) == [0, 24, 0]
    density, reach = (
        simple.ParticleDensity(Input=solver),
        simple.RunOutMap(Input=solver, Terrain=ground),
    )
    assert ["Density" in arrays(density, time) for time in (0, 0.2, 0.4)] == [False, True, False]
    assert not arrays(reach, 0)["GreatestDepth"].any()
    assert arrays(reach, 0.4)["GreatestDepth"].max() > 0.02


def works(seed=1, start=(), **properties):
    """All that can enter and leave, at speeds and places that the seed draws."""
    random = np.random.default_rng(seed)
    water = stream(
        box((0.02, 0.04), (0.06, 0.08)), (random.uniform(1, 2), random.uniform(-0.5, 0.5), 0)
    )
    water.Material.BulkModulus, water.StreamDuration = 1e5, random.uniform(0.12, 0.14)
    sand = stream(box((0.19, 0.1), (0.23, 0.14)), (0, -random.uniform(0.3, 1), 0), "Sand")
    sand.Material.YoungsModulus = 1e5
    bricks = body(box((0, 0), (0.06, 0.03)), "Brittle", YoungsModulus=2e5, TensileStrength=3e3)
    poured(bricks, 2, (0.1, 0.15), (0.14, 0.25), InsertionRate=15, RandomSeed=seed)
    bricks.InitialVelocity = [0, -3, 0]
    stone = body(box((0.2, 0.02), (0.23, 0.05)), "Rigid")
    stone.InitialVelocity = [0.4, 0, 0]
    walls = [wall(polyline((0, 0.3), (0, 0), (0.6, 0)))]
    walls.append(wall(polyline((0.25, -0.1), (0.25, 0.3)), Outlet=1))
    inputs = [water, sand, bricks, stone, *walls, *start]
    return mpm(inputs, 0.2, frames=4, CellSize=0.01, **properties)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_what_has_entered_is_there_or_has_been_removed(seed):
    solver = works(seed)
    totals, end = history(solver, 0.2), arrays(solver, 0.2)
    assert_balanced(totals)
    assert totals["RemovedMass"][-1] > 0
    assert len(set(end["ParticleId"])) == len(end["Points"]) == totals["Particles"][-1]


def test_any_order_of_frames_and_a_folder_give_the_same_bits(tmp_path):
    first = works(NumberOfThreads=1)
    uncached = works(CacheSize=0, NumberOfThreads=3)
    arrays(works(CheckpointFolder=str(tmp_path)), 0.1)
    resumed = works(CheckpointFolder=str(tmp_path))
    for solver, time in [(uncached, 0.15), (uncached, 0.05), (resumed, 0.1), (resumed, 0.2)]:
        for port in range(3):
            assert_same(arrays(first, time, port), arrays(solver, time, port))


@pytest.mark.parametrize("time", [0.05, 0.15])
def test_a_start_goes_on_with_what_had_entered(time):
    first = works()
    second = works(start=[simple.ParticleStart(Input=first, Time=time)])
    left, taken = arrays(first, time), arrays(second, 0)
    for name in ("ParticleId", "Points", "Velocity", "Mass"):
        np.testing.assert_allclose(taken[name], left[name], atol=1e-6, err_msg=name)
    streamed = [
        state["ParticleId"][state["BodyId"] < 2].max()
        for state in (arrays(first, time + 0.05), arrays(second, 0.05))
    ]
    assert streamed[0] == streamed[1]
    assert_balanced(history(second, 0.05))


def inlet(velocity=(1, 0, 0), material="Liquid", **properties):
    return stream(box((0, 0), (0.1, 0.1)), velocity, material, **properties)


def copies(material="Elastic", **properties):
    return poured(body(box((0, 0), (0.1, 0.1)), material), 2, (0, 0), (1, 1), **properties)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: mpm([inlet((0, 0, 0))], 1), "InitialVelocity, which is 0"),
        (lambda: mpm([inlet(material="Metal")], 1), "material that flows"),
        (lambda: mpm([inlet(Copies=2)], 1), "Set Copies to 0"),
        (lambda: mpm([inlet(InsertionRate=2)], 1), "Set InsertionRate to 0"),
        (lambda: mpm([inlet(StreamDuration=-1)], 1), "StreamDuration"),
        (lambda: mpm([inlet(InitialAngularVelocity=[0, 0, 1])], 1), "InitialAngularVelocity"),
        (lambda: mpm([inlet(material="Sand", PlaneState="Axisymmetric")], 1), "along the axis"),
        (lambda: mpm([stream(points([(0, 0, 0), (1, 1, 0)]), (1, 0, 0))], 1), "cross-section"),
        (lambda: mpm([inlet(), wall(polyline((0.1, -1), (0.1, 1)))], 1), "Wall 0 is in the way"),
        (lambda: mpm([simple.ParticleSupport(Input=inlet())], 1), "takes no support"),
        (lambda: mpm([inlet()], 1, Integration="Semi-implicit"), "Semi-implicit has no Stream"),
        (lambda: mpm([inlet()], 1, Analysis="Quasi-static"), "Quasi-static has no Stream"),
        (lambda: simple.DEMSolver(Input=[inlet()]), "DEM Solver has no Stream"),
        (lambda: simple.FEASolver(Input=[inlet(material="Soil")]), "FEA Solver has no Stream"),
        (lambda: mpm([copies("Rigid")], 1), "no Copies of a Rigid body"),
        (lambda: mpm([copies(BondToTouching=1)], 1), "BondToTouching"),
        (lambda: mpm([copies(PlaneState="Axisymmetric")], 1), "does not go with Copies"),
        (lambda: mpm([copies()], 1, Analysis="Equilibrium"), "Set Copies to 0"),
    ],
)
def test_what_cannot_enter_is_refused(make, words, messages):
    assert arrays(make()) == {}
    assert words in messages()

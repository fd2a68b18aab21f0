"""Regions, loads and supports, and set-ups that are saved and opened again."""

import numpy as np
import pytest
from paraview import simple
from scenes import (
    NO_GRAVITY,
    arrays,
    assert_same,
    assign,
    body,
    held_up_to,
    history,
    in_region,
    loaded_from,
    points,
    rectangle,
    renamed,
    starts,
)

SOLVERS = pytest.mark.parametrize("solver_name", ["DEMSolver", "MPMSolver"])


@pytest.mark.parametrize(
    ("kind", "properties"),
    [
        ("Box", {"Position": [0.2, 0.1, 0.3], "Length": [0.6, 0.5, 0.4], "Rotation": [20, 35, 50]}),
        ("Sphere", {"Center": [0.3, 0.5, 0.6], "Radius": 0.37}),
        ("Plane", {"Origin": [0.4, 0.5, 0.6], "Normal": [1, -2, 0.7]}),
        ("Cylinder", {"Center": [0.5, 0.4, 0.5], "Axis": [1, 1, 0.3], "Radius": 0.26}),
    ],
)
def test_a_region_holds_what_paraviews_own_clip_keeps(kind, properties):
    cloud = np.random.default_rng(3).random((400, 3))
    seed = points(cloud, Number=np.arange(400))
    dust = body(seed, "Springs", Stiffness=1e-20, ParticleMass=1, BondCutoff=0.1)
    support = in_region(simple.ParticleSupport(Input=dust), kind, **properties)
    moved = arrays(simple.DEMSolver(Input=[support]), 0.1)["Displacement"].any(axis=1)
    clip = simple.Clip(Input=simple.ConvertToPointCloud(Input=seed, CellGenerationMode=2))
    clip.ClipType = kind
    assign(clip.ClipType, **properties)
    assert 10 < (~moved).sum() < 390
    assert set(np.flatnonzero(~moved)) == set(arrays(clip)["Number"])


@SOLVERS
def test_an_array_range_selects_a_group_of_cells(solver_name):
    cells = renamed("PointAndCellIds", "GenerateIds")(Input=rectangle(2, 0.5, XResolution=4))
    support = simple.ParticleSupport(Input=cells)
    in_region(support, "Array Range", ArrayName="CellIds", Minimum=1, Maximum=1)
    particles = arrays(getattr(simple, solver_name)(Input=[support]), 0.02)
    away = np.abs(starts(particles)[:, 0] - 0.75)
    drop = -particles["Displacement"][:, 1]
    assert np.abs(drop[away < 0.2]).max() < 1e-9
    assert drop[away > 0.5].min() > 1e-4


@SOLVERS
@pytest.mark.parametrize(
    ("properties", "force"),
    [
        ({"Force": [30, -20, 0]}, [30, -20, 0]),
        ({"Type": "Pressure", "Pressure": 400}, [-400 * 0.5 * 0.1, 0, 0]),
        ({"Force": [30, 0, 0], "Schedule": [0, 0, 0.1, 2]}, [30, 0, 0]),
    ],
)
def test_a_load_on_a_face_gives_its_impulse(solver_name, properties, force):
    plate = body(rectangle(1, 0.5))
    plate.Thickness = 0.1
    load = loaded_from(plate, 1, **properties)
    rows = history(getattr(simple, solver_name)(Input=[load], Gravity=NO_GRAVITY), 0.1)
    assert rows["Momentum"][-1] == pytest.approx(0.1 * np.array(force), abs=0.01)


@SOLVERS
def test_an_attractor_on_a_group_pulls_every_body(solver_name):
    pair = simple.GroupDatasets(Input=[body(rectangle(0.02, 0.02, x, -0.01)) for x in (-3, 2)])
    load = simple.ParticleLoad(Input=pair, Type="Attractor", Strength=100, Softening=1)
    particles = arrays(getattr(simple, solver_name)(Input=[load], Gravity=NO_GRAVITY), 0.01)
    for index, x in enumerate((-2.99, 2.01)):
        speed = particles["Velocity"][particles["BodyId"] == index, 0].mean()
        assert speed == pytest.approx(-0.01 * 100 * x / (1 + abs(x)), rel=0.002)


@SOLVERS
def test_a_prescribed_displacement_meets_the_stiffness_of_the_bar(solver_name):
    bar = held_up_to(body(rectangle(1, 0.25)), 0, FixedAxes=[1, 0, 0])
    pull = simple.ParticleSupport(Input=bar, FixedAxes=[1, 0, 0], Displacement=[1e-3, 0, 0])
    in_region(pull, "Plane", Origin=[1, 0, 0], Normal=[-1, 0, 0])
    rows = history(getattr(simple, solver_name)(Input=[pull], Gravity=NO_GRAVITY), 1)
    stiffness = np.polyfit(1e-3 * rows["Time"], rows["Support1Reaction"][:, 0], 1)[0]
    assert stiffness == pytest.approx(1e6 * 0.25, rel=0.012)


def cantilever():
    return loaded_from(held_up_to(body(rectangle(1, 0.2), Density=500), 0), 1, Force=[0, -50, 0])


@pytest.mark.parametrize("suffix", ["vtp", "vtk", "vtm"])
def test_a_saved_set_up_runs_as_the_live_one(suffix, tmp_path):
    setup = cantilever()
    if suffix == "vtm":
        floor = simple.ParticleWall(Input=simple.Line(Point1=[0.5, -0.01, 0], Point2=[2, -0.01, 0]))
        setup = simple.GroupDatasets(Input=[setup, floor])
    file = str(tmp_path / f"setup.{suffix}")
    simple.SaveData(file, setup)
    live, saved = (simple.MPMSolver(Input=[s]) for s in (setup, simple.OpenDataFile(file)))
    assert_same(history(live, 0.1), history(saved, 0.1))


def test_a_state_file_replays_the_run(tmp_path):
    solver = simple.DEMSolver(Input=[cantilever()], registrationName="Solver", BondDamping=0.1)
    before = arrays(solver, 0.05)
    simple.SaveState(str(tmp_path / "run.pvsm"))
    simple.Delete(solver)
    simple.LoadState(str(tmp_path / "run.pvsm"))
    assert_same(before, arrays(simple.FindSource("Solver"), 0.05))

"""A solver among ParaView's own filters, writers, traces and sources of motion."""

import subprocess

import numpy as np
import pytest
from paraview import simple, smstate
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    assert_same,
    assign,
    body,
    box,
    cantilever,
    dem,
    floor,
    history,
    mpm,
    polyline,
    wall,
)


@pytest.fixture
def beam():
    return dem([cantilever(1, 1, 0.25)], 0.1, 5, Spacing=0.05)


@pytest.fixture(params=["DEM", "MPM"])
def falling(request):
    block = [box((0, 0, 0), (1, 1, 1))]
    return (
        dem(block, 0.4, 4, Spacing=0.5)
        if request.param == "DEM"
        else mpm(block, 0.4, 4, CellSize=0.5)
    )


def test_glyph_and_tube_follow_the_frame(beam):
    glyphs = simple.Glyph(Input=beam, GlyphType="Sphere", GlyphMode="All Points")
    glyphs.ScaleArray, glyphs.ScaleFactor = ["POINTS", "Radius"], 2
    tubes = simple.Tube(Input=simple.OutputPort(beam, "Bonds"), Radius=1e-3)
    for time in (0.1, 0.04):
        state = arrays(beam, time)
        lowest = (state["Points"][:, 1] - state["Radius"]).min()
        assert arrays(glyphs, time)["Points"][:, 1].min() == pytest.approx(lowest, abs=1e-3)
        assert set(arrays(tubes, time)["BondStrain"]) == set(arrays(beam, time, 3)["BondStrain"])


def test_threshold_clip_and_calculator_see_the_arrays(beam):
    state = arrays(beam, 0.1)
    limit = np.median(state["VonMisesStress"]) * 1.001
    high = simple.Threshold(Input=beam, Scalars="VonMisesStress", LowerThreshold=limit)
    high.UpperThreshold = 1e30
    assert set(arrays(high, 0.1)["ParticleId"]) == set(
        np.flatnonzero(state["VonMisesStress"] > limit)
    )
    left = simple.Clip(Input=beam)
    left.ClipType.Origin, left.ClipType.Normal = [0.51, 0, 0], [1, 0, 0]
    kept = state["VonMisesStress"][state["Points"][:, 0] < 0.51]
    assert sorted(arrays(left, 0.1)["VonMisesStress"]) == sorted(kept)
    energy = simple.Calculator(Input=beam, Function="Mass * mag(Velocity)^2 / 2")
    assert arrays(energy, 0.1)["Result"].sum() == pytest.approx(
        history(beam, 0.1)["KineticEnergy"][-1]
    )


def test_a_contour_of_the_density_falls_with_the_body():
    solver = mpm([simple.Sphere(ThetaResolution=24, PhiResolution=24)], 0.4, 2, CellSize=0.1)
    surface = simple.Contour(Input=simple.ParticleDensity(Input=solver), ContourBy="Density")
    surface.Isosurfaces = [500]
    ways = arrays(surface, 0.4)["Points"] - [0, -GRAVITY * 0.4**2 / 2, 0]
    assert np.linalg.norm(ways, axis=1) == pytest.approx(0.5, abs=0.03)


def test_plot_data_over_time_gives_free_fall(falling):
    plot = simple.PlotDataOverTime(Input=falling)
    plot.UpdatePipeline()
    table = plot.GetClientSideObject().GetOutputDataObject(0).GetBlock(0)
    speeds = [table.GetValueByName(row, "avg(Velocity (1))").ToDouble() for row in range(5)]
    assert speeds == pytest.approx(-GRAVITY * np.linspace(0, 0.4, 5), abs=1e-4)


def test_pathlines_trace_each_particle(falling):
    lines = simple.TemporalParticlesToPathlines(
        Input=falling, MaskPoints=1, MaxStepDistance=[9] * 3
    )
    lines.IdChannelArray = "ParticleId"
    for time in np.linspace(0, 0.4, 5):
        found = arrays(lines, time)
    assert len(found["Points"]) == 5 * len(arrays(falling, 0.4)["Points"])
    assert found["Points"][:, 1].min() == pytest.approx(arrays(falling, 0.4)["Points"][:, 1].min())


def test_save_animation_draws_every_frame(falling, tmp_path):
    view = simple.CreateRenderView(ViewSize=[120, 120])
    display = simple.Show(falling, view)
    assert (display.Representation, display.SetScaleArray[1]) == ("Point Gaussian", "Radius")
    simple.Render(view)
    simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
    simple.SaveAnimation(str(tmp_path / "fall.png"), view)
    simple.Delete(view)
    assert len({file.read_bytes() for file in tmp_path.iterdir()}) == 5


def test_a_saved_series_opens_without_the_plugin(beam, tmp_path):
    beam.UpdatePipeline()
    simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
    for port in ("Particles", "Bonds"):
        simple.SaveData(
            str(tmp_path / f"{port}.pvd"), simple.OutputPort(beam, port), WriteTimeSteps=1
        )
    script = """
import sys
from paraview import simple
for port in ("Particles", "Bonds"):
    series = simple.OpenDataFile(f"{sys.argv[1]}/{port}.pvd")
    series.UpdatePipeline(0.1)
    print(len(series.TimestepValues), *series.PointData["VonMisesStress"].GetRange())
"""
    (tmp_path / "open.py").write_text(script)
    opened = subprocess.run(
        ["pvpython", "--dr", tmp_path / "open.py", tmp_path], capture_output=True, text=True
    )
    assert opened.stderr == ""
    stress = arrays(beam, 0.1)["VonMisesStress"]
    assert [float(word) for word in opened.stdout.split()] == 2 * [6, stress.min(), stress.max()]


@pytest.mark.parametrize("solve", [dem, mpm])
def test_a_python_state_replays_the_run(solve):
    beam = cantilever(1, 1, 0.25, Density=700)
    solver = solve([beam, wall(polyline((0.5, -0.001), (2, -0.001)))], 0.05, registrationName="Run")
    before = arrays(solver, 0.05)
    state = smstate.get_state()
    for source in reversed(simple.GetSources().values()):
        simple.Delete(source)
    exec(state, {"__name__": "replay"})
    assert_same(before, arrays(simple.FindSource("Run"), 0.05))


def series(folder, shape, poses):
    """A file for each time, of a shape under Transform's properties."""
    entries = []
    for i, (time, pose) in enumerate(poses.items()):
        moved = simple.Transform(Input=shape)
        assign(moved.Transform, **pose)
        simple.SaveData(str(folder / f"{i}.vtp"), moved)
        entries.append(f'<DataSet timestep="{time}" file="{i}.vtp"/>')
    collection = f'<VTKFile type="Collection"><Collection>{"".join(entries)}</Collection></VTKFile>'
    (folder / "series.pvd").write_text(collection)
    return simple.OpenDataFile(str(folder / "series.pvd"))


@pytest.mark.parametrize(("solve", "size"), [(dem, "Spacing"), (mpm, "CellSize")])
@pytest.mark.parametrize("dimension", [2, 3])
def test_a_series_moves_a_wall_as_its_velocities_would(solve, size, dimension, tmp_path):
    tray = box((-0.5, -0.203, -0.5)[:dimension], (0.5, 0.5, 0.5)[:dimension])
    block = body(box((0.1, -0.2, 0)[:dimension], (0.3, 0, 0.2)[:dimension]))
    files = series(
        tmp_path, tray, {time: {"Rotate": [0, 0, np.degrees(time)]} for time in (0, 0.1, 0.3)}
    )
    walls = [wall(files), wall(tray, AngularVelocity=[0, 0, 1])]
    followed, typed = (solve([block, one], 0.2, 4, **{size: 0.05}) for one in walls)
    assert arrays(followed, 0.15, 2)["Points"] == pytest.approx(
        arrays(typed, 0.15, 2)["Points"], abs=1e-6
    )
    moved = arrays(typed, 0.2)["Displacement"]
    assert moved[:, 1].mean() > 0.02
    assert arrays(followed, 0.2)["Displacement"] == pytest.approx(moved, abs=1e-3)


def test_a_wall_stands_still_after_its_series_or_unless_it_follows(tmp_path):
    files = series(tmp_path, floor(), {0.1: {}, 0.2: {"Translate": [0, -1, 0]}})
    for follows, heights in ((1, [0, -0.5, -1]), (0, [0, 0, 0])):
        inputs = [box((0, 1, 0), (1, 2, 1)), wall(files, FollowInput=follows)]
        solver = dem(inputs, 0.3, 6, Spacing=0.5, Gravity=NO_GRAVITY)
        found = [arrays(solver, time, 2)["Points"][0, 1] for time in (0.05, 0.15, 0.3)]
        assert found == pytest.approx(heights, abs=1e-9)


def test_a_wall_whose_series_stands_still_moves_by_its_velocity(tmp_path):
    still = wall(series(tmp_path, floor(), {0: {}, 1: {}}), Velocity=[0, -1, 0])
    solver = dem([box((0, 1, 0), (1, 2, 1)), still], 0.1, Spacing=0.5)
    assert arrays(solver, 0.1, 2)["Points"][:, 1] == pytest.approx(-0.1)


@pytest.mark.parametrize(
    ("pose", "message"),
    [
        ({"Scale": [2, 1, 1]}, "changes its shape at time 1"),
        ({"Translate": [1, 0, 0]}, "Input moves, and Velocity"),
    ],
)
def test_a_wall_that_deforms_or_has_two_motions_is_refused(pose, message, tmp_path, messages):
    assert arrays(wall(series(tmp_path, floor(), {0: {}, 1: pose}), Velocity=[0, 1, 0])) == {}
    assert message in messages()

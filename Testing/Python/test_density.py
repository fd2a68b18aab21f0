"""Particle Density."""

import numpy as np
import pytest
from paraview import simple
from scenes import NO_GRAVITY, arrays, assert_same, body, box, dem, mpm, points, wall
from vtkmodules.vtkCommonExecutionModel import vtkExecutive


def ball_of(material, **properties):
    shape = simple.Sphere(Radius=0.2, ThetaResolution=48, PhiResolution=48)
    ball = body(shape, material)
    ball.InitialVelocity = [3, 1, 0]
    return mpm(ball, 0.2, frames=2, CellSize=0.025, Gravity=NO_GRAVITY, **properties)


def image_of(density):
    return density.GetClientSideObject().GetOutputDataObject(0)


@pytest.mark.parametrize("kernel", ["Quadratic", "Cubic"])
def test_it_keeps_mass_and_momentum_on_the_solvers_own_grid(kernel):
    solver = ball_of("Snow", Kernel=kernel)
    density = simple.ParticleDensity(Input=solver)
    for time in (0.2, 0):
        nodes, particles = arrays(density, time), arrays(solver, time)
        assert nodes["Mass"].sum(dtype=float) == pytest.approx(particles["Mass"].sum(), rel=1e-6)
        assert nodes["Density"].max() == pytest.approx(400, rel=0.002)
        assert nodes["VolumeFraction"].max() == pytest.approx(1, rel=0.002)
        assert np.abs(nodes["Velocity"][nodes["Density"] > 1e-6] - [3, 1, 0]).max() < 1e-3
        assert image_of(density).GetSpacing() == (0.025,) * 3
    assert_same(nodes, arrays(simple.ParticleDensity(Input=solver, Kernel=kernel), 0))


def test_a_contour_is_the_closed_surface_at_every_time():
    density = simple.ParticleDensity(Input=ball_of("Liquid"))
    share = simple.Calculator(Input=density, Function="Density / 1000", ResultArrayName="Share")
    surfaces = [
        simple.Contour(Input=source, ContourBy=["POINTS", name], Isosurfaces=[0.5])
        for source, name in [(density, "VolumeFraction"), (share, "Share")]
    ]
    for surface in surfaces:
        rims = simple.FeatureEdges(Input=surface, FeatureEdges=False)
        for time in (0, 0.2, 0.1):
            radii = np.linalg.norm(arrays(surface, time)["Points"] - [3 * time, time, 0], axis=1)
            assert radii == pytest.approx(0.2, abs=0.004)
            assert "Points" not in arrays(rims, time)


def test_filters_downstream_follow_an_image_that_grows():
    block = body(box((0, 0, 0), (0.2, 0.2, 0.2)), "Liquid")
    solver = mpm([block, wall(box((-1, 0, -1), (1, 1, 1)))], 0.3, frames=3, CellSize=0.04)
    total = simple.IntegrateVariables(Input=simple.Calculator(Input=simple.ParticleDensity(solver)))
    for time in (0, 0.3, 0.1):
        assert arrays(total, time)["Density"] == pytest.approx(8, rel=1e-5)


@pytest.mark.parametrize("rotation", [[0, 0, 0], [90, 0, 0], [0, 90, 0]])
def test_a_2d_run_gives_a_flat_image_of_its_true_density(rotation):
    shape = simple.Transform(Input=box((0, 0), (0.4, 0.2)))
    shape.Transform.Rotate, shape.Transform.Translate = rotation, [1, 2, 3]
    plate = body(shape)
    plate.Thickness = 0.01
    density = simple.ParticleDensity(Input=mpm(plate, 1, CellSize=0.02, Gravity=NO_GRAVITY))
    assert arrays(density)["Density"].max() == pytest.approx(1000, rel=1e-4)
    outline = simple.Contour(Input=density, ContourBy=["POINTS", "Density"], Isosurfaces=[500])
    outline.UpdatePipeline()
    expected = shape.GetDataInformation().GetBounds()
    assert outline.GetDataInformation().GetBounds() == pytest.approx(expected, abs=1e-3)


def test_it_takes_dem_output_and_saved_files(tmp_path):
    solver = dem(body(box((0, 0, 0), (0.4, 0.4, 0.4))), 0.01, Spacing=0.02)
    live = arrays(simple.ParticleDensity(Input=solver, Fields=["Stress"]), 0)
    assert live["Mass"].sum(dtype=float) == pytest.approx(64)
    assert live["Density"].max() == pytest.approx(1000, rel=1e-4)
    assert live["Stress"].shape[1] == 6
    simple.SaveData(str(tmp_path / "frame.vtp"), solver)
    saved = simple.OpenDataFile(str(tmp_path / "frame.vtp"))
    assert_same(live, arrays(simple.ParticleDensity(Input=saved, Fields=["Stress"])))


def test_it_opens_as_a_white_volume():
    view = simple.CreateRenderView()
    display = simple.Show(simple.ParticleDensity(Input=ball_of("Snow")), view)
    assert (display.Representation, display.ColorArrayName[1]) == ("Volume", "Density")
    colour = [0.0] * 3
    display.LookupTable.GetClientSideObject().GetColor(300, colour)
    assert min(colour) > 0.8
    simple.Delete(view)


@pytest.mark.parametrize(
    ("values", "cell", "message"),
    [
        ({}, 0.1, "point array Mass"),
        ({"Mass": [1.0, np.nan]}, 0.1, "Mass has values that are not finite"),
        ({"Mass": [1.0, 1.0]}, 0, "Set CellSize"),
        ({"Mass": [1.0, 1.0]}, -1, "CellSize is -1"),
        ({"Mass": [1.0, 1.0]}, 1e-9, "Raise it to"),
    ],
)
def test_bad_input_is_named(values, cell, message, messages):
    pair = points([(0, 0, 0), (1, 1, 1)], **values)
    assert arrays(simple.ParticleDensity(Input=pair, CellSize=cell, Fields=[])) == {}
    assert message in messages()


def test_it_outlives_the_filters_after_it():
    density = simple.ParticleDensity(Input=ball_of("Snow"))
    for time in (0, 0.1, 0.2) * 3:
        contour = simple.Contour(Input=density, ContourBy=["POINTS", "Density"], Isosurfaces=[200])
        assert arrays(contour, time)["Points"].mean(axis=0)[0] == pytest.approx(3 * time, abs=0.01)
        simple.Delete(contour)
        del contour
    port = density.GetClientSideObject().GetOutputInformation(0)
    assert vtkExecutive.CONSUMERS().Length(port) <= 1

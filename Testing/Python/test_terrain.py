"""Ground between elevation rasters, and maps of its run-out."""

import numpy as np
import pytest
from paraview import simple
from scenes import arrays, assert_same, body, floor, mpm, polyline, rectangle, source_of, wall
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData

SWISS_GRID = (2600000.3, 1200000.7)
DOWN = [0, 0, -9.81]


def raster(height, origin=SWISS_GRID, step=2):
    y, x = np.mgrid[0:41:step, 0:81:step].astype(float)
    image = vtkImageData()
    image.SetDimensions(*x.shape[::-1], 1)
    image.SetOrigin(*origin, 0)
    image.SetSpacing(step, step, 1)
    elevations = numpy_to_vtk(height(x, y).ravel().astype(np.float32), deep=True)
    elevations.SetName("Elevation")
    image.GetPointData().SetScalars(elevations)
    return source_of(image)


def bedrock(x, _y):
    return 1500 - 0.5 * x


def with_heap(x, y):
    """A paraboloid of radius 12 and height 6, whose volume is 432π."""
    return bedrock(x, y) + np.maximum(6 - ((x - 18) ** 2 + (y - 20) ** 2) / 24, 0)


def slide(origin=SWISS_GRID, top=with_heap, base_step=2):
    ground = simple.GroundBetweenSurfaces(
        Input=raster(top, origin), Base=raster(bedrock, origin, base_step)
    )
    base = simple.OutputPort(ground, 1)
    soil = body(ground, "Soil", YoungsModulus=2e6)
    return mpm([soil, wall(base, Friction=0.3)], 3, 6, CellSize=2, Gravity=DOWN), base


@pytest.mark.parametrize("base_step", [1, 2, 8])
def test_the_ground_between_two_rasters_has_their_volume(base_step):
    volume = arrays(slide(base_step=base_step)[0], 0)["Volume"].sum()
    assert volume == pytest.approx(432 * np.pi, rel=0.02)


@pytest.mark.parametrize("mark", [-9999, -32768, np.nan, -3.4e38])
def test_pixels_without_data_are_no_ground(mark):
    def surveyed(x, y):
        return np.where(x > 40, mark, bedrock(x, y) + 3)

    assert arrays(slide(top=surveyed)[0], 0)["Volume"].sum() == pytest.approx(4800, rel=1e-3)


def test_a_heap_slides_by_coulombs_law_in_map_coordinates_and_leaves_its_track():
    solver, base = slide()
    end = arrays(solver, 3)
    fall = 9.81 * (0.5 - 0.3) / 1.25
    assert np.average(end["Velocity"][:, 0], weights=end["Mass"]) == pytest.approx(
        3 * fall, rel=0.1
    )
    mapped = simple.RunOutMap(Input=solver, Terrain=base)
    first, last = arrays(mapped, 0), arrays(mapped, 3)
    assert first["GreatestSpeed"].max() == 0
    assert 4 * first["Depth"].sum() == pytest.approx(432 * np.pi, rel=0.03)
    assert (last["GreatestDepth"] >= np.maximum(first["Depth"], last["Depth"])).all()
    assert 1.25**0.5 * 3 * fall < last["GreatestSpeed"].max() < 12
    arrays(mapped, 1)
    arrays(mapped, 2)
    assert_same(arrays(mapped, 3), last)


def test_the_map_of_a_section_follows_a_change_upstream():
    layer = body(rectangle(1, 0.2), "Soil", Cohesion=1e4)
    line = polyline((-1, 0), (2, 0))
    solver = mpm([layer, wall(line)], 0.01, 2, CellSize=0.025)
    mapped = simple.RunOutMap(Input=solver, Terrain=line)
    assert arrays(mapped, 0.01)["GreatestDepth"].max() == pytest.approx(0.2, rel=0.01)
    layer.Input = rectangle(1, 0.1)
    assert arrays(mapped, 0.01)["GreatestDepth"].max() == pytest.approx(0.1, rel=0.01)


def test_surfaces_may_have_y_up_and_must_lie_in_order(messages):
    ground = simple.GroundBetweenSurfaces(Input=floor(1, 0.5), Base=floor(2, 0, 4))
    volume = arrays(mpm([body(ground, "Soil")], 1, CellSize=0.25), 0)["Volume"].sum()
    assert volume == pytest.approx(2)
    arrays(simple.GroundBetweenSurfaces(Input=floor(1, 0), Base=floor(1, 1)))
    assert "Swap them" in messages()

"""The automatic size follows the shape, and results do not depend on where a model lies."""

import numpy as np
import pytest
from paraview import simple
from resolution_cases import (
    bracket_outline,
    equilibrium,
    fork,
    moved_copies,
    spread_of_placements,
    stress_at_hole,
)
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    body,
    box,
    circle,
    dem,
    held_up_to,
    history,
    in_region,
    loaded_from,
    placed,
    polyline,
    rectangle,
    starts,
)

PARTICLE_SOLVERS = ["DEM", "MPM"]


def pulled_at_its_upper_prong(shape, force, **material):
    loaded = simple.ParticleLoad(Input=held_up_to(body(shape, **material), 0), Force=[0, force, 0])
    return in_region(loaded, "Box", Position=[0.6, 0.07, -1], Length=[1, 1, 2])


@pytest.mark.parametrize("name", PARTICLE_SOLVERS)
@pytest.mark.parametrize(("width", "degrees"), [(0.004, 0), (1e-6, 0), (0.001, 4), (0, 0), (0, 4)])
def test_a_slit_of_any_width_stays_open(name, width, degrees):
    model = pulled_at_its_upper_prong(fork(width, degrees), 1, YoungsModulus=1e9)
    found, expected = (
        arrays(equilibrium(solver, model, size), 1)["Displacement"][:, 1].max()
        for solver, size in [(name, 0.003), ("FEA", 0.01)]
    )
    assert found == pytest.approx(expected, rel=0.04)


@pytest.mark.parametrize("name", PARTICLE_SOLVERS)
@pytest.mark.parametrize("size", [0.012, 0.017])
def test_a_prong_of_a_coarse_fork_in_3d_moves_alone(name, size):
    shape = simple.LinearExtrusion(Input=fork(0.001, filled=True), Vector=[0, 0, 1])
    shape.ScaleFactor = 0.05
    model = pulled_at_its_upper_prong(shape, 1, YoungsModulus=1e9)
    particles = arrays(equilibrium(name, model, size), 1)
    x, y, _ = starts(particles).T
    upper, lower = (
        particles["Displacement"][(x > 0.55) & side, 1].mean() for side in (y > 0.08, y < 0.04)
    )
    assert 0 < lower < 0.2 * upper


def test_springs_do_not_span_a_slit():
    solver = dem([body(fork(0.001), "Springs")], 1, Spacing=0.01)
    simple.OutputPort(solver, 3).UpdatePipeline(0)
    bonds = solver.GetClientSideObject().GetOutputDataObject(3)
    lines = np.array([bonds.GetCell(i).GetBounds() for i in range(bonds.GetNumberOfCells())])
    assert len(lines) > 2000
    assert not np.any((lines[:, 0] > 0.11) & (lines[:, 2] < 0.06) & (lines[:, 3] > 0.061))


@pytest.mark.parametrize("width", [0.004, 0])
def test_the_prongs_of_a_lattice_meet_by_contact_once_the_slit_has_closed(width):
    def ways(force):
        model = pulled_at_its_upper_prong(fork(width), force, YoungsModulus=1e8)
        sites = arrays(dem([model], 0.3, Spacing=0.012, Gravity=NO_GRAVITY, GlobalDamping=1), 0.3)
        x, y, _ = starts(sites).T
        return [sites["Displacement"][(x > 0.58) & side, 1].mean() for side in (y > 0.09, y < 0.03)]

    upper, lower = ways(500)
    assert upper - lower > 0.008
    upper, lower = ways(-500)
    assert lower - upper == pytest.approx(width, abs=0.002)


@pytest.mark.parametrize("name", PARTICLE_SOLVERS)
def test_the_automatic_size_gives_the_stress_at_a_hole(name):
    """Howland's factor for a hole of a fifth of the width is 3.14 on the whole section."""
    assert stress_at_hole(name) == pytest.approx(3.14, rel=0.04)


@pytest.mark.parametrize("name", PARTICLE_SOLVERS)
def test_the_bore_of_a_coarse_pipe_has_lames_stresses(name):
    pipe = body(simple.AppendGeometry(Input=[circle(1, 256), circle(2, 256)]), YoungsModulus=1e9)
    pipe = simple.ParticleLoad(Input=pipe, Type="Pressure", Pressure=1e3, Schedule=[0, 0, 1, 3])
    in_region(pipe, "Sphere", Center=[0, 0, 0], Radius=1.001)
    for axis in np.eye(3, dtype=int)[:2]:
        pipe = simple.ParticleSupport(Input=pipe, FixedAxes=axis.tolist())
        in_region(pipe, "Box", Position=list(3 * axis - 3), Length=list(6 - 6 * axis))
    particles = arrays(equilibrium(name, pipe, 0.2), 1)
    x, y, _ = starts(particles).T
    bore = (np.hypot(x, y) < 1.001) & (np.minimum(np.abs(x), np.abs(y)) > 0.2)
    xx, yy, _, xy = particles["Stress"][bore, :4].T
    angles = 2 * np.arctan2(y, x)[bore]
    radial = (xx + yy) / 2 + (xx - yy) / 2 * np.cos(angles) + xy * np.sin(angles)
    assert radial == pytest.approx(-3e3, rel=0.01)
    assert xx + yy - radial == pytest.approx(5e3, rel=0.04)


@pytest.mark.parametrize("name", PARTICLE_SOLVERS)
@pytest.mark.parametrize("shape", ["bracket", "ring"])
def test_shifting_turning_or_mirroring_a_model_changes_nothing(name, shape):
    deflection, stress = spread_of_placements(name, moved_copies(shape))
    assert deflection < 0.015
    assert stress < 0.05


@pytest.mark.parametrize("name", PARTICLE_SOLVERS)
def test_a_support_ends_where_its_region_does(name):
    """Moved by parts of a cell, it shortens a stubby cantilever as it does in FEA."""
    ratios = []
    for end in np.linspace(0.05, 0.06, 5):
        beam = held_up_to(body(box((0, 0), (0.3, 0.1)), YoungsModulus=1e9), end)
        beam = loaded_from(beam, 0.3, Force=[0, -1, 0])
        found, expected = (
            history(equilibrium(solver, beam, size), 1)["ElasticEnergy"][-1]
            for solver, size in [(name, 0.01), ("FEA", 0.005)]
        )
        ratios.append(found / expected)
    assert np.ptp(ratios) < 0.015
    assert np.mean(ratios) == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("name", PARTICLE_SOLVERS)
def test_a_support_on_a_range_of_an_array_ends_where_that_does(name):
    marked = simple.Calculator(Input=rectangle(0.3, 0.1, XResolution=300), ResultArrayName="Mark")
    marked.Function = "if(coordsX < 0.0545, 1, 0)"
    beam = body(marked, YoungsModulus=1e9)
    by_array = simple.ParticleSupport(Input=beam)
    in_region(by_array, "Array Range", ArrayName="Mark", Minimum=1, Maximum=1)
    found, expected = (
        history(equilibrium(name, loaded_from(held, 0.3, Force=[0, -1, 0]), 0.01), 1)
        for held in (by_array, held_up_to(beam, 0.054))
    )
    assert found["ElasticEnergy"][-1] == pytest.approx(expected["ElasticEnergy"][-1], rel=0.005)


@pytest.mark.parametrize("name", [pytest.param("DEM", marks=pytest.mark.long), "MPM"])
def test_the_automatic_size_follows_a_thin_wall(name):
    corners = [(0, -0.2), (0.3, -0.2), (0.3, 0.03), (0.5, 0.03), (0.5, 0.043), (0.3, 0.043)]
    shape = polyline(*corners, (0.3, 0.2), (0, 0.2), closed=True)
    model = loaded_from(held_up_to(body(shape, YoungsModulus=1e11), 0), 0.5, Force=[0, -1, 0])
    found, expected = (
        arrays(equilibrium(solver, model, size), 1)["Displacement"][:, 1].min()
        for solver, size in [(name, 0), ("FEA", 0.003)]
    )
    assert found == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("name", PARTICLE_SOLVERS)
def test_a_support_bears_the_weight_of_what_it_holds(name):
    shape = placed(bracket_outline(), degrees=20)
    solver = equilibrium(name, held_up_to(body(shape, YoungsModulus=1e9), 0.03), 0.01)
    solver.Gravity = [0, -GRAVITY, 0]
    rows = history(solver, 1)
    assert rows["Support0Reaction"][-1, 1] == pytest.approx(GRAVITY * rows["Mass"][-1], rel=1e-3)

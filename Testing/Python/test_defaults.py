"""A default that carries a unit gives way to what is typed, in any units."""

import shutil

import numpy as np
import pytest
from paraview import simple
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    ROOT,
    arrays,
    assign,
    body,
    box,
    cantilever,
    dem,
    held_up_to,
    history,
    in_region,
    mpm,
    polyline,
    wall,
)

SOLVERS = pytest.mark.parametrize(("solve", "size"), [(dem, "Spacing"), (mpm, "CellSize")])


def tank(depth, density=1000, **properties):
    corners = np.array([(0, 2), (0, 0), (0.25, 0), (0.25, 2)]) * depth
    water = body(box((0, 0), (depth / 4, depth)), "Liquid", Density=density)
    return [water, wall(polyline(*corners), Friction=0, **properties)]


@SOLVERS
@pytest.mark.parametrize(
    ("depth", "density", "gravity"), [(20, 1000, GRAVITY), (50, 1e-9, 1000 * GRAVITY)]
)
def test_a_column_of_liquid_keeps_its_height(solve, size, depth, density, gravity):
    """Particles also settle among themselves, so it is set against one that hardly yields."""

    def height(modulus):
        inputs = tank(depth, density)
        inputs[0].Material.BulkModulus = modulus
        end = np.sqrt(depth / gravity)
        solver = solve(inputs, end, 10, Gravity=[0, -gravity, 0], **{size: depth / 24})
        return np.mean([arrays(solver, end * i / 10)["Points"][:, 1].mean() for i in range(11)])

    assert 0.0005 < 1 - height(0) / height(5000 * density * gravity * depth) < 0.01


@SOLVERS
def test_a_dam_breaks_alike_in_metres_and_in_millimetres(solve, size):
    def front(scale, density):
        water = body(box((0, 0), (0.1 * scale, 0.1 * scale)), "Liquid", Density=density)
        tray = wall(polyline((0, scale), (0, 0), (scale, 0)))
        solver = solve([water, tray], 0.1, Gravity=[0, -GRAVITY * scale, 0], **{size: scale / 100})
        return arrays(solver, 0.1)["Displacement"][:, 0].mean() / scale

    assert front(1000, 1e-9) == pytest.approx(front(1, 1000), rel=0.02)


def step_of(inputs, **properties):
    return history(mpm(inputs, 1e-9, CellSize=0.05, **properties), 0)["TimeStep"][0]


def test_the_sound_of_a_liquid_is_some_ten_times_as_fast_as_what_moves_it():
    def mach(speed, inputs, gravity=0):
        return speed * step_of(inputs, Gravity=[0, -gravity, 0]) / (0.4 * 0.05)

    def pushed(**properties):
        water, container = tank(1)
        return [simple.ParticleLoad(Input=water, **properties), container]

    thrown = tank(1)
    thrown[0].InitialVelocity = [0, 3, 0]
    dropped = [tank(1)[0], wall(polyline((-1, -4), (1, -4)))]
    for found in (
        mach(3, thrown),
        mach(3, tank(1, Velocity=[3, 0, 0])),
        mach(10, dropped, gravity=10),
        mach(10, pushed(Type="Acceleration", Acceleration=[0, -25, 0])),
        mach(10, pushed(Type="Pressure", Pressure=5e4)),
    ):
        assert 0.07 < found < 0.1


def test_a_liquid_goes_on_from_a_start_as_stiff_as_it_was():
    inputs = tank(1)
    first = mpm(inputs, 0.05, CellSize=0.05)
    second = mpm([*inputs, simple.ParticleStart(Input=first)], 0.05, CellSize=0.05)
    before, after = (
        arrays(*frame)["Stress"][:, 1].mean() for frame in ((first, 0.05), (second, 0))
    )
    assert after == pytest.approx(before, rel=0.01)


def test_a_metal_typed_in_megapascals_flows_at_its_yield_stress():
    bar = body(
        box((0, 0), (40, 10)), "Metal", YoungsModulus=210e3, Density=7.85e-9, YieldStress=235
    )
    pull = simple.ParticleSupport(Input=held_up_to(bar, 0, FixedAxes=[1, 0, 0]))
    assign(pull, FixedAxes=[1, 0, 0], Displacement=[0.4, 0, 0], Schedule=[0, 0, 4e-4, 1])
    in_region(pull, "Plane", Origin=[40, 0, 0], Normal=[-1, 0, 0])
    rows = history(mpm([pull], 4e-4, 4, CellSize=2.5, Gravity=NO_GRAVITY), 4e-4)
    assert rows["Support1Reaction"][:, 0].max() == pytest.approx(235 * 10, rel=0.05)


@SOLVERS
def test_an_attractor_pulls_with_its_strength_in_a_tiny_scene(solve, size):
    speck = body(box((1e-3, -5e-5), (1.1e-3, 5e-5)), YoungsModulus=10)
    load = simple.ParticleLoad(Input=speck, Type="Attractor", Strength=5)
    found = arrays(solve([load], 1e-3, Gravity=NO_GRAVITY, **{size: 2.5e-5}), 1e-3)
    assert found["Velocity"][:, 0].mean() == pytest.approx(-5e-3, rel=0.005)


@pytest.mark.parametrize(
    ("material", "typed", "left"),
    [
        ("Elastic", {"YoungsModulus": 210e3}, "Density"),
        ("Elastic", {"Density": 7.85e-9}, "YoungsModulus"),
        ("Elastic", {"Density": 7.85e-9, "YoungsModulus": 210e3}, "Gravity"),
        ("Metal", {"Density": 7.85e-9, "YoungsModulus": 210e3}, "YieldStress"),
        ("Metal", {"YoungsModulus": 210e9}, "YieldStress"),
        ("Metal", {"YieldStress": 235e6}, "YoungsModulus"),
        ("Brittle", {"Density": 2.4e-9, "YoungsModulus": 30e3}, "TensileStrength"),
    ],
)
def test_a_default_that_cannot_be_meant_is_named(material, typed, left, messages):
    mpm([body(box((0, 0), (100, 10)), material, **typed)], 1e-9, CellSize=5).UpdatePipeline(0)
    assert f"{left} is at its default" in messages()


def test_a_beam_in_millimetres_needs_no_density_without_gravity():
    beam = cantilever(1, 100, 10, YoungsModulus=210e3)
    assert arrays(simple.FEASolver(Input=[beam], Gravity=NO_GRAVITY, ElementSize=5))


def test_a_solid_has_a_restitution_only_for_grains():
    material = body(box((0, 0), (1, 1)), GrainRestitution=0.2).Material
    with pytest.raises(AttributeError):
        material.Restitution = 0.2


@pytest.mark.parametrize(
    ("stored_format", "advice"),
    [(2, "BulkModulus to 1e6"), (3, "BulkModulus, which was 1000000")],
)
def test_a_folder_of_an_earlier_default_names_its_value(stored_format, advice, tmp_path, messages):
    from every_scene import SCENES

    shutil.unpack_archive(ROOT / f"Data/checkpoints_{stored_format}_every_scene.tar.xz", tmp_path)
    solver = SCENES["mpm_semi_implicit"]()
    solver.Input[0].Material.BulkModulus = 0
    solver.CheckpointFolder = str(tmp_path / "one_rank/mpm_semi_implicit")
    solver.UpdatePipeline(0)
    assert advice in messages()

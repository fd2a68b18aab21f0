"""Modes of vibration, buckling, and FEA's motion in time."""

import decks
import numpy as np
import pytest
from paraview import simple
from plastic_cases import arc, fea, roller, section
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    assert_same,
    body,
    box,
    cantilever,
    held_up_to,
    history,
    in_region,
    loaded_from,
    polygon,
    rectangle,
    summary,
)
from vibration_cases import (
    MEMBRANE_FREQUENCIES,
    apart,
    buckling,
    column,
    column_loads,
    frequencies,
    modes,
    swinging_beam,
    tapered_membrane,
    tip_path,
)

STEEL = {"YoungsModulus": 210e9, "Density": 7850}


def test_a_membrane_has_the_frequencies_of_nafems_in_both_solvers():
    setup = tapered_membrane()
    mesh, lattice = modes("FEA", setup, 6), modes("DEM", setup, 6)
    assert list(mesh.TimestepValues) == [1, 2, 3, 4, 5, 6]
    assert history(mesh, 6)["Frequency"] == pytest.approx(MEMBRANE_FREQUENCIES, rel=0.01)
    assert history(lattice, 6)["Frequency"] == pytest.approx(MEMBRANE_FREQUENCIES, rel=0.02)
    comparison = simple.CompareWithFEA(Input=lattice, Reference=mesh)
    for number, expected in enumerate(MEMBRANE_FREQUENCIES, 1):
        row = summary(comparison, number)["Displacement"]
        assert row["MAC"] > 0.995
        assert row["RelativeL2Error"] < 0.07
        assert [row["Frequency"], row["ReferenceFrequency"]] == pytest.approx(
            [expected] * 2, rel=0.02
        )
    comparison.ReferenceStep, comparison.ReferenceTime = "Given Time", 2
    assert summary(comparison, 1)["Displacement"]["MAC"] < 0.01


def test_a_square_column_has_its_lowest_mode_twice_along_the_axes():
    rows = history(modes("FEA", column(), 2, ElementSize=0.02), 2)
    assert rows["Frequency"] == pytest.approx([16.71, 16.71], rel=0.01)
    shares = rows["EffectiveMass"] / rows["Mass"][:, None]
    assert shares == pytest.approx(np.array([[0, 0.613, 0], [0, 0, 0.613]]), abs=0.005)


@pytest.mark.parametrize(
    ("name", "size"), [("FEA", {"ElementSize": 0.02}), ("DEM", {"Spacing": 0.003})]
)
def test_a_free_beam_has_its_rigid_modes_first(name, size):
    found = frequencies(name, body(rectangle(1, 0.03), **STEEL), 4, **size)
    slender = 22.373 / (2 * np.pi) * (210e9 * 0.03**2 / 12 / 7850) ** 0.5
    assert list(found[:3]) == [0, 0, 0]
    assert found[3] == pytest.approx(slender, rel=0.02)


def test_a_free_ring_breathes():
    ring = section(rectangle(0.01, 0.01, 0.995), "Axisymmetric", "Elastic", **STEEL)
    found = frequencies("FEA", ring, 3, ElementSize=0.005)
    hoop = (210e9 / 7850) ** 0.5 / (2 * np.pi)
    assert found == pytest.approx([0, hoop / 2**0.5, hoop], rel=1e-3)


def test_animate_modes_swings_a_mode():
    solver = modes("FEA", tapered_membrane(), 2, ElementSize=1)
    shape = arrays(solver, 2)
    swing = simple.AnimateModes(Input=solver, ModeShape=2, DisplacementPreapplied=True)
    swing.Vectors = "Displacement"
    rest = shape["Points"] - shape["Displacement"]
    for time, share in ((0, 1), (0.5, -1)):
        assert arrays(swing, time)["Points"] == pytest.approx(
            rest + share * shape["Displacement"], abs=1e-6
        )


def test_a_column_buckles_at_eulers_load_and_its_weight_stays_as_it_is():
    assert column_loads(ElementSize=0.02, Gravity=NO_GRAVITY) == pytest.approx([6909] * 2, rel=0.01)
    weight = 7850 * 0.02**2 * 1000
    lessened = column_loads(ElementSize=0.02, Gravity=[-1000, 0, 0])
    assert lessened == pytest.approx([6909 - 0.3 * weight] * 2, rel=0.01)


def test_a_column_buckles_under_greenhills_weight():
    solver = buckling(column(), ElementSize=0.02, Gravity=[-GRAVITY, 0, 0])
    expected = 7.837 * 210e9 * 0.02**2 / 12 / (7850 * GRAVITY)
    assert history(solver, 1)["LoadFactor"] == pytest.approx([expected], rel=0.01)


def test_a_pressure_follows_a_ring_as_it_buckles():
    angles = np.linspace(0, 90, 91)
    ring = roller(
        roller(body(polygon(arc(1.01, angles) + arc(0.99, angles[::-1])), **STEEL), 0, 1e-9),
        1,
        1e-9,
    )
    load = simple.ParticleLoad(Input=ring, Type="Pressure", Pressure=1)
    inside = simple.ParticleLoad(Input=load, Type="Pressure", Pressure=-1)
    in_region(inside, "Sphere", Center=[0, 0, 0], Radius=0.9901)
    load.Region = "Whole Body"
    rows = history(buckling(inside, ElementSize=0.01, Gravity=NO_GRAVITY), 1)
    assert rows["LoadFactor"] == pytest.approx([3 * 210e9 * 0.02**3 / 12], rel=0.02)


def test_what_cannot_buckle_says_so(messages):
    strip = roller(roller(body(rectangle(1, 0.1), **STEEL), 0), 1)
    for setup, words in [
        (strip, "needs a load"),
        (loaded_from(strip, 1, Force=[1, 0, 0]), "does not buckle"),
        (loaded_from(body(rectangle(1, 0.1)), 1, Force=[-1, 0, 0]), "free to move"),
    ]:
        assert arrays(buckling(setup, ElementSize=0.1, Gravity=NO_GRAVITY), 1) == {}
        assert words in messages()


@pytest.mark.parametrize("analysis", ["Modes", "Buckling"])
def test_calculix_finds_the_same_modes_in_the_deck(analysis, tmp_path):
    setup = held_up_to(body(box((0, 0, 0), (1, 0.1, 0.05)), **STEEL), 0)
    if analysis == "Buckling":
        setup = loaded_from(setup, 1, Force=[-1e5, 0, 0])
    solver = fea(setup, Analysis=analysis, NumberOfModes=4, ElementSize=0.05)
    found = history(solver, 4)["Frequency" if analysis == "Modes" else "LoadFactor"]
    assert found == pytest.approx(decks.Run(solver, tmp_path).eigenvalues(), rel=2e-3)


@pytest.mark.parametrize("solver_name", ["FEA", "DEM"])
def test_modes_refuse_a_wall(solver_name, messages):
    ground = simple.ParticleWall(Input=simple.Box(XLength=9, YLength=9, ZLength=9))
    solver = getattr(simple, f"{solver_name}Solver")(Input=[simple.Box(), ground], Analysis="Modes")
    assert arrays(solver, 1) == {}
    assert "Particle Wall" in messages()


@pytest.mark.parametrize("solver_name", ["FEA", "DEM"])
def test_what_is_all_held_has_no_modes(solver_name, messages):
    held = held_up_to(body(rectangle(1, 0.1)), 2)
    assert arrays(modes(solver_name, held, 3), 1) == {}
    assert "Region of Particle Support" in messages()


def test_a_beam_swings_as_in_calculix(tmp_path):
    timing = {"EndTime": 6, "FrameInterval": 0.1}
    solver = swinging_beam("FEA", ElementSize=0.1, **timing)
    own = np.array([arrays(solver, time)["Displacement"] for time in solver.TimestepValues[1:]])
    peer = decks.Run(solver, tmp_path).fields("DISP", own.shape[1])
    assert np.abs(own - peer).max() < 0.01 * np.abs(own).max()


def test_a_beam_swings_as_in_a_lattice():
    """At small strain, where both have the same law."""
    timing = {"EndTime": 6, "FrameInterval": 0.1}
    solver = swinging_beam("FEA", 0.1, ElementSize=0.1, **timing)
    lattice = swinging_beam("DEM", 0.1, Spacing=0.015, **timing)
    assert apart(tip_path(lattice), tip_path(solver)) < 0.03
    errors = summary(simple.CompareWithFEA(Input=lattice, Reference=solver), 2)
    assert errors["Velocity"]["RelativeL2Error"] < 0.05


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_thrown_body_keeps_its_momenta_and_its_energy(dimension):
    rod = body(box([0] * dimension, [1, 0.2, 0.2][:dimension]), YoungsModulus=1e7)
    rod.InitialVelocity, rod.InitialAngularVelocity = [1, 2, 0], [0, 0, 6]
    solver = fea(rod, Analysis="Dynamic", ElementSize=0.2, EndTime=0.5, FrameInterval=0.1)
    rows = history(solver, 0.5)
    assert rows["Momentum"][-1] == pytest.approx(rows["Mass"][0] * np.array([1, 2, 0]), abs=1e-2)
    assert rows["AngularMomentum"][:, 2] == pytest.approx(rows["AngularMomentum"][0, 2], rel=3e-3)
    energy = rows["KineticEnergy"] + rows["ElasticEnergy"]
    assert energy == pytest.approx(energy[0], rel=3e-3)


def test_a_pulse_between_two_frames_is_not_missed():
    pulse = simple.ParticleLoad(Input=body(rectangle(1, 1), **STEEL), Type="Acceleration")
    pulse.Acceleration, pulse.Schedule = [100, 0, 0], [0.42, 0, 0.43, 1, 0.44, 0]
    pulse.Region = "Whole Body"
    solver = fea(pulse, Analysis="Dynamic", ElementSize=0.5, FrameInterval=1)
    assert arrays(solver, 1)["Velocity"][:, 0] == pytest.approx(1, rel=0.01)


def test_motion_goes_on_from_its_folder_bit_for_bit(tmp_path):
    def run(**properties):
        beam = cantilever(1, 1, 0.25)
        return fea(beam, Analysis="Dynamic", ElementSize=0.125, EndTime=0.05, **properties)

    run(CheckpointFolder=str(tmp_path)).UpdatePipeline(0.03)
    resumed = run(CheckpointFolder=str(tmp_path), NumberOfThreads=2)
    assert_same(arrays(resumed, 0.05), arrays(run(), 0.05))

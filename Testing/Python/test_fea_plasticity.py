"""Metal in FEA Solver, against theory and CalculiX. Lengths are in mm, and stresses in MPa."""

import re

import decks
import numpy as np
import pytest
from paraview import simple
from plastic_cases import (
    STEEL,
    THERE_AND_BACK,
    bent_bar,
    cooks_membrane,
    fea,
    necking_peak,
    on_plane,
    punch_pressure,
    residual_stress_error,
    roller,
    section,
    thick_cylinder,
)
from scenes import (
    NO_GRAVITY,
    arrays,
    assert_same,
    body,
    box,
    held_up_to,
    history,
    loaded_from,
    mpm,
    polygon,
    rectangle,
    starts,
    summary,
)

CURVE = [0, 240, 0.01, 250, 0.05, 400, 0.2, 500]


def pulled_bar(state, stretch, schedule=(), **parameters):
    """A unit square, ring or cube, pulled along y."""
    shape = box((0, 0, 0), (1, 1, 1)) if state == "Solid" else rectangle(1, 1)
    bar = section(shape, "Strain" if state == "Solid" else state, "Metal", **STEEL | parameters)
    bar = roller(roller(bar, 2), 0) if state == "Solid" else roller(bar, 0)
    return roller(roller(bar, 1), 1, 1, -1, shift=stretch, Schedule=schedule)


@pytest.mark.parametrize("state", ["Stress", "Axisymmetric", "Solid"])
@pytest.mark.parametrize("large", [False, True])
def test_a_plain_pull_follows_the_hardening_curve(state, large):
    bar = pulled_bar(state, 0.3, HardeningCurve=CURVE, HardeningModulus=600)
    solver = fea(bar, LargeDeflection=large, ElementSize=0.6)
    for time in (0.1, 0.5, 1):
        end = arrays(solver, time)
        plastic, stress = end["PlasticStrain"].mean(), end["Stress"][:, 1].mean()
        expected = np.interp(plastic, CURVE[::2], CURVE[1::2]) + 600 * max(plastic - 0.2, 0)
        assert end["Stress"][:, 1] == pytest.approx(expected, rel=2e-3)
        strain = np.log1p(0.3 * time) if large else 0.3 * time
        assert plastic + stress / STEEL["YoungsModulus"] == pytest.approx(strain, rel=1e-4)


def test_a_table_in_input_is_the_curve_in_both_solvers(tmp_path):
    file = tmp_path / "curve.csv"
    rows = (f"{stress},{strain}" for strain, stress in np.reshape(CURVE, (-1, 2)))
    file.write_text("\n".join(["True stress (MPa),Plastic strain", *rows]))
    table = simple.CSVReader(FileName=str(file))
    typed = fea(pulled_bar("Stress", 0.1, HardeningCurve=CURVE), ElementSize=0.6)
    read = fea(pulled_bar("Stress", 0.1), table, ElementSize=0.6)
    assert_same(arrays(typed, 1), arrays(read, 1))
    slow = {"Analysis": "Quasi-static", "Gravity": NO_GRAVITY, "CellSize": 0.125}
    points = mpm([pulled_bar("Stress", 0.1), table], 1, 4, **slow)
    pulls = [history(solver, 1)["Support2Reaction"][-1, 1] for solver in (points, typed)]
    assert pulls[0] == pytest.approx(pulls[1], rel=0.03)
    errors = summary(simple.CompareWithFEA(Input=points, Reference=typed, ReferenceStep="Last"))
    assert errors["PlasticStrain"]["RelativeL2Error"] < 0.1


@pytest.mark.parametrize(
    ("curve", "words"),
    [
        ([0, 240, 0.1], "3 numbers"),
        ([240, 0, 300, 0.1], "come before its stress"),
        ([0, 240, 0.1, 300, 0.05, 350], "rising order"),
        ([0, 240, 0.1, 300, 0.2, 250], "true stress"),
    ],
)
def test_a_curve_that_is_none_is_refused(curve, words, messages):
    body(rectangle(1, 1), "Metal", HardeningCurve=curve).UpdatePipeline()
    assert re.search(f"HardeningCurve.*{words}", messages())


def test_a_cylinder_collapses_at_its_limit_load_and_keeps_the_steps_before(messages):
    solver = thick_cylinder(250, ElementSize=15)
    rows = history(solver, 1)
    assert 250 * rows["LoadFactor"][-1] == pytest.approx(192.09, rel=0.003)
    assert re.search(r"ERROR(.|\n)*collapses at load factor 0\.76", messages())
    assert arrays(solver, 0.7)["PlasticStrain"].max() > 0
    assert rows["LoadFactor"][7] == pytest.approx(0.7)


@pytest.mark.parametrize("steps", [1, 10])
def test_unloading_leaves_the_residual_stress_of_theory(steps):
    assert residual_stress_error(ElementSize=6, LoadSteps=steps) < 0.05


def test_a_bar_necks_at_its_peak_load():
    assert necking_peak("FEA", 2, ElementSize=2) == pytest.approx(76.7, rel=0.02)


def test_flow_under_a_punch_does_not_lock():
    pressures = punch_pressure(ElementSize=0.12)
    assert pressures[-1] == pytest.approx(2 + np.pi, rel=0.04)
    assert pressures[-1] == pytest.approx(pressures[-2], rel=0.003)


def test_a_nearly_incompressible_solid_does_not_lock():
    tip, end = cooks_membrane("FEA", ElementSize=2)
    assert tip == pytest.approx(7.769, rel=0.02)
    x, y, _ = starts(end).T
    band = np.abs(x - 24) < 6
    pressures = end["Stress"][band, :3].mean(axis=1)
    terms = np.polynomial.polynomial.polyvander2d(x[band] - 24, y[band] - 37, [2, 3])
    smooth = terms @ np.linalg.lstsq(terms, pressures, rcond=None)[0]
    assert np.abs(pressures - smooth).max() < 0.05 * np.ptp(pressures)


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_metal_that_stays_elastic_bends_as_an_elastic_solid_does(dimension):
    solver = bent_bar(0.1, dimension, ElementSize=10, LoadSteps=1)
    bar = body(box([0] * dimension, [100, 10, 10][:dimension]), **STEEL)
    bar.Thickness = 10
    same = fea(loaded_from(held_up_to(bar, 0), 100, Force=[0, -60, 0]), ElementSize=10, LoadSteps=1)
    for name in ("Displacement", "Stress"):
        found, expected = arrays(solver, 1)[name], arrays(same, 1)[name]
        np.testing.assert_allclose(found, expected, atol=2e-3 * np.abs(expected).max())


@pytest.mark.parametrize("state", ["Stress", "Axisymmetric", "Solid"])
def test_calculix_agrees_on_the_deck_of_a_part_that_is_bent_and_released(state, tmp_path):
    shape = box((0, 0, 0), (40, 10, 8)) if state == "Solid" else rectangle(40, 10)
    kind = "Stress" if state == "Solid" else state
    part = section(shape, kind, HardeningCurve=[0, 240, 0.1, 900], **STEEL)
    load = {"Solid": 9, "Stress": 9, "Axisymmetric": 60}[state]
    pressed = simple.ParticleLoad(
        Input=on_plane(simple.ParticleSupport(Input=part), 0, 40, -1),
        Type="Pressure",
        Pressure=load,
        Schedule=THERE_AND_BACK,
    )
    solver = fea(on_plane(pressed, 1, 10, -1), ElementSize=5 if state == "Solid" else 2.5)
    sags = np.array([arrays(solver, time)["Displacement"][:, 1].min() for time in (0.5, 1)])
    assert sags[1] < 0.2 * sags[0] < 0
    count = len(arrays(solver, 1)["Points"])
    peer = decks.Run(solver, tmp_path).fields("DISP", count)[[4, 9], :, 1].min(axis=1)
    assert sags == pytest.approx(peer, abs=0.03 * abs(sags[0]))


def test_a_run_goes_on_from_its_folder_bit_for_bit_on_other_threads(tmp_path):
    def run(threads, **properties):
        return bent_bar(0.95, 3, ElementSize=8, NumberOfThreads=threads, **properties)

    run(1, CheckpointFolder=str(tmp_path)).UpdatePipeline(0.9)
    assert_same(arrays(run(2, CheckpointFolder=str(tmp_path)), 1), arrays(run(1), 1))


def test_the_safety_factor_leaves_out_stress_that_has_no_limit():
    def at(size):
        shape = polygon([(0, 0), (60, 0), (60, 60), (50, 60), (50, 10), (0, 10)])
        part = section(shape, "Stress", YieldStress=240, **STEEL)
        load = simple.ParticleLoad(Input=held_up_to(part, 0), Force=[10, 0, 0])
        solver = fea(on_plane(load, 1, 60, -1), ElementSize=size, LoadSteps=1)
        return arrays(solver, 1), history(solver, 1)

    (coarse, coarse_rows), (fine, rows) = at(0.8), at(0.4)
    for corner in ([0, 0, 0], [0, 10, 0], [50, 10, 0]):
        assert fine["Singular"][np.linalg.norm(starts(fine) - corner, axis=1).argmin()] == 1
    assert fine["Singular"].mean() < 0.02
    assert fine["VonMisesStress"].max() > 1.1 * coarse["VonMisesStress"].max()
    # The beam's own stress, 10 · 55 / (10² / 6) + 1, rises a little towards the corners.
    assert 34 < rows["PeakStress"][-1] < 42
    assert rows["SafetyFactor"][-1] == pytest.approx(240 / rows["PeakStress"][-1])
    assert rows["SafetyFactor"][-1] == pytest.approx(coarse_rows["SafetyFactor"][-1], rel=0.08)
    assert rows["RelativeStressError"][-1] < coarse_rows["RelativeStressError"][-1]


def test_the_estimate_of_the_error_is_of_its_true_size():
    solver = thick_cylinder(50, ElementSize=25, LoadSteps=1)
    end = arrays(solver, 1)
    assert not end["Singular"].any()
    x, y, _ = starts(end).T
    shear = 50 / 3 * 200**2 / (x * x + y * y)
    true = np.abs(
        np.hypot((end["Stress"][:, 0] - end["Stress"][:, 1]) / 2, end["Stress"][:, 3]) - shear
    )
    assert 0.3 < end["EstimatedStressError"].mean() / (2**0.5 * true.mean()) < 3


def test_a_brittle_body_is_judged_by_its_strengths(messages):
    bar = body(rectangle(4, 1), "Brittle", TensileStrength=3, CompressiveStrength=40, **STEEL)
    held = roller(roller(bar, 0), 1)
    for force, factor in ((1, 3), (-10, 4), (6, 0.5)):
        rows = history(
            fea(loaded_from(held, 4, Force=[force, 0, 0]), LoadSteps=1, ElementSize=1), 1
        )
        assert rows["SafetyFactor"][-1] == pytest.approx(factor, rel=1e-3)
        assert ("beyond its strength" in messages()) == (factor < 1)


@pytest.mark.parametrize("material", ["Springs", "Metal", "Johnson-Cook", "Snow", "Brittle"])
def test_the_solver_that_an_error_advises_takes_the_material(material, messages):
    def run(name, analysis):
        size = {"DEM": "Spacing", "MPM": "CellSize", "FEA": "ElementSize"}[name]
        block = held_up_to(body(rectangle(1, 1), material), 0)
        solver = getattr(simple, f"{name}Solver")(Input=[block], Analysis=analysis, **{size: 0.25})
        solver.UpdatePipeline(0)
        return messages()

    for name in ("DEM", "MPM", "FEA"):
        for analysis in ("Equilibrium", "Dynamic"):
            if "has no material" in (error := run(name, analysis)):
                other, timed = re.search(
                    r"or use (\w+) Solver( with Analysis Dynamic)?", error
                ).groups()
                assert "ERROR" not in run(other, "Dynamic" if timed else analysis)

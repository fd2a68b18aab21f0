"""Deflection Curve with beam theory, and Results On Geometry."""

import numpy as np
import pytest
from paraview import simple
from scenes import (
    arrays,
    body,
    cantilever,
    held_up_to,
    in_region,
    rectangle,
    settled,
    starts,
    summary,
)

STEEL = {"YoungsModulus": 210e9, "PoissonsRatio": 0.3}
SHEAR_MODULUS = 210e9 / 2.6


def theory(solver, time=1):
    return arrays(simple.DeflectionCurve(Input=solver, BeamTheory=True), time)


@pytest.mark.parametrize("solver_name", ["DEMSolver", "FEASolver"])
def test_cantilever_has_the_textbook_curves(solver_name):
    curve = theory(settled(solver_name, [cantilever(2000, **STEEL)], 0.0125, steps=2), 0.5)
    x, bending = curve["Position"][:, 0].clip(0, 2), 210e9 * 0.01 * 0.3**3 / 12
    bernoulli = -1000 * x**2 * (6 - x) / (6 * bending)
    assert curve["Position"][[0, -1]].ravel() == pytest.approx([0, 0.15, 0, 2, 0.15, 0], abs=0.01)
    assert curve["EulerBernoulli"] == pytest.approx(bernoulli, abs=1e-7)
    shear = -1000 * x / (5 / 6 * SHEAR_MODULUS * 0.003)
    assert curve["Timoshenko"] - curve["EulerBernoulli"] == pytest.approx(shear, abs=1e-8)
    assert curve["Deflection"] == pytest.approx(curve["Timoshenko"], abs=0.01 * 5.7e-4)
    assert curve["Curvature"][25:75] == pytest.approx(-1000 * (2 - x[25:75]) / bending, rel=0.007)


def test_round_bar_on_two_pins_under_its_own_weight():
    bar = body(simple.Cylinder(Height=2, Radius=0.05, Resolution=96), Density=7850, **STEEL)
    for y, axes in ((-1, [1, 1, 1]), (1, [1, 0, 1])):
        bar = simple.ParticleSupport(Input=bar, FixedAxes=axes)
        in_region(bar, "Box", Position=[-1e-4, y, -1], Length=[2e-4, 0, 2])
    solver = settled("FEASolver", [bar], None, gravity=[-10, 0, 0])
    curve = theory(solver)
    weight, area = 78500 * np.pi * 0.05**2, np.pi * 0.05**2
    sag = -5 * weight * 2**4 / (384 * 210e9 * np.pi * 0.05**4 / 4)
    assert curve["EulerBernoulli"][50] == pytest.approx(sag, rel=0.001)
    shear = -weight * 2**2 / (8 * 0.9 * SHEAR_MODULUS * area)
    assert (curve["Timoshenko"] - curve["EulerBernoulli"])[50] == pytest.approx(shear, rel=0.002)
    # The bar also gives way around pins of no width, the more the finer its mesh is there.
    assert curve["Deflection"][50] == pytest.approx(sag + shear, rel=0.006)


def test_a_tapered_beam_with_a_load_off_its_axis_follows_fea():
    outline = simple.PolyLineSource(
        Points=[0, -0.08, 0, 2, -0.04, 0, 2, 0.04, 0, 0, 0.08, 0], Closed=True
    )
    load = simple.ParticleLoad(Input=held_up_to(body(outline, **STEEL), 0.1), Force=[300, -10, 0])
    in_region(load, "Box", Position=[1.2, 0.03, -1], Length=[0.3, 1, 2])
    curve = theory(settled("FEASolver", [load], None))
    assert curve["Timoshenko"] == pytest.approx(
        curve["Deflection"], abs=0.003 * np.ptp(curve["Deflection"])
    )


def test_beam_theory_says_what_it_lacks(messages):
    assert theory(simple.DEMSolver(Input=[rectangle(2, 0.3)]), 0) == {}
    assert "As a beam it is free to move" in messages()
    assert theory(simple.DEMSolver(Input=[body(rectangle(2, 0.3), "Springs")]), 0) == {}
    assert "has no section" in messages()


def test_a_saved_result_gives_the_same_curve_but_no_theory(tmp_path, messages):
    solver = settled("FEASolver", [cantilever(1, YoungsModulus=2e5)], None)
    live = theory(solver)
    simple.GetAnimationScene().TimeKeeper.Time = 1
    simple.SaveData(str(tmp_path / "beam.vtu"), solver)
    saved = simple.OpenDataFile(str(tmp_path / "beam.vtu"))
    assert arrays(simple.DeflectionCurve(Input=saved))["Deflection"] == pytest.approx(
        live["Deflection"]
    )
    assert theory(saved) == {}
    assert "only a live solver's output" in messages()


def test_the_curve_opens_as_deflection_against_distance():
    curve = simple.DeflectionCurve(Input=simple.DEMSolver(Input=[rectangle(2, 0.3)]))
    view = simple.CreateView("XYChartView")
    chart = simple.Show(curve, view)
    assert (chart.UseIndexForXAxis, chart.XArrayName) == (0, "Distance")
    assert set(chart.SeriesVisibility) <= {
        "Deflection",
        "ReferenceDeflection",
        "EulerBernoulli",
        "Timoshenko",
    }
    assert "Deflection" in chart.SeriesVisibility
    simple.Delete(view)


@pytest.mark.parametrize(
    "shape",
    [
        lambda: rectangle(2, 0.3),
        lambda: simple.PolyLineSource(Points=[0, 0, 0, 2, 0, 0, 2, 0.3, 0, 0, 0.4, 0], Closed=True),
        lambda: simple.Box(XLength=2, YLength=0.3, ZLength=0.3, Center=[1, 0, 0]),
    ],
)
def test_results_on_the_users_own_surface(shape, messages):
    geometry = shape()
    solver = settled(
        "DEMSolver", [held_up_to(body(geometry, YoungsModulus=1e7), 0)], 0.043, gravity=[0, -10, 0]
    )
    surface = simple.ResultsOnGeometry(Input=solver, Geometry=geometry)
    result, bounds = arrays(surface, 1), geometry.GetDataInformation().GetBounds()
    assert len(result["Points"]) > 100
    assert starts(result).min(axis=0) == pytest.approx(bounds[::2], abs=1e-6)
    assert starts(result).max(axis=0) == pytest.approx(bounds[1::2], abs=1e-6)
    errors = summary(simple.CompareWithFEA(Input=surface, Reference=solver))
    assert errors["Displacement"]["RelativeLargestError"] < 1e-6
    tip = arrays(solver, 1)["Displacement"][:, 1].min()
    assert result["Displacement"][:, 1].min() == pytest.approx(tip, rel=0.03)

    assert arrays(simple.ResultsOnGeometry(Input=solver, Geometry=simple.Sphere(Radius=9)), 1) == {}
    assert "far from the undeformed body" in messages()

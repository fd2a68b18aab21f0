"""The materials and schemes of MPM Solver, against theory and experiment."""

import mpm_cases as cases
import numpy as np
import pytest
from contact_cases import pulled_bar, slanted_bar
from paraview import simple
from scenes import (
    GRAVITY,
    NO_GRAVITY,
    arrays,
    body,
    box,
    floor,
    held_up_to,
    history,
    in_region,
    mpm,
    points,
    polyline,
    starts,
    wall,
)


@pytest.mark.parametrize(
    "scheme", [{}, {"Kernel": "Cubic"}, {"Transfer": "PIC-FLIP", "FLIPRatio": 0.99}]
)
def test_a_column_of_sand_collapses_as_in_the_experiment(scheme):
    found = cases.column_collapse(0.005, **scheme)
    assert found["rms"] < 0.006
    assert found["area"] == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize(("share", "stands"), [(0.7, True), (1.3, False)])
def test_a_cut_in_clay_stands_up_to_its_critical_height(share, stands):
    """That is 3.83 times the cohesion over the weight of a unit of volume (Taylor, 1937)."""
    clay = {"Density": 2000, "YoungsModulus": 1e7, "FrictionAngle": 0}
    bank = body(box((0, 0), (3, 1)), "Sand", Cohesion=2000 * GRAVITY / 3.83 / share, **clay)
    weighed = simple.ParticleLoad(Input=bank, Type="Acceleration", Acceleration=[0, -GRAVITY, 0])
    weighed.Schedule = [0, 0, 0.5, 1]
    ground = wall(polyline((0, 2), (0, 0), (6, 0)), Sticky=1)
    end = arrays(mpm([weighed, ground], 1.5, CellSize=0.05, Gravity=NO_GRAVITY), 1.5)
    drop = -end["Displacement"][:, 1].min()
    assert drop < 0.01 if stands else drop > 0.1


def test_a_dam_breaks_as_in_the_experiment():
    assert cases.dam_front(12) == pytest.approx(1, abs=0.2)


def test_a_broken_dam_settles_to_its_volume_and_to_hydrostatic_pressure():
    found = cases.dam_settled(16)
    assert found["volume"] == pytest.approx(1, abs=0.01)
    assert found["pressure"] < 0.05
    assert found["worst layer"] < 0.05


def test_a_viscous_pool_spreads_by_hupperts_law():
    assert cases.viscous_spreading(0.004) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_metal_bar_yields_hardens_and_keeps_its_set(dimension):
    metal = {"YoungsModulus": 7e7, "YieldStress": 2e5, "HardeningModulus": 4e6}
    bar = body(box((0, 0, 0)[:dimension], (0.4, 0.1, 0.1)[:dimension]), "Metal", **metal)
    area = 0.1 ** (dimension - 1)
    pulled = simple.ParticleLoad(Input=held_up_to(bar, 0, FixedAxes=[1, 0, 0]))
    pulled.Force = [2.4e5 * area, 0, 0]
    pulled.Schedule = [0, 0, 0.1, 0.8, 0.7, 1, 0.8, 1, 1, 0]
    in_region(pulled, "Plane", Origin=[0.4, 0, 0], Normal=[-1, 0, 0])
    solver = mpm(pulled, 1, frames=10, CellSize=0.025, Gravity=NO_GRAVITY)
    elastic, unloaded = arrays(solver, 0.1), arrays(solver, 1)
    middle = np.abs(starts(elastic)[:, 0] - 0.2) < 0.1
    assert elastic["PlasticStrain"][middle].max() == 0
    # The Kirchhoff stress grows with the length: 2.4e5·exp(ε) = 2e5 + 4e6·ε.
    plastic = (2.4e5 * (1 + 2.4e5 / 7e7) - 2e5) / (4e6 - 2.4e5)
    assert unloaded["PlasticStrain"][middle].mean() == pytest.approx(plastic, rel=0.04)
    stretch = np.polyfit(starts(unloaded)[middle, 0], unloaded["Displacement"][middle, 0], 1)[0]
    assert stretch == pytest.approx(plastic, rel=0.04)


@pytest.mark.parametrize(("dimension", "spacing"), [(2, 0.005), (2, 0.0025), (3, 0.01)])
def test_a_brittle_bar_breaks_at_its_strength_and_parts(dimension, spacing):
    solver = pulled_bar(dimension, spacing, cases.weightless_mpm)
    stress = history(solver, 0.3)["Support1Reaction"][:, 0] / 0.1 ** (dimension - 1)
    assert stress[:100].max() == pytest.approx(1e4, rel=0.05)
    assert abs(stress[-10:].mean()) < 0.02 * 1e4
    assert arrays(solver, 0)["FragmentId"].max() == 0
    assert arrays(solver, 0.3)["FragmentId"].max() > 0


@pytest.mark.parametrize("degrees", [0, 10, 25])
def test_a_slanted_brittle_bar_breaks_at_its_strength_under_a_force(degrees):
    solver = cases.weightless_mpm(slanted_bar(degrees, 2), 0.25, 5, 0.005)
    assert arrays(solver, 0.2)["Damage"].max() < 1
    assert arrays(solver, 0.25)["Damage"].max() == 1


@pytest.mark.parametrize("spacing", [0.0025, pytest.param(0.00125, marks=pytest.mark.long)])
def test_a_crack_starts_at_the_typed_energy(spacing):
    assert cases.tearing(spacing) == pytest.approx(1, rel=0.1)


def test_a_notch_of_almost_no_width_is_no_stronger():
    assert cases.tearing(0.0025, spacings_wide=0.02) == pytest.approx(1, rel=0.1)


@pytest.mark.parametrize("spacing", [0.0005, pytest.param(0.00033, marks=pytest.mark.long)])
def test_kalthoff_winkler_cracks_leave_at_the_measured_angle(spacing):
    angles = cases.kalthoff_winkler(spacing).values()
    assert all(60 < angle < 75 for angle in angles)


def test_semi_implicit_snow_lands_alike_in_a_tenth_of_the_steps():
    explicit, implicit = cases.stiff_snow(0.0125).values()
    assert implicit["step"] >= 10 * explicit["step"]
    assert implicit["height"] == pytest.approx(explicit["height"], rel=0.07)
    assert implicit["energy"] < 1


def dropped_snow(geometry, kind="Snow", **scheme):
    ball = body(geometry, kind)
    ball.InitialVelocity = [0, -3, 0]
    return arrays(mpm([ball, wall(floor(9, -0.11))], 0.4, CellSize=0.01, **scheme), 0.4)


def disc():
    return simple.Disk(
        InnerRadius=0, OuterRadius=0.1, RadialResolution=20, CircumferentialResolution=40
    )


def test_powder_scatters_more_than_wet_snow_and_that_more_than_ice():
    kinds = ["Powder Snow", "Wet Snow", "Icy Snow"]
    powder, wet, icy = (dropped_snow(disc(), kind)["PlasticVolumeRatio"] for kind in kinds)
    assert np.abs(np.log(powder)).mean() > np.abs(np.log(wet)).mean() > np.abs(np.log(icy)).mean()


def test_the_published_scheme_packs_snow_as_the_default_does():
    published = {"Kernel": "Cubic", "Transfer": "PIC-FLIP", "ParticleVolumes": "Rasterized"}
    ends = [dropped_snow(disc(), **scheme) for scheme in ({}, published)]
    packed = [np.quantile(end["PlasticVolumeRatio"], 0.1) for end in ends]
    assert packed[0] < 0.97
    assert packed[1] == pytest.approx(packed[0], abs=0.015)


def test_a_crust_carries_the_stress_of_its_own_modulus():
    graded = simple.Calculator(Input=box((0, 0), (1, 0.2)), ResultArrayName="YoungsModulus")
    graded.Function = "1e5 * (1 + 20 * coordsY)"
    ends = held_up_to(body(graded, "Snow", PoissonsRatio=0), 0)
    ends = simple.ParticleSupport(Input=ends, Displacement=[-0.005, 0, 0])
    in_region(ends, "Plane", Origin=[1, 0, 0], Normal=[-1, 0, 0])
    end = arrays(mpm(ends, 1, CellSize=0.025, Gravity=NO_GRAVITY), 1)
    middle = np.abs(end["Points"][:, 0] - 0.5) < 0.1
    moduli = (end["Stress"][:, 0] / end["Strain"][:, 0])[middle]
    assert moduli == pytest.approx(1e5 * (1 + 20 * starts(end)[middle, 1]), rel=1e-4)


def test_rasterised_volumes_follow_uneven_points():
    rows = np.concatenate([np.arange(0, 0.2, 0.01), np.arange(0.2, 0.4, 0.005)])
    places = np.array([(x, y, 0) for y in rows for x in np.arange(0, 0.4, 0.01)])
    cloud = body(points(places), "Snow")
    start = arrays(mpm(cloud, 1, CellSize=0.02, ParticleVolumes="Rasterized"), 0)
    for height, area in ((0.1, 1e-4), (0.3, 0.5e-4)):
        inside = np.linalg.norm(places - [0.2, height, 0], axis=1) < 0.03
        assert start["Volume"][inside] == pytest.approx(area, rel=1e-5)


@pytest.mark.parametrize(
    ("material", "properties", "message"),
    [
        ("Snow", {"Transfer": "PIC-FLIP", "FLIPRatio": 1.5}, "FLIPRatio is 1.5"),
        ("Rigid", {"Integration": "Semi-implicit"}, "Choose Explicit"),
        ("Sand", {"Analysis": "Equilibrium"}, "Sand"),
        ("Elastic", {"Analysis": "Equilibrium"}, "Support"),
    ],
)
def test_what_cannot_run_is_named(material, properties, message, messages):
    assert arrays(mpm(body(box((0, 0), (1, 1)), material), 1, **properties), 1) == {}
    assert message in messages()

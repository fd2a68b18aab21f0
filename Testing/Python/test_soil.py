"""Soil in FEA Solver and MPM Solver: strength, settled ground, water tables and slopes."""

import numpy as np
import pytest
import soil_cases as cases
from paraview import simple
from plastic_cases import fea, on_plane, roller
from scenes import (
    GRAVITY,
    arrays,
    assert_same,
    assign,
    body,
    box,
    dem,
    floor,
    history,
    mpm,
    polygon,
    polyline,
    rectangle,
    wall,
)
from soil_cases import factor_of_safety, reduced, slope, soil


@pytest.mark.parametrize("extends", [False, True])
@pytest.mark.parametrize(("friction", "dilation"), [(20, 20), (30, 10), (40, 0)])
@pytest.mark.parametrize(("solver", "dimension"), [("FEA", 2), ("FEA", 3), ("MPM", 2)])
def test_a_triaxial_test_gives_mohr_coulomb(solver, dimension, friction, dilation, extends):
    found = cases.triaxial(solver, friction, dilation, extends=extends, dimension=dimension)
    # So far from associated flow, the sample starts to shear in bands.
    assert found == pytest.approx((1, 1), rel=0.02 if friction - dilation > 30 else 0.01)


@pytest.mark.parametrize(("typed", "borne"), [(3e3, 3e3), (1e9, 2e4 / 3**0.5)])
def test_tension_ends_at_the_cut_off_or_at_the_criterion(typed, borne):
    clay = soil(rectangle(1, 1), Cohesion=1e4, TensileStrength=typed)
    pulled = roller(roller(roller(clay, 0), 1), 1, 1, -1, shift=0.002)
    pull = history(fea(pulled, ElementSize=0.5), 1)["Support2Reaction"][-1, 1]
    assert pull == pytest.approx(borne, rel=0.005)


@pytest.mark.parametrize("table", [None, 7, 11])
@pytest.mark.parametrize(
    ("solver", "dimension", "size"),
    [("FEA", 2, {}), ("FEA", 3, {"ElementSize": 1}), ("MPM", 2, {"CellSize": 0.25})],
)
def test_settled_ground_has_its_overburden_and_stays(solver, dimension, size, table):
    overburden, water, motion = cases.settled_ground(solver, dimension, table, **size)
    assert overburden < 0.01
    assert water < 1e-6
    assert motion < 2e-4  # Unstressed, it sinks by over 10 mm.


def test_walls_bear_settled_ground_from_the_start_and_a_load_adds_its_own_settlement():
    lower, upper, tank = cases.layered_ground()
    load = on_plane(simple.ParticleLoad(Input=upper, Type="Pressure", Pressure=1e4), 1, 10, -1)
    solver = simple.FEASolver(Input=[lower, load, tank], InitialState="Settled")
    assert history(solver, 0)["Wall0Force"][0, 1] == pytest.approx(-4 * 19400 * GRAVITY, rel=1e-4)
    oedometer = 1e4 * (6 / 6e7 + 4 / 1e7) * 1.3 * 0.4 / 0.7
    assert -arrays(solver, 1)["Displacement"][:, 1].min() == pytest.approx(oedometer, rel=0.03)


def test_a_slope_has_its_factor_of_safety_and_slips_through_its_toe():
    solver = reduced(slope())
    rows, mesh = history(solver, 0), arrays(solver, 0)
    assert rows["FactorOfSafety"] == pytest.approx([1.38], rel=0.015)
    assert 0.95 < rows["DavisFactorOfSafety"][0] / rows["FactorOfSafety"][0] < 1
    x, y, _ = mesh["Points"][mesh["Slip"] > 0.05].T
    assert x.max() > 30
    assert y.max() > 7
    assert np.abs(mesh["Mechanism"][mesh["Points"][:, 0] < 2]).max() < 0.02


def test_under_water_a_slope_stands_as_a_dry_one_of_its_buoyant_weight():
    lake = simple.ParticleWaterTable(Input=polyline((0, 12), (1, 12)))
    light = slope(weight=2e4 - 1000 * GRAVITY)
    assert factor_of_safety([*slope(), lake], ElementSize=1.5) == pytest.approx(
        factor_of_safety(light, ElementSize=1.5), rel=0.005
    )


def test_seepage_along_the_face_weakens_sand_as_on_an_infinite_slope():
    shape = {"cohesion": 0, "friction": 35, "run": 40}
    face = simple.ParticleWaterTable(Input=polyline((0, 10), (12, 10), (52, 0)))
    expected = (1 - 9810 / 2e4 * (1 + 0.25**2)) * np.tan(np.radians(35)) / 0.25
    found = factor_of_safety([*slope(**shape), face], ElementSize=0.8)
    assert found == pytest.approx(expected, rel=0.04)


def test_in_mpm_that_slope_stands_below_its_factor_and_slides_above_it():
    assert cases.slide(1.25, CellSize=0.5) < 0.01
    assert cases.slide(1.55, CellSize=0.5) > 0.5


def test_in_mpm_a_water_table_brings_a_slope_down():
    table = simple.ParticleWaterTable(Input=polyline((0, 10), (12, 10), (32, 0)))
    solver = mpm([*slope(), table], 3, CellSize=0.5, InitialState="Settled")
    assert np.abs(arrays(solver, 3)["Displacement"]).max() > 1


def test_a_footing_bears_prandtls_pressure_in_fea():
    assert cases.footing("FEA", 0)[-1] == pytest.approx(cases.prandtl(0), rel=0.03)


# Its edge lies on a node, and then just short of one.
@pytest.mark.parametrize("cell", [0.125, 0.13])
def test_a_footing_bears_prandtls_pressure_in_mpm(cell):
    found = cases.footing("MPM", 0, CellSize=cell)[-3:]
    assert found == pytest.approx(cases.prandtl(0), rel=0.07)
    # In his field the mean pressure runs from c to (1 + π)c. A grid that locks has a chequerboard.
    pressures = -arrays(simple.GetActiveSource(), 1)["Stress"][:, :2].mean(axis=1) / 1e4
    assert pressures.min() > -2
    assert pressures.max() < 1.3 * (1 + np.pi)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize(
    ("material", "strength", "braking"),
    [
        ("Sand", {"FrictionAngle": 30, "YoungsModulus": 1e5}, GRAVITY / 3**0.5),
        ("Soil", {"FrictionAngle": 0, "Cohesion": 50, "YoungsModulus": 1e5}, 5),
        ("Bingham", {"YieldStress": 50, "Viscosity": 0, "BulkModulus": 1e5}, 5),
    ],
)
def test_a_sheet_slips_on_a_rough_floor_at_its_own_strength(material, strength, braking, dimension):
    sheet = body(box((0, 0, 0)[:dimension], (0.2, 0.01, 0.2)[:dimension]), material, **strength)
    sheet.Material.Density, sheet.InitialVelocity = 1000, [1, 0, 0]
    rough = wall(floor() if dimension == 3 else polyline((-1, 0), (1, 0)), Sticky=1)
    solver = mpm([sheet, rough], 0.1, CellSize=0.01)
    assert 1 - arrays(solver, 0.1)["Velocity"][:, 0].mean() == pytest.approx(0.1 * braking, rel=0.1)


def test_a_pressure_reaches_the_outermost_particles():
    pressed = simple.ParticleLoad(Input=soil(rectangle(1, 1), Cohesion=1e5), Type="Pressure")
    pressed.Pressure = 1e4
    held = roller(roller(on_plane(pressed, 1, 1, -1), 1), 0)
    solver = mpm([held], 1, 2, Gravity=[0, 0, 0], CellSize=0.125, Analysis="Quasi-static")
    end = arrays(solver, 1)
    assert end["Stress"][end["Points"][:, 1] > 0.5, 1] == pytest.approx(-1e4, rel=0.15)


@pytest.mark.parametrize("solver", ["FEASolver", "MPMSolver"])
def test_ground_goes_on_from_a_checkpoint_and_on_any_threads(solver, tmp_path):
    def run(**properties):
        table = simple.ParticleWaterTable(Input=polyline((0, 4), (32, 0)))
        ground, base = slope()
        load = on_plane(simple.ParticleLoad(Input=ground, Force=[0, -1e5, 0]), 1, 10, -1)
        made = getattr(simple, solver)(Input=[load, base, table], InitialState="Settled")
        sizes = {"ElementSize": 2} if solver == "FEASolver" else {"CellSize": 1}
        assign(made, FrameInterval=0.1, **sizes, **properties)
        return made

    first = run(CheckpointFolder=str(tmp_path), NumberOfThreads=2)
    assert arrays(first, 0.6)["PlasticStrain"].max() > 0
    simple.Delete(first)
    assert_same(arrays(run(CheckpointFolder=str(tmp_path)), 1), arrays(run(NumberOfThreads=1), 1))


def test_sand_that_tumbles_keeps_its_volume():
    assert cases.drum_fill(6) == pytest.approx(1, abs=0.06)


def test_water_stays_out_of_sand():
    bed = body(rectangle(0.2, 0.06), "Sand", YoungsModulus=3e5)
    pour = body(rectangle(0.06, 0.1, 0, 0.08), "Liquid")
    tank = wall(polyline((0, 1), (0, 0), (0.2, 0), (0.2, 1)))
    end = arrays(mpm([bed, pour, tank], 1, CellSize=0.01), 1)
    sand, water = (end["Points"][end["BodyId"] == i] for i in (0, 1))
    ways = sand[None] - water[:, None]
    is_buried = ((np.abs(ways[..., 0]) < 0.004) & (ways[..., 1] > 0.01)).any(axis=1)
    assert is_buried.mean() < 0.03


@pytest.mark.parametrize("degrees", [0, 25])
def test_still_water_stays_still(degrees):
    found = cases.still_water(degrees, cell=1 / 32)
    assert abs(found["level"]) < 0.01
    assert found["force"] < 0.02
    assert found["pressure"] < 0.03
    assert found["current"] < 0.01


def test_mud_stands_below_its_yield_stress_and_flows_above_it():
    floor = wall(polyline((-1, 0), (1, 0)), Friction=1)
    block = body(rectangle(0.1, 0.05), "Liquid", YieldStress=400, Viscosity=1)
    solver = mpm([block, floor], 0.5, CellSize=0.01)
    assert np.abs(arrays(solver, 0.5)["Displacement"]).max() < 0.002
    block.Material.YieldStress = 40
    assert np.abs(arrays(solver, 0.5)["Displacement"]).max() > 0.03


def block(material="Soil", **parameters):
    return on_plane(simple.ParticleSupport(Input=body(rectangle(1, 1), material, **parameters)), 1)


def table():
    return simple.ParticleWaterTable(Input=polyline((0, 1), (1, 1)))


def cliff():
    return on_plane(simple.ParticleSupport(Input=soil(polygon([(0, 0), (2, 0), (0, 2)]))), 1)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: fea(block(DilationAngle=40)), "DilationAngle is 40, which is above"),
        (lambda: mpm([block(Cohesion=2, ResidualCohesion=1)], 1), "ResidualStrain is 0"),
        (lambda: reduced([block("Metal")]), "needs a body of Sand or Soil"),
        (lambda: reduced([block(FrictionAngle=0)], ElementSize=0.3), "does not stand even with"),
        (lambda: fea(block(), table()), "has no level"),
        (lambda: mpm([block(), table(), table()], 1), "second Particle Water Table"),
        (lambda: mpm([block("Liquid"), table()], 1), "already stands for all water"),
        (lambda: dem([block("Elastic"), table()], 1), "DEM Solver has no pore pressure"),
        (lambda: dem([body(rectangle(1, 1), "Liquid", YieldStress=5)], 1), "no material Bingham"),
        (lambda: mpm([soil(rectangle(1, 1))], 1, InitialState="Settled"), "fall or flow"),
        (lambda: mpm([block("Rigid")], 1, InitialState="Settled"), "has no Rigid bodies"),
        (
            lambda: simple.FEASolver(Input=[cliff()], InitialState="Settled", ElementSize=0.4),
            "collapses under",
        ),
    ],
)
def test_what_cannot_be_solved_is_named(make, words, messages):
    arrays(make(), 1)
    assert words in messages()

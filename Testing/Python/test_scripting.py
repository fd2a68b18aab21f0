"""The module particlemechanics, and what a solver tells before it runs."""

import numpy as np
import particlemechanics as pm
import pytest
from paraview import simple
from scenes import GRAVITY, arrays, body, box, cantilever, dem, history, mpm, settled, wall


def falling(**parameters):
    return dem([body(box((0, 0), (1, 1)), **parameters)], 0.2, 4, Spacing=0.25)


def test_run_shows_progress_and_results_are_arrays(capsys):
    solver = falling()
    assert pm.run(solver, until=0.11, progress="Fall") == pytest.approx(0.1)
    assert "Fall: frame 2 of 2" in capsys.readouterr().out
    pm.run(dem([box((0, 0), (1, 1))], 0.01, 100, Spacing=0.5))
    assert len(capsys.readouterr().out.splitlines()) == 4
    assert pm.arrays(solver)["Velocity"][:, 1] == pytest.approx(-GRAVITY * 0.2)
    assert pm.history(solver, 0.1)["Time"] == pytest.approx([0, 0.05, 0.1])
    assert pm.arrays(solver, port="Bonds")["BondStrain"] == pytest.approx(0, abs=1e-9)
    with pytest.raises(ValueError, match="Bond is none of Particles, History"):
        pm.arrays(solver, port="Bond")
    assert pm.arrays(simple.Calculator(Input=solver, Function="mag(Velocity)"))[
        "Result"
    ] == pytest.approx(GRAVITY * 0.2)


def test_a_failure_raises_its_first_cause(messages):
    pm.run(falling(), progress=False)
    solver = falling(Density=-1)
    with pytest.raises(pm.FilterError, match="Density is -1"):
        pm.run(solver, progress=False)
    with pytest.raises(pm.FilterError, match="filter before this one"):
        pm.arrays(solver)
    solver.Input[0].Material.Density = 1000
    assert pm.arrays(solver)
    messages()


def test_a_sweep_gives_hookes_law_and_restores_the_property():
    beam = cantilever(1e-3, 1, 0.25)
    solver = settled("DEMSolver", [beam], 0.05)
    material = beam.Input.Input.Material
    sweep = pm.sweep(material, "YoungsModulus", [1e7, 2e7, 4e7], lambda: pm.arrays(solver))
    products = [modulus * state["Displacement"][-1, 1] for modulus, state in sweep]
    assert products == pytest.approx([products[0]] * 3, rel=1e-4)
    assert material.YoungsModulus == 1e6
    with pytest.raises(AttributeError, match=r"Young is none of .*YoungsModulus"):
        next(pm.sweep(material, "Young", [1], dict))


@pytest.mark.parametrize("solve", [dem, mpm])
def test_the_size_of_a_run_can_be_read_before_it(solve):
    solver = solve([box((0, 0), (1, 1))], 1, 100)
    state = arrays(solver, 0)
    solver.UpdatePropertyInformation()
    assert solver.NumberOfParticles == len(state["Points"])
    assert solver.StepsPerFrame == pytest.approx(history(solver, 0.01)["Steps"][1], abs=1)
    assert solver.StepsPerFrame == np.ceil(0.01 / solver.FirstTimeStep)
    assert 1 < solver.MemoryNeededMiB * 2**20 / (101 * sum(a.nbytes for a in state.values())) < 2


def test_a_run_of_billions_of_steps_warns(messages):
    screw = body(box((0, 0), (1e-3, 1e-3)), YoungsModulus=210e9, Density=7850)
    solver = dem([screw], 10, 1000)
    assert arrays(solver, 0)
    assert "softer material" in messages()
    solver.EndTime = 0.01
    assert arrays(solver, 0)


def test_markers_show_where_supports_and_loads_act():
    load = cantilever(5)
    arrows, cones = arrays(load, port=1), arrays(load.Input, port=1)
    assert np.unique(arrows["Direction"], axis=0).tolist() == [[0, -1, 0]]
    assert arrows["Points"][:, 0] == pytest.approx(2, abs=0.03)
    assert np.unique(cones["Direction"], axis=0).tolist() == [[0, 1, 0], [1, 0, 0]]
    assert cones["Points"][:, 0] == pytest.approx(0, abs=0.07)
    load.Input.Region.Origin = [-1, 0, 0]
    assert arrays(load.Input, port=1) == {}


def test_markers_of_a_pressure_point_into_the_body():
    load = simple.ParticleLoad(Input=simple.Sphere(), Type="Pressure", Pressure=1)
    arrows = arrays(load, port=1)
    assert ((arrows["Points"] * arrows["Direction"]).sum(axis=1) < -0.4).all()


HOSTILE = [float("nan"), float("inf"), -1e300, 1e300, 1e-300, -1]


@pytest.mark.parametrize("solve", [dem, mpm])
def test_no_value_of_any_property_gives_nan(solve, messages):
    load = cantilever(1, 1, 0.5)
    walls = wall(box((-1, -1), (2, 2)))
    solver = solve([load, walls], 0.002)
    solver.SetPropertyWithName("Spacing" if solve is dem else "CellSize", 0.25)
    support, shape = load.Input, load.Input.Input
    refusals = 0
    for proxy in (solver, load, load.Region, support, shape, shape.Material, walls):
        for name in proxy.ListProperties():
            known = proxy.GetProperty(name)
            if (
                not known.SMProperty.IsA("vtkSMDoubleVectorProperty")
                or known.SMProperty.GetInformationOnly()
            ):
                continue
            values = [v if len(known) == 1 else [v] * (len(known) or 4) for v in HOSTILE]
            for value, state in pm.sweep(proxy, name, values, lambda: arrays(solver, 0.002)):
                assert all(np.isfinite(array).all() for array in state.values()), (name, value)
                said = messages()
                assert state or "ERROR" in said, (name, value)
                refusals += not state
    assert refusals > 100

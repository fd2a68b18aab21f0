"""Axisymmetric models, and Johnson and Cook's metal."""

import numpy as np
import pytest
from paraview import simple
from plastic_cases import fea, on_plane, roller, section, taylor_bar
from scenes import NO_GRAVITY, arrays, box, dem, history, mpm, rectangle, starts


def pressed_pipe():
    pipe = section(rectangle(1, 0.5, 1), "Axisymmetric", "Elastic", YoungsModulus=1e6)
    held = roller(roller(pipe, 1), 1, 0.5, -1)
    return on_plane(simple.ParticleLoad(Input=held, Type="Pressure", Pressure=100), 0, 1)


@pytest.mark.parametrize(("name", "share"), [("FEA", 1e-3), ("MPM", 0.03)])
def test_a_pipe_swells_as_lame_found(name, share):
    slow = {"Analysis": "Quasi-static", "CellSize": 0.05, "Gravity": NO_GRAVITY}
    solver = fea(pressed_pipe()) if name == "FEA" else mpm([pressed_pipe()], 1, 2, **slow)
    end, rows = arrays(solver, 1), history(solver, 1)
    r = starts(end)[:, 0]
    assert end["Displacement"][:, 0] == pytest.approx(1.3e-4 / 3 * (0.4 * r + 4 / r), rel=share)
    assert np.median(end["Stress"][:, 2] / (100 / 3 * (1 + 4 / r**2))) == pytest.approx(
        1, rel=share
    )
    assert rows["Mass"][-1] == pytest.approx(1000 * np.pi * 3 * 0.5, rel=1e-3)
    assert rows["Support1Reaction"][-1, 1] == pytest.approx(20 * np.pi * 3, rel=3 * share)


def test_a_taylor_bar_mushrooms():
    length, foot = taylor_bar(CellSize=3e-4)
    assert length == pytest.approx(26.54, rel=0.02)
    assert foot == pytest.approx(11.2, rel=0.05)


def test_plastic_work_heats_the_metal_and_a_ring_has_its_density():
    taylor_bar(CellSize=6e-4)
    solver = simple.FindSource("MPMSolver1")
    end, rows = arrays(solver, 8e-5), history(solver, 8e-5)
    heat = 460 * (end["Mass"] * (end["Temperature"] - 20)).sum()
    assert 0.8 < heat / rows["KineticEnergy"][0] < 0.9
    density = arrays(simple.ParticleDensity(Input=solver), 0)["Density"]
    assert np.median(density[density > 4000]) == pytest.approx(7830, rel=0.03)


def test_what_has_no_rings_is_refused_by_name(messages):
    def ring(material="Elastic", x=1):
        return section(rectangle(1, 1, x), "Axisymmetric", material)

    for make, words in [
        (lambda: dem([ring()], 1), "does not go with DEM Solver"),
        (lambda: mpm([ring("Liquid")], 1), "does not go with Liquid"),
        (lambda: mpm([ring()], 1, Analysis="Equilibrium"), "Quasi-static, or use FEA Solver"),
        (lambda: mpm([ring()], 1, Integration="Semi-implicit"), "Choose Explicit"),
        (lambda: fea(ring(x=-0.5)), "half of its section"),
        (lambda: fea(ring(), section(rectangle(1, 1, 3), "Strain")), "Give it to all bodies"),
        (lambda: fea(ring(), Gravity=[1, 0, 0]), "along its axis"),
        (lambda: fea(section(box((0, 0, 0), (1, 1, 1)), "Axisymmetric")), "in the xy plane"),
    ]:
        assert arrays(make()) == {}
        assert words in messages()

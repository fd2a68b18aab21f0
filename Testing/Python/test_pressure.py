"""Pressure follows the surface of a lattice, a clump, and MPM's grid in equilibrium."""

import numpy as np
import pytest
from paraview import simple
from resolution_cases import equilibrium
from scenes import (
    NO_GRAVITY,
    arrays,
    body,
    box,
    dem,
    held_up_to,
    history,
    in_region,
    placed,
    polyline,
    starts,
)


def wedge(dimension):
    if dimension == 2:
        return polyline((0, 0), (0.13, 0.01), (0.11, 0.06), (0.02, 0.09), closed=True)
    return simple.Cone(Height=0.12, Radius=0.07, Resolution=5)


@pytest.mark.parametrize("dimension", [2, 3])
def test_an_even_pressure_keeps_a_spinning_body_compressed_and_its_spin_as_it_is(dimension):
    spinning = body(wedge(dimension))
    spinning.InitialAngularVelocity = [0, 0, 8]
    pressed = simple.ParticleLoad(Input=spinning, Type="Pressure", Pressure=1e4)
    pressed.Schedule = [0, 0, 0.1, 1]
    solver = dem([pressed], 0.6, 6, Spacing=0.008 * (dimension - 0.5), Gravity=NO_GRAVITY)
    rows = history(solver, 0.6)
    np.testing.assert_allclose(rows["AngularMomentum"][:, 2], rows["AngularMomentum"][0, 2], 0.01)
    assert rows["KineticEnergy"].max() < 1.1 * rows["KineticEnergy"][0]
    assert np.abs(rows["EnergyError"]).max() < 0.01 * rows["ElasticEnergy"].max()
    for time in (0.3, 0.4, 0.6):
        sites = arrays(solver, time)
        mean = np.average(sites["Stress"][:, :dimension], 0, sites["Volume"])
        np.testing.assert_allclose(mean, -1e4, rtol=0.06)


@pytest.mark.parametrize("dimension", [2, 3])
def test_an_even_pressure_does_not_turn_a_rigid_body(dimension):
    rigid = body(wedge(dimension), "Rigid")
    rigid.InitialAngularVelocity = [0, 0, 3]
    pressed = simple.ParticleLoad(Input=rigid, Type="Pressure", Pressure=1e4)
    rows = history(dem([pressed], 1, 5, Spacing=0.012, Gravity=NO_GRAVITY), 1)
    np.testing.assert_allclose(rows["KineticEnergy"], rows["KineticEnergy"][0], rtol=0.01)


def elastica_under_pressure(load):
    """The tip of a cantilever of length 1 with a follower load qL³/EI, integrated from the tip."""
    moment = shear = tension = angle = 0.0
    place = np.zeros(2)
    step = 1e-4
    for _ in range(10000):
        place += step * np.array([np.cos(angle), np.sin(angle)])
        angle += step * moment
        shear, tension = shear + step * (load + moment * tension), tension - step * moment * shear
        moment += step * shear
    along = np.array([np.cos(angle), np.sin(angle)])
    return np.array([place @ along - 1, place @ [-along[1], along[0]]])


@pytest.mark.parametrize("name", ["DEM", "MPM"])
def test_pressure_curls_a_cantilever_as_the_elastica_does(name):
    depth, modulus, load = 0.02, 1e9, 8
    beam = held_up_to(body(box((0, 0), (1, depth)), YoungsModulus=modulus), 0)
    pressure = load * modulus * depth**3 / 12
    beam = simple.ParticleLoad(Input=beam, Type="Pressure", Pressure=pressure)
    in_region(beam, "Plane", Origin=[0, depth, 0], Normal=[0, -1, 0])
    solver = equilibrium(name, beam, depth / (6 * 3**0.5 if name == "DEM" else 2))
    solver.LoadSteps = 4
    particles = arrays(solver, 1)
    tip = particles["Displacement"][starts(particles)[:, 0] > 0.999, :2].mean(axis=0)
    np.testing.assert_allclose(tip, elastica_under_pressure(load), atol=0.015)


@pytest.mark.parametrize("name", ["DEM", "MPM"])
def test_an_array_named_pressure_grades_it(name):
    """Water on the face of a dam whose height lies along x."""
    graded = simple.Calculator(Input=placed(box((0, 0), (10, 2))), ResultArrayName="Pressure")
    graded.Function = "9810 * (10 - coordsX)"
    dam = held_up_to(body(graded, YoungsModulus=3e10), 0)
    dam = simple.ParticleLoad(Input=dam, Type="Pressure")
    in_region(dam, "Plane", Origin=[0, 2, 0], Normal=[0, -1, 0])
    solver = equilibrium(name, dam)
    assert history(solver, 1)["Support0Reaction"][-1, 1] == pytest.approx(9810 * 50, rel=1e-3)
    particles = arrays(solver, 1)
    near = np.abs(starts(particles)[:, 0] - 4) < 0.03
    bending = 9810 * 6**3 / 6 / (2**2 / 6)
    assert np.ptp(particles["Stress"][near, 0]) / 2 == pytest.approx(bending, rel=0.05)

"""What Particle Density makes of grains."""

import numpy as np
import pytest
from bulk_scenes import grains, lattice, periodic
from paraview import simple
from scenes import GRAVITY, arrays, body, box, dem, mpm, points, wall

FIELDS = ["Velocity", "Stress", "VonMisesStress"]


def nodes_of(source, time=0, fields=FIELDS):
    density = simple.ParticleDensity(Input=source, Fields=fields)
    nodes = arrays(density, time)
    image = density.GetClientSideObject().GetOutputDataObject(0)
    nodes["Points"] = np.array([image.GetPoint(i) for i in range(image.GetNumberOfPoints())])
    assert all(np.isfinite(values).all() for values in nodes.values())
    return nodes


def free(centres, velocities, fields=None):
    """Grains without contacts."""
    none = np.zeros(len(centres))
    values = {"Stress": np.outer(none, np.ones(6)), "VonMisesStress": none, "Volume": none + 0.5}
    return grains(centres, fields=fields, Velocity=velocities, **values)


@pytest.mark.parametrize("kind", ["Rigid", "Sand", "MPM"])
def test_a_bed_at_rest_has_its_bulk_density_and_lithostatic_stress_up_to_its_walls(kind):
    sand = body(box((0, 0), (0.2, 0.12)), "Sand", GrainSize=0.01, Restitution=0.1)
    tank = wall(box((0, 0), (0.2, 0.2)), Friction=0)
    if kind == "Rigid":
        # Spheres in a cubic stack fill pi/6 of it.
        stack = body(points(0.01 * lattice(8, 12, 8)), "Rigid", Radius=0.005, Density=9600 / np.pi)
        stack.Material.Restitution, stack.Material.YoungsModulus = 0.02, 3e7
        solver, time = dem([stack, wall(box((0, 0, 0), (0.08, 0.2, 0.08)), Friction=0)], 0.2), 0.2
    elif kind == "Sand":
        solver, time = dem([sand, tank], 0.2), 0.2
    else:
        solver, time = mpm([sand, tank], 1e-3, CellSize=0.02, InitialState="Settled"), 0
    nodes = nodes_of(solver, time)
    y = nodes["Points"][:, 1]
    middle = arrays(solver, time)["Points"].mean(axis=0)[::2]
    core = (abs(nodes["Points"][:, ::2] - middle) <= 0.5 * middle).all(axis=1)
    for height in np.unique(y[(y > 0.03) & (y < 0.09)]):
        assert nodes["Density"][core & (y == height)].mean() == pytest.approx(1600, rel=0.08)
        layer = (y == height) & (nodes["Density"] > 300)
        stress = nodes["Stress"][layer, 1].mean()
        assert stress == pytest.approx(-1600 * GRAVITY * (0.12 - height), rel=0.08)


@pytest.mark.parametrize("count", [1500, 12000])
def test_a_sheared_gas_has_the_pressure_of_kinetic_theory(count):
    rng = np.random.default_rng(count)
    centres = 24 * rng.random((count, 3))
    random = rng.normal(size=(count, 3)) * [1, 2, 3]
    flow = np.outer(5 * centres[:, 1], [1, 0, 0]) + np.array([0, 0, 100])
    nodes = nodes_of(free(centres, flow + random))
    inside = (abs(nodes["Points"] - 12) < 9.5).all(axis=1)
    expected = -count / 24**3 * np.array([1, 4, 9])
    assert nodes["Stress"][inside, :3].mean(axis=0) == pytest.approx(expected, rel=0.15)


def test_shear_and_rotation_are_no_stress():
    rng = np.random.default_rng(6)
    centres, gradient = lattice(10, 10, 10) + 0.2 * rng.random((1000, 3)), rng.normal(size=(3, 3))
    nodes = nodes_of(free(centres, centres @ gradient))
    assert abs(nodes["Stress"][nodes["Density"] > 0.1]).max() < 1e-4
    inside = (abs(nodes["Points"] - 5) < 2).all(axis=1)
    assert nodes["Velocity"][inside] == pytest.approx(nodes["Points"][inside] @ gradient, abs=0.1)


@pytest.mark.parametrize("flags", [(1, 1, 1), (1, 0, 1)])
def test_kernels_wrap_round_a_periodic_cell(flags):
    low, sides = np.array([0.3, -5.1, 7]), np.array([10, 12, 7])
    centres = low + (lattice(*sides) + 0.37) % sides
    ones = np.ones(len(centres))
    stress = np.array([-3, -2, -1, 0.5, 0, 0])
    values = {"Stress": np.outer(ones, stress), "VonMisesStress": ones, "Volume": 0.5 * ones}
    cell = periodic(low, low + sides, flags)
    source = grains(centres, fields=cell, Velocity=np.outer(ones, [1, 2, 3]), **values)
    nodes = nodes_of(source)
    assert nodes["Mass"].sum(dtype=float) == pytest.approx(len(centres), rel=1e-6)
    assert nodes["Points"][[0, -1], ::2] == pytest.approx(np.array([low, low + sides])[:, ::2])
    full = abs(nodes["Points"][:, 1] - 1.27) < (np.inf if flags[1] else 3)
    assert nodes["Density"][full] == pytest.approx(1, rel=0.01)
    assert abs(nodes["Stress"][full] - stress / 2).max() < 0.03
    assert nodes["VonMisesStress"][full] == pytest.approx(np.sqrt(3.75) / 2, rel=0.02)


def test_fines_do_not_set_the_cell_of_coarse_grains():
    coarse = lattice(10, 10, 10)
    fines = np.vstack([coarse + 0.5, np.add(coarse, [0.5, 0.5, 0.2])])
    radii = np.repeat([0.5, 0.05], [1000, 2000])
    nodes = nodes_of(grains(np.vstack([coarse, fines]), radii, Mass=8 * radii**3), fields=[])
    assert nodes["Density"].max() == pytest.approx(1, rel=0.01)

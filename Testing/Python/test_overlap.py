"""Shells that overlap are a union, bodies never share a place, and walls do not cut solids."""

import numpy as np
import pytest
from paraview import simple
from scenes import (
    NO_GRAVITY,
    arrays,
    ball,
    body,
    box,
    circle,
    dem,
    floor,
    held_up_to,
    history,
    loaded_from,
    mpm,
    points,
    polyline,
    renamed,
    wall,
)

SIZES = {"DEMSolver": "Spacing", "MPMSolver": "CellSize", "FEASolver": "ElementSize"}
ALL_SOLVERS = pytest.mark.parametrize("solver_name", SIZES)
PARTICLE_SOLVERS = pytest.mark.parametrize("solver_name", ["DEMSolver", "MPMSolver"])


def solver_of(solver_name, inputs, size, **properties):
    return getattr(simple, solver_name)(Input=inputs, **{SIZES[solver_name]: size}, **properties)


def masses_of(state):
    return np.bincount(state["BodyId"], state["Mass"])


def blocks(*parts):
    return simple.GroupDatasets(Input=list(parts))


def surface(*parts):
    return simple.AppendGeometry(Input=list(parts))


def cube(low, high):
    return box([low] * 3, [high] * 3)


def inside_out(shape):
    return renamed("SurfaceNormals", "GenerateSurfaceNormals")(
        Input=shape, FlipNormals=1, Splitting=0
    )


def mesh(x):
    cells = simple.UnstructuredCellTypes(CellType="Hex", BlocksDimensions=[2, 1, 1])
    moved = simple.Transform(Input=cells)
    moved.Transform.Translate = [x, 0, 0]
    return moved


UNIONS = {
    "a corner": (lambda: [cube(0, 1), cube(0.6, 1.4)], 1 + 0.8**3 - 0.4**3),
    "flush bars": (lambda: [cube(0, 1), box((0.5, 0, 0), (2, 1, 1))], 2),
    "a shared face": (lambda: [cube(0, 1), box((0, 0, 0), (0.5, 1, 1))], 1),
    "a part twice": (lambda: [cube(0, 1), *(box((-1, 0, 0), (0, 0.5, 0.5)) for _ in "ab")], 1.25),
    "all twice": (lambda: [cube(0, 1), inside_out(cube(0, 1))], 1),
    "a flush pin": (lambda: [cube(0, 1), box((0, 0.3, 0.3), (1, 0.7, 0.7))], 1),
    "a blind pin": (lambda: [cube(0, 1), inside_out(box((0.5, 0.3, 0.3), (1, 0.7, 0.7)))], 1),
    "squares": (lambda: [box((0, 0), (1, 1)), box((0.5, 0), (2, 1))], 2),
    "a square twice": (lambda: [box((0, 0), (1, 1)), box((0, 0), (1, 1))], 1),
    "a frame of bars": (
        lambda: [
            *(box((0, y), (2, y + 0.5)) for y in (0, 1.5)),
            *(box((x, 0), (x + 0.5, 2)) for x in (0, 1.5)),
        ],
        3,
    ),
}
OTHER_SHAPES = {
    "a cavity": (lambda: surface(cube(0, 1), cube(0.2, 0.8)), 1 - 0.6**3),
    "a hollow part twice": (lambda: surface(*(cube(r, 1 - r) for r in (0, 0.2, 0, 0.2))), 0.784),
    "an insert that fills a cavity": (lambda: surface(*(cube(r, 1 - r) for r in (0, 0.2, 0.2))), 1),
    "a strut through a cavity": (
        lambda: surface(cube(0, 1), cube(0.2, 0.8), box((0, 0.35, 0.35), (1, 0.65, 0.65))),
        1 - 0.6**3 + 0.6 * 0.3**2,
    ),
    "an insert as a block": (lambda: blocks(cube(0, 1), cube(0.2, 0.8)), 1),
    "meshes as blocks": (lambda: blocks(mesh(0), mesh(0.5)), 2.5),
    "meshes in one grid": (lambda: simple.AppendDatasets(Input=[mesh(0), mesh(0.5)]), 2.5),
    "meshes with shared cells": (lambda: simple.MergeBlocks(Input=blocks(mesh(0), mesh(1))), 3),
    "an outline that laps itself": (
        lambda: polyline(
            (0, 0), (2, 0), (2, 2), (0.5, 2), (0.5, 0.5), (1, 0.5), (1, 1), (0, 1), closed=True
        ),
        3.5,
    ),
}


def volume_of(solver_name, shape):
    held = simple.ParticleSupport(Input=shape, Region="Whole Body")
    size = 0.25 if solver_name == "FEASolver" else 0.1
    return arrays(solver_of(solver_name, [held], size))["Volume"].sum()


@ALL_SOLVERS
@pytest.mark.parametrize("joined", [blocks, surface])
@pytest.mark.parametrize("case", UNIONS)
def test_shells_that_overlap_are_a_union(solver_name, joined, case):
    parts, volume = UNIONS[case]
    assert volume_of(solver_name, joined(*parts())) == pytest.approx(volume, rel=0.003)


@ALL_SOLVERS
@pytest.mark.parametrize("case", OTHER_SHAPES)
def test_only_a_shell_within_its_own_surface_is_a_cavity(solver_name, case):
    shape, volume = OTHER_SHAPES[case]
    assert volume_of(solver_name, shape()) == pytest.approx(volume, rel=0.003)


@ALL_SOLVERS
def test_a_beam_of_lapped_parts_bends_as_the_whole_one(solver_name):
    def sag(shape):
        load = loaded_from(held_up_to(body(shape, YoungsModulus=1e9), 0), 2, Force=[0, -100, 0])
        size = 0.15 if solver_name == "FEASolver" else 0.1
        solver = solver_of(solver_name, [load], size, Gravity=NO_GRAVITY, LoadSteps=1)
        solver.Analysis = "Equilibrium"
        return arrays(solver, 1)["Displacement"][:, 1].min()

    lapped = surface(box((0, 0, 0), (1.3, 0.4, 0.4)), box((0.8, 0, 0), (2, 0.4, 0.4)))
    assert sag(lapped) == pytest.approx(sag(box((0, 0, 0), (2, 0.4, 0.4))), rel=0.005)


@ALL_SOLVERS
def test_pressure_acts_once_on_flush_faces_and_not_on_buried_ones(solver_name):
    lapped = surface(box((0, 0, 0), (0.7, 1, 1)), box((0.3, 0, 0), (1, 1, 1)))
    load = simple.ParticleLoad(Input=held_up_to(lapped, 0), Type="Pressure", Pressure=10)
    load.Region = "Plane"
    load.Region.Origin, load.Region.Normal = [0, 1, 0], [0, -1, 0]
    solver = solver_of(solver_name, [load], 0.25, Gravity=NO_GRAVITY, LoadSteps=1)
    solver.Analysis = "Equilibrium"
    assert history(solver, 1)["Support0Reaction"][-1] == pytest.approx([0, 10, 0], abs=0.01)


@PARTICLE_SOLVERS
@pytest.mark.parametrize("material", ["Liquid", "Sand"])
@pytest.mark.parametrize("dimension", [2, 3])
def test_what_flows_gives_way_to_a_solid_in_any_order(solver_name, material, dimension):
    block = body(box([0.3] * dimension, [0.8, 1.2, 0.8][:dimension]), Density=500)
    pool = body(box([0] * dimension, [1] * dimension), material, Density=1000)
    depth = 0.5 ** (dimension - 1)
    expected = np.array([500 * 0.9 * depth, 1000 * (1 - 0.7 * depth)])
    for order in (1, -1):
        found = masses_of(arrays(solver_of(solver_name, [block, pool][::order], 0.05)))
        assert found == pytest.approx(expected[::order], rel=0.002)


@ALL_SOLVERS
def test_of_two_solids_the_later_takes_the_place(solver_name):
    matrix, inclusion = body(box((-1, -1), (1, 1))), body(circle(0.5), Density=3000)
    inclusion.BondToTouching = 1
    found = masses_of(arrays(solver_of(solver_name, [held_up_to(matrix, -1), inclusion], 0.1)))
    disc = 30 * 0.25 * np.sin(np.pi / 30)
    assert found == pytest.approx([1000 * (4 - disc), 3000 * disc], rel=0.002)


def test_a_body_that_would_vanish_is_refused(messages):
    assert arrays(mpm([body(cube(0.2, 0.8)), body(cube(0, 1))], 1)) == {}
    assert "nothing is left of body 0" in messages()


def test_a_ball_displaces_its_true_volume():
    pool = body(cube(-0.5, 0.5), "Liquid", Density=1000)
    found = masses_of(arrays(dem([ball(0.3, Density=1000), pool], 1, Spacing=0.05)))
    assert found[0] == pytest.approx(4000 / 3 * np.pi * 0.3**3, rel=1e-6)
    assert found.sum() == pytest.approx(1000, rel=0.001)


@PARTICLE_SOLVERS
def test_bare_points_give_way_and_take_the_place(solver_name):
    def grid(low, count):
        sites = np.stack(np.meshgrid(*[np.arange(count)] * 2), -1).reshape(-1, 2)
        return np.column_stack([low + 0.05 * (sites + 0.5), np.zeros(len(sites))])

    pool, block = grid(0, 20), grid(0.3, 8)
    for water in (box((0, 0), (1, 1)), points(pool, Velocity=pool)):
        for solid in (box((0.3, 0.3), (0.7, 0.7)), points(block)):
            inputs = [body(solid, Density=500), body(water, "Liquid", Density=1000)]
            state = arrays(solver_of(solver_name, inputs, 0.05))
            assert masses_of(state) == pytest.approx([80, 840], rel=0.002)
    wet = state["BodyId"] == 1
    assert state["Velocity"][wet] == pytest.approx(state["Points"][wet], abs=1e-6)


def test_scattered_clouds_that_border_on_each_other_keep_all_their_points():
    random = np.random.default_rng(1)
    halves = [random.uniform([x, 0, 0], [x + 1, 1, 0], (2000, 3)) for x in (0, 1)]
    state = arrays(mpm([body(points(half), "Snow") for half in halves], 1, CellSize=0.05))
    assert np.bincount(state["BodyId"]).tolist() == [2000, 2000]


@PARTICLE_SOLVERS
def test_a_block_drawn_inside_a_pool_floats(solver_name):
    pool = body(box((0, 0), (0.6, 0.3)), "Liquid")
    block = body(box((0.15, 0.04), (0.45, 0.14)), "Rigid", Density=500)
    inputs = [pool, block, wall(box((0, 0), (0.6, 1)))]
    state = arrays(solver_of(solver_name, inputs, 0.02, EndTime=4, FrameInterval=4), 4)
    own = state["BodyId"] == 1
    centre = np.average(state["Points"][own], 0, state["Mass"][own])
    x, y, _ = (state["Points"] - centre).T
    on_deck = state["Mass"][~own & (np.abs(x) < 0.14) & (y > 0)].sum()
    assert on_deck < 0.05 * state["Mass"][~own].sum()
    # Half as dense, it floats with its centre at the water line, 0.3 - 0.015/0.6, and lower by
    # the weight of the drops that it has brought up.
    assert centre[1] == pytest.approx(0.275 - on_deck / (1000 * 0.3), abs=0.025)


@PARTICLE_SOLVERS
@pytest.mark.parametrize("material", ["Elastic", "Rigid"])
@pytest.mark.parametrize(
    "shape",
    [((0, -0.1, 0), (0.2, 0.2, 0.2)), ((0, -0.1, 0), (0.02, 0.2, 0.2))],
    ids=["block", "plate"],
)
def test_a_solid_that_crosses_a_wall_is_refused(solver_name, material, shape, messages):
    inputs = [body(box(*shape), material), wall(floor(height=-5)), wall(floor())]
    assert arrays(solver_of(solver_name, inputs, 0.02)) == {}
    assert "Body 0: It crosses wall 1 near (0." in messages()


@PARTICLE_SOLVERS
@pytest.mark.parametrize("material", ["Elastic", "Sand", "Liquid"])
@pytest.mark.parametrize("dimension", [2, 3])
def test_a_body_sunk_into_a_corner_by_its_resolution_stays_whole(solver_name, material, dimension):
    block = body(box([-0.018] * dimension, [0.12] * dimension), material)
    tank = wall(box([0] * dimension, [0.15] * dimension))
    solver = solver_of(solver_name, [block, tank], 0.02, EndTime=0.15, FrameInterval=0.15)
    state = arrays(solver, 0.15)
    assert state["Mass"].sum() == pytest.approx(block.Material.Density * 0.138**dimension, rel=1e-3)
    assert state["Points"].min() > -0.03


@PARTICLE_SOLVERS
def test_a_baffle_divides_a_pool(solver_name):
    inputs = [body(box((0, 0), (1, 0.2)), "Liquid"), wall(polyline((0.4, -1), (0.4, 1)))]
    state = arrays(solver_of(solver_name, inputs, 0.05))
    assert not state["Displacement"].any()
    assert state["Mass"][state["Points"][:, 0] < 0.4].sum() == pytest.approx(80)


@PARTICLE_SOLVERS
@pytest.mark.parametrize("material", ["Liquid", "Sand", "Elastic"])
@pytest.mark.parametrize("dimension", [2, 3])
def test_points_on_the_walls_of_a_tank_stay_in_it(solver_name, material, dimension):
    sites = np.stack(np.meshgrid(*[np.arange(9)] * dimension), -1).reshape(-1, dimension)
    places = np.pad(0.1 + 0.01 * sites, ((0, 0), (0, 3 - dimension)))
    tank = wall(box([0.1] * dimension, [0.18, 0.3, 0.18][:dimension]))
    inputs = [body(points(places), material), tank]
    solver = getattr(simple, solver_name)(Input=inputs, EndTime=0.1, FrameInterval=0.1)
    found = arrays(solver, 0.1)["Points"][:, :dimension]
    assert len(found) == len(places)
    assert found.min() > 0.095
    assert found[:, ::2].max() < 0.185

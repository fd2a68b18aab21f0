"""Copies that enter a run, and what leaves it."""

import numpy as np
import pytest
from paraview import simple
from scenes import (
    CONTAINED_MATERIALS,
    NO_GRAVITY,
    arrays,
    assert_same,
    assign,
    ball,
    body,
    box,
    dem,
    energy_error,
    floor,
    history,
    polyline,
    poured,
    wall,
)

MATERIALS = pytest.mark.parametrize("material", CONTAINED_MATERIALS)


def test_copies_come_at_their_rate_from_their_start():
    grains = poured(ball(0.01), 30, (0, 0, 0), (1, 1, 1), InsertionRate=100, InsertionStart=0.1)
    solver = dem([grains], 0.5, frames=10)
    assert list(history(solver, 0.5)["Particles"]) == [0, 0, 1, 6, 11, 16, 21, 26, 30, 30, 30]
    assert len(arrays(solver, 0.05).get("Points", [])) == 0
    assert list(arrays(solver, 0.15)["ParticleId"]) == list(range(6))


@MATERIALS
def test_copies_overlap_nothing_and_follow_their_seed(material):
    def placed(seed):
        bars = body(box((0, 0, 0), (0.2, 0.06, 0.06)), material)
        poured(bars, 12, (0, 0, 0), (0.6, 0.6, 0.6), RandomSeed=seed)
        inputs = [bars, ball(0.1, (0.3, 0.45, 0.3)), wall(floor(height=0.2))]
        return arrays(dem(inputs, 1, Spacing=0.03))

    state = placed(1)
    assert_same(state, placed(1))
    assert not np.allclose(state["Points"][0], placed(2)["Points"][0])
    centres, radii = state["Points"], state["Radius"]
    copies = np.arange(len(radii)) // ((len(radii) - 1) // 12)
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - radii[:, None] - radii
    assert gaps[copies[:, None] != copies].min() > 0
    assert (np.abs(centres[:, 1] - 0.2) > radii).all()
    lengths = np.array([np.ptp(centres[copies == copy], axis=0) for copy in range(12)])
    assert len(set(lengths.argmax(axis=1))) > 1


def test_a_sphere_as_the_region():
    grains = ball(0.005)
    assign(grains, Copies=500, InsertionRegion="Sphere")
    grains.InsertionRegion.Center, grains.InsertionRegion.Radius = [1, 2, 3], 0.5
    distances = np.linalg.norm(arrays(dem([grains], 1))["Points"] - [1, 2, 3], axis=1)
    assert distances.max() < 0.5
    assert distances.mean() == pytest.approx(0.375, rel=0.03)


def test_copies_wait_for_room_and_say_so(messages):
    solver = dem([poured(ball(0.05), 5, (0, 0, 0), (0.01, 0.01, 0.01))], 1, frames=10)
    totals = history(solver, 1)
    assert "Body 0 finds no room" in messages()
    assert list(totals["Waiting"][[0, -1]]) == [4, 0]
    assert list(totals["Inserted"] + totals["Waiting"]) == [5] * 11


@MATERIALS
def test_an_outlet_removes_and_counts(material):
    shape = body(box((0, 0), (0.1, 0.05)), material, Density=1000)
    poured(shape, 3, (0, 0.3), (1, 0.6))
    solver = dem([shape, wall(polyline((-1, 0), (2, 0)), Outlet=1)], 0.6, frames=6, Spacing=0.01)
    totals = history(solver, 0.6)
    assert totals["Mass"] + totals["RemovedMass"] == pytest.approx(15, rel=1e-4)
    assert totals["Particles"][-1] == 0
    is_loose = material in ("Sand", "Liquid")
    assert totals["Removed"][-1] == (totals["Particles"][0] if is_loose else 3)
    assert energy_error(totals) < 1e-8


@MATERIALS
def test_what_falls_away_costs_no_steps(material):
    def steps_and_depth(x):
        inputs = [body(box((at, 0), (at + 0.1, 0.1)), material) for at in (0, x)]
        solver = dem([*inputs, wall(polyline((-0.5, 0), (0.5, 0)))], 12, frames=6, Spacing=0.034)
        state = arrays(solver, 12)
        return np.diff(history(solver, 12)["Steps"])[-1], state["Points"][:, 1].min()

    steps, depth = steps_and_depth(0.6)
    assert depth == pytest.approx(-9.81 * 12**2 / 2, rel=1e-3)
    assert steps < 1.2 * steps_and_depth(0.3)[0]


def test_a_pour_in_another_plane_is_the_same():
    def fall(turn, low, high, gravity):
        shapes = [
            simple.Transform(Input=s) for s in (box((0, 0), (1, 1)), polyline((-9, 0), (9, 0)))
        ]
        for shape in shapes:
            shape.Transform.Rotate = turn
        bricks = poured(body(shapes[0], "Rigid", YoungsModulus=1e8), 3, low, high)
        return history(dem([bricks, wall(shapes[1])], 3, Gravity=gravity), 3)

    flat = fall([0, 0, 0], (-4, 1, 0), (4, 1.5, 0), [0, -9.81, 0])
    upright = fall([90, 0, 0], (-4, 0, 1), (4, 0, 1.5), [0, 0, -9.81])
    for totals in (flat, upright):
        assert totals["Mass"][-1] == pytest.approx(3000, rel=1e-4)
        assert totals["CoordinationNumber"][-1] >= 2
        assert totals["KineticEnergy"][-1] < 1


def test_a_pour_replays_from_a_state_file(tmp_path):
    bricks = body(box((0, 0), (0.1, 0.05)), "Rigid", SizeRatio=2)
    poured(bricks, 5, (0, 0.1), (1, 0.4), InsertionRate=20, RandomSeed=7)
    solver = dem([bricks, wall(polyline((-1, 0), (2, 0)), Restitution=0.2)], 0.5)
    simple.RenameSource("Pour", solver)
    expected = arrays(solver, 0.5)
    simple.SaveState(str(tmp_path / "pour.pvsm"))
    simple.RenameSource("First", solver)
    simple.LoadState(str(tmp_path / "pour.pvsm"))
    assert_same(expected, arrays(simple.FindSource("Pour"), 0.5))


@pytest.mark.parametrize(
    ("name", "value"), [("Copies", -1), ("Copies", 10**8), ("InsertionRate", float("nan"))]
)
def test_bad_insertion(name, value, messages):
    grains = poured(ball(0.01), 3, (0, 0, 0), (1, 1, 1))
    setattr(grains, name, value)
    assert arrays(dem([grains], 1, Gravity=NO_GRAVITY)) == {}
    assert name in messages()


def test_fea_refuses_copies(messages):
    copies = poured(body(simple.Box()), 3, (0, 0, 0), (9, 9, 9))
    assert arrays(simple.FEASolver(Input=[copies])) == {}
    assert "Copies" in messages()

"""Copies that are fed by mass, through a surface or into a shape."""

import numpy as np
import pytest
from feed_cases import GRAVEL, flat, sieve_error
from paraview import simple
from scenes import (
    NO_GRAVITY,
    arrays,
    assert_same,
    assign,
    ball,
    body,
    box,
    circle,
    dem,
    floor,
    history,
    mpm,
    points,
    polygon,
    polyline,
    poured,
    wall,
)


def fed(result, **properties):
    assign(result, **properties)
    return result


def grains(**material):
    return body(simple.PointSource(NumberOfPoints=1), "Rigid", **material)


def gravel_stream(solid_share, seconds, **properties):
    """At 2 m/s through a square of 0.1 m."""
    rate = solid_share * 1000 * 0.1**2 * 2
    gravel = grains(SizeDistribution=flat(GRAVEL), YoungsModulus=1e5)
    inlet = {"InsertionGeometry": floor(0.05), "InitialVelocity": [0, -2, 0]}
    return fed(gravel, MassRate=rate, StreamDuration=seconds, **inlet | properties), rate


@pytest.mark.parametrize("sizes", [{}, {"SizeRatio": 3}, {"SizeDistribution": flat(GRAVEL)}])
def test_mass_comes_at_its_rate_up_to_its_total(sizes):
    feed = {"MassRate": 2, "InsertionMass": 0.4, "InsertionStart": 0.05}
    balls = poured(ball(0.005, YoungsModulus=1e4, **sizes), 0, (0, 0, 0), (2, 2, 2), **feed)
    solver = dem([balls], 0.3, frames=6, Gravity=NO_GRAVITY)
    totals, heaviest = history(solver, 0.3), arrays(solver, 0.3)["Mass"].max()
    due = np.clip(2 * (totals["Time"] - 0.05), 0, 0.4)
    assert totals["Mass"] == pytest.approx(due, abs=1.01 * heaviest)


def test_a_dense_graded_stream_keeps_its_rate_and_its_large_grains():
    stream, rate = gravel_stream(0.2, 0.08)
    solver = dem([stream], 0.12, frames=12, Gravity=NO_GRAVITY)
    totals, state = history(solver, 0.12), arrays(solver, 0.12)
    # A large grain may have to wait until the last ones have moved on by its diameter.
    assert totals["Mass"] == pytest.approx(
        rate * np.minimum(totals["Time"], 0.08), abs=rate * 0.02 / 2
    )
    assert totals["Mass"][-1] == pytest.approx(rate * 0.08, rel=0.01)
    assert sieve_error(2 * state["Radius"], state["Mass"], GRAVEL) < 0.02
    assert np.abs(state["Points"][:, [0, 2]]).max() <= 0.05 + 1e-6
    assert state["Velocity"] == pytest.approx(np.tile([0, -2, 0], (len(state["Mass"]), 1)))


@pytest.mark.parametrize("inlet", ["surface", "flat box", "line"])
def test_a_stream_is_even_however_long_the_step(inlet):
    stream = fed(grains(Radius=0.002), Copies=1000, InsertionRate=5000, InitialVelocity=[0, -5, 0])
    if inlet == "flat box":
        poured(stream, 1000, (0, 0, 0), (0.1, 0, 0.1))
    else:
        stream.InsertionGeometry = floor(0.05) if inlet == "surface" else polyline((0, 0), (0.2, 0))
    state = arrays(dem([stream], 0.2, frames=2, Gravity=NO_GRAVITY), 0.2)
    heights = -5 * (0.2 - state["ParticleId"] / 5000)
    assert len(heights) == 1000
    assert state["Points"][:, 1] == pytest.approx(heights, abs=1e-6)
    assert (np.ptp(state["Points"][:, 2]) == 0) == (inlet == "line")


def test_no_copy_jumps_a_wall_behind_the_inlet():
    stream = fed(grains(Radius=0.002), Copies=100, InsertionRate=2000, InitialVelocity=[0, -2, 0])
    stream.InsertionGeometry = polyline((0, 0), (1, 0))
    solver = dem([stream, wall(polyline((-9, -0.01), (9, -0.01)))], 0.06, Gravity=NO_GRAVITY)
    heights = arrays(solver, 0.06)["Points"][:, 1]
    assert len(heights) == 100
    assert heights.min() > -0.01


def test_copies_spread_evenly_through_a_closed_shape():
    cone = simple.Cone(Height=1, Radius=0.5, Resolution=48, Direction=[1, 0, 0])
    places = arrays(dem([fed(ball(0.002), Copies=4000, InsertionGeometry=cone)], 1))["Points"]
    assert (np.hypot(places[:, 1], places[:, 2]) <= (0.5 - places[:, 0]) / 2 + 1e-6).all()
    assert places[:, 0].mean() == pytest.approx(-0.25, abs=0.01)


def test_copies_spread_evenly_through_a_polygon_or_an_outline():
    def placed(shape):
        return arrays(dem([fed(grains(Radius=0.001), Copies=3000, InsertionGeometry=shape)], 1))

    places = placed(polygon([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]))["Points"]
    assert places[:, :2].min(axis=1).max() < 1
    assert places.mean(axis=0) == pytest.approx([5 / 6, 5 / 6, 0], abs=0.03)
    distances = np.linalg.norm(placed(circle(1))["Points"], axis=1)
    assert distances.mean() == pytest.approx(2 / 3, abs=0.015)


def test_mpm_feeds_copies_by_mass_through_a_line():
    blocks = body(box((0, 0), (0.05, 0.05)), YoungsModulus=1e4)
    assign(blocks, MassRate=50, InsertionMass=20, InitialVelocity=[0, -1, 0])
    blocks.InsertionGeometry = polyline((0, 1), (2, 1))
    solver = mpm([blocks], 0.48, frames=4, CellSize=0.025, Gravity=NO_GRAVITY)
    assert history(solver, 0.48)["InsertedMass"] == pytest.approx([2.5, 7.5, 12.5, 20, 20])
    heights = arrays(solver, 0.48)["Points"][:, 1]
    assert heights.mean() == pytest.approx(1 - (0.48 - 0.175), abs=0.005)


def test_a_feed_replays_from_a_state_file_and_goes_on_from_checkpoints(tmp_path):
    def solver_to(end, **properties):
        return dem([gravel_stream(0.15, 0.03)[0]], end, round(end / 0.01), **properties)

    simple.RenameSource("Feed", solver := solver_to(0.04))
    expected = arrays(solver, 0.04)
    simple.SaveState(str(tmp_path / "feed.pvsm"))
    simple.RenameSource("First", solver)
    simple.LoadState(str(tmp_path / "feed.pvsm"))
    assert_same(expected, arrays(simple.FindSource("Feed"), 0.04))
    folder = {"CheckpointFolder": str(tmp_path / "run")}
    arrays(first := solver_to(0.02, **folder), 0.02)
    simple.Delete(first)
    assert_same(expected, arrays(solver_to(0.04, **folder), 0.04))


@pytest.mark.parametrize(
    ("properties", "words"),
    [
        ({"MassRate": 1}, "Set one of Copies, InsertionMass and StreamDuration"),
        ({"MassRate": -1, "Copies": 3}, "MassRate"),
        ({"InsertionMass": float("nan")}, "InsertionMass"),
        ({"InsertionMass": 1, "Copies": 3}, "given twice"),
        ({"MassRate": 1, "InsertionRate": 1, "Copies": 3}, "Set one of them to 0"),
        ({"MassRate": 1, "Stream": 1}, "turn Stream off"),
        ({"InsertionMass": 1e-9}, "Change InsertionMass"),
        ({"InsertionMass": 1e12}, "Change InsertionMass"),
    ],
)
def test_bad_amounts(properties, words, messages):
    assert arrays(dem([fed(ball(0.01), **properties)], 1)) == {}
    assert words in messages()


def test_bad_geometry(messages):
    assert arrays(fed(ball(0.01), InsertionGeometry=floor())) == {}
    assert "Set Copies" in messages()
    assert arrays(fed(ball(0.01), Copies=3, InsertionGeometry=points([(0, 0, 0)]))) == {}
    assert "InsertionGeometry: It has only points" in messages()
    discs = body(circle(0.01), "Rigid")
    far = box((0, 0, 1), (1, 1, 2))
    assert arrays(dem([fed(discs, Copies=3, InsertionGeometry=far)], 1)) == {}
    assert "InsertionGeometry: The run is 2D" in messages()
